"""Gathering the records of a chart or Q-table into its cells."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from sim.game.view import Cell, Column
from sim.policy.hand_labels import NO_DECISION
from sim.policy.written_cells import WrittenCell
from sim.strategies.charts import meanings, words
from sim.strategies.charts.conventions import with_plain_labels
from sim.strategies.charts.records import ChartError, Legend, Record, Records, check_size
from sim.strategies.charts.words import BLANKS, Choices, Mix


class Advice(NamedTuple):
    """What a chart says to do in a cell."""

    mix: Mix
    record: Record  # which said so
    is_tie: bool  # a Q-table has no preference between hitting and standing
    is_assumed: bool  # it is a number that nothing explains, so we assume that 0 stands and 1 hits


@dataclass(eq=False)
class WrittenChart:
    """A chart or Q-table as someone wrote it. The cached properties are for when it is complete."""

    name: str
    origin: str  # as a record's: lines, keys or array
    is_q_table: bool
    pair_faults: list[ChartError]  # which matter only where the rules allow splitting
    advice: dict[WrittenCell, Advice] = field(default_factory=dict)
    choices: set[Choices] = field(default_factory=set)  # every order of preference that it gives
    tells_softness: bool = False  # whether any label says that a hand is hard or soft

    @cached_property
    def columns(self) -> set[Column]:
        return {written.cell.column for written in self.advice} - {Column()}

    @cached_property
    def bare_columns(self) -> set[int]:
        """The columns that are headed by just a card or a number, such as `7`, and not by `hard 12`."""
        return {column.upcard for column in self.columns} - {0}

    @cached_property
    def in_one_column(self) -> dict[WrittenCell, Advice]:
        """One cell of each row, which stands for the row where the dealer's cards don't matter."""
        return {_row_of(written): advice for written, advice in self.advice.items()}

    @cached_property
    def goes_by_dealer(self) -> bool:
        """Whether any move depends on the column. A gap counts in a Q-table, or in a row like `10,6`."""
        if self.is_q_table or not self.columns:
            return bool(self.columns)
        for written, advice in self.advice.items():
            if advice.mix != self.in_one_column[_row_of(written)].mix:
                return True
        filled = Counter(_row_of(written) for written in self.advice if written.is_exception)
        return any(cells < len(self.columns) for cells in filled.values())

    @cached_property
    def most_cards(self) -> int:
        """The largest number of cards that a label names, as `16 with 4 cards` does; or 0."""
        return max((written.cell.size for written in self.advice), default=0)

    @cached_property
    def pairs(self) -> set[int]:
        return {written.cell.pair for written in self.advice} - {0}

    @cached_property
    def moves(self) -> set[str]:
        return set(chain(*self.choices, ["split"] if self.pairs or self.pair_faults else []))

    @cached_property
    def decided(self) -> list[WrittenCell]:
        """Every cell but those in which a Q-table has no preference."""
        return [written for written, advice in self.advice.items() if not advice.is_tie]

    @cached_property
    def by_plain_cell(self) -> dict[object, Mix]:
        """A quick look-up for an array by total, upcard and ace, since people grade thousands of those."""
        is_plain = self.origin == "array" and self.is_q_table and not self.further_parts
        return {
            each.cell: advice.mix for each, advice in self.advice.items() if is_plain and not advice.is_tie
        }

    @cached_property
    def assumed(self) -> dict[Cell, Mix]:
        """The cells whose moves are numbers that nothing explains."""
        return {written.cell: advice.mix for written, advice in self.advice.items() if advice.is_assumed}

    @cached_property
    def lowest_total(self) -> int:
        return min((written.cell.total for written in self.decided if not written.cell.pair), default=0)

    @cached_property
    def starts_at_12(self) -> bool:
        """As Sutton and Barto's 200 states do, since lower totals always hit."""
        return self.is_q_table and self.lowest_total == 12 and len(self.decided) >= 100

    @cached_property
    def further_parts(self) -> int:
        """How many parts its states have after the total, the upcard and the usable ace."""
        return max((len(written.further) for written in self.advice), default=0)

    @cached_property
    def gives_card_beside_ace(self) -> bool:
        """Whether its soft rows are numbered as 7 for A,7, since none is high enough to be a total."""
        totals = [written.cell.total for written in self.advice if written.cell.soft]
        return self.origin != "array" and 0 < max(totals, default=0) <= 10


