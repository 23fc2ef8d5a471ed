"""Tables and sentences about something of the user's own: a chart, a hand, or a program's counts."""

from itertools import groupby
from typing import TYPE_CHECKING

from sim.analyses.decisions import Advice
from sim.analyses.grade import Grade
from sim.analyses.grid import Grid
from sim.errors import listed
from sim.strategy import Cell

from .sentences import counted, percent
from .sheet import Block, MoveSheet, Sheet

if TYPE_CHECKING:
    from sim.analyses.check import Check, Variant

MOST_LISTED = 15
MOST_UNMERGED_HANDS = 40
UPCARDS_TO_A_SHEET = 12


def of_grid(grid: Grid) -> list[Block]:
    whole = grid_sheet(grid, merged=len(grid.hands) > MOST_UNMERGED_HANDS)
    spans = [
        slice(first, first + UPCARDS_TO_A_SHEET) for first in range(1, len(whole.columns), UPCARDS_TO_A_SHEET)
    ]
    sheets = [
        MoveSheet(whole.title, ["hand", *whole.columns[span]], [[row[0], *row[span]] for row in whole.rows])
        for span in spans
    ]
    edge = f"The dealer's edge against {grid.matchup.player.name} is {percent(grid.rates.dealer_edge, 4)}."
    return (
        [*sheets, grid_legend(grid), edge] if grid.moves else ["The player never has a choice to make.", edge]
    )


def grid_sheet(grid: Grid, merged: bool) -> MoveSheet:
    """Hands down and upcards across. If `merged`, neighbouring hands that play alike share a row."""

    def entry(cell: Cell) -> str:
        chance = grid.moves.get(cell, 0)
        return (f"{chance:.0%}" if 0 < chance < 1 else grid.move(cell)) + "*" * (cell in grid.varies)

    def likeness(hand: tuple[bool, int]) -> tuple[object, list[str]]:
        soft, total = hand
        return soft if merged else hand, [entry(Cell(total, soft, upcard)) for upcard in upcards]

    upcards, rows = grid.upcards, []
    for (_, entries), run in groupby(grid.hands, likeness):
        (soft, first), *others = run
        kind = ("soft " if soft else "hard ") * grid.matchup.rules.has_aces
        rows.append([f"{kind}{first}" + (f"-{others[-1][1]}" if others else ""), *entries])
    return MoveSheet(grid.matchup.label, ["hand", *map(grid.heading, upcards)], rows)


def grid_legend(grid: Grid) -> str:
    legend = "H hits and S stands" + (", by the dealer's upcard." if grid.matchup.rules.has_upcard else ".")
    if any(0 < chance < 1 for chance in grid.moves.values()):
        legend += " A percentage is the chance of hitting."
    return f"{legend} {varying_cells(grid)}".strip()


def varying_cells(grid: Grid) -> str:
    if not grid.varies:
        return ""
    shown = "best" if grid.matchup.player.decide is None else "commonest"
    cells = counted(len(grid.varies), "cell")
    return f"* In {cells} the cards in hand change the move; the chart holds the {shown} move for the total."


def of_advice(advice: Advice) -> list[Block]:
    worth, rules = advice.worth, advice.matchup.rules
    against = "" if advice.upcard is None else f" against {advice.upcard}"
    rows = [
        ["hit", f"{worth.hit_value:+z.6f}", percent(worth.hit_win, 4)],
        ["stand", f"{worth.stand_value:+z.6f}", percent(worth.stand_win, 4)],
    ]
    held = listed(advice.cards) or "nothing"
    title = f"{rules.label}, dealer {advice.matchup.dealer.name}: holding {held}{against}"
    gap = worth.cost(hit=worth.best == "stand")
    verdict = (
        f"{worth.best.title()}: it is better by {gap:.6f} of the stake"
        if gap
        else "Both moves are worth the same"
    )
    return [
        Sheet(title, ["move", "value", "win chance"], rows),
        f"{verdict}, with perfect play after.",
    ]


