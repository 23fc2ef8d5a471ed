"""A shoe's table, deck and count, laid out as the arrays that are dealt from."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from sim.dealing.ordering import NEXT, Array, StepTable, in_order
from sim.game.rules import Rules
from sim.model.labels import DRAW, ByCount, Draw
from sim.model.readings import Readings
from sim.model.table import NOWHERE, Table

LONGEST_ROUND = 4


class CountedShoe(NamedTuple):
    """A shoe's cards, and what the count makes of them.

    One number says how far a shoe has come: its place is the cards seen times `span`, plus their points.
    """

    cumulative_counts: Array  # [card value]: the cards up to that value. The last is the size of the shoe
    cut_card: int
    first_place: int
    span: int
    card_places: Array  # [card value]: what it adds to the place
    point_steps: Array  # [step]: a card value from which points change, and by how much. Vectors use these
    readings: Array  # [place]: the count, as a strategy tells it apart
    level_codes: Array  # [place]: the count, as a bet does: the number of its level, times that of payoffs
    face_down: Array  # [state]: what the cards that are dealt but not yet seen add to the place
    owed: Array  # [state]: the dealer's face-down cards that the table has yet to deal


class ShoeLayout(NamedTuple):
    table: StepTable
    steps: Array  # [state, card value]: the table's draws again, in as few bytes as will do
    shoe: CountedShoe
    round: int  # steps, which are no more than the shortest game takes
    most_cards: int  # in one game
    payoffs: list[float]  # of the states past `idle`
    levels: range  # of the count. The two ends hold all that is beyond them
    backwards: Array  # the states below `idle`, each after all that it leads to

    @property
    def codes(self) -> int:
        """How many there are. A game's code is its level's, plus the number of its payoff."""
        return len(self.levels) * len(self.payoffs)


def lay_out_shoe(walked: Table, rules: Rules, readings: Readings, levels: range) -> ShoeLayout:
    by_payoff = replace(walked, totals=np.full_like(walked.totals, NOWHERE))  # so one ending has each payoff
    table, origins, endings = in_order(by_payoff, rules.split_hands, rough_reach(walked, rules))
    values, draws = len(rules.deck.values), slice(table.first_draw, table.idle)
    dtype = np.int16 if table.idle + len(endings) < 2**15 else np.int32
    steps = np.full((table.idle + 1, values), table.idle, dtype)
    steps[draws] = table.rows[draws, NEXT : NEXT + values]

    shoe = counted_shoe(walked, origins, rules, readings, levels, len(endings))
    fewest_cards, most_cards = _cards_in_a_game(walked)
    payoffs = [ending.payoff for ending in endings]
    round_steps = min(fewest_cards, LONGEST_ROUND)
    return ShoeLayout(table, steps, shoe, round_steps, most_cards, payoffs, levels, np.argsort(origins))


def counted_shoe(
    walked: Table,
    origins: Array,
    rules: Rules,
    readings: Readings,
    levels: range = range(1),
    payoffs: int = 1,
) -> CountedShoe:
    """For the table's states in the order of `origins`. Only a tally needs `levels` and `payoffs`."""
    span, changes = readings.at.shape[1], np.diff(readings.points, prepend=0)
    card_places = span + np.array(readings.points)
    place_of = dict(zip(rules.deck.values, card_places.tolist(), strict=True))

    def places_face_down(label: Draw | ByCount) -> int:
        return sum(place_of[card] for card in label.face_down)

    face_down = walked.by_state(Draw, int, places_face_down) + walked.by_state(ByCount, int, places_face_down)
    level_codes = (readings.levels.clip(levels[0], levels[-1]) - levels[0]) * payoffs
    return CountedShoe(
        np.cumsum(rules.deck.counts).astype(np.int16),
        rules.cut_card,
        readings.first_points,
        span,
        card_places,
        np.column_stack([np.flatnonzero(changes), changes[changes != 0]]).astype(np.int16),
        readings.at.ravel(),
        np.pad(level_codes, [(0, LONGEST_ROUND), (0, 0)]).astype(np.uint16).ravel(),
        face_down[origins].astype(np.int32),
        np.pad(walked.by_state(Draw, np.uint8, lambda draw: draw.owed)[origins], (0, 1)),  # and 0 at `idle`
    )


def rough_reach(table: Table, rules: Rules) -> Array:
    """The chance of passing through each state, were cards put back and all else left to a fair coin."""
    reach = [0.0] * (len(table) - 1) + [1.0, 0.0]  # the last is for NOWHERE
    cards = [each / rules.deck.size for each in rules.deck.counts]
    kinds, rows = table.kinds.tolist(), table.next.tolist()
    for state in reversed(range(len(table))):
        for successor, chance in zip(
            rows[state], cards if kinds[state] == DRAW else (0.5, 0.5), strict=False
        ):
            reach[successor] += reach[state] * chance
    return np.array(reach[:-1])


def _cards_in_a_game(table: Table) -> tuple[int, int]:
    """The fewest and the most."""
    fewest, most = list[int](), list[int]()
    for kind, row in zip(table.kinds.tolist(), table.next.tolist(), strict=True):
        successors = [each for each in row if each != NOWHERE]
        fewest.append(min(map(fewest.__getitem__, successors), default=0) + (kind == DRAW))
        most.append(max(map(most.__getitem__, successors), default=0) + (kind == DRAW))
    return fewest[-1], most[-1]
