"""What each move gains over the alternatives, as the unseen cards grow richer or poorer.

A move's *advantage* is its worth, less that of the best move that a player would think of after it. So
doubling is held against standing and hitting, and standing against hitting.

The fresh shoe is solved for the advantage in each hand, and for how often that hand comes. How that changes
with the count is solved on a few typical mixes of cards, drawn with replacement, which is far quicker.
"""

from collections.abc import Iterator
from dataclasses import replace
from statistics import fmean
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.analyses.indices.counts_met import typical_mixes
from sim.exact.basic import with_basic_solved
from sim.exact.decisions import Decisions, decisions_of
from sim.feedback import tracked
from sim.game.deck import Deck
from sim.game.moves import DOUBLE, IN_ORDER_OF_THOUGHT, SPLIT, STAND, SURRENDER, Move, Moves
from sim.game.rules import ACE, Rules
from sim.game.settling import insurance_gains
from sim.game.view import Cell, PlayerView, cell_of
from sim.model.readings import Readings
from sim.model.table import Floats
from sim.policy.counting import from_fresh_shoe
from sim.policy.strategy import OPTIMAL, Matchup
from sim.policy.written_cells import WrittenCell

Choice = tuple[Cell, Moves]  # with the moves allowed. Where cards go back, that settles each one's advantage


class Candidate(NamedTuple):
    """A move in one cell, which may deserve an index. Insurance has neither."""

    written: WrittenCell | None
    move: Move | None
    frequency: float  # times in a game that the move is considered
    cards_shown: int  # face up at those times, typically
    points_shown: int  # of those cards
    advantages: Floats  # [mix]
    share_made: float = 0  # of those times, by the strategy alone
    gain_by_choosing: float = 0  # what the strategy gains each time by telling the cell's hands apart


class Advantages(NamedTuple):
    mean_points: Floats  # [mix], rising
    results: Floats  # [mix]: the player's mean result in a game
    candidates: list[Candidate]


def advantages_of(matchup: Matchup, readings: Readings) -> Advantages:
    fresh = decisions_of(with_basic_solved(from_fresh_shoe(matchup)))
    rules, points = fresh.matchup.rules, np.array(readings.points)
    mixes = [
        Deck(rules.deck.values, tuple(each), True) for each in typical_mixes(matchup.rules, readings).tolist()
    ]
    mean_points = np.array([_mean_points(mix, points) for mix in mixes])
    edges, by_mix = zip(*(_solved(fresh.matchup, mix) for mix in tracked("Solving", mixes)), strict=True)
    by_state = np.array([[found[_choice(rules, view)] for found in by_mix] for view in fresh.views])

    candidates = list(_insurance(rules, mixes, points, mean_points))
    for move in IN_ORDER_OF_THOUGHT[:-1] if fresh.views else ():
        candidates += _candidates(fresh, move, by_state[..., move], points, mean_points)
    result = -fresh.playing(fresh.chances).exact().dealer_edge
    results = _shifted(-np.array(edges), mean_points, _mean_points(rules.deck, points), result)
    return Advantages(mean_points, results, candidates)


def _solved(fresh: Matchup, mix: Deck) -> tuple[float, dict[Choice, Floats]]:
    """The dealer's edge with this mix of cards, and the advantage of each move in each choice."""
    rules = replace(fresh.rules, cards=tuple(mix.cards), copies=1, replace=True)
    decisions = decisions_of(fresh._replace(rules=rules, player=OPTIMAL))
    by_state = _means(_advantages(decisions), decisions.state_of, decisions.weights)
    choices = [_choice(rules, view) for view in decisions.views]
    return decisions.best.exact().dealer_edge, dict(zip(choices, by_state, strict=True))


