"""Records from lines of cells. Each line is labelled by the last header and the last title above it.

A grid has a line for each hand, under headings for the upcards. For a line for each situation, see `lists`.
"""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import compress, dropwhile, groupby, pairwise

from sim.inputs.numbers import read_number
from sim.policy.hand_labels import HandLabel, read_dealer, read_hands, read_upcards
from sim.strategies.charts import lists, words
from sim.strategies.charts.records import ChartError, Record, Records, check_size
from sim.strategies.charts.words import BLANKS, column_named, is_move, plain, section_named

Lines = Iterable[tuple[str, Iterable[object]]]  # the place and the cells of each
Line = tuple[str, list[str]]  # the same for one line, as plain text
_OWN_CODE = r"[a-z]{1,2}|[2-4]|[a-z]+/[a-z/]+"  # which a legend may explain


def records_of_lines(given: Lines) -> Records:
    lines = _without_spacers(given)
    firsts = Counter(cells[0] for _, cells in lines)
    width = max((len(cells) for _, cells in lines), default=0)
    section, columns, headings = "", lists.Columns(), list[str]()
    header: Line = "", []  # the last line that might have been meant as one
    for above, (place, cells) in pairwise([header, *lines]):
        if title := section_named(" ".join(cells)):
            section = title
        elif named := lists.columns_of(cells):
            columns = named
        elif record := lists.record_of(place, cells, columns, section):
            yield record
        else:
            if prefixed := re.fullmatch(r"(surrender)[ _]?(\d.*)", cells[0]):
                cells = [*prefixed.groups(), *cells[1:]]
            label, moves = _label_and_moves(cells, len(headings), is_numbered="1" in firsts)
            is_row = _is_label(label) and 2 * _count_moves(moves) >= sum(map(bool, moves)) > 0
            across = [] if is_row else _headings(cells, width, is_first=not headings)
            if across or is_row:  # its first cell may name a section
                section = section_named(next(filter(None, cells))) or section
            if legend := words.read_legend(" ".join(cells)):
                yield legend
            header = header if is_row else (place, cells)
            if across:
                columns, headings = {}, across
                continue
            if not (headings or columns):
                _check_without_header(above, place, cells, firsts[cells[0]])
            if is_row or not legend:
                yield from _grid_row(Record(place, "", label, section=section), moves, headings, header)


def _without_spacers(given: Lines) -> list[Line]:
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


def _headings(cells: list[str], width: int, is_first: bool) -> list[str]:
    """The label of each column, if this is the header of a grid whose longest line has `width` cells."""
    runs = [list(run) for are_labels, run in groupby(cells, _is_label) if are_labels]
    headings = max(runs, key=len, default=[])
    # Labels that fill the line leave no room for the hands, so the first is the corner, as a 0 may be.
    if len(headings) == width > 3 and not read_upcards(headings[0]):
        headings = headings[1:]
    # The dealer's totals may run up to 20, and then start again from a soft 12.
    if "20" in headings and (soft := headings[headings.index("20") + 1 :])[:1] in (["12"], ["13"]):
        headings = headings[: -len(soft)] + [f"soft {total}" for total in soft]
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


def _check_without_header(above: Line, place: str, cells: list[str], repeats: int) -> None:
    """With no header, only a hand and its move can be read. `repeats` lines start as this one does."""
    are_numbers = len(cells) > 1 and all(read_number(cell) is not None for cell in cells)
    has_hand = any(_is_label(cell) or words.read_state(cell) for cell in cells)
    header_place, header = above[0], [cell for cell in above[1] if cell]
    unread = [cell for cell in header if not column_named(cell)]
    is_header = 1 < len(header) == sum(map(bool, cells)) and not re.search(r"\b\d", " ".join(header))
    # Under a heading such as never_stand, numbers may well not be the chance of hitting.
    hints_at_standing = re.search("stand|stick|stay|stop|hold|not(?!e)", "".join(unread))
    is_in_doubt = hints_at_standing and read_number(cells[-1]) is not None
    is_list = len(header) > 2 and len(unread) < len(header) and any(map(is_move, cells))
    if unread and is_header and has_hand and (is_in_doubt or is_list):
        mend = f"head each column {words.KNOWN_HEADINGS}, or hit for the chance of hitting"
        raise ChartError(f"the heading {unread[0]!r:.40} is not understood", mend, header_place)
    if are_numbers and (not _is_label(cells[0]) or (cells[0] in ("0", "1") and repeats > 1)):
        raise lists.unlabelled(place)


