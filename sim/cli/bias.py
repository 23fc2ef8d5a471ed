"""`sim bias`."""

from sim.cli import options as opt
from sim.cli.output import Output
from sim.cli.streams import working
from sim.feedback import tracked
from sim.planning.request import Request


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
    from sim.analyses.bias import bias
    from sim.reports.sheets.bias import blocks

    request = Request(strategy, rules, dealer, settings)
    output = Output(form, out, plot)
    with working():
        matchups = request.matchups()
        output.check_panels(len(matchups))
        biases = [bias(matchup) for matchup in tracked("Explaining", matchups)]
    output.show_results(biases, blocks(biases), request.failures)
    output.draw(biases)
