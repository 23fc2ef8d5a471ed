"""Writing a command's result as a table, JSON or CSV, to stdout or a file, and saving its plot."""

import shutil
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

from sim import limits
from sim.cli.options import FormatName
from sim.cli.streams import emit, in_colour, remark, use_utf8
from sim.errors import InputError, Interrupted
from sim.reports import saving
from sim.reports.sheet import Block, Sheet
from sim.stats.results import Failure, HasRow, Row, rows_of

PICTURES = ("png", "svg", "pdf")
NOT_TEXT = (*PICTURES, "jpg", "jpeg", "xlsx", "xls", "npy", "html")


@dataclass(frozen=True)
class Output:
    """Where a command's result goes. It is made first, so that a bad path is refused before any work."""

    asked_format: FormatName | None
    out: Path | None
    plot: Path | None = None
    binary: str = ""  # a suffix that the command can write besides text

    def __post_init__(self) -> None:
        if self.plot and _ending(self.plot) not in PICTURES:
            raise InputError(f"Can't draw to {self.plot}; end its name in .png, .svg or .pdf.")
        if self.out and _ending(self.out) in NOT_TEXT and self.out.suffix.lower() != self.binary:
            raise InputError(
                f"--out writes text, so it can't make {self.out}; use .csv, or --plot for a picture."
            )
        if self.plot and self.out and saving.real_path(self.plot) == saving.real_path(self.out):
            raise InputError(f"Both --out and --plot name {self.out}; give each its own file.")
        for path in filter(None, (self.out, self.plot)):
            saving.check_file(path)

    @property
    def format(self) -> str:
        implied = _ending(self.out) if self.out else ""
        return self.asked_format or (implied if implied in ("json", "csv") else "table")

    @contextmanager
    def showing_partial(self, blocks: Callable[[list[Any]], Iterable[Block]]) -> Iterator[None]:
        """After Ctrl-C, the results so far go to stdout, so that they never replace whole ones in a file."""
        try:
            yield
        except Interrupted as stop:
            if stop.results:
                rows = [result.row() for result in stop.results]
                Output(FormatName(self.format), out=None).show(rows, blocks(stop.results))
                remark("Interrupted: the result is partial.")
            raise

    def check_panels(self, panels: int) -> None:
        """Refuse before the work starts if the picture would hold too many plots."""
        if self.plot and panels > limits.PANELS:
            raise InputError(
                f"A picture of {panels} plots is past the limit of {limits.PANELS}; narrow the sweep."
            )

    def show_results(
        self, results: Sequence[HasRow], blocks: Iterable[Block], failures: Sequence[Failure] = ()
    ) -> None:
        if failures:
            rows = [[", ".join(map(str, each.names.values())), each.error] for each in failures]
            blocks = chain(
                [Sheet(f"{len(failures):,} failed", ["name", "cause"], rows, text_columns=2)], blocks
            )
        self.show(rows_of([*results, *failures]), blocks)

    def show(self, rows: Sequence[Row], blocks: Iterable[Block]) -> None:
        """Write `rows` as JSON or CSV, or `blocks` as text, whichever the format calls for."""
        if self.format == "table":
            text = self._table(blocks)
        else:
            from sim.reports.export import as_csv, as_json

            text = as_json(rows) if self.format == "json" else as_csv(rows)
            use_utf8(sys.stdout)  # so that > and --out give the same text
        self.write(text)

    def draw(self, results: Sequence[object]) -> None:
        """Save the results' plot, if one was asked for."""
        if self.plot:
            from sim.reports.plots import plots_of, render

            _save(self.plot, render(plots_of(results), _ending(self.plot)))

    def write(self, content: str | bytes) -> None:
        if self.out:
            _save(self.out, content.encode(errors="replace") if isinstance(content, str) else content)
        else:
            emit(str(content))

    def _table(self, blocks: Iterable[Block]) -> str:
        from sim.reports.terminal import render

        if self.out:
            return render(blocks)
        width = shutil.get_terminal_size().columns if sys.stdout.isatty() else 80
        return render(blocks, min(width, 100), in_colour(sys.stdout), sys.stdout.encoding)


def _save(path: Path, data: bytes) -> None:
    saving.save_file(path, data)
    remark(f"Wrote {path}.")


def _ending(path: Path) -> str:
    return path.suffix.lower().removeprefix(".")
