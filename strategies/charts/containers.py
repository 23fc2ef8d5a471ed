"""Opening each kind of file or object that a chart or Q-table comes in. None is ever run or unpickled."""

import csv
import io
import json
import re
import warnings
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from sim import limits
from sim.errors import InputError, unknown
from sim.inputs.files import read_bytes, read_text
from sim.strategies.charts.arrays import AS_JSON
from sim.strategies.charts.lines import Lines, records_of_lines
from sim.strategies.charts.nested import records_of_nested
from sim.strategies.charts.records import OF_SHEET, ChartError, Records, check_size
from sim.strategies.charts.words import is_move, plain


def records_of(source: Any, sheets: list[str]) -> Records:
    try:
        if hasattr(source, "to_csv"):  # a DataFrame
            is_numbered = source.index.name is None and list(source.index) == list(range(len(source)))
            yield from records_of_lines(_delimited(source.to_csv(index=not is_numbered)))
        elif isinstance(source, Path):
            yield from _file(source, sheets)
        else:
            yield from records_of_nested(source)
    except (InputError, ChartError):
        raise
    except Exception as error:  # each library has many ways of saying that a file is damaged
        reason = " ".join(str(error).split())
        if "pickle" in reason:
            raise ChartError("holds pickled objects, and unpickling could run code", AS_JSON) from None
        raise ChartError(f"can't be read ({reason:.120})", "mend that, or save it again") from None


def lines_of_file(path: Path) -> list[tuple[str, list[object]]]:
    """The place and the cells of each filled line of any table, in text or a workbook."""
    try:
        is_book = path.suffix.lower() in (".xlsx", ".xlsm")
        lines = _workbook(io.BytesIO(read_bytes(path)), [], str) if is_book else _delimited(read_text(path))
        rows = ((place, cells) for place, cells in lines if not is_book or place.startswith("row "))
        return [(place, list(cells)) for place, cells in rows if any(cells)]
    except ChartError as error:
        raise InputError(error.sentence(str(path))) from None
    except (csv.Error, zipfile.BadZipFile, KeyError) as error:
        raise InputError(f"{path} can't be read ({error!s:.120}); save it again as CSV.") from None


def _file(path: Path, sheets: list[str]) -> Records:
    suffix = path.suffix.lower()
    if suffix in (".pkl", ".pickle", ".pt"):
        raise ChartError("is a pickle, which could run code", AS_JSON)
    if suffix in (".npz", ".xls", ".ods", ".numbers", ".toml", ".html", ".htm"):
        raise ChartError("is not a kind of file that sim reads as a chart", "use .csv, .xlsx, .json or .npy")
    if suffix in (".xlsx", ".xlsm"):
        return records_of_lines(_workbook(io.BytesIO(read_bytes(path)), sheets))
    if sheets:
        raise ChartError(
            "is not a workbook, so it has no sheets to pick",
            "after the colon, list its moves in order, as in hit,stand",
        )
    if suffix == ".npy":
        import numpy as np

        return records_of_nested(np.load(io.BytesIO(read_bytes(path)), allow_pickle=False))
    text = read_text(path)
    check_size(text.count(","))
    return records_of_nested(json.loads(text)) if suffix == ".json" else records_of_lines(_delimited(text))


def _delimited(text: str) -> Lines:
    # The commas in a state, or in a label such as A,7 before spaced moves, separate nothing.
    sample = re.sub(r"\([^()]*\)|(?m:^)\w\w?,\w\w?(?=( +\w+){3})", "_", text[:20_000])
    separator = max(";\t|,", key=sample.count)  # a comma may be a decimal one, so it loses ties
    is_spaced = sample.count(separator) * 2 < len(re.findall(r"\S[^\r\n]*", sample))
    check_size(len(text.split(None if is_spaced else separator, maxsplit=limits.CHART_CELLS)))
    lines = io.StringIO(text, newline=None)
    if is_spaced:
        return ((f"line {number}", line.split()) for number, line in enumerate(lines, 1))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    return ((f"line {reader.line_num}", cells) for cells in reader)


def _workbook(data: io.BytesIO, picked: list[str], as_text: Callable[[object], str] = plain) -> Lines:
    from openpyxl import load_workbook

    if sum(part.file_size for part in zipfile.ZipFile(data).infolist()) > limits.FILE_BYTES:
        raise ChartError(
            f"unpacks past the limit of {limits.FILE_BYTES // 10**6} MB", "remove whatever isn't the chart"
        )
    lines: list[tuple[str, list[str]]] = []
    with warnings.catch_warnings(action="ignore"):  # about styles and such, which don't matter here
        book = {sheet.title: sheet for sheet in load_workbook(data, read_only=True, data_only=True)}
        if missing := [name for name in picked if name not in book]:
            raise unknown("sheet", missing[0], book)
        names = picked or [name for name in book if book[name].sheet_state == "visible"]
        for name in names:
            sheet = OF_SHEET + name if len(names) > 1 else ""
            lines.append((name, [name]))  # which may say that the hands on it are soft
            lines += [(f"row {number}{sheet}", cells) for number, cells in _rows(book[name], as_text)]
    return lines


def _rows(sheet: Any, as_text: Callable[[object], str]) -> Iterator[tuple[int, list[str]]]:
    """The rows that hold something, with a merged cell's text in each cell that it covers."""
    from openpyxl.worksheet.cell_range import CellRange

    sheet.reset_dimensions()
    cells, width = dict[tuple[int, int], str](), 1
    for row, values in enumerate(sheet.values, 1):
        width = max(width, len(values))
        check_size(row * width)
        cells |= {
            (row, column): as_text(value) for column, value in enumerate(values, 1) if value is not None
        }
    used = {column for _, column in cells}
    # openpyxl tells which cells are merged only of a sheet that it loads whole, however vast.
    with sheet._get_source() as xml:
        spans = [CellRange(span.decode()) for span in re.findall(rb'mergeCell ref="(\w+:\w+)"', xml.read())]
    check_size(sum(span.size["columns"] * span.size["rows"] for span in spans))
    for span in spans:
        text = cells.get((span.min_row, span.min_col), "")
        if span.size["columns"] == 1 or is_move(text):  # a title stays in one cell
            cells |= {(row, column): text for row, column in span.cells if column in used}
    for row in sorted({row for row, _ in cells}):
        yield row, [cells.get((row, column), "") for column in range(1, width + 1)]
