"""The commands that judge something of the user's own: a strategy, a hand or a program's counts."""

from typing import Annotated

from typer import Argument, Exit, Option

from sim.cli import options as opt
from sim.cli.output import Output
from sim.cli.streams import remark, working
from sim.errors import InputError
from sim.lineup import other_presets, suspect_dealers
from sim.plan import Request

DOES_NOT_FIT = 1


def chart(
    rules: opt.Rules = None,
    settings: opt.Settings = None,
    strategy: opt.Players = None,
    dealer: opt.Dealers = None,
    hand: Annotated[str | None, Option(metavar="4,5,7", help="Value both moves on this hand.")] = None,
    upcard: Annotated[str | None, Option(metavar="CARD", help="The dealer's card, for --hand.")] = None,
    form: opt.Format = None,
    out: opt.Out = None,
    plot: opt.Plot = None,
) -> None:
    """Show a strategy as a hit/stand grid, or value one hand.

    --strategy optimal shows the best play. The CSV loads back as a strategy.
    """
    request, output = Request(strategy, rules, dealer, settings), Output(form, out, plot)
    if hand is not None:
        _value_hand(request, hand, upcard, output)
    elif upcard is None:
        _show_grid(request, output)
    else:
        raise InputError("An upcard is given without a hand; add the player's cards, as in --hand 4,5,7.")


def _show_grid(request: Request, output: Output) -> None:
    from reports.tables.grid import blocks, varying_cells
    from sim.analyses.grid import grid_of

    with working():
        grid = grid_of(request.single())
    output.show(grid.chart_rows() if output.format == "csv" else grid.rows(), blocks(grid))
    if output.format == "csv" and grid.varies:
        remark(varying_cells(grid))
    if output.plot:
        from reports.charts import hit_or_stand

        output.draw([hit_or_stand(grid)])


def _value_hand(request: Request, hand: str, upcard: str | None, output: Output) -> None:
    from reports.tables.advice import blocks
    from sim.analyses.advice import advise

    if output.plot:
        raise InputError("One hand has no chart to draw; leave out --plot or --hand.")
    with working():
        advice = advise(request.single(), hand, upcard)
    output.show([advice.row()], blocks(advice))


def grade(
    strategy: Annotated[str, Argument(metavar="STRATEGY", help="A name, Python file, chart or Q-table.")],
    rules: opt.Rules = None,
    settings: opt.Settings = None,
    dealer: opt.Dealers = None,
    form: opt.Format = None,
    out: opt.Out = None,
) -> None:
    """Find how far a strategy is from perfect, and where."""
    from reports.tables.grade import blocks
    from sim.analyses.grade import grade

    output = Output(form, out)
    with working():
        graded = grade(Request(strategy, rules, dealer, settings).single())
    output.show([graded.row()], blocks(graded))


def check(
    wins: Annotated[str, Option(metavar="N", help="Games that the player won.")],
    losses: Annotated[str, Option(metavar="N", help="Games that the player lost.")],
    ties: Annotated[str, Option(metavar="N", help="Games that were tied.")] = "0",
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
    from reports.tables.check import blocks
    from sim.analyses.check import check, read_outcomes

    output, outcomes = Output(form, out), read_outcomes(wins, ties, losses)
    with working():
        matchup = Request(strategy, rules, dealer, settings).single()
        checked = check(matchup, outcomes, suspect_dealers(matchup), other_presets(matchup))
    output.show([checked.row()], blocks(checked))
    if not checked.consistent:
        raise Exit(DOES_NOT_FIT)
