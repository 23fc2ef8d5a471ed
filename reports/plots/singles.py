"""Plots of the payoffs of a game, the moves on one hand, and how far off the counts of programs are."""

import math
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from matplotlib.axes import Axes

from sim.analyses.hand import HandAdvice
from sim.prose import counted
from sim.reports.plots import canvas
from sim.reports.plots.canvas import DEALER, INK, NEUTRAL, PLAYER, Plot
from sim.reports.sentences import percent

if TYPE_CHECKING:
    from sim.analyses.check import Check

MOST_NAMED = 30
NOISE = 3.7  # standard errors, which counts that fit stay within


def payoff_bars(title: str, by_payoff: Mapping[Any, float]) -> Plot:
    results, shares = zip(*sorted(by_payoff.items()), strict=True)

    def draw(axes: Axes) -> None:
        bars = axes.bar(
            [f"{each:+g}" if each else "0" for each in results], shares, color=list(map(_colour, results))
        )
        axes.bar_label(bars, [percent(share, 1) for share in shares], size=9 if len(shares) < 12 else 6)
        axes.set(xlabel="the player's net result", ylabel="share of games")
        axes.yaxis.set_major_formatter(canvas.percentages())

    return Plot(title, draw)


def move_bars(advice: HandAdvice) -> Plot:
    title = f"In {advice.matchup.game}, with {advice.in_words}, it is best to {advice.worth.best}"
    return value_bars(title, advice.worth.values)


def value_bars(title: str, values: Mapping[Any, float]) -> Plot:
    def draw(axes: Axes) -> None:
        bars = axes.barh(
            range(len(values)), list(values.values()), 0.6, color=list(map(_colour, values.values()))
        )
        axes.bar_label(bars, [f"{value:+z.3f}" for value in values.values()], padding=4)
        canvas.rows_named(axes, list(map(str, values)))
        axes.axvline(0, color=INK, lw=0.8)
        axes.margins(x=0.25)
        axes.set_xlabel("the expected payoff")

    return Plot(title, draw, 1 + 0.4 * len(values))


def check_errors(checks: Sequence["Check"]) -> Plot:
    """How far each program's counts lie from the expected ones."""
    errors = [largest_error(each.outcomes, each.expected.rates.shares) for each in checks]
    return error_dots(
        [each.name or "yours" for each in checks], errors, [each.consistent is False for each in checks]
    )


def error_dots(programs: Sequence[str], errors: Sequence[float], misfits: Sequence[bool]) -> Plot:
    def draw(axes: Axes) -> None:
        entries: dict[str, Any] = {"noise": axes.axvspan(0, NOISE, color="#E4E4E4")}
        for name, colour, marker, fails in ("fits", PLAYER, "o", False), ("doesn't fit", DEALER, "X", True):
            if rows := [row for row, misfit in enumerate(misfits) if misfit == fails]:
                entries[name] = axes.scatter([errors[row] for row in rows], rows, color=colour, marker=marker)
        names = [canvas.wrapped(each, lines=1) for each in programs]
        canvas.rows_named(axes, names if len(programs) <= MOST_NAMED else [""] * len(programs))
        axes.set_xscale("symlog", linthresh=1)
        axes.set_xlim(0, max(10, 2 * max(errors)))
        axes.xaxis.set_major_formatter(canvas.short_numbers())
        canvas.label_below(axes, "the largest gap in wins, ties or losses, in standard errors")
        canvas.legend_below(axes, entries)

    failing = sum(misfits)
    title = f"Of {counted(len(programs), 'program')}, the counts of {failing:,} don't fit"
    return Plot(title, draw, 1.7 + 0.22 * min(len(programs), MOST_NAMED))


def largest_error(outcomes: Sequence[float], chances: Sequence[float]) -> float:
    games = sum(outcomes)
    return max(
        abs(count - games * chance) / math.sqrt(games * chance * (1 - chance) or 1)
        for count, chance in zip(outcomes, chances, strict=True)
    )


def _colour(amount: float) -> str:
    return PLAYER if amount > 0 else DEALER if amount < 0 else NEUTRAL
