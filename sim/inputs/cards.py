"""Cards, as people type them."""

import re
from collections import Counter
from collections.abc import Iterable

from sim.errors import InputError
from sim.game.rules import ACE, Rules
from sim.game.values import refuse_fractions
from sim.policy.vocabulary import card_value
from sim.prose import listed

TypedCards = Iterable[int | str] | str


def read_cards(given: TypedCards) -> list[int]:
    """The values of cards such as `8,1,4` or `A K`."""
    names = re.findall(r"[^,;\s]+", given) if isinstance(given, str) else [str(card) for card in given]
    refuse_fractions(names)
    for name in names:
        if _value_of(name) is None:
            raise InputError(f"{name!r:.40} is not a card; list values with commas, such as 4,5,7.")
    return [value for value in map(_value_of, names) if value is not None]


def _value_of(name: str) -> int | None:
    """The value of `7`, `K` or `-3`, or None if the name is no card."""
    return int(name) if re.fullmatch(r"-\d{1,7}", name) else card_value(name)


def card_in(rules: Rules, written: int) -> int:
    """The card that a typed value means in this game: an ace is 1, but may be written as 11."""
    is_high_ace = rules.has_aces and written == ACE + rules.ace_bonus and written not in rules.cards
    return ACE if is_high_ace else written


def read_dealable_cards(rules: Rules, given: TypedCards, decks: int = 1) -> list[int]:
    """The values of cards that someone typed, if so many fresh decks hold them."""
    cards = [card_in(rules, card) for card in read_cards(given)]
    for card, wanted in Counter(cards).items():
        held = rules.deck.holds(card)
        if card in rules.cards_gone and wanted > held:
            raise InputError(
                f"The seen cards leave {held or 'none'} of the card {rules.card_name(card)}, too few for "
                "this hand; don't list the hand's own cards or the upcard as seen."
            )
        if not held:
            raise InputError(
                f"The deck of {rules.label} has no {card}; use {listed(rules.deck.values, 'or')}."
            )
        if not rules.replace and wanted > held * decks:
            raise InputError(f"The deck of {rules.label} has only {held} of the card {card}; use fewer.")
    return cards
