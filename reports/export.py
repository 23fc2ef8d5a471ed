"""Rows as JSON and CSV."""

import csv
import io
import json
from collections.abc import Sequence

from sim.prose import printable
from sim.stats.results import Row


def as_json(rows: Sequence[Row]) -> str:
    return json.dumps(list(rows), indent=2, allow_nan=False) + "\n"


def as_csv(rows: Sequence[Row]) -> str:
    text = io.StringIO()
    writer = csv.DictWriter(
        text, dict.fromkeys(column for row in rows for column in row), lineterminator="\n"
    )
    writer.writeheader()
    writer.writerows({column: _cell(value) for column, value in row.items()} for row in rows)
    return text.getvalue()


def as_npy(array: object) -> bytes:
    import numpy as np

    np.save(data := io.BytesIO(), np.asarray(array), allow_pickle=False)
    return data.getvalue()


def _cell(value: object) -> object:
    if isinstance(value, bool | dict | list):
        return json.dumps(value)
    if not isinstance(value, str):
        return value
    # A spreadsheet would run text that starts like a formula.
    return f"'{printable(value)}" if value.lstrip().startswith(("=", "+", "-", "@")) else printable(value)
