"""Building a table a row at a time, each after the rows that it leads to. Equal rows become one state."""

import itertools
import struct
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from sim import limits
from sim.errors import TooLargeError
from sim.game.moves import Move
from sim.model.labels import END, Label, Return
from sim.model.table import NOWHERE, Numbers, Table

_REMEMBERED = 20_000  # rows that are alike come close together, so a large table needs only its latest


class Rows:
    """Each is a label's number and then its columns. An END has its two totals in place of successors."""

    def __init__(self, card_values: int, game: str) -> None:
        self.width, self.game = max(len(Move), card_values), game
        self.labels: dict[Label, int] = defaultdict(itertools.count().__next__)
        self._numbers: dict[bytes, int] = defaultdict(itertools.count().__next__)
        self._row = struct.Struct(f"{1 + self.width}i")
        self._label_of, self._next, self._stored = bytearray(), bytearray(), 0
        self._returns: list[Numbers] = [np.zeros((2, 0), np.int32)]
        self._states_left = limits.STATES / max(1, card_values / 10)

    def count_towards_limit(self, states: float) -> None:
        """Called before the work is done, so that a game that is too large is refused quickly."""
        self._states_left -= states
        if self._states_left < 0:
            raise TooLargeError(
                f"{self.game} is too large, past the limit of {limits.STATES:,} states in one game; "
                "lower the target, or have strategies look at totals rather than cards."
            )

    def add(self, label: Label, columns: Sequence[int] = ()) -> int:
        """The row's state."""
        padding = [NOWHERE] * (self.width - len(columns))
        return self._numbers[self._row.pack(self.labels[label], *columns, *padding)]

    def add_all(self, labels: Numbers | int, columns: Numbers, merges: bool = True) -> Numbers:
        """The same for many rows, from their labels' numbers and `columns[column, row]`."""
        rows = np.empty((columns.shape[1], 1 + self.width), np.int32)
        rows[:, 0], rows[:, 1 : 1 + len(columns)], rows[:, 1 + len(columns) :] = labels, columns.T, NOWHERE
        if not merges:
            self._store(rows)
            return np.arange(self._stored - len(rows), self._stored, dtype=np.int32)
        if len(self._numbers) > _REMEMBERED:
            self._store()
        keys = rows.view(f"V{self._row.size}").ravel().tolist()
        return np.fromiter(map(self._numbers.__getitem__, keys), np.int32, len(keys))

    def add_returns(self, count: int) -> Numbers:
        """Rows to stand for states that have none yet. `lead_back` must then say which those are."""
        return self.add_all(self.labels[Return()], np.zeros((0, count), np.int32), merges=False)

    def lead_back(self, returns: Numbers, targets: Numbers) -> None:
        self._returns.append(np.array([returns, targets], np.int32))

    def table(self) -> Table:
        self._store()
        label_of = np.frombuffer(self._label_of, np.int32)
        successors = np.frombuffer(self._next, np.int32).reshape(-1, self.width)
        ends = np.array([label.kind == END for label in self.labels])[label_of].nonzero()[0]
        totals = np.full((len(label_of), 2), NOWHERE, np.int16)
        totals[ends], successors[ends, :2] = successors[ends, :2], NOWHERE
        return Table(list(self.labels), label_of, successors, totals, np.hstack(self._returns))

    def _store(self, *more: Numbers) -> None:
        """Move the remembered rows into the table, and then any more."""
        for rows in np.frombuffer(b"".join(self._numbers), np.int32).reshape(-1, 1 + self.width), *more:
            self._label_of += rows[:, 0].tobytes()
            self._next += np.ascontiguousarray(rows[:, 1:]).data
            self._stored += len(rows)
        self._numbers = defaultdict(itertools.count(self._stored).__next__)
