"""`sim grade`."""

from typing import Annotated

from typer import Argument

from sim.cli import options as opt
from sim.cli.output import Output
from sim.cli.streams import working
from sim.planning.request import Request


def grade(
    strategy: Annotated[str, Argument(metavar="STRATEGY", help="A name, Python file, chart or Q-table.")],
    rules: opt.Rules = None,
    settings: opt.Settings = None,
    dealer: opt.Dealers = None,
    form: opt.Format = None,
    out: opt.Out = None,
) -> None:
    """Find how far a strategy is from perfect, and where."""
    from sim.analyses.grade import grade
    from sim.reports.sheets.grade import blocks

    output = Output(form, out)
    with working():
        graded = grade(Request(strategy, rules, dealer, settings).single())
    output.show([graded.row()], blocks(graded))
