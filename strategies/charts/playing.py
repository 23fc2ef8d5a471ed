"""Playing by a chart, including the hands that it leaves unsaid."""

from collections.abc import Iterator
from functools import cached_property

from sim.errors import InputError
from sim.game.machine import Seat
from sim.game.rules import Rules
from sim.policy.strategy import Cell, Kind, Strategy
from sim.strategies.charts.chart import Chart
from sim.strategies.charts.containers import HOW_TO_INDEX

ACE_AS_ELEVEN = 11


def as_strategy(chart: Chart, seat: Seat) -> Strategy:
    reader = _Reader(chart)
    if reader.needs_upcard and seat == "dealer":
        raise InputError(f"{chart.name} depends on the upcard, which only a player sees; give it one column.")
    looks_at: tuple[str, ...] = ("total", "soft", "highest_card")
    if reader.upcards and seat == "player":
        looks_at += ("upcard",)
    undecided = reader.is_undecided if chart.is_q_table else None
    return Strategy(
        chart.name,
        Kind.CHART,
        reader.decide,
        looks_at,
        reader.needs_upcard,
        undecided=undecided,
        notes_on=reader.doubts,
    )


class _Reader:
    def __init__(self, chart: Chart) -> None:
        self.chart = chart
        self.upcards = {cell.upcard for cell in chart.moves if cell.upcard}
        self.rows: dict[bool, dict[int, dict[int | None, float]]] = {False: {}, True: {}}  # by softness
        for cell, move in chart.moves.items():
            self.rows[cell.soft].setdefault(cell.total, {})[cell.upcard] = move

    @cached_property
    def needs_upcard(self) -> bool:
        if self.chart.is_q_table:  # its gaps stand, so the upcard matters even if all that it holds agrees
            return bool(self.upcards)
        return any(len(set(row.values())) > 1 for rows in self.rows.values() for row in rows.values())

    def decide(self, total: int, soft: bool, highest_card: int, upcard: int | None = None) -> float:
        chart, cell = self.chart, self._cell(total, soft, highest_card, upcard)
        if cell in chart.moves:
            return chart.moves[cell]
        rows = self.rows[cell.soft]
        row = rows.get(total, {})
        if row and (None in row or upcard is None):
            return row.get(None, max(row.values()))
        if chart.is_array:
            raise InputError(f"{chart.name}: {cell} is out of range; {HOW_TO_INDEX}.")
        if chart.is_q_table:
            return 0.0  # as argmax does with a state that was never visited
        if rows and total > max(rows) and set(rows[max(rows)].values()) == {0}:
            return 0.0
        if rows and total < min(rows) and set(rows[min(rows)].values()) == {1}:
            return 1.0
        raise InputError(
            f"{chart.name}: {cell if row else cell._replace(upcard=None)} is missing; add its move."
        )

    def is_undecided(self, total: int, soft: bool, highest_card: int, upcard: int | None) -> bool:
        cell = self._cell(total, soft, highest_card, upcard)
        return cell in self.chart.tied or cell not in self.chart.moves

    def doubts(self, rules: Rules) -> Iterator[str]:
        """Signs that the chart was made for another game. If it can only be keyed wrongly, it is refused."""
        name, highest = self.chart.name, max(ACE_AS_ELEVEN, rules.cards[-1])
        decided = self.chart.moves.keys() - self.chart.tied
        strays = sum(
            cell.total > 2 * rules.target + highest or (cell.upcard or 0) > highest for cell in decided
        )
        if self.chart.is_q_table and strays > len(decided) / 4:
            raise InputError(
                f"{name} is full of states that can't arise; key it by (total, upcard, usable ace)."
            )
        if any(cell.soft for cell in decided) and not rules.has_aces:
            yield f"{name} has soft hands, which {rules.name} lacks; for Gymnasium, add --rules gymnasium."
        if rules.has_aces and not self.chart.tells_softness:
            yield f"{name} has no soft hands, so they are played by their totals as hard ones are."
        lowest = min((cell.total for cell in decided), default=0)
        if self.chart.is_q_table and lowest > rules.target // 2:
            yield f"{name} has no values below a total of {lowest}, so it stands there; add any hits."

    def _cell(self, total: int, soft: bool, highest_card: int, upcard: int | None) -> Cell:
        # Some people write the ace as 11, and some games have an 11 that people call the ace.
        if (
            upcard == 1
            and 1 not in self.upcards
            and ACE_AS_ELEVEN in self.upcards
            and highest_card < ACE_AS_ELEVEN
        ):
            upcard = ACE_AS_ELEVEN
        elif upcard == ACE_AS_ELEVEN and upcard not in self.upcards and 1 in self.upcards:
            upcard = 1
        return Cell(total, soft and self.chart.tells_softness, upcard if self.upcards else None)
