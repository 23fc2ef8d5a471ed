"""A hit/stand chart."""

from collections.abc import Iterator
from itertools import groupby

from sim.analyses.chart import Chart
from sim.policy.strategy import Cell
from sim.prose import counted
from sim.reports.sentences import percent
from sim.reports.sheet import Block, MoveSheet

MOST_UNMERGED_HANDS = 40
UPCARDS_TO_A_SHEET = 12


def blocks(chart: Chart) -> Iterator[Block]:
    whole = sheet(chart, merged=len(chart.hands) > MOST_UNMERGED_HANDS)
    for first in range(1, len(whole.columns), UPCARDS_TO_A_SHEET):
        span = slice(first, first + UPCARDS_TO_A_SHEET)
        yield MoveSheet(
            whole.title, ["hand", *whole.columns[span]], [[row[0], *row[span]] for row in whole.rows]
        )
    yield legend(chart)
    yield f"The dealer's edge against {chart.matchup.player.name} is {percent(chart.rates.dealer_edge, 4)}."


def sheet(chart: Chart, merged: bool) -> MoveSheet:
    """Hands down and upcards across. If `merged`, neighbouring hands that play alike share a row."""
    upcards = chart.upcards

    def likeness(hand: tuple[bool, int]) -> tuple[object, list[str]]:
        soft, total = hand
        return soft if merged else hand, [_entry(chart, Cell(total, soft, upcard)) for upcard in upcards]

    rows = []
    for (_, entries), run in groupby(chart.hands, likeness):
        (soft, first), *others = run
        totals = f"{first}-{others[-1][1]}" if others else str(first)
        rows.append(
            [f"{'soft' if soft else 'hard'} {totals}" if chart.matchup.rules.has_aces else totals, *entries]
        )
    return MoveSheet(chart.matchup.label, ["hand", *map(chart.heading, upcards)], rows)


def legend(chart: Chart) -> str:
    if not chart.moves:
        return "The player never has a choice to make."
    text = "H hits and S stands" + (", by the dealer's upcard." if chart.matchup.rules.has_upcard else ".")
    if any(0 < chance < 1 for chance in chart.moves.values()):
        text += " A percentage is the chance of hitting."
    return f"{text} * {varying_cells(chart)}" if chart.varies else text


def varying_cells(chart: Chart) -> str:
    shown = "best" if chart.matchup.player.decide is None else "commonest"
    cells = counted(len(chart.varies), "cell")
    return f"In {cells} the cards in hand change the move; the chart holds the {shown} move for the total."


def _entry(chart: Chart, cell: Cell) -> str:
    chance = chart.moves.get(cell, 0)
    move = f"{chance:.0%}" if 0 < chance < 1 else chart.move(cell)
    return f"{move}*" if cell in chart.varies else move
