"""A shoe's table, deck and count, laid out as the arrays that its kernel deals from."""

from itertools import accumulate
from typing import NamedTuple

import numpy as np

from sim.dealing.layout import Array
from sim.dealing.netting import netting_of
from sim.game.rules import Rules
from sim.model.labels import (
    BY_COUNT,
    COIN,
    DRAW,
    END,
    HEADS,
    SETTING_ASIDE,
    TAILS,
    ByCount,
    Draw,
    SettingAside,
)
from sim.model.readings import Readings
from sim.model.table import NOWHERE, Table

LONGEST_ROUND = 4

# The columns of `Flow.pauses`, after TAILS and HEADS.
ABOUT = 2  # where a fork's part of `heads_at` starts, a hand's class, or which ending after a split
UNSEEN = 3  # what the cards that are face down add to a lane's place in `Shoe.readings`


class Flow(NamedTuple):
    """How a game goes on. States come in order: pauses, payoffs, draws, and one for idle lanes.

    A pause takes no card. There are forks that the count decides, coins, hands to set aside, and endings
    at which those are netted.
    """

    start: int
    round: int  # steps, which are no more than the shortest game takes
    first_coin: int
    first_aside: int
    first_netting: int
    first_payoff: int
    first_draw: int
    pauses: Array  # [state, column]
    heads_at: Array  # for each kind of fork, 1 or 0 for each reading
    heads_below: Array  # [coin]: the random words that are heads
    late: Array  # [state]: the cards that lie face down, and that the table has yet to deal
    shares: Array  # as in `Netting`
    plus: Array
    netted: Array  # [ending, net]: the state for its payoff


class Shoe(NamedTuple):
    """A lane's place in the last two arrays is the cards that it has seen times `span`, plus their points."""

    fences: Array  # [card value]: the cards up to that value
    cut_card: int
    point_steps: Array  # [step]: a card value from which points change, and by how much
    first_points: int
    span: int
    readings: Array
    bets: Array  # the number of the level, times the number of payoffs


class ShoeLayout(NamedTuple):
    steps: Array  # [state, card value]
    flow: Flow
    shoe: Shoe
    most_cards: int  # in one game
    payoffs: list[float]
    levels: range  # of the count. The two ends hold all that is beyond them

    @property
    def codes(self) -> int:
        return len(self.levels) * len(self.payoffs)


def lay_out_shoe(table: Table, rules: Rules, readings: Readings, levels: range) -> ShoeLayout:
    labels, values, netting = table.labels, len(rules.deck.values), netting_of(table, rules.split_hands)
    # So that the usual states share the cache.
    by_frequency = np.argsort(-_rough_reach(table, rules), kind="stable")
    forks, coins, asides, draws, ends = (
        by_frequency[table.kinds[by_frequency] == kind] for kind in (BY_COUNT, COIN, SETTING_ASIDE, DRAW, END)
    )
    nettings = np.array(list(table.shares), np.intp)
    ends, nets = np.setdiff1d(ends, nettings), [ending.payoff for ending in netting.endings]
    payoffs = sorted({*table.payoffs[ends].tolist(), *nets})
    paused = np.concatenate([forks, coins, asides, nettings])
    first_coin, first_aside, first_netting, first_payoff, first_draw, idle = accumulate(
        len(group) for group in (forks, coins, asides, nettings, payoffs, draws)
    )
    number: Array = np.zeros(len(labels), np.int16 if idle < 2**15 else np.int32)
    number[paused], number[draws] = np.arange(first_payoff), np.arange(first_draw, idle)
    number[ends] = first_payoff + np.searchsorted(payoffs, table.payoffs[ends])

    steps = np.full((idle + 1, values), idle, number.dtype)
    steps[first_draw:idle] = number[table.next[draws, :values]]
    shoe = _shoe(rules, readings, levels, len(payoffs))
    kinds = {
        heads: kind
        for kind, heads in enumerate(dict.fromkeys(table.label(each, ByCount).heads_at for each in forks))
    }
    points = dict(zip(rules.deck.values, readings.points, strict=True))
    pauses = np.zeros((idle + 1, 4), np.int32)
    pauses[:first_payoff, [TAILS, HEADS]] = number[table.next[paused, :2]]
    pauses[number[forks], ABOUT] = [
        kinds[table.label(each, ByCount).heads_at] * len(readings.each) for each in forks
    ]
    pauses[number[asides], ABOUT] = [netting.classes[table.label(each, SettingAside).hand] for each in asides]
    pauses[number[nettings], ABOUT] = np.arange(len(nettings))
    for each, label in enumerate(labels):
        if isinstance(label, ByCount | Draw):
            pauses[number[each], UNSEEN] = sum(shoe.span + points[card] for card in label.face_down)
    late = np.zeros(idle + 1, np.uint8)
    late[first_draw:idle] = [table.label(each, Draw).owed for each in draws]
    fewest_cards, most_cards = _cards_in_a_game(table)
    flow = Flow(
        int(number[-1]),
        min(fewest_cards, LONGEST_ROUND),
        first_coin,
        first_aside,
        first_netting,
        first_payoff,
        first_draw,
        pauses,
        np.frombuffer(b"".join(kinds), np.uint8).copy(),
        np.array([min(round(chance * 2**64), 2**64 - 1) for chance in table.chances[coins]], np.uint64),
        late,
        netting.shares,
        netting.plus,
        (first_payoff + np.searchsorted(payoffs, nets)).astype(np.int32).reshape(-1, len(netting.plus)),
    )
    return ShoeLayout(steps, flow, shoe, most_cards, payoffs, levels)


def _rough_reach(table: Table, rules: Rules) -> Array:
    """The chance of passing through each state, were cards put back and every fork a fair coin."""
    reach = [0.0] * (len(table) - 1) + [1.0, 0.0]
    cards = [each / rules.deck.size for each in rules.deck.counts]
    for state, (kind, row) in reversed(
        list(enumerate(zip(table.kinds.tolist(), table.next.tolist(), strict=True)))
    ):
        for successor, chance in zip(row, cards if kind == DRAW else (0.5, 0.5), strict=False):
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


def _shoe(rules: Rules, readings: Readings, levels: range, payoffs: int) -> Shoe:
    bets = (readings.levels.clip(levels[0], levels[-1]) - levels[0]) * payoffs
    changes = np.diff(readings.points, prepend=0)
    return Shoe(
        np.cumsum(rules.deck.counts).astype(np.int16),
        rules.cut_card,
        np.column_stack([np.flatnonzero(changes), changes[changes != 0]]).astype(np.int16),
        readings.first_points,
        readings.at.shape[1],
        readings.at.ravel(),
        np.pad(bets, [(0, LONGEST_ROUND), (0, 0)]).astype(np.uint16).ravel(),
    )
