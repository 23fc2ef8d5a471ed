"""Refusing a casino's own term for a rule, such as `decks = 6` or `h17`, with what to write instead."""

import json
from collections import Counter
from collections.abc import Iterable
from typing import Any

from sim.errors import InputError
from sim.game.keys import spelled
from sim.game.rules import KEY_FOR_TERM, KEYS, Rules, checked
from sim.prose import listed

# For terms that are true or false, where the key takes something else: its value if true, and if false.
_SWITCHES: dict[str, tuple[object, object]] = {
    **dict.fromkeys(
        ["h17", "hit_soft_17", "hits_soft_17", "dealer_hits_soft_17"], ("hit-soft-17", "stand-at-17")
    ),
    "s17": ("stand-at-17", "hit-soft-17"),
    **dict.fromkeys(["enhc", "no_hole_card", "ndas"], (False, True)),
    **dict.fromkeys(["ls", "late_surrender"], ("late", "none")),
    **dict.fromkeys(["es", "early_surrender"], ("early", "none")),
    **dict.fromkeys(["five_card_charlie", "five_card_trick"], (5, 0)),
    **dict.fromkeys(["push_22", "push22"], (22, 0)),
    "split": (4, 1),
    "resplit": (4, 2),
}
_YES, _NO = ("true", "yes", "y", "on", "1", ""), ("false", "no", "n", "off", "0")
_SUITS = 4


def casino_term(name: object) -> str | None:
    """The term in its usual spelling, if the name is one."""
    term = "_".join(str(name).lower().replace("-", " ").split())
    return term if term in KEY_FOR_TERM else None


def refuse_casino_terms(
    settings: Iterable[tuple[Any, Any]], rules: Rules, in_file: bool = False, needs_base: bool = False
) -> None:
    """Refuse any of these changes to `rules`, each a name and a value, whose name is a casino's term."""
    terms, mends = [], [f'base = "{rules.name}"'] if needs_base else []
    for name, given in settings:
        if term := casino_term(name):
            terms.append(repr(term))
            mends += _mends(term, KEY_FOR_TERM[term], given, rules, in_file)
    if terms:
        raise InputError(f"There is no rule {listed(dict.fromkeys(terms), 'or')}; use {listed(mends)}.")


def _mends(term: str, key: str, given: Any, rules: Rules, in_file: bool) -> list[str]:
    """The settings that say the same, or else the key and what it takes."""
    is_list = isinstance(given, list | tuple | range)
    texts = [str(each).strip().lower() for each in (given[:99] if is_list else str(given).split(","))]
    try:
        values = [checked(key, _translated(term, key, text, rules)) for text in texts]
    except InputError:
        values = []
    if not values or (in_file and values[1:]) or key == "special_hands":
        return [f"{key!r}, which takes {KEYS[key].expects}"]
    setting = f"{key} = {json.dumps(values[0])}" if in_file else f"{key}={','.join(map(spelled, values))}"
    if key != "copies":
        return [setting]
    if _suits_in(rules) != _SUITS:
        setting += f" (one copy in {rules.name} is {len(rules.cards):,} cards)"
    return [setting, *(["replace = false" if in_file else "replace=false"] if rules.replace else [])]


def _translated(term: str, key: str, text: str, rules: Rules) -> object:
    """The key's value for this value of the term. None if that isn't clear."""
    number = int(text) if text.isdecimal() and len(text) < 9 else None
    if term in ("splits", "max_splits"):
        return None if number is None else number + 1  # three splits make four hands
    if term in ("split", "resplit") and number is not None:
        return None  # it may count hands or splits
    if term in _SWITCHES or KEYS[key].expects == "true or false":
        if_true, if_false = _SWITCHES.get(term, (True, False))
        return if_true if text in _YES else if_false if text in _NO else None
    if key == "copies":
        copies, left_over = divmod(_SUITS * (number or 0), _suits_in(rules))
        return None if left_over else copies
    if term == "pen" and number and number > 10:  # a smaller number is probably of decks
        return f"{number}%"
    return text


def _suits_in(rules: Rules) -> int:
    """How many suits one copy of the cards holds, going by its rarest card: 4 in a 52-card deck."""
    return min(Counter(rules.cards).values())
