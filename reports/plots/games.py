"""Plots of what tilts a game: its rules and its dealer."""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Patch

from sim.analyses.bias import Bias, Cause
from sim.analyses.compare import Standing, by_opponent
from sim.prose import set_off
from sim.reports.plots import canvas
from sim.reports.plots.canvas import DEALER, INK, NEUTRAL, PLAYER, Plot
from sim.reports.plots.grids import banded_grid
from sim.reports.plots.rankings import edge_bars
from sim.reports.sentences import percent, points
from sim.reports.sheets.bias import cause_in_words, cost_of_ties, main_cause
from sim.reports.sheets.compare import dealer_label, toughest_dealer
from sim.stats.results import Solved, known_edge


def waterfall(why: Bias) -> Plot:
    """From the fair game to the real one, a cause at a time."""
    edge, shares = why.exact.dealer_edge, [cause.share for cause in why.causes]
    starts = [0.0, *accumulate(shares)]
    causes = [canvas.wrapped(cause_in_words(why, cause.key), 22, lines=4) for cause in why.causes]
    labels = [f"a fair game: both\nstand at {why.threshold}", *causes, "the real game"]

    def draw(axes: Axes) -> None:
        colours = [INK, *(_colour(why, cause) for cause in why.causes), INK]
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

    return Plot(main_cause(why), draw, height=1.0 + (0.08 + 0.18 * canvas.lines_in(labels)) * len(labels))


def _colour(why: Bias, cause: Cause) -> str:
    return NEUTRAL if why.share_misleads(cause) else DEALER if cause.share > 0 else PLAYER


def heat_map(standings: Sequence[Standing]) -> Plot:
    """One game's players against its dealers."""
    cells = pd.DataFrame(
        [(dealer_label(each), each.run.matchup.player_name, known_edge(each.run)) for each in standings],
        columns=["dealer", "player", "edge"],
    )
    edges = cells.pivot_table("edge", "dealer", "player", sort=False)
    finding = toughest_dealer(by_opponent(standings)[0])
    title = f"In {set_off(standings[0].run.matchup.rules.label)}, {finding[0].lower()}{finding[1:]}"
    source = "exact" if all(each.run.exact for each in standings) else "exact where it can be solved"
    caption = f"The dealer's edge, {source}. * is the official dealer, and ^ looks at the player's cards."
    return banded_grid(title, edges, caption)


def tie_readings(why: Bias, other: Solved) -> Plot:
    readings = why, other
    ties = [each.matchup.rules.ties for each in readings]
    labels = ["ties push" if to == "push" else f"ties go to the {to}" for to in ties]
    edges = [each.exact.dealer_edge for each in readings]
    return edge_bars(cost_of_ties(why, other), labels, edges, meaning="the dealer's edge, exactly")
