"""From a matchup to the table that a player plays by when money is short."""

from typing import NamedTuple

from sim.dealing.shoes.layout import ShoeLayout, lay_out_shoe
from sim.dealing.shoes.prepare import shoe_table
from sim.game.deck import Deck
from sim.model.labels import CAN_PAY, CANNOT_PAY, Paying
from sim.model.readings import readings_of
from sim.model.table import NOWHERE, Table
from sim.policy.strategy import Matchup


class ShortLayout(NamedTuple):
    layout: ShoeLayout
    deck: Deck
    most_extra: float  # the opening bets that the moves of one game can cost


def table_with_costs(matchup: Matchup) -> Table | None:
    """The table that checks the player's money. None if the strategy makes no move that costs any."""
    if not (matchup.rules.options or matchup.rules.insurance):
        return None
    table = shoe_table(matchup, readings_of(matchup), checks_money=True)
    table.raise_any_fault()
    return table if table.labels_of(Paying) else None


def lay_out_short(table: Table, matchup: Matchup, levels: range) -> ShortLayout:
    layout = lay_out_shoe(table, matchup.rules, readings_of(matchup), levels)
    return ShortLayout(layout, matchup.rules.deck, _most_extra(table))


def _most_extra(table: Table) -> float:
    most: list[float] = []  # from each state on
    for label, row in zip(table.labels, table.next.tolist(), strict=True):
        if isinstance(label, Paying):
            most.append(max(most[row[CANNOT_PAY]], label.cost + most[row[CAN_PAY]]))
        else:
            most.append(max((most[each] for each in row if each != NOWHERE), default=0.0))
    return most[-1]
