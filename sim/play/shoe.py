"""The shoe that deals to a person: any cards stacked with `--cards` first, and then random ones."""

import random
from collections import deque
from collections.abc import Iterable

from sim.errors import InputError
from sim.game.rules import Rules


class Shoe:
    """Deals the stacked cards first, and then at random."""

    def __init__(self, rules: Rules, stack: Iterable[int], generator: random.Random) -> None:
        self.rules, self.stack, self.generator = rules, deque(stack), generator
        self.earlier: list[int]  # the cards of the games before this one, which have all been turned
        self._shuffle()

    def begin_game(self) -> bool:
        """Shuffle if that is due, and say whether it was."""
        is_due = self.ran_dry or len(self._dealt) >= self.rules.cut_card
        if is_due:
            self._shuffle()
        self.earlier = list(self._dealt)
        return is_due

    def draw(self, is_opening: bool = False) -> int:
        if not self.left:
            self._shuffle()
            self.ran_dry = True
        opening_deck = self.rules.opening_deck if is_opening else ()
        card = self.stack.popleft() if self.stack else self.generator.choice(opening_deck or self.left)
        if opening_deck and card not in opening_deck:
            raise InputError(f"The opening deck has no {card}; in --cards, put it after the opening cards.")
        if card not in self.left:
            raise InputError(f"The deck has no {card} left in this hand; give fewer of them in --cards.")
        if not self.rules.replace:
            self.left.remove(card)
            self._dealt.append(card)
        return card

    def _shuffle(self) -> None:
        self.left = self.rules.deck.cards  # kept in order, as each draw picks at random
        self.earlier = []
        self._dealt: list[int] = []
        self.ran_dry = False
