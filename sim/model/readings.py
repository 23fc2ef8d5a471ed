"""Every value that a count can show in a shoe, looked up by the cards seen so far and the sum of their tags.

Tags are scaled to whole numbers here, which are called points.
"""

from fractions import Fraction
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim import limits
from sim.errors import TooLargeError
from sim.policy.counts import CardCount, Reading
from sim.policy.strategy import Matchup


class Readings(NamedTuple):
    each: list[Reading]  # one of each kind that the player can tell apart
    at: NDArray[np.uint16]  # [cards seen, points above the least]: an index into `each`
    levels: NDArray[np.int32]  # likewise
    points: list[int]  # for each card value
    first_points: int  # above the least

    @property
    def observed_levels(self) -> range:
        """All that an agent may observe. It holds 0, so an array of its length can be indexed by any."""
        return range(min(0, int(self.levels.min())), max(0, int(self.levels.max())) + 1)


def readings_of(matchup: Matchup) -> Readings:
    rules = matchup.rules
    count = matchup.card_count or CardCount("", dict.fromkeys(rules.deck.values, Fraction(0)))
    first, size = count.first_points(rules), rules.deck.size
    tags = np.sort([count.points(card) for card in rules.deck.cards])
    least, most = (first + np.append(0, ordered.cumsum()) for ordered in (tags, tags[::-1]))
    span = int(most.max() - least.min()) + 1
    if span * size > limits.COUNT_CELLS or span >= 2**14:
        raise TooLargeError(
            f"{count.name} on {size:,} cards is past the limit of {limits.COUNT_CELLS:,} cards times "
            "running counts; use fewer cards, or smaller tags."
        )
    # Points that so many cards can't add up to read as the nearest that they can.
    points = np.clip(np.arange(span) + least.min(), least[:, None], most[:, None])
    true_counts = np.array([count.true_count(rules, row, size - seen) for seen, row in enumerate(points)])
    levels = count.level(points, true_counts)

    looks_at = {*matchup.player.looks_at, f"{count.by}_count" if count.has_indices else None}
    kinds = true_counts * span * ("true_count" in looks_at) + points * ("running_count" in looks_at)
    _, firsts, at = np.unique(kinds, return_index=True, return_inverse=True)
    if len(firsts) > limits.READINGS:
        raise TooLargeError(
            f"{matchup.player.name} would be asked about more than the limit of {limits.READINGS:,} "
            "counts; have it look at just one of true_count and running_count."
        )
    return Readings(
        [count.reading(int(points.flat[each]), int(true_counts.flat[each])) for each in firsts],
        at.reshape(points.shape).astype(np.uint16),
        levels.astype(np.int32),
        [count.points(card) for card in rules.deck.values],
        int(first - least.min()),
    )
