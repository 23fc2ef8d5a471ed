"""Where a program's lines differ from its assignment's, though their meaning is clear."""

import re
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher

from sim.analyses.gradebook import Wording
from sim.auditing.assignments import Assignment
from sim.auditing.phrases import Says, Statement, statements_in
from sim.prose import printable

MOST_LISTED = 20


def shape(line: str) -> str:
    """The line with each run of numbers replaced by 0, so that lines which differ only in cards are equal."""
    return re.sub(r"\d+(?:\D{1,6}\d+)*", "0", line.strip())


def differences(assignment: Assignment, statements: Iterable[Statement]) -> list[Wording]:
    """One example of each line that isn't worded as the assignment's is."""
    assigned = {_layout(line) for line in assignment.lines}
    found: dict[str, Wording] = {}
    for line in dict.fromkeys(
        each.text for each in statements if each.says not in (Says.ANSWER, Says.UNKNOWN)
    ):
        if _layout(line) not in assigned and shape(line) not in found and statements_in(line):
            found[shape(line)] = Wording(printable(line.strip()), _counterpart(line, assignment.lines))
    return list(found.values())[:MOST_LISTED]


def other_assignment(assignment: Assignment, lines: Iterable[str]) -> str | None:
    """The other assignment's name, if the program prints that one's lines and none of this one's."""
    name, others = assignment.other_lines
    said = set(map(shape, lines))
    ours, theirs = (
        sum(len(each) > 12 for each in said & set(map(shape, one))) for one in (assignment.lines, others)
    )
    return name if theirs >= 2 and not ours else None


def _layout(line: str) -> str:
    """The same for lines that list their cards alike, however many those are. A menu keeps its numbers."""
    if any(each.says is Says.QUESTION for each in statements_in(line)):
        return line.strip()
    return re.sub(r"(?:0, ){2,}", "0, 0, ", re.sub(r"\d+", "0", line.strip()))


def _counterpart(line: str, assigned: Sequence[str]) -> str:
    """The assignment's closest line with the same meaning, given this line's cards. Empty if it has none."""

    def meanings(text: str) -> set[tuple[Says, str | None]]:
        return {(each.says, each.seat) for each in statements_in(text) if each.says is not Says.NUMBERS}

    def likeness(other: str) -> float:
        return SequenceMatcher(None, shape(line).lower(), shape(other).lower()).ratio()

    cards = _numbers(line)
    alike = [
        each
        for each in assigned
        if meanings(each) & meanings(line) and len(_numbers(each)) in (0, len(cards))
    ]
    best = max(alike, key=likeness, default="")
    if meanings(line) == {(Says.NARRATION, None)} and likeness(best) < 0.6:
        return ""
    return re.sub(r"\d+", lambda _: cards.pop(0), best) if _numbers(best) else best


def _numbers(line: str) -> list[str]:
    said = statements_in(line)
    totals = [str(each.total) for each in said if each.total is not None]
    return [number for each in said for number in each.numbers] or totals
