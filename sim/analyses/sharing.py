"""Solving several games at once. While one thread walks a table, others solve theirs without the GIL."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from sim.feedback import progress
from sim.inputs.sampling import usable_cores
from sim.policy.strategy import Matchup

Item = TypeVar("Item")
Result = TypeVar("Result")

MOST_THREADS = 3  # the walks take turns, so more would only take memory


def is_ours(matchup: Matchup) -> bool:
    """A user's function is asked only on the user's own thread, where it can be watched and timed."""
    return all(each.built_in or each.is_vetted for each in (matchup.player, matchup.dealer))


def side_by_side(
    task: str, solve: Callable[[Item], Result], items: Sequence[Item], shares: bool
) -> Iterator[Result]:
    """The results in order."""
    pool = ThreadPoolExecutor(min(usable_cores(), MOST_THREADS))
    try:
        for done, result in enumerate(
            pool.map(solve, items) if shares and len(items) > 2 else map(solve, items), 1
        ):
            progress(task, done / len(items))
            yield result
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
