"""Setting the shoe's kernel up, and tallying what it deals."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from sim.dealing.drawing import aligned, eight, generators_from, room_for_lanes, words_from
from sim.dealing.launch import Counts, Deal
from sim.dealing.layout import Array
from sim.dealing.shoes import kernel
from sim.dealing.shoes.kernel import Log
from sim.dealing.shoes.layout import ShoeLayout
from sim.dealing.vectors import LANES
from sim.jit import compiled
from sim.stats.shoes import BATCHES

BLANKS = 8  # codes for no game, so that neighbouring lanes don't wait on one tally
CARDS_AT_A_TIME = 2**19  # enough to hide the cost of a call, and few enough for the log to stay in the cache


def shoes_from(
    layout: ShoeLayout, seed: np.random.SeedSequence, games: int = CARDS_AT_A_TIME
) -> Iterator[tuple[Log, Array]]:
    """Shoes without end, of which about `games` games will be wanted. Each log overwrites the one before.

    With it come the cards of its last deal, by depth and lane.
    """
    shoe, shuffles, coins = (
        layout.shoe,
        *(np.random.SeedSequence(seed.entropy, spawn_key=(*seed.spawn_key, each)) for each in range(2)),
    )

    deepest = shoe.cut_card + layout.most_cards + layout.flow.round

    def room(dtype: "np.dtype[Any] | type", *rows: int) -> Array:
        return aligned(np.zeros((*rows, LANES), dtype))

    shuffler = kernel.Shuffler(
        generators_from(shuffles, np.uint16),
        room(np.uint16, 4),
        room(np.int16, len(shoe.fences) - 1),
        room(np.int16),
        room(np.int16, deepest + kernel.AHEAD),
    )
    lanes = kernel.Lanes(
        points=room(np.int16),
        refills=room(np.int32),
        forgotten=room(np.int32),
        bets=room(np.uint16),
        ended=aligned(np.full(LANES, -1, np.int16)),
        places=room(np.int16),
        blanks=aligned(layout.codes + np.arange(LANES, dtype=np.uint16) % BLANKS),
        registers=room(np.uint64),
        words=words_from(coins),
        listed=room_for_lanes(),
    )
    deals, states = max(1, min(CARDS_AT_A_TIME, games) // (LANES * shoe.cut_card)), room(layout.steps.dtype)
    log = Log(
        room(np.uint16, deals * (deepest // layout.flow.round)), np.empty(deals, np.int64), room(bool, deals)
    )
    while True:
        kernel.deal_shoes(layout.steps, layout.flow, shoe, shuffler, lanes, states, log)
        yield log, shuffler.cards


def tally_function(layout: ShoeLayout) -> Deal[Counts]:
    """A function that deals whole shoes until it has so many games.

    It counts them by batch, level and payoff. After those counts come the shoes, and those that ran dry.
    """

    def deal(seed: np.random.SeedSequence, games: int) -> Counts:
        batches, shoes = np.zeros((BATCHES, layout.codes + BLANKS), np.int64), np.zeros(2, np.int64)
        # It is quicker to put a whole deal in one batch, but only a long run has deals enough for that.
        by_lane = games < BATCHES * LANES * layout.shoe.fences[-1].item() // 4
        for log, _ in shoes_from(layout, seed, games):
            games = _tally(log, games, by_lane, batches, shoes)
            if games <= 0:
                break
        return np.append(batches[:, :-BLANKS], shoes)

    return deal


@compiled
def _tally(log: Log, wanted: int, by_lane: bool, batches: Counts, shoes: Counts) -> int:
    """Add shoes, lane by lane, while games are wanted. Gives how many still are."""
    first, blank = 0, batches.shape[1] - BLANKS
    for deal, last in enumerate(log.ends):
        codes, batch = log.codes[first:last], batches[shoes[0] // LANES % BATCHES]
        is_whole = not by_lane and codes.size < wanted
        for row in range(len(codes) * is_whole):
            for lane in range(0, LANES, 8):
                for code in eight(codes[row], lane):
                    batch[code] += 1
        for code in range(blank, blank + BLANKS * is_whole):
            wanted, batch[code] = wanted - codes.size // BLANKS + batch[code], 0
        for lane in range(LANES):
            if wanted <= 0:
                return 0
            shoes[0], shoes[1] = shoes[0] + 1, shoes[1] + log.ran_dry[deal, lane]
            for row in range(len(codes) * (not is_whole)):
                if codes[row, lane] < blank:
                    (batches[lane % BATCHES] if by_lane else batch)[codes[row, lane]] += 1
                    wanted -= 1
        first = last
    return wanted
