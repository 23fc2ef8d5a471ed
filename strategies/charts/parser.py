"""From rows of text to a chart. Each row is read by the last header above it, and titles are passed over."""

from collections.abc import Iterable
from itertools import compress, zip_longest

from sim import limits
from sim.errors import InputError
from sim.feedback import log
from sim.strategies.charts import grids, situations
from sim.strategies.charts.chart import Chart, too_many_cells
from sim.strategies.charts.words import Row, read_hand, section_named


def parse(given: Iterable[Row], name: str) -> Chart:
    rows = _with_hands_down(_without_spacers(_within_limit(given, name)))
    chart = Chart(name, is_array=any(row.from_array for row in rows))
    labels = {next(filter(None, row.cells)) for row in rows}
    columns: situations.Columns = {}
    upcards: list[range] = []
    section = None
    for row in rows:
        if heading := section_named(" ".join(filter(None, row.cells))):
            section = heading
        elif named := situations.read_header(chart, row):
            columns = named
        elif situations.fits(row, columns):
            situations.read_row(chart, row, columns, section)
        else:
            section = grids.section_beside(row) or section
            if headings := grids.read_header(row, is_first=not upcards):
                columns, upcards = {}, headings
            else:
                grids.read_row(chart, row, upcards, section, labels)

    if not chart.moves:
        raise InputError(
            f"{name} holds no moves; put hands down the side, upcards across, and H or S in cells."
        )
    if chart.has_casino_play:
        log.warning(
            "%s: with only hit and stand, casino codes fall back and pair rows are passed over.", name
        )
    return chart


def _within_limit(rows: Iterable[Row], name: str) -> list[Row]:
    """The rows that aren't empty."""
    kept, cells = [], 0
    for row in rows:
        cells += max(1, len(row.cells))
        if cells > limits.CHART_CELLS:
            raise too_many_cells(name)
        if any(row.cells):
            kept.append(row)
    return kept


def _without_spacers(rows: list[Row]) -> list[Row]:
    """The rows without the columns that are empty in all of them."""
    used = {at for row in rows for at, cell in enumerate(row.cells) if cell}
    is_used = [at in used for at in range(max(used, default=-1) + 1)]
    return [row._replace(cells=list(compress(row.cells, is_used))) for row in rows]


def _with_hands_down(rows: list[Row]) -> list[Row]:
    """The rows, turned about if a header near the top lists hard and soft hands across."""
    for first, row in enumerate(rows[:10]):
        named_hands = sum(hands.soft is not None for hands in map(read_hand, row.cells) if hands)
        if named_hands > 3 and len(rows) <= limits.CARD_VALUES + 20:
            columns = zip_longest(*(row.cells for row in rows[first:]), fillvalue="")
            return [Row(f"column {at}", list(cells)) for at, cells in enumerate(columns, 1) if any(cells)]
    return rows
