"""A game as a transition table. Whatever reads one needs to know no blackjack."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.errors import InputError
from sim.game.hands import Hand
from sim.game.machine import Ending, Seat, State
from sim.game.moves import Move
from sim.policy.asking import Answer, Situation

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Numbers = NDArray[np.int32]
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
    payoff: float | None = None  # END; with no payoff and no fault, it counts for nothing
    peeked: bool = False  # END: at the dealer's natural, before the player's turn
    fault: InputError | None = None  # END: a strategy failed here
    seat: Seat | None = None  # DRAW, in a table for stepping through: the player, if it is theirs
    move: Move | None = None  # MOVED
    heads_at: bytes = b""  # BY_COUNT: 1 or 0 for each reading
    face_down: tuple[int, ...] = ()  # DRAW and BY_COUNT, in a shoe: cards that are dealt but not yet counted


@dataclass(frozen=True, eq=False)
class Table:
    """States lead only to lower-numbered ones, so a game starts in the last. It holds for any deck."""

    distinct_labels: list[Label]
    label_of: Numbers  # [state]: an index into those
    next: Numbers  # [state, column]
    totals: NDArray[np.int16]  # [state, seat]: at an END, the player's and the dealer's, or NOWHERE
    # All that the table owes to the strategies.
    answers: dict[Seat, dict[Situation, Answer]] = field(default_factory=dict)
    # For each END after a split, what each hand that was set aside adds to its payoff.
    shares: dict[int, dict[Hand, float]] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.next)

    def label(self, state: int | np.integer[Any]) -> Label:
        return self.distinct_labels[int(self.label_of[state])]

    def raise_any_fault(self, is_reached: Flags | None = None) -> None:
        for state, fault in reversed(self.faults.items()):
            if is_reached is None or is_reached[state]:
                raise fault

    def by_state(self, read: Callable[[Label], object], dtype: type) -> NDArray[Any]:
        return np.array([read(label) for label in self.distinct_labels], dtype)[self.label_of]

    def endings(self, states: Iterable[int]) -> list[Ending | None]:
        """None for a state in which no game ends."""
        at = np.fromiter(states, np.intp)
        payoffs = [self.distinct_labels[label].payoff for label in self.label_of[at].tolist()]
        players, dealers = np.where(self.totals[at] == NOWHERE, None, self.totals[at]).T.tolist()  # type: ignore[call-overload]
        return [
            None if each[2] is None else Ending(*each) for each in zip(players, dealers, payoffs, strict=True)
        ]

    @cached_property
    def labels(self) -> list[Label]:
        return [self.distinct_labels[label] for label in self.label_of.tolist()]

    @cached_property
    def kinds(self) -> NDArray[np.int8]:
        return self.by_state(lambda label: label.kind, np.int8)

    @cached_property
    def chances(self) -> Floats:
        return self.by_state(lambda label: label.chance, float)

    @cached_property
    def payoffs(self) -> Floats:
        return self.by_state(lambda label: label.payoff or 0, float)

    @cached_property
    def peeked(self) -> Flags:
        return self.by_state(lambda label: label.peeked, bool)

    @cached_property
    def faults(self) -> dict[int, InputError]:
        """By state."""
        states = np.flatnonzero(self.by_state(lambda label: label.fault is not None, bool)).tolist()
        return {state: fault for state in states if (fault := self.label(state).fault)}

    @cached_property
    def has_choices(self) -> bool:
        return bool(((self.kinds == PLAYER_CHOICE) | (self.kinds == DEALER_CHOICE)).any())

    @cached_property
    def has_splits(self) -> bool:
        return bool((self.kinds == SPLITTING).any())


def forks_among(kinds: NDArray[np.int8]) -> NDArray[np.intp]:
    """The choices and splits."""
    return np.flatnonzero((kinds >= PLAYER_CHOICE) & (kinds <= SPLITTING))


def extended(table: Table, origins: Indices, successors: NDArray[np.integer[Any]], start: int) -> Table:
    """With copies of some states added that have other successors, and only what `start` can lead to."""

    def successors_of(states: NDArray[np.intp]) -> NDArray[np.intp]:
        own = states < len(table)
        return np.vstack([table.next[states[own]], successors[states[~own] - len(table)]])

    is_kept, latest = np.zeros(len(table) + len(origins), bool), np.array([start])
    while len(latest):
        is_kept[latest] = True
        latest = np.unique(successors_of(latest))
        latest = latest[(latest != NOWHERE) & ~is_kept[latest]]
    kept = np.flatnonzero(is_kept)
    rows = successors_of(kept)
    copied = np.append(kept[kept < len(table)], origins[is_kept[len(table) :]]).astype(np.intp)
    renumbered = np.where(rows == NOWHERE, NOWHERE, np.searchsorted(kept, rows)).astype(np.int32)
    shares = {new: table.shares[old] for new, old in enumerate(copied.tolist()) if old in table.shares}
    return replace(
        table, label_of=table.label_of[copied], next=renumbered, totals=table.totals[copied], shares=shares
    )
