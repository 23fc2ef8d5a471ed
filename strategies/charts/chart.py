"""What has been read of a chart or Q-table."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import product

from sim import limits
from sim.errors import InputError
from sim.policy.strategy import Cell
from sim.strategies.charts.words import CASINO_CODES, Hands, read_move


@dataclass
class Chart:
    name: str
    moves: dict[Cell, float] = field(default_factory=dict)  # the chance of hitting
    places: dict[Cell, str] = field(default_factory=dict)
    tied: set[Cell] = field(default_factory=set)  # where a Q-table values both moves alike
    is_q_table: bool = False
    is_array: bool = False
    tells_softness: bool = False
    has_casino_play: bool = False
    recorded: int = 0

    def record(self, place: str, hands: Hands, upcards: Iterable[int | None], text: str) -> list[Cell]:
        """Take in one written move, and give the cells that it covers."""
        cells = [Cell(total, bool(hands.soft), upcard) for total, upcard in product(hands.totals, upcards)]
        self.recorded += len(cells)
        if self.recorded > limits.CHART_CELLS:
            raise too_many_cells(self.name)
        self.tells_softness |= hands.soft is not None
        self.has_casino_play |= text in CASINO_CODES
        for cell in cells:
            move = read_move(text, cell.total, cell.soft)
            if move is None:
                raise self.error(place, f"{text!r:.40} is not a move", "write H, S or a chance from 0 to 1")
            earlier = self.places.setdefault(cell, place)
            if self.moves.setdefault(cell, move) != move:
                raise self.error(
                    place, f"{cell} is also at {earlier}, with a different move", "keep just one"
                )
        return cells

    def error(self, place: str, cause: str, mend: str) -> InputError:
        return InputError(f"{self.name}, {place}: {cause}; {mend}.")


def too_many_cells(name: str) -> InputError:
    return InputError(f"{name} is past the limit of {limits.CHART_CELLS:,} cells; keep only the chart.")
