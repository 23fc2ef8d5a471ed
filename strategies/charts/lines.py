"""Entries from lines of cells. Each line is labelled by the last header and the last title above it."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import compress, dropwhile, groupby

from sim.inputs.numbers import read_number
from sim.strategies.charts import words
from sim.strategies.charts.entries import ChartError, Entries, Entry, check_size
from sim.strategies.charts.words import BLANKS, column_named, is_move, plain, read_hands, section_named

Lines = Iterable[tuple[str, Iterable[object]]]  # the place and the cells of each
Columns = dict[str, int]  # where each is, by what it holds
_ACTIONS = (*words.MOVES, *"01234")
_OWN_CODE = r"[a-z]{1,2}|[2-4]"  # which a legend may explain


def entries_of_lines(given: Lines) -> Entries:
    lines = _without_spacers(given)
    firsts = Counter(cells[0] for _, cells in lines)
    section, columns, headings = "", Columns(), list[str]()
    for place, cells in lines:
        if title := section_named(" ".join(cells)):
            section = title
        elif named := _columns(cells):
            columns = named
        elif entry := _situation(place, cells, columns, section):
            yield entry
        else:
            label, moves = _label_and_moves(cells, len(headings), is_numbered="1" in firsts)
            is_row = _is_label(label) and 2 * _count_moves(moves) >= sum(map(bool, moves)) > 0
            across = [] if is_row else _headings(cells, is_first=not headings)
            if across or is_row:  # its first cell may name a section
                section = section_named(next(filter(None, cells))) or section
            if legend := words.read_legend(" ".join(cells)):
                yield legend
            if across:
                columns, headings = {}, across
            elif not (headings or columns) and _is_unlabelled(cells, firsts[cells[0]]):
                raise _unlabelled(place)
            elif is_row or not legend:
                yield from _grid_row(Entry(place, "", label, section=section), moves, headings)


def _without_spacers(given: Lines) -> list[tuple[str, list[str]]]:
    """The lines as plain text, without the lines and columns that are empty."""
    lines, size = [], 0
    for place, values in given:
        cells = [plain(value) for value in values]
        size += max(1, len(cells))
        check_size(size)
        lines.append((place, cells))
    used = {at for _, cells in lines for at, cell in enumerate(cells) if cell}
    is_used = [at in used for at in range(max(used, default=0) + 1)]
    return [(place, list(compress(cells, is_used))) for place, cells in lines if any(cells)]


def _columns(cells: list[str]) -> Columns:
    """The columns, if this heads a list with a line for each situation. Our own names outrank synonyms."""
    columns: Columns = {}
    for at, cell in enumerate(cells):
        if (name := column_named(cell)) and (name not in columns or cell == name):
            columns[name] = at
    # As pandas saves a Q-table: the actions by number, after an index that may have no names.
    index = cells[: cells.index("0")] if "0" in cells else []
    numbers = cells[len(index) :]
    are_actions = "".join(numbers) in ("01", "012", "0123", "01234")
    if index and are_actions and all(map(column_named, filter(None, index))):
        unnamed = {"total": 0, "upcard": 1, "soft": 2} if len(index) == 3 else {"state": 0}
        columns = (columns or unnamed) | {number: len(index) + int(number) for number in numbers}
    return columns if columns.keys() & {"total", "state"} and columns.keys() & {"move", *_ACTIONS} else {}


def _situation(place: str, cells: list[str], columns: Columns, section: str) -> Entry | None:
    """The line's entry, if it gives one situation rather than a title or part of a grid."""
    given = {name: cells[at] if at < len(cells) else "" for name, at in columns.items()}
    content = given.get("move", {name: given[name] for name in _ACTIONS if name in given})
    states = [cell for cell in cells if "state" in columns and len(words.read_state(cell)) == 3]
    if states:
        given |= zip(("total", "upcard", "soft"), words.read_state(states[0]), strict=True)
        if given.get("0") == states[0]:  # a dict's items: the state, then a move or a list of values
            values = re.findall(r"[^][\s,]+", cells[-1])
            content = {str(at): value for at, value in enumerate(values)} if values[1:] else cells[-1]
    elif "total" not in given and given.get("state", "").isdigit():
        raise _unlabelled(place)
    total, upcard, soft, pair = (given.get(name, "") for name in ("total", "upcard", "soft", "pair"))
    texts = [content] if isinstance(content, str) else list(content.values())
    has_values = isinstance(content, dict) and any(map(read_number, texts))
    is_mistyped = re.search(r"\d", total + upcard + pair) and (has_values or _count_moves(texts))
    is_filled = is_mistyped or (read_hands(total) and any([upcard, *texts]))
    if not is_filled or sum(cell in ("h", "s", "hit", "stand") for cell in cells) > 2:
        return None
    section = section_named(given.get("section", "")) or ("" if soft else section)
    return Entry(place, content, total, upcard, soft, pair, section)


