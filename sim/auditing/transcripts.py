"""One game as it appeared on the screen."""

import re
from typing import NamedTuple

from sim.game.moves import Move
from sim.prose import printable

_ESCAPES = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(?:\x07|\x1b\\)|[@-~])|[\0\a\f\ufeff]")
_CRASH = re.compile(r'Exception in thread "|Traceback \(most recent call last\)|^ *File ".*", line \d+')
_FROM_JAVA_ITSELF = re.compile(r"^(?:NOTE: )?Picked up \w*JAVA\w*OPTIONS.*", re.M)
_MOST_LINES, _WIDEST_LINE = 60, 200  # that are shown


class Line(NamedTuple):
    text: str
    is_typed: bool = False
    move: Move | None = None  # that a typed line makes


class Transcript(NamedTuple):
    lines: tuple[Line, ...]
    status: int | None = 0  # None if the program didn't exit by itself
    stuck: str = ""  # the limit that it passed, to complete "The program ..."

    @property
    def before_crash(self) -> tuple[Line, ...]:
        crashes = (at for at, line in enumerate(self.lines) if _CRASH.search(line.text))
        return self.lines[: next(crashes, None)]

    @property
    def crash(self) -> str:
        """What Java or Python said of it, and where. Empty if there was no crash."""
        said = "\n".join(line.text for line in self.lines[len(self.before_crash) :])
        if java := re.search(r'Exception in thread ".*?" (?:[a-z]\w*\.)*(.*)', said):
            cause, places = java[1], re.findall(r"\tat [^/(]*\((.*\.java):(\d+)\)", said)[:1]
        elif python := re.findall(r"^[\w.]+(?::.*)?$", said, re.M):
            cause, places = python[-1], re.findall(r'File "(?:.*[\\/])?(.*)", line (\d+)', said)[-1:]
        else:
            return f"exit status {self.status}" if _was_killed(self.status or 0) else ""
        return printable(f"{cause:.150}" + "".join(f", at {file} line {line}" for file, line in places))

    def __str__(self) -> str:
        """With `>` before what was typed. An endless one is cut short."""
        texts = [f"> {line.text}" if line.is_typed else line.text.expandtabs(4) for line in self.lines]
        shown = [printable(text[:_WIDEST_LINE].rstrip()) for text in texts[:_MOST_LINES]]
        return "\n".join(shown + ["..."] * (len(texts) > _MOST_LINES))


def _was_killed(status: int) -> bool:
    """By a signal, as Python or a shell reports it, or by Windows. A program may itself exit with 1 or -1."""
    return status < 0 or 128 < status < 160 or 0xC0000000 <= status < 0xD0000000


def printed_lines(output: str) -> list[Line]:
    """Without colours, blank lines and trailing spaces, none of which a person would read."""
    visible = _FROM_JAVA_ITSELF.sub("", _ESCAPES.sub("", output))
    return [Line(text.rstrip()) for text in visible.splitlines() if text.strip()]
