"""How people write hands, upcards, moves and column names. All text here is in lower case."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from sim import limits
from sim.inputs.cards import card_value
from sim.inputs.numbers import read_number


class Row(NamedTuple):
    place: str
    cells: list[str]
    from_array: bool = False


class Hands(NamedTuple):
    totals: range
    soft: bool | None = None  # None if the label doesn't say

    def within(self, section: str | None) -> "Hands":
        """The hands, as soft or hard as their section if their label doesn't say."""
        return self._replace(soft=section == "soft") if self.soft is None and section else self


AXES = ("total", "upcard", "soft")
PAIR = Hands(range(0))  # or any other row that has no decision in these games
BLANKS = ("", "-", ".", "n/a")
SPLITS = ("p", "sp", "ph", "ps", "pd", "rp", "split")

_HIT = ("h", "hit", "hits", "draw", "twist", "true")
_STAND = ("s", "st", "stand", "stands", "stick", "stay", "false")
# These games have no doubling or surrender, so a casino code means its fallback.
_CASINO_HIT = ("dh", "d/h", "rh", "r/h", "uh", "sr", "su", "r", "surrender")
_CASINO_STAND = ("ds", "d/s", "rs", "r/s", "us")
_DOUBLE = ("d", "dd", "double")
CASINO_CODES = (*_CASINO_HIT, *_CASINO_STAND, *_DOUBLE)

_COLUMNS = {
    "total": r"(player|hand|my|your)?(sum|total|hand|score|value)|player",
    "upcard": r"(dealers?)?(up|show|shown|showing|visible)?card|dealer(up|showing|shows)?|showing",
    "soft": r"(is|has)?(soft|(use?able)?ace)|usable",
    "move": r"(best)?(action|move)|policy|decision|play",
    "stand": r"q?(stand|stick|stay)(value|q)?|(q|action)0",
    "hit": r"q?hit(value|q)?|(q|action)1",
}
_SECTIONS = {
    "hard": r"\W*(hard|(no|without) use?able ace)",
    "soft": r"\W*(soft|(with )?use?able ace)",
    "pair": r"\W*(pairs?|splits?)",
}
_SECTION_END = r"( totals?| hands?| splitting)?( ?\(.*\))?\W*"


@lru_cache(maxsize=4096)
def column_named(cell: str) -> str | None:
    """What a column holds, in a table with one row for each situation."""
    letters = re.sub(r"[^a-z0-9]", "", cell)
    return next((column for column, pattern in _COLUMNS.items() if re.fullmatch(pattern, letters)), None)


def section_named(text: str) -> str | None:
    """`hard`, `soft` or `pair`, from a heading such as "Soft totals"."""
    return next(
        (name for name, pattern in _SECTIONS.items() if re.fullmatch(pattern + _SECTION_END, text)), None
    )


@lru_cache(maxsize=4096)
def read_hand(label: str) -> Hands | None:
    """The hands in a label such as `16`, `hard 4-11`, `17+`, `s17`, `A,7` or `8,8`."""
    label = re.sub(r"\s+", " ", label[:40].replace("–", "-").replace("_", " ")).strip(" *")
    if re.fullmatch(
        r"(\d+|[atjqk]) ?[,/ -] ?\1|([atjqk])\2|pairs?( of)? ?\w+|p ?\d+|bj|blackjack|bust|([2-9]|10)'?s",
        label,
    ):
        return PAIR
    ace = r"(?:ace|a) ?[,+/-]? ?(\d{1,2}|t)"
    if re.match(ace, label := re.sub(r"^(\w+)[, ]+(a|ace)$", r"a\1", label)):
        totals = _span(re.sub(ace, lambda match: str(11 + (card_value(match[1]) or 0)), label))
        return Hands(totals, soft=True) if totals else None
    match = re.fullmatch(r"(hard|soft|h|s)? ?(.*?) ?\(?(hard|soft|(?<=\d)[hs])?\)?", label)
    assert match
    kind, totals = match[1] or match[3], _span(re.sub(r"(hard|soft|(?<=-)[hs]) ?", "", match[2]))
    return Hands(totals, kind.startswith("s") if kind else None) if totals else None


