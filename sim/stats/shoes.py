"""Results from shoes. The games of one shoe are not independent, so intervals come from batches of shoes."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.stats.results import Interval, Rates, Row, Run, rates_of

BATCHES = 128
# Deal half as many games again as a trial calls for. A variance from batches is out by about an eighth, both
# in the trial and in the run that it plans.
SPARE_GAMES = 1.5

Array = NDArray[Any]


@dataclass(frozen=True, eq=False)
class Tally:
    """The games from many shoes, counted by batch of shoes, by level of the count and by payoff."""

    games: Array  # [batch, level, payoff]
    luck: Array  # [batch, level]: what the cards and coins that came added to those games' results, in all
    levels: range  # of the count before the deal. The two ends hold all that is beyond them
    payoffs: Array
    shoes: int
    ran_dry: int  # shoes, in the middle of a game

    @cached_property
    def won(self) -> Array:
        """`[batch, level]`: the sum of the results, as dealt."""
        return np.asarray((self.games * self.payoffs).sum(axis=2))

    @cached_property
    def won_without_luck(self) -> Array:
        return np.asarray(self.won - self.luck)

    def mean(self, totals: Array) -> tuple[float, Array]:
        """The mean for one game, and its `batch_errors`. The first axis of `totals` is the batch."""
        return batch_errors(totals.reshape(BATCHES, -1).sum(axis=1), self.games.sum(axis=(1, 2)))


@dataclass(frozen=True, kw_only=True)
class ShoeRun(Run):
    """A run through shoes. Its edge has the luck of the cards taken out; its other rates are as dealt."""

    tally: Tally
    fresh_edge: float | None

    @cached_property
    def rates(self) -> Rates:
        return super().rates._replace(dealer_edge=0.0 - self.tally.mean(self.tally.won_without_luck)[0])

    @cached_property
    def rate_intervals(self) -> list[Interval]:
        games, payoffs, independent = self.tally.games, self.tally.payoffs, super().rate_intervals
        found = [self._interval(games[..., outcome]) for outcome in (payoffs > 0, payoffs == 0, payoffs < 0)]
        return [
            Interval(max(each.low, 0), min(each.high, 1)) if each else otherwise
            for each, otherwise in zip(found, independent, strict=True)
        ]

    @cached_property
    def edge_interval(self) -> Interval:
        edge, (low, high) = self.rates.dealer_edge, super().edge_interval
        return self._interval(-self.tally.won_without_luck) or Interval(min(low, edge), max(high, edge))

    def row(self) -> Row:
        return super().row() | {
            "raw_edge": rates_of(self.counts).dealer_edge,
            "fresh_edge": self.fresh_edge,
            "shoes": self.tally.shoes,
            "ran_dry": self.tally.ran_dry,
        }

    def games_for(self, wanted: float, margin: float) -> float:
        """How many games would narrow this run's `margin` to the `wanted` one, and fill every batch."""
        narrowing = margin / wanted
        return self.games * max(SPARE_GAMES * narrowing * narrowing, BATCHES / self.tally.shoes)

    def _interval(self, totals: Array) -> Interval | None:
        """The 95% interval for a game's mean; None if batches are alike."""
        mean, errors = self.tally.mean(totals)
        margin = margin_of(errors)
        return Interval(mean - margin, mean + margin) if 1e-15 < margin < math.inf else None


def batch_errors(totals: Array, games: Array) -> tuple[float, Array]:
    """A game's mean, and what each batch with games adds to its error, by the delta method."""
    mean = totals.sum() / games.sum()
    return float(mean), ((totals - mean * games) / games.sum())[games > 0]


def margin_of(errors: Array) -> float:
    """Half of a 95% interval, by Student's t."""
    from scipy.special import stdtrit  # slow to load

    batches = len(errors)
    if batches < 2:
        return math.inf
    return float(stdtrit(batches - 1, 0.975) * math.sqrt((errors**2).sum() * batches / (batches - 1)))
