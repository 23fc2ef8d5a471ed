"""Card counts from TOML: the built-in ones, and users' own files."""

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import Any, Literal, TypeAlias

import msgspec

from sim.errors import InputError, unknown
from sim.game.rules import Rules
from sim.game.values import hyphenated
from sim.inputs.cards import card_in
from sim.inputs.toml_files import parse_toml, read_toml
from sim.policy.counts import MOST_POINTS, CardCount
from sim.policy.hand_labels import read_upcards
from sim.prose import listed
from sim.strategies.counts.index_plays import read_indices, with_plays_by_cell

CountSource: TypeAlias = "str | os.PathLike[str]"

COUNTS = {
    path.stem: path for path in sorted(Path(__file__).parent.glob("*.toml"), key=lambda path: path.stem)
}
BEST = "best"
FITTED = {"hi-lo-fitted": "hi-lo", "best-fitted": BEST}  # each with the count whose tags it has
WORKED_OUT = {
    "hi-lo-fitted": "Hi-Lo, with the index plays that earn most under the rules in play.",
    BEST: "Worked out from the effects of removal, for the rules in play.",
    "best-fitted": "The tags of best, with the index plays that earn most under the rules in play.",
}
_HOW_TO_WRITE = (
    'write tags = { A = -1, 2-6 = 1, 7-9 = 0, 10 = -1 }, then [plays], then a line such as "16 v 10" = '
    '"stand from 0" for each index'
)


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
        raise unknown("count", text, [*COUNTS, *WORKED_OUT])
    if path.suffix.lower() in (".csv", ".tsv", ".xlsx"):
        raise InputError(f"{text} is a table, but a count is a TOML file; {_HOW_TO_WRITE}.")
    return _count_from(read_toml(path, text, _EXPECTS), text)


def fitted(count: CardCount, rules: Rules) -> CardCount:
    """The count for these rules' cards. One that can't be kept under them is refused."""
    tags = _one_tag_each(count.name, ((card_in(rules, card), tag) for card, tag in count.tags.items()))
    if untagged := [rules.card_name(card) for card in rules.deck.values if card not in tags]:
        raise InputError(
            f"{count.name} has no tag for {listed(untagged[:8], 'or')}, which {rules.name} deals; "
            "give every card a tag, or use the count named best."
        )
    tags = {card: tags[card] for card in rules.deck.values}
    return with_plays_by_cell(replace(count, tags=tags), rules)


def _count_from(given: dict[str, Any], name: str) -> CardCount:
    if stray := next((key for key in given if key not in _EXPECTS), None):
        raise InputError(f"{name}: {unknown('key', stray, _EXPECTS)}")
    if not given:
        raise InputError(f"{name} has no line of the form key = value; {_HOW_TO_WRITE}.")
    if astray := _EXPECTS.keys() & {key for each in given.values() if isinstance(each, dict) for key in each}:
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
    if abs(file.insure_from or 0) > MOST_POINTS:
        raise InputError(f"{name} has insure_from past {MOST_POINTS:,}; to never insure, leave it out.")
    return CardCount(
        name,
        _one_tag_each(name, _tags(file.tags, name)),
        labelled_plays={label: read_indices(text, label, name) for label, text in file.plays.items()},
        insure_from=file.insure_from,
        start=_points(file.start, name),
        start_per_deck=_points(file.start_per_deck, name),
        by=file.by,
        rounding=file.rounding,
        decks=file.decks,
    )


def _tags(tags: Mapping[str, float], name: str) -> Iterator[tuple[int, Fraction]]:
    for label, tag in tags.items():
        for part in label.split(","):
            if not (cards := read_upcards(part.strip())):
                raise InputError(f"{name} has a tag for {label!r:.40}, which is no card; write A, 7 or 2-6.")
            yield from ((card, _points(tag, name)) for card in cards)


def _one_tag_each(name: str, given: Iterable[tuple[int, Fraction]]) -> dict[int, Fraction]:
    """A card may come twice with the same tag, since J and Q are both a 10."""
    tags: dict[int, Fraction] = {}
    for card, tag in given:
        if tags.setdefault(card, tag) != tag:
            raise InputError(f"{name} gives the card {card} a tag twice; keep just one.")
    return tags


def _points(number: float, name: str) -> Fraction:
    if not abs(number) <= MOST_POINTS or (Fraction(str(number)) * 20).denominator > 1:
        raise InputError(
            f"{name} has the number {number:g}; use whole numbers up to {MOST_POINTS:,}, halves, or tenths."
        )
    return Fraction(str(number))
