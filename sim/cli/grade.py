"""`sim grade`."""

from typing import Annotated

from typer import Argument, Option

from sim.cli import options as opt
from sim.cli.output import Output
from sim.cli.streams import working
from sim.errors import InputError
from sim.planning.request import Request


def grade(
    strategies: Annotated[
        list[str] | None,
        Argument(metavar="[STRATEGY]...", help="A name, Python file, chart or Q-table, or a folder of them."),
    ] = None,
    rules: opt.Rules = None,
    settings: opt.Settings = None,
    dealer: opt.Dealers = None,
    strategy: Annotated[
        list[str] | None, Option(metavar="S", help="The player whom --dealer is graded against.")
    ] = None,
    form: opt.Format = None,
    out: opt.Out = None,
    plot: opt.Plot = None,
) -> None:
    """Find how far a strategy is from perfect, and where.

    With no STRATEGY, it grades --dealer against the best dealer. Several Q-tables plot as a learning curve.
    """
    from sim.planning.grading import grades
    from sim.reports.sheets.grade import blocks

    if strategies and strategy:
        raise InputError(
            "The player is given twice; give STRATEGY to grade it, or --strategy to grade --dealer."
        )
    output, request = Output(form, out, plot), Request(strategies or strategy, rules, dealer, settings)
    with working():
        graded, failures = grades(request, "dealer" if dealer and not strategies else "player")
    output.show_results(graded, blocks(graded), failures)
    output.draw(graded)
