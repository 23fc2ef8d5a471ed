"""Plots of counting: the edge at each level of a count, or the win and SCORE as a rule varies."""

from collections.abc import Sequence
from itertools import cycle

import numpy as np
from matplotlib.axes import Axes

from sim.analyses.count import CountingResult
from sim.prose import listed, set_off
from sim.reports.counting import (
    best_of,
    bet_names,
    by_run,
    count_name,
    is_in_units,
    level_name,
    share_in_favour,
    swept_key,
)
from sim.reports.labels import label, names, shared_title, varying
from sim.reports.money import money
from sim.reports.plots import canvas
from sim.reports.plots.canvas import DEALER, INK, NEUTRAL, PLAYER, Plot
from sim.reports.plots.sweeps import LOOKS
from sim.reports.sentences import percent
from sim.stats.betting import by_level
from sim.stats.results import grouped

FEWEST_GAMES = 1000  # at a level, for its edge to be worth drawing
_AXES = {"penetration": "penetration: how much of the shoe is dealt", "copies": "decks in the shoe"}


def counting_plots(results: Sequence[CountingResult]) -> list[Plot]:
    key = swept_key([each.run.matchup for each in results])
    return [_win_and_score(results, key)] if key else edges_by_count(results)


def _win_and_score(results: Sequence[CountingResult], key: str) -> Plot:
    def place(result: CountingResult) -> float:
        return float(getattr(result.run.matchup.rules, key))

    runs, currency = [each.run for each in results], results[0].staking.currency
    # The default count changes with the decks. What follows from the swept rule gets no line of its own.
    apart = [column for alike in grouped(results, place) for column in varying([each.run for each in alike])]
    named = [
        (", ".join(filter(None, [label(each.run.matchup, apart), f"bets: {bets}"])), each)
        for bets, each in zip(bet_names(results), results, strict=True)
    ]
    lines = grouped(sorted(named, key=lambda pair: place(pair[1])), lambda pair: pair[0])

    def draw(panel: Axes) -> None:
        wins, scores = canvas.split_axes(panel, 2, 1, sharex=True)
        entries = {}
        for line, (colour, marker, dashes) in zip(lines, cycle(LOOKS)):
            name = line[0][0] if len(lines) <= len(LOOKS) else f"{len(lines):,} lines, too many to name"
            places, earned = [place(each) for _, each in line], [each.earnings for _, each in line]
            means, margins = 100 * np.array([(each.mean, each.margin) for each in earned]).T
            margins[np.isinf(margins)] = np.nan
            wins.errorbar(places, means, margins, color=colour, marker=marker, ls=dashes, ms=5)
            heights = [each.score or 0 for each in earned]
            (entries[name],) = scores.plot(places, heights, color=colour, marker=marker, ls=dashes, ms=5)
        for axes in wins, scores:
            axes.axhline(0, color=INK, lw=0.8)
            axes.grid(axis="y")
        wins.set_ylabel(f"{'units won' if is_in_units(results) else 'win'} in 100 games")
        wins.yaxis.set_major_formatter(lambda amount, _: money(round(amount, 6), currency))
        scores.set(xlabel=_AXES.get(key, key), ylabel="SCORE")
        is_whole = all(place(each).is_integer() for each in results)
        scores.xaxis.set_major_locator(canvas.round_ticks(integer=is_whole))
        if key == "penetration":
            scores.xaxis.set_major_formatter(canvas.percentages())
        caption = shared_title(runs, varying(runs))
        if "count" in {*varying(runs)} - {*apart}:
            caption += f", count {listed(dict.fromkeys(each.count.name for each in results), 'or')}"
        canvas.caption(wins, caption)
        canvas.legend_below(wins, entries, 2)

    best = best_of(results)
    title = f"A counter loses at every value of {key} that was tried"
    if best.earnings.score:
        where = f"{key}={names(best.run.matchup)[key]}"
        title = f"SCORE is highest at {where}, where it is {best.earnings.score:.1f}"
    return Plot(title, draw, height=4.8 + 0.2 * min(len(lines), len(LOOKS)))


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
