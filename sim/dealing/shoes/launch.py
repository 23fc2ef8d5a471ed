"""Making the arrays for the kernel that deals shoes, and tallying the games that it logs.

Games are tallied in *batches* of whole shoes, since intervals come from the spread between batches.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from sim.dealing.chunks import Deal, Seed
from sim.dealing.drawing import aligned, child_seed, eight, generators_from, room_for_lanes, words_from
from sim.dealing.ordering import NEXT, Array
from sim.dealing.shoes import kernel
from sim.dealing.shoes.kernel import Log
from sim.dealing.shoes.layout import ShoeLayout
from sim.dealing.shoes.luck import FINENESS, room_for_luck
from sim.dealing.shoes.worths import Worths
from sim.dealing.vectors import LANES
from sim.jit import compiled, inlined
from sim.stats.shoes import BATCHES, Tally

GAMES, LUCK = range(2)  # what is tallied for each code
BLANKS = 8  # codes for "no game ended". There are several, so that lanes don't all add to one counter
CARDS_AT_A_TIME = 2**19  # enough to hide the cost of a call, and few enough for the log to stay in the cache


def shoes_from(
    layout: ShoeLayout,
    seed: Seed,
    games: int = CARDS_AT_A_TIME,  # a bound on the cards in one log, so that a short run deals few
    in_full: bool = False,
    worths: Worths | None = None,
) -> Iterator[Log]:
    """Shoes without end, of which about `games` games will be wanted. Each log overwrites the one before.

    A log `in_full` also has every shoe's cards, and the place at which each game starts. With `worths`,
    it has each game's luck.
    """
    shoe = layout.shoe
    shuffler = kernel.Shuffler(
        seeds=generators_from(child_seed(seed, 0), np.uint16),
        generators=_for_each_lane(np.uint16, 4),
        decks=_for_each_lane(np.int16, len(shoe.cumulative_counts) - 1),
        picks=_for_each_lane(np.int16),
    )
    lanes = kernel.Lanes(
        states=_for_each_lane(layout.steps.dtype),
        points=_for_each_lane(np.int16),
        refills=_for_each_lane(np.int32),
        forgotten=_for_each_lane(np.int32),
        set_aside=_for_each_lane(np.uint64),
        level_codes=_for_each_lane(np.uint16),
        ended=aligned(np.full(LANES, -1, np.int16)),
        places=_for_each_lane(np.int16),
        blanks=aligned(layout.codes + np.arange(LANES, dtype=np.uint16) % BLANKS),
        words=words_from(child_seed(seed, 1)),
        listed=room_for_lanes(),
    )
    deals = max(1, min(CARDS_AT_A_TIME, games) // (LANES * shoe.cut_card))
    deepest = shoe.cut_card + layout.most_cards + layout.round
    rounds = deals * (deepest // layout.round)
    log = Log(
        codes=_for_each_lane(np.uint16, rounds),
        ends=np.empty(deals, np.int64),
        ran_dry=_for_each_lane(bool, deals),
        cards=_for_each_lane(np.int16, deals if in_full else 1, deepest + kernel.AHEAD),
        starts=_for_each_lane(np.uint32, rounds if in_full else 0),
        lucks=_for_each_lane(np.int64, rounds if worths else 0),
    )
    # The kernel reads only the pauses' rows, and without the columns for cards more of them fit in the cache.
    table = layout.table._replace(rows=layout.table.rows[: layout.table.first_draw, : NEXT + 2].copy())
    luck = room_for_luck(worths, shoe) if worths else None
    while True:
        kernel.deal_shoes(table, layout.steps, layout.round, shoe, shuffler, lanes, log, luck)
        yield log


def _for_each_lane(dtype: "np.dtype[Any] | type", *rows: int) -> Array:
    return aligned(np.zeros((*rows, LANES), dtype))


def tally_function(layout: ShoeLayout, worths: Worths) -> Deal[Array]:
    """A function that deals whole shoes until it has so many games. Its counts add up, for `tally_from`."""

    def deal(seed: Seed, games: int) -> Array:
        batches = np.zeros((BATCHES, layout.codes + BLANKS, 2), np.int64)
        shoes = np.zeros(2, np.int64)  # those dealt, and those that ran out of cards in mid-game
        # It is quicker to put a whole deal in one batch, but only a long run has deals enough for that.
        by_lane = games < BATCHES * LANES * layout.shoe.cumulative_counts[-1].item() // 4
        for log in shoes_from(layout, seed, games, worths=worths):
            games = _tally(log, games, by_lane, batches, shoes)
            if games <= 0:
                break
        return np.append(batches[:, :-BLANKS], shoes)

    return deal


def tally_from(counts: Array, layout: ShoeLayout, worths: Worths) -> Tally:
    batches, (shoes, ran_dry) = counts[:-2].reshape(BATCHES, len(layout.levels), -1, 2), counts[-2:].tolist()
    luck = batches[..., LUCK].sum(axis=2) / (worths.unit * FINENESS)
    return Tally(batches[..., GAMES], luck, layout.levels, np.array(layout.payoffs), shoes, ran_dry)


@compiled
def _tally(log: Log, wanted: int, by_lane: bool, batches: Array, shoes: Array) -> int:
    """Add shoes, lane by lane, while games are wanted. Gives how many still are."""
    first, blank = 0, batches.shape[1] - BLANKS
    for deal, last in enumerate(log.ends):
        codes, lucks = log.codes[first:last], log.lucks[first:last]
        batch, is_whole = batches[shoes[0] // LANES % BATCHES], not by_lane and codes.size < wanted
        if is_whole:  # every game is wanted, so count all the codes, and then take the blanks back
            for row in range(len(codes)):
                for lane in range(0, LANES, 8):
                    for code, luck in zip(eight(codes[row], lane), eight(lucks[row], lane)):  # noqa: B905
                        _add_game(batch, code, luck)
            for code in range(blank, blank + BLANKS):
                wanted, batch[code, GAMES] = wanted - codes.size // BLANKS + batch[code, GAMES], 0
        for lane in range(LANES):
            if wanted <= 0:
                return 0
            shoes[0], shoes[1] = shoes[0] + 1, shoes[1] + log.ran_dry[deal, lane]
            own_batch = batches[lane % BATCHES] if by_lane else batch
            for row in range(0 if is_whole else len(codes)):
                if codes[row, lane] < blank:
                    _add_game(own_batch, codes[row, lane], lucks[row, lane])
                    wanted -= 1
        first = last
    return wanted


@inlined
def _add_game(batch: Array, code: Any, luck: int) -> None:
    batch.flat[np.uint64(2 * code + GAMES)] += 1
    batch.flat[np.uint64(2 * code + LUCK)] += luck
