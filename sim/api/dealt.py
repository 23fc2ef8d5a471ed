"""Library functions that deal games by Monte Carlo simulation."""

import math
import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from pandas import DataFrame

from sim.analyses import compare as contests
from sim.analyses import count as counting
from sim.analyses import odds
from sim.analyses.evening import evenings as play_evenings
from sim.api.frames import frame_of, with_progress_bar
from sim.inputs.guard import guarding_inputs
from sim.inputs.numbers import Amount
from sim.inputs.sampling import read_sampling
from sim.inputs.stakes import SomeRamps, read_evening, read_evenings, read_staking
from sim.inputs.sweeps import Settings
from sim.planning.arguments import check_path
from sim.planning.betting import SomeBets, with_bets
from sim.planning.counting import SomeCounts
from sim.planning.reporting import report_on
from sim.planning.request import ONE_GAME, Request, SomeRules, SomeStrategies
from sim.policy.generators import saved_generators
from sim.stats.results import LiveRun, Run

if TYPE_CHECKING:
    from distributed import Client


@with_progress_bar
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
    request = Request(strategy, rules, dealer, set, count=count, may_flip_coins=True)
    sampling, restore = read_sampling(games, precision, seed, threads, client), saved_generators()
    runs = odds.simulate(request.matchups(), sampling, failures := request.failures)
    _restore_after_flips(runs, restore)
    return frame_of(runs, failures)


@with_progress_bar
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
    request = Request(strategy, rules, dealer, set, count=count, may_flip_coins=True)
    sampling, restore = read_sampling(games, precision, seed, threads, client), saved_generators()
    matchups, failures = request.contest(), request.failures
    placings = contests.compare(matchups, sampling, contests.entered_seat(matchups), failures)
    _restore_after_flips([each.run for each in placings], restore)
    return frame_of(placings, failures)


def _restore_after_flips(runs: Sequence[Run], restore: Callable[[], None]) -> None:
    """Finding that a function flips coins takes some draws. Any other draws are another thread's."""
    if any(isinstance(run, LiveRun) for run in runs):
        restore()


@with_progress_bar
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
    risk: float | str | None = None,
    per_hour: Amount | None = None,
    games: Amount | None = None,
    precision: float | None = None,
    seed: int | None = None,
    threads: int | None = None,
    client: "Client | None" = None,
) -> DataFrame:
    """What counting cards earns, with each count and each way to bet, and the bankroll that it needs."""
    agents_bet = bet is None and spread is None
    request = Request(strategy, rules, dealer, set, count=count, always_counts=True, agents_bet=agents_bet)
    if agents_bet and (bets := request.training.bets):  # for players who choose no bets of their own
        spread = f"{math.ceil(min(filter(None, bets)))}-{math.ceil(max(bets))}"
    staking = read_staking(bet, spread, bankroll, risk, per_hour)
    sampling = read_sampling(games, precision, seed, threads, client)
    matchups = request.matchups()
    return frame_of(counting.count(matchups, staking, sampling), request.failures)


@with_progress_bar
def evening(
    strategy: SomeStrategies = None,
    rules: SomeRules = None,
    *,
    dealer: SomeStrategies = None,
    set: Settings | None = None,
    count: SomeCounts = None,
    bet: SomeBets = None,
    spread: Amount | None = None,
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
    agents_bet = bet is None and spread is None
    request = Request(strategy, rules, dealer, set, ONE_GAME, count, agents_bet=agents_bet)
    terms = read_evening(hands, bankroll, goal, max_bet, spread, bet)
    sampling = read_sampling(read_evenings(evenings, terms), None, seed, threads, client)
    asked = with_bets(request.matchups(), bet, terms)
    return frame_of(play_evenings(asked, terms, sampling), request.failures)


@with_progress_bar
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
    check_path("out", out)
    sampling = read_sampling(games, precision, seed, threads, client)
    return report_on(Request(strategy, rules, dealer, set), Path(out), sampling)
