"""Solving a game that can come back to an earlier state, as it does when cards subtract.

Its table marks each way back as a `Return`, which the solver takes for a leaf. Each pass is repeated, with
values or chances carried across the returns, until the games that are still going are lost in the rounding.
Cards always go back in such a game, so each state is just one position.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from sim import limits
from sim.exact.solver import Solution
from sim.model.labels import DEALER_CHOICE, PLAYER_CHOICE, Return
from sim.model.table import Floats, Table

NEGLIGIBLE = 1e-17  # a chance that changes no figure by 1e-12, whatever is paid
_CERTAIN = 1e30  # chances are scaled up, so that choosing the likeliest doesn't take small ones for ties


class TooLongError(Exception):
    """A game can go on for more returns than the limit."""


@dataclass(frozen=True, eq=False)
class CyclicSolution(Solution):
    passes: int = 1

    @cached_property
    def _returns(self) -> NDArray[np.intp]:
        """[2, return]: its position, and the one that it leads back to."""
        position_of = np.full(len(self.table), -1)
        position_of[self.positions.state] = np.arange(len(self.kinds))
        returns = position_of[self.table.returns]
        return returns[:, returns[0] >= 0]

    def _push_forward(self, reach: Floats) -> None:
        (returns, targets), arriving = self._returns, reach.copy()
        reach[:] = 0
        for _ in range(self.passes):
            super()._push_forward(arriving)
            reach += arriving
            arriving = np.bincount(targets, arriving[returns], len(reach)).astype(float)
        reach[returns] = 0

    def _back_up(self, policy: Floats, choose: bool, values: Floats) -> None:
        returns, targets = self._returns
        for _ in range(self.passes):
            super()._back_up(policy, choose, values)
            values[returns] = values[targets]

    def with_choices_made(self, reach: Floats | None = None) -> Table:
        return self.with_choices_made_for_shoe(self.table)

    def with_choices_made_for_shoe(self, table: Table) -> Table:
        """Each choice becomes a `Return` to the state that its move leads to."""
        states = self.positions.state[self.choices]
        label_of = table.label_of.copy()
        label_of[states] = table.distinct_labels.index(Return())
        made = np.array([states, table.next[states, self.policy.argmax(axis=1)]], np.int32)
        return replace(table, label_of=label_of, returns=np.hstack([table.returns, made]))


def with_cycles(solution: Solution) -> CyclicSolution:
    """With passes enough for the longest play that any choices can make."""
    cyclic = CyclicSolution(solution.leaves, solution.kinds, solution.policy)
    kinds = np.where(solution.kinds == DEALER_CHOICE, np.int8(PLAYER_CHOICE), solution.kinds)
    dawdling, policy, going_on = replace(cyclic, kinds=kinds), solution.policy.copy(), np.zeros(len(kinds))
    returns, _ = dawdling._returns
    going_on[returns] = _CERTAIN
    for passes in range(2, limits.RETURNS):
        dawdling._back_up(policy, True, going_on)
        if going_on[returns].max() < NEGLIGIBLE * _CERTAIN:
            return replace(cyclic, passes=passes)
        if passes * len(kinds) > limits.PLAYOUT_POSITIONS:
            break
    raise TooLongError
