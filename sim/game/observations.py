"""The player's view as an agent observes it: a tuple of whole numbers, which also indexes a Q-table.

The first three parts are those of Gymnasium's Blackjack: the total, the dealer's upcard, and whether the hand
is soft. The upcard reads 0 if it is hidden, and is the total if two cards are shown. After them come:

- where the dealer shows two cards, whether the dealer's total is soft;
- where the rules count the player's cards, their number;
- where there are more moves than hit and stand, a flag each for whether it may double, split and surrender.
"""

from collections.abc import Callable
from typing import NamedTuple

from sim.game.hands import Hand, take
from sim.game.machine import Seat
from sim.game.moves import OPTIONS, Move
from sim.game.rules import Rules
from sim.game.view import Cell, PlayerView, column_of

Observation = tuple[int, ...]


def observe(rules: Rules, view: PlayerView) -> Observation:
    hand = view.hand
    cell = Cell(hand.total, hand.soft, column_of(view.dealer), size=min(hand.size, rules.cards_counted))
    flags = [int(move in view.moves) for move in OPTIONS] if rules.options else []
    return *q_index(rules, cell), *flags


def observation_sizes(rules: Rules) -> tuple[int, ...]:
    """How many values each part can take."""
    return *q_shape(rules), *[2] * (len(OPTIONS) if rules.options else 0)


def q_index(rules: Rules, cell: Cell) -> Observation:
    """A cell's place in a Q-table, which is an observation without the flags."""
    column = cell.column
    index = [cell.total, column.upcard or column.total, int(cell.soft)]
    if rules.cards_shown > 1:
        index.append(int(column.soft))
    if rules.cards_counted:
        index.append(2 if cell.pair else cell.size)
    return tuple(index)


def q_shape(rules: Rules) -> tuple[int, ...]:
    """Of a Q-table, without its last axis, which is the action."""
    highest = rules.cards[-1]
    shape = [max(rules.target, highest) + highest + 1, highest + 1, 2]
    if rules.cards_shown > 1:
        shape[1] = max(2 * highest, min(rules.target, highest + 1 + rules.ace_bonus)) + 1
        shape.append(2)
    if rules.cards_counted:
        shape.append(max(2, rules.cards_counted) + 1)
    return tuple(shape)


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
        return take(rules, hand, card) if hand.total <= max(rules.target, rules.cards[-1]) else hand

    hands, after, numbers = [Hand()], [], {observed(Hand()): 0}
    for hand in hands:  # which grows
        after.append(row := list[int]())
        for each in (with_card(hand, card) for card in rules.deck.values):
            row.append(numbers.setdefault(observed(each), len(numbers)))
            hands += [each] if len(hands) < len(numbers) else []
    return ObservedHands(after, list(numbers), lambda hand: numbers[observed(hand)])
