"""How far is a strategy from perfect, and where?

A mistake costs how often the strategy itself comes to it, times what it gives up against perfect play from
there. By the performance difference lemma, these costs add up to the regret exactly.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.exact.basic import best_picks, moves_by, worked_out
from sim.exact.decisions import Decisions, decisions_of, made
from sim.game.moves import SPLIT, Move
from sim.policy.strategy import Cell, Matchup
from sim.stats.results import ROUNDING, Exact, Row, base_row


class Mistake(NamedTuple):
    total: int
    soft: bool
    upcard: int | None
    move: str
    better: str
    frequency: float  # times that it is made in a game, on average
    cost: float
    depends_on_cards: bool  # the better move isn't the same for every hand with this total
    pair: int
    in_basic: bool  # the best chart makes this move too, so no change to a chart would mend it

    @property
    def cell(self) -> Cell:
        return Cell(self.total, self.soft, self.upcard, self.pair)


@dataclass(frozen=True)
class Grade:
    matchup: Matchup
    exact: Exact
    optimal: Exact
    basic: Exact
    mistakes: list[Mistake]  # costliest first
    situations: int
    undecided: int | None  # situations in which a Q-table has equal values or none

    @property
    def regret(self) -> float:
        return max(0.0, self.exact.dealer_edge - self.optimal.dealer_edge)

    def row(self) -> Row:
        return base_row(self.matchup, self.exact) | {
            "optimal_edge": self.optimal.dealer_edge,
            "optimal_win": self.optimal.rates.win if self.optimal.rates else None,
            "regret": self.regret,
            "undecided": self.undecided,
            "mistakes": [mistake._asdict() for mistake in self.mistakes],
            "basic_edge": self.basic.dealer_edge,
        }


def grade(matchup: Matchup) -> Grade:
    perfect = decisions_of(worked_out(matchup))
    own, basic = perfect.with_own_resplits(), best_picks(perfect)
    picks = basic[[perfect.cells.index(cell) for cell in own.cells]] if own is not perfect else basic
    mistakes = [*_wrong_moves(own, moves_by(own, picks)), *_pairs_kept(own, perfect)]
    return Grade(
        matchup,
        own.playing(own.chances).exact(),
        perfect.best.exact(),
        perfect.playing(made(moves_by(perfect, basic))).exact(),
        sorted(mistakes, key=lambda mistake: -mistake.cost),
        len(perfect.cells),
        _undecided(matchup, perfect.cells),
    )


def _wrong_moves(decisions: Decisions, basic_moves: NDArray[np.intp]) -> Iterator[Mistake]:
    made_here = decisions.reach(decisions.playing(decisions.chances))[:, None] * decisions.chances
    worths, better = decisions.worths(decisions.best), decisions.best_moves
    gaps = np.where(made_here > 0, worths.max(axis=1, keepdims=True) - worths, 0)
    at, moves = np.nonzero(gaps > ROUNDING)
    alike = np.column_stack([decisions.cell_of[at], moves, better[at], basic_moves[at] == moves])
    kinds, kind_of = np.unique(alike, axis=0, return_inverse=True)
    frequencies = np.bincount(kind_of.ravel(), made_here[at, moves] * decisions.weights[at])
    costs = np.bincount(kind_of.ravel(), (made_here * gaps)[at, moves])
    for (cell, move, best, in_basic), frequency, cost in zip(
        kinds.tolist(), frequencies.tolist(), costs.tolist(), strict=True
    ):
        may = (decisions.cell_of == cell) & decisions.allowed[:, best] & (decisions.weights > 0)
        total, soft, upcard, pair = decisions.cells[cell]
        varies = bool((better[may] != best).any())
        yield Mistake(
            total,
            soft,
            upcard,
            str(Move(move)),
            str(Move(best)),
            frequency,
            cost,
            varies,
            pair,
            bool(in_basic),
        )


def _pairs_kept(own: Decisions, perfect: Decisions) -> Iterator[Mistake]:
    """What it costs not to split again. That is decided within the worth of a split, not at a position."""
    if own is perfect:
        return
    pairs = np.flatnonzero(perfect.allowed[:, SPLIT])  # these come first in both, and in the same order
    reach = own.reach(own.playing(own.chances))[pairs]
    losses = perfect.worths(perfect.best)[pairs].max(axis=1) - own.worths(own.best)[pairs].max(axis=1)
    for at, frequency, loss in zip(pairs, reach.tolist(), losses.tolist(), strict=True):
        if abs(loss) > ROUNDING and frequency:
            total, soft, upcard, pair = perfect.cells[perfect.cell_of[at]]
            yield Mistake(
                total,
                soft,
                upcard,
                "split once",
                "split again",
                frequency,
                frequency * loss,
                False,
                pair,
                False,
            )


def _undecided(matchup: Matchup, cells: list[Cell]) -> int | None:
    undecided = matchup.player.undecided
    if undecided is None:
        return None
    return sum(bool(undecided(**cell._asdict(), highest_card=matchup.rules.cards[-1])) for cell in cells)
