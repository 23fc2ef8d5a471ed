"""Reading TOML as people type it: in any letter case, with `key: value`, and perhaps under a title."""

import re
import tomllib
from collections.abc import Collection, Mapping
from itertools import takewhile
from pathlib import Path
from typing import Any

from sim import limits
from sim.errors import InputError, nearest
from sim.feedback import log
from sim.inputs.files import read_text
from sim.prose import printable

_PUNCTUATION = str.maketrans("\u201c\u201d\u2018\u2019\u00a0;\u2212", "\"\"'' ,-")
_PLAINLY_A_VALUE = re.compile(r"[\[\"'\d.].*|true|false|yes|no|on|off|any|none|allowed")
_MOST_WORDS_IN_A_NAME = 4


def read_toml(path: Path, name: str, keys: Collection[str], terms: Mapping[str, str] = {}) -> dict[str, Any]:
    """`terms` holds other names that people use for the keys, such as `decks` for `copies`."""
    text, most = read_text(path), limits.TOML_CHARACTERS
    if len(text) > most:
        raise InputError(f"{name} is past the limit of {most:,} characters in TOML; keep only the settings.")
    return parse_toml(text, name, keys, terms)


def parse_toml(text: str, name: str, keys: Collection[str], terms: Mapping[str, str] = {}) -> dict[str, Any]:
    strict = _tidied(text, name, keys, terms)
    try:
        return tomllib.loads(strict)
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"{name} is not valid TOML: {error}; "
            "write each key once, as key = value, and put quotes round a value such as 3:2 or a word."
        ) from None


def opening_comment(path: Path) -> str:
    """The description in the first line of a preset or a built-in count."""
    return path.read_text("utf-8").splitlines()[0].removeprefix("# ")


def _tidied(text: str, name: str, keys: Collection[str], terms: Mapping[str, str]) -> str:
    """The text as strict TOML: in lower case, without any title, and with `key = value` for `key: value`."""
    lines = [line.strip() for line in text.lower().translate(_PUNCTUATION).splitlines()]
    lines = ["" if re.fullmatch(r"```\w*", line) else line for line in lines]  # as pasted from a page
    title = list(takewhile(lambda line: not _starts_the_settings(line, keys), lines))
    body = "\n".join(re.sub(r'^([\w-]+|"[^"]*")\s*:', r"\1 =", line) for line in lines[len(title) :])
    given = set(re.findall(r"^\W*(\w+)", body, re.MULTILINE))
    terms_left_unset = {term: key for term, key in terms.items() if key not in given}
    mentions = []
    for number, line in enumerate(title, 1):
        if not line or line.startswith("#"):
            continue
        where = printable(f"In {name}, line {number} ({line!r:.40})")
        if _is_a_setting_without_its_sign(line, keys, terms_left_unset):
            raise InputError(
                f"{where} looks like a setting, but has no =; "
                "write it as key = value, or put a # before it if it is only a title."
            )
        words = f"_{'_'.join(re.findall(r'[a-z0-9]+', line))}_"
        mentions += [(where, key) for term, key in terms_left_unset.items() if f"_{term}_" in words]
    # A title such as "Six decks, H17" may be true of the file's base, so it is no reason to refuse the file.
    for where, key in mentions[:1]:
        log.warning(f"{where} is read as a title, and sets nothing; if it is a rule, set the key {key}.")
    return "\n" * len(title) + body  # so that errors give the right line


def _starts_the_settings(line: str, keys: Collection[str]) -> bool:
    opens_a_table = line.startswith("[") and line.strip("[] ") in keys
    return not line.startswith("#") and bool("=" in line or re.match(r"\w+\s*:", line) or opens_a_table)


def _is_a_setting_without_its_sign(line: str, keys: Collection[str], terms: Collection[str]) -> bool:
    """As are `targt 25`, `ties dealer`, `decks 6`, `natural pays 6:5` and `dealer hits soft 17`."""
    key_and_value = re.fullmatch(r"(\w{1,40})\s+(\S+|[\[\"'\d].*)", line)
    if key_and_value and nearest(key_and_value[1], keys, likeness=0.85):
        return True
    words = line.replace("-", " ").split()
    if len(words) > 1 and words[0] in keys and "_".join(words) in terms:
        return True
    sizes = range(1, min(len(words), _MOST_WORDS_IN_A_NAME + 1))
    names = ("_".join(words[:size]) for size in sizes if _PLAINLY_A_VALUE.fullmatch(words[size]))
    return any(name in keys or name in terms for name in names)
