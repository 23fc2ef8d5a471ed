"""Records from dicts and lists, whose keys are the labels."""

import re
from collections.abc import Mapping
from typing import Any

from sim.inputs.numbers import read_number
from sim.policy.hand_labels import read_hands
from sim.prose import listed
from sim.strategies.charts import words
from sim.strategies.charts.arrays import records_of_array
from sim.strategies.charts.lines import records_of_lines
from sim.strategies.charts.records import ChartError, Legend, Record, Records, with_state
from sim.strategies.charts.words import MOVES, column_named, plain, read_state, section_named

_LEGEND_KEYS = "action|legend|note|desc|key|code|glossary|abbreviation|symbol"


def records_of_nested(held: Any, section: str = "") -> Records:
    if isinstance(held, list) and held:
        if all(isinstance(item, Mapping) for item in held):
            keys = dict.fromkeys(key for item in held for key in item)
            items = [(f"item {at}", map(item.get, keys)) for at, item in enumerate(held, 1)]
            return records_of_lines([("", [section]), ("the keys", keys), *items])
        if all(_is_state_and_value(item) for item in held):
            held = {str(state): value for state, value in held}
    if isinstance(held, Mapping):
        return _mapping({plain(key): value for key, value in held.items()}, section)
    return records_of_array(held)


def _is_state_and_value(item: object) -> bool:
    return isinstance(item, list) and len(item) == 2 and len(read_state(plain(item[0]))) >= 3


def _mapping(held: dict[str, Any], section: str) -> Records:
    """Titles, legends and other facts may lie around the moves."""
    legends = {key: _legend(key, held[key]) for key in held if re.match(_LEGEND_KEYS, key)}
    yield from legends.values()
    held = {key: value for key, value in held.items() if not legends.get(key)}
    axes = {column_named(key): value for key, value in held.items() if isinstance(value, list)}
    if any(map(_is_hand, held)):
        yield from _by_hand(_with_actions_gathered(held), section)
    elif axes.keys() >= {"total", "upcard", "move"} and all(isinstance(row, list) for row in axes["move"]):
        rows = [
            (f"the row for {hand}", [hand, *row])
            for hand, row in zip(axes["total"], axes["move"], strict=True)
        ]
        yield from records_of_lines([("", [section]), ("the upcards", ["hand", *axes["upcard"]]), *rows])
    else:
        for key in _keys_with_moves(held):
            yield words.read_legend(key)
            yield from records_of_nested(held[key], section_named(key) or section)


def _is_hand(key: str) -> bool:
    return bool(read_state(key) or read_hands(key))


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
        return [key for key in nested if len(held[key]) and (section_named(key) or _has_hands(held[key]))]
    for likely in r"q(?![a-z])|qt|qv", "policy|strategy|chart", "":
        if len(chosen := [key for key in nested if len(held[key]) > 1 and re.match(likely, key)]) == 1:
            return chosen
    cause = f"has no hand among its keys ({listed(held):.80}), nor one key that holds them all"
    raise ChartError(cause, 'key the moves by hand or by state, as in {"(16, 10, 0)": [-0.5, -0.4]}')


def _has_hands(value: Any) -> bool:
    """Whether something beside the hard and soft tables is a table too, and not a glossary or the rules."""
    if not isinstance(value, Mapping):
        return isinstance(value[0], Mapping)
    return any(_is_hand(key) or section_named(key) in ("hard", "soft") for key in map(plain, value))


def _is_array(value: object) -> bool:
    return bool(getattr(value, "shape", ()))


def _with_actions_gathered(held: dict[str, Any]) -> dict[str, Any]:
    """Keyed by state alone, if each key was a state and an action, as in ((16, 10, 0), "hit")."""
    keys = {key: read_state(key) for key, value in held.items() if read_number(plain(value)) is not None}
    # A fourth part is an action if it is ever 0. The number of cards never is.
    are_fourth = any(parts[3:] == ["0"] for parts in keys.values())
    gathered = dict(held)
    for key, parts in keys.items():
        if parts and (re.match(r"\(\(.*\),|.*'[a-z]+'\)$", key) or (are_fourth and len(parts) == 4)):
            gathered.setdefault(f"({', '.join(parts[:-1])})", {})[parts[-1]] = gathered.pop(key)
    return gathered


def _by_hand(held: dict[str, Any], section: str) -> Records:
    for key, value in held.items():
        content, state = _content(value), read_state(key)
        record = Record(f"the key {key}", content, key, section=section, origin="keys")
        is_by_upcard = isinstance(content, dict) and not content.keys() & {"0", *MOVES}
        if is_by_upcard and len(state) < 3 and "(" not in key:
            yield from (record._replace(dealer=plain(card), content=_content(value[card])) for card in value)
        elif state:
            yield with_state(record, state)
        elif read_hands(key) or not isinstance(content, str) or words.is_move(content):
            yield record


def _content(value: Any) -> str | dict[str, str]:
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, list | tuple) and 2 <= len(value) <= len(MOVES):
        value = dict(enumerate(value))
    if not isinstance(value, Mapping):
        return plain(value)
    named = {column_named(plain(key)) or plain(key): plain(each) for key, each in value.items()}
    return named.get("move", named)
