"""The moves in rows of text: a grid of hands by upcards, or one row for each situation."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import dropwhile, groupby, product, zip_longest

from sim import limits
from sim.errors import InputError
from sim.notes import log
from sim.strategy import Cell

from . import words
from .containers import too_many_cells
from .words import BLANKS, PAIR, Hands, Row


@dataclass
class Chart:
    name: str
    moves: dict[Cell, float] = field(default_factory=dict)  # the chance of hitting
    tied: set[Cell] = field(default_factory=set)  # where a Q-table values both moves alike
    is_q_table: bool = False
    is_array: bool = False
    tells_softness: bool = False


def parse(rows: Iterable[Row], name: str) -> Chart:
    parser = _Parser(Chart(name))
    kept = []
    for row in rows:
        parser.spend(len(row.cells) + 1)
        if any(row.cells):
            kept.append(row)
    kept = _with_hands_down(kept)
    parser.labels = {next(filter(None, row.cells)) for row in kept}
    for row in kept:
        parser.read(row)
    if not parser.chart.moves:
        raise InputError(
            f"{name} holds no moves; put hands down the side, upcards across, and H or S in each cell."
        )
    if parser.saw_casino_play:
        log.warning(
            "%s: only hit and stand exist here, so casino codes fall back and pair rows are passed over.",
            name,
        )
    return parser.chart


class _Parser:
    """Reads each row by the last header above it. Titles, legends and footers are passed over."""

    def __init__(self, chart: Chart) -> None:
        self.chart = chart
        self.labels: set[str] = set()  # the first cell of every row
        self.places: dict[Cell, str] = {}
        self.place = ""
        self.columns: dict[str, int] = {}  # under a header with one row for each situation
        self.upcards: list[range] = []  # under a grid's header
        self.section: str | None = None
        self.saw_casino_play = False
        self.cells_left = 2 * limits.CHART_CELLS  # each counts as it is read, and again as a move

    def spend(self, cells: int) -> None:
        self.cells_left -= cells
        if self.cells_left < 0:
            raise too_many_cells(self.chart.name)

    def read(self, row: Row) -> None:
        self.place = row.place
        self.chart.is_array |= row.from_array
        if section := words.section_named(" ".join(filter(None, row.cells))):
            self.section = section
        elif columns := _columns_named(row.cells):
            self.columns = columns
        elif self.columns:
            self._read_situation({name: "".join(row.cells[at : at + 1]) for name, at in self.columns.items()})
        else:
            self._read_grid_row(list(dropwhile(lambda cell: not cell, row.cells)))

    def _read_grid_row(self, cells: list[str]) -> None:
        # The label may have been split, as in `hard 16` or `A,7`, so it runs up to the first move.
        first = next((at for at, cell in enumerate(cells) if at and _is_entry(cell)), len(cells))
        label, entries = " ".join(cells[:first]), cells[first:]
        numbered = first == 2 and cells[0].isdigit()  # as pandas saves its index
        hands = words.read_hand(label) or (words.read_hand(cells[1]) if numbered else None)
        if not (hands and _moves_in(entries)) and self._read_header(cells):
            return
        if self.section == "pair" or hands is PAIR or _is_doubled(label, entries, self.labels):
            self.saw_casino_play |= _moves_in(entries) > 0
        elif hands and _moves_in(entries):
            self._read_moves(hands, entries)
        elif _moves_in(entries) > len(self.upcards) // 2 > 0:
            raise self._error(f"{label!r:.40} is not a hand followed by moves; write it as in hard 16,H,S")

    def _read_header(self, cells: list[str]) -> bool:
        """Take in the row's upcards, if it is a header."""
        runs = groupby(cells, lambda cell: words.read_upcards(cell) is not None)
        headings = max((list(run) for are_upcards, run in runs if are_upcards), key=len, default=[])
        # A title may hold a number or two as well.
        fewest = 1 if words.column_named(cells[0]) == "total" and not self.upcards else 3
        if len(set(headings)) < max(fewest, len(headings)):
            return False
        self.upcards = [upcards for cell in headings if (upcards := words.read_upcards(cell))]
        self.section = words.section_named(" ".join(cells[: cells.index(headings[0])])) or self.section
        return True

    def _read_moves(self, hands: Hands, entries: list[str]) -> None:
        columns: list[Iterable[int | None]] = [*self.upcards] or [[None]]
        if not self.upcards and _moves_in(entries) > 1:
            raise self._error(
                "no header above says which column is which upcard; add one, such as hand,2,3,4"
            )
        if len(entries) < len(columns) or _moves_in(entries[len(columns) :]):
            raise self._error(
                f"there are {_moves_in(entries)} moves for {len(columns)} columns; give one for each"
            )
        for upcards, cell in zip(columns, entries, strict=False):
            if cell not in BLANKS:
                self._record(hands, upcards, cell)

    def _read_situation(self, given: dict[str, str]) -> None:
        hands = words.read_hand(given["total"])
        holds_a_move = (
            _is_entry(given.get("move") or "?") or words.read_number(given.get("hit", "")) is not None
        )
        if hands is PAIR:
            self.saw_casino_play = True
        elif hands and any(cell for name, cell in given.items() if name != "total"):
            self._read_move_or_values(self._with_softness(hands, given), self._upcards_in(given), given)
        elif holds_a_move and given["move" if "move" in given else "hit"] not in BLANKS:
            raise self._error(f"{given['total']!r:.40} is not a hand; write its total, such as 16")

    def _with_softness(self, hands: Hands, given: dict[str, str]) -> Hands:
        if "soft" not in given:
            return hands
        if (soft := words.read_softness(given["soft"])) is None:
            raise self._error(
                f"{given['soft']!r:.40} doesn't say whether the hand is soft; write true or false"
            )
        return hands._replace(soft=soft)

    def _upcards_in(self, given: dict[str, str]) -> Iterable[int | None]:
        if not given.get("upcard"):
            return [None]
        if not (upcards := words.read_upcards(given["upcard"])):
            raise self._error(f"{given['upcard']!r:.40} is not an upcard; write its value, with the ace as 1")
        return upcards

    def _read_move_or_values(
        self, hands: Hands, upcards: Iterable[int | None], given: dict[str, str]
    ) -> None:
        if "move" in given:
            self._record(hands, upcards, given["move"])
            return
        stand, hit = (words.read_number(given.get(action, "0")) for action in ("stand", "hit"))
        if stand is None or hit is None or math.isnan(stand) or math.isnan(hit):
            raise self._error("the values of standing and hitting are not both numbers; give one for each")
        self.chart.is_q_table = True
        self._record(hands, upcards, "hit" if hit > stand else "stand", tied=hit == stand)

    def _record(self, hands: Hands, upcards: Iterable[int | None], text: str, tied: bool = False) -> None:
        soft = self.section == "soft" if hands.soft is None else hands.soft
        self.chart.tells_softness |= hands.soft is not None or self.section is not None
        self.saw_casino_play |= text in words.CASINO_CODES
        for total, upcard in product(hands.totals, upcards):
            self.spend(1)
            cell, move = Cell(total, soft, upcard), words.read_move(text, total, soft)
            if move is None:
                raise self._error(
                    f"{text!r:.40} is not a move; write H, S or a chance of hitting from 0 to 1"
                )
            if self.chart.moves.setdefault(cell, move) != move:
                raise self._error(
                    f"{cell} is also at {self.places[cell]}, with a different move; keep one of them"
                )
            self.places.setdefault(cell, self.place)
            if tied:
                self.chart.tied.add(cell)

    def _error(self, cause_and_mend: str) -> InputError:
        return InputError(f"{self.chart.name}, {self.place}: {cause_and_mend}.")


