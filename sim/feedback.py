"""Notes and progress from long work, which the command or a notebook may show."""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextvars import ContextVar
from typing import TypeVar

Item = TypeVar("Item")
Watcher = Callable[[str, float], None]

log = logging.getLogger("sim")
watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


def progress(task: str, fraction: float) -> None:
    """Tell whoever watches that `fraction` of `task` is done."""
    if watch := watcher.get():
        watch(task, fraction)


def tracked(task: str, items: Sequence[Item]) -> Iterator[Item]:
    """The items, with progress told as each is finished."""
    for done, item in enumerate(items, 1):
        yield item
        progress(task, done / len(items))
