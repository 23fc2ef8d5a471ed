"""Basic strategy: the best chart for a game, worked out by policy iteration."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from itertools import compress, product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim import cache
from sim.exact.decisions import Decisions, certain_chances, decisions_of
from sim.exact.solving import solve_matchup
from sim.game.moves import MOVES, PREFERENCES, STAND, Move, Moves, first_allowed
from sim.game.view import Cell, look_up
from sim.model.options import Options
from sim.model.table import Floats
from sim.model.tabulate import tabulate
from sim.policy.strategy import Kind, Matchup
from sim.stats.results import ROUNDING, Exact

Picks = NDArray[np.intp]  # for each cell, an index into PREFERENCES

_BITS = 1 << np.arange(len(Move))
_SETS_OF_MOVES = [tuple(compress(MOVES, bits & _BITS)) for bits in range(2 ** len(Move))]
# [preference, the allowed moves as bits]
_MOVE_MADE = np.reshape(
    [first_allowed(*each) for each in product(PREFERENCES, _SETS_OF_MOVES)], (len(PREFERENCES), -1)
)
_MOST_IMPROVEMENTS = 20


class _Basic(NamedTuple):
    chart: dict[Cell, Moves]
    exact: Exact


def with_basic_solved(matchup: Matchup) -> Matchup:
    """The matchup with `basic`, if that is its player, turned into the chart for its game."""
    if matchup.player.kind is not Kind.BASIC:
        return matchup
    decide = partial(_moves_in, _basic(matchup).chart)
    return matchup._replace(
        player=replace(matchup.player, kind=Kind.CHART, decide=decide, looks_at=("cell",))
    )


def exact_of(matchup: Matchup) -> Exact:
    """The solve that finds `basic` gives its odds too."""
    return _basic(matchup).exact if matchup.player.kind is Kind.BASIC else solve_matchup(matchup).exact()


def _basic(matchup: Matchup) -> _Basic:
    def solve() -> _Basic:
        decisions = decisions_of(matchup)
        picks = best_picks(decisions)
        return _Basic(
            chart_from(decisions, picks),
            decisions.playing(certain_chances(moves_by(decisions, picks))).exact(),
        )

    table = tabulate(matchup, Options(open_player=True))
    return cache.cached(("basic", table.identity, matchup.rules.deck), solve)


def chart_from(decisions: Decisions, picks: Picks) -> dict[Cell, Moves]:
    return dict(zip(decisions.cells, (PREFERENCES[pick] for pick in picks), strict=True))


def best_picks(decisions: Decisions) -> Picks:
    """The best entry for each cell, for a player who must play all of a cell's hands alike."""
    chances = certain_chances(decisions.best_moves)
    for _ in range(_MOST_IMPROVEMENTS):
        worths = decisions.worths(decisions.playing(chances))
        picks = highest_scoring(decisions, worths, decisions.reach_trying_every_move(chances))
        before, chances = chances, certain_chances(moves_by(decisions, picks))
        if np.array_equal(before, chances):
            break
    return picks


def highest_scoring(decisions: Decisions, scores: Floats, reach: Floats) -> Picks:
    """For each cell, the preferences whose moves score most. Ties go to the best last resort."""
    cells, sets = len(decisions.cells), _MOVE_MADE.shape[1]
    share = reach / np.maximum(decisions.per_cell(reach), np.finfo(float).tiny)[decisions.cell_of]
    group = decisions.cell_of * sets + decisions.allowed @ _BITS
    weighted = np.where(decisions.allowed, scores, 0) * share[:, None]
    by_move = np.array([np.bincount(group, each, cells * sets).reshape(cells, sets) for each in weighted.T])
    score = by_move[_MOVE_MADE, :, np.arange(sets)].sum(axis=1)  # [preference, cell]
    # A cell names only moves that some hand in it may make.
    possible = np.array([decisions.per_cell(each) > 0 for each in decisions.allowed.T])
    score = np.where([possible[list(moves)].all(axis=0) for moves in PREFERENCES], score, -np.inf)
    last_resort = score[[PREFERENCES.index(moves[-1:]) for moves in PREFERENCES]]
    for ranking in score, last_resort:
        ranking = np.where(score > -np.inf, ranking, -np.inf)
        score = np.where(ranking >= ranking.max(axis=0) - ROUNDING, 0.0, -np.inf)
    return np.asarray(score.argmax(axis=0))


def moves_by(decisions: Decisions, picks: Picks) -> NDArray[np.intp]:
    """The move that a chart makes at each decision."""
    return np.asarray(_MOVE_MADE[picks[decisions.cell_of], decisions.allowed @ _BITS])


def _moves_in(chart: Mapping[Cell, Moves], cell: Cell) -> Moves:
    # The table, which serves any deck, may ask about a hand that this deck can't make.
    return *(look_up(chart, cell) or ()), STAND
