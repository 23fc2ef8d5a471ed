"""Turning results into DataFrames that `sim.plot` can draw later, and showing progress in a notebook."""

import sys
import time
import uuid
import weakref
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import wraps
from html import escape
from typing import TYPE_CHECKING, Any, ParamSpec, TypeVar

from pandas import DataFrame

from sim import feedback, limits
from sim.errors import InputError
from sim.stats.results import Failure, HasRow, rows_of

if TYPE_CHECKING:
    from matplotlib.figure import Figure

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


def plot(result: DataFrame) -> "Figure":
    """The figure that --plot would draw for a result, or for some of its rows. pyplot doesn't know of it."""
    from sim.reports.plots import figure_of, plots_of

    source = _sources.get(str(result.attrs.get("sim"))) if isinstance(result, DataFrame) else None
    if source is None or not _is_part_of(result, source):
        raise InputError(
            "Only a result from this process can be drawn; give it as sim returned it, or some of its rows."
        )
    results = [source.results[row] for row in result.index] if source.is_by_row else source.results
    if not (results := [each for each in results if not isinstance(each, Failure)]):
        raise InputError("The result has no rows to draw; select some.")
    plots = plots_of(results)
    if len(plots) > limits.PANELS:
        raise InputError(
            f"A figure of {len(plots)} plots is past the limit of {limits.PANELS}; select fewer rows."
        )
    return figure_of(plots)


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
