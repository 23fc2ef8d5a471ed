"""Every decision that a player can face in a game, with the exact worth of each move."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from sim.dealing.prepare import solve_matchup
from sim.errors import InputError
from sim.exact.solver import Solution
from sim.game.machine import Hand
from sim.model.table import HIT, PLAYER_CHOICE, STAND, Floats
from sim.policy.asking import Asker
from sim.policy.strategy import Cell, Matchup
from sim.stats.results import ROUNDING


@dataclass(frozen=True, eq=False)
class Decisions:
    """Arrays here have an element for each position at which the player decides."""

    matchup: Matchup
    best: Solution
    at: NDArray[np.intp]  # the position
    hands: list[tuple[Hand, Hand]]
    hand_of: NDArray[np.intp]  # an index into `hands`
    cells: list[Cell]
    cell_of: NDArray[np.intp]  # an index into `cells`

    def hitting(self, chances: NDArray[np.generic]) -> Solution:
        """The game as played with these chances of hitting."""
        hit = self.best.hit.copy()
        hit[self.at] = np.nan_to_num(chances)
        return replace(self.best, hit=hit)

    def gains(self, solution: Solution) -> Floats:
        """How much more hitting is worth than standing, when play goes on as in `solution`."""
        values = solution.values()[solution.positions.next[self.at, :2]]
        gains = values[:, HIT] - values[:, STAND]
        return np.where(abs(gains) > ROUNDING, gains, 0.0)

    def per_cell(self, amounts: NDArray[np.generic]) -> Floats:
        return np.bincount(self.cell_of, amounts.astype(float), len(self.cells)).astype(float)

    def varies(self, chances: Floats) -> NDArray[np.bool_]:
        """For each cell, whether the chance of hitting depends on more than the cell shows."""
        least, most = np.full((2, len(self.cells)), np.nan)
        np.fmin.at(least, self.cell_of, chances)
        np.fmax.at(most, self.cell_of, chances)
        return np.asarray(least < most)

    @cached_property
    def totals(self) -> NDArray[np.intp]:
        return np.array([cell.total for cell in self.cells], np.intp)[self.cell_of]

    @cached_property
    def chances(self) -> Floats:
        """The matchup's player's chances of hitting: NaN where it has no move and never needs one."""
        if self.matchup.player.decide is None:
            return self.best.hit[self.at]
        asker = Asker(self.matchup.rules, "player", self.matchup.player)
        answers = [asker.ask(*hands) for hands in self.hands]
        asker.check_purity()
        chances = np.array([np.nan if isinstance(answer, InputError) else answer for answer in answers])[
            self.hand_of
        ]
        for hand in self.hand_of[np.isnan(chances) & (self.hitting(chances).reach()[self.at] > 0)]:
            if isinstance(fault := answers[hand], InputError):
                raise fault
        return chances


def decisions_of(matchup: Matchup) -> Decisions:
    best = solve_matchup(matchup, open_player=True)
    at = np.flatnonzero(best.table.kinds[best.positions.state] == PLAYER_CHOICE)
    states, hand_of = np.unique(best.positions.state[at], return_inverse=True)
    hands = [hands for state in states if (hands := best.table.labels[state].hands)]
    numbers: dict[Cell, int] = {}
    cell_of_hand = [
        numbers.setdefault(Cell(player.total, player.soft, next(iter(dealer.cards), None)), len(numbers))
        for player, dealer in hands
    ]
    return Decisions(
        matchup, best, at, hands, hand_of, list(numbers), np.array(cell_of_hand, np.intp)[hand_of]
    )
