"""3D plots of each hand's value against each upcard, as Sutton and Barto draw it."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from sim.analyses.values import CellValues, Values
from sim.errors import InputError
from sim.game.rules import Rules
from sim.game.view import column_heading
from sim.model.table import Floats
from sim.reports.plots import canvas
from sim.reports.plots.canvas import INK, PLAYER, Plot


def value_surfaces(values: Values) -> list[Plot]:
    """One for hard hands, and one for any soft ones."""
    matchup = values.matchup
    cells = [
        each for each in values.cells if each.value is not None and not (each.cell.pair or each.cell.doubled)
    ]
    if not cells:
        raise InputError(
            f"The player never has a choice in {matchup.rules.label}, so there is nothing to draw."
        )
    has_soft = any(each.cell.soft for each in cells)
    titles = {True: "a soft hand", False: "a hard hand" if has_soft else "a hand"}
    return [
        _surface(
            f"In {matchup.game}, what {titles[soft]} is worth to {matchup.player.name}", matchup.rules, some
        )
        for soft in titles
        if (some := [each for each in cells if each.cell.soft == soft])
    ]


def _surface(title: str, rules: Rules, cells: list[CellValues]) -> Plot:
    totals = sorted({each.cell.total for each in cells})
    # One card is in the order of its value, as Sutton and Barto have it, with the ace first.
    columns = sorted({each.cell.column for each in cells}, key=lambda column: (column.soft, column))
    heights = np.full((len(totals), len(columns)), np.nan)
    for cell, value, _, _ in reversed(cells):  # of a total's cells, the one for the fewest cards is drawn
        heights[totals.index(cell.total), columns.index(cell.column)] = value
    return surface(title, totals, [each.name(rules) for each in columns], column_heading(rules), heights)


def surface(title: str, totals: list[int], columns: list[str], heading: str, heights: Floats) -> Plot:
    """From `heights[total, column]`. With only one column or one total, it is flat."""

    def draw_line(axes: Axes) -> None:
        axes.plot(totals, heights, "o-", color=PLAYER, ms=4)
        axes.axhline(0, color=INK, lw=0.8)
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.set(xlabel="the player's total", ylabel="value")

    def draw(panel: Axes) -> None:
        axes = canvas.in_3d(panel)
        axes.plot_surface(
            *np.meshgrid(range(len(columns)), totals),
            heights,
            cmap=canvas.by_edge().reversed(),
            vmin=-1,
            vmax=1,
            edgecolor=INK,
            lw=0.3,
        )
        named = range(0, len(columns), 1 + len(columns) // (6 if "total" in heading else 12))
        axes.set_xticks(named, [columns[each] for each in named])
        axes.yaxis.set_major_locator(MaxNLocator(5, integer=True))
        axes.zaxis.set_major_locator(MaxNLocator(4))
        axes.set(
            xlabel=heading,
            ylabel="the player's total",
            zlabel="value",
            zlim=(-1, max(1, np.nanmax(heights))),
        )
        axes.set_box_aspect((4, 4, 2), zoom=0.92)

    return Plot(title, draw if len(columns) > 1 and len(totals) > 1 else draw_line, height=4.4, width=5.6)