def of_grade(grade: Grade) -> list[Block]:
    players = (grade.matchup.player.name, grade.rates), ("perfect play", grade.optimal)
    rows = [[name, *(percent(rate, 4) for rate in rates)] for name, rates in players]
    blocks: list[Block] = [
        Sheet(grade.matchup.label, ["strategy", "win", "tie", "loss", "dealer edge"], rows)
    ]
    if grade.mistakes:
        blocks.append(_mistakes_sheet(grade))
    if any(mistake.depends_on_cards for mistake in grade.mistakes[:MOST_LISTED]):
        blocks.append("* Only with some cards: other hands with this total call for the other move.")
    if grade.undecided is not None:
        blocks.append(
            f"In {grade.undecided} of {grade.situations} situations the table's values are equal "
            "or unvisited, so it stands."
        )
    if not grade.mistakes:
        return [*blocks, "The regret is 0: this is perfect play."]
    mistakes = counted(len(grade.mistakes), "mistake")
    return [*blocks, f"The regret is {percent(grade.regret, 4)} of the stake in each game, from {mistakes}."]


def _mistakes_sheet(grade: Grade) -> Sheet:
    rows = [
        [
            str(Cell(*mistake[:3])).removeprefix("" if grade.matchup.rules.has_aces else "hard ")
            + " *" * mistake.depends_on_cards,
            mistake.move,
            mistake.better,
            percent(mistake.frequency, 3),
            percent(mistake.cost, 4),
        ]
        for mistake in grade.mistakes[:MOST_LISTED]
    ]
    if rest := grade.mistakes[MOST_LISTED:]:
        rows.append([f"{len(rest)} more", "", "", "", percent(sum(mistake.cost for mistake in rest), 4)])
    return Sheet(
        "Mistakes, costliest first", ["hand", "plays", "better", "of games", "cost"], rows, text_columns=3
    )


def of_check(check: "Check") -> list[Block]:
    games = sum(check.outcomes)
    rows = [
        [name, f"{count:,}", f"{rate * games:,.1f}", percent(count / games, 3), percent(rate, 3)]
        for (name, count), rate in zip(check.outcomes._asdict().items(), check.rates, strict=False)
    ]
    blocks: list[Block] = [
        Sheet(check.matchup.label, ["", "yours", "expected", "your rate", "exact rate"], rows)
    ]
    fit = (
        "fit these rules: the gap is noise"
        if check.consistent
        else "do not fit these rules: the gap is not noise"
    )
    p_value = f"= {check.p_value:.2g}" if check.p_value >= 1e-9 else "< 1e-09"
    blocks.append(f"Your counts, from {counted(games, 'game')}, {fit} (p {p_value}).")
    if check.fitting:
        blocks.append(_variants_sheet(check))
    if not check.consistent:
        blocks.append(
            f"They fit best if {_variant_in_words(check.fitting[0])}."
            if check.fitting
            else "No built-in dealer fits, even with one rule changed; look at your player and your dealing."
        )
    if check.games_needed:
        needed = f"{round(check.games_needed, 2 - len(str(check.games_needed))):,}"
        blocks.append(f"The sample is too small to tell these variants apart; about {needed} games would do.")
    return blocks


def _variants_sheet(check: "Check") -> Sheet:
    rows = [
        [
            each.dealer,
            each.setting or "none",
            percent(each.rates.win, 3),
            percent(each.rates.tie, 3),
            f"{each.p_value:.2g}",
        ]
        for each in check.fitting[:MOST_LISTED]
    ]
    if len(check.fitting) > MOST_LISTED:
        rows.append([f"{len(check.fitting) - MOST_LISTED} more", "", "", "", ""])
    title = "Variants that fit too" if check.consistent else "Variants that do fit"
    return Sheet(title, ["dealer", "rule changed", "win", "tie", "p"], rows, text_columns=2)


def _variant_in_words(variant: "Variant") -> str:
    policy = f"your dealer plays {variant.dealer}" + " (it stops once level with the player)" * (
        variant.dealer == "match"
    )
    if variant.change.get("ties") == "dealer":
        return f"{policy} and takes the ties (ties=dealer)"
    return f"{policy} and your rules have {variant.setting}" if variant.change else policy