def _span(text: str) -> range | None:
    numbers = [int(number) for number in re.findall(r"(?<![\d.])\d{1,4}(?!\d)", text)]
    shape, last = re.sub(r"(?<![\d.])\d{1,4}(?!\d)", "N", text).replace(" ", ""), limits.TARGET
    if shape in ("N", "N-N", "N..N", "NtoN"):
        return range(min(numbers), max(numbers) + 1)
    if re.fullmatch(r"N\+|(>=?|≥)N|N(or|and|&)(more|higher|better|up|above|over)", shape):
        return range(numbers[0] + (shape == ">N"), last + 1)
    if re.fullmatch(r"N-|(<=?|≤|upto)N|N(or|and|&)(less|lower|fewer|below|under)", shape):
        return range(numbers[0] + (shape != "<N"))
    return None


def read_upcards(cell: str) -> range | None:
    """The upcards in a heading such as `7`, `T`, `Ace`, `A/11` or `2-6`."""
    cell = re.sub(r"^(vs\.?|dealer)[ _]?", "", cell)
    if re.fullmatch(r"\d{1,2} ?[-–] ?\d{1,2}", cell):
        return _span(cell.replace("–", "-"))
    values = {card_value(name) for name in cell.split("/")}
    value = 1 if values == {1, 11} else values.pop() if len(values) == 1 else None
    return range(value, value + 1) if value else None


def read_move(cell: str, total: int = 0, soft: bool | None = None) -> float | None:
    """The chance of hitting."""
    cell = cell.rstrip("*").removeprefix("always ")
    if cell in _DOUBLE:
        return float(not (soft and total >= 18))
    if cell in _HIT or cell in _CASINO_HIT:
        return 1.0
    if cell in _STAND or cell in _CASINO_STAND:
        return 0.0
    number = read_number(cell)
    return number if number is not None and 0 <= number <= 1 else None


def read_softness(cell: str) -> bool | None:
    if cell in ("true", "1", "yes", "y", "t", "soft"):
        return True
    return False if cell in ("false", "0", "no", "n", "f", "hard") else None


def state_in(key: object) -> list[str]:
    """The parts of a state such as `(16, 10, False)`, however it was turned into text."""
    text = re.sub(r"np\.([a-z]+\d+|bool_?)?", "", str(key).lower())
    parts = re.findall(r"\d+|true|false", text)
    is_state = 2 <= len(parts) <= 4 and not re.sub(r"\d+|true|false|[\s()\[\],;_|']", "", text)
    return parts if is_state else []


def row_of(place: str, given: Iterable[object]) -> Row:
    """The cells as plain text, with a whole state in one cell spread over three."""
    cells = [part for cell in given for part in _plain("" if cell is None else str(cell).strip().lower())]
    # As pandas saves a Q-table: the actions by number, after an index that may have no names.
    if (
        len(cells) > 2
        and cells[-2:] == ["0", "1"]
        and all(not cell or column_named(cell) for cell in cells[:-2])
    ):
        return Row(place, [*(cells[:-2] if any(cells[:-2]) else AXES), "stand", "hit"])
    return Row(place, cells)


def _plain(cell: str) -> Sequence[str]:
    if cell in ("state", "observation", "obs"):
        return AXES
    if cell.startswith(("(", "[")) and len(state := state_in(cell)) == len(AXES):
        return state
    # A whole number may have been saved as 16.0 or 1.6e+01.
    is_whole = re.fullmatch(r"\d{1,9}(\.\d*)?(e\+0?\d)?", cell) and float(cell).is_integer()
    return [str(int(float(cell))) if is_whole else cell]
