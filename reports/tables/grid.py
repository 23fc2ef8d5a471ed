"""A hit/stand chart."""

from collections.abc import Iterator
from itertools import groupby

from sim.analyses.grid import Grid
from sim.prose import counted
from sim.strategy import Cell

from ..sentences import percent
from ..sheet import Block, MoveSheet

MOST_UNMERGED_HANDS = 40
UPCARDS_TO_A_SHEET = 12


def blocks(grid: Grid) -> Iterator[Block]:
    whole = sheet(grid, merged=len(grid.hands) > MOST_UNMERGED_HANDS)
    for first in range(1, len(whole.columns), UPCARDS_TO_A_SHEET):
        span = slice(first, first + UPCARDS_TO_A_SHEET)
        yield MoveSheet(
            whole.title, ["hand", *whole.columns[span]], [[row[0], *row[span]] for row in whole.rows]
        )
    yield legend(grid)
    yield f"The dealer's edge against {grid.matchup.player.name} is {percent(grid.rates.dealer_edge, 4)}."


def sheet(grid: Grid, merged: bool) -> MoveSheet:
    """Hands down and upcards across. If `merged`, neighbouring hands that play alike share a row."""
    upcards = grid.upcards

    def likeness(hand: tuple[bool, int]) -> tuple[object, list[str]]:
        soft, total = hand
        return soft if merged else hand, [_entry(grid, Cell(total, soft, upcard)) for upcard in upcards]

    rows = []
    for (_, entries), run in groupby(grid.hands, likeness):
        (soft, first), *others = run
        totals = f"{first}-{others[-1][1]}" if others else str(first)
        rows.append(
            [f"{'soft' if soft else 'hard'} {totals}" if grid.matchup.rules.has_aces else totals, *entries]
        )
    return MoveSheet(grid.matchup.label, ["hand", *map(grid.heading, upcards)], rows)


def legend(grid: Grid) -> str:
    if not grid.moves:
        return "The player never has a choice to make."
    text = "H hits and S stands" + (", by the dealer's upcard." if grid.matchup.rules.has_upcard else ".")
    if any(0 < chance < 1 for chance in grid.moves.values()):
        text += " A percentage is the chance of hitting."
    return f"{text} * {varying_cells(grid)}" if grid.varies else text


def varying_cells(grid: Grid) -> str:
    shown = "best" if grid.matchup.player.decide is None else "commonest"
    cells = counted(len(grid.varies), "cell")
    return f"In {cells} the cards in hand change the move; the chart holds the {shown} move for the total."


def _entry(grid: Grid, cell: Cell) -> str:
    chance = grid.moves.get(cell, 0)
    move = f"{chance:.0%}" if 0 < chance < 1 else grid.move(cell)
    return f"{move}*" if cell in grid.varies else move
