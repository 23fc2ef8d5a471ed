"""Playing by a chart, including the hands that it leaves unsaid."""

from collections import defaultdict
from collections.abc import Collection
from functools import lru_cache, partial
from typing import Any

from sim.errors import InputError
from sim.game.machine import Seat
from sim.game.moves import Move, Moves
from sim.game.rules import Rules
from sim.game.view import Cell
from sim.policy.strategy import Kind, Strategy
from sim.strategies.charts import checks
from sim.strategies.charts.chart import Chart
from sim.strategies.charts.entries import Square
from sim.strategies.charts.nested import HOW_TO_INDEX
from sim.strategies.charts.words import SPLIT_TO_DOUBLE, Choices, Play

_HIT: Play = {("hit",): 1.0}
_STAND: Play = {("stand",): 1.0}


def as_strategy(chart: Chart, seat: Seat) -> Strategy:
    rows = [list(row.values()) for kind in chart.rows.values() for row in kind.values()]
    varies = any(play != row[0] for row in rows for play in row)
    # A Q-table's gaps stand, so the upcard matters even if all that it holds agrees.
    needs_upcard = bool(chart.upcards) and (chart.is_q_table or varies)
    if needs_upcard and seat == "dealer":
        raise InputError(f"{chart.name} depends on the upcard, which only a player sees; give it one column.")
    looks_at = ["total", "soft", "highest_card", "target"]
    if seat == "player":
        looks_at += ["upcard"] if chart.upcards else []
        looks_at += ["pair", "moves"] if chart.rows["pair"] else []
        looks_at += ["double_after_split"] if SPLIT_TO_DOUBLE in chart.choices else []
    return Strategy(
        chart.name,
        Kind.CHART,
        partial(_decide, chart),
        tuple(looks_at),
        needs_upcard,
        is_vetted=True,
        undecided=partial(_is_undecided, chart) if chart.is_q_table else None,
        notes_on=partial(checks.notes, chart, seat),
        misfit=partial(checks.misfit, chart),
    )


def _decide(
    chart: Chart, pair: int = 0, moves: Collection[str] = (), double_after_split: bool = False, **seen: Any
) -> Moves | dict[Moves, float]:
    square = _square(chart, **seen)
    if not pair and len(play := _by_total(chart, square, seen["target"])) == 1:  # the usual case, at once
        return _with_fallbacks(next(iter(play)), square)
    pairs = chart.rows["pair"] if "split" in moves else {}
    pair_row = pairs.get(_as_written(pair, pairs, seen["highest_card"]), {})
    decision = defaultdict[Moves, float](float)
    for first, chance in (_against(pair_row, square.upcard) or {(): 1.0}).items():
        has_a_move = _resolved(first, double_after_split)
        play = {first: 1.0} if has_a_move else _by_total(chart, square, seen["target"])
        for choices, share in play.items():
            decision[_with_fallbacks(_resolved(choices, double_after_split), square)] += chance * share
    return dict(decision) if len(decision) > 1 else next(iter(decision))


def _is_undecided(chart: Chart, rules: Rules, cell: Cell) -> bool:
    square = _square(chart, cell.total, cell.soft, rules.cards[-1], cell.column.upcard)
    return square not in chart.decided and not (chart.starts_at_12 and square.number < 12)


def _resolved(choices: Choices, double_after_split: bool) -> Choices:
    if choices[:1] != (SPLIT_TO_DOUBLE,):
        return choices
    return ("split", *choices[1:]) if double_after_split else choices[1:]


def _with_fallbacks(choices: Choices, square: Square) -> Moves:
    return _moves_for(choices, square.kind == "soft" and square.number >= 18)


@lru_cache(maxsize=1024)
def _moves_for(choices: Choices, is_high_soft: bool) -> Moves:
    """A bare double stands on soft 18 and up. Standing always comes last, since split aces may not hit."""
    stands = "double" in choices and is_high_soft
    names = [*choices, *(["stand"] if stands else ["hit", "stand"])]
    return tuple(dict.fromkeys(Move[name.upper()] for name in names[: names.index("stand") + 1]))


def _by_total(chart: Chart, square: Square, target: int) -> Play:
    rows, total = chart.rows[square.kind], square.number
    if chart.starts_at_12 and total < 12:
        return _HIT
    are_cards = chart.origin != "array" and square.kind == "soft" and max(rows, default=0) <= 10 < total
    if target == 21 and are_cards:
        total -= 11  # the rows give the card beside the ace
    if play := _against(rows.get(total, {}), square.upcard):
        return play
    if chart.origin == "array":
        raise InputError(f"{chart.name}: {square} is out of range; {HOW_TO_INDEX}.")
    if chart.is_q_table:
        return _STAND  # as argmax does with a state that was never visited
    if rows and total < min(rows) and _hits(rows[min(rows)], square) == {True}:
        return _HIT
    if rows and total > max(rows) and _hits(rows[max(rows)], square) == {False}:
        return _STAND
    missing = square if total in rows else square._replace(upcard=None)
    raise InputError(f"{chart.name}: {missing} is missing; add its move.")


def _hits(row: dict[int | None, Play], square: Square) -> set[bool]:
    """For each choice in a row, whether it comes to hitting where no casino move is allowed."""
    choices = (_resolved(each, False) for play in row.values() for each in play)
    return {Move.HIT in _with_fallbacks(each, square) for each in choices}


def _against(row: dict[int | None, Play], upcard: int | None) -> Play | None:
    return (row.get(upcard) or row.get(None)) if upcard else next(iter(row.values()), None)


def _square(chart: Chart, total: int, soft: bool, highest_card: int, upcard: int = 0, **_: Any) -> Square:
    written = _as_written(upcard, chart.upcards, highest_card) if upcard and chart.upcards else None
    return Square("soft" if soft and chart.tells_softness else "hard", total, written)


def _as_written(card: int, written: Collection[int], highest_card: int) -> int:
    """Some people write the ace as 11, and some games have an 11 that people call the ace."""
    other = {1: 11 if highest_card < 11 else 1, 11: 1}.get(card, card)
    return other if card not in written and other in written else card
