"""Rows of text, from each container that a chart or Q-table comes in. None is ever run or unpickled."""

import csv
import io
import json
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from sim import limits
from sim.errors import InputError, listed
from sim.files import read_bytes, read_text

from .words import Row, is_action, read_hand

HOW_TO_INDEX = "index it by total, upcard, usable ace and action, each from 0, as in (32, 11, 2, 2)"


def rows_of_file(path: Path) -> Iterator[Row]:
    suffix = path.suffix.lower()
    if suffix in (".pkl", ".pickle", ".npz", ".pt", ".xls", ".ods", ".numbers", ".toml"):
        raise InputError(
            f"{path} is not a kind of chart that sim reads; save it as .csv, .xlsx, .json or .npy."
        )
    reader = {".xlsx": _workbook, ".xlsm": _workbook, ".json": _json, ".npy": _array_file}.get(
        suffix, _delimited
    )
    try:
        yield from reader(path)
    except InputError:
        raise
    except Exception as error:  # each library has its own many ways of saying that a file is damaged
        reason = " ".join(str(error).split())
        raise InputError(
            f"{path} can't be read as {suffix or 'text'} ({reason:.120}); save it again."
        ) from None


def rows_of_object(table: Any, name: str) -> Iterable[Row]:
    if hasattr(table, "to_csv"):  # a DataFrame
        return _split(table.to_csv(index=table.index.name is not None or table.index.dtype.kind != "i"))
    if isinstance(table, Mapping):
        return _mapping(table, name)
    if isinstance(table, list) and table and all(isinstance(record, Mapping) for record in table):
        keys = list(table[0])
        rows = [
            (f"entry {number}", [record.get(key) for key in keys]) for number, record in enumerate(table, 1)
        ]
        return [_row("the keys", keys), *(_row(*row) for row in rows)]
    return _array(table, name)


def _row(place: str, cells: Iterable[object]) -> Row:
    return Row(place, [_plain("" if cell is None else str(cell).strip().lower()) for cell in cells])


def _plain(text: str) -> str:
    """The text, with a whole number that was saved as `16.0` or `1.6e+01` as `16`."""
    is_float = re.fullmatch(r"\d{1,9}(\.\d*)?(e\+0?\d)?", text)
    return str(int(float(text))) if is_float and float(text).is_integer() else text


def _delimited(path: Path) -> Iterator[Row]:
    return _split(read_text(path))


def _split(text: str) -> Iterator[Row]:
    # Decimal commas and labels such as "A,7" make the comma the least telling, so it loses ties.
    separator = max(";\t|,", key=text.count)
    if text.count(separator) * 2 < len(re.findall(r"\S[^\r\n]*", text[:100_000])):
        lines = enumerate(io.StringIO(text, newline=None), 1)
        yield from (_row(f"line {number}", line.split()) for number, line in lines)
    else:
        reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
        yield from (_row(f"line {reader.line_num}", cells) for cells in reader)


def _workbook(path: Path) -> Iterator[Row]:
    from openpyxl import load_workbook

    data = io.BytesIO(read_bytes(path))
    if sum(part.file_size for part in zipfile.ZipFile(data).infolist()) > limits.FILE_BYTES:
        raise InputError(
            f"{path} unpacks past the limit of {limits.FILE_BYTES // 10**6} MB; keep only the chart."
        )
    with warnings.catch_warnings(action="ignore"):  # about styles and such, which don't matter here
        sheets = load_workbook(data, read_only=True, data_only=True).worksheets
    for sheet in sheets:
        sheet.reset_dimensions()
        yield _row(sheet.title, [sheet.title])  # which may say that the hands on it are soft
        for number, cells in enumerate(sheet.iter_rows(values_only=True), 1):
            yield _row(f"row {number} of {sheet.title}", cells)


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

    try:
        array = np.asarray(table, float)
    except (TypeError, ValueError):
        raise InputError(
            f"{name} is no strategy; give a name, a file, a function, a dict or an array."
        ) from None
    if array.size > limits.CHART_CELLS:
        raise too_many_cells(name)
    if array.ndim < 2 or array.shape[2:] not in [(), (2,), (2, 2)]:
        raise InputError(f"{name} has the shape {array.shape}; {HOW_TO_INDEX}.")
    upcards = list(range(1, array.shape[1]))
    if len(upcards) == 11 and not array[:, 1].any():
        upcards.remove(1)  # the ace is at 11
    axes = ["total", "upcard", "soft"][: array.ndim]
    yield Row("the axes", [*axes, *(["stand", "hit"] if array.ndim == 4 else ["move"])], from_array=True)
    for index in np.ndindex(array.shape[:3]):
        if index[1] in upcards:
            yield _row(f"index {index}", [*index, *np.ravel(array[index])])


