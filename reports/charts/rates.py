"""Charts of rates: by strategy, along a sweep, and as the games add up."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, MaxNLocator, NullLocator

from sim.analyses.compare import grouped
from sim.results import Run, Solved

from ..sentences import best_known, counted, percent, who_is_favoured
from ..tables import names, shared_title, varying
from .canvas import (
    DEALER,
    INK,
    NEUTRAL,
    PLAYER,
    SERIES,
    Chart,
    legend_below,
    lines_in,
    percentages,
    rows_named,
    wrapped,
)

MOST_BARS = 40


def outcome_bars(results: Sequence[Run | Solved]) -> Chart:
    """Wins, ties and losses side by side, best for the player first."""
    shown = sorted(results, key=lambda result: best_known(result).dealer_edge)[:MOST_BARS]
    columns = varying(results) or ["strategy"]
    labels = [wrapped(_label(result, columns)) for result in shown]

    def draw(axes: Axes) -> None:
        entries: dict[str, Any] = {}
        for outcome, (name, colour) in enumerate([("win", PLAYER), ("tie", NEUTRAL), ("loss", DEALER)]):
            rows, rates = (
                np.arange(len(shown)) + (outcome - 1) * 0.27,
                [result.rates[outcome] for result in shown],
            )
            entries[name] = axes.barh(rows, rates, 0.25, color=colour)
            for row, rate, result in zip(rows, rates, shown, strict=True):
                low, high = result.rate_intervals[outcome] if isinstance(result, Run) else (rate, rate)
                if low < high:
                    (entries["95% interval"],) = axes.plot(
                        [low, high], [row, row], "|-", color=INK, ms=5, lw=1
                    )
                axes.annotate(
                    percent(rate, 1), (high, row), (4, 0), textcoords="offset points", va="center", size=9
                )
        rows_named(axes, labels)
        axes.margins(x=0.15)
        axes.set_xlim(left=0)
        axes.xaxis.set_major_formatter(percentages())
        omitted = f" (the best {len(shown)} of {len(results):,})" if len(shown) < len(results) else ""
        axes.set(xlabel="share of games, for the player", ylabel=wrapped(", ".join(columns) + omitted, 40))
        legend_below(axes, dict(sorted(entries.items(), key=lambda entry: "%" in entry[0])), columns=4)

    games = grouped(results, lambda result: result.matchup.rules.name)
    title = " ".join(map(who_is_favoured, games if len(games) <= 2 else [results]))
    return Chart(title, draw, height=1.1 + max(0.62, 0.22 * lines_in(labels)) * len(shown))


def threshold_curve(runs: Sequence[Run]) -> Chart:
    most = max(runs, key=lambda run: best_known(run).win).matchup
    best = min(runs, key=lambda run: best_known(run).dealer_edge).matchup
    title = f"In {most.rules.label}, standing at {most.player.threshold} wins most often"
    if best != most:
        title += f", but standing at {best.player.threshold} leaves the dealer the smallest edge"
    return _curves(title, runs, "strategy", "win")


def sweep(results: Sequence[Run | Solved]) -> list[Chart]:
    """Curves along whatever number was swept, or else bars."""
    numeric = [
        column for column in varying(results) if all(_position(each, column) is not None for each in results)
    ]
    if not numeric:
        return [outcome_bars(results)]
    along = max(numeric, key=lambda column: len({_position(each, column) for each in results}))
    best = max(results, key=lambda result: best_known(result).win)
    most_wins = f"The player wins most often, {percent(best_known(best).win, 1)}, in {best.matchup.label}"
    return [
        _curves(who_is_favoured(results), results, along, "dealer_edge"),
        _curves(most_wins, results, along, "win"),
    ]


def _curves(title: str, results: Sequence[Run | Solved], along: str, rate: str) -> Chart:
    others = [column for column in varying(results) if column != along]
    series = grouped(
        sorted(results, key=lambda each: _position(each, along) or 0), lambda each: _label(each, others)
    )
    named = len(series) <= len(SERIES)
    labels = (
        [wrapped(_label(points[0], others), 60, lines=2) for points in series] if named and others else []
    )
    dealt = isinstance(results[0], Run)

    def draw(axes: Axes) -> None:
        entries: dict[str, Any] = {}
        for number, points in enumerate(series):
            colour, marker = (SERIES[number], "osD^vPX"[number]) if named else (PLAYER, "o")
            places = np.array([_position(each, along) for each in points])
            exact = [getattr(best_known(each), rate) if each.odds else np.nan for each in points]
            dotted = not dealt and len(points) <= 40
            (line,) = axes.plot(
                places, exact, color=colour, marker=marker if dotted else "", lw=1.8 if named else 0.6
            )
            entries[labels[number] if labels else "exact"] = line
            if runs := [each for each in points if isinstance(each, Run)]:
                rates = np.array([getattr(run.rates, rate) for run in runs])
                spans = np.array(
                    [run.rate_intervals[0] if rate == "win" else run.edge_interval for run in runs]
                )
                dots = axes.errorbar(
                    places, rates, abs(spans.T - rates), fmt=marker, color=INK, mfc="white", ms=5, lw=1
                )
                entries.setdefault("simulated, with its 95% interval", dots)
        if rate == "dealer_edge":
            axes.axhline(0, color=INK, lw=0.8)
        axes.grid(axis="y")
        axes.xaxis.set_major_locator(MaxNLocator(integer=along != "natural_pays", steps=[1, 2, 5, 10]))
        axes.yaxis.set_major_formatter(percentages())
        axes.set_xlabel("the total at which the player stands" if along == "strategy" else along)
        axes.set_ylabel("the player's win rate" if rate == "win" else "the dealer's edge")
        axes.set_title(wrapped(shared_title(results, [along, *others]), 60), loc="left", size=10)
        legend_below(axes, entries, columns=1 if max(map(len, labels), default=0) > 28 else 2)

    return Chart(title, draw, height=3.6 + 0.22 * sum(label.count("\n") + 1 for label in labels))


def convergence(runs: Sequence[Run]) -> Chart:
    """Runs of one matchup, each longer than the last."""
    last = runs[-1]
    exact = best_known(last).dealer_edge

    def draw(axes: Axes) -> None:
        games, (lows, highs) = [run.games for run in runs], np.transpose([run.edge_interval for run in runs])
        band = axes.fill_between(games, lows, highs, color=PLAYER, alpha=0.2, lw=0)
        (estimate,) = axes.plot(games, [run.rates.dealer_edge for run in runs], "o-", color=PLAYER, ms=4)
        truth = axes.axhline(exact, color=DEALER, ls="--")
        axes.set(xscale="log", xlabel="games dealt", ylabel="the dealer's edge")
        axes.xaxis.set_major_formatter(FuncFormatter(lambda games, _: _short(games)))
        axes.xaxis.set_minor_locator(NullLocator())
        axes.yaxis.set_major_formatter(percentages())
        legend_below(axes, {"estimate": estimate, "95% interval": band, f"exact, {percent(exact)}": truth})

    gap = 100 * abs(last.rates.dealer_edge - exact)
    return Chart(
        f"After {counted(last.games, 'game')} the estimate is {gap:.3f} points from the exact edge", draw
    )


def _short(number: float) -> str:
    thousands = int(np.clip(np.log10(number) // 3, 0, 4))
    return f"{number / 1000**thousands:g}{' kMBT'[thousands]}".strip()


def _label(result: Run | Solved, columns: Sequence[str]) -> str:
    named = names(result.matchup)
    return ", ".join(
        named[column] if column in ("rules", "strategy", "dealer") else f"{column}={named.get(column)}"
        for column in columns
    )


def _position(result: Run | Solved, column: str) -> float | None:
    """Where the result lies along a column, if that is a number."""
    rules, player, dealer, _ = result.matchup
    thresholds = {"strategy": player.threshold, "dealer": dealer.threshold}
    value = thresholds[column] if column in thresholds else getattr(rules, column, None)
    return value if isinstance(value, int | float) and not isinstance(value, bool) else None
