"""Netting: adding up what the hands of a split win and lose.

A table can't keep a game's finished hands in its state, or it would be far too large. So whoever follows
the table sets each hand's class aside, and looks up the net result once the dealer's hand is known.
"""

from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np

from sim.game.hands import Hand
from sim.game.machine import Ending
from sim.model.table import Indices, Table


class Netting(NamedTuple):
    """An amount is what one hand wins or loses, and a net is a sum of amounts. Both are numbered."""

    classes: dict[Hand, int]  # from 1; hands share a class if they fare alike in every ending
    shares: Indices  # [ending after a split, class]: the amount that such a hand adds
    plus: Indices  # [net, amount]: their sum. Net 0 is nothing
    endings: list[Ending]  # for each ending after a split, one for each net


def netting_of(table: Table, most_hands: int) -> Netting:
    by_ending = list(table.shares.values())
    hands = by_ending[0] if by_ending else ()
    results = {hand: tuple(shares[hand] for shares in by_ending) for hand in hands}
    classes = {result: number for number, result in enumerate(dict.fromkeys(results.values()), 1)}
    amounts = sorted({0.0, *(amount for result in classes for amount in result)}, key=abs)
    sums = (_rounded(sum(each)) for each in combinations_with_replacement(amounts, most_hands))
    nets = {net: number for number, net in enumerate(dict.fromkeys(sums))}
    shares = np.zeros((len(by_ending), len(classes) + 1), np.uint32)
    for result, number in classes.items():
        shares[:, number] = [amounts.index(amount) for amount in result]
    return Netting(
        {hand: classes[result] for hand, result in results.items()},
        shares,
        np.array([[nets.get(_rounded(net + amount), 0) for amount in amounts] for net in nets], np.uint32),
        [
            ending._replace(payoff=_rounded(ending.payoff + net))
            for ending in filter(None, table.endings(table.shares))
            for net in nets
        ],
    )


def _rounded(amount: float) -> float:
    """So that a sum doesn't depend on the order of its terms."""
    return round(amount, 9) + 0.0
