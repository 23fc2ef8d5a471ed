"""One section of the report: its words, its plot, its tables and the rows of its CSV files."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from sim.reports.plots import Plot
from sim.reports.sheet import Block
from sim.stats.results import HasRow, Row


class Section(NamedTuple):
    name: str  # of its anchor and its files
    heading: str
    introduction: str
    plot: Plot | None
    blocks: Sequence[Block]
    rows: Sequence[Row]  # for its CSV file
    more_rows: Mapping[str, Sequence[Row]] = {}  # for further ones, by name


def rows_without_seconds(results: Iterable[HasRow]) -> list[Row]:
    """Rows without the time taken, so that one seed always writes the same file."""
    return [{key: value for key, value in each.row().items() if key != "seconds"} for each in results]
