"""Reading a rule's value as people type it, such as `3:2` or `75%`."""

import re
from collections.abc import Iterable
from typing import Any

from sim import limits
from sim.errors import InputError


def read_payout(given: Any) -> Any:
    """`3:2`, `6/5` or `3 to 2` as a number."""
    number = r"(\d{1,9}(?:\.\d*)?|\.\d+)"
    odds = re.fullmatch(rf"{number}(?: *(?::|/|to) *{number})?", str(given).strip())
    return float(odds[1]) / float(odds[2] or 1) if odds and float(odds[2] or 1) else given


def read_share(given: Any) -> Any:
    """`75%` or `3/4` as a number."""
    text = str(given).strip()
    return read_payout(f"{text[:-1].strip()}/100" if text.endswith("%") else given)


def read_totals(given: Any) -> Any:
    """`9..11`, `9 to 11`, `[9, 10, 11]` or `11` as a range such as `9-11`; true and false as any and none."""
    if isinstance(given, list | tuple) and all(isinstance(total, int) for total in given):
        given = f"{min(given)}-{max(given)}" if given and max(given) - min(given) < len(set(given)) else given
    text = str(given).strip().lower()
    if totals := re.fullmatch(r"(\d{1,4})(?: *(?:-|–|\.\.|to) *(\d{1,4}))?", text):
        low, high = int(totals[1]), int(totals[2] or totals[1])
        return f"{low}-{high}" if low < high else str(low) if low == high else None
    return {"true": "any", "false": "none"}.get(text, text)


def read_any(given: Any) -> Any:
    """`any` as a number of cards: one so large that no hand is past it."""
    return limits.TARGET if str(given).strip().lower() == "any" else given


def hyphenated(name: str) -> str:
    """A strategy's name in its usual form: `Hit_soft 17` is `hit-soft-17`."""
    return "-".join(name.lower().replace("_", " ").split())


def refuse_fractions(cards: Iterable[object]) -> None:
    for card in map(str, cards):
        if re.fullmatch(r"\d*(\.\d*[1-9]\d*|\u00bd)|\d+/\d+", card):
            scale = "double" if re.search(r"(\.50*|\u00bd|/2)$", card) else "scale up"
            raise InputError(f"A card can't be worth {card:.20}; {scale} every value, and the target.")


def nearby_cards(cards: tuple[int, ...]) -> Iterable[tuple[int, ...]]:
    """Decks like this one: with a value fewer or more at either end, without repeats, or shifted by one."""
    low, high = cards[0], cards[-1]
    suits = cards.count(low)
    return (
        tuple(card for card in cards if card != low),
        cards[:-suits],
        (low - 1,) * suits + cards,
        cards + (high + 1,) * suits,
        tuple(sorted(set(cards))),
        *(tuple(card + shift for card in cards) for shift in (1, -1)),
    )
