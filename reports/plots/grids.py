"""The dealer's edge over two things at once."""

import math

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from sim.reports.plots.canvas import INK, WIDTH, Plot, by_edge, lines_in, percentages, wrapped
from sim.reports.sentences import percent

MOST_DOWN, MOST_ACROSS = 30, 12  # past these, cells lose their figures and only some are named


def edge_grid(title: str, edges: pd.DataFrame, caption: str) -> Plot:
    """A heat map, whose axes are named as the frame's are."""
    every_row, every_column = math.ceil(len(edges) / MOST_DOWN), math.ceil(edges.shape[1] / MOST_ACROSS)
    down = [wrapped(str(name), 18) for name in edges.index[::every_row]]
    across = [wrapped(str(name), 12, lines=5) for name in edges.columns[::every_column]]

    def draw(axes: Axes) -> None:
        reach = max(float(np.nanmax(abs(edges.to_numpy()))), 0.001)
        image = axes.imshow(edges.to_numpy(), cmap=by_edge(), vmin=-reach, vmax=reach, aspect="auto")
        for (row, column), edge in np.ndenumerate(edges.to_numpy() if every_row == every_column == 1 else []):
            if not np.isnan(edge):
                ink = "white" if abs(edge) > 0.75 * reach else INK
                axes.text(column, row, percent(edge, 1 + (reach < 0.05)), ha="center", va="center", color=ink)
        axes.set_yticks(range(0, len(edges), every_row), down)
        axes.set_xticks(range(0, edges.shape[1], every_column), across, size=10)
        axes.tick_params(length=0)
        axes.spines[["bottom", "left"]].set_visible(False)
        axes.set(xlabel=edges.columns.name, ylabel=edges.index.name)
        axes.set_title(wrapped(caption, 60), loc="left", size=10)
        axes.figure.colorbar(image, ax=axes, label="the dealer's edge", format=percentages())

    height = 0.8 + 0.2 * lines_in(across) + max(1.4, (0.12 + 0.19 * lines_in(down)) * len(down))
    longest_down, longest_across = (
        max(len(line) for name in each for line in name.split("\n")) for each in (down, across)
    )
    return Plot(
        title,
        draw,
        height,
        max(WIDTH, 1.7 + 0.09 * longest_down + max(0.7, 0.085 * longest_across) * len(across)),
    )
