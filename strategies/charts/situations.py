"""Rows that each give one situation, and its move or the values of both moves."""

import math

from sim.inputs.numbers import read_number
from sim.strategies.charts.chart import Chart
from sim.strategies.charts.words import (
    PAIR,
    Hands,
    Row,
    column_named,
    read_hand,
    read_move,
    read_softness,
    read_upcards,
)

Columns = dict[str, int]  # where each is, by what it holds


def read_header(chart: Chart, row: Row) -> Columns:
    """The columns, if the row is a header."""
    columns: Columns = {}
    for at, cell in enumerate(row.cells):
        if (name := column_named(cell)) and (name not in columns or cell == name):
            columns[name] = at
    if "total" not in columns or not columns.keys() & {"move", "stand", "hit"}:
        return {}
    if "move" in columns or columns.keys() >= {"stand", "hit"}:
        return columns
    if "hit" in columns:  # on its own it is the chance of hitting
        return columns | {"move": columns["hit"]}
    raise chart.error(
        row.place, "there is a column for standing but none for hitting", "give both, or a move"
    )


def fits(row: Row, columns: Columns) -> bool:
    """Whether the row is meant as a situation, rather than a title or part of a grid."""
    if not columns or sum(cell in ("h", "s", "hit", "stand") for cell in row.cells) > 2:
        return False
    given = _given(row, columns)
    if read_hand(given["total"]):
        return any(cell for name, cell in given.items() if name != "total")
    if "move" in given:
        return read_move(given["move"]) is not None
    return read_number(given["hit"]) is not None


def read_row(chart: Chart, row: Row, columns: Columns, section: str | None) -> None:
    given = _given(row, columns)
    if read_hand(given["total"]) is PAIR:
        chart.has_casino_play = True
        return
    hands = _hands(chart, row.place, given).within(section)
    upcards = read_upcards(given["upcard"]) if given.get("upcard") else [None]
    if not upcards:
        raise chart.error(row.place, f"{given['upcard']!r:.40} is not an upcard", "write its value, or A")
    if "move" in given:
        chart.record(row.place, hands, upcards, given["move"])
        return
    stand, hit = read_number(given["stand"]), read_number(given["hit"])
    if stand is None or hit is None or math.isnan(stand) or math.isnan(hit):
        raise chart.error(row.place, "the values of the two moves are not both numbers", "give one for each")
    chart.is_q_table = True
    cells = chart.record(row.place, hands, upcards, "hit" if hit > stand else "stand")
    if hit == stand:
        chart.tied.update(cells)


def _hands(chart: Chart, place: str, given: dict[str, str]) -> Hands:
    hands = read_hand(given["total"])
    if hands is None:
        raise chart.error(place, f"{given['total']!r:.40} is not a hand", "write its total, such as 16")
    if "soft" not in given:
        return hands
    soft = read_softness(given["soft"])
    if soft is None:
        raise chart.error(
            place, f"{given['soft']!r:.40} doesn't say if the hand is soft", "write true or false"
        )
    return hands._replace(soft=soft)


def _given(row: Row, columns: Columns) -> dict[str, str]:
    return {name: row.cells[at] if at < len(row.cells) else "" for name, at in columns.items()}
