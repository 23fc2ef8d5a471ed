"""A strategy is a plain function whose parameters name what it looks at."""

import inspect
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from sim.errors import InputError, nearest
from sim.game import Hand, Seat, is_bust
from sim.prose import listed
from sim.rules import Rules

Decide = Callable[..., object]
Sight = Callable[[Rules, Hand, Hand], object]

# What each parameter sees, from the rules, the seat's own hand and the other seat's.
_BOTH_SEE: dict[str, Sight] = {
    "total": lambda rules, own, other: own.total,
    "soft": lambda rules, own, other: own.soft,
    "cards": lambda rules, own, other: tuple(sorted(own.cards)),
    "hits": lambda rules, own, other: own.size - rules.opening_cards,
    "target": lambda rules, own, other: rules.target,
    "highest_card": lambda rules, own, other: rules.cards[-1],
}
SIGHTS: dict[Seat, dict[str, Sight]] = {
    "player": {**_BOTH_SEE, "upcard": lambda rules, own, other: other.cards[0]},
    "dealer": {
        **_BOTH_SEE,
        "player_total": lambda rules, own, other: 0 if is_bust(rules, other) else other.total,
        "player_cards": lambda rules, own, other: tuple(sorted(other.cards)),
    },
}


class Cell(NamedTuple):
    """One square of a hit/stand chart."""

    total: int
    soft: bool
    upcard: int | None

    def __str__(self) -> str:
        hand = f"{'soft' if self.soft else 'hard'} {self.total}"
        return hand if self.upcard is None else f"{hand} against {self.upcard}"


@dataclass(frozen=True)
class Strategy:
    name: str
    decide: Decide | None  # None leaves each decision to the solver
    looks_at: tuple[str, ...] = ()
    needs_upcard: bool = False
    built_in: bool = False
    threshold: int | None = None  # the N of stand-at-N
    undecided: Decide | None = None  # of a Q-table: whether it has no preference, asked as `decide` is
    doubts: Callable[[Rules], Iterable[str]] | None = None  # of a chart: signs that it is for other rules

    @property
    def sees_player(self) -> bool:
        """Whether, as a dealer, it looks at the player's cards."""
        return self.decide is None or bool({"player_total", "player_cards"} & set(self.looks_at))


class Matchup(NamedTuple):
    """Everything that settles the odds of a game."""

    rules: Rules
    player: Strategy
    dealer: Strategy
    optional: bool = False  # nobody asked for it by name, so it is left out if it can't be played

    @property
    def label(self) -> str:
        return f"{self.rules.label} with {self.player.name} against {self.dealer.name}"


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
    return Strategy(name, decide, looks_at, needs_upcard="upcard" in required)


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


@cache
def stand_at(threshold: int) -> Strategy:
    return Strategy(
        f"stand-at-{threshold}",
        lambda total: total < threshold,
        ("total",),
        built_in=True,
        threshold=threshold,
    )


OPTIMAL = Strategy("optimal", None, built_in=True)
