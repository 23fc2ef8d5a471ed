"""What an entry means: the hands and upcards that it is for, and its play. A legend outranks convention."""

import re
from collections.abc import Sequence

from sim.inputs.numbers import read_number
from sim.strategies.charts import words
from sim.strategies.charts.entries import ChartError, Entry, Legend
from sim.strategies.charts.words import BLANKS, MOVES, NO, YES, Hands, Play, read_hands, read_upcards


def hands_of(entry: Entry) -> Hands:
    label = _label(entry)
    hands = read_hands(label) or (entry.section == "pair" and read_hands(f"pair {label}"))
    if not hands:
        is_date = re.match(r"\d{4}-\d\d-|\d+-[a-z]{3}$", label)
        cause = "is a hand that a spreadsheet turned into a date" if is_date else "is not a hand"
        raise ChartError(f"{label!r:.40} {cause}", "write it as hard 16, or 4 to 8", entry.place)
    kind = hands.kind or ("" if entry.section == "surrender" else entry.section)
    if kind == "pair" or not entry.soft:
        return Hands(kind, hands.numbers)
    if entry.soft not in YES + NO:
        raise ChartError(f"{entry.soft!r:.40} doesn't say if it is soft", "write true or false", entry.place)
    return Hands("soft" if entry.soft in YES else "hard", hands.numbers)


def _label(entry: Entry) -> str:
    """A column for pairs holds the card, or only says that the hand is one. A 1 comes to the same."""
    if entry.pair in (*BLANKS, *NO, "nan"):
        return entry.total
    if entry.pair in YES and entry.total.isdigit():
        return f"pair {1 if entry.soft in YES else int(entry.total) // 2}"
    return entry.total if entry.pair in YES and entry.total not in BLANKS else f"pair {entry.pair}"


def upcards_of(entry: Entry) -> Sequence[int | None]:
    if entry.upcard in (*BLANKS, "move"):
        return [None]
    if not read_upcards(entry.upcard) and entry.upcard != "0":  # as an array's first column is
        raise ChartError(f"{entry.upcard!r:.40} is not an upcard", "write its value, or A", entry.place)
    return read_upcards(entry.upcard)


def is_numbered(entry: Entry) -> bool:
    """Whether it gives moves by their numbers, or their places in a list, rather than in words."""
    if isinstance(entry.content, dict):
        return any(action.isdigit() for action in entry.content)
    return entry.content.isdigit() or words.read_chance(entry.content) is not None


def with_numbering(legend: Legend) -> Legend:
    """The numbers that a legend leaves open go to the moves that it leaves open, in Gymnasium's order."""
    numbers = [number for number in "01234" if number not in legend]
    taken = [legend[number] for number in "01234" if number in legend]
    return dict(zip(numbers, (move for move in MOVES if move not in taken), strict=False)) | legend


def values_of(entry: Entry, legend: Legend) -> Play:
    """The number for each action, if the entry has those. Hitting and standing are worth 0 until tried."""
    if isinstance(entry.content, str) or _lone_column(entry):
        return {}
    values: Play = {("stand",): 0, ("hit",): 0}
    numbering = with_numbering(legend)
    for action, text in entry.content.items():
        move, number = words.read_choices(numbering.get(action, action)), read_number(text)
        if not move:
            raise ChartError(f"{action!r:.40} is not an action", "name it, or number it from 0", entry.place)
        if number is not None and text != "nan":
            values[move[:1]] = number
        elif move in values or text not in (*BLANKS, "nan"):  # a casino move may have none
            raise ChartError(f"{text!r:.40} is no value of a move", "give a number for each", entry.place)
    return values


def best_play(values: Play, are_chances: bool) -> Play:
    """The best allowed action. If the values are chances, only a forbidden action's chance goes to that."""
    ranking = sorted((move for (move,) in values), key=lambda move: (-values[move,], MOVES.index(move)))
    fallbacks = tuple(ranking[: ranking.index("stand") + 1])
    chances = (are_chances and words.as_chances(values)) or {(): 1.0}
    return {move + fallbacks: chance for move, chance in chances.items()}


def play_of(entry: Entry, legend: Legend, kind: str) -> Play:
    """The play in a single cell, where a number is the chance of the move numbered 1."""
    if isinstance(entry.content, str):
        text, numbering = entry.content, with_numbering(legend)
        zero, one = numbering["0"], numbering["1"]
    else:
        [(one, text)] = entry.content.items()
        zero = "hit" if one == "stand" else "stand"
        text = "1" if text in YES else "0" if text in NO else text
    if (chance := words.read_chance(text)) is not None:
        return {tuple(move.split("/")): share for move, share in [(zero, 1 - chance), (one, chance)] if share}
    play = words.read_play(legend.get(text, text))
    if not play:
        raise _not_a_move(entry, text)
    if kind != "pair" and any(each[-1:] in [(), ("split",), (words.SPLIT_TO_DOUBLE,)] for each in play):
        raise ChartError(f"{text!r} is a move for pairs", "label the hand as one, as pair 8", entry.place)
    return play


def _lone_column(entry: Entry) -> bool:
    """Whether it is under a heading such as should_stand, which holds the chance of the move it names."""
    return entry.origin == "lines" and list(entry.content) in (["hit"], ["stand"])


def _not_a_move(entry: Entry, text: str) -> ChartError:
    if entry.origin != "lines" and read_number(text) and not text.isdigit():
        mend = "give a value for each action, after the total, upcard and usable ace"
        return ChartError(
            f"{text:.12} is one value for a whole state, which names no move", mend, entry.place
        )
    if text.isdigit():
        mend = "write H or S, or list the moves from 0 after the file's name, as in q.npy:stand,hit,double"
    else:
        mend = "write H, S or a chance from 0 to 1, or add a legend such as X = double/hit"
    return ChartError(f"{text!r:.40} is not a move", mend, entry.place)
