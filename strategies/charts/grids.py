"""Rows of a grid, with hands down the side and upcards across."""

import re
from collections.abc import Iterable
from itertools import dropwhile, groupby

from sim.strategies.charts.chart import Chart
from sim.strategies.charts.words import (
    BLANKS,
    PAIR,
    SPLITS,
    Hands,
    Row,
    column_named,
    read_hand,
    read_move,
    read_upcards,
    section_named,
)


def read_header(row: Row, is_first: bool) -> list[range]:
    """The upcards of each column, if the row is a header."""
    label, entries = _label_and_entries(row)
    if _hands_in(label) and _count_moves(entries):
        return []
    cells = label + entries
    runs = groupby(cells, lambda cell: read_upcards(cell) is not None)
    headings = max((list(run) for are_upcards, run in runs if are_upcards), key=len, default=[])
    # A title may hold a number or two as well, so few headings count only after a corner such as "hand".
    fewest = 1 if is_first and column_named(cells[0]) == "total" else 3
    if len(set(headings)) < max(fewest, len(headings)):
        return []
    return [upcards for cell in headings if (upcards := read_upcards(cell))]


def section_beside(row: Row) -> str | None:
    """The section that a header's corner or a column of its own names."""
    label, entries = _label_and_entries(row)
    return section_named(label[0]) if _count_moves(entries) or read_header(row, is_first=False) else None


def read_row(chart: Chart, row: Row, upcards: list[range], section: str | None, labels: set[str]) -> None:
    """`labels` holds the first cell of every row."""
    label, entries = _label_and_entries(row)
    hands, text, moves = _hands_in(label), " ".join(label), _count_moves(entries)
    is_unnamed = hands is None or hands.soft is None
    if hands is PAIR or (section == "pair" and is_unnamed) or _is_doubled(text, entries, labels):
        chart.has_casino_play |= moves > 0
    elif hands and moves:
        _read_moves(chart, row.place, hands.within(section), upcards, entries)
    elif re.fullmatch(r"\d{4}-\d\d-\d\d.*|\d+-[a-z]{3}", text) and moves:
        raise chart.error(row.place, "the spreadsheet has turned a hand into a date", "write it as 4 to 8")
    elif _is_meant_as_moves(text, entries, upcards):
        raise chart.error(
            row.place, f"{text!r:.40} is not a hand followed by moves", "write it as hard 16,H,S"
        )


def _read_moves(chart: Chart, place: str, hands: Hands, upcards: list[range], entries: list[str]) -> None:
    columns: list[Iterable[int | None]] = [*upcards] or [[None]]
    moves = _count_moves(entries)
    if not upcards and moves > 1:
        raise chart.error(
            place, "no header above says which column is which upcard", "add one, as hand,2,3,4"
        )
    if moves == 1 and entries[0] not in BLANKS and not any(entries[1 : len(columns)]):
        entries = entries[:1] * len(columns)  # one cell, merged across the row
    if len(entries) < len(columns) or _count_moves(entries[len(columns) :]):
        mend = "give one for each, and put any second table below the first"
        raise chart.error(place, f"there are {moves} moves for {len(columns)} columns", mend)
    for column, cell in zip(columns, entries, strict=False):
        if cell not in BLANKS:
            chart.record(place, hands, column, cell)


def _label_and_entries(row: Row) -> tuple[list[str], list[str]]:
    """A label may have been split, as `hard 16` is by spaces, so it runs up to the first move."""
    cells = list(dropwhile(lambda cell: not cell, row.cells))
    first = next((at for at in range(1, len(cells)) if _is_entry(cells[at])), len(cells))
    return cells[:first], cells[first:]


def _hands_in(label: list[str]) -> Hands | None:
    # A section's name may come first, or the row number that pandas saves.
    has_prefix = len(label) == 2 and (label[0].isdigit() or section_named(label[0]))
    return read_hand(" ".join(label)) or (read_hand(label[1]) if has_prefix else None)


def _is_meant_as_moves(label: str, entries: list[str], upcards: list[range]) -> bool:
    """Whether a row with no hand is a mistyped one, rather than a title or a legend."""
    moves, has_total = _count_moves(entries), bool(re.search(r"\d", label))
    if not upcards:
        return has_total and moves == len(entries) == 1 and entries[0].isalpha()
    lost_its_label = _is_entry(label) and moves == len(upcards) - 1 > 1
    return moves >= max(2, len(upcards)) or lost_its_label or (has_total and moves > len(upcards) // 2)


def _is_doubled(label: str, entries: list[str], labels: set[str]) -> bool:
    """Whether a label such as `88` is a pair of cards, rather than a total among its neighbours."""
    if not re.fullmatch(r"([2-9]|10)\1", label):
        return False
    if any(cell in SPLITS for cell in entries):
        return True
    if label == "22":  # which follows 21 either way, so it is a pair only in the company of another
        return "33" in labels and "32" not in labels
    return str(int(label) - 1) not in labels


def _is_entry(cell: str) -> bool:
    return cell in BLANKS or cell in SPLITS or read_move(cell) is not None


def _count_moves(cells: list[str]) -> int:
    return sum(cell not in BLANKS and _is_entry(cell) for cell in cells)
