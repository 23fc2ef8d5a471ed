"""How often a player meets each count on the way through a shoe, and what the unseen cards are like then.

Tags are scaled to whole numbers here, which are called points. The *mean points* of the unseen cards say how
rich a shoe is: under Hi-Lo they are below 0 when it is rich in tens.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.game.rules import Rules
from sim.model.readings import Readings
from sim.model.table import Floats

CARDS_IN_A_GAME = 5  # roughly
_MOST_DEPTHS = 48
_MOST_DEVIATIONS, _MOST_STEPS = 4.5, 80  # of the running count, either side of its mean
# The typical shoes' distances from a fresh one, in standard deviations of the count at the cut card.
_DISTANCES = np.array([-3.5, -2.2, -1.4, -0.8, -0.35, 0, 0.35, 0.8, 1.4, 2.2, 3.5])
_CARDS_IN_A_MIX = 9000  # so many that rounding to whole cards hardly matters


class CountsMet(NamedTuple):
    """Each array has an entry for every depth in the shoe, and every running count that is likely there."""

    chance: Floats
    level_of_bet: NDArray[np.int32]  # before the deal
    level: NDArray[np.int32]  # once the hand is on the table
    mean_points: Floats  # of the cards that are unseen then


def counts_met(rules: Rules, readings: Readings, cards_shown: int, points_shown: int) -> CountsMet:
    """The counts that are met in games with `cards_shown` cards face up, worth `points_shown` in all.

    The running count before the deal is taken to follow a bell curve, as a sum of the shoe's other cards.
    """
    points = np.repeat(readings.points, rules.deck.counts)
    others, their_points = max(2, len(points) - cards_shown), points.sum() - points_shown
    deepest = min(rules.cut_card, others)
    depths = np.arange(0, deepest, max(CARDS_IN_A_GAME, deepest // _MOST_DEPTHS))[:, None]
    means = depths * their_points / others
    variances = np.maximum(points.var() * depths * (others - depths) / (others - 1), 0.01)

    furthest = math.ceil(_MOST_DEVIATIONS * math.sqrt(variances.max()))
    step = math.ceil(furthest / _MOST_STEPS)
    sums = np.rint(means).astype(int) + step * np.arange(-furthest // step, furthest // step + 1)
    bell = np.exp(-((sums - means) ** 2) / (2 * variances))

    def levels(seen: NDArray[np.intp], total: NDArray[np.intp]) -> NDArray[np.int32]:
        rows, columns = readings.levels.shape
        column = (readings.first_points + total).clip(0, columns - 1)
        return np.asarray(readings.levels[seen.clip(0, rows - 1), column])

    return CountsMet(
        (bell / bell.sum(axis=1, keepdims=True) / len(depths)).ravel(),
        levels(depths, sums).ravel(),
        levels(depths + cards_shown, sums + points_shown).ravel(),
        ((their_points - sums) / (others - depths)).ravel(),
    )


def typical_mixes(rules: Rules, readings: Readings) -> NDArray[np.intp]:
    """`[mix, card value]`: the unseen cards' proportions at a range of counts, lowest mean points first.

    Each point of a card's tag makes it scarcer, or commoner, by the same factor.
    """
    size, points = rules.deck.size, np.repeat(readings.points, rules.deck.counts)
    seen = min(rules.cut_card + CARDS_IN_A_GAME, 0.8 * size)
    deviation = math.sqrt(seen / (size * (size - seen)))  # of the unseen cards' mean, if one card's is 1
    standard_points = (readings.points - points.mean()) / points.std()
    shares = rules.deck.counts * np.exp(np.outer(deviation * _DISTANCES, standard_points))
    return np.asarray(np.ceil(_CARDS_IN_A_MIX * shares / shares.sum(axis=1, keepdims=True)), np.intp)
