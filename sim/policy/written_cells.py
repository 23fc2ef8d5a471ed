"""The cells that a label in a chart or a count covers, and which of them applies to a hand in play."""

from collections.abc import Collection, Iterable, Mapping
from functools import lru_cache
from itertools import product
from typing import NamedTuple, TypeVar

from sim.game.view import Cell, Column, fallbacks
from sim.policy.hand_labels import ANY_SIZE, HandLabel

Value = TypeVar("Value")


class WrittenCell(NamedTuple):
    """A cell as a file gives it, before the rules are known.

    It differs from the game's own `Cell`: a pair's total is 0, and a column that is just a number is held
    as an upcard, even if it turns out to be the dealer's total.
    """

    cell: Cell
    or_more: bool = False  # it is for larger hands too, as "4+ cards" is
    cards: tuple[int, ...] = ()  # it is for just these cards, as `10,6` is
    further: tuple[int, ...] = ()  # in a Q-table, the parts of the observation after the first three

    @property
    def is_exception(self) -> bool:
        """Whether it is for only some of the hands with its total."""
        return any(self.cell.detail) or bool(self.cards)

    def __str__(self) -> str:
        column, cards = self.cell.column, ",".join(map(str, reversed(self.cards)))
        dealer = Cell(column.total, column.soft).hand if column.total else column.upcard
        hand = (cards or self.cell.hand) + " or more" * self.or_more
        return f"{hand} against {dealer}" if dealer else hand


def cells_in(hands: HandLabel, columns: Iterable[Column]) -> list[WrittenCell]:
    """All that a label covers. A bare number is a hard total."""
    if hands.sizes.stop < ANY_SIZE.stop:
        sizes, or_more = [size for size in hands.sizes if size], False
    elif hands.sizes.start > 1:
        sizes, or_more = [hands.sizes.start], True
    else:  # a cell's size is 0 where any will do
        sizes, or_more = [0], False
    apart = hands.natural, hands.doubled, hands.after_split, hands.holding
    cells = (
        Cell(0, False, column, number, size, *apart)
        if hands.kind == "pair"
        else Cell(number, hands.kind == "soft", column, 0, size, *apart)
        for number, size, column in product(hands.numbers, sizes, columns)
    )
    return [WrittenCell(cell, or_more, hands.cards) for cell in cells]


def columns_in(dealer: HandLabel) -> list[Column]:
    return [
        Column(0, number, dealer.kind == "soft") if dealer.kind else Column(number)
        for number in dealer.numbers
    ]


def sights_for(cells: Collection[WrittenCell]) -> tuple[str, ...]:
    """What must be seen of a hand, besides its total, to tell which of these cells cover it."""
    by_size = ("hits", "opening_cards") if any(written.cell.size for written in cells) else ()
    return (*by_size, "cards") if any(written.cards for written in cells) else by_size


def narrowest(chart: Mapping[WrittenCell, Value], hand: WrittenCell) -> Value | None:
    """What a chart file or a count file says of one hand in play. It is `view.look_up` for written cells."""
    return next((chart[way] for way in _ways_to_write(hand) if way in chart), None)


@lru_cache(maxsize=4096)
def _ways_to_write(hand: WrittenCell) -> list[WrittenCell]:
    """The cells that cover one hand in play, the narrowest first.

    For a ten and a six those are `10,6`, `16 with 2 cards`, `16 with 2+ cards` and `16`. Each comes with the
    dealer's column, and then without one.
    """
    row = hand.cell.row._replace(total=0, soft=False) if hand.cell.pair else hand.cell.row
    labels = dict.fromkeys(label for each in fallbacks(row) for label in _labels_for(each, hand.cards))
    return [
        label._replace(cell=label.cell._replace(column=column), further=hand.further)
        for label, column in product(labels, dict.fromkeys([hand.cell.column, Column()]))
    ]


def _labels_for(row: Cell, cards: tuple[int, ...]) -> list[WrittenCell]:
    """A file can name a row in two ways that the game's own cells lack: `10,6` and `16 with 2+ cards`."""
    any_size = row._replace(size=0)
    if row.natural:
        return [WrittenCell(any_size)]
    by_cards = [WrittenCell(any_size, cards=cards)] if cards else []
    at_least = [WrittenCell(row._replace(size=least), or_more=True) for least in range(row.size, 1, -1)]
    return [*by_cards, WrittenCell(row), *at_least]
