"""The commands that give a game's odds: `sim run`, `sim solve` and `sim compare`."""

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
    request = Request(strategy, rules, dealer, settings, count=count, may_flip_coins=True)
    output, sampling = Output(form, out, plot), read_sampling(games, precision, seed, threads)
    with working():
        matchups = request.matchups()
    from sim.analyses.odds import simulate
    from sim.reports.sheets.odds import run_blocks

    with output.showing_partial(run_blocks), working_on(cluster, sampling) as sampling:
        runs = simulate(matchups, sampling, failures := request.failures)
    output.show_results(runs, run_blocks(runs), failures)
    output.draw(runs)


def solve(
    rules: opt.Rules = None,
    settings: opt.Settings = None,
    strategy: opt.Players = None,
    dealer: opt.Dealers = None,
    seen: opt.Seen = None,
    form: opt.Format = None,
    out: opt.Out = None,
    plot: opt.Plot = None,
) -> None:
    """Work out the exact odds, without dealing any games."""
    request = Request(strategy, rules, dealer, settings, solves=True, seen=seen or None)
    output = Output(form, out, plot)
    with working():
        matchups = request.matchups()
        from sim.analyses import odds
        from sim.reports.sheets.odds import solved_blocks

        results = odds.solve(matchups)
    output.show_results(results, solved_blocks(results), request.failures)
    output.draw(results)


def compare(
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
    """Rank the dealer's strategies, and find the best player.

    By default, the players stand-at-17 and optimal meet each built-in dealer. A strategy of your own is
    ranked along with those. Naming a built-in replaces them: with --dealer chase --dealer match, those are
    the only dealers.

    Give a folder, or a pattern such as 'class/*.py', to rank its files among themselves. Python files are run
    with your own permissions, so give only those that you trust.
    """
    from sim.analyses import compare as contest
    from sim.reports.sheets import tournament
    from sim.reports.sheets.compare import blocks

    request = Request(strategy, rules, dealer, settings, count=count, may_flip_coins=True)
    output = Output(form, out, plot)
    with working_on(cluster, read_sampling(games, precision, seed, threads)) as sampling:
        matchups = request.contest()
        output.check_panels(len({matchup.rules.label for matchup in matchups}))
        entered, failures = contest.entered_seat(matchups), request.failures
        placings = contest.compare(matchups, sampling, entered, failures)
    output.show_results(
        placings, tournament.blocks(placings, entered) if entered else blocks(placings), failures
    )
    output.draw(placings)
