"""The commands about bets and bankrolls: `sim count` and `sim evening`."""

from typing import Annotated

from typer import Option

from sim.cli import options as opt
from sim.cli.output import Output
from sim.cli.working import working_on
from sim.inputs.sampling import read_sampling
from sim.inputs.stakes import read_evening, read_evenings, read_staking
from sim.planning.request import ONE_GAME, Request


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
    games: Annotated[
        str | None,
        Option(metavar="N", help="Games a row, such as 100M. Default: enough for ±0.03 units in 100 games."),
    ] = None,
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
    and for any other game best, or with basic best-fitted.
    """
    request = Request(strategy, rules, dealer, settings, count=count, always_counts=True)
    output, staking = Output(form, out, plot), read_staking(bet, spread, bankroll)
    sampling = read_sampling(games, precision, seed, threads)
    from sim.analyses import count as counting
    from sim.reports.sheets.count import blocks

    with output.showing_partial(blocks), working_on(cluster, sampling) as sampling:
        matchups = request.matchups()
        output.check_panels(len(matchups))
        results = counting.count(matchups, staking, sampling)
    output.show_results(results, blocks(results), request.failures)
    output.draw(results)


def evening(
    rules: opt.Rules = None,
    settings: opt.Settings = None,
    strategy: opt.Players = None,
    dealer: opt.Dealers = None,
    count: opt.Counts = None,
    bet: Annotated[
        list[str] | None,
        Option(
            metavar="B",
            help="flat, a number, martingale, paroli, dalembert, mine.py:function, or with --count a ramp "
            "such as 0:1,2:4. Repeatable. Default: flat.",
        ),
    ] = None,
    bankroll: Annotated[str | None, Option(metavar="N", help="In units. Default: 100.")] = None,
    hands: Annotated[str | None, Option(metavar="N", help="The most in an evening. Default: 100.")] = None,
    goal: Annotated[str | None, Option(metavar="N", help="Go home with this bankroll or more.")] = None,
    max_bet: Annotated[str | None, Option(metavar="N", help="The table's limit. Default: none.")] = None,
    evenings: Annotated[str | None, Option(metavar="N", help="Evenings a row. Default: 1M.")] = None,
    seed: opt.Seed = None,
    threads: opt.Threads = None,
    cluster: opt.Cluster = None,
    form: opt.Format = None,
    out: opt.Out = None,
    plot: opt.Plot = None,
) -> None:
    """Say how an evening ends, with a bankroll and a betting system."""
    request = Request(strategy, rules, dealer, settings, ONE_GAME, count)
    output, terms = Output(form, out, plot), read_evening(hands, bankroll, goal, max_bet)
    sampling = read_sampling(read_evenings(evenings, terms), None, seed, threads)
    from sim.analyses.evening import evenings as play
    from sim.planning.betting import with_bets
    from sim.reports.sheets.evening import blocks

    with output.showing_partial(blocks), working_on(cluster, sampling) as sampling:
        asked = with_bets(request.matchups(), bet)
        output.check_panels(len(asked))
        results = play(asked, terms, sampling)
    output.show_results(results, blocks(results), request.failures)
    output.draw(results)
