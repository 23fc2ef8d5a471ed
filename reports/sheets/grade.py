"""A strategy against perfect play."""

from collections.abc import Iterator

from sim.analyses.grade import Grade, Mistake
from sim.policy.strategy import Cell
from sim.prose import counted
from sim.reports.sentences import percent
from sim.reports.sheet import Block, Sheet
from sim.reports.sheets.odds import RATES

MOST_LISTED = 15


def blocks(grade: Grade) -> Iterator[Block]:
    players = (grade.matchup.player.name, grade.rates), ("perfect play", grade.optimal)
    rows = [[name, *(percent(rate, 4) for rate in rates)] for name, rates in players]
    yield Sheet(grade.matchup.label, ["strategy", *RATES], rows)
    if grade.mistakes:
        yield _mistakes_sheet(grade)
    if any(mistake.depends_on_cards for mistake in grade.mistakes[:MOST_LISTED]):
        yield "* Only with some cards: other hands with this total call for the other move."
    if grade.undecided is not None:
        share = f"{grade.undecided} of {grade.situations} situations"
        yield f"In {share} the table's values are equal or unvisited, so it stands."
    if grade.mistakes:
        mistakes = counted(len(grade.mistakes), "mistake")
        yield f"The regret is {percent(grade.regret, 4)} of the stake in each game, from {mistakes}."
    else:
        yield "The regret is 0: this is perfect play."


def _mistakes_sheet(grade: Grade) -> Sheet:
    shown, rest = grade.mistakes[:MOST_LISTED], grade.mistakes[MOST_LISTED:]
    rows = [
        [_hand(grade, each), each.move, each.better, percent(each.frequency, 3), percent(each.cost, 4)]
        for each in shown
    ]
    if rest:
        rows.append([f"{len(rest)} more", "", "", "", percent(sum(each.cost for each in rest), 4)])
    return Sheet("Mistakes, costliest first", ["hand", "plays", "better", "of games", "cost"], rows, 3)


def _hand(grade: Grade, mistake: Mistake) -> str:
    hand = str(Cell(mistake.total, mistake.soft, mistake.upcard))
    if not grade.matchup.rules.has_aces:
        hand = hand.removeprefix("hard ")
    return f"{hand} *" if mistake.depends_on_cards else hand
