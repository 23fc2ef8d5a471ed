"""Cards, as people type them."""

import re
from collections import Counter
from collections.abc import Iterable

from sim.errors import InputError
from sim.game.rules import Rules
from sim.game.values import refuse_fractions
from sim.policy.vocabulary import card_value
from sim.prose import listed

Cards = Iterable[int | str] | str


def read_cards(given: Cards) -> list[int]:
    """The values of cards such as `8,1,4` or `A K`."""
    names = re.findall(r"[^,;\s]+", given) if isinstance(given, str) else [str(card) for card in given]
    refuse_fractions(names)
    for name in names:
        if _value_of(name) is None:
            raise InputError(f"{name!r:.40} is not a card; list values with commas, such as 4,5,7.")
    return [value for value in map(_value_of, names) if value is not None]


def _value_of(name: str) -> int | None:
    """With a minus sign, a card subtracts."""
    return int(name) if re.fullmatch(r"-\d{1,7}", name) else card_value(name)


def read_dealable_cards(rules: Rules, given: Cards, decks: int = 1) -> list[int]:
    """The values of cards that someone typed, if so many fresh decks hold them."""
    cards = read_cards(given)
    if rules.has_aces:  # an ace may be written as its high value
        cards = [1 if card == 1 + rules.ace_bonus and card not in rules.cards else card for card in cards]
    for card, wanted in Counter(cards).items():
        held = rules.deck.holds(card)
        if not held:
            raise InputError(
                f"The deck of {rules.label} has no {card}; use {listed(rules.deck.values, 'or')}."
            )
        if not rules.replace and wanted > held * decks:
            raise InputError(f"The deck of {rules.label} has only {held} of the card {card}; use fewer.")
    return cards
