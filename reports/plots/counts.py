"""Plots of the edge and the share of games at each level of a count."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from sim.analyses.count import CountingResult
from sim.prose import set_off
from sim.reports.labels import shared_title
from sim.reports.plots import canvas
from sim.reports.plots.canvas import DEALER, INK, NEUTRAL, PLAYER, Plot
from sim.reports.sentences import percent
from sim.reports.sheets.count import by_run, count_name, level_name, share_in_favour
from sim.stats.betting import by_level

FEWEST_GAMES = 1000  # at a level, for its edge to be worth drawing


def edges_by_count(results: Sequence[CountingResult]) -> list[Plot]:
    return [_edge_by_count(alike[0]) for alike in by_run(results)]


def _edge_by_count(result: CountingResult) -> Plot:
    run = result.run
    levels, shares, edges, margins, _ = np.array(by_level(run.tally)).T
    games = shares * run.games
    shown = games >= min(FEWEST_GAMES, games.max())

    def draw(panel: Axes) -> None:
        axes, below = canvas.split_axes(panel, 2, 1, sharex=True, height_ratios=[5, 2])
        axes.plot(levels[shown], edges[shown], color=NEUTRAL, lw=1.5)
        entries = {}
        for side, colour, marker, name in (
            (edges > 0, DEALER, "s", "dealer"),
            (edges <= 0, PLAYER, "o", "player"),
        ):
            if (at := side & shown).any():
                entries[f"favours the {name}"] = axes.errorbar(
                    levels[at], edges[at], margins[at], fmt=marker, color=colour, ms=5, lw=1
                )
            below.bar(levels[side], shares[side], color=colour)
        axes.axhline(0, color=INK, lw=0.8)
        canvas.caption(axes, shared_title([run], []))
        canvas.legend_below(axes, entries)
        canvas.percent_axis(axes, "the dealer's edge,\nwith luck taken out")
        canvas.percent_axis(below, "games")
        below.xaxis.set_major_locator(canvas.round_ticks())
        below.set_xlabel(f"the {level_name(result)} before the deal")

    good = share_in_favour(result)
    found = (
        f"the player has the edge in {percent(good, 1)} of dealt games"
        if good
        else "no count is shown to favour the player"
    )
    return Plot(f"In {set_off(run.matchup.rules.name)} with {count_name(result)}, {found}", draw, height=4.8)