def _grid_row(row: Record, cells: list[str], headings: list[str], header: Line) -> Records:
    """A record for each heading, or none if the line is a title or a note."""
    moves, width, hands = _count_moves(cells), len(headings) or 1, read_hands(row.hand)
    is_pair = (hands.kind if hands and hands.kind else row.section) == "pair"
    is_setting = not is_pair and cells[:1] in (["y"], ["n"], ["yes"], ["no"]) and not any(cells[1:])  # H17,no
    if is_setting or (hands and not hands.numbers):
        return
    if not _is_label(row.hand) and not (row.hand == "move" and moves > 1):
        if _is_meant_as_moves(row.hand, cells, len(headings)):
            yield row._replace(content=max(cells, key=is_move))  # to be refused for its label
        return
    # One cell may be merged across the line, except where an empty cell leaves the move to another row.
    is_exception = hands and hands != HandLabel(hands.kind, hands.numbers) and len(cells) >= width
    is_lone = moves == 1 and is_move(cells[0]) and not any(cells[1:width])
    if is_lone and not is_exception and row.section != "surrender":
        cells = cells[:1] * width
    # A row with no move that we know may be a note, such as "21,win,win". A pair's can't be passed over.
    codes = [cell if is_pair else re.fullmatch(_OWN_CODE, cell) for cell in cells[:width]]
    if moves and (fault := _wrong_width(row.place, cells, len(headings), header)):
        if not is_pair:
            raise fault
        yield fault
    elif moves or sum(map(bool, codes)) == width > 2:
        for heading, cell in zip(headings or [""], cells, strict=False):
            yield row._replace(content=cell, dealer=heading)


def _wrong_width(place: str, cells: list[str], width: int, header: Line) -> ChartError | None:
    """The fault, if a row hasn't one move for each of `width` columns."""
    moves = _count_moves(cells)
    beyond = [cell for cell in cells[width or 1 :] if cell not in ("yes", "no")]  # which may be notes
    if len(cells) >= width and not _count_moves(beyond) and (width or moves <= 1):
        return None
    header_place, headings = header
    if len(headings) > len(cells) and moves > width and header_place != place:
        for heading, cell in zip(headings[-len(cells) :], cells, strict=True):
            if heading and is_move(cell) and not _is_label(heading):
                mend = "write the card's value, or A for an ace"
                return ChartError(f"the heading {heading!r:.40} is not an upcard", mend, header_place)
    if not width:
        mend = "add one, such as hand,2,3,4"
        return ChartError("no header above says which column is which upcard", mend, place)
    mend = "give one for each, and put any second grid below the first"
    return ChartError(f"there are {moves} moves for {width} columns", mend, place)


def _is_meant_as_moves(label: str, cells: list[str], width: int) -> bool:
    """Whether a line with no hand is a mistyped one, rather than a title or a legend."""
    moves, has_total = _count_moves(cells), bool(re.search(r"\d", label))
    if not width:
        return has_total and moves == len(cells) == 1 and cells[0].isalpha()
    lost_its_label = is_move(label) and moves == width - 1 > 1
    return moves >= max(2, width) or lost_its_label or (has_total and moves > width // 2)


def _is_label(cell: str) -> bool:
    """Whether it names a hand or what the dealer shows. Either may be down the side, or across."""
    return bool(read_hands(cell) or read_dealer(cell))


def _count_moves(cells: list[str]) -> int:
    return sum(map(is_move, cells))
