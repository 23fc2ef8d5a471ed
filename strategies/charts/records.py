"""Records, which every kind of chart file is first read into: moves and their labels, as lower-case text."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from sim import limits
from sim.policy.written_cells import WrittenCell

OF_SHEET = " of sheet "  # in a place, where several sheets are read


class Record(NamedTuple):
    """One move and its labels. In a grid, Record("line 9", "h", "hard 16", "10") is one cell."""

    place: str  # where it is in the file, for a message
    content: str | dict[str, str]  # a move, or a number for each action
    hand: str
    dealer: str = ""
    soft: str = ""  # in a list with a column for it
    pair: str = ""  # in a list with a column for it
    section: str = ""  # hard, soft, pair or surrender, if a title says so
    origin: Literal["lines", "keys", "array"] = "lines"
    further: tuple[int, ...] = ()  # a state's parts after the first three
    unread: Sequence[tuple[str, str]] = ()  # the heading and the text of each column that isn't understood
    cells: list[WrittenCell] | None = None  # of an array: all that hold the same as this one


def with_state(record: Record, state: Sequence[str]) -> Record:
    """The record, labelled by a state: a total, then an upcard, a usable ace or both, and then any more."""
    if state[1:] in (["true"], ["false"]):
        return record._replace(hand=state[0], soft=state[1])
    further = tuple(int(part) if part.isdecimal() else int(part == "true") for part in state[3:])
    return record._replace(hand=state[0], dealer=state[1], soft="".join(state[2:3]), further=further)


Legend = dict[str, str]  # the moves that a file says its codes or numbers stand for


class ChartError(Exception):
    """A fault in a chart, which becomes a sentence once the chart's name is known."""

    def __init__(self, cause: str, mend: str, place: str = "") -> None:
        self.cause, self.mend, self.place = cause, mend, place

    def sentence(self, name: str) -> str:
        subject = f"{name}, {self.place}:" if self.place else name
        if OF_SHEET in self.place:
            pick = f"if the sheets aren't parts of one chart, pick one, as in {name}:Sheet"
            return f"{subject} {self.cause}; {pick}, or else {self.mend}."
        return f"{subject} {self.cause}; {self.mend}."


# A fault in a pair's row is yielded and not raised, since it matters only where the rules allow splitting.
Records = Iterator[Record | Legend | ChartError]


def check_size(cells: int) -> None:
    if cells > limits.CHART_CELLS:
        raise ChartError(
            f"is past the limit of {limits.CHART_CELLS:,} cells", "remove whatever isn't the chart"
        )
