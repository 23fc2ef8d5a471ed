"""Special hands: those that rank above ordinary totals, pay more, or end a turn.

A natural and a card trick are special hands too, which their own keys describe.
"""

import json
import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from itertools import combinations
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from sim import limits
from sim.errors import InputError, nearest
from sim.game.values import read_payout
from sim.prose import counted, listed

Seat = Literal["player", "dealer"]
Cards = tuple[int, ...]  # lowest first


class SpecialHand(Struct, frozen=True, omit_defaults=True):
    """docs/rules.md says what each field means. A hand must meet every condition that is given."""

    name: Annotated[str, Meta(pattern=r"^[^\x00-\x1f\x7f-\x9f\ufdd0\ufdd1]{1,40}\Z")] = ""
    cards: Annotated[Cards, Meta(max_length=limits.SPECIAL_CARDS)] = ()
    size: Annotated[int, Meta(ge=1, le=limits.SPECIAL_CARDS)] = 0
    or_more: bool = False
    total: Annotated[int, Meta(ge=1)] = 0
    seat: Literal["player", "dealer", "both"] = "player"
    after_split: bool = True
    after_double: bool = True
    rank: Annotated[int, Meta(ge=0, le=1000)] = 0
    pays: Annotated[float, Meta(gt=0, le=1000)] = 0.0  # 0 is as for any other win
    stands: bool = False
    wins_at_once: bool = False

    def fits(self, total: int, size: int, cards: Cards, is_split: bool, is_doubled: bool) -> bool:
        return (
            self.total in (0, total)
            and (size >= self.size if self.or_more else self.size in (0, size))
            and self.cards in ((), cards)
            and (self.after_split or not is_split)
            and (self.after_double or not is_doubled)
        )

    @property
    def ends_turn(self) -> bool:
        return self.stands or self.wins_at_once

    @property
    def most_cards_that_matter(self) -> int:
        """The most cards in a hand that it tells apart."""
        stops_every_hand = self.ends_turn and self.after_split and self.after_double and not self.total
        return len(self.cards) or (self.size and self.size + (not (self.or_more or stops_every_hand)))

    @property
    def called(self) -> str:
        """Its name, or else what it is known by, as in `6-7-8` or `21 of 5 cards`."""
        return self.name or self._known_by

    @property
    def _known_by(self) -> str:
        size = counted(self.size, "card") + " or more" * self.or_more if self.size else ""
        return "-".join(map(str, self.cards)) or f"{self.total or 'hand'}{size and ' of '}{size}"

    @property
    def in_words(self) -> str:
        whose = {"both": "anyone's"}.get(self.seat, f"the {self.seat}'s")
        effects = {
            f"has rank {self.rank}": self.rank,
            f"pays {self.pays:.12g} to 1": self.pays,
            "wins at once" if self.wins_at_once else "must stand": self.ends_turn,
        }
        barred = ["splitting"] * (not self.after_split) + ["doubling"] * (not self.after_double)
        what = f"{self.name} ({self._known_by})" if self.name else self._known_by
        unless = f", but not after {listed(barred, 'or')}" if barred else ""
        return f"{whose} {what} {listed(words for words, has in effects.items() if has)}{unless}"

    def __str__(self) -> str:
        """As an inline table of TOML."""
        given = msgspec.to_builtins(self).items()
        return "{" + ", ".join(f"{key}={json.dumps(value, ensure_ascii=False)}" for key, value in given) + "}"


_EXPECTS = {
    "name": "a text of 1 to 40 characters",
    "cards": f'a list of up to {limits.SPECIAL_CARDS} cards, such as [6, 7, 8] or "A,10"',
    "size": f"a number of cards from 1 to {limits.SPECIAL_CARDS}, with or_more = true for larger hands too",
    "total": "a whole number from 1",
    "seat": "player, dealer or both",
    "rank": "a whole number from 0 to 1,000",
    "pays": "a number above 0, up to 1,000, or odds such as 3:2",
}
_RANKS = {"a": 1} | dict.fromkeys("tjqk", 10)


def read_special_hands(given: Any) -> Any:
    """From tables of TOML, dicts, or the text of `--set`: `none`, or `[{size=5, pays=2}]`."""
    if isinstance(given, str):
        try:
            given = [] if given.strip().lower() == "none" else tomllib.loads(f"x={given.lower()}")["x"]
        except (ValueError, RecursionError):
            return given
    entries = [given] if isinstance(given, Mapping) else given
    if not isinstance(entries, list | tuple) or len(entries) > limits.SPECIAL_HANDS:
        return given
    return [
        _read_entry(each, at) if isinstance(each, Mapping) else each for at, each in enumerate(entries, 1)
    ]


def _read_entry(given: Mapping[str, Any], number: int) -> SpecialHand:
    def refusal(fault: str) -> InputError:
        called = f"{given['name']!r:.44}" if "name" in given else f"number {number}"
        return InputError(f"The special hand {called} {fault}.")

    fields = dict(given)
    for field, value in given.items():
        if field not in SpecialHand.__struct_fields__:
            near = nearest(str(field), SpecialHand.__struct_fields__, likeness=0.75)
            mend = f"use {listed(SpecialHand.__struct_fields__, 'or')}, and put rules above [[special_hands]]"
            raise refusal(f"has no field {field!r:.40}; {f'did you mean {near!r}' if near else mend}")
        if field == "cards" and isinstance(value, str | list | tuple):
            names = (
                re.findall(r"[^\s,+]+", re.sub(r"(?<=\w)-", ",", value)) if isinstance(value, str) else value
            )
            fields[field] = [_RANKS.get(str(name).lower(), name) for name in names]
        fields[field] = read_payout(value) if field == "pays" else fields[field]
        try:
            msgspec.convert({field: fields[field]}, SpecialHand, strict=False)
        except msgspec.ValidationError:
            expects = _EXPECTS.get(field, "true or false")
            raise refusal(f"has {field} = {value!r:.40}; make it {expects}") from None
    entry = msgspec.convert(fields, SpecialHand, strict=False)
    for fault in _faults_of(entry):
        raise refusal(fault)
    return replace(entry, cards=tuple(sorted(entry.cards)))


def _faults_of(entry: SpecialHand) -> Iterator[str]:
    if not (entry.cards or entry.size or entry.total):
        yield "doesn't say which hands it is; give its cards, size or total"
    if entry.cards and (entry.size or entry.total):
        yield "is known by its cards; leave out its size and total"
    if entry.or_more and not entry.size:
        yield "has or_more, but no number of cards; give its size"
    if not (entry.rank or entry.pays or entry.ends_turn):
        yield "changes nothing; give it a rank, pays, stands or wins_at_once"
    if entry.seat == "dealer" and (entry.pays or not (entry.after_split and entry.after_double)):
        yield "is the dealer's, who isn't paid and doesn't split or double; leave those fields out"


def parts_of(entries: Iterable[SpecialHand]) -> set[Cards]:
    """The cards of each, and every part of those that a hand can hold on the way."""
    return {
        part
        for each in entries
        for size in range(len(each.cards))
        for part in combinations(each.cards, size + 1)
    }


def with_nearby_payouts(entries: tuple[SpecialHand, ...]) -> Iterator[tuple[SpecialHand, ...]]:
    """With one payout at a time half a bet lower or higher."""
    for at, entry in enumerate(entries):
        for pays in (entry.pays - 0.5, entry.pays + 0.5) if entry.pays >= 1 else ():
            yield *entries[:at], replace(entry, pays=pays), *entries[at + 1 :]
