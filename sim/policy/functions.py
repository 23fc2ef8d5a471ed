"""A strategy from a plain function, whose parameters name what it looks at."""

import inspect

from sim.errors import InputError, nearest
from sim.game.machine import Seat
from sim.policy.sights import SIGHTS
from sim.policy.strategy import Decide, Kind, Strategy
from sim.prose import listed


def from_function(decide: Decide, seat: Seat, name: str) -> Strategy:
    """The strategy that a function plays in a seat."""
    try:
        parameters = list(inspect.signature(decide).parameters.values())
    except (TypeError, ValueError):
        raise InputError(f"The strategy {name} is not a Python function; wrap it in a def.") from None
    required = [
        p.name for p in parameters if p.default is p.empty and p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)
    ]
    for parameter in parameters:
        _check_parameter(parameter.name, parameter.name in required, seat, name)
    looks_at = tuple(parameter.name for parameter in parameters if parameter.name in SIGHTS[seat])
    return Strategy(name, Kind.FUNCTION, decide, looks_at, needs_upcard="upcard" in required)


def _check_parameter(parameter: str, required: bool, seat: Seat, name: str) -> None:
    if parameter in SIGHTS[seat]:
        return
    other: Seat = "dealer" if seat == "player" else "player"
    if parameter in SIGHTS[other]:
        if required:
            mend = f"use it as the {other}, or choose from {listed(SIGHTS[seat], 'or')}"
            raise InputError(f"{name} looks at {parameter}, which only a {other} sees; {mend}.")
    # A parameter with a default may be the function's own business, unless it is a slip of the keys.
    elif required or nearest(parameter, SIGHTS[seat], likeness=0.85):
        meant = nearest(parameter.removeprefix(f"{seat}_").removeprefix("my_"), SIGHTS[seat])
        mend = f"did you mean {meant!r}?" if meant else f"choose from {listed(SIGHTS[seat], 'or')}."
        raise InputError(f"{name} has the parameter {parameter!r}, which no {seat} is given; {mend}")
