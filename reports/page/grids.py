"""Charts of moves as the page shows them: each grid with its columns labelled and a key of its own."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from sim.analyses.chart import Chart, code_of
from sim.game.moves import Moves
from sim.game.rules import Rules
from sim.game.view import column_heading
from sim.reports.sheet import MoveSheet
from sim.reports.sheets import chart

COLUMNS_TO_A_SHEET = 10  # which fit on a phone


def chart_grids(grid: Chart) -> list[MoveSheet]:
    meanings = _meanings(moves for play in grid.entries.values() for moves in play)
    star = "some hands differ: see the exceptions below"
    sheets = chart.narrow_grids(grid, COLUMNS_TO_A_SHEET, merged=True)
    return [_explained(sheet, grid.matchup.rules, meanings, star) for sheet in sheets]


def _meanings(plays: Iterable[Moves]) -> dict[str, str]:
    """What each code says, such as `Dh`: double if allowed, or else hit."""
    return {
        code_of(moves): " if allowed, or else ".join(map(str, moves))
        for moves in sorted(set(plays), key=lambda moves: (len(moves), code_of(moves)))
    }


def _explained(sheet: MoveSheet, rules: Rules, meanings: Mapping[str, str], star: str) -> MoveSheet:
    cells = {cell for row in sheet.rows for cell in row[1:]}
    key = {code: meaning for code, meaning in meanings.items() if cells & {code, f"{code}*"}}
    if any(cell.endswith("*") for cell in cells):
        key["*"] = star
    return replace(sheet, across=column_heading(rules), key=key)
