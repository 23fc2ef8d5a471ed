"""Rules from TOML: the presets, and users' own files."""

import re
import tomllib
from dataclasses import replace
from functools import cache
from pathlib import Path

from sim import limits
from sim.errors import InputError, nearest, unknown
from sim.game.rules import KEYS, Rules, checked
from sim.inputs.files import read_text

PRESETS = {
    path.stem: path for path in sorted(Path(__file__).parents[1].joinpath("game", "presets").glob("*.toml"))
}


def load_rules(source: str | Path) -> Rules:
    """The preset of that name, or else the rules in that file."""
    name, path = str(source).strip(), Path(source)
    if name.lower() in PRESETS:
        return preset(name.lower())
    if not (path.suffix or len(path.parts) > 1 or path.is_file()):
        raise unknown("preset or rule file", name, PRESETS)
    text, most = read_text(path), limits.RULE_FILE_CHARACTERS
    if len(text) > most:
        raise InputError(
            f"{name} is past the limit of {most:,} characters in a rule file; keep only the rules."
        )
    return _parse(text, name)


@cache
def preset(name: str) -> Rules:
    if name not in PRESETS:
        raise unknown("preset", name, PRESETS)
    return _parse(PRESETS[name].read_text("utf-8"), name)


def preset_summary(name: str) -> str:
    """The comment that opens the preset's file."""
    return PRESETS[name].read_text("utf-8").splitlines()[0].removeprefix("# ")


def _parse(text: str, name: str) -> Rules:
    try:
        given = tomllib.loads(_tidied(text))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{name} is not valid TOML: {error}; write each rule as key = value.") from None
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


def _tidied(text: str) -> str:
    """Strict TOML from TOML as people type it, line for line. No key or value depends on letter case."""
    lines = [line.strip() for line in text.lower().translate(_PUNCTUATION).splitlines()]
    for number, line in enumerate(lines):
        if _states_a_rule(line):
            break
        lines[number] = ""  # a title
    return "\n".join(re.sub(r"^(\w+)\s*:", r"\1 =", line) for line in lines)


_PUNCTUATION = str.maketrans("\u201c\u201d\u2018\u2019\u00a0;", "\"\"'' ,")


def _states_a_rule(line: str) -> bool:
    """Whether a line is, or tries to be, a rule: a mistyped rule must never pass for a title."""
    if line.startswith("#"):
        return False
    key_and_value = re.fullmatch(r"(\w{1,40})\s+(\S+|[\[\"'\d].*)", line)
    lacks_only_its_sign = key_and_value and nearest(key_and_value[1], ["base", *KEYS], likeness=0.85)
    return bool("=" in line or re.match(r"\w+\s*:", line) or lacks_only_its_sign)
