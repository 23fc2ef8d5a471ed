"""A count's card as one page, which fits both A4 and US Letter."""

import math
from itertools import groupby
from textwrap import wrap
from typing import NamedTuple

from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from sim.analyses.strategy_card import StrategyCard
from sim.prose import printable
from sim.reports.plots.canvas import INK, MOVE_COLOURS, Plot
from sim.reports.sheets.strategy_card import GridRow, facts, grid_rows, legend, lines_of, title

# Lengths are in points, of which an inch has 72.
WIDTH, MOST_HEIGHT, MARGINS = 530, 685, 10
TEXT_SIZE, LARGEST_CELL_TEXT, HEADING_WIDTH = 8.5, 11, 58
# As multiples of the size of the text.
LETTER, CELL_LETTER, LINE, ROW_PADDING = 0.55, 0.68, 1.25, 0.4


class _Line(NamedTuple):
    """A row of the grid, or the headings above one kind of hand. Each cell is a list of lines of text."""

    label: str
    cells: list[list[str]]
    is_heading: bool = False

    @property
    def height(self) -> float:
        return LINE * max(1, *map(len, self.cells)) + ROW_PADDING * (1 + self.is_heading)


class _Layout(NamedTuple):
    """The grid in panels side by side. Its lengths are multiples of the size of its text."""

    panels: list[list[_Line]]
    label_width: float
    cell_width: float

    @property
    def height(self) -> float:
        return max(sum(line.height for line in panel) for panel in self.panels)

    def text_size(self, room: float) -> float:
        width = self.label_width + self.cell_width * len(self.panels[0][0].cells)
        return min(LARGEST_CELL_TEXT, WIDTH / len(self.panels) / width, room / self.height)


def card_page(card: StrategyCard) -> Plot:
    above = {heading: _wrapped(text, WIDTH - HEADING_WIDTH) for heading, text in facts(card).items()}
    below = _wrapped(legend(card), WIDTH)
    words_height = TEXT_SIZE * sum(LINE * len(each) + ROW_PADDING for each in (*above.values(), below, ""))
    room, rows = max(MOST_HEIGHT - words_height, 200), grid_rows(card)
    layouts = [_layout(card, rows, panels, width) for panels in (1, 2, 3) for width in (20, 10, 6, 1) if rows]
    layout = max(layouts, key=lambda each: each.text_size(room), default=None)
    height = words_height + (layout.height * layout.text_size(room) if layout else 0)

    def draw(axes: Axes) -> None:
        axes.set(xlim=(0, WIDTH), ylim=(height, 0))
        axes.set_axis_off()
        top = 0.0
        for heading, lines in above.items():
            _write(axes, 0, top, [heading], weight="bold")
            top = _write(axes, HEADING_WIDTH, top, lines)
        if layout:
            size = layout.text_size(room)
            for number, panel in enumerate(layout.panels):
                _draw_panel(axes, layout, panel, number, top, size)
            top += (layout.height + ROW_PADDING) * size
        _write(axes, 0, top, below)

    return Plot(title(card), draw, (height + MARGINS) / 72, (WIDTH + MARGINS) / 72)


def _layout(card: StrategyCard, rows: list[GridRow], panels: int, letters: int) -> _Layout:
    """With cells that are broken into lines of about so many letters."""
    headings, each = [card.heading(column).split() for column in card.columns], math.ceil(len(rows) / panels)
    parts = []
    for first in range(0, len(rows), each):
        lines = []
        for kind, alike in groupby(rows[first : first + each], lambda row: row.kind):
            lines.append(_Line(kind, headings, is_heading=True))
            lines += [_Line(row.hand, [lines_of(cell, letters) for cell in row.cells]) for row in alike]
        parts.append(lines)
    lines = [line for part in parts for line in part]
    longest_cell = max(len(text) for line in lines for cell in line.cells for text in cell)
    longest_label = max(len(line.label) for line in lines)
    return _Layout(parts, LETTER * longest_label + 1.5, CELL_LETTER * longest_cell + 0.5)


def _draw_panel(
    axes: Axes, layout: _Layout, panel: list[_Line], number: int, top: float, size: float
) -> None:
    panel_width, label_width = WIDTH / len(layout.panels), layout.label_width * size
    left, width = number * panel_width + label_width, (panel_width - label_width) / len(panel[0].cells)
    for line in panel:
        height, weight = line.height * size, "bold" if line.is_heading else "normal"
        middle = top + height * (0.6 if line.is_heading else 0.52)
        axes.text(left - 4, middle, line.label, ha="right", va="center", size=size, weight=weight)
        for at, cell in enumerate(line.cells):
            text, x = "\n".join(cell), left + at * width
            if cell and not line.is_heading:
                _shade(axes, cell, x, top, width, height)
            weight = "bold" if line.is_heading or _has_index(text) else "normal"
            axes.text(x + width / 2, middle, text, ha="center", va="center", size=size, weight=weight)
        top += height


def _shade(axes: Axes, cell: list[str], x: float, y: float, width: float, height: float) -> None:
    """Each move's colour lies behind it. An index also gets a frame, which shows in black and white."""
    depth = (height - 1) / len(cell)
    for number, line in enumerate(cell):
        left, steps = x + 0.5, line.removesuffix("/").split("/")
        for step in steps:
            band = (width - 1) * (len(step) + 1) / (len("".join(steps)) + len(steps))
            axes.add_artist(
                Rectangle((left, y + 0.5 + number * depth), band, depth, fc=MOVE_COLOURS[step[0]])
            )
            left += band
    if _has_index("".join(cell)):
        frame = Rectangle((x + 0.8, y + 0.8), width - 1.6, height - 1.6, fill=False, ec=INK, lw=0.9)
        axes.add_artist(frame)


def _has_index(cell: str) -> bool:
    return any(letter.isdigit() for letter in cell)


def _write(axes: Axes, x: float, y: float, lines: list[str], weight: str = "normal") -> float:
    """Write a paragraph, and give the height at which the next one starts."""
    for number, line in enumerate(lines, 1):
        axes.text(x, y + TEXT_SIZE * (LINE * number - 0.3), line, size=TEXT_SIZE, weight=weight)
    return y + TEXT_SIZE * (LINE * len(lines) + ROW_PADDING)


def _wrapped(text: str, width: float) -> list[str]:
    return wrap(printable(text), int(width / (LETTER * TEXT_SIZE)), break_on_hyphens=False)
