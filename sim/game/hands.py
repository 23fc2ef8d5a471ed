"""A hand: what it is worth, and what a card makes of it."""

from enum import IntEnum
from typing import NamedTuple

from sim.game.moves import DOUBLE, STAND, SURRENDER, Move
from sim.game.rules import ACE, Rules, Seat
from sim.game.special_hands import Cards, SpecialHand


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
    holding: Cards = ()  # its cards, sorted, while they may yet be a special hand: (6, 8) on the way to 6-7-8
    stake: int = 1
    move: Move | None = None  # what the seat has decided. A hit or a double still waits for its card


def take(rules: Rules, hand: Hand, card: int) -> Hand:
    """The hand with one more card. An opening card that the opening deck lacks is put back unseen."""
    total, soft, size, cards, pair, origin, holding, stake, move = hand
    if rules.opening_deck and size < rules.opening_cards and card not in rules.opening_values:
        return hand
    bonus = rules.ace_bonus
    hard = total - bonus * soft + card
    soft = bonus > 0 and (soft or card == ACE) and hard + bonus <= rules.target
    if size == 1 and hard == 2 * card:
        pair = card
    if rules.special_hands and len(holding) == size:
        holding = tuple(sorted((*holding, card)))
        if not any(holding in parts for parts in rules.special_cards.values()):
            holding = ()
        elif any(holding == each.cards for each in rules.special_hands):
            hard = min(hard, rules.target)  # as two aces are 21 in Siebzehn und Vier
    move = STAND if move is DOUBLE and not rules.plays_on_after_double else None
    return Hand(hard + bonus * soft, soft, size + 1, (*cards, card), pair, origin, holding, stake, move)


def hand_of(rules: Rules, cards: tuple[int, ...]) -> Hand:
    return take(rules, hand_of(rules, cards[:-1]), cards[-1]) if cards else Hand()


def hard_total(rules: Rules, hand: Hand) -> int:
    """The total with every ace counted as 1."""
    return hand.total - rules.ace_bonus * hand.soft


def pair_in(hand: Hand) -> int:
    """The card's value if the hand is two equal cards, or else 0."""
    return hand.pair if hand.size == 2 else 0


def is_bust(rules: Rules, hand: Hand) -> bool:
    return hand.total > rules.target or (hand.total < rules.bust_below and hand.size > 0)


def is_surrendered(hand: Hand) -> bool:
    """Whether it surrendered as its first move. Giving up a doubled hand is a rescue, and doesn't count."""
    return hand.move is SURRENDER and hand.stake == 1


def special_hands_in(rules: Rules, hand: Hand, seat: Seat) -> list[SpecialHand]:
    """The special hands that this hand fits. It gets the highest of their ranks, and of their payouts."""
    total, _, size, _, _, origin, holding, stake, _ = hand
    if total != rules.target and not (rules.special_hands or rules.card_trick):  # the usual case, at once
        return []
    entries = () if is_bust(rules, hand) else rules.special_hands_of[seat]
    return [each for each in entries if each.fits(total, size, holding, origin > 0, stake > 1)]


def still_told_apart(rules: Rules, player: Hand) -> tuple[int, Cards]:
    """What the rules can still read of the player's hand, besides its total.

    That is the largest number of cards that they tell apart, and the hand's own cards if those may yet make
    a special hand. Where 7-7-7 pays extra, two sevens give `(3, (7, 7))`, and a ten and a four `(3, ())`.
    """
    if not rules.most_cards_that_matter or (player.stake > 1 and not rules.counts_doubled_cards):
        return 0, ()
    may_be_special = player.holding in rules.special_cards["player"]
    return rules.most_cards_that_matter, player.holding if may_be_special else ()


def must_stop(rules: Rules, hand: Hand, seat: Seat) -> bool:
    """Whether it is a special hand that takes no more cards."""
    return rules.special_hands_end_turns and any(
        each.ends_turn for each in special_hands_in(rules, hand, seat)
    )


def is_natural(rules: Rules, hand: Hand) -> bool:
    return hand.total == rules.target and hand.size == rules.opening_cards == 2 and not hand.origin
