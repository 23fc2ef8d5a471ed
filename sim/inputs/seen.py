"""Reading `--seen`: the cards that have already left a shoe, such as `5,5,10x12`."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import islice
from typing import Any, TypeAlias

from sim import limits
from sim.errors import InputError
from sim.game.rules import Rules
from sim.inputs.cards import TypedCards, card_in, read_cards
from sim.inputs.sweeps import expand_range
from sim.prose import counted, listed

SeenCards: TypeAlias = TypedCards | int | Mapping[Any, int]  # a mapping says how many there are of each card

_HOW_TO_REPEAT = "write the card and then how many, as in 10x12 for twelve tens"


def read_seen(given: SeenCards) -> Counter[int]:
    """How many of each card are listed."""
    if isinstance(given, Mapping):
        text = ",".join(f"{card}x{times}" for card, times in given.items())
    elif isinstance(given, Iterable) and not isinstance(given, str):
        text = ",".join(map(str, islice(given, limits.DECK + 1)))
    else:
        text = str(given)
    seen = Counter[int]()
    cards = ((card, times) for names, times in _items(text) for card in read_cards(expand_range(names)))
    for number, (card, times) in enumerate(cards, 1):
        if number > limits.DECK:
            raise InputError(f"The seen cards are past the limit of {limits.DECK:,} in a deck; list fewer.")
        seen[card] += times
    return seen


def without_seen(rules: Rules, seen: Counter[int]) -> Rules:
    """The same game, dealt from what is left of its deck."""
    if rules.replace:
        raise InputError(
            f"{rules.label} puts each card back (replace=true), so those that were seen change nothing; "
            "set replace=false and copies, or leave out the seen cards."
        )
    gone = Counter[int]()
    for written, times in seen.items():
        gone[card_in(rules, written)] += times
    for card, times in gone.items():
        if not (held := rules.deck.holds(card)):
            cards = listed(map(rules.card_name, rules.deck.values), "or")
            mend = f"use {cards}" if times == 1 else _HOW_TO_REPEAT
            raise InputError(f"The card {card} was seen, but the deck of {rules.label} has none; {mend}.")
        if times > held:
            raise InputError(
                f"The card {rules.card_name(card)} was seen {counted(times, 'time')}, but the deck of "
                f"{rules.label} holds only {held:,}; list fewer, or add copies."
            )
    return replace(rules, cards_gone=tuple(sorted(gone.elements())))


def _items(text: str) -> Iterator[tuple[str, int]]:
    """Each card or range of cards, and how many times it comes."""
    joined = re.sub(r"(?<=\S)\s*(?:[x×*]\s*(?=\d)|(\.\.)\s*)", lambda sign: sign[1] or "*", text.lower())
    for item in re.findall(r"[^,;\s]+", joined.strip().strip("[]()\"'")):
        if repeated := re.fullmatch(r"(.+)\*(\d{1,9})", item):
            yield repeated[1], int(repeated[2])
        elif re.search(r"[×*]|(?<!si)x", item):
            raise InputError(f"{item!r:.40} can't be read as seen cards; {_HOW_TO_REPEAT}.")
        else:
            yield item, 1