def _with_hands_down(rows: list[Row]) -> list[Row]:
    """The rows, turned about if a header near the top lists hard and soft hands across."""
    for first, row in enumerate(rows[:10]):
        if sum(bool(hands and hands.soft is not None) for hands in map(words.read_hand, row.cells)) > 3:
            columns = zip_longest(*(row.cells for row in rows[first:]), fillvalue="")
            return [Row(f"column {at}", list(cells)) for at, cells in enumerate(columns, 1) if any(cells)]
    return rows


def _columns_named(cells: list[str]) -> dict[str, int]:
    """Where each column is, if the row heads a table with one row for each situation."""
    columns: dict[str, int] = {}
    for at, cell in enumerate(cells):
        if (name := words.column_named(cell)) and (name not in columns or cell == name):
            columns[name] = at
    is_header = "total" in columns and ("move" in columns or {"stand", "hit"} & columns.keys())
    return columns if is_header else {}


def _is_entry(cell: str) -> bool:
    return cell in BLANKS or cell in words.SPLITS or words.read_move(cell) is not None


def _moves_in(cells: list[str]) -> int:
    return sum(cell not in BLANKS and _is_entry(cell) for cell in cells)


def _is_doubled(label: str, entries: list[str], labels: set[str]) -> bool:
    """Whether a label such as `88` is a pair of cards, rather than a total among its neighbours."""
    if not re.fullmatch(r"([2-9]|10)\1", label):
        return False
    if any(cell in words.SPLITS for cell in entries):
        return True
    # 22 follows 21 either way, so it is a pair only in the company of another.
    return "33" in labels and "32" not in labels if label == "22" else str(int(label) - 1) not in labels
