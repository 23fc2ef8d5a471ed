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
        Option(
            metavar="B",
            help="best, kelly, half-kelly, flat, or your own bet at each true count, as 0:25,2:100,4:300. "
            "A bet of 0 sits out. Repeatable. Default: best.",
        ),
    ] = None,
    spread: Annotated[
        list[str] | None,
        Option(
            metavar="LOW-HIGH",
            help="Your smallest and largest bet, such as 25-300. 12 means 1-12. Repeatable. Default: 1-12.",
        ),
    ] = None,
    bankroll: Annotated[
        str | None,
        Option(
            metavar="AMOUNT",
            help="All that you can lose, such as 20k or '$20,000', in the same money as the bets. "
            "Default: 1,000 of the spread's smallest bet.",
        ),
    ] = None,
    risk: Annotated[
        str | None, Option(metavar="X", help="Find the bankroll with this risk of ruin. Default: 5%.")
    ] = None,
    per_hour: Annotated[str | None, Option(metavar="N", help="Games an hour. Default: 100.")] = None,
    games: Annotated[
        str | None,
        Option(
            metavar="N",
            help="Games for each row of results, such as 100M. "
            "Default: enough to know the win in 100 games to 3% of the smallest bet.",
        ),
    ] = None,
    precision: opt.Precision = None,
    seed: opt.Seed = None,
    threads: opt.Threads = None,
    cluster: opt.Cluster = None,
    form: opt.Format = None,
    out: opt.Out = None,
    plot: opt.Plot = None,
) -> None:
    """Say what counting cards earns, what to bet, and what bankroll that needs.

    By default the count is hi-lo-18 for the casino's game, hi-lo-fitted where house rules move its indices,
    and for any other game best, or with basic best-fitted.
    """
    request = Request(strategy, rules, dealer, settings, count=count, always_counts=True)
    output, staking = Output(form, out, plot), read_staking(bet, spread, bankroll, risk, per_hour)
    sampling = read_sampling(games, precision, seed, threads)
    from sim.analyses import count as counting
    from sim.reports.counting import swept_key
    from sim.reports.sheets.count import blocks

    with output.showing_partial(blocks), working_on(cluster, sampling) as sampling:
        matchups = request.matchups()
        output.check_panels(1 if swept_key(matchups) else len(matchups))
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
            help="flat, an amount, martingale, paroli, dalembert or mine.py:function. With --count, also "
            "best, kelly, half-kelly, or a bet for each true count, as 0:25,2:100. Repeatable. "
            "Default: flat, or best with --count and --spread.",
        ),
    ] = None,
    spread: Annotated[
        list[str] | None,
        Option(metavar="LOW-HIGH", help="Your smallest and largest bet, such as 25-300. Default: from 1 up."),
    ] = None,
    bankroll: Annotated[
        str | None,
        Option(metavar="AMOUNT", help="What you bring, such as 2k or '$2,000'. Default: 100 smallest bets."),
    ] = None,
    hands: Annotated[str | None, Option(metavar="N", help="The most in an evening. Default: 100.")] = None,
    goal: Annotated[str | None, Option(metavar="AMOUNT", help="Go home with this bankroll or more.")] = None,
    max_bet: Annotated[str | None, Option(metavar="AMOUNT", help="The table's limit. Default: none.")] = None,
    evenings: Annotated[str | None, Option(metavar="N", help="Evenings for each row. Default: 1M.")] = None,
    seed: opt.Seed = None,
    threads: opt.Threads = None,
    cluster: opt.Cluster = None,
    form: opt.Format = None,
    out: opt.Out = None,
    plot: opt.Plot = None,
) -> None:
    """Say how an evening ends, with a bankroll and a betting system."""
    request = Request(strategy, rules, dealer, settings, ONE_GAME, count)
    output, terms = Output(form, out, plot), read_evening(hands, bankroll, goal, max_bet, spread, bet)
    sampling = read_sampling(read_evenings(evenings, terms), None, seed, threads)
    from sim.analyses.evening import evenings as play
    from sim.planning.betting import with_bets
    from sim.reports.sheets.evening import blocks

    with output.showing_partial(blocks), working_on(cluster, sampling) as sampling:
        asked = with_bets(request.matchups(), bet, terms)
        output.check_panels(len(asked))
        results = play(asked, terms, sampling)
    output.show_results(results, blocks(results), request.failures)
    output.draw(results)
