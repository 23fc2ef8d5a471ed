"""The style that every plot shares, and turning plots into a file's bytes."""

import io
import math
import re
import textwrap
import threading
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import QuadMesh
from matplotlib.colors import Colormap, LinearSegmentedColormap
from matplotlib.figure import Figure, SubFigure
from matplotlib.ticker import FuncFormatter, MaxNLocator

from sim.prose import printable, split_at_names

# Okabe and Ito's colours, which stay distinct under colour blindness. Blue is always good for the player.
PLAYER, DEALER, NEUTRAL, INK = "#0072B2", "#D55E00", "#BBBBBB", "#222222"
MOVE_COLOURS = {"H": "#F0B44C", "S": "#8CC8EE", "D": "#2FB592", "P": "#F7EF86", "R": "#D993B9"}
SERIES = list(zip([PLAYER, DEALER, "#009E73", "#CC79A7", "#E69F00", "#56B4E9", INK], "osD^vPX", strict=True))

WIDTH, NARROW = 6.6, 4.2  # inches. At the second, 10-point text is 11 pixels high on a phone
DOTS_ACROSS, MOST_DOTS = 1320, 5000  # for one plot, and for a whole picture
_LETTERS_TO_AN_INCH = 12.5  # at 10 points

_STYLE: dict[str, Any] = {
    "font.size": 11,
    "text.parse_math": False,  # so that a name such as $x$ stays text
    "text.color": INK,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "#E6E6E6",
    "legend.frameon": False,
    "legend.fontsize": 10,
    "svg.hashsalt": "sim",
}
# With no date, so that a seed gives the same file. Light compression takes half the time, for an eighth more.
_SAVING: dict[str, dict[str, Any]] = {
    "png": {"metadata": {"Software": None}, "pil_kwargs": {"compress_level": 3}},
    "svg": {"metadata": {"Date": None}},
    "pdf": {"metadata": {"CreationDate": None}},
}
_styling = threading.Lock()


class Plot(NamedTuple):
    title: str  # states the finding
    draw: Callable[[Axes], None]
    height: float = 3.4  # inches, without the title
    width: float = WIDTH


class _ShownInNotebooks(Figure):
    """Jupyter draws a plain figure only once pyplot has been used."""

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        return picture_of(self, "png"), {"width": round(100 * self.get_figwidth())}


def narrowed(plot: Plot) -> Plot:
    """The plot at a phone's width, and taller for its legend. A plot that asks for more width keeps it."""
    return plot._replace(width=NARROW, height=plot.height + 0.3) if plot.width == WIDTH else plot


def render(plots: Sequence[Plot], file_format: str) -> bytes:
    """The plots as one picture, in PNG, SVG or PDF. It needs no display."""
    return picture_of(figure_of(plots), file_format)


def figure_of(plots: Sequence[Plot]) -> Figure:
    """The plots in a grid, on a figure that pyplot doesn't know of."""
    across = math.ceil(math.sqrt(len(plots)))
    down = math.ceil(len(plots) / across)
    width = max(plot.width for plot in plots)
    titles = [wrapped(_quoted(plot.title).removesuffix("."), int(width * 9), lines=8) for plot in plots]
    height = max(plot.height for plot in plots) + 0.1 + 0.22 * lines_in(titles)
    with _styled():
        figure = _ShownInNotebooks(figsize=(across * width, down * height), layout="constrained")
        panels = figure.subfigures(down, across, squeeze=False).flat
        for plot, title, panel in zip(plots, titles, panels, strict=False):
            panel.suptitle(title, x=0.015, ha="left", fontsize=12, fontweight="bold")
            plot.draw(panel.subplots())
    return figure


