"""A hand: what it is worth, and what a card makes of it."""

from enum import IntEnum
from typing import NamedTuple

from sim.game.moves import DOUBLE, STAND, Move
from sim.game.rules import ACE, Rules


class Origin(IntEnum):
    DEALT = 0
    SPLIT = 1
    SPLIT_ACE = 2


class Hand(NamedTuple):
    total: int = 0
    soft: bool = False
    size: int = 0
    cards: tuple[int, ...] = ()
    pair: int = 0  # the value of its first two cards, if they are equal
    origin: Origin = Origin.DEALT
    stake: int = 1
    move: Move | None = None  # what the seat has decided. A hit or a double still waits for its card


def take(rules: Rules, hand: Hand, card: int) -> Hand:
    """The hand with one more card."""
    total, soft, size, cards, pair, origin, stake, move = hand
    bonus = rules.ace_bonus
    hard = total - bonus * soft + card
    soft = bonus > 0 and (soft or card == ACE) and hard + bonus <= rules.target
    if size == 1 and hard == 2 * card:
        pair = card
    move = STAND if move is DOUBLE else None
    return Hand(hard + bonus * soft, soft, size + 1, (*cards, card), pair, origin, stake, move)


def hand_of(rules: Rules, cards: tuple[int, ...]) -> Hand:
    return take(rules, hand_of(rules, cards[:-1]), cards[-1]) if cards else Hand()


def hard_total(rules: Rules, hand: Hand) -> int:
    """With every ace as 1, so that each card raises it."""
    return hand.total - rules.ace_bonus * hand.soft


def pair_in(hand: Hand) -> int:
    """The card's value if the hand is two equal cards, or else 0."""
    return hand.pair if hand.size == 2 else 0


def is_bust(rules: Rules, hand: Hand) -> bool:
    return hand.total > rules.target


def is_trick(rules: Rules, hand: Hand) -> bool:
    return 0 < rules.card_trick <= hand.size and not is_bust(rules, hand)


def is_natural(rules: Rules, hand: Hand) -> bool:
    return hand.total == rules.target and hand.size == rules.opening_cards == 2 and not hand.origin
