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
from matplotlib.axes import Axes
from matplotlib.colors import Colormap, LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter

from sim.prose import printable

# Okabe and Ito's colours, which stay distinct under colour blindness. Blue is always good for the player.
PLAYER, DEALER, NEUTRAL, INK = "#0072B2", "#D55E00", "#BBBBBB", "#222222"
MOVE_COLOURS = {"H": "#F0B44C", "S": "#8CC8EE", "D": "#2FB592", "P": "#F7EF86", "R": "#D993B9"}
SERIES = list(zip([PLAYER, DEALER, "#009E73", "#CC79A7", "#E69F00", "#56B4E9", INK], "osD^vPX", strict=True))

WIDTH = 6.6  # inches: narrow enough for the text to be legible on a phone
DOTS_PER_INCH, MOST_DOTS = 200, 5000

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
_UNDATED = {"png": {"Software": None}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}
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


def render(plots: Sequence[Plot], file_format: str) -> bytes:
    """The plots as one picture, in PNG, SVG or PDF. It needs no display."""
    return picture_of(figure_of(plots), file_format)


def figure_of(plots: Sequence[Plot]) -> Figure:
    """The plots in a grid, on a figure that pyplot doesn't know of."""
    across = math.ceil(math.sqrt(len(plots)))
    down = math.ceil(len(plots) / across)
    width = max(plot.width for plot in plots)
    titles = [wrapped(plot.title.removesuffix("."), int(width * 9.2), lines=6) for plot in plots]
    height = max(plot.height for plot in plots) + 0.1 + 0.22 * lines_in(titles)
    with _styled():
        figure = _ShownInNotebooks(figsize=(across * width, down * height), layout="constrained")
        panels = figure.subfigures(down, across, squeeze=False).flat
        for plot, title, panel in zip(plots, titles, panels, strict=False):
            panel.suptitle(title, x=0.015, ha="left", fontsize=12, fontweight="bold")
            plot.draw(panel.subplots())
    return figure


def picture_of(figure: Figure, file_format: str) -> bytes:
    picture = io.BytesIO()
    dots = min(DOTS_PER_INCH, MOST_DOTS / max(figure.get_size_inches()))
    with _styled():  # ticks are made only now
        figure.savefig(picture, format=file_format, dpi=dots, metadata=_UNDATED[file_format])
    return picture.getvalue()


@contextmanager
def _styled() -> Iterator[None]:
    # Matplotlib's settings are global. Without the lock, one thread would save another's changes as the
    # user's own, and put them back last.
    with _styling, matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


def parted(axes: Axes, down: int, across: int, **options: Any) -> Any:
    """Several axes in the place of these."""
    panel = axes.figure
    axes.remove()
    return panel.subplots(down, across, **options)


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


def lines_in(labels: Sequence[str]) -> int:
    return max((label.count("\n") + 1 for label in labels), default=1)


def by_edge() -> Colormap:
    return LinearSegmentedColormap.from_list("edge", [PLAYER, "white", DEALER])


def percentages() -> FuncFormatter:
    return FuncFormatter(lambda fraction, _: f"{round(100 * fraction, 8):zg}%")


def legend_below(axes: Axes, entries: Mapping[str, Any], columns: int = 3) -> None:
    axes.figure.legend(list(entries.values()), list(entries), loc="outside lower center", ncols=columns)


def rows_named(axes: Axes, labels: Sequence[str]) -> None:
    """A row for each label, from the top down."""
    axes.set_yticks(range(len(labels)), labels)
    axes.set_ylim(len(labels) - 0.5, -0.5)
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)
