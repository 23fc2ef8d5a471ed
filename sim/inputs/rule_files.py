"""Rules from TOML: the presets, and users' own files."""

import os
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from sim.errors import InputError, unknown
from sim.game.rules import KEYS, Rules, checked
from sim.inputs.toml_files import parse_toml, read_toml

PRESETS = {
    path.stem: path for path in sorted(Path(__file__).parents[1].joinpath("game", "presets").glob("*.toml"))
}
_FILE_KEYS = "base", *KEYS


def load_rules(source: str | os.PathLike[str]) -> Rules:
    """The preset of that name, or else the rules in that file."""
    name, path = os.fspath(source).strip(), Path(source)
    if name.lower() in PRESETS:
        return preset(name.lower())
    if not (path.suffix or len(path.parts) > 1 or path.is_file()):
        raise unknown("preset or rule file", name, PRESETS)
    return _rules_from(read_toml(path, name, _FILE_KEYS), name)


@cache
def preset(name: str) -> Rules:
    if name not in PRESETS:
        raise unknown("preset", name, PRESETS)
    return _rules_from(parse_toml(PRESETS[name].read_text("utf-8"), name, _FILE_KEYS), name)


def _rules_from(given: dict[str, Any], name: str) -> Rules:
    try:
        base = given.pop("base", None)
        values = {key: checked(key, value) for key, value in given.items()}
        if base is not None:
            return replace(preset(str(base).strip()), name=name, **values)
        if "cards" not in values:
            raise InputError('No deck is given; add cards = [1, 2, 3] or base = "lab".')
        return Rules(name=name, **values)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
