"""Plots of what tilts a game: its rules and its dealer."""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.patches import Patch

from sim.analyses.bias import Bias
from sim.analyses.compare import Standing, by_player
from sim.reports.plots.canvas import (
    DEALER,
    INK,
    PLAYER,
    WIDTH,
    Plot,
    label_beside,
    legend_below,
    lines_in,
    percentages,
    rows_named,
    wrapped,
)
from sim.reports.sentences import cause_in_words, cost_of_ties, main_cause, percent, points, toughest_dealer
from sim.reports.sheets.compare import dealer_label
from sim.stats.results import Solved, known_edge


def waterfall(why: Bias) -> Plot:
    """From the fair game to the real one, a cause at a time."""
    edge, shares = why.exact.dealer_edge, [cause.share for cause in why.causes]
    starts = [0.0, *accumulate(shares)]
    causes = [wrapped(cause_in_words(why, cause.key), 26) for cause in why.causes]
    labels = [f"a fair game: both\nstand at {why.threshold}", *causes, "the real game"]

    def draw(axes: Axes) -> None:
        colours = [INK, *(DEALER if share > 0 else PLAYER for share in shares), INK]
        texts = ["0%", *map(points, shares), percent(edge)]
        bars = zip([0, *starts[:-1], 0], [0, *shares, edge], colours, texts, strict=True)
        for row, (start, length, colour, text) in enumerate(bars):
            axes.barh(row, length, 0.6, left=start, color=colour)
            label_beside(axes, max(start, start + length), row, text)
        axes.vlines(starts, np.arange(len(starts)) + 0.3, np.arange(len(starts)) + 0.7, color=INK, lw=0.8)
        axes.axvline(0, color=INK, lw=0.8)
        low, high = min(starts), max(*starts, min(starts) + 0.001)
        axes.set_xlim(low - 0.03 * (high - low), high + 0.22 * (high - low))
        rows_named(axes, labels)
        axes.locator_params(axis="x", nbins=6)
        axes.xaxis.set_major_formatter(percentages())
        axes.set_xlabel("the dealer's edge")
        legend_below(axes, {"helps the dealer": Patch(color=DEALER), "helps the player": Patch(color=PLAYER)})

    return Plot(main_cause(why), draw, height=1.0 + (0.14 + 0.19 * lines_in(labels)) * len(labels))


def heat_map(standings: Sequence[Standing]) -> Plot:
    """One game's players against its dealers."""
    cells = pd.DataFrame(
        [(dealer_label(each), each.run.matchup.player_name, known_edge(each.run)) for each in standings],
        columns=["dealer", "player", "edge"],
    )
    edges = cells.pivot_table("edge", "dealer", "player", sort=False)
    dealers = [wrapped(name, 18) for name in edges.index]
    players = [wrapped(name, 12, lines=5) for name in edges.columns]

    def draw(axes: Axes) -> None:
        colours = LinearSegmentedColormap.from_list("edge", [PLAYER, "white", DEALER])
        reach = max(float(cells["edge"].abs().max()), 0.01)
        image = axes.imshow(edges.to_numpy(), cmap=colours, vmin=-reach, vmax=reach, aspect="auto")
        for (row, column), edge in np.ndenumerate(edges.to_numpy()):
            if not np.isnan(edge):
                ink = "white" if abs(edge) > 0.75 * reach else INK
                axes.text(column, row, percent(edge, 1), ha="center", va="center", color=ink)
        rows_named(axes, dealers)
        axes.set_xticks(range(len(players)), players, size=10)
        axes.tick_params(length=0)
        axes.spines["bottom"].set_visible(False)
        axes.set(xlabel="player", ylabel="dealer")
        axes.set_title("* official    ^ looks at the player's cards", loc="left", size=10)
        axes.figure.colorbar(image, ax=axes, label="the dealer's edge", format=percentages())

    matchup = standings[0].run.matchup
    finding = toughest_dealer(by_player(standings)[0])
    height = 0.8 + 0.2 * lines_in(players) + max(1.4, (0.2 + 0.19 * lines_in(dealers)) * len(dealers))
    width = max(
        WIDTH, 1.7 + 0.09 * max(len(line) for name in dealers for line in name.split("\n")) + len(players)
    )
    return Plot(f"{matchup.rules.label}: {finding[0].lower()}{finding[1:]}", draw, height, width)


def tie_readings(why: Bias, other: Solved) -> Plot:
    readings = why, other

    def draw(axes: Axes) -> None:
        edges = [each.exact.dealer_edge for each in readings]
        bars = axes.barh([0, 1], edges, 0.6, color=[DEALER if edge > 0 else PLAYER for edge in edges])
        axes.bar_label(bars, [percent(edge) for edge in edges], padding=4)
        ties = [each.matchup.rules.ties for each in readings]
        rows_named(axes, ["ties push" if to == "push" else f"ties go to\nthe {to}" for to in ties])
        axes.axvline(0, color=INK, lw=0.8)
        axes.margins(x=0.25)
        axes.locator_params(axis="x", nbins=6)
        axes.xaxis.set_major_formatter(percentages())
        axes.set_xlabel("the dealer's edge")

    return Plot(cost_of_ties(why, other), draw, height=1.7)
