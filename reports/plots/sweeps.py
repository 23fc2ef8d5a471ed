"""Plots of a sweep: the edge and the win rate as a rule or a threshold varies."""

from collections.abc import Sequence
from itertools import cycle, product
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from sim.prose import set_off
from sim.reports.labels import Results, label, names, shared_title, varying
from sim.reports.plots import canvas
from sim.reports.plots.canvas import INK, SERIES, Plot
from sim.reports.plots.grids import edge_grid
from sim.reports.plots.rates import outcome_bars
from sim.reports.sentences import favours, percent, who_is_favoured
from sim.stats.results import ROUNDING, Run, Solved, grouped, known_edge, known_rates

# Each line has a colour and a shape, so that neither alone must tell it apart.
LOOKS = [(colour, marker, dashes) for dashes, (colour, marker) in product(["-", "--", ":", "-."], SERIES)]
MOST_MARKERS = 40


def sweep(results: Results) -> list[Plot]:
    """A heat map over two rule keys, or curves along whatever number was swept, or else bars."""
    games = grouped(results, lambda result: result.matchup.rules.name)
    if all(
        len(keys := varying(game)) == 2 and {*keys} <= {*game[0].matchup.rules.overridden} for game in games
    ):
        return [_two_keys(game) for game in games]
    places = {column: {_place(result, column) for result in results} for column in varying(results)}
    numeric = [column for column in places if None not in places[column]]
    if not numeric:
        return [outcome_bars(results)]
    along = max(numeric, key=lambda column: len(places[column]))
    edges = _curves(who_is_favoured(results), results, along, "dealer_edge")
    if not all(map(known_rates, results)):
        return [edges]
    best, *equals = _most_winning(results)
    rate = percent(_win(best), 1)
    wins = f"The player's highest win rate is {rate}"
    if not equals:
        wins += f", with {label(best.matchup, list(places))}"
    return [edges, _curves(wins, results, along, "win")]


def _two_keys(results: Results) -> Plot:
    cells = [names(result.matchup) | {"edge": known_edge(result)} for result in results]
    across, down = sorted(varying(results), key=lambda key: len({cell[key] for cell in cells}))
    edges = pd.DataFrame(cells).pivot_table("edge", down, across, sort=False)
    fairest = min(results, key=lambda result: abs(known_edge(result)))
    title = f"{set_off(fairest.matchup.game)} is the fairest: it {favours(known_edge(fairest))}"
    return edge_grid(title, edges, shared_title(results, [across, down]))


def threshold_curve(runs: Sequence[Run], best: Run) -> Plot:
    found = f"the player does best by standing at {best.matchup.player.threshold}"
    return _curves(f"In {set_off(best.matchup.game)}, {found}", runs, "strategy", "dealer_edge")


def _win(result: Run | Solved) -> float:
    return rates.win if (rates := known_rates(result)) else np.nan


def _exactly(result: Run | Solved, rate: str) -> float:
    return float(getattr(result.exact and (result.exact.rates or result.exact), rate, np.nan))


def _most_winning(results: Results) -> list[Run | Solved]:
    most = max(_win(result) for result in results)
    return [result for result in results if _win(result) >= most - ROUNDING]


def _curves(title: str, results: Results, along: str, rate: str) -> Plot:
    others = [column for column in varying(results) if column != along]
    in_order = sorted(results, key=lambda result: _place(result, along) or 0)
    series = grouped(in_order, lambda result: label(result.matchup, others))
    captions = [canvas.wrapped(label(points[0].matchup, others), 60, lines=2) or "exact" for points in series]
    if len(series) > len(LOOKS):
        captions = [f"{len(series):,} lines, too many to name"] * len(series)

    def draw(axes: Axes) -> None:
        entries: dict[str, Any] = {}
        for name, points, (colour, marker, dashes) in zip(captions, series, cycle(LOOKS)):
            places = np.array([_place(result, along) for result in points])
            exact = [_exactly(result, rate) for result in points]
            mark = marker if len(points) <= MOST_MARKERS and (others or isinstance(points[0], Solved)) else ""
            (entries[name],) = axes.plot(places, exact, color=colour, marker=mark, ls=dashes, lw=1.8)
        if runs := [result for result in results if isinstance(result, Run)]:
            entries["dealt, with its 95% interval"] = _draw_runs(axes, runs, along, rate)
        if rate == "dealer_edge":
            axes.axhline(0, color=INK, lw=0.8)
        axes.xaxis.set_major_locator(canvas.round_ticks(integer=isinstance(_place(results[0], along), int)))
        axes.set_xlabel("the total at which the player stands" if along == "strategy" else along)
        canvas.percent_axis(axes, "the player's win rate" if rate == "win" else "the dealer's edge")
        canvas.caption(axes, shared_title(results, [along, *others]))
        canvas.legend_below(axes, entries, columns)

    columns = 1 if max(map(len, captions)) > 34 else 2
    return Plot(title, draw, height=3.4 + 0.22 * canvas.lines_in(captions) * len(set(captions)) / columns)


def _draw_runs(axes: Axes, runs: Sequence[Run], along: str, rate: str) -> object:
    places = np.array([_place(run, along) for run in runs])
    rates = np.array([getattr(run.rates, rate) for run in runs])
    intervals = np.array([run.rate_intervals[0] if rate == "win" else run.edge_interval for run in runs])
    return axes.errorbar(places, rates, abs(intervals.T - rates), fmt="o", color=INK, mfc="white", ms=4, lw=1)


def _place(result: Run | Solved, column: str) -> float | None:
    """Where the result lies along a column, if that is a number."""
    matchup = result.matchup
    thresholds = {"strategy": matchup.player.threshold, "dealer": matchup.dealer.threshold}
    value = thresholds[column] if column in thresholds else getattr(matchup.rules, column, None)
    return value if isinstance(value, int | float) and not isinstance(value, bool) else None
