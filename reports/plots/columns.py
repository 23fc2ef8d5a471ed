"""Plots of any DataFrame, from its columns alone: one that was edited, joined or read back from a file."""

import ast
import json
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from pandas import DataFrame, Series

from sim.errors import InputError
from sim.game.moves import Move
from sim.prose import counted, listed, set_off
from sim.reports.plots import canvas, rankings, singles, surfaces
from sim.reports.plots.canvas import INK, MOVE_COLOURS, NEUTRAL, Plot
from sim.reports.plots.rankings import MOST_BARS, edge_bars
from sim.reports.plots.sweeps import LOOKS
from sim.reports.sentences import percent

_NAMING = "name", "rules", "strategy", "dealer", "count", "bet", "changes", "hand", "upcard"


def plots_of_columns(frame: DataFrame, about: str = "") -> list[Plot]:
    """The first kind of plot whose columns the frame has. `about` names the game, if that is known."""
    frame = frame.reset_index(drop=not any(frame.index.names) or bool({*frame.index.names} & {*frame}))
    frame = frame.loc[:, ~frame.columns.duplicated()].rename(columns=str)
    kinds: dict[tuple[str, ...], Callable[[DataFrame], list[Plot]]] = {
        ("regret",): _regrets,
        ("gain_per_100", "play"): lambda rows: [_gains(rows)],
        ("by_count",): lambda rows: [_by_count(rows)],
        ("true_count", "dealer_edge"): lambda rows: [_edge_curves(rows, "true_count")],
        ("causes",): _causes,
        ("ahead",): lambda rows: [_chances_ahead(rows)],
        ("p_value", "wins", "ties", "losses", "win", "tie", "loss"): lambda rows: [_checks(rows)],
        ("dealer_edge",): lambda rows: [_edges(rows)],
        ("total", "value"): _values,
        ("best",): _moves,
        ("payoff",): lambda rows: [_payoffs(rows, about)],
        ("hand",): lambda rows: [_grid(rows)],
    }
    needed = next((columns for columns in kinds if {*columns} <= {*frame}), None)
    if needed is None:
        raise InputError(
            "The DataFrame has no column that sim draws; keep one such as dealer_edge, regret or payoff, "
            "or total and value."
        )
    if (rows := frame.dropna(subset=list(needed))).empty:
        raise InputError("The result has no rows to draw; select some.")
    try:
        return kinds[needed](rows)
    except InputError:
        raise
    except (TypeError, ValueError, KeyError, SyntaxError):
        raise InputError(
            f"The DataFrame's {listed(needed)} can't be drawn; keep the values of the kinds that sim gave."
        ) from None


def _naming(rows: DataFrame) -> list[str]:
    """The columns that tell the rows apart: ours, or else any other text, such as a label that was joined."""
    ours = [each for each in rows if each in _NAMING or str(each).startswith("rule_")]
    others = [each for each in rows if each not in ours and {*map(type, rows[each])} == {str}]
    varying = [str(each) for each in ours if rows[each].astype(str).nunique() > 1]
    for column in others:
        if rows[column].nunique() > 1 and (not varying or rows[varying].astype(str).duplicated().any()):
            varying.append(str(column))
    return varying


def _labels(rows: DataFrame, columns: list[str] | None = None) -> list[str]:
    def named(column: str, value: Any) -> str:
        text = f"{value:g}" if isinstance(value, float) else str(value)
        if column == "changes":
            return " ".join(f"{key}={each}" for key, each in _nested(value).items()) or "as it is"
        if column.startswith("rule_"):
            return f"{column.removeprefix('rule_')}={text}"
        return f"{column} {text}" if column in ("dealer", "count", "bet", "upcard") else text

    if columns is None:
        columns = _naming(rows) or [each for each in ("name", "strategy") if each in rows][:1]
    return [
        ", ".join(named(each, row[each]) for each in columns if np.any(pd.notna(row[each])))
        or (f"row {number}" if len(rows) > 1 else "as given")
        for number, (_, row) in enumerate(rows.iterrows(), 1)
    ]


def _games(rows: DataFrame) -> str:
    """To follow "In"."""
    names = rows["rules"].dropna().unique() if "rules" in rows else []
    return set_off(str(names[0])) if len(names) == 1 else "these games"


def _nested(cell: Any) -> Any:
    """A list or a dict, which sim writes to CSV as JSON, and pandas as Python."""
    if not isinstance(cell, str):
        return cell
    try:
        return json.loads(cell)
    except ValueError:
        return ast.literal_eval(cell)


def _regrets(rows: DataFrame) -> list[Plot]:
    are_tables = "undecided" in rows and rows["undecided"].notna().all() and len(rows) > 1
    costs = rows["regret"].astype(float).tolist()
    return [rankings.regrets_by_name(_games(rows), _labels(rows), costs, bool(are_tables))]


