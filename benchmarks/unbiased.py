"""`python -m benchmarks.unbiased [GAMES [SEED]]` deals 10^11 games of each game, and tests the counts."""

import csv
import math
import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path

from scipy.stats import chisquare

from benchmarks.measuring import print_table
from sim.analyses.odds import simulate
from sim.game.machine import Ending
from sim.inputs.sampling import read_sampling
from sim.planning.request import Request
from sim.stats.results import Odds, Run, payoff_variance

MOST_STANDARD_ERRORS = 4
SIGNIFICANCE = 0.001


def judged(run: Run) -> list[str]:
    """Against the exact edge, and the exact odds of each ending or else a published table of net results."""
    assert run.exact
    exact, odds, counts = run.exact.dealer_edge, run.exact.odds, Counter(run.counts)
    errors = (run.rates.dealer_edge - exact) / math.sqrt(payoff_variance(counts) / run.games)
    if not odds and run.matchup.rules.split_hands == 2:
        odds, counts = _net_results(), Counter()
        for ending, count in run.counts.items():
            counts[Ending(None, None, ending.payoff)] += count
    passed, fit = abs(errors) < MOST_STANDARD_ERRORS, ["", ""]
    if odds:
        seen, total = [counts[ending] for ending in odds], sum(odds.values())
        p_value = chisquare(seen, [chance / total * sum(seen) for chance in odds.values()]).pvalue
        passed = passed and p_value > SIGNIFICANCE and sum(seen) == run.games
        fit = [str(len(seen)), f"{p_value:.2f}"]
    figures = f"{run.rates.dealer_edge:.7f}", f"{exact:.7f}", f"{errors:+.2f}", *fit
    return [f"`{run.matchup.rules.label}`", *figures, "pass" if passed else "FAIL"]


def _net_results() -> Odds:
    with (Path(__file__).parents[1] / "tests/data/casino/net-results.csv").open(encoding="utf-8") as file:
        return {Ending(None, None, float(row["net"])): float(row["chance"]) for row in csv.DictReader(file)}


def main(games: str = "1e11", seed: str | None = None) -> int:
    sampling = replace(read_sampling(games, seed=seed), by_totals=True)
    print(f"{sampling.games:,} games of each, seed {sampling.seed}\n")
    casinos = Request(rules="casino", settings="split_hands=4,2").matchups()
    rows = [judged(run) for run in simulate([*Request().matchups(), *casinos], sampling)]
    print_table(
        [["game", "dealt edge", "exact edge", "standard errors", "endings", "chi-square p", "verdict"], *rows]
    )
    return int(any(row[-1] != "pass" for row in rows))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
