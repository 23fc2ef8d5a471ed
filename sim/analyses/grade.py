"""How far is a strategy from perfect, and where?

A mistake costs how often the strategy itself comes to it, times what it gives up against perfect play from
there. By the performance difference lemma, these costs add up to the regret exactly.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sim.analyses.decisions import decisions_of
from sim.policy.strategy import Cell, Matchup
from sim.stats.results import Rates, Row, base_row, rates_of


class Mistake(NamedTuple):
    total: int
    soft: bool
    upcard: int | None
    move: str
    better: str
    frequency: float  # times that it is made in a game, on average
    cost: float
    depends_on_cards: bool  # the better move isn't the same for every hand with this total


@dataclass(frozen=True)
class Grade:
    matchup: Matchup
    rates: Rates
    optimal: Rates
    mistakes: list[Mistake]  # costliest first
    situations: int
    undecided: int | None  # situations in which a Q-table has equal values or none

    @property
    def regret(self) -> float:
        return max(0.0, self.rates.dealer_edge - self.optimal.dealer_edge)

    def row(self) -> Row:
        return base_row(self.matchup, self.rates) | {
            "optimal_edge": self.optimal.dealer_edge,
            "optimal_win": self.optimal.win,
            "regret": self.regret,
            "undecided": self.undecided,
            "mistakes": [mistake._asdict() for mistake in self.mistakes],
        }


def grade(matchup: Matchup) -> Grade:
    decisions = decisions_of(matchup)
    played = decisions.hitting(decisions.chances)
    reach, hit = played.reach()[decisions.at], played.hit[decisions.at]
    gains = decisions.gains(decisions.best)
    varies = decisions.varies(decisions.best.hit[decisions.at]).tolist()
    mistakes = []
    for move, better, made in ("hit", "stand", hit * (gains < 0)), ("stand", "hit", (1 - hit) * (gains > 0)):
        frequencies = decisions.per_cell(reach * made).tolist()
        costs = decisions.per_cell(reach * made * abs(gains))
        mistakes += [
            Mistake(*decisions.cells[cell], move, better, frequencies[cell], float(costs[cell]), varies[cell])
            for cell in np.flatnonzero(costs)
        ]
    mistakes.sort(key=lambda mistake: -mistake.cost)
    rates, optimal = rates_of(played.odds()), rates_of(decisions.best.odds())
    return Grade(
        matchup, rates, optimal, mistakes, len(decisions.cells), _undecided(matchup, decisions.cells)
    )


def _undecided(matchup: Matchup, cells: list[Cell]) -> int | None:
    undecided = matchup.player.undecided
    if undecided is None:
        return None
    return sum(bool(undecided(**cell._asdict(), highest_card=matchup.rules.cards[-1])) for cell in cells)