def _headings(cells: list[str], is_first: bool) -> list[str]:
    """The label of each column, if this is the header of a grid."""
    runs = [list(run) for are_labels, run in groupby(cells, _is_label) if are_labels]
    headings = max(runs, key=len, default=[])
    # A title may hold a number or two as well, so few headings count only after a corner such as "hand".
    fewest = 1 if is_first and column_named(next(filter(None, cells))) == "total" else 3
    return headings if len(set(headings)) >= max(fewest, len(headings)) else []


def _label_and_moves(cells: list[str], width: int, is_numbered: bool) -> tuple[str, list[str]]:
    """A label may be in pieces, as `hard 16` is among spaces, or follow a section's name or a line number."""
    cells = list(dropwhile(lambda cell: not cell, cells))
    ends = (at for at, cell in enumerate(cells) if at and (cell in BLANKS or is_move(cell)))
    first_move = next(ends, len(cells))
    has_prefix = section_named(cells[0]) or (is_numbered and cells[0].isdigit())
    for end in first_move, max(1, len(cells) - width):  # the second is for a file with codes of its own
        for start in (0, 1) if has_prefix else (0,):
            if _is_label(label := " ".join(cells[start:end])):
                return label, cells[end:]
    return " ".join(cells[:first_move]), cells[first_move:]


def _is_unlabelled(cells: list[str], repeats: int) -> bool:
    """Whether a line of numbers starts with a value, where a total would be."""
    is_value = not _is_label(cells[0]) or (cells[0] in ("0", "1") and repeats > 1)
    return is_value and len(cells) > 1 and all(read_number(cell) is not None for cell in cells)


def _unlabelled(place: str) -> ChartError:
    mend = "label each line with its total, upcard and usable ace"
    return ChartError("nothing says which hands the numbers are for", mend, place)


def _grid_row(row: Entry, cells: list[str], headings: list[str]) -> Entries:
    """An entry for each heading, or none if the line is a title or a note."""
    moves, width, hands = _count_moves(cells), len(headings) or 1, read_hands(row.total)
    is_pair = (hands.kind if hands and hands.kind else row.section) == "pair"
    is_setting = not is_pair and cells[:1] in (["y"], ["n"], ["yes"], ["no"]) and not any(cells[1:])  # H17,no
    if is_setting or (hands and not hands.numbers):
        return
    if not _is_label(row.total) and not (row.total == "move" and moves > 1):
        if _is_meant_as_moves(row.total, cells, len(headings)):
            yield row._replace(content=max(cells, key=is_move))  # to be refused for its label
        return
    if moves == 1 and is_move(cells[0]) and not any(cells[1:width]) and row.section != "surrender":
        cells = cells[:1] * width  # one cell, merged across the line
    if moves and (fault := _miscount(row.place, cells, len(headings))):
        if not is_pair:
            raise fault
        yield fault
    elif moves or sum(bool(re.fullmatch(_OWN_CODE, cell)) for cell in cells[:width]) == width > 2:
        for heading, cell in zip(headings or [""], cells, strict=False):
            yield row._replace(content=cell, upcard=heading)


def _miscount(place: str, cells: list[str], width: int) -> ChartError | None:
    moves = _count_moves(cells)
    if not width and moves > 1:
        return ChartError(
            "no header above says which column is which upcard", "add one, as hand,2,3,4", place
        )
    beyond = [cell for cell in cells[width or 1 :] if cell not in ("yes", "no")]  # which may be notes
    if len(cells) < width or _count_moves(beyond):
        mend = "give one for each, and put any second grid below the first"
        return ChartError(f"there are {moves} moves for {width or 1} columns", mend, place)
    return None


def _is_meant_as_moves(label: str, cells: list[str], width: int) -> bool:
    """Whether a line with no hand is a mistyped one, rather than a title or a legend."""
    moves, has_total = _count_moves(cells), bool(re.search(r"\d", label))
    if not width:
        return has_total and moves == len(cells) == 1 and cells[0].isalpha()
    lost_its_label = is_move(label) and moves == width - 1 > 1
    return moves >= max(2, width) or lost_its_label or (has_total and moves > width // 2)


def _is_label(cell: str) -> bool:
    """Hands and upcards may each be down the side, or across."""
    return bool(read_hands(cell) or words.read_upcards(cell))


def _count_moves(cells: list[str]) -> int:
    return sum(map(is_move, cells))
