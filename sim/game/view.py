"""What each seat sees when it has a move to make.

A view holds all that a seat may know. Functions' parameters, chart cells, index plays, perfect play,
observations and the coach are all made from one, so none of them needs to know which cards lie face up.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple, TypeVar

from sim.game.hands import Hand, hand_of, is_bust, is_natural, pair_in, still_told_apart
from sim.game.machine import Seat, State, dealer_moves, player_moves
from sim.game.moves import DOUBLE, HIT, SPLIT, STAND, Move, Moves, first_allowed
from sim.game.rules import ACE, Rules
from sim.game.special_hands import Cards

Value = TypeVar("Value")


class PlayerView(NamedTuple):
    hand: Hand
    dealer: Hand  # only the cards that lie face up
    split_card: int  # of the pair that the hand came from, or 0
    moves: Moves  # that are allowed now


class DealerView(NamedTuple):
    hand: Hand
    player_total: int  # 0 if the player is bust
    player_cards: tuple[int, ...]
    moves: Moves


View = PlayerView | DealerView


def player_view(rules: Rules, state: State, allowed: Moves | None = None) -> PlayerView:
    """`allowed` is for a player who has fewer moves than the rules give, as when money is short."""
    player, dealer, context = state
    allowed = allowed or player_moves(rules, player, context.hands)
    return PlayerView(player, face_up(rules, dealer), context.split_card, allowed)


def dealer_view(rules: Rules, state: State) -> DealerView:
    player, dealer, _ = state
    total = 0 if is_bust(rules, player) else player.total
    return DealerView(dealer, total, player.cards, dealer_moves(rules, dealer))


def view_of(rules: Rules, state: State, seat: Seat) -> View:
    return player_view(rules, state) if seat == "player" else dealer_view(rules, state)


def face_up(rules: Rules, dealer: Hand) -> Hand:
    """What the player sees of the dealer's hand, until the hole card is turned."""
    if dealer.size <= rules.cards_shown:
        return dealer
    return hand_of(rules, dealer.cards[: rules.cards_shown])


def face_down(rules: Rules, dealer: Hand) -> tuple[int, ...]:
    """The rest of the dealer's cards."""
    return dealer.cards[rules.cards_shown :]


def usual_fallback(rules: Rules, view: PlayerView, move: Move) -> Move:
    """What a player who names no second choice does where this move isn't allowed. Usually that is to hit."""
    stands = move is DOUBLE and stands_instead_of_doubling(view.hand.total, view.hand.soft, rules.target)
    return first_allowed((STAND if stands else HIT,), view.moves)


def stands_instead_of_doubling(total: int, soft: bool, target: int) -> bool:
    """Whether a hand that may not double stands: a soft 18 or more does, where the target is 21."""
    return soft and total >= target - 3


class Column(NamedTuple):
    """The dealer's side of a chart's cell. One card goes by its value, and two by their total.

    Where the dealer shows nothing, a chart has the one column `Column()`.
    """

    upcard: int = 0  # an ace is 1
    total: int = 0
    soft: bool = False

    def name(self, rules: Rules) -> str:
        """`7`, `A` or `soft 13`. Empty if nothing is shown."""
        if self.total:
            return _total_name(self.total, self.soft)
        return rules.card_name(self.upcard) if self.upcard else ""

    def fields(self) -> dict[str, object]:
        """As JSON and DataFrames give it."""
        by_total = {"dealer_total": self.total, "dealer_soft": self.soft} if self.total else {}
        return {"upcard": self.upcard or None, **by_total}

    def place(self, rules: Rules) -> tuple[object, ...]:
        """To sort by. Charts put the ace last, and soft totals after hard ones."""
        return self.soft or (rules.has_aces and self.upcard == ACE), self


