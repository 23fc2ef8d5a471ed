"""Plots of hands: what to do with them, and how they end."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.patches import Patch

from sim.analyses.chart import Chart
from sim.prose import counted
from sim.reports.plots.canvas import (
    DEALER,
    HIT,
    NEUTRAL,
    PLAYER,
    STAND,
    WIDTH,
    Plot,
    legend_below,
    percentages,
    rows_named,
)
from sim.reports.sentences import percent
from sim.reports.sheets.chart import sheet as grid_sheet

MOST_TICKS = 12


def hit_or_stand(chart: Chart) -> Plot:
    sheet = grid_sheet(chart, merged=True)
    hands, entries = [row[0] for row in sheet.rows], [row[1:] for row in sheet.rows]

    def draw(axes: Axes) -> None:
        if not entries:
            axes.text(0.5, 0.5, "Every opening hand ends the turn.", ha="center")
            axes.set_axis_off()
            return
        shades = [[{"H": 0, "S": 1, "": 3}.get(entry[:1], 2) for entry in row] for row in entries]
        edges = np.arange(len(entries[0]) + 1) - 0.5, np.arange(len(entries) + 1) - 0.5
        colours = ListedColormap([HIT, STAND, NEUTRAL, "white"])
        axes.pcolormesh(*edges, shades, cmap=colours, vmin=0, vmax=3, edgecolors="white", linewidth=1.5)
        for (row, column), entry in np.ndenumerate(np.array(entries)):
            axes.text(
                column, row, entry, ha="center", va="center", weight="bold" if "*" in entry else "normal"
            )
        rows_named(axes, hands)
        axes.set_xticks(range(len(entries[0])), sheet.columns[1:] if chart.matchup.rules.has_upcard else [""])
        axes.tick_params(length=0)
        axes.spines["bottom"].set_visible(False)
        axes.set_xlabel(
            "the dealer's upcard" if chart.matchup.rules.has_upcard else "whatever the dealer holds"
        )
        axes.set_ylabel("the player's total")
        legend = {"H: hit": Patch(color=HIT), "S: stand": Patch(color=STAND)}
        if any(2 in row for row in shades):
            legend["%: chance of hitting"] = Patch(color=NEUTRAL)
        if chart.varies:
            legend["*: depends on the cards in hand"] = Patch(color="none")
        legend_below(axes, legend, columns=3)

    return Plot(
        _finding(chart), draw, 1.0 + max(1.3, 0.3 * len(hands)), max(WIDTH, 1.5 + 0.46 * len(chart.upcards))
    )


def _finding(chart: Chart) -> str:
    rules, player, *_ = chart.matchup
    who = f"In {rules.label}, {'perfect play' if player.decide is None else player.name}"
    if not chart.moves:
        return f"{who} never has a choice to make"
    hits = [cell.total for cell, chance in chart.moves.items() if chance > 0 and not cell.soft]
    always = max(hits, default=-1) + 1
    if not any(cell.total >= always and not cell.soft for cell in chart.moves):
        return f"{who} may hit on any total"
    rule = f"stands from {'hard ' * rules.has_aces}{always} up" if hits else "never hits a hard hand"
    varies = (
        f"; the cards in hand change the move in {counted(len(chart.varies), 'cell')}" if chart.varies else ""
    )
    return f"{who} {rule}{varies}"


def final_totals(shares: pd.DataFrame) -> Plot:
    """From each seat's share of games by final total, with busts and unplayed hands last."""

    def draw(axes: Axes) -> None:
        places = np.arange(len(shares)) + 0.0
        # The totals may be many and their bars thin, so the last two columns get room of their own.
        step = max(1, round((len(shares) - 2) / MOST_TICKS + 0.49))
        places[-2:] = places[-2] + np.array([0.9, 2.6]) * step
        widths = np.where(np.arange(len(shares)) < len(shares) - 2, 0.4, 0.4 * step)
        player = axes.bar(places - widths / 2, shares["player"], widths, color=PLAYER)
        dealer = axes.bar(
            places + widths / 2, shares["dealer"], widths, color=DEALER, hatch="///", ec="white", lw=0
        )
        ticks = [*range(len(shares) - 3, -1, -step), -2, -1]
        axes.set_xticks(
            places[ticks], [str(shares.index[tick]).replace(" ", "\n") for tick in ticks], size=10
        )
        axes.grid(axis="y")
        axes.yaxis.set_major_formatter(percentages())
        axes.set(xlabel="final total", ylabel="share of games")
        legend_below(axes, {"player": player, "dealer": dealer})

    player, dealer = (percent(share, 1) for share in shares.iloc[-2])
    return Plot(f"The player busts in {player} of games, the dealer in {dealer}", draw)
