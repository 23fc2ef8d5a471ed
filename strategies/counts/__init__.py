"""Card counts from TOML: the built-in ones, and users' own files."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from itertools import product
from pathlib import Path
from typing import Any, Literal, TypeAlias, TypeVar, cast

import msgspec

from sim import limits
from sim.errors import InputError, unknown
from sim.game.moves import SPLIT, STAND_OR_HIT
from sim.game.rules import ACE, Rules
from sim.game.values import hyphenated
from sim.inputs.toml_files import parse_toml, read_toml
from sim.policy.counts import CardCount, Index, Play
from sim.policy.vocabulary import move_named
from sim.prose import listed
from sim.strategies.charts.words import read_hands, read_upcards

CountSource: TypeAlias = "str | os.PathLike[str]"
Key = TypeVar("Key")
Value = TypeVar("Value")

COUNTS = {
    path.stem: path for path in sorted(Path(__file__).parent.glob("*.toml"), key=lambda path: path.stem)
}
BEST = "best"  # which is worked out for the rules in play
_MOST_POINTS = 1000  # either side of 0, for any number in a count


class _File(msgspec.Struct):
    tags: dict[str, float]
    plays: dict[str, str] = {}
    insure_from: int | None = None
    start: float = 0
    start_per_deck: float = 0
    by: Literal["true", "running"] = "true"
    rounding: Literal["floor", "truncate", "nearest"] = "floor"
    decks: Literal["exact", "half", "whole"] = "exact"


_EXPECTS = {
    "tags": "a number for each card, as in { A = -1, 2-6 = 1, 7-9 = 0, 10 = -1 }",
    "plays": 'a table of lines such as "16 v 10" = "stand from 0"',
    "insure_from": "a whole number",
    "start": "a number",
    "start_per_deck": "a number",
    "by": '"true" or "running"',
    "rounding": '"floor", "truncate" or "nearest"',
    "decks": '"exact", "half" or "whole"',
}


def load_count(source: CountSource) -> CardCount:
    """The built-in count of that name, or else the one in that file."""
    text, path = os.fspath(source).strip(), Path(source)
    if (name := hyphenated(text)) in COUNTS:
        return _count_from(parse_toml(COUNTS[name].read_text("utf-8"), name, _EXPECTS), name)
    if not (path.suffix or len(path.parts) > 1 or path.is_file()):
        raise unknown("count", text, [*COUNTS, BEST])
    return _count_from(read_toml(path, text, _EXPECTS), text)


def fitted(count: CardCount, rules: Rules) -> CardCount:
    """The count for these rules' cards. One that can't be kept under them is refused."""

    def card_for(written: Any) -> Any:
        is_high_ace = rules.has_aces and written == ACE + rules.ace_bonus and written not in rules.cards
        return ACE if is_high_ace else written

    tags = _once_each(
        count.name, ((card_for(card), tag, f"the card {card} a tag") for card, tag in count.tags.items())
    )
    if untagged := [rules.card_name(card) for card in rules.deck.values if card not in tags]:
        raise InputError(
            f"{count.name} has no tag for {listed(untagged[:8], 'or')}, which {rules.name} deals; "
            "give every card a tag, or use the count named best."
        )
    if rules.cards_shown != 1 and any(play.upcard for play in count.plays):
        raise InputError(
            f"The index plays of {count.name} need the upcard, which {rules.name} hides; "
            "use a count without them."
        )
    if stray := next(
        (play.upcard for play in count.plays if (play.upcard or 0) > max(11, rules.cards[-1])), None
    ):
        raise InputError(f"{count.name} has a play for an upcard of {stray}, which is no card; correct it.")
    plays = (
        (
            Play(kind, card_for(number) if kind == "pair" else number, card_for(upcard)),
            indices,
            "an ace a play",
        )
        for (kind, number, upcard), indices in count.plays.items()
    )
    return replace(
        count, tags={card: tags[card] for card in rules.deck.values}, plays=_once_each(count.name, plays)
    )


def _count_from(given: dict[str, Any], name: str) -> CardCount:
    if stray := next((key for key in given if key not in _EXPECTS), None):
        raise InputError(f"{name}: {unknown('key', stray, _EXPECTS)}")
    if astray := _EXPECTS.keys() & {*_table(given, "plays"), *_table(given, "tags")}:
        raise InputError(f"{name} has {min(astray)} inside a table; move it above the first [heading].")
    try:
        file = msgspec.convert(given, _File, strict=False)
    except msgspec.ValidationError as error:
        key = next((key for key in reversed(_EXPECTS) if f"$.{key}" in str(error)), "tags")
        raise InputError(f"{name}: {key} must be {_EXPECTS[key]}.") from None
    if file.by == "running" and (unused := given.keys() & {"rounding", "decks"}):
        raise InputError(
            f"{name} goes by the running count, so {min(unused)} has no effect; remove it, or by."
        )
    if abs(file.insure_from or 0) > _MOST_POINTS:
        raise InputError(f"{name} has insure_from past {_MOST_POINTS:,}; to never insure, leave it out.")
    return CardCount(
        name,
        _once_each(name, _tags(file.tags, name)),
        _once_each(name, _plays(file.plays, name), may_agree=False),
        file.insure_from,
        _points(file.start, name),
        _points(file.start_per_deck, name),
        file.by,
        file.rounding,
        file.decks,
    )


def _table(given: Mapping[str, Any], key: str) -> Mapping[str, Any]:
    return cast(Mapping[str, Any], given[key]) if isinstance(given.get(key), dict) else {}


def _tags(tags: Mapping[str, float], name: str) -> Iterator[tuple[int, Fraction, str]]:
    for label, tag in tags.items():
        for part in label.split(","):
            if not (cards := read_upcards(part.strip())):
                raise InputError(f"{name} has a tag for {label!r:.40}, which is no card; write A, 7 or 2-6.")
            yield from ((card, _points(tag, name), f"the card {card} a tag") for card in cards)


def _points(number: float, name: str) -> Fraction:
    if not abs(number) <= _MOST_POINTS or (Fraction(str(number)) * 20).denominator > 1:
        raise InputError(
            f"{name} has the number {number:g}; use whole numbers up to {_MOST_POINTS:,}, halves, or tenths."
        )
    return Fraction(str(number))


def _plays(plays: Mapping[str, str], name: str) -> Iterator[tuple[Play, tuple[Index, ...], str]]:
    for label, text in plays.items():
        hand, *against = re.split(
            r"\s*(?<![a-z])(?:vs?\.?|versus|against)(?![a-z])\s*", label.strip(), maxsplit=1
        )
        hands, upcards = read_hands(hand), read_upcards(against[0]) if against else [None]
        if not (hands and hands.numbers and upcards) or hands.numbers[-1] > limits.TARGET:
            raise InputError(f'{name} has a play for {label!r:.40}, which is no hand; write it as "16 v 10".')
        indices = tuple(_index(clause, label, name) for clause in text.split(","))
        if len({index.move for index in indices}) < len(indices) or _leaves_a_gap(indices):
            raise InputError(f"{name} has indices for {label!r} that disagree; give each move just one.")
        if hands.kind != "pair" and any(index.move is SPLIT for index in indices):
            raise InputError(f'{name} splits {label!r}, which is no pair; write the hand as "10,10".')
        kind = cast(Literal["hard", "soft", "pair"], hands.kind or "hard")
        for number, upcard in product(hands.numbers, upcards):
            yield (
                Play(kind, number, upcard),
                indices,
                f"{kind} {number}{f' v {upcard}' * bool(upcard)} a play",
            )


def _index(clause: str, label: str, name: str) -> Index:
    words = re.fullmatch(r"([a-z ]+?) +(from|below) +([+-]?\d{1,4})", clause.strip())
    if not words or (move := move_named(words[1])) is None:
        raise InputError(
            f"{name} has the play {clause.strip()!r:.40} for {label!r}, which can't be read; "
            'write it as "stand from 0" or "hit below -1".'
        )
    return Index(move, int(words[3]), below=words[2] == "below")


def _leaves_a_gap(indices: tuple[Index, ...]) -> bool:
    """Whether hitting and standing both have an index, and at some level both or neither hold."""
    both = [index for index in indices if index.move in STAND_OR_HIT]
    return len(both) == 2 and (both[0].level != both[1].level or both[0].below == both[1].below)


def _once_each(
    name: str, given: Iterable[tuple[Key, Value, str]], may_agree: bool = True
) -> dict[Key, Value]:
    """Each comes with words that complete "gives ... twice". J and Q may both say what a 10 is."""
    kept: dict[Key, Value] = {}
    for key, value, what in given:
        if key in kept and not (may_agree and kept[key] == value):
            raise InputError(f"{name} gives {what} twice; keep just one.")
        kept[key] = value
    return kept
