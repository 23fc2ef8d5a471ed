"""Plots of where the dealer's edge comes from: its causes, the choice of dealer, and ties."""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Patch

from sim.analyses.bias import Bias, Cause
from sim.analyses.compare import Placing, by_opponent
from sim.prose import set_off
from sim.reports.plots import canvas
from sim.reports.plots.canvas import DEALER, INK, NEUTRAL, PLAYER, Plot
from sim.reports.plots.grids import banded_grid
from sim.reports.plots.rankings import edge_bars
from sim.reports.sentences import percent, points
from sim.reports.sheets.bias import cause_in_words, cost_of_ties, main_cause
from sim.reports.sheets.compare import dealer_label, toughest_dealer
from sim.stats.results import Solved, known_edge


def waterfall(bias: Bias) -> Plot:
    """A waterfall chart from the fair game's edge to the real one's, a cause at a time."""
    edge, shares = bias.exact.dealer_edge, [cause.share for cause in bias.causes]
    starts = [0.0, *accumulate(shares)]
    causes = [canvas.wrapped(cause_in_words(bias, cause.key), 22, lines=4) for cause in bias.causes]
    labels = [f"a fair game: both\nstand at {bias.threshold}", *causes, "the real game"]

    def draw(axes: Axes) -> None:
        colours = [INK, *(_colour(bias, cause) for cause in bias.causes), INK]
        texts = ["0%", *map(points, shares), percent(edge)]
        bars = zip([0, *starts[:-1], 0], [0, *shares, edge], colours, texts, strict=True)
        for row, (start, length, colour, text) in enumerate(bars):
            axes.barh(row, length, 0.6, left=start, color=colour)
            canvas.label_beside(axes, max(start, start + length), row, text)
        axes.vlines(starts, np.arange(len(starts)) + 0.3, np.arange(len(starts)) + 0.7, color=INK, lw=0.8)
        axes.axvline(0, color=INK, lw=0.8)
        canvas.leave_room(axes, starts)
        canvas.rows_named(axes, labels)
        canvas.label_below(axes, "the dealer's edge, exactly")
        key = {"helps the dealer": DEALER, "helps the player": PLAYER}
        key |= {"works the other way in this game": NEUTRAL} if NEUTRAL in colours else {}
        canvas.legend_below(axes, {name: Patch(color=colour) for name, colour in key.items()})

    return Plot(main_cause(bias), draw, height=1.0 + (0.08 + 0.18 * canvas.lines_in(labels)) * len(labels))


def _colour(bias: Bias, cause: Cause) -> str:
    return NEUTRAL if bias.share_misleads(cause) else DEALER if cause.share > 0 else PLAYER


def heat_map(placings: Sequence[Placing]) -> Plot:
    """One game's players against its dealers."""
    cells = pd.DataFrame(
        [(dealer_label(each), each.run.matchup.player_name, known_edge(each.run)) for each in placings],
        columns=["dealer", "player", "edge"],
    )
    edges = cells.pivot_table("edge", "dealer", "player", sort=False)
    finding = toughest_dealer(by_opponent(placings)[0])
    title = f"In {set_off(placings[0].run.matchup.rules.label)}, {finding[0].lower()}{finding[1:]}"
    source = "exact" if all(each.run.exact for each in placings) else "exact where it can be solved"
    caption = f"The dealer's edge, {source}. * is the official dealer, and ^ looks at the player's cards."
    return banded_grid(title, edges, caption)


def tie_readings(bias: Bias, other: Solved) -> Plot:
    readings = bias, other
    ties = [each.matchup.rules.ties for each in readings]
    labels = ["ties push" if to == "push" else f"ties go to the {to}" for to in ties]
    edges = [each.exact.dealer_edge for each in readings]
    return edge_bars(cost_of_ties(bias, other), labels, edges, meaning="the dealer's edge, exactly")
