"""Plots that rank things: a tournament's entries, changes to a game, mistakes and regrets."""

import re
from collections.abc import Sequence
from itertools import pairwise

from matplotlib.axes import Axes

from sim.analyses.balance import Adjustment
from sim.analyses.compare import Placing, by_opponent, opponent
from sim.analyses.grade import Grade
from sim.game.machine import Seat
from sim.prose import set_off
from sim.reports.plots import canvas
from sim.reports.plots.canvas import DEALER, INK, NEUTRAL, PLAYER, SERIES, Plot
from sim.reports.sentences import percent
from sim.reports.sheets import balance, tournament
from sim.reports.sheets.compare import name_of
from sim.reports.sheets.grade import hand_name
from sim.stats.results import Run, known_edge

MOST_BARS, MOST_TICKS = 25, 8


def edge_bars(
    title: str,
    labels: Sequence[str],
    edges: Sequence[float],
    aim: float = 0,
    meaning: str = "the dealer's edge",
    colour: str | None = None,
) -> Plot:
    def draw(axes: Axes) -> None:
        axes.barh(
            range(len(edges)), edges, 0.6, color=colour or [DEALER if edge > 0 else PLAYER for edge in edges]
        )
        for row, edge in enumerate(edges):
            canvas.label_beside(axes, max(0, edge), row, percent(edge, 3))
        canvas.rows_named(axes, labels)
        axes.axvline(0, color=INK, lw=0.8)
        axes.axvline(aim, color=INK, lw=0.8, ls=":", zorder=0)
        canvas.leave_room(axes, [0, aim, *edges])
        canvas.label_below(axes, meaning)

    return Plot(title, draw, 1.1 + (0.14 + 0.19 * canvas.lines_in(labels)) * len(edges))


def adjustment_bars(found: Sequence[Adjustment]) -> Plot:
    labels, edges, aim = ["as it is"], [found[0].edge_before], found[0].aim
    for each in found:
        if each.changes:
            labels.append("\n".join(canvas.wrapped(part, 22) for part in each.settings.split()))
            edges.append(each.exact.dealer_edge)
    meaning = "the dealer's edge, exactly" + (f"; the dotted line is {percent(aim)}" if aim else "")
    game, player = set_off(found[0].before.game), set_off(found[0].before.player.name)
    title = (
        f"The changes that bring {game} nearest to {percent(aim) if aim else 'fair'}, for the player {player}"
    )
    return edge_bars(title if found[0].changes else balance.finding(found), labels, edges, aim, meaning)


def _margin(run: Run) -> str:
    return "" if run.exact else f" (dealt, ±{100 * run.edge_interval.margin:.2f})"


def tournament_plot(game: Sequence[Placing], seat: Seat) -> Plot:
    """Named bars while there is room for them, and else a curve down the ranks."""
    ranking = by_opponent(game, seat)[0]
    matchup = ranking[0].run.matchup
    title = tournament.summary(ranking, seat).partition("%. ")[0].removesuffix("%.") + "%"
    meaning = f"the dealer's edge in {matchup.rules.label}, against {opponent(matchup, seat)}"
    key = " (* is the official dealer, and ^ looks at the player's cards)" if seat == "dealer" else ""
    if len(ranking) <= MOST_BARS:
        names = [f"{each.rank or 'built in'}: {name_of(each, seat)}{_margin(each.run)}" for each in ranking]
        edges = [known_edge(each.run) for each in ranking]
        return edge_bars(title, [canvas.wrapped(name, 34) for name in names], edges, meaning=meaning + key)
    edges = [known_edge(each.run) for each in ranking if each.rank]

    def draw(axes: Axes) -> None:
        entries = {"entries": axes.plot(range(1, len(edges) + 1), edges, "o", color=INK, ms=3.5, zorder=3)[0]}
        for each, (colour, _) in zip((each for each in ranking if not each.rank), SERIES * 9, strict=False):
            name = f"{name_of(each, seat)} {percent(known_edge(each.run), 1)}"
            entries[name] = axes.axhline(known_edge(each.run), color=colour, lw=1.2, ls="--")
        axes.set(xlabel="entries, best first", ylabel=canvas.wrapped(meaning, 36))
        axes.xaxis.set_major_locator(canvas.round_ticks())
        axes.yaxis.set_major_formatter(canvas.percentages())
        canvas.legend_below(axes, entries)

    return Plot(title, draw, height=4.6)


def costs(grade: Grade) -> Plot:
    """One strategy's costliest mistakes."""
    shown = grade.mistakes[:12]
    labels = [canvas.wrapped(f"{each.move} on {hand_name(grade, each)}", 32) for each in shown] or ["none"]
    title = f"In {grade.matchup.rules.label}, the regret of {grade.name} is {percent(grade.regret, 3)}"
    return edge_bars(title, labels, [each.cost for each in shown] or [0], meaning="what the mistake costs")


def regrets(grades: Sequence[Grade]) -> Plot:
    game, are_tables = (
        set_off(grades[0].matchup.rules.label),
        all(each.undecided is not None for each in grades),
    )
    return regrets_by_name(game, [each.name for each in grades], [each.regret for each in grades], are_tables)


def regrets_by_name(game: str, names: Sequence[str], costs: Sequence[float], are_tables: bool) -> Plot:
    """Ranked bars of regret, or a learning curve for Q-tables and for too many strategies to name."""
    if len(names) > MOST_BARS or are_tables:
        return _learning_curve(game, names, costs)
    ranked = sorted(zip(names, costs, strict=True), key=lambda each: each[1])
    title = f"In {game}, {set_off(ranked[0][0])} is nearest to perfect play"
    labels = [canvas.wrapped(name, 34) for name, _ in ranked]
    return edge_bars(title, labels, [cost for _, cost in ranked], meaning="regret against perfect play")


def _learning_curve(game: str, names: Sequence[str], costs: Sequence[float]) -> Plot:
    numbers = [int(found[-1]) for name in names if (found := re.findall(r"\d{1,15}(?![\dkM])", name))]
    is_numbered = len(numbers) == len(names) and all(first < then for first, then in pairwise(numbers))
    is_named = not is_numbered and len(names) <= MOST_TICKS and " #" not in names[-1]

    def draw(axes: Axes) -> None:
        places = numbers if is_numbered else range(1, len(costs) + 1)
        axes.plot(places, costs, color=PLAYER, marker="o" if len(costs) <= 50 else "", ms=4)
        axes.axhline(0, color=NEUTRAL, lw=1)
        axes.set_xlabel("the number in its name" if is_numbered else "in the order given")
        canvas.percent_axis(axes, "regret against perfect play")
        axes.xaxis.set_major_locator(canvas.round_ticks(6))
        axes.xaxis.set_major_formatter(canvas.short_numbers())
        if is_named:
            axes.set_xticks(places, [canvas.wrapped(name, 10) for name in names])

    span = f"from {percent(costs[0])} to {percent(costs[-1])}"
    return Plot(f"In {game}, the regret goes {span}", draw)
