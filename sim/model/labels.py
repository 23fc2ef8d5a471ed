"""What happens in a state of a table. There is a type for each kind of state.

Each docstring says what the state's columns are. A column holds the number of the state that comes next.
"""

from typing import ClassVar

from msgspec import Struct

from sim.errors import InputError
from sim.game.hands import Hand
from sim.game.machine import State
from sim.game.moves import Move

# Compiled code knows the kinds by these numbers.
DRAW, COIN, PLAYER_CHOICE, DEALER_CHOICE, SPLITTING, SETTING_ASIDE, END, BY_COUNT, MOVED, PAYING = range(10)

TAILS, HEADS = range(2)
UNPAIRED, PAIRED, KEPT, UNDONE = range(4)
CANNOT_PAY, CAN_PAY = range(2)


class Label(Struct, frozen=True):
    kind: ClassVar[int]


class Draw(Label, frozen=True):
    """A card is dealt. There is a column for each card value, lowest first."""

    kind = DRAW
    owed: int = 0  # the dealer's face-down cards that the table deals later, for which the deck must last
    face_down: tuple[int, ...] = ()  # in a shoe: cards that are dealt, but not yet counted
    to_player: bool = False  # set only in a table that records play


class Coin(Label, frozen=True):
    """A strategy leaves its move to chance. The columns are TAILS and HEADS."""

    kind = COIN
    chance: float  # of heads


class PlayerChoice(Label, frozen=True):
    """The player's move is left open. There is a column for each move."""

    kind = PLAYER_CHOICE
    state: State


class DealerChoice(Label, frozen=True):
    """The dealer's move is left open. There is a column for each move."""

    kind = DEALER_CHOICE
    state: State | None = None  # given only on request, since it keeps apart rows that are alike


class Splitting(Label, frozen=True):
    """A pair is split, in a table that follows just one of its hands.

    The columns go by that hand's second card: UNPAIRED, another value; PAIRED, the same, with no room to
    split again; KEPT, the same, and not split again by choice. UNDONE is the game unsplit, for the chance
    that the dealer's peek undoes the split.
    """

    kind = SPLITTING
    card: int
    most_hands: int
    chance: float = 1.0  # of splitting again, where there is room
    resplit: State | None = None  # in which that is chosen, if the player's moves are left open


class SettingAside(Label, frozen=True):
    """A split hand is finished, in a table that follows them all. There is one column."""

    kind = SETTING_ASIDE
    hand: Hand


class End(Label, frozen=True):
    """The game is over. There are no columns."""

    kind = END
    payoff: float  # without any split hands that were set aside
    peeked: bool = False  # the dealer's natural undid the player's turn
    after_split: State | None = None  # against which to settle those hands


class Fault(Label, frozen=True):
    """A strategy gave no usable answer. It is an error for any game to get here."""

    kind = END
    error: InputError


class Impossible(Label, frozen=True):
    """A deal that can't happen, or that is counted elsewhere."""

    kind = END


class Return(Label, frozen=True):
    """The game goes on from the state that `Table.returns` gives, closing a cycle. There are no columns."""

    kind = END


class ByCount(Label, frozen=True):
    """The count decides between two ways on, in the columns TAILS and HEADS."""

    kind = BY_COUNT
    heads_at: bytes  # 1 or 0 for each reading of the count
    face_down: tuple[int, ...]  # as for `Draw`


class Moved(Label, frozen=True):
    """The player has made a move, in a table that records play. There is one column."""

    kind = MOVED
    move: Move


class Paying(Label, frozen=True):
    """A move needs more money. The columns are CANNOT_PAY, which is the strategy's next choice, and CAN_PAY.

    A strategy that mixes moves pays before it picks one. If that one is free, a negative cost pays it back.
    """

    kind = PAYING
    cost: float  # in opening bets
