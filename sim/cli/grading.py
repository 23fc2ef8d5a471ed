"""The commands that judge a user's own program or strategy: `sim check` and `sim grade`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from sim.cli import options as opt
from sim.cli.output import Output
from sim.cli.streams import working
from sim.errors import InputError
from sim.planning.request import Request

DOES_NOT_FIT = 1


def check(
    wins: Annotated[str | None, Option(metavar="N", help="Games that the player won.")] = None,
    losses: Annotated[str | None, Option(metavar="N", help="Games that the player lost.")] = None,
    ties: Annotated[str | None, Option(metavar="N", help="Games that were tied. Default: 0.")] = None,
    counts: Annotated[
        Path | None,
        Option(
            metavar="FILE", help="Check a whole class: a table with the columns name, wins, ties, losses."
        ),
    ] = None,
    rules: opt.Rules = None,
    settings: opt.Settings = None,
    strategy: opt.Players = None,
    dealer: opt.Dealers = None,
    form: opt.Format = None,
    out: opt.Out = None,
    plot: opt.Plot = None,
) -> None:
    """Tell whether a program's wins, ties and losses show a bug, or just luck.

    Give the player's results from your own simulation. They are compared with the exact odds of the game.
    The exit status is 1 when they don't fit.
    """
    from sim.analyses.check import Check
    from sim.planning.checking import checks
    from sim.reports.sheets.check import blocks, class_blocks

    output = Output(form, out, plot)
    with working():
        results = checks(wins, ties, losses, counts, Request(strategy, rules, dealer, settings))
    checked = [each for each in results if isinstance(each, Check)]
    output.show_results(results, class_blocks(results) if counts else blocks(checked[0]))
    if checked:
        output.draw(checked)
    if len(checked) < len(results) or any(each.consistent is False for each in checked):
        raise Exit(DOES_NOT_FIT)


def grade(
    strategies: Annotated[
        list[str] | None,
        Argument(
            metavar="[STRATEGY]...",
            help="The player: a name, Python file, chart or Q-table, or a folder of them.",
        ),
    ] = None,
    rules: opt.Rules = None,
    settings: opt.Settings = None,
    dealer: opt.Dealers = None,
    strategy: Annotated[
        list[str] | None,
        Option(metavar="S", help="When grading a --dealer: the player's strategy that it meets."),
    ] = None,
    form: opt.Format = None,
    out: opt.Out = None,
    plot: opt.Plot = None,
) -> None:
    """Find how far a strategy is from perfect, and where.

    It lists the mistakes, and what each costs. To grade a dealer, give --dealer and no STRATEGY.
    With several Q-tables, --plot draws a learning curve.
    """
    from sim.planning.grading import grades
    from sim.reports.sheets.grade import blocks

    if strategies and strategy:
        raise InputError(
            "The player is given twice; name it once, and use --strategy only when grading a --dealer."
        )
    output, request = Output(form, out, plot), Request(strategies or strategy, rules, dealer, settings)
    with working():
        graded, failures = grades(request, "dealer" if dealer and not strategies else "player")
    output.show_results(graded, blocks(graded), failures)
    output.draw(graded)