def _row_of(written: WrittenCell) -> WrittenCell:
    return written._replace(cell=written.cell.row)


def gather(name: str, found: Records, orders: list[Legend]) -> WrittenChart:
    """`orders` holds what the user says the numbers mean, as `q.npy:hit,stand` says that 0 hits."""
    records, legend, pair_faults = _sorted_out(chain(orders, found))
    if orders and not any(map(meanings.is_numbered, records)):
        raise ChartError("names its moves in words, not numbers", "leave out the order after the colon")
    origin = records[0].origin
    records = records if origin == "array" else with_plain_labels(records)
    values = meanings.action_values(records, legend)
    are_chances = all(words.as_chances(each) for each in values if any(each.values()))
    chart = WrittenChart(name, origin, is_q_table=any(values), pair_faults=pair_faults)
    size = 0
    for record, valued in zip(records, values, strict=True):
        kind = record.section
        try:
            hands = meanings.hands_of(record)
            kind, cells = hands.kind, meanings.cells_of(record, hands)
            check_size(size := size + len(cells))
            mix = meanings.best_mix(valued, are_chances) if valued else meanings.mix_of(record, legend, kind)
            is_tie = (
                bool(valued) and len(mix) == 1 and valued["stand",] == valued["hit",] == max(valued.values())
            )
            is_assumed = meanings.is_numbered(record) and not (is_tie or legend.keys() & {"0", "1"})
            _add(chart, cells, Advice(mix, record, is_tie, is_assumed))
            chart.tells_softness |= kind in ("hard", "soft") and not hands.cards
        except ChartError as error:
            if kind != "pair" or not error.place:
                raise
            pair_faults.append(error)
    return chart


def _sorted_out(
    found: Iterable[Record | Legend | ChartError],
) -> tuple[list[Record], Legend, list[ChartError]]:
    """The records that hold a move, all the legends as one, and the faults in rows for pairs."""
    records, legend, faults = list[Record](), Legend(), list[ChartError]()
    for each in found:
        if isinstance(each, ChartError):
            faults.append(each)
        elif not isinstance(each, Record):
            for code, move in each.items():
                if legend.setdefault(code, move) != move:
                    raise ChartError(f"is given both {legend[code]} and {move} for {code}", "keep just one")
        elif each.content not in BLANKS and each.hand not in NO_DECISION:
            records.append(each)
            check_size(len(records))
    if not records:
        mend = "put hands down the side, the dealer's upcards across the top, and H or S in the cells"
        raise ChartError("holds no moves that are labelled with a hand", mend)
    return records, legend, faults


def _add(chart: WrittenChart, cells: list[WrittenCell], advice: Advice) -> None:
    chart.choices.update(advice.mix)
    for cell in cells:
        earlier = chart.advice.setdefault(cell, advice)
        if earlier is advice:
            continue
        if advice.record.section == "surrender" and ("surrender",) in advice.mix:
            mix = {("surrender", *choices): chance for choices, chance in earlier.mix.items()}
            chart.advice[cell] = earlier._replace(mix=mix)
        elif earlier.mix != advice.mix:
            raise _given_twice(cell, earlier.record, advice.record)


def _given_twice(cell: WrittenCell, earlier: Record, record: Record) -> ChartError:
    cause, mend = f"{cell} is also at {earlier.place}, with a different move", "keep just one"
    if unread := [heading for heading, text in record.unread if (heading, text) not in earlier.unread]:
        cause += f", and the heading {unread[0]!r:.40} is not understood"
        mend = f"if that column tells them apart, head it {words.KNOWN_HEADINGS}"
    elif record.hand.isdigit() and not (record.soft or record.section):
        mend += ', or title each block, as "Soft totals"'
    return ChartError(cause, mend, record.place)
