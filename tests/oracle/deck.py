"""Which card may come next, and the count of those that are face up."""

from fractions import Fraction
from functools import cache
from typing import NamedTuple


class RanOutError(Exception):
    pass


class Shoe(NamedTuple):
    gone: tuple = ()
    face_down: tuple = ()  # those of `gone` that the player has yet to see
    ran_dry: bool = False

    def turned(self):
        return Shoe(self.gone, (), self.ran_dry)


class Deck:
    def __init__(self, rules, is_shoe=False, tags=None):
        self.rules, self.is_shoe, self.tags = rules, is_shoe, tags
        self.size = len(rules.cards) * rules.copies
        self.draws = cache(lambda *asked, **how: list(self.each_draw(*asked, **how)))

    def each_draw(self, shoe, face_down=False, is_opening=False):
        """Each (chance, next card, shoe without it)."""
        if is_opening and (opening := self.rules.opening_deck):
            yield from ((Fraction(opening.count(card), len(opening)), card, shoe) for card in set(opening))
            return
        if len(shoe.gone) == self.size:
            if not self.is_shoe:
                raise RanOutError
            shoe = Shoe(ran_dry=True)
        for card in set(self.rules.cards):
            left = self.rules.cards.count(card) * self.rules.copies - shoe.gone.count(card)
            if left:
                yield Fraction(left, self.size - len(shoe.gone)), card, self.without(shoe, card, face_down)

    def without(self, shoe, card, face_down=False):
        if self.rules.replace:
            return shoe
        hidden = added(shoe.face_down, card) if face_down else shoe.face_down
        return Shoe(added(shoe.gone, card), hidden, shoe.ran_dry)

    def running_count(self, shoe):
        tags = self.tags or {}
        return sum(tags.get(card, 0) for card in shoe.gone) - sum(
            tags.get(card, 0) for card in shoe.face_down
        )

    def true_count(self, shoe):
        unseen = self.size - len(shoe.gone) + len(shoe.face_down)
        # None is unseen only where one game has used up a second shoe.
        return self.running_count(shoe) * len(self.rules.cards) // max(unseen, 1)


def added(cards, card):
    return tuple(sorted((*cards, card)))
