"""Playing by a chart, including the hands that it leaves out."""

from collections import defaultdict
from collections.abc import Collection
from functools import lru_cache, partial
from itertools import product
from typing import Any

from sim.errors import InputError
from sim.game.machine import Seat
from sim.game.moves import Move, Moves
from sim.game.observations import Observation, q_index
from sim.game.rules import Rules
from sim.game.view import Cell, Column, stands_instead_of_doubling
from sim.policy.strategy import Kind, Strategy
from sim.policy.written_cells import WrittenCell, narrowest, sights_for
from sim.strategies.charts import checks
from sim.strategies.charts.arrays import HOW_TO_INDEX
from sim.strategies.charts.gathering import Advice, WrittenChart
from sim.strategies.charts.words import SPLIT_IF_DAS, Choices, Mix

_HIT: Mix = {("hit",): 1.0}
_STAND: Mix = {("stand",): 1.0}


def as_strategy(chart: WrittenChart, seat: Seat) -> Strategy:
    if chart.goes_by_dealer and seat == "dealer":
        raise InputError(f"{chart.name} depends on the upcard, which only a player sees; give it one column.")
    is_player = seat == "player"
    # The less that it looks at, the less the game has to remember.
    looks_at = ["highest_card", "target"]
    if is_player and (chart.columns or any(any(each.cell._replace(size=0).detail) for each in chart.advice)):
        looks_at += ["cell"]
    else:
        looks_at += ["total", "soft", "pair", "moves"] if is_player and chart.pairs else ["total", "soft"]
    looks_at += sights_for(chart.advice)
    looks_at += ["observation"] if chart.further_parts else []
    looks_at += ["double_after_split"] if is_player and SPLIT_IF_DAS in chart.moves else []
    return Strategy(
        chart.name,
        Kind.CHART,
        partial(_decide, chart),
        tuple(looks_at),
        needs_dealers_cards=chart.goes_by_dealer,
        is_known_pure=True,
        undecided=partial(_is_undecided, chart) if chart.is_q_table else None,
        notes_on=partial(checks.notes, chart, seat),
        misfit=partial(checks.misfit, chart),
    )


def _decide(
    chart: WrittenChart, target: int, double_after_split: bool = False, **seen: Any
) -> Moves | dict[Moves, float]:
    """A pair goes by its own row, unless that has no move for it. Then it goes by its total."""
    if (mix := chart.by_plain_cell.get(seen.get("cell"))) and len(mix) == 1:  # the usual case for a Q-table
        return _with_fallbacks(next(iter(mix)), bare_double_stands=False)
    hand = _as_written(chart, **seen)
    of_pair = _advice(chart, hand) if hand.cell.pair else None
    stands = _bare_double_stands(chart, hand.cell, target)
    decision = defaultdict[Moves, float](float)
    for first, chance in (of_pair.mix if of_pair else {(): 1.0}).items():
        mix = {first: 1.0} if _resolved(first, double_after_split) else _by_total(chart, hand, target)
        for choices, share in mix.items():
            decision[_with_fallbacks(_resolved(choices, double_after_split), stands)] += chance * share
    return dict(decision) if len(decision) > 1 else next(iter(decision))


def _is_undecided(chart: WrittenChart, rules: Rules, cell: Cell) -> bool:
    """Whether a Q-table has no preference in the cell, whichever moves it is told are allowed."""
    if cell in chart.by_plain_cell:
        return False
    index = q_index(rules, cell)
    for flags in product((0, 1), repeat=max(0, 3 + chart.further_parts - len(index))):
        hand = _as_written(chart, rules.cards[-1], cell._replace(pair=0), observation=index + flags)
        if (advice := _advice(chart, hand)) and not advice.is_tie:
            return False
    return not (chart.starts_at_12 and cell.total < 12)


def _resolved(choices: Choices, double_after_split: bool) -> Choices:
    """With "split if a split hand may double" turned into a split, or dropped."""
    if choices[:1] != (SPLIT_IF_DAS,):
        return choices
    return ("split", *choices[1:]) if double_after_split else choices[1:]


def _bare_double_stands(chart: WrittenChart, cell: Cell, target: int) -> bool:
    """Whether D stands where it may not double. A chart that writes Ds, but never Dh, means Dh by D."""
    means_dh = ("double", "stand") in chart.choices and ("double", "hit") not in chart.choices
    return stands_instead_of_doubling(cell.total, cell.soft, target) and not means_dh


