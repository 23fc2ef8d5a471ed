"""`sim solve`."""

from sim.cli import options as opt
from sim.cli.output import Output
from sim.cli.streams import working
from sim.planning.request import Request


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
    request = Request(strategy, rules, dealer, settings)
    output = Output(form, out, plot)
    with working():
        matchups = request.matchups()
        from sim.analyses import odds
        from sim.reports.sheets.odds import solved_blocks

        results = odds.solve(matchups)
    output.show_results(results, solved_blocks(results), request.failures)
    output.draw(results)
