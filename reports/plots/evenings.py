"""Bankrolls as the hands go by."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, StrMethodFormatter

from sim.analyses.evening import Evenings
from sim.prose import set_off
from sim.reports.labels import shared_title
from sim.reports.money import money
from sim.reports.plots import canvas
from sim.reports.plots.canvas import DEALER, INK, NEUTRAL, PLAYER, Plot
from sim.reports.sentences import percent
from sim.reports.sheets.evening import outcome
from sim.stats.evenings import QUANTILES

PATHS, BARS = 5, 40


def bankrolls(result: Evenings) -> Plot:
    start, marks, unit = result.evening.bankroll, result.marks, result.terms.unit
    lowest, low, median, high, highest = np.quantile(result.paths, QUANTILES, axis=0)
    ends, shares = result.dealt.bankrolls / unit, result.dealt.weights / result.dealt.total
    shown = [
        start,
        *(result.dealt.quantile(share) / unit for share in (0.002, 0.998)),
        lowest.min(),
        highest.max(),
    ]
    bottom, top = min(shown), max(shown)

    def draw(panel: Axes) -> None:
        axes, beside = canvas.split_axes(panel, 1, 2, sharey=True, width_ratios=[3, 1])
        entries: dict[str, Any] = {
            "9 evenings in 10": axes.fill_between(marks, lowest, highest, color="#E4E4E4", lw=0),
            "half of them": axes.fill_between(marks, low, high, color=NEUTRAL, lw=0),
            "the median": axes.plot(marks, median, color=INK, lw=2, zorder=3)[0],
        }
        for path in result.paths[:PATHS]:
            (entries["single evenings"],) = axes.plot(marks, path, color="#009E73", lw=0.8)
        # Bars are a whole number of steps between endings wide, and none mixes those ahead with the rest.
        step = np.median(np.diff(ends)) if len(ends) > 1 else 1
        width = step * max(1, np.ceil((top - bottom) / BARS / step))
        places, place_of = np.unique(np.ceil((ends - start) / width - 1e-9), return_inverse=True)
        middles, heights = start + (places - 0.5) * width + step / 2, np.bincount(place_of, shares)
        for side, colour, name in (places > 0, PLAYER, "ends ahead"), (places <= 0, DEALER, "doesn't"):
            if side.any():
                entries[name] = beside.barh(middles[side], heights[side], 0.9 * width, color=colour)
        for part in axes, beside:
            part.axhline(start, color=INK, lw=0.8, ls=":")
        axes.set(xlim=(0, marks[-1]), ylim=(bottom - width, top + width), xlabel="hands", ylabel="bankroll")
        axes.yaxis.set_major_formatter(lambda amount, _: money(round(amount, 2), result.evening.currency))
        axes.xaxis.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 5, 10]))
        axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
        canvas.caption(axes, shared_title([result], []))
        beside.set_xlabel("evenings")
        beside.xaxis.set_major_formatter(canvas.percentages())
        canvas.legend_below(axes, entries)

    return Plot(outcome(result), draw, height=4.2)


def chance_ahead(game: str, chances: Mapping[int, float]) -> Plot:
    def draw(axes: Axes) -> None:
        axes.semilogx(list(chances), list(chances.values()), "o-", color=PLAYER)
        axes.set(ylim=(0, max(0.55, 1.05 * max(chances.values()))), xlabel="games, with the same bet on each")
        axes.set_ylabel("the chance of being ahead")
        axes.grid(axis="y")
        axes.xaxis.set_major_formatter(canvas.short_numbers())
        axes.yaxis.set_major_formatter(canvas.percentages())

    hands = min(chances, key=lambda hands: abs(hands - 100))
    return Plot(
        f"In {set_off(game)}, {percent(chances[hands], 1)} of players are ahead after {hands:,} games", draw
    )
