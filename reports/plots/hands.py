"""Plots of hands: what to do with them, and how they end."""

from itertools import pairwise

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.patches import Patch

from sim.analyses.chart import Chart, code_of
from sim.game.moves import Move
from sim.game.view import column_heading
from sim.policy.strategy import Kind
from sim.prose import counted, set_off
from sim.reports.plots import canvas
from sim.reports.plots.canvas import DEALER, INK, MOVE_COLOURS, NEUTRAL, PLAYER, WIDTH, Plot
from sim.reports.sentences import percent
from sim.reports.sheets.chart import sheet as grid_sheet

ROWS_BEFORE_A_TOP_HEADING, MOST_TOTALS_NAMED = 12, 6


def move_grid(chart: Chart) -> Plot:
    rules, sheet = chart.matchup.rules, grid_sheet(chart, "", chart.hands, merged=True)
    hands, entries = [row[0] for row in sheet.rows], [row[1:] for row in sheet.rows]
    letters = [*MOVE_COLOURS, "mixed", ""]
    shades = [
        [letters.index(each[:1] if each[:1] in letters else "mixed") for each in row] for row in entries
    ]

    def draw(axes: Axes) -> None:
        if not entries:
            axes.text(0.5, 0.5, "Every opening hand ends the turn.", ha="center")
            axes.set_axis_off()
            return
        edges = np.arange(len(entries[0]) + 1) - 0.5, np.arange(len(entries) + 1) - 0.5
        colours = ListedColormap([*MOVE_COLOURS.values(), NEUTRAL, "white"])
        axes.pcolormesh(*edges, shades, cmap=colours, vmin=0, vmax=len(letters) - 1, ec="white", lw=1.5)
        for (row, column), entry in np.ndenumerate(np.array(entries)):
            axes.text(
                column, row, entry, ha="center", va="center", weight="bold" if "*" in entry else "normal"
            )
        for row, (above, below) in enumerate(pairwise(hands)):
            if _kind_of(above) != _kind_of(below):
                axes.axhline(row + 0.5, color=INK, lw=1.5)
        canvas.rows_named(axes, hands)
        axes.set_xticks(
            range(len(entries[0])),
            [each.replace(" ", "\n") for each in sheet.columns[1:]] if rules.cards_shown else [""],
        )
        axes.tick_params(length=0, labeltop=len(hands) > ROWS_BEFORE_A_TOP_HEADING and rules.cards_shown > 0)
        axes.spines["bottom"].set_visible(False)
        axes.set_xlabel(column_heading(rules) or "whatever the dealer holds")
        axes.set_ylabel("the player's hand")
        canvas.legend_below(
            axes, _legend_entries(chart, {letters[shade] for row in shades for shade in row}), columns=3
        )

    return Plot(
        _headline(chart), draw, 1.2 + max(1.3, 0.28 * len(hands)), max(WIDTH, 1.5 + 0.46 * len(chart.columns))
    )


def _kind_of(row_name: str) -> set[str]:
    return {"hard", "soft", "pair"}.intersection(row_name.split())


def _legend_entries(chart: Chart, shown: set[str]) -> dict[str, Patch]:
    letters = {code_of((move,)): move for move in (Move.HIT, *Move)}
    key = {
        f"{each}: {move}": Patch(color=MOVE_COLOURS[each]) for each, move in letters.items() if each in shown
    }
    if "mixed" in shown:
        key["%: chance of hitting"] = Patch(color=NEUTRAL)
    if shown & {"D", "R"}:
        key["h, s, p: if not allowed"] = Patch(color="none")
    if chart.exceptions:
        key["*: depends on the cards"] = Patch(color="none")
    return key


def _headline(chart: Chart) -> str:
    matchup = chart.matchup
    player = "perfect play" if matchup.player.kind is Kind.OPTIMAL else set_off(matchup.player.name)
    who = f"In {set_off(matchup.game)}, {player}"
    if not chart.plays:
        return f"{who} never has a choice to make"
    varies = (
        f"; the move depends on the cards in the hand in {counted(len(chart.exceptions), 'cell')}"
        if chart.exceptions
        else ""
    )
    hard = {cell: play for cell, play in chart.plays.items() if not (cell.soft or cell.pair)}
    totals_hit = [
        cell.total
        for cell, play in hard.items()
        if play.keys() != {(Move.STAND,)} or cell in chart.exceptions
    ]
    always = max([*totals_hit, matchup.rules.player_must_reach - 1]) + 1
    if matchup.rules.options or not any(cell.total >= always for cell in hard):
        return f"{who} makes these moves{varies}"
    first = min(cell.total for cell, play in hard.items() if (Move.STAND,) in play)
    kind = "hard " if matchup.rules.has_aces else ""
    if not always:
        return f"{who} never hits a hard hand{varies}"
    sometimes = f"sometimes stands from {kind}{first}, and always" if first < always else "stands"
    return f"{who} {sometimes} from {kind}{always} up{varies}"


def final_totals(game: str, shares: pd.DataFrame, has_splits: bool) -> Plot:
    """Bars of each seat's share of games by final total, with busts and unplayed hands last."""

    def draw(axes: Axes) -> None:
        places = np.arange(len(shares)) + 0.0
        # The totals may be many and their bars thin, so the last two columns get room of their own.
        step = max(1, round((len(shares) - 2) / MOST_TOTALS_NAMED + 0.49))
        places[-2:] = places[-2] + np.array([0.7, 2.2]) * step
        widths = np.where(np.arange(len(shares)) < len(shares) - 2, 0.4, 0.4 * step)
        player = axes.bar(places - widths / 2, shares["player"], widths, color=PLAYER)
        dealer = axes.bar(
            places + widths / 2, shares["dealer"], widths, color=DEALER, hatch="///", ec="white", lw=0
        )
        ticks = [*range(len(shares) - 3, -1, -step), -2, -1]
        axes.set_xticks(
            places[ticks], [str(shares.index[tick]).replace(" ", "\n") for tick in ticks], size=10
        )
        axes.set_xlabel("final total")
        canvas.percent_axis(axes, "share of dealt games")
        canvas.legend_below(axes, {"player": player, "dealer": dealer})

    player, dealer = (percent(share, 1) for share in shares.iloc[-2])
    busts = "busts without splitting" if has_splits else "busts"
    return Plot(
        f"In {set_off(game)}, the player {busts} in {player} of dealt games, and the dealer in {dealer}",
        draw,
    )
