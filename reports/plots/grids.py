"""Heat maps of the dealer's edge, such as players against dealers, or one rule against another."""

import math
import re

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.image import AxesImage

from sim.reports.plots import canvas
from sim.reports.plots.canvas import WIDTH, Plot, lines_in, wrapped
from sim.reports.sentences import percent

MOST_DOWN, MOST_ACROSS = 30, 12  # past these, cells lose their figures and only some are named
TO_A_BAND, MOST_BANDS = 4, 6


def edge_grid(title: str, edges: pd.DataFrame, caption: str) -> Plot:
    """A heat map, whose axes are named as the frame's are."""
    every_row, every_column = math.ceil(len(edges) / MOST_DOWN), math.ceil(edges.shape[1] / MOST_ACROSS)
    down = [wrapped(str(name), 18) for name in edges.index[::every_row]]
    across = [wrapped(str(name), 12, lines=5) for name in edges.columns[::every_column]]

    def draw(axes: Axes) -> None:
        image = _shade(axes, edges, _colour_limit(edges), with_figures=every_row == every_column == 1)
        axes.set_yticks(range(0, len(edges), every_row), down)
        axes.set_xticks(range(0, edges.shape[1], every_column), across, size=10)
        axes.set(xlabel=edges.columns.name, ylabel=edges.index.name)
        canvas.caption(axes, caption)
        axes.figure.colorbar(image, ax=axes, label="the dealer's edge", format=canvas.percentages())

    longest_down, longest_across = (
        max(len(line) for name in each for line in name.split("\n")) for each in (down, across)
    )
    width = 1.7 + 0.09 * longest_down + max(0.7, 0.085 * longest_across) * len(across)
    return Plot(title, draw, 0.8 + 0.2 * lines_in(across) + max(1.4, _height(down)), max(WIDTH, width))


def banded_grid(title: str, edges: pd.DataFrame, caption: str) -> Plot:
    """A heat map cut into bands of a few columns, one under another, so that it fits a narrow page."""
    if edges.shape[1] > TO_A_BAND * MOST_BANDS or len(edges) > MOST_DOWN:
        return edge_grid(title, edges, caption)
    parts = np.array_split(np.arange(edges.shape[1]), math.ceil(edges.shape[1] / TO_A_BAND))
    bands = [edges.iloc[:, part].dropna(how="all") for part in parts]
    names = [
        ([_stacked(name, 14) for name in band.index], [_stacked(name, 9) for name in band.columns])
        for band in bands
    ]
    heights = [_height(down) for down, _ in names]

    def draw(panel: Axes) -> None:
        each_axes = canvas.split_axes(panel, len(bands), 1, squeeze=False, height_ratios=heights)[:, 0]
        for axes, band, (down, across) in zip(each_axes, bands, names, strict=True):
            _shade(axes, band, _colour_limit(edges), with_figures=True)
            axes.set_yticks(range(len(down)), down, size=10)
            axes.set_xticks(range(len(across)), across, size=10)
            axes.set_xlim(-0.5, len(parts[0]) - 0.5)
            axes.xaxis.tick_top()
            axes.xaxis.set_label_position("top")
            axes.tick_params(length=0)
            axes.set(xlabel=edges.columns.name, ylabel=edges.index.name)
        canvas.footnote(each_axes[-1], caption)

    return Plot(title, draw, 0.6 + sum(heights) + sum(0.35 + 0.17 * lines_in(across) for _, across in names))


def _shade(axes: Axes, edges: pd.DataFrame, limit: float, with_figures: bool) -> AxesImage:
    for (row, column), edge in np.ndenumerate(edges.to_numpy() if with_figures else []):
        if not np.isnan(edge):
            figure = percent(edge, 1 + (limit < 0.05))
            axes.text(column, row, figure, ha="center", va="center", color="black", size=10)
    axes.tick_params(length=0)
    axes.spines[["bottom", "left"]].set_visible(False)
    # Only the paler colours, on which black figures stay clear even when a dark page inverts both.
    shades = ListedColormap(canvas.by_edge()(np.linspace(0.25, 0.75, 255)))
    return axes.imshow(edges.to_numpy(), cmap=shades, vmin=-limit, vmax=limit, aspect="auto")


def _colour_limit(edges: pd.DataFrame) -> float:
    return max(float(np.nanmax(abs(edges.to_numpy()))), 0.001)


def _height(names: list[str]) -> float:
    return (0.12 + 0.17 * lines_in(names)) * len(names)


def _stacked(name: object, width: int) -> str:
    """A name that may break after a hyphen, a colon or a slash, and before a suffix."""
    pieces = re.findall(r"\.?[^-:/.]*[-:/]?", wrapped(str(name), 40, lines=1))
    rows = [""]
    for piece in pieces:
        rows[-1:] = [rows[-1] + piece] if len(rows[-1] + piece) <= width else [rows[-1], piece]
    return "\n".join(wrapped(row, width, lines=5) for row in rows if row)
