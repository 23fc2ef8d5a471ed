"""A table of counts with a row for each program, as a spreadsheet saves it."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from sim import limits
from sim.errors import InputError
from sim.feedback import log
from sim.game.rules import KEYS
from sim.prose import listed

_HEADINGS = {
    "wins": r"(player)?(wins?|won)|w",
    "ties": r"ties?|tied|draws?|drawn|push(es)?|t|d",
    "losses": r"(player)?(loss(es)?|lost|loses)|dealerwins?|l",
    "games": r"(total)?(games|hands|rounds)(played)?|total|n",
    "strategy": r"(player)?(strategy|policy)",
    "dealer": r"dealer(strategy|policy)?",
    "rules": r"rules?|game|preset",
    "set": r"set|settings?",
    "name": r"(student|program|full|first|last|sur|user)?name|student|program|team|group|who",
}
_TOO_WIDE = "It has more cells than the header; put quotes around any that holds a comma."
_UNIT = r"[\W_]*(games?|hands?|rounds?|times|counts?|number|no|n|int(eger)?|text|units?)?[\W_]*"
_MARKDOWN = r"(```|~~~)[`~\w]*|[-=:+|]{3,}"  # a code fence, or a rule across the table


class Submission(NamedTuple):
    """Each is as it was typed, and empty if it wasn't."""

    name: str
    wins: str = ""
    ties: str = ""
    losses: str = ""
    games: str = ""
    strategy: str = ""
    dealer: str = ""
    rules: str = ""
    set: str = ""
    fault: str = ""


def read_submissions(file: str, lines: Iterable[tuple[str, Iterable[object]]]) -> list[Submission]:
    """From the place and the cells of each line. Those above the header are titles."""
    submissions, columns = list[Submission](), list[str | None]()
    for place, values in lines:
        cells = [" ".join(str(value).split()) for value in values]
        meanings = list(map(_meaning, cells))
        if {"wins", "losses"} <= set(meanings):
            columns = _columns(file, cells, meanings)
        elif columns and any(cells) and not _is_layout(cells, is_first=not submissions):
            submissions += _submission(place, cells, columns)
            if len(submissions) > limits.ROWS:
                raise InputError(f"{file} is past the limit of {limits.ROWS:,} rows; check it in parts.")
    if not submissions:
        lacks = "has no rows under its header" if columns else "has no header that names wins and losses"
        raise InputError(f"{file} {lacks}; lay it out as name,wins,ties,losses with a row for each program.")
    return submissions


def _meaning(heading: str) -> str | None:
    letters = re.sub(r"^(numberof|noof|num)|count$", "", re.sub(r"[^a-z%]", "", heading.lower()))
    return next((name for name, pattern in _HEADINGS.items() if re.fullmatch(pattern, letters)), None)


def _columns(file: str, cells: list[str], meanings: list[str | None]) -> list[str | None]:
    for name in _HEADINGS.keys() - {"name"}:
        if meanings.count(name) > 1:
            twins = listed(repr(cell) for cell, each in zip(cells, meanings, strict=True) if each == name)
            raise InputError(f"{file} has the columns {twins}, which both give {name}; keep just one.")
    if "name" not in meanings and None in meanings:  # then the first other column says who
        meanings[
            next((at for at, cell in enumerate(cells) if cell and not meanings[at]), meanings.index(None))
        ] = "name"
    others = [cell for cell, meaning in zip(cells, meanings, strict=True) if cell and not meaning]
    if key := next((cell for cell in others if cell.lower().replace(" ", "_") in KEYS), None):
        raise InputError(f"{file} has a column for the rule {key}; write such rules as KEY=VALUE under set.")
    if others:
        log.warning(f"{file}: no verdict depends on {listed(map(repr, others), 'or'):.200}.")
    return meanings


def _is_layout(cells: list[str], is_first: bool) -> bool:
    """Whether a line is Markdown's, or gives units. A name without counts is still a student's."""
    are_units = is_first and all(re.fullmatch(_UNIT, cell[:40].lower()) for cell in cells)
    return are_units or bool(re.fullmatch(_MARKDOWN, "".join(cells)))


def _submission(place: str, cells: list[str], columns: list[str | None]) -> Iterator[Submission]:
    """None for a note or a row of totals."""
    given = {meaning: cell for meaning, cell in zip(columns, cells, strict=False) if meaning}
    name = " ".join(cell for meaning, cell in zip(columns, cells, strict=False) if meaning == "name" and cell)
    if not re.fullmatch(r"(grand )?totals?|sum|mean|average", name.lower()):
        fault = _TOO_WIDE if any(cells[len(columns) :]) else ""
        yield Submission(**given | {"name": name or place, "fault": fault})
