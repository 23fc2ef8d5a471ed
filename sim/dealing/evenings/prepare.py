"""From a matchup to the table that a player plays by when money is short."""

from typing import NamedTuple

from sim.dealing.shoes.layout import ShoeLayout
from sim.dealing.shoes.prepare import checked_layout, shoe_table
from sim.game.deck import Deck
from sim.model.labels import CAN_PAY, CANNOT_PAY, Paying
from sim.model.readings import readings_of
from sim.model.table import NOWHERE, Table
from sim.policy.strategy import Matchup


class ShortLayout(NamedTuple):
    layout: ShoeLayout
    deck: Deck
    most_extra: float  # the opening bets that the moves of one game can cost


def prepare_short(matchup: Matchup, levels: range) -> tuple[Table, ShortLayout] | None:
    """The table that checks the player's money, and its layout. None if no move that is made costs any."""
    if not (matchup.rules.options or matchup.rules.insurance):
        return None
    readings = readings_of(matchup)
    table = shoe_table(matchup, readings, checks_money=True)
    if not (most_extra := _most_extra(table)):
        return None
    return table, ShortLayout(
        checked_layout(table, matchup, readings, levels), matchup.rules.deck, most_extra
    )


def _most_extra(table: Table) -> float:
    most: list[float] = []  # from each state on
    for label, row in zip(table.labels, table.next.tolist(), strict=True):
        if isinstance(label, Paying):
            most.append(max(most[row[CANNOT_PAY]], label.cost + most[row[CAN_PAY]]))
        else:
            most.append(max((most[each] for each in row if each != NOWHERE), default=0.0))
    return most[-1]
