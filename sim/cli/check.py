"""`sim check`."""

from typing import Annotated

from typer import Exit, Option

from sim.cli import options as opt
from sim.cli.output import Output
from sim.cli.streams import working
from sim.planning.request import Request
from sim.planning.rivals import suspects

DOES_NOT_FIT = 1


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
    from sim.analyses.check import check, read_outcomes
    from sim.reports.sheets.check import blocks

    output, outcomes = Output(form, out), read_outcomes(wins, ties, losses)
    with working():
        matchup = Request(strategy, rules, dealer, settings).single()
        checked = check(matchup, outcomes, suspects(matchup))
    output.show([checked.row()], blocks(checked))
    if checked.consistent is False:
        raise Exit(DOES_NOT_FIT)
