"""How evenings end: a weight for each final bankroll, counted or exact."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
SHARES = "ahead", "level", "behind", "ruined", "reached_goal"
QUANTILES = 0.05, 0.25, 0.5, 0.75, 0.95


@dataclass(frozen=True, eq=False)
class Finals:
    """Amounts are in chips. Counts can be added in any order, with the same result."""

    bankrolls: Array  # lowest first
    weights: Array
    hands: float  # in all, by weight
    staked: float  # likewise, in cents

    def __add__(self, other: "Finals") -> "Finals":
        return finals_of(
            np.append(self.bankrolls, other.bankrolls),
            np.append(self.weights, other.weights),
            self.hands + other.hands,
            self.staked + other.staked,
        )

    @cached_property
    def total(self) -> float:
        return float(self.weights.sum())

    @cached_property
    def mean(self) -> float:
        return float(self.weights @ self.bankrolls) / self.total

    @property
    def deviation(self) -> float:
        return math.sqrt(self.weights @ (self.bankrolls - self.mean) ** 2 / self.total)

    def quantile(self, share: float) -> float:
        return float(self.bankrolls[np.searchsorted(self.weights.cumsum(), share * self.total)])


def finals_of(bankrolls: Array, weights: Array, hands: float, staked: float) -> Finals:
    kinds, kind_of = np.unique(bankrolls, return_inverse=True)
    return Finals(kinds, np.bincount(kind_of, weights, len(kinds)), hands, staked)
