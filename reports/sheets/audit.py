"""The gradebook of an audit."""

from collections import Counter
from collections.abc import Iterator, Sequence

from sim.analyses.gradebook import Mark
from sim.prose import counted, set_off
from sim.reports.feedback import feedback_for
from sim.reports.sentences import percent
from sim.reports.sheet import Block, Sheet

_ABOUT_EDGES = (
    "The edge is the share of each bet that the player loses on average, so higher is tougher. "
    "It is worked out under the assignment's rules, whatever faults the program has."
)
_TOO_CLOSE = " A rank with ? is too close to another to be sure."


def blocks(marks: Sequence[Mark], with_feedback: bool = True) -> Iterator[Block]:
    """The gradebook comes last, so that it stays on the screen."""
    if with_feedback:
        yield from (feedback_for(each) for each in marks if each.verdict != "passes" or len(marks) == 1)
        if len(marks) == 1:
            return
    matchup = marks[0].matchup
    if with_dealers := [each for each in marks if each.dealer]:
        yield Sheet(
            f"The students' dealers, against the player {set_off(matchup.player.name)}",
            ["name", "its dealer plays", "rank", "edge", "95% interval"],
            [_dealer_row(each) for each in sorted(with_dealers, key=toughest_first)],
            text_columns=2,
        )
        yield _ABOUT_EDGES + _TOO_CLOSE * any(each.too_close_to_call for each in marks)
    rows = [[each.name, each.verdict, each.found, f"{each.games:,}"] for each in marks]
    yield Sheet(
        f"Gradebook for {set_off(matchup.rules.label)}", ["name", "verdict", "found", "games"], rows, 3
    )
    yield summary(marks)


def summary(marks: Sequence[Mark]) -> str:
    verdicts = Counter(each.verdict for each in marks)
    return (
        f"{counted(len(marks), 'program')}. Passed: {verdicts['passes']:,}; "
        f"with faults: {verdicts['faults']:,}; with an error: {verdicts['error']:,}."
    )


def toughest_first(mark: Mark) -> float:
    return -mark.dealer.edge if mark.dealer else 0


def _dealer_row(mark: Mark) -> list[str]:
    assert mark.dealer
    low, high = (percent(end, 1) for end in mark.dealer.interval)
    rank = f"{mark.rank}{'?' * mark.too_close_to_call}"
    return [mark.name, mark.dealer.name, rank, percent(mark.dealer.edge, 1), f"{low} to {high}"]
