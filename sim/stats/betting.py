"""What a ramp of bets earns, worked out from flat-bet games that were tallied by the level of the count."""

import math
from typing import NamedTuple

import numpy as np

from sim.policy.ramps import BEST, SHARES_OF_KELLY, Ramp, Sizing, Spread, ramp_of
from sim.stats.results import Z95
from sim.stats.shoes import Array, Tally, batch_errors, margin_of

# A rare level's figures are blended with what the other levels suggest. Its own mean gets half the weight
# when it has this margin, and its own mean square when it has this many games.
TRUSTED_MARGIN, TRUSTED_GAMES = 0.004, 30_000
FEW_GAMES = 100  # at a level, which are too few to judge its margin by


class LevelStats(NamedTuple):
    true_count: int  # or the running count, for a count that goes by that
    share: float
    dealer_edge: float  # with the luck taken out
    margin: float  # of that, at 95%
    variance: float  # as dealt


class Earnings(NamedTuple):
    """What a ramp wins for each game dealt, in the money of its bets. Games that are sat out count too."""

    mean: float  # with the luck taken out
    errors: Array  # of the mean, by batch
    raw_mean: float  # as dealt, like the rest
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

    def bankroll_for(self, risk: float) -> float | None:
        """The bankroll with that risk of ruin. No bankroll is enough for bets that lose."""
        return -math.log(risk) * self.deviation**2 / (2 * self.mean) if self.mean > 0 else None


def by_level(tally: Tally) -> list[LevelStats]:
    """The figures for each level of the count at which a game was dealt."""
    games, raw_means, squares = _moments(tally)
    shares, variances = games / games.sum(), np.maximum(squares - raw_means**2, 0)
    found = []
    for at in np.flatnonzero(games).tolist():
        mean, errors = batch_errors(tally.won_without_luck[:, at], tally.games[:, at].sum(axis=1))
        margin = margin_of(errors)
        if games[at] <= FEW_GAMES or math.isinf(margin):  # then claim no more than a plain mean could
            margin = Z95 * math.sqrt(max(variances[at], (shares * squares).sum()) / games[at])
        found.append(
            LevelStats(tally.levels[at], float(shares[at]), 0.0 - mean, margin, float(variances[at]))
        )
    return found


def earnings(tally: Tally, ramp: Ramp) -> Earnings:
    bets, (games, _, squares) = np.array([ramp.bet(level) for level in tally.levels]), _moments(tally)
    (mean, errors), (raw_mean, _) = tally.mean(tally.won_without_luck * bets), tally.mean(tally.won * bets)
    shares = games / games.sum()
    deviation = math.sqrt(max(0, (shares * bets**2 * squares).sum() - raw_mean**2))
    return Earnings(mean, errors, raw_mean, deviation, float((shares * bets).sum()))


def difference(ours: Earnings, theirs: Earnings) -> tuple[float, float]:
    """The difference of two means, and its margin. Batches of the same shoes cancel some noise."""
    batches = max(len(ours.errors), len(theirs.errors))
    mine, other = (np.pad(each.errors, (0, batches - len(each.errors))) for each in (ours, theirs))
    return ours.mean - theirs.mean, margin_of(mine - other)


def sized_ramp(tally: Tally, sizing: Sizing, bankroll: float) -> Ramp:
    """The best bets within the spread, or Kelly's for the bankroll."""
    levels, shares, means, squares = _smoothed(tally)
    if sizing.name == BEST:
        return best_bets(levels, shares, means, squares, sizing.spread)
    bets = SHARES_OF_KELLY[sizing.name] * bankroll * _kelly_shares(means, squares)
    return _ramp(levels, _placeable(_without_dips(bets, shares), sizing.spread))


def best_bets(levels: Array, shares: Array, means: Array, squares: Array, spread: Spread) -> Ramp:
    """The ramp with the highest SCORE. If no ramp wins, the one that loses least.

    It takes each level's share of the games, and the mean and mean square of their results.
    """
    # Within its spread, the best ramp is Kelly's for some bankroll.
    bankrolls = np.geomspace(spread.smallest, 1e6 * spread.largest, 2000)
    ramps = _placeable(np.outer(bankrolls, _kelly_shares(means, squares)), spread)
    scores = ramps @ (shares * means) / np.sqrt(np.maximum(ramps**2 @ (shares * squares), 1e-9))
    return _ramp(levels, ramps[scores.argmax() if scores.max() > 0 else -1])


def _smoothed(tally: Tally) -> tuple[Array, Array, Array, Array]:
    """The levels, and for each its share of games and the mean and mean square of a result.

    A rare level's figures are mostly noise, so they are drawn towards those of the rest.
    """
    levels, shares, edges, margins, variances = np.array(by_level(tally)).T
    means, squares, games = -edges, variances + edges**2, shares * tally.games.sum()
    centred = levels - shares @ levels
    line = shares @ means + centred * (shares @ (centred * means)) / (shares @ centred**2 or 1)
    means = line + (means - line) / (1 + (margins / TRUSTED_MARGIN) ** 2)
    squares = shares @ squares + (squares - shares @ squares) * games / (games + TRUSTED_GAMES)
    return levels, shares, means, squares


def _kelly_shares(means: Array, squares: Array) -> Array:
    """The share of a bankroll to bet at each level, for it to grow fastest."""
    return np.asarray(means / np.maximum(squares, 1e-9))


def _without_dips(bets: Array, shares: Array) -> Array:
    """Bets that only rise, or only fall, with the count. Noise at rare levels would make them wander."""
    common = int(shares.argmax())
    trend = np.sign(shares @ ((np.arange(len(bets)) - common) * (bets - bets[common]))) or 1
    rising = trend * bets
    below, above = np.minimum.accumulate(rising[common::-1]), np.maximum.accumulate(rising[common:])
    return np.asarray(trend * np.concatenate([below[:0:-1], above]))


def _placeable(bets: Array, spread: Spread) -> Array:
    """The nearest multiples of the smallest bet, within the spread."""
    return np.asarray((np.rint(bets / spread.smallest) * spread.smallest).clip(*spread))


def _ramp(levels: Array, bets: Array) -> Ramp:
    return ramp_of({int(level): float(bet) for level, bet in zip(levels, bets, strict=True)})


def _moments(tally: Tally) -> tuple[Array, Array, Array]:
    """For each level: its games, and the mean and mean square of their results as dealt."""
    counts = tally.games.sum(axis=0)
    games = counts.sum(axis=1)
    shares = counts / np.maximum(games, 1)[:, None]
    return games, (shares * tally.payoffs).sum(axis=1), (shares * tally.payoffs**2).sum(axis=1)
