"""Rows of text from a dict or a JSON object."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from sim.errors import InputError
from sim.prose import listed
from sim.strategies.charts.words import AXES, Row, column_named, read_hand, row_of, section_named, state_in


def inner_tables(table: Mapping[Any, Any], name: str) -> list[Any]:
    """The keys under which the moves are nested, or none if they are right here."""
    if any(state_in(key) or read_hand(str(key).lower()) for key in table):
        return []
    keys = [key for key, value in table.items() if isinstance(value, Mapping | list) and len(value) > 1]
    if not keys:
        example = '{"(16, 10, 0)": [-0.5, -0.4]}'
        raise InputError(f"{name} holds no table of moves; key it by state, as in {example}.")
    if all(section_named(str(key).lower()) for key in keys):
        return keys
    for likely in r"q(?![a-z])|qt|qv", "policy|strategy|chart", "":
        if len(chosen := [key for key in keys if re.match(likely, str(key), re.IGNORECASE)]) == 1:
            return chosen
    raise InputError(f"{name} holds several tables ({listed(keys):.80}); keep just the one to play.")


def entries(table: Mapping[Any, Any]) -> Iterator[Row]:
    """A header and a row for each entry, since each shows for itself what it holds."""
    for key, value in _keyed_by_state(table).items():
        state = state_in(key) or [str(key)]
        axes = ["total", "soft"] if state[1:] in (["true"], ["false"]) else AXES[: len(state)]
        cells = _by_column(value.tolist() if hasattr(value, "tolist") else value)
        yield row_of(f"the key {key}", [*axes, *cells])
        yield row_of(f"the key {key}", [*state, *cells.values()])


def _keyed_by_state(table: Mapping[Any, Any]) -> dict[Any, Any]:
    """The table, with any entries that are keyed by state and action gathered under their state."""
    gathered: dict[Any, Any] = {}
    for key, value in table.items():
        if len(parts := state_in(key)) > len(AXES):
            gathered.setdefault(f"({', '.join(parts[:-1])})", {})[parts[-1]] = value
        else:
            gathered[key] = value
    return gathered


def _by_column(value: Any) -> Mapping[Any, Any]:
    """An entry's value: one move, the values of the actions, or a move for each upcard."""
    if isinstance(value, list | tuple) and len(value) == 2:
        return {"stand": value[0], "hit": value[1]}
    if not isinstance(value, Mapping):
        return {"move": value}
    actions = [
        {"0": "stand", "1": "hit"}.get(key) or column_named(key)
        for key in (str(key).lower() for key in value)
    ]
    if set(actions) <= {"stand", "hit"}:
        return {"stand": 0, "hit": 0} | dict(zip(actions, value.values(), strict=True))  # 0 if never tried
    return value