def _mapping(table: Mapping[Any, Any], name: str) -> Iterable[Row]:
    if any(map(_state, table)) or any(read_hand(str(key).lower()) for key in table):
        return _entries(table)
    nested = [key for key, value in table.items() if isinstance(value, Mapping | list) and len(value) > 2]
    if nested and {str(key).lower() for key in nested} <= {"hard", "soft", "pairs"}:
        return [row for key in nested for row in (_row(key, [key]), *rows_of_object(table[key], name))]
    for hint in r"q(?![a-z])|qt|qv", "policy|strategy|chart", "":
        if len(chosen := [key for key in nested if re.match(hint, str(key), re.IGNORECASE)]) == 1:
            return rows_of_object(table[chosen[0]], name)
    if nested:
        raise InputError(f"{name} holds several tables ({listed(nested):.80}); keep just the one to play.")
    raise InputError(
        f'{name} holds no table of moves; key it by state, as in {{"(16, 10, 0)": [-0.5, -0.4]}}.'
    )


def _entries(table: Mapping[Any, Any]) -> Iterator[Row]:
    """A header and a row for each entry, since each key shows for itself what it holds."""
    by_action: dict[tuple[str, ...], dict[str, Any]] = {}
    for key, value in table.items():
        state = _state(key) or [str(key)]
        if len(state) == 4:  # keyed by state and action
            by_action.setdefault(tuple(state[:3]), {"0": 0, "1": 0})[state[3]] = value
            continue
        value = value.tolist() if hasattr(value, "tolist") else value
        moves = dict(enumerate(value)) if isinstance(value, list | tuple) else value
        axes = (
            ["total", "soft"]
            if state[1:] in (["true"], ["false"])
            else ["total", "upcard", "soft"][: len(state)]
        )
        columns: list[Any]
        if not isinstance(moves, Mapping):
            columns, cells = [*axes, "move"], [*state, moves]
        elif all(is_action(str(action).lower()) for action in moves):
            actions = [{"0": "stand", "1": "hit"}.get(str(action), action) for action in moves]
            columns, cells = [*axes, *actions], [*state, *moves.values()]
        elif len(state) == 1 and isinstance(value, Mapping):
            columns, cells = ["hand", *moves], [*state, *moves.values()]
        else:
            columns, cells = [*axes, "move"], [*state, value]  # which the parser refuses, by place
        yield from (_row(f"the key {key}", columns), _row(f"the key {key}", cells))
    if by_action:
        yield from _entries(by_action)


def _state(key: object) -> list[str]:
    """The parts of a key such as `(16, 10, False)`, however it was turned into text."""
    text = re.sub(r"np\.([a-z]+\d+|bool_?)?", "", str(key).lower())
    parts = re.findall(r"\d+|true|false", text)
    is_state = 2 <= len(parts) <= 4 and not re.sub(r"\d+|true|false|[\s()\[\],;_|']", "", text)
    return parts if is_state else []


def too_many_cells(name: str) -> InputError:
    return InputError(f"{name} is past the limit of {limits.CHART_CELLS:,} cells; keep only the chart.")
