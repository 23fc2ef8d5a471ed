"""The commands that answer a question. Each imports what it needs only when run, to keep the others quick."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from sim.cli import INTERRUPTED
from sim.cli import options as opt
from sim.cli.output import Output
from sim.cli.streams import emit, remark, working
from sim.effort import Effort, read_effort
from sim.errors import InputError
from sim.notes import tracked
from sim.plan import Request, suspects

DOES_NOT_FIT = 1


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
    from reports import tables
    from sim.analyses.odds import Interrupted, simulate

    try:
        with _working_on(cluster, effort) as effort:
            runs = simulate(matchups, effort)
    except Interrupted as stop:
        finished = stop.runs
        if finished:  # to stdout, so that a part never replaces a whole result in a file
            Output(opt.FormatName(output.format), None).show(
                [run.row() for run in finished], lambda: tables.of_runs(finished)
            )
        remark(
            "Interrupted: the result is partial."
            if finished
            else "Interrupted before any games were finished."
        )
        raise typer.Exit(INTERRUPTED) from None
    output.show([run.row() for run in runs], lambda: tables.of_runs(runs))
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
        from reports import tables
        from sim.analyses import odds

        results = odds.solve(matchups)
    output.show([result.row() for result in results], lambda: tables.of_solved(results))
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
    from reports import tables
    from sim.analyses import compare as contest

    output = Output(form, out, plot)
    with _working_on(cluster, read_effort(games, precision, seed, threads)) as effort:
        matchups = Request(strategy, rules, dealer, settings).contest()
        output.check_panels(len({matchup.rules.label for matchup in matchups}))
        standings = contest.compare(matchups, effort)
    output.show([standing.row() for standing in standings], lambda: tables.of_standings(standings))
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
    from reports import tables
    from sim.analyses.bias import bias

    output = Output(form, out, plot)
    with working():
        matchups = Request(strategy, rules, dealer, settings).matchups()
        output.check_panels(len(matchups))
        biases = [bias(matchup) for matchup in tracked("Explaining", matchups)]
    output.show([why.row() for why in biases], lambda: tables.of_biases(biases))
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


def chart(
    rules: opt.Rules = None,
    settings: opt.Settings = None,
    strategy: opt.Players = None,
    dealer: opt.Dealers = None,
    hand: Annotated[
        str | None, typer.Option(metavar="4,5,7", help="Value both moves on this hand instead.")
    ] = None,
    upcard: Annotated[
        str | None, typer.Option(metavar="CARD", help="The dealer's shown card, for --hand.")
    ] = None,
    form: opt.Format = None,
    out: opt.Out = None,
    plot: opt.Plot = None,
) -> None:
    """Show a strategy as a hit/stand grid, or value one hand.

    --strategy optimal shows the best play. The CSV loads back as a strategy.
    """
    from reports import reviews
    from sim.analyses.decisions import advise
    from sim.analyses.grid import grid_of

    if hand is None and upcard is not None:
        raise InputError("An upcard is given without a hand; add the player's cards, as in --hand 4,5,7.")
    if hand is not None and plot:
        raise InputError("One hand has no chart to draw; leave out --plot or --hand.")
    output = Output(form, out, plot)
    with working():
        matchup = Request(strategy, rules, dealer, settings).single()
        if hand is not None:
            advice = advise(matchup, hand, upcard)
        else:
            grid = grid_of(matchup)
    if hand is not None:
        output.show([advice.row()], lambda: reviews.of_advice(advice))
        return
    output.show(grid.chart_rows() if output.format == "csv" else grid.rows(), lambda: reviews.of_grid(grid))
    if output.format == "csv" and grid.varies:
        remark(reviews.varying_cells(grid))
    if plot:
        from reports.charts import hit_or_stand

        output.draw([hit_or_stand(grid)])


def grade(
    strategy: Annotated[
        str, typer.Argument(metavar="STRATEGY", help="A name, a Python file, a chart or a Q-table.")
    ],
    rules: opt.Rules = None,
    settings: opt.Settings = None,
    dealer: opt.Dealers = None,
    form: opt.Format = None,
    out: opt.Out = None,
) -> None:
    """Find how far a strategy is from perfect, and where."""
    from reports import reviews
    from sim.analyses.grade import grade

    output = Output(form, out)
    with working():
        graded = grade(Request(strategy, rules, dealer, settings).single())
    output.show([graded.row()], lambda: reviews.of_grade(graded))


def check(
    wins: Annotated[str, typer.Option(metavar="N", help="Games that the player won.")],
    losses: Annotated[str, typer.Option(metavar="N", help="Games that the player lost.")],
    ties: Annotated[str, typer.Option(metavar="N", help="Games that were tied.")] = "0",
    rules: opt.Rules = None,
    settings: opt.Settings = None,
    strategy: opt.Players = None,
    dealer: opt.Dealers = None,
    form: opt.Format = None,
    out: opt.Out = None,
) -> None:
    """Tell whether your own program's counts show a bug or noise.

    The exit status is 1 when they don't fit the rules.
    """
    from reports import reviews
    from sim.analyses.check import check, read_outcomes

    output, outcomes = Output(form, out), read_outcomes(wins, ties, losses)
    with working():
        matchup = Request(strategy, rules, dealer, settings).single()
        checked = check(matchup, outcomes, suspects(matchup))
    output.show([checked.row()], lambda: reviews.of_check(checked))
    if not checked.consistent:
        raise typer.Exit(DOES_NOT_FIT)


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