def _edges(rows: DataFrame) -> Plot:
    """Curves along whichever number was swept, or else bars in the order of the rows."""
    if swept := [each for each in _naming(rows) if _places(rows[each]).notna().all()]:
        return _edge_curves(rows, max(swept, key=lambda column: rows[column].nunique()))
    edges, labels = rows["dealer_edge"].astype(float).tolist(), _labels(rows)
    title = f"In {_games(rows)}, the dealer's edge is {_span(edges)}"
    more = f" (the first {MOST_BARS} of {len(rows):,} rows)" if len(rows) > MOST_BARS else ""
    labels = [canvas.wrapped(label, 34) for label in labels[:MOST_BARS]]
    return edge_bars(title, labels, edges[:MOST_BARS], meaning=_edge_in_words(rows) + more)


def _edge_in_words(rows: DataFrame) -> str:
    return "the dealer's edge, from dealt games" if "edge_low" in rows else "the dealer's edge"


def _places(column: "Series[Any]") -> "Series[Any]":
    """Its numbers, or those of stand-at-N. Anything else is NaN."""
    return pd.to_numeric(column.astype(str).str.removeprefix("stand-at-"), errors="coerce")


def _span(fractions: list[float]) -> str:
    low, high = percent(min(fractions)), percent(max(fractions))
    return low if low == high else f"from {low} to {high}"


def _edge_curves(rows: DataFrame, along: str) -> Plot:
    others = [column for column in _naming(rows) if column != along]
    points = DataFrame({"place": _places(rows[along]), "edge": rows["dealer_edge"].astype(float)})
    points["line"] = _labels(rows, others) if others else ""
    has_intervals = {"edge_low", "edge_high"} <= {*rows}
    points[["low", "high"]] = rows[["edge_low", "edge_high"]].astype(float) if has_intervals else np.nan
    lines = list(points.sort_values("place", kind="stable").groupby("line", sort=False))

    def draw(axes: Axes) -> None:
        entries = {}
        for number, (name, line) in enumerate(lines):
            colour, marker, dashes = LOOKS[number % len(LOOKS)]
            (entries[str(name)],) = axes.plot(line.place, line.edge, color=colour, marker=marker, ls=dashes)
            axes.vlines(line.place, line.low, line.high, color=colour, lw=1)
        axes.axhline(0, color=INK, lw=0.8)
        axes.xaxis.set_major_locator(canvas.round_ticks(integer=bool((points.place % 1 == 0).all())))
        words = {
            "true_count": "the count before the deal",
            "strategy": "the total at which the player stands",
        }
        axes.set_xlabel(words.get(along, along.removeprefix("rule_")))
        canvas.percent_axis(axes, _edge_in_words(rows))
        if others and len(lines) <= len(LOOKS):
            canvas.legend_below(axes, entries, columns=2)

    title = f"In {_games(rows)}, the dealer's edge is {_span(points.edge.tolist())}"
    return Plot(title, draw, 3.4 + 0.12 * min(len(lines), len(LOOKS)))


def _by_count(rows: DataFrame) -> Plot:
    """The edge doesn't depend on the bets. Counts that hardly ever came up are only noise."""
    naming = [each for each in dict.fromkeys([*_naming(rows), "rules"]) if each in rows and each != "bet"]
    parts = []
    for _, row in rows.iterrows():
        levels = DataFrame(_nested(row["by_count"]))
        levels = levels[levels.share >= min(0.002, levels.share.max())]
        edges = levels[["true_count", "dealer_edge"]].assign(**{each: row[each] for each in naming})
        parts.append(
            edges.assign(
                edge_low=edges.dealer_edge - levels.margin, edge_high=edges.dealer_edge + levels.margin
            )
        )
    return _edge_curves(pd.concat(parts, ignore_index=True).drop_duplicates(), "true_count")


def _gains(rows: DataFrame) -> Plot:
    naming = [each for each in ("hand", "upcard", "play") if each in rows]
    labels = [canvas.wrapped(each, 40) for each in _labels(rows, naming)]
    gains = (rows["gain_per_100"].astype(float) / 100).tolist()
    title = f"What each of {counted(len(rows), 'index play')} gains"
    return edge_bars(
        title, labels, gains, meaning="the gain in a game, as a share of one unit", colour=canvas.PLAYER
    )


def _causes(rows: DataFrame) -> list[Plot]:
    return [
        edge_bars(
            f"What makes up the dealer's edge: {set_off(label)}",
            list(causes),
            list(map(float, causes.values())),
        )
        for label, causes in zip(_labels(rows), map(dict, map(_nested, rows["causes"])), strict=True)
    ]


def _chances_ahead(rows: DataFrame) -> Plot:
    chances, labels = (
        rows["ahead"].astype(float).tolist(),
        [canvas.wrapped(each, 34) for each in _labels(rows)],
    )
    title = f"In {_games(rows)}, the chance of ending an evening ahead is {_span(chances)}"
    return edge_bars(title, labels, chances, meaning="the chance of ending ahead", colour=canvas.PLAYER)


