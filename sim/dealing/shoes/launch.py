"""Setting the shoe's kernel up, and tallying what it deals."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from sim.dealing.drawing import aligned, generators_from
from sim.dealing.launch import Counts, Deal
from sim.dealing.layout import Array
from sim.dealing.shoes import kernel
from sim.dealing.shoes.layout import ShoeLayout
from sim.dealing.vectors import LANES
from sim.jit import compiled
from sim.stats.shoes import BATCHES

CARDS_AT_A_TIME = 2**20  # enough to hide the cost of a call, and few enough for the log to stay in the cache


class Dealt(NamedTuple):
    """Some shoes, as the kernel logs them. The next ones overwrite these."""

    log: Array
    played: Array
    ran_dry: Array
    cards: Array  # [depth, lane], of the last shoes


def shoes_from(layout: ShoeLayout, seed: np.random.SeedSequence, games: int) -> Iterator[Dealt]:
    """Shoes without end, always the same ones. About `games` will be wanted."""
    shoe, (shuffles, coins) = layout.shoe, seed.spawn(2)

    def room(dtype: "np.dtype[Any] | type", *rows: int) -> Array:
        return aligned(np.zeros((*rows, LANES), dtype))

    shuffler = kernel.Shuffler(
        generators_from(shuffles, np.uint16),
        room(np.uint16, 4),
        room(np.int16, len(shoe.fences)),
        room(np.int16),
        room(np.int16, shoe.cut_card + layout.most_cards + kernel.AHEAD + 1),
    )
    lanes = kernel.Lanes(
        points=room(np.int16),
        opened_at=room(np.int32),
        shoes=room(np.int32),
        registers=room(np.uint64),
        cursors=room(np.uint32),
        coins=generators_from(coins, np.uint64),
        flips=np.zeros(LANES + 1, np.uint64),
        mask=np.zeros(LANES // 64, np.uint64),
    )
    shoes = LANES * max(1, min(CARDS_AT_A_TIME, games) // (LANES * shoe.cut_card))
    log = np.empty((shoes, shoe.cut_card // layout.fewest_cards + 1 | 1), np.uint32)
    dealt, states = (
        Dealt(log, np.empty(shoes, np.uint32), np.empty(shoes, bool), shuffler.cards),
        room(layout.steps.dtype),
    )
    while True:
        kernel.deal_shoes(layout.steps, layout.flow, shoe, shuffler, lanes, states, *dealt[:3])
        yield dealt


def tally_function(layout: ShoeLayout) -> Deal:
    """A function that deals whole shoes until it has so many games.

    It counts them by batch, level and payoff. After those counts come the shoes, and those that ran dry.
    """

    def deal(seed: np.random.SeedSequence, games: int) -> Counts:
        counts = np.zeros(BATCHES * len(layout.levels) * len(layout.payoffs) + 2, np.int64)
        for dealt in shoes_from(layout, seed, games):
            games = _tally(*dealt[:3], games, counts[:-2].reshape(BATCHES, -1), counts[-2:])
            if games <= 0:
                break
        return counts

    return deal


@compiled
def _tally(log: Array, played: Array, ran_dry: Array, wanted: int, batches: Counts, shoes: Counts) -> int:
    """Add shoes, to each batch in turn, while games are wanted. Gives how many still are."""
    for shoe in range(len(log)):
        if wanted <= 0:
            break
        batch = shoe % BATCHES
        for game in range(played[shoe]):
            batches[batch, log[shoe, game]] += 1
        shoes[0], shoes[1], wanted = shoes[0] + 1, shoes[1] + ran_dry[shoe], wanted - played[shoe]
    return wanted
