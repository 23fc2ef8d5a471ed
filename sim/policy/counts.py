"""What a card count is: a tag for each card, a way to a true count, and the plays that go by it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any, Literal, NamedTuple

from sim.game.moves import Move
from sim.game.rules import Rules
from sim.policy.written_cells import WrittenCell, sights_for

MOST_POINTS = 1000  # no number in a count file may be further from 0


class Index(NamedTuple):
    """`stand from 0` stands at a count of 0 or more, and never below it. `hit below 0` is the reverse."""

    move: Move
    level: int
    below: bool = False

    def __str__(self) -> str:
        return f"{self.move} {'below' if self.below else 'from'} {f'{self.level:+d}' if self.level else 0}"

    @property
    def as_written(self) -> str:
        """In a count file."""
        return str(self).replace("+", "")

    def holds(self, level: int) -> bool:
        return (level < self.level) == self.below


Indices = tuple[Index, ...]


def hand_and_upcard(rules: Rules, written: WrittenCell) -> tuple[str, str]:
    """As a count file names a play's cell: `16`, `soft 19` or `8,8`; and `A`, or nothing if none is shown."""
    cell = written.cell
    hand = ",".join([rules.card_name(cell.pair)] * 2) if cell.pair else cell.hand.removeprefix("hard ")
    if written.or_more:
        hand = hand.replace(f"with {cell.size} ", f"with {cell.size}+ ")
    return hand, cell.column.name(rules)


class Reading(NamedTuple):
    """The count at one moment."""

    running_count: int | float
    true_count: int
    level: int  # whichever of the two the plays and the bets go by


@dataclass(frozen=True, eq=False)
class CardCount:
    name: str
    tags: Mapping[int, Fraction]
    plays: Mapping[WrittenCell, tuple[Index, ...]] = field(default_factory=dict)  # once the rules are known
    insure_from: int | None = None
    start: Fraction = Fraction(0)
    start_per_deck: Fraction = Fraction(0)
    by: Literal["true", "running"] = "true"
    rounding: Literal["floor", "truncate", "nearest"] = "floor"
    decks: Literal["exact", "half", "whole"] = "exact"  # how finely the unseen decks are estimated
    effects: Mapping[int, float] | None = None  # of removal, if the tags were worked out from those
    labelled_plays: Mapping[str, tuple[Index, ...]] = field(default_factory=dict)  # as its file gives them
    indices_are_worked_out: bool = False  # for the rules in play, so that no file holds them
    note: str = ""  # for the user, on how it fits the rules

    @cached_property
    def scale(self) -> int:
        """Running counts are kept as whole points, this many to 1. It is 2 for a count with tags of 0.5."""
        return math.lcm(
            *(each.denominator for each in (*self.tags.values(), self.start, self.start_per_deck))
        )

    @property
    def has_indices(self) -> bool:
        return bool(self.plays) or self.insure_from is not None

    @cached_property
    def looks_at(self) -> tuple[str, ...]:
        """What its plays need to see of a hand besides its cell, as one for `10,6` needs the cards."""
        return sights_for(self.plays)

    def insures(self, reading: Reading) -> bool:
        return self.insure_from is not None and reading.level >= self.insure_from

    def points(self, card: int) -> int:
        return int(self.tags[card] * self.scale)

    def first_points(self, rules: Rules) -> int:
        return int((self.start + self.start_per_deck * rules.copies) * self.scale)

    def true_count(self, rules: Rules, points: Any, unseen: int) -> Any:
        """The running count divided by the unseen decks. `points` is a whole number, or an array of them."""
        decks = Fraction(max(unseen, 1), len(rules.cards))
        if self.decks != "exact":
            parts = 2 if self.decks == "half" else 1
            decks = Fraction(max(1, math.floor(decks * parts + Fraction(1, 2))), parts)
        over, under = points * decks.denominator, decks.numerator * self.scale
        if self.rounding == "floor":
            return over // under
        size = (2 * abs(over) + under * (self.rounding == "nearest")) // (2 * under)
        return size * (1 - 2 * (over < 0))

    def level(self, points: Any, true_count: Any) -> Any:
        return true_count if self.by == "true" else points // self.scale

    def reading(self, points: int, true_count: int) -> Reading:
        running = points if self.scale == 1 else points / self.scale
        return Reading(running, true_count, self.level(points, true_count))

    def after(self, rules: Rules, seen: list[int]) -> Reading:
        """The reading once these cards of a shoe have been seen."""
        points = self.first_points(rules) + sum(map(self.points, seen))
        return self.reading(points, self.true_count(rules, points, rules.deck.size - len(seen)))
