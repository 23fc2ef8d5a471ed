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
from sim.reports.sentences import favours, percent, points
from sim.reports.sheets.bias import cost_of_ties, topic_of
from sim.reports.sheets.compare import dealer_label, toughest_dealer
from sim.stats.results import Solved, known_edge


def waterfall(bias: Bias) -> Plot:
    """A waterfall chart from the fair game's edge to the real one's, a cause at a time."""
    edge, shares = bias.exact.dealer_edge, [cause.share for cause in bias.causes]
    starts = [0.0, *accumulate(shares)]
    causes = [canvas.wrapped(topic_of(cause), 25) for cause in bias.causes]
    labels = [f"fair: both stand at {bias.threshold}", *causes, "the real game"]

    def draw(axes: Axes) -> None:
        colours = [INK, *(_colour(bias, cause) for cause in bias.causes), INK]
        texts = ["0%", *map(points, shares), percent(edge)]
        bars = zip([0, *starts[:-1], 0], [0, *shares, edge], colours, texts, strict=True)
        for row, (start, length, colour, text) in enumerate(bars):
            axes.barh(row, length, 0.6, left=start, color=colour)
            canvas.label_beside(axes, max(start, start + length), row, text, size=10)
        axes.vlines(starts, np.arange(len(starts)) + 0.3, np.arange(len(starts)) + 0.7, color=INK, lw=0.8)
        axes.axvline(0, color=INK, lw=0.8)
        canvas.leave_room(axes, starts)
        canvas.rows_named(axes, labels)
        axes.tick_params(labelsize=10)
        canvas.label_below(axes, "the dealer's edge")
        key = {"helps the dealer": DEALER, "helps the player": PLAYER}
        key |= {"works the other way here": NEUTRAL} if NEUTRAL in colours else {}
        canvas.legend_below(axes, {name: Patch(color=colour) for name, colour in key.items()})

    game, player = set_off(bias.matchup.game), set_off(bias.matchup.player.name)
    title = f"Why {game} {favours(edge)} when the player plays {player}"
    return Plot(title, draw, height=1.0 + (0.08 + 0.18 * canvas.lines_in(labels)) * len(labels))


def _colour(bias: Bias, cause: Cause) -> str:
    return NEUTRAL if bias.share_misleads(cause) else DEALER if cause.share > 0 else PLAYER


def heat_map(placings: Sequence[Placing]) -> Plot:
    """One game's players against its dealers."""
    cells = pd.DataFrame(
        [(dealer_label(each), each.run.matchup.player_name, known_edge(each.run)) for each in placings],
        columns=["dealer", "player", "edge"],
    )
    edges = cells.pivot_table("edge", "dealer", "player", sort=False)
    source = "exact" if all(each.run.exact for each in placings) else "exact where it can be solved"
    caption = f"The dealer's edge, {source}. * is the rules' own dealer, and ^ looks at the player's cards."
    return banded_grid(_toughest_dealer_in_game(by_opponent(placings)[0]), edges, caption)


def dealer_bars(ranking: Sequence[Placing]) -> Plot:
    """The dealers who met one player."""
    labels = [canvas.wrapped(each.run.matchup.dealer_name, 20) for each in ranking]
    edges = [known_edge(each.run) for each in ranking]
    return edge_bars(_toughest_dealer_in_game(ranking), labels, edges)


def _toughest_dealer_in_game(ranking: Sequence[Placing]) -> str:
    finding = toughest_dealer(ranking)
    return f"In {set_off(ranking[0].run.matchup.rules.label)}, {finding[0].lower()}{finding[1:]}"


def tie_readings(bias: Bias, other: Solved) -> Plot:
    readings = bias, other
    ties = [each.matchup.rules.ties for each in readings]
    labels = ["equal totals tie" if to == "push" else f"ties go to the {to}" for to in ties]
    edges = [each.exact.dealer_edge for each in readings]
    return edge_bars(cost_of_ties(bias, other), labels, edges, meaning="the dealer's edge, exactly")
