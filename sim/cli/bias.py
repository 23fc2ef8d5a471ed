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

    output = Output(form, out, plot)
    with working():
        matchups = Request(strategy, rules, dealer, settings).matchups()
        output.check_panels(len(matchups))
        biases = [bias(matchup) for matchup in tracked("Explaining", matchups)]
    output.show([why.row() for why in biases], blocks(biases))
    if plot:
        from sim.reports.plots import waterfall

        output.draw([waterfall(why) for why in biases])
