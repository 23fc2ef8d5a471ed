"""What every container is read into: cells with their labels, as plain text in lower case."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from sim import limits

OF_SHEET = " of sheet "  # in a place, where several sheets are read


class Square(NamedTuple):
    kind: str  # hard, soft or pair
    number: int
    upcard: int | None

    def __str__(self) -> str:
        return f"{self.kind} {self.number}" + (f" against {self.upcard}" if self.upcard else "")


class Entry(NamedTuple):
    place: str
    content: str | dict[str, str]  # a move, or a number for each action
    total: str  # or any other label for hands
    upcard: str = ""
    soft: str = ""
    pair: str = ""
    section: str = ""
    origin: Literal["lines", "keys", "array"] = "lines"
    squares: Sequence[Square] = ()  # all that are like this one, in an array


Legend = dict[str, str]  # the moves that a file says its codes or numbers stand for


class ChartError(Exception):
    def __init__(self, cause: str, mend: str, place: str = "") -> None:
        self.cause, self.mend, self.place = cause, mend, place

    def sentence(self, name: str) -> str:
        subject = f"{name}, {self.place}:" if self.place else name
        if OF_SHEET in self.place:
            pick = f"if the sheets aren't parts of one chart, pick one, as in {name}:Sheet"
            return f"{subject} {self.cause}; {pick}, or else {self.mend}."
        return f"{subject} {self.cause}; {self.mend}."


Entries = Iterator[Entry | Legend | ChartError]  # a fault is yielded if it lies in a pair's row


def check_size(cells: int) -> None:
    if cells > limits.CHART_CELLS:
        raise ChartError(f"is past the limit of {limits.CHART_CELLS:,} cells", "keep only the chart")
