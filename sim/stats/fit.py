"""Whether wins, ties and losses fit some odds, and how many games it takes to tell."""

import math
from typing import NamedTuple

from scipy.special import betainc, chdtrc, chdtri, chndtrinc

from sim.stats.results import Rates

# A whole class can check correct programs without anyone being sent to look for a bug.
SIGNIFICANCE = 0.001
# The chance that the games we advise do tell two variants apart.
POWER = 0.9
# Below this expected count, the chi-square distribution is too rough at our significance.
FEW = 100


class Outcomes(NamedTuple):
    wins: int
    ties: int
    losses: int


def p_value(outcomes: Outcomes, rates: Rates, dealt: int | None = None) -> float:
    """The chance of counts at least this far from the odds: Pearson's test, or exact ones for few games.

    Odds that were `dealt` from so many games have an error of their own, which is allowed for.
    """
    games = sum(outcomes)
    cells = sorted(zip(rates.shares, outcomes, strict=True))
    if any(count and not chance for chance, count in cells):
        return 0.0
    cells = [(chance, count) for chance, count in cells if chance]
    if len(cells) == 1:
        return 1.0
    if cells[0][0] * games >= FEW:
        distance = sum((count - chance * games) ** 2 / (chance * games) for chance, count in cells)
        return float(chdtrc(len(cells) - 1, distance / (1 + games / (dealt or math.inf))))
    # Each outcome against those that remain, with Bonferroni's correction.
    tests = [_binomial_p_value(cells[first:]) for first in range(len(cells) - 1)]
    return min(1.0, len(tests) * min(tests))


def _binomial_p_value(cells: list[tuple[float, int]]) -> float:
    chances, counts = zip(*cells, strict=True)
    chance, count, rest = chances[0] / sum(chances), counts[0], sum(counts[1:])
    at_least = betainc(count, rest + 1, chance) if count else 1
    at_most = betainc(rest, count + 1, 1 - chance) if rest else 1
    return 2 * float(min(at_least, at_most))


def games_to_tell(true: Rates, other: Rates) -> int:
    """About how many games of `true` it takes to rule out `other`."""
    pairs = list(zip(true.shares, other.shares, strict=True))
    if impossible := sum(p for p, q in pairs if not q):
        return math.ceil(-math.log(1 - POWER) / impossible)
    freedom = max(1, sum(q > 0 for _, q in pairs) - 1)
    distance = chndtrinc(chdtri(freedom, SIGNIFICANCE), freedom, 1 - POWER)
    return math.ceil(float(distance) / sum((p - q) ** 2 / q for p, q in pairs if q))
