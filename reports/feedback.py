"""What a student is told of their audit, as plain text."""

import re
import textwrap
import unicodedata
from collections.abc import Iterator, Sequence
from pathlib import Path

from sim.analyses.gradebook import Mark
from sim.prose import counted, printable
from sim.reports import saving
from sim.reports.sentences import percent

_WIDTH = 80
_TIES = {
    "push": "Equal totals are a tie in this program.",
    "dealer": "Equal totals go to the dealer in this program.",
}


def feedback_for(mark: Mark) -> str:
    """It names no other student."""
    return "\n\n".join(_paragraphs(mark)) + "\n"


def check_feedback(folder: Path, names: Sequence[str]) -> None:
    saving.check_folder(folder, _file_names(names))


def save_feedback(folder: Path, marks: Sequence[Mark]) -> None:
    names = _file_names([each.name for each in marks])
    saving.save_folder(
        folder, {name: feedback_for(mark).encode() for name, mark in zip(names, marks, strict=True)}
    )


def _file_names(students: Sequence[str]) -> list[str]:
    """That any system takes, and that differ even where case doesn't count."""
    names: dict[str, str] = {}
    for student in students:
        name = unicodedata.normalize("NFC", student)  # macOS keeps an accent apart from its letter
        stem = re.sub(r"[^\w.-]+", "_", re.sub(r"\.(java|py)$", "", name))[:100].strip("._") or "program"
        while stem.lower() in names:
            stem += "_"
        names[stem.lower()] = f"{stem}.txt"
    return list(names.values())


def _paragraphs(mark: Mark) -> Iterator[str]:
    yield _wrapped(f"{mark.name}: {_summary(mark)}")
    if mark.error:
        yield _wrapped(mark.error)
    if mark.evidence:
        yield _indented(mark.evidence)
    for number, fault in enumerate(mark.faults, 1):
        games = (
            "It shows in 1 game:"
            if fault.count == 1
            else f"The shortest of the {fault.count:,} games that show it:"
        )
        yield _wrapped(
            f"Fault {number}. {fault.sentence} {'One of the games:' if fault.is_statistical else games}"
        )
        yield _indented(fault.transcript)
    if mark.is_doubtful:
        yield _wrapped(
            "The cards look a little uneven, which may be chance. An audit of more games would tell."
        )
    if mark.wording or mark.left_out:
        yield "Wording that differs from the assignment's, which is no fault:"
        lines = [f"{line}\n  (assigned: {assigned})" if assigned else line for line, assigned in mark.wording]
        yield _indented("\n".join([*lines, *mark.left_out]))
    if mark.unread:
        yield "Lines that the audit did not understand:"
        yield _indented("\n".join(mark.unread))
    if dealer := mark.dealer:
        low, high = (percent(end, 1) for end in dealer.interval)
        plays = f"plays as {dealer.name}" if dealer.has_name else dealer.name
        yield _wrapped(
            f"The dealer {plays}. Under the true rules, its edge against {mark.matchup.player.name} is "
            f"{percent(dealer.edge, 1)} (95% interval: {low} to {high}). {_TIES.get(mark.ties or '', '')}"
        )


def _summary(mark: Mark) -> str:
    of_file = f" of {mark.program}" if mark.program not in (None, mark.name) else ""
    if not mark.games and not mark.faults:
        return f"the audit{of_file} could not be done."
    found = counted(len(mark.faults), "fault") if mark.faults else "no fault"
    return f"{found} found in {counted(mark.games, 'game')}{of_file}, as the {mark.matchup.rules.label}."


def _wrapped(text: str) -> str:
    return textwrap.fill(printable(text).strip(), _WIDTH, break_on_hyphens=False)


def _indented(text: str) -> str:
    return textwrap.indent(text, "    ")
