"""The tables of `sim chart`: a strategy's grid of moves, its legend and its exceptions."""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from sim.analyses.chart import Chart, code_of
from sim.game.moves import HIT, STAND, Moves
from sim.game.view import Cell, column_heading
from sim.policy.strategy import Kind
from sim.prose import counted, listed, set_off
from sim.reports.labels import matchup_title
from sim.reports.sentences import percent
from sim.reports.sheet import Block, MoveSheet, Sheet
from sim.reports.sheets.seen import seen_blocks
from sim.stats.results import grouped

MOST_UNMERGED_HANDS = 40
COLUMNS_TO_A_SHEET = 12
MOST_HANDS_NAMED = 6  # for each move in a cell
MIXED = "mix"


def blocks(chart: Chart) -> Iterator[Block]:
    yield from narrow_grids(chart, COLUMNS_TO_A_SHEET, merged=len(chart.hands) > MOST_UNMERGED_HANDS)
    yield legend(chart)
    if chart.exceptions:
        yield exceptions_sheet(chart)
    yield from seen_blocks([chart.matchup])
    yield edges_in_words(chart)


def edges_in_words(chart: Chart) -> str:
    player = chart.matchup.player
    own, of_strategy = (percent(each.dealer_edge, 4) for each in (chart.exact, chart.strategy_exact))
    if not chart.exceptions:
        return f"The dealer's edge against the player {set_off(player.name)} is {own}."
    who = "perfect play" if player.kind is Kind.OPTIMAL else f"the player {set_off(player.name)} itself"
    return (
        f"The dealer's edge against this chart is {own}. "
        f"Against {who}, which also follows the exceptions marked *, it is {of_strategy}."
    )


def exceptions_sheet(chart: Chart) -> Sheet:
    rules, rows = chart.matchup.rules, []
    for cell in sorted(chart.exceptions, key=Cell.place):
        for alike in grouped(chart.exceptions[cell], lambda each: each.move):
            hands = [each.hand for each in alike[:MOST_HANDS_NAMED]]
            hands += [counted(len(alike) - len(hands), "rarer hand")] if len(alike) > len(hands) else []
            rows.append([cell.name(rules), alike[0].move, "; ".join(hands)])
    title = f"The exceptions marked *, {matchup_title(chart.matchup)}"
    return Sheet(title, ["cell", "move", "with these hands"], rows, text_columns=3)


def narrow_grids(chart: Chart, columns: int, merged: bool) -> Iterator[MoveSheet]:
    """The chart's grids, cut into sheets of at most `columns` columns of moves."""
    parts = []
    for alike in grouped(enumerate(chart.columns, 1), lambda numbered: numbered[1].soft):
        width = math.ceil(len(alike) / math.ceil(len(alike) / columns))  # so that the parts are even
        parts += [[at for at, _ in alike[first : first + width]] for first in range(0, len(alike), width)]
    for whole in _grids(chart, merged):
        for part in parts:
            headings, *rows = ([row[at] for at in (0, *part)] for row in (whole.columns, *whole.rows))
            yield MoveSheet(whole.title, headings, rows)


def _grids(chart: Chart, merged: bool) -> list[MoveSheet]:
    """One for a game of hitting and standing, and otherwise one for each kind of hand."""
    label = matchup_title(chart.matchup)
    if not chart.matchup.rules.options:
        return [sheet(chart, label, chart.hands, merged)]
    kinds = groupby(chart.hands, kind_of)
    return [sheet(chart, f"{label}: {kind}", list(hands), merged) for kind, hands in kinds]


def kind_of(hand: Cell) -> str:
    return (
        "after doubling"
        if hand.doubled
        else "pairs"
        if hand.pair
        else f"{'soft' if hand.soft else 'hard'} totals"
    )


def sheet(chart: Chart, title: str, hands: Sequence[Cell], merged: bool) -> MoveSheet:
    """The grid for these hands. If `merged`, neighbouring totals or sizes that play alike share a row."""
    columns, rules = chart.columns, chart.matchup.rules

    def likeness(at: int) -> tuple[object, list[str]]:
        hand = hands[at]
        texts = [_cell_text(chart, hand._replace(column=column)) for column in columns]
        if not merged or hand.pair or hand.natural or hand.holding:
            return hand, texts
        return (hand._replace(size=0), hand.size - at) if hand.size else hand._replace(total=0), texts

    rows = []
    for (_, texts), run in groupby(range(len(hands)), likeness):
        alike = [hands[at] for at in run]
        first, last, name = alike[0], alike[-1], alike[0].hand_in(rules)
        if last.total > first.total:
            name = name.replace(str(first.total), f"{first.total}-{last.total}", 1)
        if last.size > first.size or last.size == rules.most_cards_that_matter:
            more = "+" if last.size == rules.most_cards_that_matter else f"-{last.size}"
            name = re.sub(r" cards?", f"{more} cards", name)
        rows.append([name, *texts])
    return MoveSheet(title, ["hand", *map(chart.heading, columns)], rows)


def legend(chart: Chart) -> str:
    if not chart.plays:
        return "The player never has a choice to make."
    heading = column_heading(chart.matchup.rules)
    text = f"H hits and S stands. Columns go by {heading}." if heading else "H hits and S stands."
    text = f"{text} {notes_on_rows(chart)}".strip()
    others = sorted(
        {moves for play in chart.plays.values() if len(play) == 1 for moves in play} - {(HIT,), (STAND,)}
    )
    if others:
        text += f" {'; '.join(f'{code_of(moves)} {_meaning(moves)}' for moves in others)}."
    shown = {_cell_text(chart, cell) for cell in chart.plays}
    if any(each.endswith("%") for each in shown):
        text += " A percentage is the chance of hitting."
    if MIXED in shown:
        text += f" A cell marked {MIXED} has a chance for each move, which the CSV gives."
    return f"{text} * {varying_cells(chart)}" if chart.exceptions else text


def notes_on_rows(chart: Chart) -> str:
    """Sentences on which row to use, and on the totals that have none."""
    notes = []
    if any(hand != hand.general for hand in chart.hands):
        notes.append("Use the plain row for a total unless another row fits the hand more closely.")
    if least := chart.matchup.rules.player_must_reach:
        notes.append(f"Below {least} the player must draw.")
    return " ".join(notes)


def varying_cells(chart: Chart) -> str:
    shown = "best" if chart.matchup.player.kind is Kind.OPTIMAL else "commonest"
    cells = counted(len(chart.exceptions), "cell")
    return f"In {cells} the move depends on the cards in the hand; the chart shows the {shown} for the total."


def _meaning(moves: Moves) -> str:
    first, *others = (f"{move}s" for move in moves)
    return f"{first} if allowed, or else {listed(others, 'or')}" if others else first


def _cell_text(chart: Chart, cell: Cell) -> str:
    play = chart.plays.get(cell, {})
    if len(play) > 1:
        return f"{play[HIT,]:.0%}" if play.keys() == {(STAND,), (HIT,)} else MIXED
    return "".join(map(code_of, play)) + ("*" if cell in chart.exceptions else "")
