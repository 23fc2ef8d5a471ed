"""Lists, which have a line for each situation, under headings such as `total,upcard,soft,move`."""

import re
from collections import defaultdict

from sim.inputs.numbers import read_number
from sim.policy.hand_labels import read_hands
from sim.strategies.charts import words
from sim.strategies.charts.records import ChartError, Record, with_state
from sim.strategies.charts.words import column_named, section_named

Columns = dict[str, int]  # where each is, by our name for it; or by "?" and its heading, if we have none
_ACTIONS = (*words.MOVES, *"01234")


def columns_of(cells: list[str]) -> Columns:
    """The columns, if this heads a list with a line for each situation. Our own names outrank synonyms."""
    columns: Columns = {}
    for at, cell in enumerate(cells):
        name = column_named(cell) or f"?{cell}"
        if cell and (name not in columns or cell == name):
            columns[name] = at
    # As pandas saves a Q-table: the actions by number, after an index that may have no names.
    index = cells[: cells.index("0")] if "0" in cells else []
    numbers = cells[len(index) :]
    are_actions = "".join(numbers) in ("01", "012", "0123", "01234")
    if index and are_actions and all(map(column_named, filter(None, index))):
        unnamed = {"total": 0, "upcard": 1, "soft": 2} if len(index) == 3 else {"state": 0}
        named = {name: at for name, at in columns.items() if at < len(index)}
        columns = (named or unnamed) | {number: len(index) + int(number) for number in numbers}
    elif "" in cells and columns.keys() >= {"hit", "stand"} and not columns.keys() & {"total", "state"}:
        columns["total"] = cells.index("")  # an index with no name
    if "best" in columns and not columns.keys() & {"move", *_ACTIONS}:
        columns["move"] = columns["best"]
    return columns if columns.keys() & {"total", "state"} and columns.keys() & {"move", *_ACTIONS} else {}


def record_of(place: str, cells: list[str], columns: Columns, section: str) -> Record | None:
    """The line's record, if it gives one situation rather than a title or part of a grid."""
    given = defaultdict(str, {name: cells[at] if at < len(cells) else "" for name, at in columns.items()})
    content = given.get("move", {name: given[name] for name in _ACTIONS if name in given})
    unread = [(name[1:], text) for name, text in given.items() if name.startswith("?")]
    record = Record(place, content, _hand(given), _dealer(given), _softness(given), given["pair"])
    if text := _state_in(cells, columns):
        record = with_state(record, words.read_state(text))
        if given["0"] == text:  # a dict's items: the state, then a move or a list of values
            values = re.findall(r"[^][\s,]+", cells[-1])
            content = {str(at): value for at, value in enumerate(values)} if values[1:] else cells[-1]
    elif "total" not in columns and given["state"].isdigit():
        raise unlabelled(place)
    texts = [content] if isinstance(content, str) else list(content.values())
    has_values = isinstance(content, dict) and any(map(read_number, texts))
    has_number = re.search(r"\d", record.hand + record.dealer + record.pair)
    is_mistyped = has_number and (has_values or any(map(words.is_move, texts)))
    is_filled = is_mistyped or (read_hands(record.hand) and any([record.dealer, *texts]))
    if not is_filled or sum(cell in ("h", "s", "hit", "stand") for cell in cells) > 2:
        return None
    section = section_named(given["section"]) or ("" if record.soft else section)
    return record._replace(content=content, section=section, unread=unread)


def _state_in(cells: list[str], columns: Columns) -> str:
    """The cell, if any, that holds a whole state. Two numbers are one only in brackets, as 8,8 is a pair."""
    at = columns.get("total", len(cells))
    places = cells if "state" in columns else cells[at : at + 1]
    states = (cell for cell in places if len(words.read_state(cell)) >= (2 if cell.startswith("(") else 3))
    return next(states, "")


def _hand(given: dict[str, str]) -> str:
    """The label that a list's columns make, such as `16 with 4 cards`."""
    size = f" with {given['cards']} cards" if re.fullmatch(r"[1-9]\d*\+?", given["cards"]) else ""
    held = f" holding {given['holding']}" if re.search(r"\d", given["holding"]) else ""
    after = " after splitting" * (given["after_split"] in words.YES) + " after doubling" * (
        given["doubled"] in words.YES
    )
    return "natural " * (given["natural"] in words.YES) + given["total"] + size + held + after


def _dealer(given: dict[str, str]) -> str:
    """Some lists call the upcard the dealer's total, so it is taken for one only if its softness is given."""
    if given["dealer_soft"] in words.YES + words.NO:
        kind = "soft" if given["dealer_soft"] in words.YES else "hard"
        return f"{kind} {given['dealer_total'] or given['upcard']}"
    return given["upcard"] or given["dealer_total"]


def _softness(given: dict[str, str]) -> str:
    """From a column that says whether the hand is soft, or one that says whether it is hard."""
    hard = given["hard"]
    is_flag = hard not in ("hard", "soft") and hard in words.YES + words.NO
    return given["soft"] or (("no" if hard in words.YES else "yes") if is_flag else hard)


def unlabelled(place: str) -> ChartError:
    mend = "label each line with its total, upcard and usable ace"
    return ChartError("nothing says which hands the numbers are for", mend, place)
