"""Helpers for writing sentences: lists, plurals, and names that are safe to print."""

import re
from collections.abc import Iterable

_OPENS, _CLOSES = "\ufdd0", "\ufdd1"  # which Unicode keeps for a program's own use
_NO_MARKS = str.maketrans("", "", _OPENS + _CLOSES)


def listed(items: Iterable[object], conjunction: str = "and") -> str:
    """The items as in a sentence: `2 and 4`, or `3, 7, and 4`."""
    words = [str(item) for item in items]
    if len(words) < 3:
        return f" {conjunction} ".join(words)
    return f"{', '.join(words[:-1])}, {conjunction} {words[-1]}"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def set_off(name: str) -> str:
    """A game's or a strategy's name in a sentence, marked so that a page or a plot can set it off."""
    return f"{_OPENS}{name.translate(_NO_MARKS)}{_CLOSES}"


def split_at_names(text: str) -> list[str]:
    """The text in parts, of which every second one is a name."""
    return re.split(f"{_OPENS}([^{_OPENS}{_CLOSES}]*){_CLOSES}", text)


def printable(text: str) -> str:
    """Without marks, and with control characters spelled out, so that a name can't steer the terminal.

    So are the bytes of a file's name that aren't UTF-8, which nothing can print or draw.
    """
    return re.sub(
        r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]",
        lambda match: ascii(match[0]).strip("'"),
        text.translate(_NO_MARKS),
    )
