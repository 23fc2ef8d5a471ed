"""A strategy against perfect play."""

from collections.abc import Iterator

from sim.analyses.grade import Grade, Mistake
from sim.prose import counted
from sim.reports.sentences import percent, rate_or_blank
from sim.reports.sheet import Block, Sheet
from sim.reports.sheets.odds import RATES

MOST_LISTED = 15


def blocks(grade: Grade) -> Iterator[Block]:
    # With doubles and splits, people grade charts, and want the cells that they can mend.
    by_chart = bool(grade.matchup.rules.options)
    players = {grade.matchup.player.name: grade.exact, "perfect play": grade.optimal}
    players |= {"the best chart": grade.basic} if by_chart else {}
    rows = [[name, *(rate_or_blank(rate, 4) for rate in exact.figures)] for name, exact in players.items()]
    if not grade.optimal.odds:
        yield Sheet(grade.matchup.label, ["strategy", RATES[-1]], [[row[0], row[-1]] for row in rows])
    else:
        yield Sheet(grade.matchup.label, ["strategy", *RATES], rows)
    wrong = [mistake for mistake in grade.mistakes if not (by_chart and mistake.in_basic)]
    if wrong:
        yield _mistakes_sheet(grade, wrong)
    if any(mistake.depends_on_cards for mistake in wrong[:MOST_LISTED]):
        yield "* Only with some cards: other hands with this total call for another move."
    if grade.undecided is not None:
        share = f"{grade.undecided} of {grade.situations} situations"
        yield f"In {share} the table's values are equal or unvisited, so it stands."
    yield _verdict(grade, wrong)


def _verdict(grade: Grade, wrong: list[Mistake]) -> str:
    if not grade.mistakes:
        return "The regret is 0: this is perfect play."
    regret = f"The regret is {percent(grade.regret, 4)} of the stake in each game"
    if len(wrong) == len(grade.mistakes):
        return f"{regret}, from {counted(len(wrong), 'mistake')}."
    beyond = "from hands whose own cards call for another move than their total does, which no chart can mend"
    if not wrong:
        return f"No cell is wrong. {regret}, all {beyond}."
    cells, cost = counted(len({each.cell for each in wrong}), "wrong cell"), sum(each.cost for each in wrong)
    return f"{regret}: {percent(cost, 4)} from {cells}, and the rest {beyond}."


def _mistakes_sheet(grade: Grade, mistakes: list[Mistake]) -> Sheet:
    shown, rest = mistakes[:MOST_LISTED], mistakes[MOST_LISTED:]
    rows = [
        [_hand(grade, each), each.move, each.better, percent(each.frequency, 3), percent(each.cost, 4)]
        for each in shown
    ]
    if rest:
        rows.append([f"{len(rest)} more", "", "", "", percent(sum(each.cost for each in rest), 4)])
    return Sheet("Mistakes, costliest first", ["hand", "plays", "better", "of games", "cost"], rows, 3)


def _hand(grade: Grade, mistake: Mistake) -> str:
    rules, cell = grade.matchup.rules, mistake.cell
    hand = cell.hand if rules.has_aces else cell.hand.removeprefix("hard ")
    if cell.upcard:
        hand += f" against {rules.card_name(cell.upcard)}"
    return f"{hand} *" if mistake.depends_on_cards else hand
