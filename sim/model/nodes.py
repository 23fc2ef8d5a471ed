"""What the walk visits: states, and the steps between them that the state machine has no need of."""

from collections.abc import Hashable
from dataclasses import dataclass

from sim.game.hands import Hand
from sim.game.machine import Context, Seat, State
from sim.model.table import DRAW, Label


@dataclass(frozen=True)
class Mix:
    """Several moves, each with its weight. A chain of coins picks one."""

    options: tuple[tuple[float, Hashable], ...]


@dataclass(frozen=True)
class Split:
    """The opening pair, about to be split and followed as one hand."""

    state: State


@dataclass(frozen=True)
class SecondCard:
    """A split hand's second card, counting only the deals in which it makes a pair, or only the others."""

    state: State
    pairs: bool


class Void:
    """A deal that can't happen, or that is counted elsewhere."""


VOID = Void()
DRAWS = [Label(DRAW, face_down) for face_down in range(3)]
Node = Hashable  # a state, or one of the steps above
Expansion = tuple[Label, list[Node]] | State  # a state if the player's turn is over in it


class Dealt:
    """The state after a card. It is made once, and known by identity, which is far quicker to look up."""

    __slots__ = ("state",)

    def __init__(self, state: State) -> None:
        self.state = state


class Hands:
    def __init__(self) -> None:
        self.each: list[Hand | None] = []
        self._numbers: dict[Hand | None, int] = {}

    def number(self, hand: Hand | None) -> int:
        if self._numbers.setdefault(hand, len(self.each)) == len(self.each):
            self.each.append(hand)
        return self._numbers[hand]


class AfterCard(dict[int, Node]):
    """What follows a card, by the number of the hand that it makes, while all else is the same."""

    def __init__(self, hands: list[Hand | None], seat: Seat, other: Hand, context: Context) -> None:
        self.hands, self.seat, self.other, self.context = hands, seat, other, context

    def __missing__(self, number: int) -> Node:
        hand = self.hands[number]
        hands = (hand, self.other) if self.seat == "player" else (self.other, hand)
        self[number] = Dealt(State._make((*hands, self.context))) if hand else VOID
        return self[number]