@lru_cache(maxsize=1024)
def _with_fallbacks(choices: Choices, bare_double_stands: bool) -> Moves:
    """Standing always comes last, since split aces may not hit."""
    stands = "double" in choices and bare_double_stands
    names = [*choices, *(["stand"] if stands else ["hit", "stand"])]
    return tuple(dict.fromkeys(Move[name.upper()] for name in names[: names.index("stand") + 1]))


def _by_total(chart: WrittenChart, hand: WrittenCell, target: int) -> Mix:
    cell = hand.cell._replace(pair=0)
    if chart.starts_at_12 and cell.total < 12:
        return _HIT
    if cell.soft and target == 21 and cell.total > 10 and chart.gives_card_beside_ace:
        cell = cell._replace(total=cell.total - 11)
    if advice := _advice(chart, hand._replace(cell=cell)):
        return advice.mix
    if chart.origin == "array":
        raise InputError(f"{chart.name}: {WrittenCell(cell.general)} is out of range; {HOW_TO_INDEX}.")
    # A Q-table stands in a state that it never visited, as argmax does.
    return _STAND if chart.is_q_table else _beyond_the_rows(chart, cell, target)


def _beyond_the_rows(chart: WrittenChart, cell: Cell, target: int) -> Mix:
    """Lower totals follow the bottom row if it always hits, and higher ones the top row if it stands."""
    rows, stands = _rows(chart, cell.soft), _bare_double_stands(chart, cell, target)
    if rows and cell.total < min(rows) and _hits(rows[min(rows)], stands) == {True}:
        return _HIT
    if rows and cell.total > max(rows) and _hits(rows[max(rows)], stands) == {False}:
        return _STAND
    missing = cell._replace(natural=False)
    missing = missing if cell.total in rows or cell.size else missing.row
    raise InputError(f"{chart.name}: {WrittenCell(missing)} is missing; add its move.")


@lru_cache(maxsize=2)
def _rows(chart: WrittenChart, soft: bool) -> dict[int, list[Mix]]:
    """All that the plain row for each total holds."""
    rows = defaultdict(list)
    for written, advice in chart.advice.items():
        if written.cell.soft == soft and not (written.cell.pair or written.is_exception):
            rows[written.cell.total].append(advice.mix)
    return dict(rows)


def _hits(row: list[Mix], bare_double_stands: bool) -> set[bool]:
    """For each choice in a row, whether it comes to hitting where no casino move is allowed."""
    choices = (_resolved(each, False) for mix in row for each in mix)
    return {Move.HIT in _with_fallbacks(each, bare_double_stands) for each in choices}


def _advice(chart: WrittenChart, hand: WrittenCell) -> Advice | None:
    return narrowest(chart.advice if any(hand.cell.column) else chart.in_one_column, hand)


def _as_written(
    chart: WrittenChart,
    highest_card: int,
    cell: Cell | None = None,
    total: int = 0,
    soft: bool = False,
    pair: int = 0,
    moves: Collection[str] = (),
    hits: int = 0,
    opening_cards: int = 0,
    cards: tuple[int, ...] = (),
    observation: Observation = (),
) -> WrittenCell:
    """The hand in play as this chart would label it: with 11 for an ace, for instance, if it writes that."""
    cell = cell or Cell(total, soft, pair=pair if "split" in moves else 0)
    # Where the rules stop counting at five cards, a last row for five cards is for six as well.
    size = cell.size if 0 < chart.most_cards <= cell.size else hits + opening_cards
    column = _column(chart, cell.column, highest_card)
    pair = _card(cell.pair, chart.pairs, highest_card) if chart.pairs else 0
    cell = cell._replace(soft=cell.soft and chart.tells_softness, column=column, pair=pair, size=size)
    return WrittenCell(cell, cards=cards, further=observation[3 : 3 + chart.further_parts])


def _column(chart: WrittenChart, shown: Column, highest_card: int) -> Column:
    """The chart's column for what the dealer shows. A bare number serves for a hard total."""
    if not chart.goes_by_dealer and not (shown.upcard and chart.columns):
        return Column()
    if shown.upcard:
        return Column(_card(shown.upcard, chart.bare_columns, highest_card))
    # Published charts stop their soft columns at 16 or 17, as the dealer plays higher ones like hard totals.
    if shown.soft and shown.total > max((column.total for column in chart.columns if column.soft), default=0):
        shown = shown._replace(soft=False)
    return shown if shown in chart.columns or shown.soft else Column(shown.total)


def _card(card: int, written: Collection[int], highest_card: int) -> int:
    """Some people write the ace as 11, and some games have an 11 that people call the ace."""
    other = {1: 11 if highest_card < 11 else 1, 11: 1}.get(card, card)
    return other if card not in written and other in written else card