def _checks(rows: DataFrame) -> Plot:
    counts = rows[["wins", "ties", "losses"]].to_numpy(float).tolist()
    errors = list(map(singles.largest_error, counts, rows[["win", "tie", "loss"]].to_numpy(float).tolist()))
    fails = rows["consistent"].astype(str).str.lower().eq("false") if "consistent" in rows else None
    verdicts = [error > singles.NOISE for error in errors] if fails is None else fails.tolist()
    return singles.error_dots(_labels(rows), errors, verdicts)


def _values(rows: DataFrame) -> list[Plot]:
    for apart in {"pair", "doubled"} & {*rows}:
        rows = rows[~rows[apart].fillna(0).astype(bool)]
    naming = [each for each in _naming(rows) if each in _NAMING[:4] or each.startswith("rule_")]
    heading = next(
        (each for each in ("dealer_total", "upcard") if each in rows and rows[each].notna().all()), None
    )
    cells = rows[["total", "value"]].astype(float).astype({"total": int})
    cells["is_soft"] = rows["soft"].astype(bool) if "soft" in rows else False
    cells["dealer_is_soft"] = rows["dealer_soft"].astype(bool) if "dealer_soft" in rows else False
    cells["shown"] = rows[heading].astype(int) if heading else 0
    cells["who"] = [f": {set_off(each)}" for each in _labels(rows, naming)] if naming else ""
    if "cards" in rows:  # of a total's cells, the one for the fewest cards is drawn
        cells = cells.loc[rows.sort_values("cards", kind="stable").index]
    plots = []
    for (who, is_soft), some in cells.sort_values("is_soft", ascending=False, kind="stable").groupby(
        ["who", "is_soft"], sort=False
    ):
        heights = some.pivot_table("value", "total", ["dealer_is_soft", "shown"], aggfunc="first")
        names = [f"{'soft ' * bool(each[0])}{each[1]}" for each in heights.columns]
        kind = "a soft hand" if is_soft else "a hard hand" if cells.is_soft.any() else "a hand"
        title = f"In {_games(rows)}, what {kind} is worth{who}"
        across = f"the dealer's {'upcard' if heading == 'upcard' else 'total'}"
        plots.append(surfaces.surface(title, heights.index.tolist(), names, across, heights.to_numpy()))
    if not plots:
        raise InputError("Pairs and doubled hands aren't drawn; select some other rows too.")
    return plots


def _moves(rows: DataFrame) -> list[Plot]:
    plots = []
    for label, (_, row) in zip(
        _labels(rows, [each for each in ("hand", "upcard") if each in rows]), rows.iterrows(), strict=True
    ):
        values = {
            str(move): float(row[f"{move}_value"]) for move in Move if pd.notna(row.get(f"{move}_value"))
        }
        if not values:
            raise InputError("The DataFrame has no move's value to draw; keep columns such as hit_value.")
        plots.append(singles.value_bars(f"With {set_off(label)}, it is best to {row['best']}", values))
    return plots


def _payoffs(rows: DataFrame, about: str) -> Plot:
    payoffs = rows["payoff"].astype(float)
    if "chance" in rows:
        shares, source = rows["chance"].astype(float).groupby(payoffs).sum(), "exactly"
    else:
        shares, source = payoffs.value_counts(normalize=True), f"over {counted(len(rows), 'game')}"
    return singles.payoff_bars(f"How {about or 'the game ends'}, {source}", shares.to_dict())


def _grid(rows: DataFrame) -> Plot:
    """A chart, with hands down and the dealer's cards across."""
    cells = rows.set_index("hand").fillna("").astype(str)
    letters = list(MOVE_COLOURS)
    shades = cells.map(
        lambda cell: letters.index(cell[:1]) if cell[:1] in letters else len(letters)
    ).to_numpy()
    if not (shades < len(letters)).any():
        raise InputError("The DataFrame has hands but no moves; keep a chart's columns of H and S.")

    def draw(axes: Axes) -> None:
        edges = (np.arange(size + 1) - 0.5 for size in reversed(cells.shape))
        colours = ListedColormap([*MOVE_COLOURS.values(), NEUTRAL])
        axes.pcolormesh(*edges, shades, cmap=colours, vmin=0, vmax=len(letters), ec="white", lw=1.5)
        for (row, column), cell in np.ndenumerate(cells.to_numpy()):
            axes.text(column, row, cell, ha="center", va="center")
        canvas.rows_named(axes, list(map(str, cells.index)))
        axes.set_xticks(range(cells.shape[1]), [name.replace(" ", "\n") for name in cells.columns])
        axes.set(xlabel="what the dealer shows", ylabel="the player's hand")

    width = max(canvas.WIDTH, 1.5 + 0.46 * cells.shape[1])
    return Plot("The chart's move for each hand", draw, 1.2 + max(1.3, 0.28 * len(cells)), width)
