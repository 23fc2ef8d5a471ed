"""Charts of moves as the page shows them: each grid with its columns labelled and a key of its own."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from sim.analyses.chart import Chart
from sim.analyses.strategy_card import CellPlay, StrategyCard, spelled_play
from sim.game.moves import HIT, SPLIT, STAND
from sim.game.rules import Rules
from sim.game.view import column_heading
from sim.policy.counts import Index
from sim.prose import set_off
from sim.reports.sheet import MoveSheet
from sim.reports.sheets import chart
from sim.reports.sheets.strategy_card import grid_rows
from sim.stats.results import grouped

COLUMNS_TO_A_SHEET = 10  # which fit on a phone


def chart_grids(grid: Chart) -> Iterator[MoveSheet]:
    meanings = _meanings(moves for play in grid.plays.values() for moves in play)
    for sheet in chart.narrow_grids(grid, COLUMNS_TO_A_SHEET, merged=True):
        yield _explained(sheet, grid.matchup.rules, meanings, star="some hands differ: see the exceptions")


def card_grids(card: StrategyCard) -> Iterator[MoveSheet]:
    """A counter's chart. To fit a phone, an index play shows as a star and its move just after a shuffle."""
    plays = {play for row in card.plays.values() for play in row.values()}
    level = card.count.after(card.matchup.rules, []).level
    usual = {play: _moves_at(level, play) for play in plays}
    shortened = {
        spelled_play(play): spelled_play(moves) + "*" * (moves != play) for play, moves in usual.items()
    }
    meanings, headings = _meanings(usual.values()), [card.heading(column) for column in card.columns]
    for rows in grouped(grid_rows(card), lambda row: row.kind):
        title = f"The counter's moves in {set_off(card.matchup.game)}: {rows[0].kind}"
        width = math.ceil(len(headings) / math.ceil(len(headings) / COLUMNS_TO_A_SHEET))
        for first in range(0, len(headings), width):
            part = slice(first, first + width)
            cells = [[row.hand, *(shortened.get(cell, "") for cell in row.cells[part])] for row in rows]
            sheet = MoveSheet(title, ["hand", *headings[part]], cells)
            yield _explained(
                sheet, card.matchup.rules, meanings, star="changes with the count: see the index plays"
            )


def _moves_at(level: int, play: CellPlay) -> CellPlay:
    """The play without its indices, at one level of the count."""
    if not any(isinstance(step, Index) for step in play):
        return play
    moves = []
    for step in play:
        if not isinstance(step, Index) or step.holds(level):
            moves.append(step.move if isinstance(step, Index) else step)
            if moves[-1] in (HIT, STAND, SPLIT):  # as in any chart, these name no second choice
                break
    return tuple(moves)


def _meanings(plays: Iterable[CellPlay]) -> dict[str, str]:
    """What each code says, such as `Dh`: double if allowed, or else hit."""
    return {
        spelled_play(play): " if allowed, or else ".join(map(str, play))
        for play in sorted(set(plays), key=lambda play: (len(play), spelled_play(play)))
    }


def _explained(sheet: MoveSheet, rules: Rules, meanings: Mapping[str, str], star: str) -> MoveSheet:
    cells = {cell for row in sheet.rows for cell in row[1:]}
    key = {code: meaning for code, meaning in meanings.items() if cells & {code, f"{code}*"}}
    if any(cell.endswith("*") for cell in cells):
        key["*"] = star
    return replace(sheet, across=column_heading(rules), key=key)
