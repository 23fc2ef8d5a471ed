"""Turning results into DataFrames that `sim.plot` can draw later, and showing progress in a notebook."""

import sys
import time
import uuid
import weakref
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import wraps
from html import escape
from typing import TYPE_CHECKING, Any, ParamSpec, TypeVar

import numpy as np
from pandas import DataFrame

from sim import feedback, limits
from sim.errors import InputError
from sim.policy.strategy import Matchup
from sim.prose import counted
from sim.stats.results import Failure, HasRow, rows_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from sim.reports.plots import Plot

Arguments = ParamSpec("Arguments")
Returned = TypeVar("Returned")

QUIET_SECONDS, SECONDS_BETWEEN_UPDATES = 1.0, 0.2


@dataclass(frozen=True, eq=False)
class _Source:
    """What a frame was made from."""

    frame: DataFrame
    results: Sequence[object]
    is_by_row: bool


# A frame carries only a token, so that it can still be copied, pickled and saved. A source lasts as long as
# its frame, and a while longer for the sake of selections from it.
_sources: weakref.WeakValueDictionary[str, _Source] = weakref.WeakValueDictionary()
_latest: deque[_Source] = deque(maxlen=8)


def frame_of(results: Sequence[HasRow], failures: Sequence[Failure] = ()) -> DataFrame:
    """A DataFrame with a row for each result, and then for each failure."""
    return _with_source(DataFrame(rows_of([*results, *failures])), [*results, *failures], is_by_row=True)


def drawable(frame: DataFrame, result: object) -> DataFrame:
    """The frame, linked to the one result that all its rows are about, so that `plot` can draw it."""
    return _with_source(frame, [result], is_by_row=False)


def titled(frame: DataFrame, matchup: Matchup) -> DataFrame:
    """For a frame of games or endings. Its columns hold all that `plot` needs but the game's name."""
    frame.attrs["sim_game"] = f"{matchup.game} ends for {matchup.player_name}"
    return frame


def plot(result: DataFrame, ax: "Axes | Iterable[Axes] | None" = None) -> "Figure":
    """The figure that --plot would draw for a result, or one of whatever its columns hold.

    It is a new figure that pyplot doesn't know of, or else that of `ax`: one Axes, or one for each plot.
    """
    from sim.reports.plots import draw_in, figure_of

    plots = _plots_for(result)
    if ax is None:
        if len(plots) > limits.PANELS:
            raise InputError(
                f"A figure of {len(plots)} plots is past the limit of {limits.PANELS}; select fewer rows."
            )
        return figure_of(plots)
    places = _as_axes(ax)
    if len(places) > len(plots):
        raise InputError(
            f"The result makes {counted(len(plots), 'plot')}, not {len(places)}; give fewer axes."
        )
    if len(places) < len(plots):
        feedback.log.warning(
            f"Drew the first {len(places)} of {len(plots)} plots; for all of them, give ax a list."
        )
    for axes, each in zip(places, plots, strict=False):
        draw_in(axes, each)
    return places[0].figure.figure


def _plots_for(frame: DataFrame) -> "list[Plot]":
    """A result as sim returned it has more to show than its columns hold, such as single evenings."""
    from sim.reports.plots import plots_of
    from sim.reports.plots.columns import plots_of_columns

    if not isinstance(frame, DataFrame):
        raise InputError(
            f"sim.plot draws a DataFrame, not a {type(frame).__name__}; give it a result's rows."
        )
    source = _sources.get(str(frame.attrs.get("sim")))
    if source is None or not _is_part_of(frame, source):
        return plots_of_columns(frame, frame.attrs.get("sim_game", ""))
    results = [source.results[row] for row in frame.index] if source.is_by_row else source.results
    if not (results := [each for each in results if not isinstance(each, Failure)]):
        raise InputError("The result has no rows to draw; select some.")
    return plots_of(results)


def _as_axes(given: Any) -> "list[Axes]":
    from matplotlib.axes import Axes

    places = np.array(given, object).ravel().tolist()
    if not (places and all(isinstance(each, Axes) for each in places)):
        raise InputError(f"The argument ax must be Matplotlib's Axes or a list of them, not {given!r:.40}.")
    return list(places)


def with_progress_bar(function: Callable[Arguments, Returned]) -> Callable[Arguments, Returned]:
    """In Jupyter, a long call shows a bar while it runs."""

    @wraps(function)
    def call(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Returned:
        ipython: Any = sys.modules.get("IPython")
        if feedback.watcher.get() or not (ipython and hasattr(ipython.get_ipython(), "kernel")):
            return function(*arguments, **keywords)
        bar = _Bar(ipython.display.display)
        token = feedback.watcher.set(bar.show)
        try:
            return function(*arguments, **keywords)
        finally:
            feedback.watcher.reset(token)
            bar.clear()

    return call


class _Bar:
    def __init__(self, display: Callable[..., Any]) -> None:
        self.display, self.due = display, time.monotonic() + QUIET_SECONDS
        self.handle: Any = None

    def show(self, task: str, fraction: float) -> None:
        if time.monotonic() >= self.due:
            self.due = time.monotonic() + SECONDS_BETWEEN_UPDATES
            text = f"{task}: {fraction:.0%}"
            bar = {
                "text/plain": text,
                "text/html": f'<progress value="{fraction:.3f}"></progress> {escape(text)}',
            }
            if self.handle:
                self.handle.update(bar, raw=True)
            else:
                self.handle = self.display(bar, raw=True, display_id=True)

    def clear(self) -> None:
        if self.handle:
            self.handle.update({"text/plain": ""}, raw=True)


def _with_source(frame: DataFrame, results: Sequence[object], is_by_row: bool) -> DataFrame:
    token, source = uuid.uuid4().hex, _Source(frame.copy(), results, is_by_row)
    frame.attrs["sim"], _sources[token] = token, source
    weakref.finalize(frame, lambda _: None, source)
    _latest.append(source)
    return frame


def _is_part_of(frame: DataFrame, source: _Source) -> bool:
    """Whether the frame is an unedited selection from its source, so that a plot would show its figures."""
    if not source.is_by_row:
        return frame.equals(source.frame)
    columns = frame.columns.intersection(source.frame.columns)
    return bool(len(columns) and frame.index.isin(source.frame.index).all()) and frame[columns].equals(
        source.frame.loc[frame.index, columns]
    )
