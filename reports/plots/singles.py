"""Plots of one game's results, one hand's moves, and programs' counts."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

from matplotlib.axes import Axes

from sim.analyses.games import Payoffs
from sim.analyses.hand import Advice
from sim.prose import counted, listed
from sim.reports.plots import canvas
from sim.reports.plots.canvas import DEALER, INK, NEUTRAL, PLAYER, Plot
from sim.reports.sentences import percent

if TYPE_CHECKING:
    from sim.analyses.check import Check

MOST_NAMED = 30


def payoff_bars(payoffs: Payoffs) -> Plot:
    results, shares = zip(*sorted(payoffs.shares.items()), strict=True)

    def draw(axes: Axes) -> None:
        bars = axes.bar(
            [f"{each:+g}" if each else "0" for each in results], shares, color=list(map(_colour, results))
        )
        axes.bar_label(bars, [percent(share, 1) for share in shares], size=9 if len(shares) < 12 else 6)
        axes.set(xlabel="the player's net result", ylabel="share of games")
        axes.yaxis.set_major_formatter(canvas.percentages())

    source = "exactly" if payoffs.games is None else f"over {counted(payoffs.games, 'game')}"
    return Plot(f"How {payoffs.matchup.game} ends for {payoffs.matchup.player.name}, {source}", draw)


def move_bars(advice: Advice) -> Plot:
    values, name = advice.worth.values, advice.matchup.rules.card_name

    def draw(axes: Axes) -> None:
        bars = axes.barh(
            range(len(values)), list(values.values()), 0.6, color=list(map(_colour, values.values()))
        )
        axes.bar_label(bars, [f"{value:+z.3f}" for value in values.values()], padding=4)
        canvas.rows_named(axes, list(map(str, values)))
        axes.axvline(0, color=INK, lw=0.8)
        axes.margins(x=0.25)
        axes.set_xlabel("the expected payoff")

    against = f" against {name(advice.upcard)}" if advice.upcard else ""
    hand = f"{listed(map(name, advice.cards))}{against}"
    title = f"In {advice.matchup.game}, with {hand}, it is best to {advice.worth.best}"
    return Plot(title, draw, 1 + 0.4 * len(values))


def gaps(checks: Sequence["Check"]) -> Plot:
    """How far each program's share of wins lies from the expected one."""
    errors = []
    for each in checks:
        games, chance = sum(each.outcomes), each.expected.rates.win
        errors.append((each.outcomes.wins - games * chance) / math.sqrt(games * chance * (1 - chance) or 1))

    def draw(axes: Axes) -> None:
        axes.axvspan(-3.29, 3.29, color="#E4E4E4", label="noise, 999 times in 1,000")
        axes.scatter(
            errors, range(len(checks)), c=[DEALER if each.consistent is False else PLAYER for each in checks]
        )
        names = [canvas.wrapped(each.name or "yours", lines=1) for each in checks]
        canvas.rows_named(axes, names if len(checks) <= MOST_NAMED else [""] * len(checks))
        axes.set_xscale("symlog", linthresh=10)
        axes.set_xlabel("wins above the expected, in standard errors")
        axes.figure.legend(loc="outside lower center")

    failing = sum(each.consistent is False for each in checks)
    title = f"Of {counted(len(checks), 'program')}, the counts of {failing:,} don't fit"
    return Plot(title, draw, 1.4 + 0.22 * min(len(checks), MOST_NAMED))


def _colour(amount: float) -> str:
    return PLAYER if amount > 0 else DEALER if amount < 0 else NEUTRAL
