"""`sim balance`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from sim.cli import options as opt
from sim.cli.output import Output
from sim.cli.streams import working
from sim.inputs.numbers import read_edge
from sim.planning.request import Request
from sim.planning.rivals import other_dealers


def balance(
    rules: opt.Rules = None,
    settings: opt.Settings = None,
    strategy: Annotated[
        list[str] | None, Option(metavar="S", help="The player to balance it for. Default: optimal.")
    ] = None,
    dealer: opt.Dealers = None,
    edge: Annotated[str, Option(metavar="X", help="The dealer's edge to aim for, such as 1% or 0.01.")] = "0",
    form: opt.Format = None,
    out: Annotated[
        Path | None,
        Option(metavar="PATH", help="Write the result here, or to a .toml the best as a rule file."),
    ] = None,
    plot: opt.Plot = None,
) -> None:
    """Find the smallest changes that make a game fair."""
    from sim.analyses.balance import balance
    from sim.reports.sheets.balance import blocks, rule_file

    is_rule_file = out is not None and out.suffix.lower() == ".toml"
    output = Output(form, None if is_rule_file else out, plot)
    saving = Output(None, out)
    aim = read_edge(edge)
    with working():
        matchup = Request(strategy, rules, dealer, settings, default_player="optimal").single()
        found = balance(matchup, other_dealers(matchup), aim)
    if is_rule_file:
        saving.write(rule_file(found[0]))
    output.show_results(found, blocks(found))
    output.draw(found)