class Cell(NamedTuple):
    """One square of a chart: as much of the player's view as the rules make matter.

    When cards go back, hands that share a cell have the same best move, of those that they are allowed.
    """

    total: int
    soft: bool
    column: Column = Column()
    pair: int = 0  # the card's value, for a pair that may be split
    size: int = 0  # the number of cards where the rules count them, as for a card trick; or else 0
    natural: bool = False
    doubled: bool = False
    after_split: bool = False  # where the rules give such a hand other prospects, and it can't split again
    holding: Cards = ()  # its cards, if they may yet make a special hand, as 6 and 7 may make 6-7-8

    @property
    def general(self) -> "Cell":
        """The cell for every hand of this total or pair. It applies wherever a chart has no other."""
        return Cell(self.total, self.soft, self.column, self.pair)

    @property
    def row(self) -> "Cell":
        """The player's side alone."""
        return self._replace(column=Column())

    @property
    def hand(self) -> str:
        """The row's name: `hard 16`, `pair A`, `soft 18 with 4 cards` or `hard 13 holding 6+7`."""
        name = f"pair {'A' if self.soft else self.pair}" if self.pair else _total_name(self.total, self.soft)
        if self.natural:
            name = f"natural {name}"
        elif self.size and not self.holding:
            name += f" with {self.size} card{'s' * (self.size > 1)}"
        name += f" holding {self._held}" if self.holding else ""
        return name + " after splitting" * self.after_split + " after doubling" * self.doubled

    @property
    def _held(self) -> str:
        return "+".join(map(str, self.holding))

    def hand_in(self, rules: Rules) -> str:
        """The row's name in this game: just `16` where there are no aces, and so no soft hands."""
        return self.hand if rules.has_aces else self.hand.replace("hard ", "")

    def name(self, rules: Rules) -> str:
        """`hard 16 against 10`."""
        return " against ".join(filter(None, (self.hand_in(rules), self.column.name(rules))))

    def fields(self, rules: Rules) -> dict[str, object]:
        """As JSON and DataFrames give it."""
        return {
            "total": self.total,
            "soft": self.soft,
            **self.column.fields(),
            "pair": self.pair,
            **({"cards": self.size or None} if rules.most_cards_that_matter else {}),
            **({"natural": True} if self.natural else {}),
            **({"doubled": self.doubled} if rules.plays_on_after_double else {}),
            **({"after_split": self.after_split} if rules.split_hands_differ else {}),
            **({"holding": self._held or None} if rules.special_cards["player"] else {}),
        }

    def place(self) -> tuple[object, ...]:
        """To sort by: hard totals, soft totals, and then pairs, with aces last."""
        return self.doubled, self.pair > 0, self.soft, self.total, self.detail, self.column.soft, self.column

    @property
    def detail(self) -> tuple[object, ...]:
        """To sort by, so that a cell comes after all those that it can fall back on."""
        return self.doubled, self.after_split, self.holding, self.natural, self.size


def cell_of(rules: Rules, view: PlayerView) -> Cell:
    hand = view.hand
    pair = pair_in(hand) if SPLIT in view.moves else 0
    counted, holding = still_told_apart(rules, hand)
    size = 0 if pair else min(hand.size, counted)
    return Cell(
        hand.total,
        hand.soft,
        column_of(view.dealer),
        pair,
        size,
        is_natural(rules, hand),
        hand.stake > 1,
        rules.split_hands_differ and hand.origin > 0 and not pair,
        holding,
    )


def look_up(chart: Mapping[Cell, Value], cell: Cell) -> Value | None:
    """What the chart holds for this cell, or else for the first of its `fallbacks` that the chart has."""
    return chart.get(cell) or next(filter(None, map(chart.get, fallbacks(cell))), None)


def fallbacks(cell: Cell) -> Iterator[Cell]:
    """This cell and the wider ones that cover it, in the order in which a chart is searched.

    `hard 16 with 3 cards after splitting` falls back on `hard 16 after splitting`, then on
    `hard 16 with 3 cards`, and last on `hard 16`.
    """
    any_cards = cell._replace(natural=False, holding=())
    unsplit = any_cards._replace(after_split=False)
    for each in dict.fromkeys([cell, any_cards, unsplit, unsplit._replace(doubled=False)]):
        yield from (each, each._replace(natural=False), each._replace(natural=False, size=0))


def column_of(shown: Hand) -> Column:
    """From the dealer's cards that lie face up."""
    return Column(0, shown.total, shown.soft) if shown.size > 1 else Column(sum(shown.cards))


def column_heading(rules: Rules) -> str:
    """What a chart's columns go by. Empty if the dealer shows nothing."""
    return ("", "the dealer's upcard", "the dealer's total")[rules.cards_shown]


def shown_in_words(rules: Rules) -> str:
    """Completes "the player sees ..."."""
    return f"{('none', 'one', 'both')[rules.cards_shown]} of the dealer's cards"


def _total_name(total: int, soft: bool) -> str:
    return f"{'soft' if soft else 'hard'} {total}"


class CardsSeen(NamedTuple):
    """All that perfect play goes by on a finite deck, where every card that it has seen changes the odds."""

    dealer_cards: tuple[int, ...]
    cards: tuple[int, ...]
    split_card: int
    paired: bool  # the split hand began as a pair that had no room to split again


def cards_seen(view: PlayerView) -> CardsSeen:
    paired = bool(view.split_card and view.hand.pair)
    return CardsSeen(view.dealer.cards, view.hand.cards, view.split_card, paired)
