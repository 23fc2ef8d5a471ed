"""Where the cards come from."""

import random
from collections import deque
from collections.abc import Iterable

from sim.errors import InputError
from sim.game.deck import Deck


class Shoe:
    """Deals the stacked cards first, and then at random."""

    def __init__(self, deck: Deck, stack: Iterable[int], generator: random.Random) -> None:
        self.deck, self.stack, self.generator = deck, deque(stack), generator
        self.shuffle()

    def shuffle(self) -> None:
        self.left = self.deck.cards  # kept in order, as each draw picks at random

    def draw(self) -> int:
        card = self.stack.popleft() if self.stack else self.generator.choice(self.left)
        if card not in self.left:
            raise InputError(f"The deck has no {card} left in this hand; stack fewer of them.")
        if not self.deck.replace:
            self.left.remove(card)
        return card
