"""A chart or Q-table: its entries, gathered by hand and upcard."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain, product

from sim.strategies.charts import meanings, words
from sim.strategies.charts.entries import ChartError, Entries, Entry, Legend, Square, check_size
from sim.strategies.charts.words import BLANKS, Play, read_hands, read_upcards

Rows = dict[int, dict[int | None, Play]]  # by total or a pair's card, then by upcard


@dataclass
class Chart:
    name: str
    origin: str
    is_q_table: bool
    pair_faults: list[ChartError]  # which matter only where the rules allow splitting
    tells_softness: bool = False
    starts_at_12: bool = False  # as Sutton and Barto's 200 states do, since lower totals always hit
    rows: dict[str, Rows] = field(default_factory=lambda: {"hard": {}, "soft": {}, "pair": {}})
    places: dict[Square, str] = field(default_factory=dict)
    upcards: set[int] = field(default_factory=set)
    choices: set[str] = field(default_factory=set)  # every move that it names
    decided: set[Square] = field(default_factory=set)  # all but a Q-table's ties
    assumed: dict[Square, Play] = field(default_factory=dict)  # where no word says what the numbers mean
    written: int = 0  # squares, each as often as it is given


def gather(name: str, found: Entries, orders: list[Legend]) -> Chart:
    """`orders` holds what the user says that the numbers mean."""
    entries, legend, pair_faults = _sorted_out(chain(orders, found))
    if orders and not any(map(meanings.is_numbered, entries)):
        raise ChartError("names its moves in words", "leave out the order after the colon")
    origin = entries[0].origin
    if origin != "array":
        entries = _surrenders_last(_with_pairs_spelled(_with_hands_down(entries)))
    values = [meanings.values_of(entry, legend) for entry in entries]
    are_chances = all(words.as_chances(each) for each in values if any(each.values()))
    chart = Chart(name, origin, is_q_table=any(values), pair_faults=pair_faults)
    for entry, valued in zip(entries, values, strict=True):
        kind = entry.section
        try:
            kind, numbers = meanings.hands_of(entry)
            labelled = product(numbers, meanings.upcards_of(entry))
            squares = entry.squares or [Square(kind or "hard", *each) for each in labelled]
            play = (
                meanings.best_play(valued, are_chances) if valued else meanings.play_of(entry, legend, kind)
            )
            _record(chart, entry, squares, play)
        except ChartError as error:
            if kind != "pair" or not error.place:
                raise
            pair_faults.append(error)
            continue
        chart.tells_softness |= kind in ("hard", "soft")
        if valued and len(play) == 1 and valued["stand",] == valued["hit",] == max(valued.values()):
            continue
        chart.decided.update(squares)
        if meanings.is_numbered(entry) and not legend.keys() & {"0", "1"}:
            chart.assumed |= dict.fromkeys(squares, play)
    lowest = min((square.number for square in chart.decided if square.kind != "pair"), default=0)
    chart.starts_at_12 = chart.is_q_table and lowest == 12 and len(chart.decided) >= 100
    if chart.rows["pair"] or pair_faults:
        chart.choices.add("split")
    return chart


def _record(chart: Chart, entry: Entry, squares: Sequence[Square], play: Play) -> None:
    chart.written += len(squares)
    check_size(chart.written)
    chart.choices.update(*play)
    chart.upcards.update(read_upcards(entry.upcard))
    if entry.squares:  # of an array, which gives each just once
        chart.upcards.update(upcard for _, _, upcard in squares if upcard)
        for kind, number, upcard in squares:
            chart.rows[kind].setdefault(number, {})[upcard] = play
        return
    for square in squares:
        row = chart.rows[square.kind].setdefault(square.number, {})
        earlier, place = row.setdefault(square.upcard, play), chart.places.setdefault(square, entry.place)
        if entry.section == "surrender" and ("surrender",) in play:
            row[square.upcard] = {("surrender", *choices): chance for choices, chance in earlier.items()}
        elif earlier != play:
            is_untitled = entry.total.isdigit() and not (entry.soft or entry.section)
            mend = 'keep just one, or title each block, as "Soft totals"' if is_untitled else "keep just one"
            raise ChartError(f"{square} is also at {place}, with a different move", mend, entry.place)


def _sorted_out(found: Iterable[Entry | Legend | ChartError]) -> tuple[list[Entry], Legend, list[ChartError]]:
    entries, legend, faults = list[Entry](), Legend(), list[ChartError]()
    for each in found:
        if isinstance(each, ChartError):
            faults.append(each)
        elif not isinstance(each, Entry):
            for code, move in each.items():
                if legend.setdefault(code, move) != move:
                    raise ChartError(f"is given both {legend[code]} and {move} for {code}", "keep just one")
        elif each.content not in BLANKS and each.total not in words.NO_DECISION:
            entries.append(each)
            check_size(len(entries))
    if not entries:
        mend = "put hands down the side, upcards across, and H or S in cells"
        raise ChartError("holds no moves that are labelled with a hand", mend)
    return entries, legend, faults


def _with_hands_down(entries: list[Entry]) -> list[Entry]:
    """The entries, turned about if the upcards are down the side and the hands across."""
    down = [read_upcards(label) for label in {entry.total for entry in entries} - {"move"}]
    labels = {entry.upcard for entry in entries}
    across = [hands for label in labels if (hands := read_hands(label))]
    if entries[0].soft or not all(down) or len(across) < len(labels):
        return entries
    are_cards = all(cards[-1] <= 11 for cards in down)
    if not any(kind in ("hard", "soft") or (are_cards and 16 in numbers) for kind, numbers in across):
        return entries
    return [entry._replace(total=entry.upcard, upcard=entry.total) for entry in entries]


def _with_pairs_spelled(entries: list[Entry]) -> list[Entry]:
    """The entries, with `pair 8` for a label such as `88`, unless that is a total among its neighbours."""
    follow_a_row = {hands.numbers.stop for entry in entries if (hands := read_hands(entry.total))}
    doubled = [entry for entry in entries if not entry.soft and re.fullmatch(r"([2-9]|10|11)\1", entry.total)]
    pairs = {each.total for each in doubled if int(each.total) not in follow_a_row | {22}}
    for each in doubled:
        choices = words.read_choices(str(each.content)) or ()
        if each.section == "pair" or "split" in choices or words.SPLIT_TO_DOUBLE in choices:
            pairs.add(each.total)
    if pairs:  # 22 follows 21 either way, so it is a pair in the company of another
        pairs.add("22")
    spelled = {label: f"pair {label[: len(label) // 2]}" for label in pairs}
    return [entry._replace(total=spelled.get(entry.total, entry.total)) for entry in entries]


def _surrenders_last(entries: list[Entry]) -> list[Entry]:
    """A block for surrender, perhaps of Y and N, adds to the moves that the other blocks give."""
    block = [entry for entry in entries if entry.section == "surrender" and entry.content not in ("n", "no")]
    block = [entry._replace(content="r") if entry.content in ("y", "yes") else entry for entry in block]
    return [entry for entry in entries if entry.section != "surrender"] + block
