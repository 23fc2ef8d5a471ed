"""Rows of text, from each container that a chart or Q-table comes in. None is ever run or unpickled."""

import csv
import io
import json
import re
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from sim import limits
from sim.errors import InputError
from sim.inputs.files import read_bytes, read_text
from sim.strategies.charts.chart import too_many_cells
from sim.strategies.charts.mappings import entries, inner_tables
from sim.strategies.charts.words import AXES, Row, row_of, state_in

HOW_TO_INDEX = "index it by total, upcard, usable ace and action, each from 0, as in (32, 11, 2, 2)"
_AS_JSON = "save it as JSON, with json.dump({str(state): list(values) for state, values in q.items()}, file)"


def rows_of_file(path: Path) -> Iterator[Row]:
    suffix = path.suffix.lower()
    if suffix in (".pkl", ".pickle", ".pt"):
        raise InputError(f"{path} is a pickle, which could run code; {_AS_JSON}.")
    if suffix in (".npz", ".xls", ".ods", ".numbers", ".toml"):
        raise InputError(f"{path} is not a kind of chart that sim reads; use .csv, .xlsx, .json or .npy.")
    try:
        yield from _READERS.get(suffix, _delimited_file)(path)
    except InputError:
        raise
    except Exception as error:  # each library has many ways of saying that a file is damaged
        reason = " ".join(str(error).split())
        if "pickle" in reason:
            raise InputError(
                f"{path} is no plain array, and unpickling could run code; {_AS_JSON}."
            ) from None
        raise InputError(f"{path} can't be read ({reason:.120}); mend that, or save it again.") from None


def rows_of_object(table: Any, name: str) -> Iterable[Row]:
    if hasattr(table, "to_csv"):  # a DataFrame
        is_numbered = table.index.name is None and list(table.index) == list(range(len(table)))
        return _delimited(table.to_csv(index=not is_numbered), name)
    if isinstance(table, Mapping):
        inner = inner_tables(table, name)
        return [row for key in inner for row in _titled(key, table[key], name)] if inner else entries(table)
    if isinstance(table, list) and table and all(isinstance(each, Mapping) for each in table):
        return _records(table)
    if isinstance(table, list) and table and all(_is_item(each) for each in table):
        return entries({str(state): value for state, value in table})
    return _array(table, name)


def _titled(key: object, table: object, name: str) -> list[Row]:
    """The title may say that the hands under it are soft."""
    return [row_of(f"the key {key}", [key]), *rows_of_object(table, name)]


def _is_item(each: object) -> bool:
    return isinstance(each, list) and len(each) == 2 and len(state_in(each[0])) == len(AXES)


def _records(records: list[Mapping[Any, Any]]) -> Iterator[Row]:
    yield row_of("the keys", records[0])
    for number, record in enumerate(records, 1):
        yield row_of(f"entry {number}", [record.get(key) for key in records[0]])


def _delimited_file(path: Path) -> Iterator[Row]:
    return _delimited(read_text(path), str(path))


def _delimited(text: str, name: str) -> Iterator[Row]:
    # Decimal commas and labels such as "A,7" make the comma the least telling, so it loses ties.
    sample = re.sub(r"\([^()]*\)", "", text[:20_000])
    separator = max(";\t|,", key=sample.count)
    is_spaced = sample.count(separator) * 2 < len(re.findall(r"\S[^\r\n]*", sample))
    cells = len(text.split(maxsplit=limits.CHART_CELLS)) if is_spaced else text.count(separator)
    if max(cells, text.count("\n")) > limits.CHART_CELLS:
        raise too_many_cells(name)
    lines = io.StringIO(text, newline=None)
    if is_spaced:
        yield from (row_of(f"line {number}", line.split()) for number, line in enumerate(lines, 1))
    else:
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        yield from (row_of(f"line {reader.line_num}", row) for row in reader)


def _workbook(path: Path) -> Iterator[Row]:
    from openpyxl import load_workbook

    data = io.BytesIO(read_bytes(path))
    if sum(part.file_size for part in zipfile.ZipFile(data).infolist()) > limits.FILE_BYTES:
        raise too_many_cells(str(path))
    with warnings.catch_warnings(action="ignore"):  # about styles and such, which don't matter here
        sheets = load_workbook(data, read_only=True, data_only=True).worksheets
    for sheet in sheets:
        sheet.reset_dimensions()
        yield row_of(sheet.title, [sheet.title])  # which may say that the hands on it are soft
        for number, cells in enumerate(sheet.iter_rows(values_only=True), 1):
            yield row_of(f"row {number} of {sheet.title}", cells)


def _json(path: Path) -> Iterable[Row]:
    text = read_text(path)
    if text.count(",") > limits.CHART_CELLS:
        raise too_many_cells(str(path))
    return rows_of_object(json.loads(text), str(path))


def _array_file(path: Path) -> Iterable[Row]:
    import numpy as np

    return _array(np.load(io.BytesIO(read_bytes(path)), allow_pickle=False), str(path))


def _array(table: Any, name: str) -> Iterator[Row]:
    """Indexed by total, upcard and usable ace; each element is a move, or a value for each action."""
    import numpy as np

    if getattr(table, "size", 0) > limits.CHART_CELLS:
        raise too_many_cells(name)
    try:
        array = np.asarray(table, float)
    except (TypeError, ValueError):
        raise InputError(f"{name} is neither a table keyed by state nor an array; {_AS_JSON}.") from None
    if array.ndim < 2 or array.shape[2:] not in [(), (2,), (2, 2)] or not array.size:
        raise InputError(f"{name} has the shape {array.shape}; {HOW_TO_INDEX}.")
    if array[:, 0].any() and not array[:, -1].any():
        raise InputError(f"{name} has values for an upcard of 0, and none for its last; {HOW_TO_INDEX}.")
    upcards = list(range(1, array.shape[1]))
    if len(upcards) == 11 and not array[:, 1].any():
        upcards.remove(1)  # the ace is at 11
    elements = ["stand", "hit"] if array.ndim == 4 else ["move"]
    yield Row("the axes", [*AXES[: array.ndim], *elements], from_array=True)
    for index in np.ndindex(array.shape[:3]):
        if index[1] in upcards:
            yield row_of(f"index {index}", [*index, *np.ravel(array[index])])


_READERS: dict[str, Callable[[Path], Iterable[Row]]] = {
    ".xlsx": _workbook,
    ".xlsm": _workbook,
    ".json": _json,
    ".npy": _array_file,
}
