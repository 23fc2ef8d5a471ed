"""The player's view as an agent observes it: a tuple of whole numbers, which also indexes a Q-table.

The first three parts are those of Gymnasium's Blackjack: the total, the dealer's upcard, and whether the hand
is soft. The upcard reads 0 if it is hidden, and is the total if two cards are shown. After them come:

- where the dealer shows two cards, whether the dealer's total is soft;
- where the rules count the player's cards, their number;
- where a doubled hand plays on, whether it is doubled;
- where a split hand has other prospects than a dealt one, whether it is split and past splitting again;
- where a special hand is known by its cards, which of those it holds: see `holdings`;
- where there are more moves than hit and stand, a flag each for whether it may double, split and surrender.

An agent that counts cards also observes the count, as one more part at the end. No view holds that.
"""

from collections.abc import Callable
from itertools import product
from typing import NamedTuple

from sim.game.hands import Hand, Origin, is_bust, take
from sim.game.machine import Seat
from sim.game.moves import OPTIONS, Move
from sim.game.rules import Rules
from sim.game.special_hands import Cards
from sim.game.view import Cell, PlayerView, cell_of

Observation = tuple[int, ...]
TOTAL, UPCARD, SOFT = range(3)  # the parts that every observation starts with


def observe(rules: Rules, view: PlayerView) -> Observation:
    flags = [int(move in view.moves) for move in OPTIONS] if rules.options else []
    return *q_index(rules, cell_of(rules, view)), *flags


def observation_sizes(rules: Rules) -> tuple[int, ...]:
    """How many values each part can take."""
    return *q_shape(rules), *[2] * (len(OPTIONS) if rules.options else 0)


def q_index(rules: Rules, cell: Cell) -> Observation:
    """A cell's place in a Q-table, which is an observation without the flags."""
    column = cell.column
    index = [max(0, cell.total), column.upcard or column.total, int(cell.soft)]
    if rules.cards_shown > 1:
        index.append(int(column.soft))
    if rules.most_cards_that_matter:
        index.append(min(2, rules.most_cards_that_matter) if cell.pair else cell.size)
    if rules.plays_on_after_double:
        index.append(int(cell.doubled))
    if rules.split_hands_differ and rules.split_hands > 1:
        index.append(int(cell.after_split))
    if held := holdings(rules):
        index.append(held.index(cell.holding) + 1 if cell.holding in held else 0)
    return tuple(index)


def q_shape(rules: Rules) -> tuple[int, ...]:
    """Of a Q-table, without its last axis, which is the action."""
    highest = max(0, rules.cards[-1])
    shape = [max(rules.target, highest) + highest + 1, highest + 1, 2]
    if rules.cards_shown > 1:
        shape[1] = max(2 * highest, min(rules.target, highest + 1 + rules.ace_bonus)) + 1
        shape.append(2)
    if rules.most_cards_that_matter:
        shape.append(max(2, rules.most_cards_that_matter) + 1)
    shape += [2] * (rules.plays_on_after_double + (rules.split_hands_differ and rules.split_hands > 1))
    if held := holdings(rules):
        shape.append(len(held) + 1)
    return tuple(shape)


def holdings(rules: Rules) -> list[Cards]:
    """The hands that are a special hand's cards, or some of them. They are observed as 1, 2 and so on."""
    return sorted(cards for cards in rules.special_cards["player"] if len(cards) >= rules.opening_cards)


def action_count(rules: Rules) -> int:
    return len(Move) if rules.options else 2


class ObservedHands(NamedTuple):
    """One seat's hands, as far as an observation tells them apart. Hand 0 has no cards.

    At the end of a game, the observation is that of the player's hand plus that of the dealer's.
    """

    after: list[list[int]]  # [hand, card value]: the hand with that card too
    observed: list[Observation]  # [hand]
    number_of: Callable[[Hand], int]


def observed_hands(rules: Rules, seat: Seat) -> ObservedHands:
    def observed(hand: Hand) -> Observation:
        player, dealer = (hand, Hand()) if seat == "player" else (Hand(), hand)
        return observe(rules, PlayerView(player, dealer, 0, ()))

    def with_card(hand: Hand, card: int) -> Hand:
        if seat == "dealer":
            return take(rules, hand, card) if hand.size < rules.cards_shown else hand
        return hand if hand.size >= rules.opening_cards and is_bust(rules, hand) else take(rules, hand, card)

    def likeness(hand: Hand) -> object:
        """Hands that are alike are observed alike, whatever cards they take."""
        opening = hand.cards if hand.size < rules.opening_cards else None
        return observed(hand), hand.total, opening

    hands, after, numbers = list[Hand](), [], dict[object, int]()

    def number_of(hand: Hand) -> int:
        if (number := numbers.setdefault(likeness(hand), len(hands))) == len(hands):
            hands.append(hand)
        return number

    for origin, stake in product((Origin.DEALT, Origin.SPLIT), (1, 2)):
        number_of(Hand(origin=origin, stake=stake))
    for hand in hands:  # which grows
        after.append([number_of(with_card(hand, card)) for card in rules.deck.values])
    return ObservedHands(after, list(map(observed, hands)), lambda hand: numbers[likeness(hand)])
