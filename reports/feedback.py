"""What a student is told of their audit, as plain text."""

import re
import textwrap
import unicodedata
from collections.abc import Iterator, Sequence
from pathlib import Path

from sim.analyses.gradebook import Fault, Mark, Wording
from sim.prose import counted, printable
from sim.reports import saving
from sim.reports.sentences import percent

_WIDTH = 80
_TIES = {
    "push": "Equal totals are a tie in this program.",
    "dealer": "Equal totals go to the dealer in this program.",
}


def feedback_for(mark: Mark) -> str:
    """The text to hand back to one student. It names no other."""
    return "\n\n".join(_paragraphs(mark)) + "\n"


def check_feedback(folder: Path, names: Sequence[str]) -> None:
    saving.check_folder(folder, _file_names(names))


def save_feedback(folder: Path, marks: Sequence[Mark]) -> None:
    names = _file_names([each.name for each in marks])
    saving.save_folder(
        folder, {name: feedback_for(mark).encode() for name, mark in zip(names, marks, strict=True)}
    )


def _file_names(students: Sequence[str]) -> list[str]:
    """A file name for each student that any system accepts. They differ even where case is ignored."""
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
        yield _wrapped(f"Fault {number}. {fault.sentence}")
        yield _before_transcript(fault)
        yield _indented(fault.transcript)
    if mark.faults:
        yield _wrapped("One fault can hide another, so audit the program again once it is mended.")
    if mark.is_doubtful:
        yield _wrapped(
            "The cards look a little uneven, which may be chance. An audit of more games would tell."
        )
    if mark.wording:
        yield "This wording differs from the assignment's. It doesn't count as a fault:"
        yield from (_indented(_side_by_side(each)) for each in mark.wording)
    if mark.left_out:
        yield "The program says less than the assignment does. This doesn't count as a fault:"
        yield _indented("\n".join(mark.left_out))
    if mark.unread:
        yield "Lines that the audit did not understand:"
        yield _indented("\n".join(mark.unread))
    if dealer := mark.dealer:
        low, high = (percent(end, 1) for end in dealer.interval)
        plays = f"plays like the strategy {dealer.name}" if dealer.has_name else dealer.name
        yield _wrapped(
            f"The dealer {plays}. Under the assignment's rules, its edge against the player "
            f"{mark.matchup.player.name} is {percent(dealer.edge, 1)} (95% interval: {low} to {high}). "
            "The edge is the share of each bet that the player loses on average. "
            f"{_TIES.get(mark.ties or '', '')}"
        )


def _side_by_side(wording: Wording) -> str:
    return f"program:     {wording.line}\nassignment:  {wording.assigned or '(no line quite like it)'}"


def _before_transcript(fault: Fault) -> str:
    if fault.is_statistical:
        which = "No single game shows this. Here is one of them"
    elif fault.games == 1:
        which = "It happened in this game"
    else:
        which = f"It happened in {fault.games:,} games. Here is the shortest"
    return f"{which} (> marks what was typed):"


def _summary(mark: Mark) -> str:
    of_file = f" of {mark.program}" if mark.program not in (None, mark.name) else ""
    if not mark.games and not mark.faults:
        return f"the audit{of_file} could not be done."
    found = counted(len(mark.faults), "fault") if mark.faults else "no fault"
    games = counted(mark.games, "game")
    return f"{found} found in {games}{of_file}, by the rules of the {mark.matchup.rules.label}."


def _wrapped(text: str) -> str:
    return textwrap.fill(printable(text).strip(), _WIDTH, break_on_hyphens=False)


def _indented(text: str) -> str:
    return textwrap.indent(text, "    ")
