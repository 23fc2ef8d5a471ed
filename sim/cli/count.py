"""`sim count`."""

from typing import Annotated

from typer import Option

from sim.cli import options as opt
from sim.cli.output import Output
from sim.cli.working import working_on
from sim.inputs.sampling import COUNTED_GAMES, read_sampling
from sim.inputs.stakes import read_staking
from sim.planning.request import Request


def count(
    rules: Annotated[
        list[str] | None,
        Option("--rules", metavar="NAME|FILE", help="A preset or a TOML file. Repeatable. Default: casino."),
    ] = None,
    settings: opt.Settings = None,
    strategy: opt.Players = None,
    dealer: opt.Dealers = None,
    count: opt.Counts = None,
    bet: Annotated[
        list[str] | None,
        Option(metavar="RAMP", help="Bets by true count, as 0:1,1:2,2:4,3:8,4:12. 0 sits out. Repeatable."),
    ] = None,
    spread: Annotated[
        list[str] | None, Option(metavar="N", help="Find the best ramp from 1 to N. Repeatable. Default: 12.")
    ] = None,
    bankroll: Annotated[
        str | None, Option(metavar="N", help="In units, for the risk of ruin. Default: 1,000.")
    ] = None,
    games: Annotated[str | None, Option(metavar="N", help="Games a row, such as 100M. Default: 1B.")] = None,
    precision: opt.Precision = None,
    seed: opt.Seed = None,
    threads: opt.Threads = None,
    cluster: opt.Cluster = None,
    form: opt.Format = None,
    out: opt.Out = None,
    plot: opt.Plot = None,
) -> None:
    """Say what counting cards earns.

    By default the count is hi-lo-18 for the casino's game, hi-lo-fitted where house rules move its indices,
    and best for any other game.
    """
    request = Request(strategy, rules, dealer, settings, count=count, always_counts=True)
    output, staking = Output(form, out, plot), read_staking(bet, spread, bankroll)
    sampling = read_sampling(games, precision, seed, threads, default_games=COUNTED_GAMES)
    from sim.analyses import count as counting
    from sim.reports.sheets.count import blocks

    with output.showing_partial(blocks), working_on(cluster, sampling) as sampling:
        matchups = request.matchups()
        output.check_panels(len(matchups))
        results = counting.count(matchups, staking, sampling)
    output.show_results(results, blocks(results), request.failures)
    output.draw(results)
