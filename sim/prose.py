"""Putting things into sentences."""

import re
from collections.abc import Iterable


def listed(items: Iterable[object], conjunction: str = "and") -> str:
    """The items as in a sentence: `2 and 4`, or `3, 7, and 4`."""
    words = [str(item) for item in items]
    if len(words) < 3:
        return f" {conjunction} ".join(words)
    return f"{', '.join(words[:-1])}, {conjunction} {words[-1]}"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def printable(text: str) -> str:
    """The text with control characters spelled out, so that a name can't steer the terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", lambda match: ascii(match[0]).strip("'"), text)
