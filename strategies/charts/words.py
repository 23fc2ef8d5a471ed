"""What labels and cells mean: how people write hands, upcards, moves, headings and legends."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from sim import limits
from sim.game.moves import Move
from sim.inputs.cards import card_value
from sim.inputs.numbers import read_number
from sim.policy.vocabulary import move_named, sight_named

Choices = tuple[str, ...]  # names of moves, in order of preference; none leaves a pair to its total's row
Play = dict[Choices, float]  # the chance of each


class Hands(NamedTuple):
    kind: str  # hard, soft or pair, if the label says
    numbers: range  # totals, or the cards of pairs


MOVES = [str(move) for move in Move]
SPLIT_TO_DOUBLE = "split if doubling may follow"
BLANKS = ("", "-", ".", "n/a", "na", "bj")
NO_DECISION = ("bj", "blackjack", "bust")
YES = ("true", "1", "yes", "y", "t", "soft")
NO = ("false", "0", "no", "n", "f", "hard")

_CODES: dict[str, Choices] = {
    "dh": ("double", "hit"),
    "ds": ("double", "stand"),
    **dict.fromkeys(["rh", "uh"], ("surrender", "hit")),
    **dict.fromkeys(["rs", "us"], ("surrender", "stand")),
    **dict.fromkeys(["rp", "up"], ("surrender", "split")),
    **dict.fromkeys(["ph", "p/h"], (SPLIT_TO_DOUBLE, "hit")),
    **dict.fromkeys(["pd", "p/d"], (SPLIT_TO_DOUBLE, "double")),
    **dict.fromkeys(["ps", "p/s"], (SPLIT_TO_DOUBLE, "stand")),
    **dict.fromkeys(["y", "yes"], ("split",)),
    **dict.fromkeys(["n", "no"], ()),
    "y/n": (SPLIT_TO_DOUBLE,),
}
_FILLER = r"\b(always|or|else|otherwise|if (not )?(allowed|possible))\b"
_COLUMNS = {
    "move": r"(best)?(action|move)|policy|decision|play",
    "section": r"(player|hand)?(group|type|kind|category)",
    "pair": r"(is)?pair(rank|card)?",
    "state": r"state|observation|obs",
    # Beside the synonyms that functions share, these are clear only as headings.
    "total": r"points",
    "upcard": r"dealervalue",
    "soft": r"softhand",
}
_SECTIONS = {
    "hard": r"hard|(no|without)use?ableace",
    "soft": r"soft|(with)?use?ableace",
    "pair": r"pairs?|splits?",
    "surrender": r"(late|early)?surrender",
}


def plain(value: object) -> str:
    """What was typed, before a program saved 16 as 1.6e+01, or a spreadsheet took 2-6 for a date."""
    text = "" if value is None else " ".join(str(value).lower().replace("–", "-").split())
    if date := re.fullmatch(r"\d{4}-(\d\d)-(?!01)(\d\d) 00:00:00", text):  # 1 May 2017 may have been 5-17
        return "-".join(map(str, sorted(map(int, date.groups()))))
    is_whole = re.fullmatch(r"\d{1,9}(\.\d*)?(e\+0?\d)?", text) and float(text).is_integer()
    return str(int(float(text))) if is_whole else text


@lru_cache(maxsize=4096)
def column_named(heading: str) -> str | None:
    """What a column holds: one of an entry's labels, the move, or a number for the action that it names."""
    letters = re.sub(r"[^a-z0-9]", "", heading)
    if re.fullmatch(r"(q|action)[0-4]", letters):
        return letters[-1]
    action = re.sub(r"^(q|should|action)|(value|q)$", "", letters)
    if len(action) > 2 and move_named(action) is not None:
        return str(move_named(action))
    return next((name for name in _COLUMNS if re.fullmatch(_COLUMNS[name], letters)), sight_named(heading))


def section_named(title: str) -> str:
    """The section that a title such as "Soft totals" begins, if any."""
    letters = re.sub(r"\(.*\)|[\W_]", "", title[:200])
    subject = re.sub(r"(totals?|hands?|splitting)$", "", letters)
    return next((name for name in _SECTIONS if re.fullmatch(_SECTIONS[name], subject)), "")


@lru_cache(maxsize=4096)
def read_hands(label: str) -> Hands | None:
    """The hands in a label such as `16`, `4-11`, `s17`, `A,7 (18)` or `8,8`."""
    label = re.sub(r"(?<=\w) ?\(\d+\)$", "", label[:40].replace("_", " ").strip(" *"))
    if label in NO_DECISION:
        return Hands("", range(0))
    if card := _pair(label):
        return Hands("pair", range(card, card + 1))
    ends = [_pair(end) for end in re.split(r" ?- ?| to ", label)]
    if min(ends) > 1:
        return Hands("pair", range(min(ends), max(ends) + 1))
    label = re.sub(r"^(\w+)[, ]+(a|ace)$", r"a\1", label)
    with_ace = r"(?:ace|a) ?[,+/|-]? ?(\d{1,2}|t)"
    if re.match(with_ace, label):
        label = "soft " + re.sub(with_ace, lambda match: str(11 + (card_value(match[1]) or 0)), label)
    softness = r"\(?(hard|soft|\b[hs](?= ?\d)|(?<=\d)[hs]\b)\)?"
    kinds = {"soft" if word.startswith("s") else "hard" for word in re.findall(softness, label)}
    totals = _span(re.sub(softness, "", label))
    return Hands("".join(kinds), totals) if totals and len(kinds) < 2 else None


