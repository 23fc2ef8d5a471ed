"""A strategy's chart."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from sim.analyses.chart import Chart, code_of
from sim.game.moves import HIT, STAND, Moves
from sim.policy.strategy import Cell, Kind
from sim.prose import counted, listed, set_off
from sim.reports.labels import seated
from sim.reports.sentences import percent
from sim.reports.sheet import Block, MoveSheet

MOST_UNMERGED_HANDS = 40
UPCARDS_TO_A_SHEET = 12
MIXED = "mix"


def blocks(chart: Chart) -> Iterator[Block]:
    yield from narrow_grids(chart, UPCARDS_TO_A_SHEET, merged=len(chart.hands) > MOST_UNMERGED_HANDS)
    yield legend(chart)
    player, edge = set_off(chart.matchup.player.name), percent(chart.exact.dealer_edge, 4)
    yield f"The dealer's edge against {player} is {edge}."


def narrow_grids(chart: Chart, upcards: int, merged: bool) -> Iterator[MoveSheet]:
    """With at most so many columns of moves."""
    for whole in _grids(chart, merged):
        for first in range(1, len(whole.columns), upcards):
            span = slice(first, first + upcards)
            yield MoveSheet(
                whole.title, ["hand", *whole.columns[span]], [[row[0], *row[span]] for row in whole.rows]
            )


def _grids(chart: Chart, merged: bool) -> list[MoveSheet]:
    """One for a game of hitting and standing, and otherwise one each for hard, soft and pairs."""
    label = seated(chart.matchup)
    if not chart.matchup.rules.options:
        return [sheet(chart, label, chart.hands, merged)]
    kinds = groupby(
        chart.hands, lambda hand: "pairs" if hand.pair else "soft totals" if hand.soft else "hard totals"
    )
    return [sheet(chart, f"{label}: {kind}", list(hands), merged) for kind, hands in kinds]


def sheet(chart: Chart, title: str, hands: Sequence[Cell], merged: bool) -> MoveSheet:
    """Hands down and upcards across. If `merged`, neighbouring totals that play alike share a row."""
    upcards, rules = chart.upcards, chart.matchup.rules

    def likeness(hand: Cell) -> tuple[object, list[str]]:
        entries = [_entry(chart, hand._replace(upcard=upcard)) for upcard in upcards]
        return hand.soft if merged and not hand.pair else hand, entries

    rows = []
    for (_, entries), run in groupby(hands, likeness):
        first, *others = run
        name = first.hand_in(rules)
        rows.append([f"{name}-{others[-1].total}" if others else name, *entries])
    return MoveSheet(title, ["hand", *map(chart.heading, upcards)], rows)


def legend(chart: Chart) -> str:
    if not chart.plays:
        return "The player never has a choice to make."
    text = "H hits and S stands" + (", by the dealer's upcard." if chart.matchup.rules.has_upcard else ".")
    if least := chart.matchup.rules.player_must_reach:
        text += f" Below {least} the player must draw."
    others = sorted(
        {moves for play in chart.plays.values() if len(play) == 1 for moves in play} - {(HIT,), (STAND,)}
    )
    if others:
        text += f" {'; '.join(f'{code_of(moves)} {_meaning(moves)}' for moves in others)}."
    entries = {_entry(chart, cell) for cell in chart.plays}
    if any(entry.endswith("%") for entry in entries):
        text += " A percentage is the chance of hitting."
    if MIXED in entries:
        text += f" A cell marked {MIXED} has a chance for each move, which the CSV gives."
    return f"{text} * {varying_cells(chart)}" if chart.varies else text


def varying_cells(chart: Chart) -> str:
    shown = "best" if chart.matchup.player.kind is Kind.OPTIMAL else "commonest"
    cells = counted(len(chart.varies), "cell")
    return f"In {cells} the cards in hand change the move; the chart holds the {shown} move for the total."


def _meaning(moves: Moves) -> str:
    first, *others = (f"{move}s" for move in moves)
    return f"{first} if allowed, or else {listed(others, 'or')}" if others else first


def _entry(chart: Chart, cell: Cell) -> str:
    play = chart.plays.get(cell, {})
    if len(play) > 1:
        return f"{play[HIT,]:.0%}" if play.keys() == {(STAND,), (HIT,)} else MIXED
    return "".join(map(code_of, play)) + ("*" if cell in chart.varies else "")
