"""Entries from dicts, lists and arrays, whose keys and indexes are the labels."""

import re
from collections.abc import Mapping
from functools import lru_cache
from itertools import product
from typing import Any

from sim.prose import listed
from sim.strategies.charts import words
from sim.strategies.charts.entries import ChartError, Entries, Entry, Legend, Square, check_size
from sim.strategies.charts.lines import entries_of_lines
from sim.strategies.charts.words import MOVES, column_named, plain, read_hands, read_state, section_named

HOW_TO_INDEX = "index it by total, upcard, usable ace and action, each from 0, as in (32, 11, 2, 2)"
AS_JSON = "save it as JSON, with json.dump({str(state): list(values) for state, values in q.items()}, file)"


def entries_of_nested(held: Any, section: str = "") -> Entries:
    if isinstance(held, list) and held:
        if all(isinstance(item, Mapping) for item in held):
            records = [(f"entry {at}", map(item.get, held[0])) for at, item in enumerate(held, 1)]
            return entries_of_lines([("", [section]), ("the keys", held[0]), *records])
        if all(_is_state_and_value(item) for item in held):
            held = {str(state): value for state, value in held}
    if isinstance(held, Mapping):
        return _mapping({plain(key): value for key, value in held.items()}, section)
    return _array(held)


def _is_state_and_value(item: object) -> bool:
    return isinstance(item, list) and len(item) == 2 and len(read_state(plain(item[0]))) == 3


def _mapping(held: dict[str, Any], section: str) -> Entries:
    """Titles, legends and other facts may lie around the moves."""
    legends = {key: _legend(key, held[key]) for key in held if re.match("action|legend|note|desc", key)}
    yield from legends.values()
    held = {key: value for key, value in held.items() if not legends.get(key)}
    if any(read_state(key) or read_hands(key) for key in held):
        yield from _by_hand(held, section)
    else:
        for key in _keys_with_moves(held):
            yield from entries_of_nested(held[key], section_named(key) or section)


def _legend(key: str, value: Any) -> Legend:
    if isinstance(value, list | tuple) and key.startswith("action") and value and isinstance(value[0], str):
        if order := words.read_order(value):
            return order
        raise ChartError(f"has the actions {listed(value):.80}", f"name each once, as {listed(MOVES, 'or')}")
    is_keyed_by_hand = isinstance(value, Mapping) and any(re.search(r"\d\d", str(each)) for each in value)
    return {} if is_keyed_by_hand else words.read_legend(plain(value))


def _keys_with_moves(held: dict[str, Any]) -> list[str]:
    nested = [key for key, value in held.items() if isinstance(value, Mapping | list) or _is_array(value)]
    if any(map(section_named, nested)):
        return [key for key in nested if len(held[key])]
    for likely in r"q(?![a-z])|qt|qv", "policy|strategy|chart", "":
        if len(chosen := [key for key in nested if len(held[key]) > 1 and re.match(likely, key)]) == 1:
            return chosen
    cause = f"has no hand among its keys ({listed(held):.80}), nor one key that holds them all"
    raise ChartError(cause, 'key the moves by hand or by state, as in {"(16, 10, 0)": [-0.5, -0.4]}')


def _is_array(value: object) -> bool:
    return bool(getattr(value, "shape", ()))


def _by_hand(held: dict[str, Any], section: str) -> Entries:
    for key in [key for key in held if len(read_state(key)) == 4]:  # a state, and one of its actions
        *state, action = read_state(key)
        held.setdefault(f"({', '.join(state)})", {})[action] = held.pop(key)
    for key, value in held.items():
        content, state = _content(value), read_state(key)
        entry = Entry(f"the key {key}", content, key, section=section, origin="keys")
        is_by_upcard = isinstance(content, dict) and not content.keys() & {"0", *MOVES}
        if is_by_upcard and len(state) < 3 and "(" not in key:
            yield from (entry._replace(upcard=plain(card), content=_content(value[card])) for card in value)
        elif state[1:] in (["true"], ["false"]):
            yield entry._replace(total=state[0], soft=state[1])
        elif state:
            yield entry._replace(total=state[0], upcard=state[1], soft="".join(state[2:]))
        elif read_hands(key) or not isinstance(content, str) or words.is_move(content):
            yield entry


def _content(value: Any) -> str | dict[str, str]:
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, list | tuple) and 2 <= len(value) <= len(MOVES):
        value = dict(enumerate(value))
    if not isinstance(value, Mapping):
        return plain(value)
    named = {column_named(plain(key)) or plain(key): plain(each) for key, each in value.items()}
    return named.get("move", named)


def _array(held: Any) -> Entries:
    import numpy as np

    check_size(getattr(held, "size", 0))
    try:
        array = np.asarray(held, float)
    except (TypeError, ValueError):
        raise ChartError("is neither keyed by state nor an array of numbers", AS_JSON) from None
    if array.ndim < 2 or array.shape[2:] not in [(), (2,), (2, 2), (2, 3), (2, 4), (2, 5)] or not array.size:
        raise ChartError(f"has the shape {array.shape}", HOW_TO_INDEX)
    is_filled = np.nan_to_num(array).reshape(*array.shape[:2], -1).any(axis=(0, 2))  # for each upcard
    hides_upcard = is_filled[0] and not is_filled[1:].any()
    if is_filled[0] and not (is_filled[-1] or hides_upcard):
        raise ChartError("has values for an upcard of 0, and none for its last", HOW_TO_INDEX)
    lowest_upcard = 2 if array.shape[1] == 12 and not is_filled[1] else 1  # the ace may be at 11
    upcards = [0] if hides_upcard else list(range(lowest_upcard, array.shape[1]))
    if not upcards:
        return
    squares = _squares(len(array), tuple(upcards), array.shape[2:3] == (2,))
    cells = array[:, upcards].reshape(len(squares), -1)
    # Of values only the order matters, and so a Q-table comes to just a few entries.
    is_used = np.nan_to_num(cells).any(axis=1)
    if array.ndim == 4 and ((cells < 0).any() or (abs(np.nansum(cells[is_used], axis=1) - 1) > 0.011).any()):
        cells = np.where(np.isnan(cells), np.nan, -1.0 - (cells[:, None] > cells[..., None]).sum(axis=2))
    alike: dict[bytes, list[int]] = {}
    for at, cell in enumerate(np.ascontiguousarray(cells).view(f"V{cells[0].nbytes}").ravel().tolist()):
        alike.setdefault(cell, []).append(at)
    for group in alike.values():
        kind, total, upcard = squares[group[0]]
        soft = str(int(kind == "soft")) * (array.ndim > 2)
        place = f"index ({', '.join(filter(None, [str(total), str(upcard or 0), soft]))})"
        content = _content(cells[group[0]] if array.ndim == 4 else cells[group[0], 0])
        yield Entry(
            place,
            content,
            str(total),
            str(upcard or ""),
            soft,
            origin="array",
            squares=[squares[at] for at in group],
        )


@lru_cache(maxsize=4)
def _squares(totals: int, upcards: tuple[int, ...], has_softness: bool) -> list[Square]:
    kinds = ["hard", "soft"][: 1 + has_softness]
    return [
        Square(kind, total, upcard or None) for total, upcard, kind in product(range(totals), upcards, kinds)
    ]
