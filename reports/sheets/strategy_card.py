"""The words and the grid of `sim chart --count`, which the terminal, the CSV and the printed page share."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import groupby, zip_longest
from textwrap import wrap
from typing import NamedTuple

from sim.analyses.chart import code_of
from sim.analyses.strategy_card import CellPlay, StrategyCard, row_name, spelled_play
from sim.game.keys import spelled
from sim.game.moves import HIT, STAND
from sim.game.rules import KEYS, Rules
from sim.game.variants import in_words, offers_insurance, switched_off_by
from sim.game.view import column_heading
from sim.policy.counts import Index
from sim.policy.written_cells import WrittenCell
from sim.prose import counted, listed, printable, set_off
from sim.reports.sentences import dealer_in_words
from sim.reports.sheet import Block, MoveSheet
from sim.reports.sheets.chart import kind_of
from sim.stats.results import Row, grouped

CELL_WIDTH, TERMINAL_WIDTH = 6, 80
STANDARD_DECK = 52
# A player checks these on a table's sign, so the card gives them even where they have their defaults.
_ON_THE_SIGN = "natural_pays", "dealer_peeks", "double_after_split", "surrender"
# These are said in other words, or are the same at every table that has them.
_UNLISTED = "cards", "copies", "replace", "penetration", "dealer", "insurance", "dealer_shows_card"
_USUAL = {"ace_bonus": 10, "natural_priority": "both", "player_stands_on_target": True}
_ROUNDED = {
    "floor": "round down (-1.5 is -2)",
    "truncate": "drop the fraction",
    "nearest": "round to the nearest whole number",
}
_JUDGED = {"exact": "", "half": ", judged to the nearest half", "whole": ", judged to the nearest whole one"}


class GridRow(NamedTuple):
    kind: str  # such as hard totals
    hand: str
    cells: list[str]


def blocks(card: StrategyCard) -> Iterator[Block]:
    yield title(card)
    yield from (f"{heading}: {text}" for heading, text in facts(card).items())
    for rows in grouped(grid_rows(card), lambda row: row.kind):
        yield from _sheets(card, rows)
    yield legend(card)


def csv_rows(card: StrategyCard) -> list[Row]:
    """The grid, with the rest of the card in lines under it."""
    lines = [title(card), *(f"{heading}: {text}" for heading, text in facts(card).items()), legend(card)]
    return [*card.chart_rows(), *({"hand": printable(line)} for line in lines)]


def title(card: StrategyCard) -> str:
    matchup = card.matchup
    count, player, game = map(set_off, (card.count.name, matchup.player.name, matchup.rules.name))
    return f"A card for {game}: {player} with the count {count}"


def facts(card: StrategyCard) -> dict[str, str]:
    """What the card says besides the chart, by heading."""
    said = {"Rules": _rules(card), "Tags": _tags(card), "Count": _how_to_count(card)}
    if not offers_insurance(card.matchup.rules):
        return said
    if card.insure_from is None:
        return said | {"Insurance": "never take it."}
    level = _signed(card.insure_from)
    return said | {"Insurance": f"take it at a {card.count.by} count of {level} or more."}


def legend(card: StrategyCard) -> str:
    rules, plays = card.matchup.rules, [play for row in card.plays.values() for play in row.values()]
    if not plays:
        return "The player never has a choice to make."
    moves = {step.move if isinstance(step, Index) else step for play in plays for step in play}
    letters = listed(f"{code_of((move,))} {move}s" for move in dict.fromkeys([HIT, STAND, *sorted(moves)]))
    sentences = [f"{letters}. Columns go by {column_heading(rules)}." if rules.cards_shown else f"{letters}."]
    if rules.options:
        sentences.append("A small letter is the move to make where the first isn't allowed.")
    # One example of each form: with one index, with one that holds below a count, and with several steps.
    by_form = {
        (any(isinstance(step, Index) and step.below for step in play), len(play) > 2): play
        for play in reversed(plays)
        if any(isinstance(step, Index) for step in play)
    }
    if by_form:
        sentences.append(
            f"A number is a {card.count.by} count. Make the first move that fits and is allowed:"
        )
        examples = [
            f"{spelled_play(play)} is {play_in_words(play)}" for _, play in sorted(by_form.items())[:3]
        ]
        sentences.append(f"{'; '.join(examples)}.")
    else:
        sentences.append("No move changes with the count.")
    return " ".join([*sentences, *notes_on_rows(card)])


def notes_on_rows(card: StrategyCard) -> list[str]:
    """Sentences on which row to use, and on the totals that have none."""
    rules, sentences = card.matchup.rules, []
    if any(row.cell.pair for row in card.plays):
        sentences.append("A pair that can't be split goes by its total.")
    if any(row.is_exception for row in card.plays):
        sentences.append("Use the last row that fits the hand and isn't blank in that column.")
    if rules.player_must_reach:
        sentences.append(f"Below {rules.player_must_reach} the player must draw.")
    return sentences


def play_in_words(play: CellPlay) -> str:
    """Such as `stand at +4 or more, or else hit`."""
    return ", or else ".join(map(_step_in_words, play))


def grid_rows(card: StrategyCard) -> list[GridRow]:
    """Neighbouring totals that are played alike share a row."""
    rules, columns, rows = card.matchup.rules, card.columns, []

    def likeness(numbered: tuple[int, WrittenCell]) -> tuple[object, list[str]]:
        at, row = numbered
        cells = [spelled_play(card.plays[row].get(column, ())) for column in columns]
        if row.cell.pair or row.cards or row.cell.holding or row.cell.natural:
            return row, cells
        return row._replace(cell=row.cell._replace(total=row.cell.total - at)), cells

    for (_, cells), run in groupby(enumerate(card.plays), likeness):
        first, *others = (row for _, row in run)
        name, total = row_name(first), str(first.cell.total)
        name = name.replace(total, f"{total}-{others[-1].cell.total}", 1) if others else name
        name = name.replace(" after doubling", "")  # which heads their part of the card
        is_plain = not (rules.has_aces or first.cell.pair or first.cell.doubled)
        kind = "totals" if is_plain else kind_of(first.cell)
        rows.append(GridRow(kind, name if rules.has_aces else name.replace("hard ", ""), cells))
    return rows


def lines_of(cell: str, width: int) -> list[str]:
    """A cell on as many lines as it needs, broken after its slashes."""
    return [
        line.replace(" ", "")
        for line in wrap(cell.replace("/", "/ "), width + 1, break_on_hyphens=False, break_long_words=False)
    ]


def _sheets(card: StrategyCard, rows: list[GridRow]) -> Iterator[MoveSheet]:
    """As many sheets as it takes to fit the columns into a terminal."""
    lines = [["hand", *map(card.heading, card.columns)]]
    room = TERMINAL_WIDTH - max(len(row.hand) for row in rows)
    width = max(CELL_WIDTH, room // len(card.columns) - 1)
    for row in rows:
        parts = [[row.hand], *(lines_of(cell, width) for cell in row.cells)]
        lines += map(list, zip_longest(*parts, fillvalue=""))
    widths = [1 + max(4, *map(len, column)) for column in zip(*lines, strict=True)]
    sheets: list[list[int]] = [[]]
    for at in range(1, len(widths)):
        if sheets[-1] and sum(widths[each] for each in (*sheets[-1], at)) > room:
            sheets.append([])
        sheets[-1].append(at)
    for part in sheets:
        headings, *cells = ([line[at] for at in (0, *part)] for line in lines)
        yield MoveSheet(rows[0].kind.capitalize(), headings, [line for line in cells if any(line)])


def _rules(card: StrategyCard) -> str:
    rules = card.matchup.rules
    shoe = (
        counted(rules.copies, "deck")
        if len(rules.cards) == STANDARD_DECK
        else counted(rules.deck.size, "card")
    )
    clauses = [
        f"{shoe}, {100 * rules.penetration:g}% dealt before a shuffle",
        dealer_in_words(card.matchup.dealer),
        *(in_words(rules, key) for key in KEYS if _is_listed(rules, key)),
    ]
    return f"{'; '.join(clauses)}."


def _is_listed(rules: Rules, key: str) -> bool:
    if key in _UNLISTED or switched_off_by(rules, key):
        return False
    is_usual = getattr(rules, key) in (getattr(Rules, key), _USUAL.get(key))
    return not is_usual or (key in _ON_THE_SIGN and bool(rules.options))


def _tags(card: StrategyCard) -> str:
    rules, tags = card.matchup.rules, card.count.tags
    parts = [
        f"{_signed(tags[cards[0]])} for {' '.join(map(rules.card_name, cards))}"
        for cards in grouped(
            sorted(tags, key=lambda each: (-tags[each], rules.card_name(each) == "A")), tags.get
        )
    ]
    return f"{'; '.join(parts)}."


def _how_to_count(card: StrategyCard) -> str:
    count, cards = card.count, len(card.matchup.rules.cards)
    running = f"start at {_signed(card.start)} after a shuffle, and add the tag of each card that you see."
    if count.by == "running":
        return f"{running} Play by that running count."
    decks = "decks" if cards == STANDARD_DECK else f"sets of {counted(cards, 'card')}"
    return (
        f"{running} For the true count, divide that by the {decks} still unseen{_JUDGED[count.decks]}, "
        f"and {_ROUNDED[count.rounding]}."
    )


def _step_in_words(step: object) -> str:
    if not isinstance(step, Index):
        return str(step)
    level = _signed(step.level)
    return f"{step.move} below {level}" if step.below else f"{step.move} at {level} or more"


def _signed(number: float | Fraction) -> str:
    return f"{'+' * (number > 0)}{spelled(float(number))}"
