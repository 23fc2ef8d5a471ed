"""Playing by a chart, including the hands that it leaves unsaid."""

from sim.errors import InputError
from sim.game import Seat
from sim.strategy import Cell, Strategy

from .containers import HOW_TO_INDEX
from .parser import Chart


def as_strategy(chart: Chart, seat: Seat) -> Strategy:
    rows: dict[tuple[bool, int], dict[int | None, float]] = {}
    for cell, move in chart.moves.items():
        rows.setdefault((cell.soft, cell.total), {})[cell.upcard] = move
    upcards = {cell.upcard for cell in chart.moves}
    needs_upcard = any(len(set(row.values())) > 1 for row in rows.values())
    # A Q-table's gaps stand, so it depends on the upcard even if all that it holds agrees.
    needs_upcard |= chart.is_q_table and upcards != {None}
    if needs_upcard and seat == "dealer":
        raise InputError(
            f"{chart.name} depends on the upcard, which only a player sees; give a dealer one column."
        )
    ends = {
        soft: (min(totals), max(totals))
        for soft in (False, True)
        if (totals := [total for is_soft, total in rows if is_soft == soft])
    }

    def cell_for(total: int, soft: bool, highest_card: int, upcard: int | None) -> Cell:
        if upcard not in upcards and upcard is not None:
            # Some people write the ace as 11, and some games have an 11 that people call the ace.
            ace = {1: 11 if highest_card < 11 else 1, 11: 1}.get(upcard)
            upcard = ace if ace in upcards else upcard
        return Cell(total, soft and chart.tells_softness, None if upcards == {None} else upcard)

    def decide(total: int, soft: bool, highest_card: int, upcard: int | None = None) -> float:
        cell = cell_for(total, soft, highest_card, upcard)
        if cell in chart.moves:
            return chart.moves[cell]
        row = rows.get((cell.soft, total), {})
        if row and (None in row or upcard is None):
            return row.get(None, max(row.values()))
        if chart.is_array:
            raise InputError(f"{chart.name}: {cell} is out of range; {HOW_TO_INDEX}.")
        if chart.is_q_table:
            return 0.0  # as argmax does with a state that was never visited
        if cell.soft in ends:
            bottom, top = ends[cell.soft]
            if total > top and set(rows[cell.soft, top].values()) == {0}:
                return 0.0
            if total < bottom and set(rows[cell.soft, bottom].values()) == {1}:
                return 1.0
        missing = cell if row else cell._replace(upcard=None)
        raise InputError(f"{chart.name}: {missing} is missing; add a move for it.")

    def undecided(total: int, soft: bool, highest_card: int, upcard: int | None) -> bool:
        cell = cell_for(total, soft, highest_card, upcard)
        return cell in chart.tied or cell not in chart.moves

    looks_at = ("total", "soft", "highest_card", *["upcard"] * (upcards != {None} and seat == "player"))
    return Strategy(
        chart.name, decide, looks_at, needs_upcard, undecided=undecided if chart.is_q_table else None
    )
