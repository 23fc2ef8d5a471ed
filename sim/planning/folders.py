"""Listing the strategy files in a folder or a glob. Each is an *entry*, as in a contest."""

import glob
import os
import re
from itertools import islice
from pathlib import Path

from sim import limits, strategies
from sim.errors import InputError
from sim.feedback import log
from sim.prose import counted, listed
from sim.strategies.python_files import TO_AUDIT

SUFFIXES = ".py", ".csv", ".tsv", ".txt", ".json", ".npy", ".xlsx"
_ABOUT_THE_FOLDER = re.compile(r"(read[ _-]?me|licen[cs]e|requirements)(\.(txt|md|rst))?", re.IGNORECASE)


def entries_in(source: object) -> list[str] | None:
    """The strategy files in natural order, each with any `:function`. None unless it is a folder or glob."""
    if not isinstance(source, str | os.PathLike) or os.path.isfile(text := os.fspath(source).strip()):  # noqa: PTH113
        return None
    place, option = place_and_option(text)
    if os.path.isdir(place) and not strategies.has_name(text):  # noqa: PTH112
        pattern = f"{glob.escape(place.rstrip('/' + os.sep))}/**/*"
    elif re.search(r"[*?[]", place) and not os.path.isfile(place):  # noqa: PTH113
        pattern = place
    else:
        return None
    found = (Path(each) for each in glob.iglob(pattern, recursive=True))  # noqa: PTH207
    files = list(
        islice((each for each in found if each.is_file() and not _is_clutter(each)), limits.ENTRIES + 1)
    )
    if len(files) > limits.ENTRIES:
        raise InputError(
            f"{text} holds more than the limit of {limits.ENTRIES:,} files; narrow it, as in {place}/*.py."
        )
    entries = [each for each in files if each.suffix.lower() in SUFFIXES]
    has_java = any(each.suffix.lower() == ".java" for each in files)
    if has_java and not entries:
        raise InputError(f"{text} holds Java programs, not strategies; {TO_AUDIT}.")
    if not entries:
        raise InputError(f"{text} holds no strategy; look for files that end in {listed(SUFFIXES, 'or')}.")
    if others := sorted(str(each) for each in files if each.suffix.lower() not in SUFFIXES):
        java = " Mark Java programs with sim audit." if has_java else ""
        log.warning(
            f"Passed over {counted(len(others), 'file')} of another kind: {listed(others):.300}.{java}"
        )
    return [each + option for each in sorted(map(str, entries), key=natural_order)]


def place_and_option(source: str) -> tuple[str, ...]:
    """`class/*.py:deal` as `class/*.py` and `:deal`."""
    return re.fullmatch(r"(.*?)((?::[^\\/:]+)*)", source, re.DOTALL).groups()  # type: ignore[union-attr]


def _is_clutter(path: Path) -> bool:
    """Whether the file is a README or the like, or one that Python, Excel or macOS leaves in a folder."""
    if _ABOUT_THE_FOLDER.fullmatch(path.name):
        return True
    return path.name.startswith(("__", "~$")) or not {"__pycache__", "__MACOSX"}.isdisjoint(path.parts)


def natural_order(name: str) -> list[tuple[str, int]]:
    """A sort key by which q2 comes before q10."""
    return [(text, int(digits or -1)) for text, digits in re.findall(r"(\D*)(\d*)", name.lower())]
