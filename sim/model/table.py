"""A game as a transition table. Whatever reads one needs to know no blackjack."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.errors import InputError
from sim.game.hands import Hand
from sim.game.machine import Ending, Seat, State
from sim.game.moves import Move
from sim.policy.asking import Answer, Situation

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Indices = NDArray[np.uint32]  # unsigned, which spares Numba the checks for negative indices

# The kinds of state, and their columns:
DRAW = 0  # one for each card value, lowest first
COIN = 1  # tails and heads
PLAYER_CHOICE, DEALER_CHOICE = 2, 3  # one for each move
SPLITTING = 4  # in a table for the solver, which follows one split hand: those named below
SETTING_ASIDE = 5  # in a table for the kernel, which follows them all: just one
END = 6
BY_COUNT = 7  # in a table for a shoe: a coin that the count decides
MOVED = 8  # in a table for stepping through: just one, after the player has made a move

TAILS, HEADS = range(2)
# One split hand's second card is another value, or the same with no room to split again, or the same and
# kept by choice. The last column is the game unsplit, for the chance that a peek undoes the split.
UNPAIRED, PAIRED, KEPT, UNDONE = range(4)
NOWHERE = -1  # a column that leads to no state


class Label(NamedTuple):
    """What happens in a state. Each field after the first belongs to the kinds that it names."""

    kind: int
    reserved: int = 0  # DRAW: cards that the dealer holds face down, and that the table deals later
    chance: float = 0.0  # COIN: of heads. SPLITTING: of splitting again
    # PLAYER_CHOICE. SPLITTING: the choice to split again, if it is left open. END: after a split
    state: State | None = None
    card: int = 0  # SPLITTING
    most_hands: int = 0  # SPLITTING
    hand: Hand | None = None  # SETTING_ASIDE
    ending: Ending | None = None  # END; with no ending and no fault, it counts for nothing
    peeked: bool = False  # END: at the dealer's natural, before the player's turn
    fault: InputError | None = None  # END: a strategy failed here
    seat: Seat | None = None  # DRAW, in a table for stepping through: the player, if it is theirs
    move: Move | None = None  # MOVED
    heads_at: bytes = b""  # BY_COUNT: 1 or 0 for each reading
    face_down: tuple[int, ...] = ()  # DRAW and BY_COUNT, in a shoe: cards that are dealt but not yet counted


@dataclass(frozen=True, eq=False)
class Table:
    """States lead only to lower-numbered ones, so a game starts in the last. It holds for any deck."""

    labels: list[Label]
    next: NDArray[np.int32]  # [state, column]
    answers: dict[Seat, dict[Situation, Answer]]  # all that the table owes to the strategies
    # For each END after a split, what each hand that was set aside adds to its payoff.
    shares: dict[int, dict[Hand, float]] = field(default_factory=dict)

    @cached_property
    def kinds(self) -> NDArray[np.int8]:
        return np.array([label.kind for label in self.labels], np.int8)

    @cached_property
    def chances(self) -> Floats:
        return np.array([label.chance for label in self.labels])

    @cached_property
    def endings(self) -> dict[int, Ending]:
        """By state, in order."""
        return {state: label.ending for state, label in enumerate(self.labels) if label.ending}

    @cached_property
    def payoffs(self) -> Floats:
        return np.array([label.ending.payoff if label.ending else 0.0 for label in self.labels])

    @cached_property
    def peeked(self) -> Flags:
        return np.array([label.peeked for label in self.labels])

    @cached_property
    def has_choices(self) -> bool:
        return bool(((self.kinds == PLAYER_CHOICE) | (self.kinds == DEALER_CHOICE)).any())

    @cached_property
    def has_splits(self) -> bool:
        return bool((self.kinds == SPLITTING).any())

    @cached_property
    def in_players_turn(self) -> Flags:
        """Whether the player may still come to a choice or a split."""
        flags = np.append((self.kinds == PLAYER_CHOICE) | (self.kinds == SPLITTING), False)  # for NOWHERE
        while (more := flags[self.next].any(axis=1) & ~flags[:-1]).any():
            flags[:-1] |= more
        return flags[:-1]