def _pair(label: str) -> int:
    """The card in a label such as `pair 8`, `P8`, `8s`, `8,8` or `TT`, or else 0."""
    one_card = r"(?:pairs?(?: of)?|p) ?(\w+?)(?:'?s)?|([2-9]|10|[a-z]+)'?s"
    two_cards = r"(?:p|pair )?(?:(\w+?) ?[,/|+ -] ?(\w+)|([atjqk])([atjqk]))"
    match = re.fullmatch(one_card, label.replace("sixes", "6s")) or re.fullmatch(two_cards, label)
    values = {card_value(name) for name in match.groups() if name} if match else set()
    return (values.pop() or 0) if len(values) == 1 else 0


def _span(text: str) -> range | None:
    number = r"(?<![\d.])\d{1,4}(?!\d)"
    ends, shape = [*map(int, re.findall(number, text))], re.sub(number, "N", text).replace(" ", "")
    if shape in ("N", "N-N", "N..N", "NtoN"):
        return range(min(ends), max(ends) + 1)
    if re.fullmatch(r"N\+|(>=?|≥)N|N(or|and|&)(more|higher|better|up|above|over)", shape):
        return range(ends[0] + (shape == ">N"), limits.TARGET + 1)
    if re.fullmatch(r"N-|(<=?|≤|upto)N|N(or|and|&)(less|lower|fewer|below|under)", shape):
        return range(ends[0] + (shape != "<N"))
    return None


@lru_cache(maxsize=4096)
def read_upcards(label: str) -> Sequence[int]:
    """The upcards, if any, in a label such as `7`, `T`, `Ace`, `A/11` or `2-6`."""
    label = re.sub(r"^(vs\.?|dealer)[ _]?", "", label.strip("*"))
    if re.fullmatch(r"\d{1,2} ?- ?\d{1,2}", label):
        return _span(label) or []
    values = {card_value(name) or 0 for name in label.split("/")}
    return [min(values)] if all(values) and (len(values) == 1 or values == {1, 11}) else []


def read_state(key: str) -> list[str]:
    """The parts of a state such as `(16, 10, False)`, and perhaps an action, however they became text."""
    text = re.sub(r"np\.([a-z]+\d+|bool_?)?", "", key)
    parts = re.findall(r"\d+|true|false", text)
    return parts if 2 <= len(parts) <= 4 and not re.sub(r"\d+|true|false|[\s()\[\],;_|']", "", text) else []


def read_choices(cell: str) -> Choices | None:
    """The moves in a cell such as `H`, `Dh` or `double down/hit`."""
    text = re.sub(_FILLER, "", re.sub(r"double.down", "double", cell[:99])).strip(" *")
    if text in _CODES:
        return _CODES[text]
    moves = [move_named(word) for word in re.findall(r"[^\s/,()]+", text)]
    # Hitting and standing need no fallback, so H/S and S/R mean something that we don't know.
    if not moves or None in moves or {Move.HIT, Move.STAND} & {*moves[:-1]}:
        return None
    return tuple(map(str, moves))


def read_chance(cell: str) -> float | None:
    number = read_number({"true": "1", "false": "0"}.get(cell, cell.rstrip("*")))
    return number if number is not None and 0 <= number <= 1 else None


@lru_cache(maxsize=4096)
def read_play(cell: str) -> Play | None:
    """Moves in words, or a chance for each of several, as in `double/hit 0.5 stand 0.5`."""
    if (choices := read_choices(cell)) is not None:
        return {choices: 1.0}
    *parts, rest = re.split(r"[ :=]+([\d.][\d.e%-]*)[,; ]*", cell[:500].rstrip("*"))
    play: Play = {}
    for name, number in zip(parts[::2], parts[1::2], strict=True):
        choices, chance = read_choices(name), read_chance(number)
        if rest or choices is None or chance is None:
            return None
        play[choices] = play.get(choices, 0) + chance
    return as_chances(play)


def is_move(cell: str) -> bool:
    return read_play(cell) is not None or read_chance(cell) is not None


def as_chances(numbers: Play) -> Play | None:
    """The numbers as chances, if they add up to 1 but for rounding."""
    total = sum(numbers.values())
    are_chances = abs(total - 1) < 0.011 and min(numbers.values()) >= 0
    return {choices: number / total for choices, number in numbers.items() if number} if are_chances else None


def read_legend(text: str) -> dict[str, str]:
    """The codes that a text explains, as in `1 = stand and 0 = hit`, `hit: 0` or `X: surrender, else hit`."""
    text = re.sub(r"\band\b|[.;'{}()]", "", text[:999]).replace("true", "1").replace("false", "0")
    parts = re.split(r"([\w/]+) ?(?:[=:]|->| means )", text)
    legend = {}
    for left, right in zip(parts[1::2], (part.strip(" ,") for part in parts[2::2]), strict=True):
        code, meaning = (right, left) if right.isdigit() else (left, right)
        moves, usual = read_choices(meaning), read_choices(code) or ()
        if moves and moves != usual[: len(moves)]:  # "Ds = double" takes nothing from what Ds means
            legend[code] = "/".join(moves)
    return legend


def read_order(names: Sequence[object]) -> dict[str, str]:
    """The legend that a list of moves gives, by numbering them from 0."""
    moves = [move_named(str(name)) for name in names]
    is_order = None not in moves and len(set(moves)) == len(moves) > 1
    return {str(number): str(move) for number, move in enumerate(moves)} if is_order else {}
