"""Changing one rule at a time: each key in words, whether it has an effect, and its other likely values."""

import dataclasses
from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from operator import itemgetter
from typing import Any, Literal, get_args, get_origin

from sim.game.keys import spelled
from sim.game.rules import KEYS, TYPES, Rules
from sim.prose import listed


def changed(rules: Rules, **changes: Any) -> Rules:
    """The rules with these keys overridden, which their label then shows."""
    return dataclasses.replace(
        rules, overridden=tuple(dict.fromkeys([*rules.overridden, *changes])), **changes
    )


def unfair_keys(rules: Rules) -> list[str]:
    """The keys that could favour a seat even if both stood at the same total."""
    differing = (key for key, about in KEYS.items() if about.fair not in (None, getattr(rules, key)))
    return [key for key in differing if key not in keys_for_the_player(rules)]


def keys_for_the_player(rules: Rules) -> list[str]:
    """The keys that help only a player whose strategy makes use of them."""
    return [*rules.options, *(["dealer_shows_both"] if rules.dealer_shows_both else [])]


def in_words(rules: Rules, key: str) -> str:
    """The key's rule as a clause, such as `the player may double only on a total of 9 to 11`."""
    says = KEYS[key].says
    wording = says if isinstance(says, str) else says.get(getattr(rules, key)) or says[None]
    values = {each: spelled(getattr(rules, each)) for each in KEYS} | {
        "cards": cards_in_words(rules.cards),
        "opening_deck": cards_in_words(rules.opening_deck),
        "high_ace": 1 + rules.ace_bonus,
        "double": rules.double.replace("-", " to "),
        "doubled_hands": "two cards" if rules.double_up_to == 2 else "total",
        "penetration": f"{100 * rules.penetration:g}%",
        "special_hands": "; ".join(each.in_words for each in rules.special_hands),
    }
    return wording.format_map(values)


def cards_in_words(cards: Sequence[int]) -> str:
    """As in `2 to 11`, or `1 to 9 (4 of each) and 10 (16 of them)`."""
    parts = []
    for times, alike in groupby(Counter(cards).items(), itemgetter(1)):
        values = tuple(card for card, _ in alike)
        how_many = f" ({times} of {'each' if values[1:] else 'them'})" if times > 1 else ""
        parts.append(spelled(values).replace("..", " to ").replace(",", ", ") + how_many)
    return listed(parts)


def switched_off_by(rules: Rules, key: str) -> str | None:
    """The other key, if any, whose value leaves this one with no effect."""
    return next((other for other, holds in KEYS[key].needs.items() if not holds(rules)), None)


def offers_insurance(rules: Rules) -> bool:
    return rules.insurance and not switched_off_by(rules, "insurance")


def nearby_values(rules: Rules, key: str) -> list[Any]:
    """The values that a program might have by mistake, or that a designer might try next."""
    value, nearby, kind = getattr(rules, key), KEYS[key].nearby, get_args(TYPES[key])[0]
    of_its_type = (False, True) if kind is bool else get_args(kind) if get_origin(kind) is Literal else ()
    values = nearby(rules) if nearby else of_its_type
    return [] if switched_off_by(rules, key) else [each for each in dict.fromkeys(values) if each != value]
