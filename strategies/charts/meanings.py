"""What a record means: its cells and its moves. A file's own legend overrides the usual codes."""

import re

from sim.game.view import Column
from sim.inputs.numbers import read_number
from sim.policy.hand_labels import HandLabel, read_dealer, read_hands
from sim.policy.written_cells import WrittenCell, cells_in, columns_in
from sim.strategies.charts import words
from sim.strategies.charts.records import ChartError, Legend, Record, check_size
from sim.strategies.charts.words import BLANKS, MOVES, NO, YES, Mix


def hands_of(record: Record) -> HandLabel:
    """Its label, with whatever its section or its other columns add."""
    label = _label(record)
    hands = read_hands(label) or (record.section == "pair" and read_hands(f"pair {label}"))
    if not hands:
        is_date = re.match(r"\d{4}-\d\d-|\d+-[a-z]{3}$", label)
        cause = "is a hand that a spreadsheet turned into a date" if is_date else "is not a hand"
        raise ChartError(
            f"{label!r:.40} {cause}", "write a hand such as hard 16, or a range such as 4 to 8", record.place
        )
    kind = hands.kind or ("" if record.section == "surrender" else record.section)
    if kind == "pair" or not record.soft:
        return hands._replace(kind=kind)
    if record.soft not in YES + NO:
        raise ChartError(
            f"{record.soft!r:.40} doesn't say if the hand is soft", "write true or false", record.place
        )
    return hands._replace(kind="soft" if record.soft in YES else "hard")


def _label(record: Record) -> str:
    """The hand's label, with any `pair` column in it. That holds the pair's card, or just yes or no."""
    if record.pair in (*BLANKS, *NO, "nan"):
        return record.hand
    if record.pair in YES and (total := re.fullmatch(r"(\d+)( with 2 cards)?", record.hand)):
        return f"pair {1 if record.soft in YES else int(total[1]) // 2}"
    if record.pair in YES and record.hand not in BLANKS:
        return record.hand
    apart = "".join(re.findall(r" (?:holding|after) .*", record.hand))
    return "natural " * record.hand.startswith("natural") + f"pair {record.pair}{apart}"


def cells_of(record: Record, hands: HandLabel) -> list[WrittenCell]:
    if record.cells is not None:
        return record.cells
    if record.dealer in (*BLANKS, "move"):
        columns = [Column()]
    elif dealer := read_dealer(record.dealer):
        columns = columns_in(dealer)
    elif record.dealer == "0":  # as the unused first column of an array is
        columns = []
    else:
        mend = "write the card's value, A for an ace, or a total such as hard 12"
        raise ChartError(f"{record.dealer!r:.40} is not an upcard", mend, record.place)
    check_size(len(hands.numbers) * len(columns))
    cells = cells_in(hands, columns)
    return [cell._replace(further=record.further) for cell in cells] if record.further else cells


def is_numbered(record: Record) -> bool:
    """Whether it gives moves by their numbers, or their places in a list, rather than in words."""
    if isinstance(record.content, dict):
        return any(action.isdigit() for action in record.content)
    return record.content.isdigit() or words.read_chance(record.content) is not None


def with_numbering(legend: Legend) -> Legend:
    """The legend with a move for each of 0 to 4. Those that it doesn't give are in Gymnasium's order."""
    numbers = [number for number in "01234" if number not in legend]
    taken = [legend[number] for number in "01234" if number in legend]
    return dict(zip(numbers, (move for move in MOVES if move not in taken), strict=False)) | legend


def action_values(records: list[Record], legend: Legend) -> list[Mix]:
    """For each record of a Q-table, the number for each action. Any other record has none."""
    actions = {action for record in records if isinstance(record.content, dict) for action in record.content}
    # A lone column, such as should_stand, holds the chance of the move that it names.
    is_lone = actions in ({"hit"}, {"stand"}) and (
        records[0].origin == "lines" or all(map(_is_chance, records))
    )
    return [{} if is_lone else _values_of(record, legend) for record in records]


def _is_chance(record: Record) -> bool:
    return isinstance(record.content, dict) and None not in map(words.read_chance, record.content.values())


def _values_of(record: Record, legend: Legend) -> Mix:
    """Hitting and standing are worth 0 until they are tried."""
    if isinstance(record.content, str):
        return {}
    values: Mix = {("stand",): 0, ("hit",): 0}
    numbering = with_numbering(legend)
    for action, text in record.content.items():
        move, number = words.read_choices(numbering.get(action, action)), read_number(text)
        if not move:
            raise ChartError(f"{action!r:.40} is not an action", "name it, or number it from 0", record.place)
        if number is not None and text != "nan":
            values[move[:1]] = number
        elif move in values or text not in (*BLANKS, "nan"):  # a casino move may have none
            raise ChartError(
                f"{text!r:.40} is no value of a move", "give a number for each move", record.place
            )
    return values


def best_mix(values: Mix, are_chances: bool) -> Mix:
    """The actions, best first. If the values are chances, each is tried that often, with those behind it."""
    ranking = sorted((move for (move,) in values), key=lambda move: (-values[move,], MOVES.index(move)))
    fallbacks = tuple(ranking[: ranking.index("stand") + 1])
    chances = (are_chances and words.as_chances(values)) or {(): 1.0}
    return {move + fallbacks: chance for move, chance in chances.items()}


def mix_of(record: Record, legend: Legend, kind: str) -> Mix:
    """The moves in a single cell, where a number is the chance of the move numbered 1."""
    if isinstance(record.content, str):
        text, numbering = record.content, with_numbering(legend)
        zero, one = numbering["0"], numbering["1"]
    else:
        [(one, text)] = record.content.items()
        zero = "hit" if one == "stand" else "stand"
        text = "1" if text in YES else "0" if text in NO else text
    if (chance := words.read_chance(text)) is not None:
        return {tuple(move.split("/")): share for move, share in [(zero, 1 - chance), (one, chance)] if share}
    mix = words.read_mix(legend.get(text, text))
    if not mix and text in legend:
        mend = f"write it as moves in order of preference, as in {text} = double/hit"
        raise ChartError(f"the legend's {legend[text]!r:.60} is not understood", mend, record.place)
    if not mix:
        raise _not_a_move(record, text)
    if kind != "pair" and any(each[-1:] in [(), ("split",), (words.SPLIT_IF_DAS,)] for each in mix):
        raise ChartError(
            f"{text!r} is a move for pairs", "label the hand as a pair, as in pair 8", record.place
        )
    return mix


def _not_a_move(record: Record, text: str) -> ChartError:
    if record.origin != "lines" and read_number(text) and not text.isdigit():
        mend = "give a value for each action, after the total, upcard and usable ace"
        return ChartError(
            f"{text:.12} is one value for a whole state, which names no move", mend, record.place
        )
    if text.isdigit():
        mend = "write H or S, or list the moves from 0 after the file's name, as in q.npy:stand,hit,double"
    else:
        mend = "write H, S or a chance from 0 to 1, or add a legend such as X = double/hit"
    return ChartError(f"{text!r:.40} is not a move", mend, record.place)
