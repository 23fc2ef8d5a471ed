"""Single games: dealt card by card, or every way that one can end."""

from collections.abc import Sequence

import numpy as np

from sim.analyses.odds import solve_one
from sim.dealing.ordering import Array, in_order
from sim.dealing.recording import DEALER_CARDS, MOVES, PLAYER_CARDS, record_games
from sim.dealing.shoes.layout import counted_shoe
from sim.dealing.shoes.prepare import checked_layout, shoe_table
from sim.errors import InputError
from sim.game.moves import Move
from sim.game.rules import Rules
from sim.model.readings import readings_of
from sim.policy.strategy import Matchup
from sim.stats.results import Row

Items = tuple[object, ...]  # one seat's cards in a game, or the player's moves

_LISTS = {"player_cards": PLAYER_CARDS, "dealer_cards": DEALER_CARDS, "moves": MOVES}
_TOTALS = {"player_total": PLAYER_CARDS, "dealer_total": DEALER_CARDS}  # in the order that an `Ending` has


def endings(matchup: Matchup) -> list[Row]:
    odds = solve_one(matchup).exact.odds
    if odds is None:
        raise InputError(
            "Where pairs are split only the edge is solved; set split_hands=1, or deal them with sim.games."
        )
    by_totals = sorted(odds, key=lambda ending: [np.inf if each is None else each for each in ending])
    return [ending._asdict() | {"chance": odds[ending]} for ending in by_totals]


def dealt_games(matchup: Matchup, games: int, seed: int) -> dict[str, Array]:
    """A column for each thing that there is to say of a game."""
    rules, count, readings = matchup.rules, matchup.card_count, readings_of(matchup)
    if not rules.penetration:
        solve_one(matchup)  # which refuses a game that could fail
    walked = shoe_table(matchup, readings, records_play=True)
    if rules.penetration:  # then any hand can come up
        checked_layout(walked, matchup, readings, range(1))
    table, origins, every_ending = in_order(walked, rules.split_hands)
    shoe, figures = counted_shoe(walked, origins, rules, readings), np.array(every_ending, float)
    columns, done, shoes, tuples = dict[str, Array](), 0, 0, dict[Items, Items]()
    for events, record in record_games(table, shoe, rules.deck, seed, games):
        batch = _described(rules, events, record.lengths, figures[record.endings], tuples)
        if rules.penetration:
            batch["shoe"] = (shoes + record.is_shuffled.cumsum()).astype(np.int32)
            shoes = batch["shoe"][-1]
        if count:
            batch[f"{count.by}_count"] = readings.levels.ravel()[record.places]
        columns = columns or {name: np.empty(games, column.dtype) for name, column in batch.items()}
        for name, column in batch.items():
            columns[name][done : done + len(column)] = column
        done += len(record.endings)
    return columns


def _described(
    rules: Rules, events: list[Array], lengths: Array, figures: Array, tuples: dict[Items, Items]
) -> dict[str, Array]:
    """The columns of a batch of games, from their events and their endings' `figures`."""
    values, names = np.array(rules.deck.values), np.array(list(map(str, Move)), object)
    for kind in (PLAYER_CARDS, DEALER_CARDS) if rules.opening_deck else ():
        events[kind], lengths[kind] = _without_redraws(rules, events[kind], lengths[kind])
    groups = {
        kind: _by_game((names if kind == MOVES else values)[events[kind]], lengths[kind])
        for kind in _LISTS.values()
    }
    columns = {name: _tuples(len(figures), groups[kind], tuples) for name, kind in _LISTS.items()}
    for (name, kind), totals in zip(_TOTALS.items(), figures.T, strict=False):
        for rows, cards in groups[kind]:  # the table keeps no bust's own total
            totals[rows] = np.where(totals[rows] > rules.target, cards.sum(axis=1), totals[rows])
        columns[name] = totals
    return columns | {"payoff": figures[:, 2]}


def _without_redraws(rules: Rules, cards: Array, lengths: Array) -> tuple[Array, Array]:
    """One seat's cards in all the games, less those that were put back since the opening deck lacks them."""
    may_open = np.isin(rules.deck.values, rules.opening_values)[cards]
    game, openers = np.repeat(np.arange(len(lengths)), lengths), np.append(0, may_open.cumsum())
    is_kept = may_open | (openers[:-1] - openers[lengths.cumsum() - lengths][game] >= rules.opening_cards)
    return cards[is_kept], np.bincount(game[is_kept], minlength=len(lengths))


def _by_game(items: Array, lengths: Array) -> list[tuple[Array, Array]]:
    """For each length: the games that have so many items, and those as a matrix."""
    starts = lengths.cumsum() - lengths
    groups = ((length, np.flatnonzero(lengths == length)) for length in np.flatnonzero(np.bincount(lengths)))
    return [(rows, items[starts[rows, None] + np.arange(length)]) for length, rows in groups]


def _tuples(games: int, groups: Sequence[tuple[Array, Array]], earlier: dict[Items, Items]) -> Array:
    """Games with the same items share one tuple, which saves most of the memory."""
    column = np.empty(games, object)
    for rows, matrix in groups:
        tuples = list(zip(*matrix.T.tolist(), strict=True)) if matrix.size else [()] * len(rows)
        column[rows] = np.fromiter(map(earlier.setdefault, tuples, tuples), object, len(rows))
    return column
