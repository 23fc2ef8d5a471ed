"""TOML as people type it. No key or value of ours depends on letter case."""

import re
import tomllib
from collections.abc import Collection
from pathlib import Path
from typing import Any

from sim import limits
from sim.errors import InputError, nearest
from sim.inputs.files import read_text

_PUNCTUATION = str.maketrans("\u201c\u201d\u2018\u2019\u00a0;\u2212", "\"\"'' ,-")


def read_toml(path: Path, name: str, keys: Collection[str]) -> dict[str, Any]:
    text, most = read_text(path), limits.TOML_CHARACTERS
    if len(text) > most:
        raise InputError(f"{name} is past the limit of {most:,} characters in TOML; keep only the settings.")
    return parse_toml(text, name, keys)


def parse_toml(text: str, name: str, keys: Collection[str]) -> dict[str, Any]:
    try:
        return tomllib.loads(_tidied(text, keys))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{name} is not valid TOML: {error}; write each key once, as key = value.") from None


def opening_comment(path: Path) -> str:
    """What one of our own files says that it is."""
    return path.read_text("utf-8").splitlines()[0].removeprefix("# ")


def _tidied(text: str, keys: Collection[str]) -> str:
    """The text as strict TOML: in lower case, without any title, and with `key = value` for `key: value`."""
    lines = [line.strip() for line in text.lower().translate(_PUNCTUATION).splitlines()]
    lines = ["" if re.fullmatch(r"```\w*", line) else line for line in lines]  # as pasted from a page
    for number, line in enumerate(lines):
        if _gives_a_key(line, keys):
            break
        lines[number] = ""  # blanked and not removed, so that errors give the right line
    return "\n".join(re.sub(r'^([\w-]+|"[^"]*")\s*:', r"\1 =", line) for line in lines)


def _gives_a_key(line: str, keys: Collection[str]) -> bool:
    """Whether a line gives a key, or tries to: a mistyped one must never pass for a title."""
    if line.startswith("#"):
        return False
    key_and_value = re.fullmatch(r"(\w{1,40})\s+(\S+|[\[\"'\d].*)", line)
    lacks_only_its_sign = key_and_value and nearest(key_and_value[1], keys, likeness=0.85)
    opens_a_table = line.startswith("[") and line.strip("[] ") in keys
    return bool("=" in line or re.match(r"\w+\s*:", line) or lacks_only_its_sign or opens_a_table)
