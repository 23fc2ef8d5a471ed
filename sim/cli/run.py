"""`sim run`."""

from sim.cli import options as opt
from sim.cli.output import Output
from sim.cli.streams import working
from sim.cli.working import working_on
from sim.inputs.sampling import read_sampling
from sim.planning.request import Request


def run(
    rules: opt.Rules = None,
    settings: opt.Settings = None,
    strategy: opt.Players = None,
    dealer: opt.Dealers = None,
    count: opt.Counts = None,
    games: opt.Games = None,
    precision: opt.Precision = None,
    seed: opt.Seed = None,
    threads: opt.Threads = None,
    cluster: opt.Cluster = None,
    form: opt.Format = None,
    out: opt.Out = None,
    plot: opt.Plot = None,
) -> None:
    """Deal millions of games, with the exact odds beside them."""
    request = Request(strategy, rules, dealer, settings, count=count)
    output, sampling = Output(form, out, plot), read_sampling(games, precision, seed, threads)
    with working():
        matchups = request.matchups()
    from sim.analyses.odds import simulate
    from sim.reports.sheets.odds import run_blocks

    with output.showing_partial(run_blocks), working_on(cluster, sampling) as sampling:
        runs = simulate(matchups, sampling)
    output.show_results(runs, run_blocks(runs), request.failures)
    output.draw(runs)
