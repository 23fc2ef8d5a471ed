"""Finding the strategy that a user means."""

import os
import re
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, TypeAlias

from sim import limits
from sim.errors import InputError, unknown
from sim.game.machine import Seat
from sim.game.values import hyphenated
from sim.policy.agents import from_agent
from sim.policy.descriptions import described
from sim.policy.functions import from_function
from sim.policy.generators import generators_of
from sim.policy.strategy import Decide, Strategy, stand_at
from sim.policy.tracebacks import error_and_line
from sim.strategies.built_in import BUILT_IN
from sim.strategies.python_files import TO_AUDIT, file_and_function, function_in

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

    from numpy.typing import NDArray
    from pandas import DataFrame


class Agent(Protocol):
    def predict(self, observation: Any, /) -> Any: ...


Source: TypeAlias = (
    "str | os.PathLike[str] | Decide | Mapping[Any, Any] | NDArray[Any] | DataFrame | Strategy | Agent"
)

ENTRY_POINTS = "sim.strategies"


class Listing(NamedTuple):
    name: str
    seat: str
    origin: str
    description: str


def load(source: Source, seat: Seat, is_timed: bool = True) -> Strategy:
    """The strategy for a name, a file, a function, or a chart or Q-table held in memory.

    A Python file has a time limit, unless the caller times it some other way.
    """
    if isinstance(source, Strategy):
        return source
    if hasattr(source, "predict"):
        return _from_object(source, seat, type(source).__name__)
    if callable(source):
        return from_function(source, seat, getattr(source, "__name__", type(source).__name__))
    if not isinstance(source, str | os.PathLike):
        from sim.strategies.charts import load as load_chart

        return load_chart(source, seat, type(source).__name__)
    text = os.fspath(source).strip()
    if python := file_and_function(text):
        before = {read: read() for read in generators_of(None)[0]}
        loaded = _from_object(function_in(*python, is_timed), seat, text)
        drew = any(read() != state for read, state in before.items())
        return replace(loaded, seconds=limits.FILE_SECONDS if is_timed else None, drew_as_it_loaded=drew)
    if strategy := _with_name(text, seat):
        return strategy
    if re.fullmatch(r".+\.java(:\w*)?", text, re.IGNORECASE):
        raise InputError(f"{text} is a Java program, not a strategy; {TO_AUDIT}.")
    # Options follow the file's suffix, as in book.xlsx:Sheet, so the colon of a drive letter starts none.
    with_options = None if os.path.isfile(text) else re.fullmatch(r"(.+?\.\w+):([^\\/]+)", text)  # noqa: PTH113
    path, options = (Path(with_options[1]), with_options[2].split(":")) if with_options else (Path(text), [])
    if path.suffix or len(path.parts) > 1 or os.path.isfile(text):  # noqa: PTH113
        from sim.strategies.charts import load as load_chart

        return load_chart(path, seat, text, options)
    raise _no_such(text, seat)


def _from_object(given: Any, seat: Seat, name: str) -> Strategy:
    if not hasattr(given, "predict"):
        return from_function(given, seat, name)
    if seat == "dealer":
        raise InputError(f"{name} is an agent, which observes the player's hand; use it as the player.")
    return from_agent(given, name)


def named(text: str, seat: Seat) -> Strategy:
    """A built-in or installed strategy. No file is ever opened for a name."""
    if strategy := _with_name(text, seat):
        return strategy
    raise _no_such(text, seat)


def has_name(text: str) -> bool:
    """Whether a strategy for either seat is called that."""
    name = hyphenated(text)
    return name in {*BUILT_IN["player"], *BUILT_IN["dealer"], *_installed()} or name.startswith("stand-at-")


def _with_name(text: str, seat: Seat) -> Strategy | None:
    name = hyphenated(text)
    if threshold := re.fullmatch(r"stand-at-(\d{1,9})", name):
        return stand_at(int(threshold[1]))
    if name in BUILT_IN[seat]:
        return BUILT_IN[seat][name]
    return _from_entry_point(_installed()[name], seat) if name in _installed() else None


def _no_such(text: str, seat: Seat) -> InputError:
    name = hyphenated(text)
    if name in BUILT_IN["dealer"]:
        return InputError(f"{name} is a strategy for the dealer, not the player; give it as the dealer.")
    if name in BUILT_IN["player"]:
        return InputError(f"{name} is a strategy for the player, not the dealer; give it as the strategy.")
    number = re.search(r"\d{1,4}", name)
    known = [f"stand-at-{number[0] if number else 17}", *BUILT_IN[seat], *_installed()]
    return unknown("strategy" if seat == "player" else "dealer policy", text, known)


def catalogue() -> list[Listing]:
    """Every strategy that has a name."""
    listings = [Listing("stand-at-N", "both", "built-in", "Hits below N.")]
    built_in = BUILT_IN["dealer"] | BUILT_IN["player"]
    for name, strategy in built_in.items():
        seats = [seat for seat in BUILT_IN if name in BUILT_IN[seat]]
        description = described(strategy)
        listings.append(Listing(name, "both" if len(seats) == 2 else seats[0], "built-in", description))
    return listings + [
        _listing(entry_point) for name, entry_point in _installed().items() if name not in built_in
    ]


@cache
def _installed() -> dict[str, "EntryPoint"]:
    from importlib.metadata import entry_points

    return {
        hyphenated(entry_point.name): entry_point
        for entry_point in sorted(entry_points(group=ENTRY_POINTS), key=str)
    }


def _from_entry_point(entry_point: "EntryPoint", seat: Seat) -> Strategy:
    try:
        function = entry_point.load()
    except Exception as error:
        raise InputError(
            f"The installed strategy {entry_point.name} raised {error_and_line(error)}; "
            "reinstall its package."
        ) from None
    name = hyphenated(entry_point.name)
    return replace(from_function(function, seat, name), known_as=name)


def _listing(entry_point: "EntryPoint") -> Listing:
    seats, description = [], ""
    for seat in BUILT_IN:
        try:
            description = described(_from_entry_point(entry_point, seat))
            seats.append(seat)
        except InputError as error:
            description = description if seats else str(error)
    seat_names = "both" if len(seats) == 2 else "".join(seats) or "none"
    return Listing(
        hyphenated(entry_point.name),
        seat_names,
        entry_point.dist.name if entry_point.dist else "installed",
        description,
    )
