"""What a ramp of bets earns, worked out from flat-bet games that were tallied by the level of the count."""

import math
from typing import NamedTuple

import numpy as np

from sim.policy.ramps import Ramp, ramp_of
from sim.stats.results import Z95, Run, payoff_variance
from sim.stats.shoes import Array, Tally, batch_errors, margin_of

# A level's own mean counts for as much as the line through them all once it has this many games.
TRUSTED_GAMES = 300_000


class LevelStats(NamedTuple):
    true_count: int  # or the running count, for a count that goes by that
    share: float
    dealer_edge: float
    variance: float


class Earnings(NamedTuple):
    """What a ramp wins in units, per game dealt. Games that are sat out count too."""

    mean: float
    errors: Array  # of the mean, by batch
    deviation: float
    average_bet: float

    @property
    def margin(self) -> float:
        return margin_of(self.errors)

    @property
    def n0(self) -> float | None:
        """The games after which the mean result equals one standard deviation."""
        return (self.deviation / self.mean) ** 2 if self.mean else None

    @property
    def score(self) -> float | None:
        return 1e6 / self.n0 if self.n0 and self.mean > 0 else None

    def risk_of_ruin(self, bankroll: float) -> float:
        """The chance of ever losing the bankroll in endless play, by the diffusion approximation."""
        if self.mean <= 0:
            return 1.0
        return math.exp(-2 * self.mean * bankroll / self.deviation**2) if self.deviation else 0.0


def by_level(tally: Tally) -> list[LevelStats]:
    """The share of games, the edge and the variance at each level at which a game was dealt."""
    games, means, squares = _moments(tally)
    shares, variances = games / games.sum(), np.maximum(squares - means**2, 0)
    columns = zip(tally.levels, shares.tolist(), (0.0 - means).tolist(), variances.tolist(), strict=True)
    return [LevelStats(*each) for each in columns if each[1]]


def margin_at(run: Run, share: float, variance: float) -> float:
    """The 95% margin of one level's edge. With few games, the variance is at least the whole run's."""
    games = share * run.games
    return Z95 * math.sqrt((variance if games > 100 else max(variance, payoff_variance(run.counts))) / games)


def earnings(tally: Tally, ramp: Ramp) -> Earnings:
    bets, (games, _, squares) = np.array([ramp.bet(level) for level in tally.levels]), _moments(tally)
    mean, errors = batch_errors(tally, np.outer(bets, tally.payoffs))
    shares = games / games.sum()
    return Earnings(
        mean, errors, math.sqrt(max(0, shares @ (bets**2 * squares) - mean**2)), float(shares @ bets)
    )


def difference(ours: Earnings, theirs: Earnings) -> tuple[float, float]:
    """The difference of two means, and its margin. Batches that hold the same shoes cancel their luck."""
    batches = max(len(ours.errors), len(theirs.errors))
    mine, other = (np.pad(each.errors, (0, batches - len(each.errors))) for each in (ours, theirs))
    return ours.mean - theirs.mean, margin_of(mine - other)


def best_ramp(tally: Tally, spread: int) -> Ramp:
    """Whole bets from 1 to `spread` with the highest score. If none wins, those that lose least."""
    games, means, squares = _moments(tally)
    shares, levels = games / games.sum(), np.array(tally.levels)
    # A rare level's figures are mostly noise, so they are drawn towards those of the rest.
    trust, centred = games / (games + TRUSTED_GAMES), levels - shares @ levels
    line = shares @ means + centred * (shares @ (centred * means)) / (shares @ centred**2 or 1)
    means, squares = trust * means + (1 - trust) * line, trust * squares + (1 - trust) * (shares @ squares)
    # Within its bounds the best bet is in proportion to mean over mean square, as Kelly's is.
    kelly = means / np.maximum(squares, 1e-9)
    ramps = np.rint(np.outer(np.geomspace(1, 1e6 * spread, 2000), kelly)).clip(1, spread)
    scores = ramps @ (shares * means) / np.sqrt(np.maximum(ramps**2 @ (shares * squares), 1e-9))
    best = ramps[scores.argmax() if scores.max() > 0 else -1]
    dealt = np.flatnonzero(games)
    return ramp_of({int(levels[at]): float(best[at]) for at in range(dealt[0], dealt[-1] + 1)})


def _moments(tally: Tally) -> tuple[Array, Array, Array]:
    """For each level: its games, and the mean and mean square of their results."""
    counts = tally.games.sum(axis=0)
    games = counts.sum(axis=1)
    shares = counts / np.maximum(games, 1)[:, None]
    return games, shares @ tally.payoffs, shares @ tally.payoffs**2
