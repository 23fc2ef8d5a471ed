"""Adding up the hands of a split. A lane keeps its finished ones in a register, not in its state."""

from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np

from sim.game.hands import Hand
from sim.game.machine import Ending
from sim.jit import inlined
from sim.model.table import Indices, Table

CLASS_BITS = 16  # so a 64-bit register holds four hands


class Netting(NamedTuple):
    classes: dict[Hand | None, int]  # from 1; hands share one if they always fare alike
    shares: Indices  # [ending, class]: the number of the amount that the hand adds
    plus: Indices  # [net, amount]: the number of their sum. Net 0 is nothing
    endings: list[Ending]  # for each ending after a split, one for each net


def netting_of(table: Table, most_hands: int) -> Netting:
    by_ending = list(table.shares.values())
    fates = {
        hand: tuple(shares[hand] for shares in by_ending) for hand in (by_ending[0] if by_ending else ())
    }
    numbers = {fate: number for number, fate in enumerate(dict.fromkeys(fates.values()), 1)}
    amounts = sorted({0.0, *(amount for fate in numbers for amount in fate)}, key=abs)
    sums = (_rounded(sum(hands)) for hands in combinations_with_replacement(amounts, most_hands))
    nets = {net: number for number, net in enumerate(dict.fromkeys(sums))}
    shares = np.zeros((len(by_ending), len(numbers) + 1), np.uint32)
    for fate, number in numbers.items():
        shares[:, number] = [amounts.index(amount) for amount in fate]
    return Netting(
        {hand: numbers[fate] for hand, fate in fates.items()},
        shares,
        np.array([[nets.get(_rounded(net + amount), 0) for amount in amounts] for net in nets], np.uint32),
        [
            ending._replace(payoff=_rounded(ending.payoff + net))
            for ending in filter(None, table.endings(table.shares))
            for net in nets
        ],
    )


@inlined
def with_hand(register: np.uint64, hand: np.uint32) -> np.uint64:
    return register << np.uint64(CLASS_BITS) | hand


@inlined
def net_of(register: np.uint64, ending: int, shares: Indices, plus: Indices) -> np.uint32:
    net = np.uint32(0)
    while register:
        net = plus[net, shares[ending, register & np.uint64(2**CLASS_BITS - 1)]]
        register >>= np.uint64(CLASS_BITS)
    return net


def _rounded(amount: float) -> float:
    """So that a sum doesn't depend on the order of its terms."""
    return round(amount, 9) + 0.0
