"""The value of each hand against each upcard, as Sutton and Barto draw it."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from sim.analyses.values import Valued, Values
from sim.errors import InputError
from sim.game.rules import Rules
from sim.reports.plots import canvas
from sim.reports.plots.canvas import INK, PLAYER, Plot


def value_surfaces(values: Values) -> list[Plot]:
    """One for hard hands, and one for any soft ones."""
    matchup = values.matchup
    cells = [each for each in values.cells if each.value is not None and not each.cell.pair]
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


def _surface(title: str, rules: Rules, cells: list[Valued]) -> Plot:
    totals = sorted({each.cell.total for each in cells})
    upcards = sorted({each.cell.upcard or 0 for each in cells})
    heights = np.full((len(totals), len(upcards)), np.nan)
    for cell, value, _, _ in cells:
        heights[totals.index(cell.total), upcards.index(cell.upcard or 0)] = value

    def draw_line(axes: Axes) -> None:
        axes.plot(totals, heights, "o-", color=PLAYER, ms=4)
        axes.axhline(0, color=INK, lw=0.8)
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.set(xlabel="the player's total", ylabel="value")

    def draw(panel: Axes) -> None:
        axes = canvas.parted(panel, 1, 1, subplot_kw={"projection": "3d"})
        axes.plot_surface(
            *np.meshgrid(upcards, totals),
            heights,
            cmap=canvas.by_edge().reversed(),
            vmin=-1,
            vmax=1,
            edgecolor=INK,
            lw=0.3,
        )
        named = upcards[:: 1 + len(upcards) // 12]
        axes.set_xticks(named, list(map(rules.card_name, named)))
        axes.yaxis.set_major_locator(MaxNLocator(5, integer=True))
        axes.zaxis.set_major_locator(MaxNLocator(4))
        axes.set(
            xlabel="the dealer's upcard",
            ylabel="the player's total",
            zlabel="value",
            zlim=(-1, max(1, np.nanmax(heights))),
        )
        axes.set_box_aspect((4, 4, 2), zoom=0.92)

    return Plot(title, draw if len(upcards) > 1 and len(totals) > 1 else draw_line, height=4.4, width=5.6)
