"""The long check for bias can tell a fair deal from a skewed one."""

import subprocess
import sys

from conftest import ROOT

SKEWED = """
from dataclasses import replace
from benchmarks.unbiased import *
run = simulate(Request().matchups(), replace(read_sampling("1M", seed=1), by_totals=True))[0]
ending = max(run.counts, key=run.counts.get)
print(judged(run)[-1], judged(replace(run, counts={**run.counts, ending: run.counts[ending] + 10_000}))[-1])
"""


def test_the_check_for_bias_can_fail():
    assert subprocess.check_output([sys.executable, "-c", SKEWED], cwd=ROOT, text=True).split() == [
        "pass",
        "FAIL",
    ]
