"""A game as a transition table. Whatever reads one needs to know no blackjack."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.errors import InputError
from sim.game.machine import Ending, Hand, Seat
from sim.policy.asking import Answer, Situation

Floats = NDArray[np.float64]
Indices = NDArray[np.uint32]  # unsigned, which spares Numba the checks for negative indices

# The kinds of state. All but the first and last are forks, with a column for each move.
DRAW, COIN, PLAYER_CHOICE, DEALER_CHOICE, END = range(5)
STAND, HIT = range(2)


class Label(NamedTuple):
    """What happens in a state. Each field after the first belongs to one kind."""

    kind: int
    reserved: int = 0  # DRAW: cards that the dealer holds face down, and that the table deals later
    chance: float = 0.0  # COIN: of hitting
    hands: tuple[Hand, Hand] | None = None  # PLAYER_CHOICE: the player's, and what shows of the dealer's
    ending: Ending | None = None  # END
    fault: InputError | None = None  # END: a strategy failed here


@dataclass(frozen=True, eq=False)
class Table:
    """States lead only to lower-numbered ones, so a game starts in the last."""

    labels: list[Label]
    next: Indices  # [state, column]: a column for each card value, lowest first, or for each move
    counts: tuple[int, ...]  # of each card value in a fresh deck
    replace: bool
    answers: dict[Seat, dict[Situation, Answer]]  # all that the table owes to the strategies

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

    @property
    def has_choices(self) -> bool:
        return bool(((self.kinds == PLAYER_CHOICE) | (self.kinds == DEALER_CHOICE)).any())
