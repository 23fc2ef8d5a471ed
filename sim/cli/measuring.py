"""The commands that measure a game. Each imports what it needs only when run, to keep the others quick."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from sim.cli import options as opt
from sim.cli.output import Output
from sim.cli.streams import emit, remark, working
from sim.effort import Effort, read_effort
from sim.notes import tracked
from sim.plan import Request


def run(
    rules: opt.Rules = None,
    settings: opt.Settings = None,
    strategy: opt.Players = None,
    dealer: opt.Dealers = None,
    games: opt.Games = None,
    precision: opt.Precision = None,
    seed: opt.Seed = None,
    threads: opt.Threads = None,
    cluster: opt.Cluster = None,
    form: opt.Format = None,
    out: opt.Out = None,
    plot: opt.Plot = None,
) -> None:
    """Deal millions of games, with the exact odds beside them."""
    output, effort = Output(form, out, plot), read_effort(games, precision, seed, threads)
    with working():
        matchups = Request(strategy, rules, dealer, settings).matchups()
    from reports.tables.odds import run_blocks
    from sim.analyses.odds import Interrupted, simulate

    try:
        with _working_on(cluster, effort) as effort:
            runs = simulate(matchups, effort)
    except Interrupted as stop:
        if stop.runs:  # to stdout, so that a part never replaces a whole result in a file
            output.on_stdout().show([run.row() for run in stop.runs], run_blocks(stop.runs))
            remark("Interrupted: the result is partial.")
        raise
    output.show([run.row() for run in runs], run_blocks(runs))
    if plot:
        from reports.charts import sweep

        output.draw(sweep(runs))


def solve(
    rules: opt.Rules = None,
    settings: opt.Settings = None,
    strategy: opt.Players = None,
    dealer: opt.Dealers = None,
    form: opt.Format = None,
    out: opt.Out = None,
    plot: opt.Plot = None,
) -> None:
    """Work out the exact odds."""
    output = Output(form, out, plot)
    with working():
        matchups = Request(strategy, rules, dealer, settings).matchups()
        from reports.tables.odds import solved_blocks
        from sim.analyses import odds

        results = odds.solve(matchups)
    output.show([result.row() for result in results], solved_blocks(results))
    if plot:
        from reports.charts import sweep

        output.draw(sweep(results))


def compare(
    rules: opt.Rules = None,
    settings: opt.Settings = None,
    strategy: opt.Players = None,
    dealer: opt.Dealers = None,
    games: opt.Games = None,
    precision: opt.Precision = None,
    seed: opt.Seed = None,
    threads: opt.Threads = None,
    cluster: opt.Cluster = None,
    form: opt.Format = None,
    out: opt.Out = None,
    plot: opt.Plot = None,
) -> None:
    """Rank dealer policies against player strategies.

    By default, every built-in dealer that differs under the rules meets stand-at-17 and optimal. Your own
    strategies join those; naming a built-in keeps its seat to just the ones that you name.
    """
    from reports.tables.compare import blocks
    from sim.analyses import compare as contest

    output = Output(form, out, plot)
    with _working_on(cluster, read_effort(games, precision, seed, threads)) as effort:
        matchups = Request(strategy, rules, dealer, settings).contest()
        output.check_panels(len({matchup.rules.label for matchup in matchups}))
        standings = contest.compare(matchups, effort)
    output.show([standing.row() for standing in standings], blocks(standings))
    if plot:
        from reports.charts import heat_map

        output.draw([heat_map(game) for game in contest.by_game(standings)])


def bias(
    rules: opt.Rules = None,
    settings: opt.Settings = None,
    strategy: opt.Players = None,
    dealer: opt.Dealers = None,
    form: opt.Format = None,
    out: opt.Out = None,
    plot: opt.Plot = None,
) -> None:
    """Measure the dealer's edge, and find the rules to blame."""
    from reports.tables.bias import blocks
    from sim.analyses.bias import bias

    output = Output(form, out, plot)
    with working():
        matchups = Request(strategy, rules, dealer, settings).matchups()
        output.check_panels(len(matchups))
        biases = [bias(matchup) for matchup in tracked("Explaining", matchups)]
    output.show([why.row() for why in biases], blocks(biases))
    if plot:
        from reports.charts import waterfall

        output.draw([waterfall(why) for why in biases])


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
    """Write the whole story as one page, with charts.

    The page is about the first strategy and the first dealer; any others join its comparisons.
    """
    from reports.page import write_report

    request = Request(strategy, rules, dealer, settings)
    with _working_on(cluster, read_effort(games, precision, seed, threads)) as effort:
        page = write_report(out, request.studies(), effort, request.options())
    emit(f"Wrote {page}, from seed {effort.seed}.\n")


@contextmanager
def _working_on(cluster: str | None, effort: Effort) -> Iterator[Effort]:
    """`working`, with the effort moved to the cluster if there is one."""
    with working():
        if cluster is None:
            yield effort
        else:
            from sim.engine.cluster import connect

            with connect(cluster) as client:
                yield replace(effort, client=client)
