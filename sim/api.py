"""The library. Each function answers as its command does, in a DataFrame with the command's JSON columns."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from pandas import DataFrame

from sim.analyses import bias as biases
from sim.analyses import compare as contests
from sim.analyses import count as counting
from sim.analyses import grade as grades
from sim.analyses import odds
from sim.analyses.chart import chart_of
from sim.analyses.evening import evenings as play_evenings
from sim.analyses.hand import advise
from sim.errors import InputError as InputError
from sim.game.rules import Rules as Rules
from sim.inputs.cards import Cards
from sim.inputs.guard import guarding_inputs
from sim.inputs.numbers import Amount
from sim.inputs.sampling import COUNTED_GAMES, read_sampling
from sim.inputs.stakes import SomeRamps, read_evening, read_evenings, read_staking
from sim.inputs.sweeps import Settings
from sim.planning.arguments import check_cards, check_client, check_out
from sim.planning.betting import SomeBets, with_bets
from sim.planning.counting import SomeCounts
from sim.planning.request import ONE_GAME, Request, SomeRules, SomeStrategies
from sim.planning.rivals import suspects
from sim.stats.results import Row

if TYPE_CHECKING:
    from distributed import Client


def simulate(
    strategy: SomeStrategies = None,
    rules: SomeRules = None,
    *,
    dealer: SomeStrategies = None,
    set: Settings | None = None,
    count: SomeCounts = None,
    games: Amount | None = None,
    precision: float | None = None,
    seed: int | None = None,
    threads: int | None = None,
    client: "Client | None" = None,
) -> DataFrame:
    """Deal games, and give their rates with 95% intervals and the exact values beside them."""
    check_client(client)
    sampling = read_sampling(games, precision, seed, threads, client)
    return _frame(odds.simulate(Request(strategy, rules, dealer, set, count=count).matchups(), sampling))


def solve(
    strategy: SomeStrategies = None,
    rules: SomeRules = None,
    *,
    dealer: SomeStrategies = None,
    set: Settings | None = None,
) -> DataFrame:
    """The exact odds."""
    return _frame(odds.solve(Request(strategy, rules, dealer, set).matchups()))


def compare(
    strategy: SomeStrategies = None,
    rules: SomeRules = None,
    *,
    dealer: SomeStrategies = None,
    set: Settings | None = None,
    count: SomeCounts = None,
    games: Amount | None = None,
    precision: float | None = None,
    seed: int | None = None,
    threads: int | None = None,
    client: "Client | None" = None,
) -> DataFrame:
    """Dealer policies ranked against each player."""
    check_client(client)
    sampling = read_sampling(games, precision, seed, threads, client)
    return _frame(contests.compare(Request(strategy, rules, dealer, set, count=count).contest(), sampling))


def count(
    strategy: SomeStrategies = None,
    rules: SomeRules = None,
    *,
    dealer: SomeStrategies = None,
    set: Settings | None = None,
    count: SomeCounts = None,
    bet: SomeRamps = None,
    spread: Amount | Sequence[Amount] | None = None,
    bankroll: Amount | None = None,
    games: Amount | None = None,
    precision: float | None = None,
    seed: int | None = None,
    threads: int | None = None,
    client: "Client | None" = None,
) -> DataFrame:
    """What counting cards earns, with each count and each ramp of bets."""
    check_client(client)
    staking = read_staking(bet, spread, bankroll)
    sampling = read_sampling(games, precision, seed, threads, client, COUNTED_GAMES)
    matchups = Request(strategy, rules, dealer, set, count=count, always_counts=True).matchups()
    return _frame(counting.count(matchups, staking, sampling))


def evening(
    strategy: SomeStrategies = None,
    rules: SomeRules = None,
    *,
    dealer: SomeStrategies = None,
    set: Settings | None = None,
    count: SomeCounts = None,
    bet: SomeBets = None,
    bankroll: Amount | None = None,
    hands: Amount | None = None,
    goal: Amount | None = None,
    max_bet: Amount | None = None,
    evenings: Amount | None = None,
    seed: int | None = None,
    threads: int | None = None,
    client: "Client | None" = None,
) -> DataFrame:
    """How an evening ends with each betting system, dealt, and exactly where that can be had."""
    check_client(client)
    terms = read_evening(hands, bankroll, goal, max_bet)
    sampling = read_sampling(read_evenings(evenings, terms), None, seed, threads, client)
    asked = with_bets(Request(strategy, rules, dealer, set, ONE_GAME, count).matchups(), bet)
    return _frame(play_evenings(asked, terms, sampling))


def bias(
    strategy: SomeStrategies = None,
    rules: SomeRules = None,
    *,
    dealer: SomeStrategies = None,
    set: Settings | None = None,
) -> DataFrame:
    """The dealer's edge, and each cause's share of it."""
    return _frame(map(biases.bias, Request(strategy, rules, dealer, set).matchups()))


def grade(
    strategy: SomeStrategies,
    rules: SomeRules = None,
    *,
    dealer: SomeStrategies = None,
    set: Settings | None = None,
) -> DataFrame:
    """A strategy's regret against perfect play, and its mistakes."""
    return _frame([grades.grade(Request(strategy, rules, dealer, set).single())])


def chart(
    strategy: SomeStrategies = None,
    rules: SomeRules = None,
    *,
    dealer: SomeStrategies = None,
    set: Settings | None = None,
) -> DataFrame:
    """A strategy with hands down and upcards across. The result is itself a strategy."""
    rows = chart_of(Request(strategy, rules, dealer, set).single()).chart_rows()
    return DataFrame(rows, columns=None if rows else ["hand"]).set_index("hand")


def hand(
    cards: Cards,
    upcard: int | str | None = None,
    rules: SomeRules = None,
    *,
    strategy: SomeStrategies = None,
    dealer: SomeStrategies = None,
    set: Settings | None = None,
) -> DataFrame:
    """The exact worth of each move on one hand, playing on by the strategy."""
    check_cards(cards)
    return _frame(
        [
            advise(
                Request("optimal" if strategy is None else strategy, rules, dealer, set).single(),
                cards,
                upcard,
            )
        ]
    )


def check(
    wins: Amount,
    ties: Amount,
    losses: Amount,
    strategy: SomeStrategies = None,
    rules: SomeRules = None,
    *,
    dealer: SomeStrategies = None,
    set: Settings | None = None,
) -> DataFrame:
    """Whether counts fit the exact odds, and which variants of the game they do fit."""
    from sim.analyses import check as checks  # SciPy is slow to load

    outcomes = checks.read_outcomes(wins, ties, losses)
    matchup = Request(strategy, rules, dealer, set).single()
    return _frame([checks.check(matchup, outcomes, suspects(matchup))])


@guarding_inputs()
def report(
    strategy: SomeStrategies = None,
    rules: SomeRules = None,
    *,
    dealer: SomeStrategies = None,
    set: Settings | None = None,
    games: Amount | None = None,
    precision: float | None = None,
    seed: int | None = None,
    threads: int | None = None,
    client: "Client | None" = None,
    out: str | os.PathLike[str] = "sim-report",
) -> Path:
    """Write a report to a folder, and give the path of its page."""
    from sim.reports.page.writing import write_report

    check_out(out)
    check_client(client)
    sampling = read_sampling(games, precision, seed, threads, client)
    request = Request(strategy, rules, dealer, set)
    return write_report(Path(out), request.studies(), sampling, request.options())


class _Result(Protocol):
    def row(self) -> Row: ...


def _frame(results: Iterable[_Result]) -> DataFrame:
    return DataFrame([result.row() for result in results])