def draw_in(axes: Axes, plot: Plot) -> None:
    """Draw in a user's axes, and leave the rest of that figure as it is."""
    with _styled():
        title = wrapped(
            _quoted(plot.title).removesuffix("."), max(20, _letters_across(axes) * 3 // 4), lines=8
        )
        plot.draw(axes)
        under = axes.get_title("left")  # any caption
        axes.set_title(f"{title}\n{under}".strip(), loc="left", size=10)


def _has_own_panel(axes: Axes) -> bool:
    """Whether `figure_of` made them, so that all around them is the plot's to use."""
    return isinstance(axes.figure, SubFigure) and isinstance(axes.figure.figure, _ShownInNotebooks)


def picture_of(figure: Figure, file_format: str) -> bytes:
    picture = io.BytesIO()
    dots = min(DOTS_ACROSS / min(WIDTH, figure.get_figwidth()), MOST_DOTS / max(figure.get_size_inches()))
    with _styled():  # ticks are made only now
        figure.savefig(picture, format=file_format, dpi=dots, **_SAVING[file_format])
    return picture.getvalue()


@contextmanager
def _styled() -> Iterator[None]:
    # Matplotlib's settings are global. Without the lock, one thread would save another's changes as the
    # user's own, and put them back last.
    with _styling, matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


def _quoted(text: str) -> str:
    return "".join(
        f"\u201c{part}\u201d" if number % 2 else part for number, part in enumerate(split_at_names(text))
    )


def _letters_across(axes: Axes) -> int:
    """How many letters fit across the whole plot."""
    dots = axes.figure.bbox.width if _has_own_panel(axes) else 1.2 * axes.bbox.width
    return max(36, int(_LETTERS_TO_AN_INCH * dots / axes.figure.dpi))


def caption(axes: Axes, text: str) -> None:
    """Write a line under the title."""
    axes.set_title(wrapped(text, _letters_across(axes) - 16), loc="left", size=10)


def footnote(axes: Axes, text: str) -> None:
    text = wrapped(text, _letters_across(axes), lines=4)
    if _has_own_panel(axes):
        axes.figure.supxlabel(text, x=0.015, ha="left", size=10)
    else:
        axes.set_xlabel(f"{axes.get_xlabel()}\n{text}".strip())


def label_below(axes: Axes, text: str) -> None:
    """Label the x axis under bars, wrapped to the room that their names leave."""
    axes.set_xlabel(wrapped(text, _letters_across(axes) - 28, lines=4))


def split_axes(axes: Axes, down: int, across: int, **options: Any) -> Any:
    """Several axes in the place of these. A user's own axes stay, as the first of them."""
    panel = axes.figure
    if _has_own_panel(axes):
        axes.remove()
        return panel.subplots(down, across, **options)
    (left, bottom), (right, top) = axes.get_position().get_points()
    place = axes.get_subplotspec() or panel.add_gridspec(left=left, bottom=bottom, right=right, top=top)[0]
    ratios = {key: options.get(key) for key in ("height_ratios", "width_ratios")}
    grid = place.subgridspec(down, across, **ratios)
    first, *others = (grid[number] for number in range(down * across))
    axes.set_subplotspec(first)
    shared = {key: axes for key in ("sharex", "sharey") if options.get(key)}
    parts = np.array([axes, *(panel.add_subplot(each, **shared) for each in others)])
    return parts if options.get("squeeze", True) else parts.reshape(down, across)


def in_3d(axes: Axes) -> Any:
    """Axes for a surface, in the place of these."""
    if _has_own_panel(axes):
        return split_axes(axes, 1, 1, subplot_kw={"projection": "3d"})
    if axes.name == "3d":
        return axes
    axes.set_axis_off()
    return axes.inset_axes((0, 0, 1, 1), projection="3d")


def wrapped(text: str, width: int = 24, lines: int = 3) -> str:
    """The text on a few short lines. A long name loses its path first, and then its middle."""
    text = re.sub(r"[^\s(]{30,}", lambda name: re.split(r"[:/\\](?=\w)", name[0])[-1], printable(text))
    # Names may break after an underscore.
    rows = textwrap.wrap(text.replace("_", "_ "), width, break_on_hyphens=False)
    if len(rows) > lines:
        del rows[lines // 2 : lines // 2 - lines]
        rows[lines // 2] = f"...{rows[lines // 2]}"
    return "\n".join(rows).replace("_ ", "_")


def label_beside(axes: Axes, x: float, y: float, text: str, size: int = 11) -> None:
    axes.annotate(text, (x, y), (4, 0), textcoords="offset points", va="center", size=size)


def leave_room(axes: Axes, ends: Sequence[float]) -> None:
    """Set the x axis for bars that end at `ends`, with room for a figure on the right of each."""
    low, high = min(ends), max(*ends, min(ends) + 1e-6)
    room = 0.55 if _letters_across(axes) < 60 else 0.25
    axes.set_xlim(low - 0.03 * (high - low), high + room * (high - low))
    axes.locator_params(axis="x", nbins=3 if room > 0.5 else 6)
    axes.xaxis.set_major_formatter(percentages())


def lines_in(labels: Sequence[str]) -> int:
    return max((label.count("\n") + 1 for label in labels), default=1)


def by_edge() -> Colormap:
    return LinearSegmentedColormap.from_list("edge", [PLAYER, "white", DEALER])


def percentages() -> FuncFormatter:
    return FuncFormatter(lambda fraction, _: f"{round(100 * fraction, 8):zg}%")


def percent_axis(axes: Axes, label: str) -> None:
    """Make the y axis one of percentages, with grid lines."""
    axes.grid(axis="y")
    axes.set_ylabel(label)
    axes.yaxis.set_major_formatter(percentages())


def round_ticks(most: int = 10, integer: bool = True) -> MaxNLocator:
    """Ticks that are 1, 2, 5, 10 and so on apart."""
    return MaxNLocator(most, integer=integer, steps=[1, 2, 5, 10])


def short_numbers() -> FuncFormatter:
    """A formatter that writes 10k and 1M."""

    def short(number: float, _: object) -> str:
        thousands = min(4, int(math.log10(max(1, number))) // 3)
        return f"{number / 1000**thousands:g}{' kMBT'[thousands]}".strip()

    return FuncFormatter(short)


def legend_below(axes: Axes, entries: Mapping[str, Any], columns: int = 3) -> None:
    room = _letters_across(axes) - 7  # less a key
    names = [wrapped(name, room) for name in entries]
    if not _has_own_panel(axes):
        is_full = any(isinstance(each, QuadMesh) for each in axes.collections)  # as a chart's cells are
        beside: dict[str, Any] = {"loc": "upper left", "bbox_to_anchor": (1, 1)} if is_full else {}
        axes.legend(list(entries.values()), names, fontsize=8, **beside)
        return
    columns = max(1, min(columns, (room + 7) // (max(map(len, names), default=0) + 7)))
    axes.figure.legend(
        list(entries.values()), names, loc="outside lower center", ncols=columns, columnspacing=1.2
    )


def rows_named(axes: Axes, labels: Sequence[str]) -> None:
    """A row for each label, from the top down."""
    axes.set_yticks(range(len(labels)), labels)
    axes.set_ylim(len(labels) - 0.5, -0.5)
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)
