"""What an audit found, with one mark for each student."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from sim.policy.strategy import Matchup
from sim.prose import counted
from sim.stats.results import ROUNDING, Row, names_row

if TYPE_CHECKING:
    from sim.analyses.recognition import Recognised


class Fault(NamedTuple):
    kind: str
    sentence: str
    games: int  # how many show it
    transcript: str  # the shortest of those
    is_statistical: bool = False  # only all the games together show it


_FAULT_FIELDS = "kind", "sentence", "count", "transcript"


def kind_in_words(kind: str) -> str:
    return kind.replace("_", " ")


class Wording(NamedTuple):
    line: str
    assigned: str  # what the assignment prints instead. Empty if no line of its is like this one


class Mark(NamedTuple):
    name: str
    matchup: Matchup  # the true rules, and the player that the dealer's edge is against
    program: str | None = None  # the file or command that was run
    games: int = 0
    faults: Sequence[Fault] = ()
    wording: Sequence[Wording] = ()
    left_out: Sequence[str] = ()
    unread: Sequence[str] = ()  # lines that weren't understood
    ties: str | None = None  # the value of that rule which the program goes by
    is_doubtful: bool = False  # its cards look unfair, but too few games were played to prove it
    dealer: "Recognised | None" = None
    rank: int | None = None  # one more than the number of dealers that are surely tougher
    too_close_to_call: bool = False
    error: str | None = None
    evidence: str = ""  # a transcript that shows the error

    @property
    def verdict(self) -> str:
        return "error" if self.error else "faults" if self.faults else "passes"

    @property
    def found(self) -> str:
        """All that was found, in a few words, for one cell of a table."""
        faults = ", ".join(kind_in_words(each.kind) for each in self.faults)
        notes = {
            faults: faults,
            self.error or "": self.error,
            "its cards may be unfair": self.is_doubtful,
            "ties go to the dealer": self.ties == "dealer" != self.matchup.rules.ties,
            f"{counted(len(self.unread), 'line')} not understood": self.unread and not self.error,
            "wording differs": (self.wording or self.left_out) and self.verdict == "passes",
        }
        return "; ".join(note for note, applies in notes.items() if applies)

    def row(self) -> Row:
        game = {
            key: value for key, value in names_row(self.matchup).items() if key not in ("dealer", "error")
        }
        dealer = self.dealer
        return {
            "name": self.name,
            "verdict": self.verdict,
            "found": self.found,
            "games": self.games,
            "faults": [dict(zip(_FAULT_FIELDS, each, strict=False)) for each in self.faults],
            "wording": [each.line for each in self.wording],
            "left_out": list(self.left_out),
            "unread": list(self.unread),
            "ties": self.ties,
            "doubtful": self.is_doubtful,
            "dealer": dealer and dealer.name,
            "dealer_edge": dealer and dealer.edge,
            "edge_low": dealer and dealer.interval.low,
            "edge_high": dealer and dealer.interval.high,
            "rank": self.rank,
            "too_close_to_call": self.too_close_to_call,
            "program": self.program,
            **game,
            "error": self.error,
        }


def ranked(marks: Sequence[Mark]) -> list[Mark]:
    """As `compare` ranks: built-in dealers by their exact edges, and any other by its interval."""
    spans = {at: mark.dealer.span for at, mark in enumerate(marks) if mark.dealer}

    def with_rank(at: int) -> Mark:
        span, others = spans[at], [each for other, each in spans.items() if other != at]
        tougher = sum(each.low > span.high + ROUNDING for each in others)
        overlapping = [each for each in others if each.low <= span.high and span.low <= each.high]
        is_close = any(each.margin or span.margin for each in overlapping)
        return marks[at]._replace(rank=1 + tougher, too_close_to_call=is_close)

    return [with_rank(at) if at in spans else mark for at, mark in enumerate(marks)]
