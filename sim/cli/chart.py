"""`sim chart`."""

from dataclasses import replace
from typing import Annotated

from typer import Option

from sim.cli import options as opt
from sim.cli.output import Output
from sim.cli.streams import remark, working
from sim.errors import InputError
from sim.planning.request import Request


def chart(
    rules: opt.Rules = None,
    settings: opt.Settings = None,
    strategy: opt.Players = None,
    dealer: opt.Dealers = None,
    hand: Annotated[str | None, Option(metavar="4,5,7", help="Value each move on this hand.")] = None,
    upcard: Annotated[str | None, Option(metavar="CARD", help="The dealer's card, for --hand.")] = None,
    form: opt.Format = None,
    out: opt.Out = None,
    plot: opt.Plot = None,
) -> None:
    """Show a strategy as a chart, or value one hand.

    --strategy optimal shows the best play. The CSV loads back as a strategy.
    With --hand, play goes on by --strategy, which is then optimal by default.
    """
    request, output = Request(strategy, rules, dealer, settings), Output(form, out, plot)
    if hand is not None:
        _value_hand(replace(request, strategy=strategy or "optimal"), hand, upcard, output)
    elif upcard is None:
        _show_grid(request, output)
    else:
        raise InputError("An upcard is given without a hand; add the player's cards, as in --hand 4,5,7.")


def _show_grid(request: Request, output: Output) -> None:
    from sim.analyses.chart import chart_of
    from sim.reports.sheets.chart import blocks, varying_cells

    with working():
        grid = chart_of(request.single())
    output.show(grid.chart_rows() if output.format == "csv" else grid.rows(), blocks(grid))
    if output.format == "csv" and grid.varies:
        remark(varying_cells(grid))
    if output.plot:
        from sim.reports.plots import move_grid

        output.draw([move_grid(grid)])


def _value_hand(request: Request, hand: str, upcard: str | None, output: Output) -> None:
    from sim.analyses.hand import advise
    from sim.reports.sheets.hand import blocks

    if output.plot:
        raise InputError("One hand has no chart to draw; leave out --plot or --hand.")
    with working():
        advice = advise(request.single(), hand, upcard)
    output.show([advice.row()], blocks(advice))
