"""Refusing library arguments of the wrong type. The command line can only give text."""

import os
from collections.abc import Iterable, Mapping
from numbers import Integral
from typing import Any, TypeGuard

from sim.errors import InputError
from sim.game.rules import Rules
from sim.inputs.sweeps import Settings
from sim.policy.strategy import Strategy

_TAKES = {
    "rules": "a preset's name, a path, a sim.Rules or an environment, or a list of them",
    **dict.fromkeys(
        ["strategy", "dealer"],
        "a name, a path, a function, a dict, an array or a DataFrame, or a list of them",
    ),
    "set": 'rule keys with their values, as in {"target": [21, 25]} or "ties=dealer"',
    "cards": 'the cards in the hand, as in [4, 5, 7] or "A,6"',
    "seen": 'the cards that have left the shoe, as in [5, 5, "K"], "5,5,10x12" or {10: 12}',
    "count": "a count's name or a path, or a list of them",
    "out": "the path to write to",
    "feedback": "the path of a folder",
    "programs": "the path of a program or of a folder of them, or a list of paths",
    "command": "the line that starts a program, as text",
}


def as_list(given: Any) -> list[Any]:
    """The rules, strategies or counts that an argument lists. Nested lists of numbers are one array."""
    if given is None:
        return []
    several = isinstance(given, list | tuple) and not any(isinstance(item, list) for item in given)
    return list(given) if several else [given]


def check_sources(argument: str, given: object) -> None:
    """Refuse an empty list, or any item that can't stand for rules, a strategy or a count."""
    sources = as_list(given)
    if given is not None and not sources:
        raise InputError(f"The argument {argument} is an empty list; give {_TAKES[argument]}.")
    for source in sources:
        if argument == "rules":
            _check_rules(source)
        elif argument in ("count", "programs"):
            check_path(argument, source)
        else:
            _check_strategy(argument, source)


def checked_settings(given: object) -> Settings:
    """The settings, in a form that can be read more than once."""
    if given is None or isinstance(given, str):
        return given or ()
    if isinstance(given, Mapping):
        _check_texts(given)
        for key, value in given.items():
            if hasattr(value, "__len__") and not (isinstance(value, str) or _is_collection(value)):
                raise InputError(f"The rule {key} can't be set to {value!r:.40}; give a value or a list.")
        return given
    if not _is_collection(given):
        raise _wrong_type("set", given)
    return _check_texts(given)


def check_cards(given: object, upcard: object) -> None:
    if not (isinstance(given, str) or _is_collection(given)):
        raise _wrong_type("cards", given)
    if isinstance(upcard, bytes | bytearray | Mapping):
        raise _wrong_type("upcard", upcard, 'give a card, as in 10 or "A"')


def check_seen(given: object) -> None:
    if not (given is None or isinstance(given, str | Integral | Mapping) or _is_collection(given)):
        raise _wrong_type("seen", given)
    if hasattr(given, "index") and hasattr(given, "to_dict"):  # a Series may hold cards, or how many of each
        raise _wrong_type(
            "seen", given, "give its .tolist() if it lists cards, or .to_dict() if it counts them"
        )


def check_path(argument: str, given: object) -> None:
    if not _is_path(given):
        raise _wrong_type(argument, given)


def check_command(given: object) -> None:
    if given is not None and (not isinstance(given, str) or "\0" in given):
        raise _wrong_type("command", given)


def _check_rules(source: object) -> None:
    if isinstance(source, Mapping):
        raise _wrong_type(
            "rules", source, "make it a sim.Rules(**keys), or give it as set= to change a preset"
        )
    if not (isinstance(source, Rules) or _is_path(source) or hasattr(source, "action_space")):
        raise _wrong_type("rules", source)


def _check_strategy(argument: str, source: object) -> None:
    if isinstance(source, Rules):
        raise _wrong_type(argument, source, "give it as rules=")
    is_chart = isinstance(source, Mapping | list | tuple) or getattr(source, "ndim", 0) > 0
    is_code = isinstance(source, Strategy) or callable(source) or hasattr(source, "predict")
    if not (is_code or is_chart or _is_path(source)):
        raise _wrong_type(argument, source)


def _check_texts(given: Iterable[Any]) -> list[str]:
    texts = list(given)
    for text in texts:
        if not isinstance(text, str):
            raise InputError(f"The argument set can't hold {text!r:.40}; give {_TAKES['set']}.")
    return texts


def _is_path(given: object) -> bool:
    return isinstance(given, str | os.PathLike) and isinstance(os.fspath(given), str)


def _is_collection(given: object) -> TypeGuard[Iterable[Any]]:
    """Bytes and mappings can be iterated too, but not into what was meant."""
    is_iterable = isinstance(given, Iterable) and getattr(given, "ndim", 1) > 0
    return is_iterable and not isinstance(given, bytes | bytearray | Mapping)


def _wrong_type(argument: str, given: object, mend: str = "") -> InputError:
    mend = mend or f"give {_TAKES[argument]}"
    return InputError(f"The argument {argument} can't be of type {type(given).__name__}; {mend}.")
