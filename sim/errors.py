"""Failures that are reported as one sentence, which names the cause and the mend."""

import difflib
from collections.abc import Iterable
from typing import Any

from sim.prose import listed


class InputError(ValueError):
    """Something that the user gave can't be used."""


class UnplayableError(InputError):
    """Rules and strategies that are each fine can't be played together."""


class TooLargeError(UnplayableError):
    """A game is past one of the limits on size."""


class Interrupted(KeyboardInterrupt):
    """Ctrl-C, carrying the results as far as they had come."""

    def __init__(self, results: list[Any]) -> None:
        super().__init__()
        self.results = results


class ClusterError(RuntimeError):
    """A cluster can't do the work."""


def nearest(name: str, known: Iterable[str], likeness: float = 0.5) -> str | None:
    """The known name most like `name`, if any is like it."""
    return next(iter(difflib.get_close_matches(name.lower(), list(known), 1, likeness)), None)


def unknown(kind: str, name: str, known: Iterable[str]) -> InputError:
    """The error for a name that doesn't exist, offering the nearest that does."""
    names = list(known)
    match = nearest(name, names)
    mend = f"did you mean {match!r}?" if match else f"choose from {listed(names, 'or')}."
    return InputError(f"There is no {kind} {name!r}; {mend}")
