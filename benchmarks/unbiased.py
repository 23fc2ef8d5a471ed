"""`python -m benchmarks.unbiased [GAMES [SEED]]` deals 10^11 games of each game, and tests the counts."""

import math
import sys

from scipy.stats import chisquare

from benchmarks.measuring import print_table
from sim.analyses.odds import simulate
from sim.inputs.sampling import read_sampling
from sim.planning.request import Request
from sim.stats.results import Run, payoff_variance, rates_of

MOST_STANDARD_ERRORS = 4
SIGNIFICANCE = 0.001


def judged(run: Run) -> list[str]:
    assert run.odds
    exact = rates_of(run.odds).dealer_edge
    errors = (run.rates.dealer_edge - exact) / math.sqrt(payoff_variance(run.odds) / run.games)
    counts = [run.counts.get(ending, 0) for ending in run.odds]
    p_value = chisquare(counts, [chance * run.games for chance in run.odds.values()]).pvalue
    passed = abs(errors) < MOST_STANDARD_ERRORS and p_value > SIGNIFICANCE and sum(counts) == run.games
    figures = (
        f"{run.rates.dealer_edge:.7f}",
        f"{exact:.7f}",
        f"{errors:+.2f}",
        str(len(counts)),
        f"{p_value:.2f}",
    )
    return [f"`{run.matchup.rules.name}`", *figures, "pass" if passed else "FAIL"]


def main(games: str = "1e11", seed: str | None = None) -> int:
    sampling = read_sampling(games, seed=seed)
    print(f"{sampling.games:,} games of each, seed {sampling.seed}\n")
    rows = [judged(run) for run in simulate(Request().matchups(), sampling)]
    print_table(
        [["game", "dealt edge", "exact edge", "standard errors", "endings", "chi-square p", "verdict"], *rows]
    )
    return int(any(row[-1] != "pass" for row in rows))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
