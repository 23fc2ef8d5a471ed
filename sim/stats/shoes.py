"""Results from shoes. The games of one shoe are not independent, so intervals come from batches of shoes."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from numpy.typing import NDArray

from sim.stats.results import Interval, Row, Run

BATCHES = 128

Array = NDArray[Any]


@dataclass(frozen=True, eq=False)
class Tally:
    games: Array  # [batch, level, payoff]
    levels: range  # of the count before the deal. The two ends hold all that is beyond them
    payoffs: Array
    shoes: int
    ran_dry: int  # shoes, in the middle of a game


@dataclass(frozen=True, kw_only=True)
class ShoeRun(Run):
    tally: Tally
    fresh_edge: float | None

    @cached_property
    def rate_intervals(self) -> list[Interval]:
        payoffs, independent = self.tally.payoffs, super().rate_intervals
        found = [self._interval(outcome) for outcome in (payoffs > 0, payoffs == 0, payoffs < 0)]
        return [
            Interval(max(each.low, 0), min(each.high, 1)) if each else otherwise
            for each, otherwise in zip(found, independent, strict=True)
        ]

    @cached_property
    def edge_interval(self) -> Interval:
        return self._interval(-self.tally.payoffs) or super().edge_interval

    def row(self) -> Row:
        return super().row() | {
            "fresh_edge": self.fresh_edge,
            "shoes": self.tally.shoes,
            "ran_dry": self.tally.ran_dry,
        }

    def _interval(self, amounts: Array) -> Interval | None:
        """The 95% interval for the mean of an amount for each payoff; None if batches are alike."""
        mean, errors = batch_errors(self.tally, amounts)
        margin = margin_of(errors)
        return Interval(mean - margin, mean + margin) if 1e-15 < margin < math.inf else None


def batch_errors(tally: Tally, amounts: Array) -> tuple[float, Array]:
    """A game's mean amount, and what each batch with games adds to its error, by the delta method."""
    games = tally.games.sum(axis=(1, 2))
    totals = (tally.games * amounts).sum(axis=(1, 2))
    mean = totals.sum() / games.sum()
    return float(mean), ((totals - mean * games) / games.sum())[games > 0]


def margin_of(errors: Array) -> float:
    """Half of a 95% interval, by Student's t."""
    from scipy.special import stdtrit  # slow to load

    batches = len(errors)
    if batches < 2:
        return math.inf
    return float(stdtrit(batches - 1, 0.975) * math.sqrt(errors @ errors * batches / (batches - 1)))
