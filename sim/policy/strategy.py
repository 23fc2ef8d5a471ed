"""Strategies, and the matchups that they are played in."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache
from typing import NamedTuple

from sim.game.rules import Rules

Decide = Callable[..., object]  # takes what it looks at by name, and returns what `answers` reads


class Cell(NamedTuple):
    """One square of a hit/stand chart."""

    total: int
    soft: bool
    upcard: int | None

    def __str__(self) -> str:
        hand = f"{'soft' if self.soft else 'hard'} {self.total}"
        return hand if self.upcard is None else f"{hand} against {self.upcard}"


class Kind(Enum):
    """Where a strategy's decisions come from."""

    FUNCTION = auto()
    CHART = auto()  # or a Q-table
    OPTIMAL = auto()  # the solver makes each one


@dataclass(frozen=True)
class Strategy:
    name: str
    kind: Kind
    decide: Decide | None = None  # a function's or a chart's
    looks_at: tuple[str, ...] = ()
    needs_upcard: bool = False
    built_in: bool = False
    threshold: int | None = None  # the N of stand-at-N
    undecided: Decide | None = None  # of a Q-table: whether it has no preference, asked as `decide` is
    # Notes on how it plays these rules. It raises InputError if it can't be meant for them.
    notes_on: Callable[[Rules], Iterable[str]] | None = None
    # A sign that it was made for other rules, such as "has soft hands, which lab lacks".
    misfit: Callable[[Rules], str | None] | None = None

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


@cache
def stand_at(threshold: int) -> Strategy:
    return Strategy(
        f"stand-at-{threshold}",
        Kind.FUNCTION,
        lambda total: total < threshold,
        ("total",),
        built_in=True,
        threshold=threshold,
    )


OPTIMAL = Strategy("optimal", Kind.OPTIMAL, built_in=True)
