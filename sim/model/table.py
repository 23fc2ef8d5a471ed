"""A game as a transition table. Whatever reads one needs to know no blackjack."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from sim.game.hands import Hand
from sim.game.machine import Ending, Seat
from sim.model.labels import (
    DEALER_CHOICE,
    PLAYER_CHOICE,
    SPLITTING,
    Coin,
    End,
    Fault,
    Label,
    Splitting,
)
from sim.policy.asking import Answer, Situation

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Numbers = NDArray[np.int32]
Indices = NDArray[np.uint32]  # unsigned, which spares Numba the checks for negative indices
SomeLabel = TypeVar("SomeLabel", bound=Label)

NOWHERE = -1  # a column that leads to no state


@dataclass(frozen=True, eq=False)
class Table:
    """A row for each state, with its label and its successors.

    States lead only to lower-numbered ones, except by `returns`, so a game starts in the last. The table
    holds for any deck.
    """

    distinct_labels: list[Label]
    label_of: Numbers  # [state]: an index into those
    next: Numbers  # [state, column]
    totals: NDArray[np.int16]  # [state, seat]: at an END, the player's and the dealer's, or NOWHERE
    returns: Numbers  # [2, return]: each `Return`, and the state that it leads to
    # All that the table owes to the strategies.
    answers: dict[Seat, dict[Situation, Answer]] = field(default_factory=dict)
    # For each END after a split, what each hand that was set aside adds to its payoff.
    shares: dict[int, dict[Hand, float]] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.next)

    @property
    def size_in_bytes(self) -> int:
        """Roughly. Labels and answers are Python's objects."""
        objects = len(self.distinct_labels) + sum(map(len, self.answers.values()))
        return 2 * self.next.nbytes + 300 * objects

    def label(self, state: int | np.integer[Any], kind: type[SomeLabel]) -> SomeLabel:
        """Of a state that is known to be of this kind."""
        label = self.distinct_labels[int(self.label_of[state])]
        assert isinstance(label, kind)
        return label

    def labels_of(self, kind: type[SomeLabel]) -> dict[int, SomeLabel]:
        """Each state of this kind, with its label."""
        return {state: self.label(state, kind) for state in self.by_state(kind, bool).nonzero()[0].tolist()}

    def by_state(
        self, kind: type[SomeLabel], dtype: type, read: Callable[[SomeLabel], object] = lambda _: True
    ) -> NDArray[Any]:
        """For each state, something that is read from its label, or 0 if that is of another kind."""
        read_off = [read(label) if isinstance(label, kind) else 0 for label in self.distinct_labels]
        return np.array(read_off, dtype)[self.label_of]

    def with_labels(self, changed: Callable[[Label], Label]) -> "Table":
        return replace(self, distinct_labels=list(map(changed, self.distinct_labels)))

    def raise_any_fault(self, is_reached: Flags | None = None) -> None:
        for state, fault in reversed(self.faults.items()):
            if is_reached is None or is_reached[state]:
                raise fault.error

    def endings(self, states: Iterable[int]) -> list[Ending | None]:
        """None for a state in which no game ends."""
        at = np.fromiter(states, np.intp)
        labels = [self.distinct_labels[label] for label in self.label_of[at].tolist()]
        totals = np.where(self.totals[at] == NOWHERE, None, self.totals[at]).tolist()  # type: ignore[call-overload]
        return [
            Ending(player, dealer, label.payoff) if isinstance(label, End) else None
            for (player, dealer), label in zip(totals, labels, strict=True)
        ]

    def past_returns(self) -> NDArray[np.intp]:
        """For each state, the one that it stands for: itself, unless it is a `Return`."""
        states, (returns, targets) = np.arange(len(self)), self.returns
        while (states[returns] != states[targets]).any():  # one return may lead to another
            states[returns] = states[targets]
        return states

    @cached_property
    def identity(self) -> object:
        """Stands for this table in a cache's key, without keeping it in memory."""
        return object()

    @cached_property
    def labels(self) -> list[Label]:
        return [self.distinct_labels[label] for label in self.label_of.tolist()]

    @cached_property
    def kinds(self) -> NDArray[np.int8]:
        return self.by_state(Label, np.int8, lambda label: label.kind)

    @cached_property
    def chances(self) -> Floats:
        """Of heads at each coin, and of splitting again at each split."""
        chances = [each.chance if isinstance(each, Coin | Splitting) else 0 for each in self.distinct_labels]
        return np.array(chances, float)[self.label_of]

    @cached_property
    def payoffs(self) -> Floats:
        return self.by_state(End, float, lambda end: end.payoff)

    @cached_property
    def faults(self) -> dict[int, Fault]:
        return self.labels_of(Fault)

    @cached_property
    def has_choices(self) -> bool:
        return bool(((self.kinds == PLAYER_CHOICE) | (self.kinds == DEALER_CHOICE)).any())

    @cached_property
    def has_splits(self) -> bool:
        return bool((self.kinds == SPLITTING).any())


def choices_among(kinds: NDArray[np.int8]) -> NDArray[np.intp]:
    """The states whose way on is picked by a policy: the open choices, and the splits."""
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
