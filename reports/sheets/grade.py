"""The tables and verdict of `sim grade`: a strategy's regret against perfect play, and its mistakes."""

from collections.abc import Iterator, Sequence

from sim.analyses.compare import opponent
from sim.analyses.grade import DealerMistake, Grade, Mistake
from sim.prose import counted
from sim.reports.labels import matchup_title
from sim.reports.sentences import percent, rate_or_blank
from sim.reports.sheet import Block, Sheet
from sim.reports.sheets.odds import RATES

MOST_LISTED = 15
_ABOUT_REGRET = "Regret is how much worse a strategy does than perfect play."

AnyMistake = Mistake | DealerMistake


def blocks(grades: Sequence[Grade]) -> Iterator[Block]:
    if len(grades) == 1:
        yield from _in_full(grades[0])
        return
    first, best = grades[0], min(grades, key=lambda each: each.regret)
    rows = [
        [
            each.name,
            f"{each.mistakes[0].move} on {hand_name(each, each.mistakes[0])}" if each.mistakes else "",
            percent(each.exact.dealer_edge, 4),
            percent(each.regret, 4),
        ]
        for each in grades
    ]
    other_seat = "dealer" if first.seat == "player" else "player"
    title = f"{first.matchup.rules.label}, against the {other_seat} {opponent(first.matchup, first.seat)}"
    yield Sheet(title, [first.seat, "costliest mistake", RATES[-1], "regret"], rows, text_columns=2)
    yield (
        f"With a perfect {first.seat}, the dealer's edge is {percent(first.optimal.dealer_edge, 4)}. "
        f"{_ABOUT_REGRET} The nearest to perfect is {best.name}, with a regret of {percent(best.regret, 4)}."
    )


def _in_full(grade: Grade) -> Iterator[Block]:
    # With doubles and splits, people grade charts. So only mistakes that the best chart avoids are listed.
    by_chart = grade.basic if grade.matchup.rules.options else None
    players = {grade.name: grade.exact, "perfect play": grade.optimal}
    players |= {"the best chart": by_chart} if by_chart else {}
    rows = [[name, *(rate_or_blank(rate, 4) for rate in exact.figures)] for name, exact in players.items()]
    if not grade.optimal.odds:
        yield Sheet(
            matchup_title(grade.matchup), ["strategy", RATES[-1]], [[row[0], row[-1]] for row in rows]
        )
    else:
        yield Sheet(
            matchup_title(grade.matchup), ["strategy" if grade.seat == "player" else "dealer", *RATES], rows
        )
    wrong = [
        mistake
        for mistake in grade.mistakes
        if not (by_chart and isinstance(mistake, Mistake) and mistake.in_basic)
    ]
    if wrong:
        yield _mistakes_sheet(grade, wrong)
        yield "How often: 2% is twice in 100 games. Cost: the share of the stake that it loses, per game."
    if any(map(_star, wrong[:MOST_LISTED])):
        yield "* Only with some of the hands that make this total. With others, the best move differs."
    if grade.undecided is not None:
        share = f"{grade.undecided} of {grade.situations} situations"
        yield f"In {share} the Q-table's values are equal or unvisited, so it stands."
    yield _verdict(grade, wrong)


def _verdict(grade: Grade, wrong: list[AnyMistake]) -> str:
    if not grade.mistakes:
        return "The regret is 0: this is perfect play."
    regret = f"{_ABOUT_REGRET} Here it is {percent(grade.regret, 4)} of the stake in each game"
    if len(wrong) == len(grade.mistakes):
        return f"{regret}, from {counted(len(wrong), 'mistake')}."
    beyond = "from hands whose best move depends on their cards and not just on their total"
    if not wrong:
        return f"No cell is wrong. {regret}, all {beyond}."
    cells = counted(len({hand_name(grade, each) for each in wrong}), "wrong cell")
    cost = sum(each.cost for each in wrong)
    return f"{regret}: {percent(cost, 4)} from {cells}, and the rest {beyond}."


def _mistakes_sheet(grade: Grade, mistakes: list[AnyMistake]) -> Sheet:
    shown, rest = mistakes[:MOST_LISTED], mistakes[MOST_LISTED:]
    rows = [
        [
            hand_name(grade, each) + _star(each),
            each.move,
            each.better,
            percent(each.frequency, 3),
            percent(each.cost, 4),
        ]
        for each in shown
    ]
    if rest:
        rows.append([f"{len(rest)} more", "", "", "", percent(sum(each.cost for each in rest), 4)])
    hand = "hand" if grade.seat == "player" else "dealer against player"
    return Sheet("Mistakes, costliest first", [hand, "plays", "better", "how often", "cost"], rows, 3)


def hand_name(grade: Grade, mistake: AnyMistake) -> str:
    if isinstance(mistake, DealerMistake):
        return f"{'soft ' if mistake.soft else ''}{mistake.total} against {mistake.player_total or 'a bust'}"
    return mistake.cell.name(grade.matchup.rules)


def _star(mistake: AnyMistake) -> str:
    return " *" if isinstance(mistake, Mistake) and mistake.depends_on_cards else ""