def _candidates(
    fresh: Decisions, move: Move, by_state: Floats, points: NDArray[np.intp], mean_points: Floats
) -> Iterator[Candidate]:
    """One for each cell in which the strategy considers the move. `by_state` is `[state, mix]`."""
    chances, later = fresh.chances, _thought_of_after(move)
    cells, cell_at = _cells_for(fresh, move)
    is_open = fresh.allowed[:, move] & fresh.allowed[:, later].any(axis=1)
    if move is STAND:  # an index for standing would overrule the strategy's double in the same cell
        is_open &= np.bincount(cell_at, chances[:, DOUBLE])[cell_at] == 0
    considered = chances[:, [move, *later]].sum(axis=1)
    times = fresh.reach(fresh.playing(chances)) * fresh.weights * considered * is_open
    at = np.flatnonzero(times)

    def by_cell(amounts: NDArray[np.generic]) -> Floats:
        return _means(amounts, cell_at[at], times[at])

    positions = fresh.best.positions
    left, made = positions.left(fresh.at[at]), chances[at, move] / considered[at]
    shown, advantages = positions.counts - left, _advantages(fresh)[at, move]
    figures = [shown[:, -1], shown[:, :-1] @ points, left[:, :-1] @ points / left[:, -1]]
    means = by_cell(np.column_stack([*figures, advantages, made, made * advantages]))
    curves, frequencies = by_cell(by_state[fresh.state_of[at]]), np.bincount(cell_at[at], times[at])
    for cell in np.flatnonzero(frequencies).tolist():
        cards_shown, points_shown, points_left, advantage, share_made, gain = means[cell].tolist()
        yield Candidate(
            cells[cell],
            move,
            frequencies[cell],
            round(cards_shown),
            round(points_shown),
            _shifted(curves[cell], mean_points, points_left, advantage),
            share_made,
            gain - share_made * advantage,
        )


def _insurance(
    rules: Rules, mixes: list[Deck], points: NDArray[np.intp], mean_points: Floats
) -> Iterator[Candidate]:
    if not (rules.insurance and rules.has_aces and rules.cards_shown == 1):
        return
    deck, left = rules.deck, rules.deck.without([ACE])
    by_mix = np.array([fmean(insurance_gains(rules, mix)) for mix in mixes])
    gains = _shifted(by_mix, mean_points, _mean_points(left, points), fmean(insurance_gains(rules, left)))
    points_shown = round(points[deck.values.index(ACE)] + rules.opening_cards * _mean_points(left, points))
    yield Candidate(None, None, deck.holds(ACE) / deck.size, 1 + rules.opening_cards, points_shown, gains)


def _cells_for(fresh: Decisions, move: Move) -> tuple[list[WrittenCell], NDArray[np.intp]]:
    """The cells that a count file would name for this move, and which of them each decision is in.

    A pair that the strategy plays as a total, such as two fives, follows the indices for that total.
    """
    rules, numbers = fresh.matchup.rules, dict[WrittenCell, int]()
    as_total, as_pair = (
        np.array([numbers.setdefault(_written(rules, view, by_pair), len(numbers)) for view in fresh.views])
        for by_pair in (False, True)
    )
    plays_as_pair = fresh.chances[:, [SPLIT, SURRENDER]].any(axis=1) | (move is SPLIT)
    return list(numbers), np.where(plays_as_pair, as_pair[fresh.state_of], as_total[fresh.state_of])


def _written(rules: Rules, view: PlayerView, by_pair: bool) -> WrittenCell:
    moves = tuple(move for move in view.moves if by_pair or move is not SPLIT)
    cell = cell_of(rules, view._replace(moves=moves))
    if cell.pair:
        return WrittenCell(Cell(0, False, cell.column, cell.pair))
    cell = cell.general._replace(size=cell.size, doubled=cell.doubled)
    return WrittenCell(cell, or_more=0 < cell.size == rules.most_cards_that_matter)


def _advantages(decisions: Decisions) -> Floats:
    """`[decision, move]`, for one hand. It is 0 where the move isn't allowed, or has no alternative."""
    worths, found = decisions.best_worths, np.zeros(decisions.allowed.shape)
    for move in IN_ORDER_OF_THOUGHT[:-1]:
        otherwise = worths[:, _thought_of_after(move)].max(axis=1)
        at = decisions.allowed[:, move] & np.isfinite(otherwise) & (decisions.weights > 0)
        found[at, move] = (worths[at, move] - otherwise[at]) / decisions.weights[at]
    return found


def _thought_of_after(move: Move) -> list[Move]:
    return list(IN_ORDER_OF_THOUGHT[IN_ORDER_OF_THOUGHT.index(move) + 1 :])


def _choice(rules: Rules, view: PlayerView) -> Choice:
    return cell_of(rules, view), view.moves


def _shifted(by_mix: Floats, mean_points: Floats, where: float, value: float) -> Floats:
    """The curve, moved up or down to pass through a value that is known from the fresh shoe."""
    return np.asarray(by_mix + value - np.interp(where, mean_points, by_mix))


def _mean_points(deck: Deck, points: NDArray[np.intp]) -> float:
    return float(points @ deck.counts / deck.size)


def _means(rows: NDArray[np.generic], group: NDArray[np.intp], weights: Floats) -> Floats:
    """`[group, column]`: the weighted mean of each group's rows."""
    sums = np.column_stack([np.bincount(group, column * weights) for column in rows.T])
    return sums / np.maximum(np.bincount(group, weights), np.finfo(float).tiny)[:, None]
