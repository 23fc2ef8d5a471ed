"""What an entry means: the cells that it is for, and its moves. A legend outranks convention."""

import re

from sim.game.view import Column
from sim.inputs.numbers import read_number
from sim.policy.hand_labels import HandLabel, read_dealer, read_hands
from sim.policy.written_cells import WrittenCell, cells_in, columns_in
from sim.strategies.charts import words
from sim.strategies.charts.entries import ChartError, Entry, Legend, check_size
from sim.strategies.charts.words import BLANKS, MOVES, NO, YES, Mix


def hands_of(entry: Entry) -> HandLabel:
    """Its label, with whatever its section or its other columns add."""
    label = _label(entry)
    hands = read_hands(label) or (entry.section == "pair" and read_hands(f"pair {label}"))
    if not hands:
        is_date = re.match(r"\d{4}-\d\d-|\d+-[a-z]{3}$", label)
        cause = "is a hand that a spreadsheet turned into a date" if is_date else "is not a hand"
        raise ChartError(f"{label!r:.40} {cause}", "write it as hard 16, or 4 to 8", entry.place)
    kind = hands.kind or ("" if entry.section == "surrender" else entry.section)
    if kind == "pair" or not entry.soft:
        return hands._replace(kind=kind)
    if entry.soft not in YES + NO:
        raise ChartError(f"{entry.soft!r:.40} doesn't say if it is soft", "write true or false", entry.place)
    return hands._replace(kind="soft" if entry.soft in YES else "hard")


def _label(entry: Entry) -> str:
    """A column for pairs holds the card, or only says that the hand is one. A 1 comes to the same."""
    if entry.pair in (*BLANKS, *NO, "nan"):
        return entry.hand
    if entry.pair in YES and (total := re.fullmatch(r"(\d+)( with 2 cards)?", entry.hand)):
        return f"pair {1 if entry.soft in YES else int(total[1]) // 2}"
    if entry.pair in YES and entry.hand not in BLANKS:
        return entry.hand
    apart = "".join(re.findall(r" (?:holding|after) .*", entry.hand))
    return "natural " * entry.hand.startswith("natural") + f"pair {entry.pair}{apart}"


def cells_of(entry: Entry, hands: HandLabel) -> list[WrittenCell]:
    if entry.cells is not None:
        return entry.cells
    if entry.dealer in (*BLANKS, "move"):
        columns = [Column()]
    elif dealer := read_dealer(entry.dealer):
        columns = columns_in(dealer)
    elif entry.dealer == "0":  # as the unused first column of an array is
        columns = []
    else:
        mend = "write its value or A, or a total such as hard 12"
        raise ChartError(f"{entry.dealer!r:.40} is not an upcard", mend, entry.place)
    check_size(len(hands.numbers) * len(columns))
    cells = cells_in(hands, columns)
    return [cell._replace(further=entry.further) for cell in cells] if entry.further else cells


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


def action_values(entries: list[Entry], legend: Legend) -> list[Mix]:
    """For each entry of a Q-table, the number for each action. Any other entry has none."""
    actions = {action for entry in entries if isinstance(entry.content, dict) for action in entry.content}
    # A lone column, such as should_stand, holds the chance of the move that it names.
    is_lone = actions in ({"hit"}, {"stand"}) and (
        entries[0].origin == "lines" or all(map(_is_chance, entries))
    )
    return [{} if is_lone else _values_of(entry, legend) for entry in entries]


def _is_chance(entry: Entry) -> bool:
    return isinstance(entry.content, dict) and None not in map(words.read_chance, entry.content.values())


def _values_of(entry: Entry, legend: Legend) -> Mix:
    """Hitting and standing are worth 0 until they are tried."""
    if isinstance(entry.content, str):
        return {}
    values: Mix = {("stand",): 0, ("hit",): 0}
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


def best_mix(values: Mix, are_chances: bool) -> Mix:
    """The best allowed action. If the values are chances, only a forbidden action's chance goes to that."""
    ranking = sorted((move for (move,) in values), key=lambda move: (-values[move,], MOVES.index(move)))
    fallbacks = tuple(ranking[: ranking.index("stand") + 1])
    chances = (are_chances and words.as_chances(values)) or {(): 1.0}
    return {move + fallbacks: chance for move, chance in chances.items()}


def mix_of(entry: Entry, legend: Legend, kind: str) -> Mix:
    """The moves in a single cell, where a number is the chance of the move numbered 1."""
    if isinstance(entry.content, str):
        text, numbering = entry.content, with_numbering(legend)
        zero, one = numbering["0"], numbering["1"]
    else:
        [(one, text)] = entry.content.items()
        zero = "hit" if one == "stand" else "stand"
        text = "1" if text in YES else "0" if text in NO else text
    if (chance := words.read_chance(text)) is not None:
        return {tuple(move.split("/")): share for move, share in [(zero, 1 - chance), (one, chance)] if share}
    mix = words.read_mix(legend.get(text, text))
    if not mix and text in legend:
        mend = f"write it as moves in order of preference, as in {text} = double/hit"
        raise ChartError(f"the legend's {legend[text]!r:.60} is not understood", mend, entry.place)
    if not mix:
        raise _not_a_move(entry, text)
    if kind != "pair" and any(each[-1:] in [(), ("split",), (words.SPLIT_IF_DAS,)] for each in mix):
        raise ChartError(f"{text!r} is a move for pairs", "label the hand as one, as pair 8", entry.place)
    return mix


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
