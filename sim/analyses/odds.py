"""What are the odds? Solved exactly, or dealt."""

import math
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from itertools import accumulate

import numpy as np

from sim import limits
from sim.dealing import chunks, cluster
from sim.dealing.layout import Layout
from sim.dealing.prepare import Prepared, prepare
from sim.errors import InputError, UnplayableError
from sim.exact.basic import worked_out
from sim.exact.solving import solve_matchup
from sim.feedback import log, progress, tracked
from sim.game.machine import Ending
from sim.inputs.sampling import Sampling
from sim.policy.strategy import Matchup
from sim.stats.results import Z95, Interval, Run, Solved, payoff_variance

TRIAL_GAMES = 1_000_000


class Interrupted(KeyboardInterrupt):
    """Ctrl-C, carrying the games that were finished by then."""

    def __init__(self, runs: list[Run]) -> None:
        super().__init__()
        self.runs = [replace(run, partial=True) for run in runs]


def solve_one(matchup: Matchup) -> Solved:
    return Solved(matchup, solve_matchup(worked_out(matchup)).exact())


def solve(matchups: Sequence[Matchup]) -> list[Solved]:
    return [solve_one(matchup) for matchup in tracked("Solving", matchups)]


def simulate(matchups: Sequence[Matchup], sampling: Sampling) -> list[Run]:
    """A run of each matchup. All are checked before the first card is dealt."""
    jobs = [(matchup, game, _games_for(matchup, game, sampling)) for matchup, game in _playable(matchups)]
    finished, total = 0, sum(games for _, _, games in jobs)
    runs: dict[int, Run] = {}
    try:
        for row, (matchup, game, games) in enumerate(jobs):
            for run in _growing_run(matchup, game, games, sampling):
                runs[row] = run
                progress("Dealing", (finished + run.games) / total)
            finished += games
    except KeyboardInterrupt:
        raise Interrupted(list(runs.values())) from None
    return list(runs.values())


def _growing_run(matchup: Matchup, game: Prepared, games: int, sampling: Sampling) -> Iterator[Run]:
    """The run so far, each time that more games are finished."""
    layout, payoffs = game.layout, _payoffs(game)
    job = chunks.Job(games, sampling.seed, chunks.chunk_games(matchup.rules))
    with _workers(layout, sampling) as workers:
        began = time.perf_counter()
        for counts in accumulate(chunks.deal_all(workers, job)):
            by_ending: Counter[Ending] = Counter()
            for number in np.flatnonzero(counts).tolist():
                if ending := layout.endings[number]:
                    by_ending[ending] += int(counts[number])
            yield Run(matchup, by_ending, sampling.seed, time.perf_counter() - began, game.exact, payoffs)


def _payoffs(game: Prepared) -> Interval:
    payoffs = [ending.payoff for ending in game.layout.endings if ending]
    return Interval(min(payoffs), max(payoffs))


def _playable(matchups: Sequence[Matchup]) -> Iterator[tuple[Matchup, Prepared]]:
    """Each matchup with its game, leaving out optional ones that can't be played as long as one can."""
    left_out = []
    for matchup in tracked("Solving", matchups):
        try:
            yield matchup, prepare(matchup)
        except UnplayableError as error:
            left_out.append(error)
            if not matchup.optional or len(left_out) == len(matchups):
                raise
    for reason in left_out:
        log.warning("Left out: %s", reason)


def _games_for(matchup: Matchup, game: Prepared, sampling: Sampling) -> int:
    """The number is fixed beforehand: stopping once the interval looks narrow enough would bias it."""
    if sampling.precision is None:
        return sampling.games
    variance = _variance(matchup, game, sampling)
    # The second term covers the interval's padding, which matters where payoffs hardly vary.
    games = Z95**2 * (variance / sampling.precision + 2) / sampling.precision
    if games > limits.GAMES:
        raise InputError(f"That precision needs more than the limit of {limits.GAMES:,} games; ask for less.")
    return math.ceil(games)


def _variance(matchup: Matchup, game: Prepared, sampling: Sampling) -> float:
    """Of one game's result: exact, or else with a margin from a trial run, which is thrown away."""
    if game.exact and game.exact.odds:
        return payoff_variance(game.exact.odds)
    if not game.layout.first_coin:
        low, high = _payoffs(game)
        return ((max(1, high) - min(-1, low)) / 2) ** 2
    *_, trial = _growing_run(matchup, game, TRIAL_GAMES, replace(sampling, seed=sampling.seed + 1))
    return 1.02 * payoff_variance(trial.counts)


def _workers(layout: Layout, sampling: Sampling) -> AbstractContextManager[chunks.Workers]:
    if sampling.client is None:
        return chunks.threads(layout, sampling.threads)
    return cluster.workers_of(sampling.client, layout)
