"""`sim report`."""

from pathlib import Path
from typing import Annotated

import typer

from sim.cli import options as opt
from sim.cli.streams import emit
from sim.cli.working import working_on
from sim.inputs.sampling import read_sampling
from sim.planning.reporting import left_out, options, studies
from sim.planning.request import Request


def report(
    rules: opt.Rules = None,
    settings: opt.Settings = None,
    strategy: opt.Players = None,
    dealer: opt.Dealers = None,
    games: opt.Games = None,
    precision: opt.Precision = None,
    seed: opt.Seed = None,
    threads: opt.Threads = None,
    cluster: opt.Cluster = None,
    out: Annotated[Path, typer.Option("--out", metavar="FOLDER", help="Where to write it.")] = Path(
        "sim-report"
    ),
) -> None:
    """Write the whole story as one page, with plots.

    The page is about the first strategy and the first dealer; any others join its comparisons.
    """
    from sim.reports.page.writing import write_report

    request = Request(strategy, rules, dealer, settings)
    with working_on(cluster, read_sampling(games, precision, seed, threads)) as sampling:
        page = write_report(out, studies(request), sampling, options(request), left_out(request))
    emit(f"Wrote {page}, from seed {sampling.seed}.\n")
