"""Plots of rates: by strategy, and as the games add up."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import NullLocator

from sim.prose import counted, set_off
from sim.reports.labels import Results, label, varying
from sim.reports.plots import canvas
from sim.reports.plots.canvas import DEALER, INK, NEUTRAL, PLAYER, Plot
from sim.reports.plots.rankings import edge_bars
from sim.reports.sentences import percent, who_is_favoured
from sim.stats.results import Run, Solved, known_edge, known_rates

MOST_BARS = 16


def outcome_bars(results: Results) -> Plot:
    """Wins, ties and losses, or else the edges if only they are known; best for the player first."""
    shown = sorted(results, key=known_edge)[:MOST_BARS]
    columns = varying(results) or ["strategy"]
    labels = [canvas.wrapped(label(result.matchup, columns), 20) for result in shown]
    omitted = f" (the best {len(shown)} of {len(results):,})" if len(shown) < len(results) else ""

    if not all(map(known_rates, results)):
        edges, meaning = [known_edge(result) for result in shown], f"the dealer's edge, exactly{omitted}"
        return edge_bars(who_is_favoured(results), labels, edges, meaning=meaning)

    def draw(axes: Axes) -> None:
        entries: dict[str, Any] = {}
        for outcome, (name, colour) in enumerate([("win", PLAYER), ("tie", NEUTRAL), ("loss", DEALER)]):
            for place, result in enumerate(shown):
                row = place + (outcome - 1) * 0.27
                rate = end = _shares(result)[outcome]
                entries[name] = axes.barh(row, rate, 0.25, color=colour)
                if isinstance(result, Run):
                    axes.plot(result.rate_intervals[outcome], [row, row], "|-", color=INK, ms=5, lw=1)
                    end = result.rate_intervals[outcome].high
                canvas.label_beside(axes, end, row, percent(rate, 1), size=10)
        if isinstance(shown[0], Run):
            entries["95% interval"] = Line2D([], [], color=INK, lw=1, marker="|")
        canvas.rows_named(axes, labels)
        axes.margins(x=0.3)
        axes.set_xlim(left=0)
        axes.xaxis.set_major_formatter(canvas.percentages())
        canvas.label_below(axes, f"the player's share of {_source(shown)}")
        axes.locator_params(axis="x", nbins=5)
        axes.set_ylabel(canvas.wrapped(", ".join(columns) + omitted, 40))
        canvas.legend_below(axes, entries, columns=4)

    height = 1.1 + max(0.62, 0.22 * canvas.lines_in(labels)) * len(shown)
    return Plot(_most_wins(shown, columns), draw, height)


def _shares(result: Run | Solved) -> tuple[float, ...]:
    rates = result.rates if isinstance(result, Run) else result.exact.rates
    assert rates
    return rates.shares


def _most_wins(results: Results, columns: Sequence[str]) -> str:
    best = max(results, key=lambda result: _shares(result)[0])
    player, games = set_off(best.matchup.player_name), "dealt games" if isinstance(best, Run) else "games"
    share = f"{percent(_shares(best)[0], 1)} of {games}"
    if len(results) == 1:
        return f"In {set_off(best.matchup.game)}, the player {player} wins {share}"
    if columns == ["strategy"]:
        return f"Of these players in {set_off(best.matchup.game)}, {player} wins most often: {share}"
    who = "The player" if "rules" in columns else f"In {set_off(best.matchup.rules.name)}, the player"
    return f"{who} wins most often with {label(best.matchup, columns)}: {share}"


def convergence(runs: Sequence[Run]) -> Plot:
    """The dealt edge closing in on the exact one, from runs of one matchup that grow longer."""
    last, games = runs[-1], [run.games for run in runs]
    exact = known_edge(last)

    def draw(axes: Axes) -> None:
        lows, highs = np.transpose([run.edge_interval for run in runs])
        band = axes.fill_between(games, lows, highs, color=PLAYER, alpha=0.2, lw=0)
        (estimate,) = axes.plot(games, [run.rates.dealer_edge for run in runs], "o-", color=PLAYER, ms=4)
        truth = axes.axhline(exact, color=DEALER, ls="--")
        axes.set(xscale="log", xlabel="games dealt", ylabel="the dealer's edge")
        axes.xaxis.set_major_formatter(canvas.short_numbers())
        axes.xaxis.set_minor_locator(NullLocator())
        axes.yaxis.set_major_formatter(canvas.percentages())
        entries = {"dealt": estimate, "95% interval": band, f"exact, {percent(exact)}": truth}
        canvas.legend_below(axes, entries)

    gap, dealt = 100 * abs(last.rates.dealer_edge - exact), counted(last.games, "game")
    found = f"the dealt edge is {gap:.3f} percentage points from the exact one"
    return Plot(f"After {dealt} of {set_off(last.matchup.game)}, {found}", draw)


def _source(results: Results) -> str:
    """The games that the rates are from, to follow "the share of"."""
    games = {result.games for result in results if isinstance(result, Run)}
    if not games:
        return "all games, exactly"
    return counted(max(games), "dealt game") if len(games) == 1 else "dealt games"
