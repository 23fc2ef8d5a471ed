"""How evenings end: a weight for each final bankroll, counted or exact."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.stats.results import Z95, Interval

Array = NDArray[Any]
SHARES = "ahead", "level", "behind", "ruined", "reached_goal"
QUANTILES = 0.05, 0.25, 0.5, 0.75, 0.95


@dataclass(frozen=True, eq=False)
class Finals:
    """The bankrolls, in chips, with which evenings end, and how often each comes."""

    bankrolls: Array  # lowest first
    weights: Array
    hands: float  # played, summed over the evenings by their weights
    staked: float  # in cents, summed in the same way

    @cached_property
    def total(self) -> float:
        return float(self.weights.sum())

    @cached_property
    def mean(self) -> float:
        return float(self.weights @ self.bankrolls) / self.total

    @property
    def variance(self) -> float:
        return float(self.weights @ (self.bankrolls - self.mean) ** 2) / self.total

    def quantile(self, share: float) -> float:
        return float(self.bankrolls[np.searchsorted(self.weights.cumsum(), share * self.total)])


@dataclass(frozen=True, eq=False)
class DealtFinals(Finals):
    """The weights are counts, which can be added in any order with the same result."""

    lowest: float  # the least that any player held at any time, not counting the opening bet on the table
    highest: float  # the most
    unpaid_moves: int  # doubles, splits and insurances that were not made, for want of money

    def __add__(self, other: "DealtFinals") -> "DealtFinals":
        return DealtFinals(
            *merged(np.append(self.bankrolls, other.bankrolls), np.append(self.weights, other.weights)),
            self.hands + other.hands,
            self.staked + other.staked,
            min(self.lowest, other.lowest),
            max(self.highest, other.highest),
            self.unpaid_moves + other.unpaid_moves,
        )

    @property
    def mean_interval(self) -> Interval:
        """Wilson's interval at 95%, extended from a share to a mean.

        A martingale's mean hangs on disasters so rare that a run may hold none, and then the variance of its
        finals says nothing of them. Its narrow escapes do. So each end allows for as many more evenings, at
        the lowest or highest bankroll that was touched, as these ones can't rule out.
        """
        lowest = min(self.lowest, float(self.bankrolls[0]))
        return Interval(
            self.mean - self._margin(self.mean - lowest), self.mean + self._margin(self.highest - self.mean)
        )

    def _margin(self, distance: float) -> float:
        """How far evenings at this distance from the mean could move it.

        Mix in enough of them to move it by `m`, and the variance is `(1 - m / distance) * (variance + m *
        distance)`. The margin is the `m` that is then 1.96 standard errors: the root of a quadratic.
        """
        if distance <= 0:
            return 0.0
        padded, middle = self.total + Z95**2, Z95**2 * (distance - self.variance / distance) / 2
        return (middle + math.sqrt(middle**2 + padded * Z95**2 * self.variance)) / padded


def merged(bankrolls: Array, weights: Array) -> tuple[Array, Array]:
    """Each bankroll once, lowest first, with the sum of its weights."""
    distinct, number_of = np.unique(bankrolls, return_inverse=True)
    return distinct, np.bincount(number_of, weights, len(distinct))
