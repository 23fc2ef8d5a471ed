"""Single games: dealt card by card, or every way that one can end."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from sim.analyses.odds import solve_one
from sim.dealing.ordering import Array, in_order
from sim.dealing.recording import DEALER_CARDS, MOVES, PLAYER_CARDS, record_games
from sim.dealing.shoes.prepare import shoe_table
from sim.errors import InputError
from sim.game.moves import Move
from sim.game.rules import Rules
from sim.model.readings import readings_of
from sim.policy.strategy import Matchup
from sim.stats.results import Row


class Payoffs(NamedTuple):
    """How often games end with each result."""

    matchup: Matchup
    shares: Mapping[float, float]
    games: int | None  # None if the shares are exact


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
    rules = matchup.rules
    solve_one(matchup)  # which refuses a game that could fail
    walked = shoe_table(matchup, readings_of(matchup), records_play=True)
    table, _, every_ending = in_order(walked, rules.split_hands)
    events, (lengths, numbers) = record_games(table, rules.deck, seed, games)
    values, names = np.array(rules.deck.values), np.array(list(map(str, Move)), object)
    for kind in (PLAYER_CARDS, DEALER_CARDS) if rules.opening_deck else ():
        events[kind], lengths[kind] = _without_redraws(rules, events[kind], lengths[kind])
    player, dealer, moves = (
        _by_game(meanings[events[kind]], lengths[kind])
        for kind, meanings in [(PLAYER_CARDS, values), (DEALER_CARDS, values), (MOVES, names)]
    )
    columns = {
        "player_cards": _tuples(games, player),
        "dealer_cards": _tuples(games, dealer),
        "moves": _tuples(games, moves),
    }
    figures = np.array(every_ending, float)[numbers].T
    for name, hands, totals in ("player_total", player, figures[0]), ("dealer_total", dealer, figures[1]):
        for rows, cards in hands:  # the table keeps no bust's own total
            totals[rows] = np.where(totals[rows] > rules.target, cards.sum(axis=1), totals[rows])
        columns[name] = totals
    return columns | {"payoff": figures[2]}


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


def _tuples(games: int, groups: Sequence[tuple[Array, Array]]) -> Array:
    column = np.empty(games, object)
    for rows, matrix in groups:
        tuples: Any = zip(*matrix.T.tolist(), strict=True) if matrix.size else [()] * len(rows)
        column[rows] = np.fromiter(tuples, object, len(rows))
    return column
