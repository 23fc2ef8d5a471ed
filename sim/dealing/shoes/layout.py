"""A shoe's table, deck and count, laid out as the arrays that its kernel deals from."""

from typing import NamedTuple

import numpy as np

from sim.dealing.layout import Array
from sim.dealing.netting import netting_of
from sim.game.rules import Rules
from sim.model.readings import Readings
from sim.model.table import BY_COUNT, COIN, DRAW, END, HEADS, NOWHERE, SETTING_ASIDE, TAILS, Table

# The columns of `Flow.pauses`. The first two are TAILS and HEADS.
ABOUT = 2  # a fork's row of `heads_at`, a hand's class, or the number of an ending after a split
# The columns of `Flow.hidden`.
LATE, EARLY, POINTS = range(3)


class Flow(NamedTuple):
    """How a game goes on. States come in order: payoffs, pauses, draws, and one for idle lanes.

    A pause takes no card. There are forks that the count decides, coins, hands to set aside, and endings
    at which those are netted.
    """

    start: int
    first_fork: int
    first_coin: int
    first_aside: int
    first_netting: int
    first_draw: int
    pauses: Array  # [state, column]
    heads_at: Array  # [row, reading]
    heads_below: Array  # [coin]: the random words that are heads
    # [state, column]: the cards face down that the table deals late, those that it has, and their points
    hidden: Array
    shares: Array  # as in `Netting`
    plus: Array
    netted: Array  # [ending, net]: the number of the payoff


class Shoe(NamedTuple):
    fences: Array  # [card value]: the cards up to that value
    cut_card: int
    point_steps: Array  # [step]: a card value from which points change, and by how much
    first_points: int
    readings: Array  # [cards seen, points]
    bets: Array  # likewise: the number of the level, times the number of payoffs


class ShoeLayout(NamedTuple):
    steps: Array  # [state, card value]
    flow: Flow
    shoe: Shoe
    fewest_cards: int  # in one game
    most_cards: int
    payoffs: list[float]
    levels: range  # of the count. The two ends hold all that is beyond them


def lay_out_shoe(table: Table, rules: Rules, readings: Readings, levels: range) -> ShoeLayout:
    labels, values, netting = table.labels, len(rules.deck.values), netting_of(table, rules.split_hands)
    forks, coins, asides, draws, ends = (
        np.flatnonzero(table.kinds == kind) for kind in (BY_COUNT, COIN, SETTING_ASIDE, DRAW, END)
    )
    nettings = np.array(list(table.shares), np.intp)
    ends = np.setdiff1d(ends, nettings)
    payoffs = sorted({*table.payoffs[ends].tolist(), *(ending.payoff for ending in netting.endings)})
    groups = forks, coins, asides, nettings, draws
    first_fork, first_coin, first_aside, first_netting, first_draw, idle = np.cumsum(
        [len(payoffs), *map(len, groups)]
    ).tolist()
    order = np.concatenate(groups)
    number: Array = np.zeros(len(labels), np.uint16 if idle < 2**16 else np.uint32)
    number[ends], number[order] = np.searchsorted(payoffs, table.payoffs[ends]), np.arange(len(payoffs), idle)

    steps = np.full((idle + 1, values), idle, number.dtype)
    steps[first_draw:idle] = number[table.next[draws, :values]]
    rows = {heads: row for row, heads in enumerate(dict.fromkeys(labels[each].heads_at for each in forks))}
    pauses = np.zeros((first_draw, 3), np.uint32)
    pauses[len(payoffs) :, [TAILS, HEADS]] = number[table.next[order[: -len(draws) or None], :2]]
    pauses[number[forks], ABOUT] = [rows[labels[each].heads_at] for each in forks]
    pauses[number[asides], ABOUT] = [netting.classes[labels[each].hand] for each in asides]
    pauses[number[nettings], ABOUT] = np.arange(len(nettings))
    points = dict(zip(rules.deck.values, readings.points, strict=True))
    hidden = np.zeros((idle + 1, 3), np.int16)
    hidden[number[order]] = [
        (label.reserved, len(label.face_down), sum(points[card] for card in label.face_down))
        for label in map(labels.__getitem__, order)
    ]
    netted = np.searchsorted(payoffs, [ending.payoff for ending in netting.endings]).astype(np.uint32)
    flow = Flow(
        int(number[-1]),
        first_fork,
        first_coin,
        first_aside,
        first_netting,
        first_draw,
        pauses,
        np.frombuffer(b"".join(rows), np.uint8).reshape(-1, len(readings.each)).copy(),
        np.array([min(round(chance * 2**64), 2**64 - 1) for chance in table.chances[coins]], np.uint64),
        hidden,
        netting.shares,
        netting.plus,
        netted.reshape(len(nettings), len(netting.plus)),
    )
    shoe = _shoe(rules, readings, levels, len(payoffs))
    return ShoeLayout(steps, flow, shoe, *_cards_in_a_game(table), payoffs, levels)


def _cards_in_a_game(table: Table) -> tuple[int, int]:
    """The fewest and the most."""
    fewest, most = list[int](), list[int]()
    for kind, row in zip(table.kinds.tolist(), table.next.tolist(), strict=True):
        successors = [each for each in row if each != NOWHERE]
        fewest.append(min(map(fewest.__getitem__, successors), default=0) + (kind == DRAW))
        most.append(max(map(most.__getitem__, successors), default=0) + (kind == DRAW))
    return fewest[-1], most[-1]


def _shoe(rules: Rules, readings: Readings, levels: range, payoffs: int) -> Shoe:
    changes = np.diff(readings.points, prepend=0)
    return Shoe(
        np.cumsum(rules.deck.counts).astype(np.int16),
        rules.cut_card,
        np.column_stack([np.flatnonzero(changes), changes[changes != 0]]).astype(np.int16),
        readings.first_points,
        readings.at,
        ((readings.levels.clip(levels[0], levels[-1]) - levels[0]) * payoffs).astype(np.uint32),
    )
