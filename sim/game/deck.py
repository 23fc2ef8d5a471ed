"""The cards that a game is dealt from. The rules of play don't depend on how many there are of each."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple


class Deck(NamedTuple):
    values: tuple[int, ...]  # lowest first
    counts: tuple[int, ...]  # of each value
    replace: bool

    @property
    def size(self) -> int:
        return sum(self.counts)

    @property
    def cards(self) -> list[int]:
        return [value for value, count in zip(self.values, self.counts, strict=True) for _ in range(count)]

    def holds(self, card: int) -> int:
        return self.counts[self.values.index(card)] if card in self.values else 0

    def without(self, cards: Iterable[int]) -> "Deck":
        """What is left once these cards are drawn."""
        gone = Counter(() if self.replace else cards)
        return self._replace(counts=tuple(max(0, self.holds(value) - gone[value]) for value in self.values))


def deck_of(cards: Iterable[int], copies: int, replace: bool) -> Deck:
    values, counts = zip(*sorted(Counter(cards).items()), strict=True)
    return Deck(values, tuple(count * copies for count in counts), replace)
