"""What are the odds? Solved exactly, or dealt."""

import math
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

from sim import limits
from sim.analyses.live_runs import PreparedLive, prepare_live
from sim.analyses.runs import AnyGame, growing_run, made_ready, payoff_range
from sim.dealing.prepare import Prepared
from sim.dealing.shoes.prepare import PreparedShoe
from sim.errors import InputError, Interrupted, UnplayableError
from sim.exact.basic import exact_of
from sim.feedback import log, progress
from sim.inputs.sampling import DEFAULT_LIVE_GAMES, Sampling
from sim.parallel import for_each_matchup
from sim.policy.purity import FlipsCoinsError
from sim.policy.strategy import Matchup
from sim.stats.results import Z95, Exact, Failure, Run, Solved, payoff_variance
from sim.stats.shoes import ShoeRun

TRIAL_GAMES = 1_000_000
MOST_BYTES_HELD = 2**24

Error = TypeVar("Error", bound=InputError)
_Job = tuple[Matchup, AnyGame, int]  # with its number of games


def solve_one(matchup: Matchup) -> Solved:
    return Solved(matchup, exact_of(matchup))


def exact_or_why_not(matchup: Matchup) -> Exact | InputError:
    try:
        return exact_of(matchup)
    except InputError as error:
        return _without_frames(error)


def _without_frames(error: Error) -> Error:
    """For keeping. The frames that raised it, or its cause, hold the solver's large buffers."""
    error.__context__ = None
    return error.with_traceback(None)


def solved_once(
    task: str, matchups: Sequence[Matchup], known: dict[Matchup, Exact | InputError]
) -> list[Exact | InputError]:
    """Each one's odds, or why it can't be played. Those that aren't known yet are added."""
    new = list(dict.fromkeys(each for each in matchups if each not in known))
    known |= zip(new, for_each_matchup(task, exact_or_why_not, new), strict=True)
    return [known[each] for each in matchups]


def solve(matchups: Sequence[Matchup]) -> list[Solved]:
    solved = for_each_matchup("Solving", exact_of, matchups)
    return [Solved(*each) for each in zip(matchups, solved, strict=True)]


def simulate(
    matchups: Sequence[Matchup], sampling: Sampling, failures: list[Failure] | None = None
) -> list[Run]:
    """A run of each matchup. An entry that flips coins can fail as late as this, and joins `failures`."""
    runs = deal(_playable(matchups, failures), len(matchups), sampling, failures=failures)
    if failures and not runs:
        raise InputError(f"No entry can be played, and the first fails so: {failures[0].error}")
    return runs


def deal(
    ready: Iterable[tuple[Matchup, AnyGame]],
    rows: int,
    sampling: Sampling,
    task: str = "Dealing",
    failures: list[Failure] | None = None,
) -> list[Run]:
    """A run of each of the `rows` prepared games. Ctrl-C raises `Interrupted`, with the runs so far."""
    runs: dict[int, Run] = {}
    try:
        jobs = ((matchup, game, _games_for(matchup, game, sampling)) for matchup, game in ready)
        for row, (matchup, game, games) in enumerate(_checked_ahead(jobs)):
            try:
                for run in growing_run(matchup, game, games, sampling):
                    runs[row] = run
                    progress(task, (row + run.games / games) / rows)
            except InputError as error:
                _fail_entry(matchup, error, failures)
                runs.pop(row, None)
    except KeyboardInterrupt:
        raise Interrupted([replace(run, partial=True) for run in runs.values()]) from None
    progress(task, 1)
    return list(runs.values())


def _fail_entry(matchup: Matchup, error: InputError, failures: list[Failure] | None) -> None:
    """Give the error to the matchup's entry that flips coins. If there is none, raise it."""
    seats = {"strategy": matchup.player, "dealer": matchup.dealer}
    names = {column: each.name for column, each in seats.items() if each.entry and each.entry.has_flipped}
    if failures is None or not names:
        raise error
    if not any(each.names == names for each in failures):
        failures.append(Failure(names, str(error)))


def _checked_ahead(jobs: Iterable[_Job]) -> Iterator[_Job]:
    """The jobs, prepared as far ahead as memory allows, so that one that fails does so before dealing."""
    held, size = deque[_Job](), 0
    for job in jobs:
        held.append(job)
        size += _bytes_in(job[1])
        while size > MOST_BYTES_HELD:
            size -= _bytes_in(held[0][1])
            yield held.popleft()
    yield from held


def _bytes_in(game: AnyGame) -> int:
    return 500 * len(game.game.states) if isinstance(game, PreparedLive) else int(game.layout.steps.nbytes)


def _playable(
    matchups: Sequence[Matchup], failures: list[Failure] | None
) -> Iterator[tuple[Matchup, AnyGame]]:
    """Each matchup with its game, leaving out optional ones that can't be played as long as one can."""
    left_out: list[UnplayableError] = []
    games = for_each_matchup("Solving", _ready_or_why_not, matchups)
    for matchup, game in zip(matchups, games, strict=True):
        if not isinstance(game, UnplayableError):
            yield matchup, game
            continue
        left_out.append(game)
        if not matchup.optional or len(left_out) == len(matchups):
            _fail_entry(matchup, left_out.pop(), failures)
    for reason in dict.fromkeys(map(str, left_out)):
        log.warning("Left out: %s", reason)


def _ready_or_why_not(matchup: Matchup) -> AnyGame | UnplayableError:
    try:
        try:
            return made_ready(matchup)
        except FlipsCoinsError as found:
            return prepare_live(matchup, found)
    except UnplayableError as error:
        return _without_frames(error)


def _games_for(matchup: Matchup, game: AnyGame, sampling: Sampling) -> int:
    """How many games to deal. It is fixed beforehand, as stopping at a narrow interval would be a bias."""
    if sampling.precision is None:
        return (
            DEFAULT_LIVE_GAMES if sampling.is_default and isinstance(game, PreparedLive) else sampling.games
        )
    if isinstance(game, PreparedShoe):
        trial = _trial(matchup, game, sampling)
        assert isinstance(trial, ShoeRun)
        games = trial.games_for(sampling.precision, trial.edge_interval.margin)
    else:  # the second term covers the interval's padding, which matters where payoffs hardly vary
        games = Z95**2 * (_variance(matchup, game, sampling) / sampling.precision + 2) / sampling.precision
    if games > limits.GAMES:
        raise InputError(f"That precision needs more than the limit of {limits.GAMES:,} games; ask for less.")
    return math.ceil(games)


def _variance(matchup: Matchup, game: Prepared | PreparedLive, sampling: Sampling) -> float:
    """The variance of one game's result: exact, or else a safe estimate from a trial run or the payoffs."""
    if isinstance(game, PreparedLive):  # whose interval may be widened by chance, by up to a tenth
        try:
            return 1.3 * payoff_variance(_trial(matchup, game, sampling, DEFAULT_LIVE_GAMES // 10).counts)
        except InputError:  # the run itself will meet this, where an entry can fail alone
            return 1.3 * game.payoffs.high**2
    if game.exact and game.exact.odds:
        return payoff_variance(game.exact.odds)
    if game.layout.has_splits:
        return 1.02 * payoff_variance(_trial(matchup, game, sampling).counts)
    low, high = payoff_range(game)
    return ((max(1, high) - min(-1, low)) / 2) ** 2


def _trial(matchup: Matchup, game: AnyGame, sampling: Sampling, games: int = TRIAL_GAMES) -> Run:
    *_, trial = growing_run(matchup, game, games, replace(sampling, seed=sampling.seed + 1))
    return trial
