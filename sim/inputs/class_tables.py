"""Reading a class's table of wins, ties and losses, with a row for each student's program."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby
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
_WHO, _WHEN = r"\b(name|student)", r"\b(timestamp|time|date|submitted)\b"
_TOO_WIDE = "It has more cells than the header; put quotes around any that holds a comma."
_UNIT = r"[\W_]*(games?|hands?|rounds?|times|counts?|number|no|n|int(eger)?|text|units?)?[\W_]*"
_MARKDOWN = r"(```|~~~)[`~\w]*|[-=:+|]{3,}"  # a code fence, or a rule across the table

TableLines = Iterable[tuple[str, Iterable[object]]]


class ClassRow(NamedTuple):
    """One row of the table. Each cell is as it was typed, and empty if it is missing."""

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


def read_class_rows(file: str, lines: TableLines) -> list[ClassRow]:
    """The rows of all sheets with a header. A line is its place, as `row 2 of sheet Marks`, and its cells."""
    class_rows, passed_over, has_header = list[ClassRow](), list[str](), False
    for sheet, lines_of_sheet in groupby(lines, lambda line: re.sub(r"^\w+ \d+( of )?", "", line[0])):
        if (rows := _rows_under_header(file, lines_of_sheet)) is None:
            passed_over.append(sheet)
        else:
            class_rows += rows
            has_header = True
        if len(class_rows) > limits.ROWS:
            raise InputError(f"{file} is past the limit of {limits.ROWS:,} rows; check it in parts.")
    if not class_rows:
        lacks = "has no rows under its header" if has_header else "has no header that names wins and losses"
        raise InputError(f"{file} {lacks}; lay it out as name,wins,ties,losses with a row for each program.")
    if passed_over:
        log.warning(f"{file}: passed over {listed(passed_over):.200}, where no header names wins and losses.")
    return class_rows


def _rows_under_header(file: str, lines: TableLines) -> list[ClassRow] | None:
    """One sheet's rows, or None if it has no header. The lines above the header are titles."""
    rows, columns = list[ClassRow](), list[str | None]()
    for place, values in lines:
        cells = [" ".join(str(value).split()) for value in values]
        meanings = list(map(_meaning, cells))
        if {"wins", "losses"} <= set(meanings):
            columns = _columns(file, cells, meanings)
        elif columns and any(cells) and not _is_layout(cells, is_first=not rows):
            row = _class_row(place, cells, columns)
            rows += [] if _is_a_summary(row, rows) else [row]
            if len(rows) > limits.ROWS:
                break
    return rows if columns else None


def _meaning(heading: str) -> str | None:
    """The field that a heading names, if any. A form's question counts too, such as `How many wins?`."""
    letters = re.sub(r"[^a-z%]", "", heading.lower())
    letters = re.sub(r"^(whatis|enter|howmany)?(your)?(numberof|noof|num)?|count$", "", letters)
    for name, pattern in _HEADINGS.items():
        if re.fullmatch(f"({pattern})(name)?", letters):
            return name
    return None


def _columns(file: str, cells: list[str], meanings: list[str | None]) -> list[str | None]:
    for name in _HEADINGS.keys() - {"name"}:
        if meanings.count(name) > 1:
            twins = listed(repr(cell) for cell, each in zip(cells, meanings, strict=True) if each == name)
            raise InputError(f"{file} has the columns {twins}, which both give {name}; keep just one.")
    if "name" not in meanings:  # then the likeliest of the other columns says who
        unused = [at for at, cell in enumerate(cells) if not (meanings[at] or re.search(_WHEN, cell.lower()))]
        if unused:
            likeliest = min(unused, key=lambda at: (not re.search(_WHO, cells[at].lower()), not cells[at]))
            meanings[likeliest] = "name"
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


def _class_row(place: str, cells: list[str], columns: list[str | None]) -> ClassRow:
    given = {meaning: cell for meaning, cell in zip(columns, cells, strict=False) if meaning}
    name = " ".join(cell for meaning, cell in zip(columns, cells, strict=False) if meaning == "name" and cell)
    fault = _TOO_WIDE if any(cells[len(columns) :]) else ""
    return ClassRow(**given | {"name": name or place, "fault": fault})


def _is_a_summary(row: ClassRow, above: Sequence[ClassRow]) -> bool:
    """Whether a row totals the others. Sum and Mean are people's names too, so their figures must fit."""
    name = row.name.lower()
    if name not in ("sum", "mean"):
        return bool(re.fullmatch(r"(grand )?totals?|average", name))
    for column in "wins", "losses":
        own, others = _numbers_in([row], column), _numbers_in(above, column)
        if not (own and others) or abs(own[0] - sum(others) / (len(others) if name == "mean" else 1)) >= 1:
            return False
    return True


def _numbers_in(rows: Sequence[ClassRow], column: str) -> list[float]:
    """A column's numbers. A comma or a point marks thousands if just three digits follow it."""
    cells = (re.sub(r"[,. '](?=\d{3}\b)", "", getattr(row, column)).replace(",", ".") for row in rows)
    return [float(cell) for cell in cells if re.fullmatch(r"\d+(\.\d*)?", cell)]
