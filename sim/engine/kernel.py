"""Dealing games card by card, one to a lane. The kernel knows no blackjack: it only follows a table."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.engine.jit import compiled, cpu_has, inlined
from sim.engine.layout import Array, Layout
from sim.engine.simd import LANES, PAGE, astype, count, full, gather, load, shuffle, store, view, where

Counts = NDArray[np.int64]

ROUND = 4  # steps between looking for finished games
TALLIES = 4  # separate counters per state, so that neighbouring lanes don't wait on each other

# Past these sizes, the next way of looking up is faster. The counts are the same either way.
MOST_PAGES = 36
MOST_PAIRS = 2**20


def dealer_for(layout: Layout) -> Callable[[np.random.SeedSequence, int], Counts]:
    """A function that deals so many games from a seed, and counts each ending."""
    steps, pages = _fastest_tables(layout)
    fences, dtype = layout.fences, layout.fences.dtype
    has_coins = layout.steps.shape[1] > len(fences) + 1
    lanes = np.arange(LANES, dtype=np.uint8)

    def deal(seed: np.random.SeedSequence, games: int) -> Counts:
        generators = _aligned(np.random.SFC64(seed).random_raw(LANES * dtype.itemsize // 2).view(dtype))
        decks, states = (
            _aligned(np.empty((len(fences), LANES), dtype)),
            _aligned(np.empty(LANES, steps.dtype)),
        )
        visits = np.zeros((len(steps), TALLIES), np.uint32)
        marks = layout.start, layout.first_draw, layout.first_ending
        _deal(
            steps,
            pages,
            *marks,
            fences,
            layout.share,
            has_coins,
            generators,
            decks,
            lanes,
            states,
            visits,
            games,
        )
        counts: Counts = visits[layout.first_ending : -1].sum(axis=1, dtype=np.int64)
        return counts

    return deal


@compiled
def _deal(
    steps: Array,
    pages: Array | None,
    start: int,
    first_draw: int,
    first_ending: int,
    fences: Array,
    share: int,
    has_coins: bool,
    generators: Array,
    decks: Array,
    lanes: Array,
    states: Array,
    visits: Array,
    games: int,
) -> None:
    """Start exactly `games` games and finish them all. Dropping the last, which are the long ones, is a bias."""
    idle = len(steps) - 1
    state = full(idle, steps.dtype)
    while games or count(state < first_ending):
        fresh = state >= first_ending
        if games < LANES:
            state, fresh = where(fresh, idle, state), fresh & (load(lanes, 0) < games)
        games -= count(fresh)
        state = where(fresh, start, state)
        for value in range(len(fences) if share else 0):
            store(decks, value, where(fresh, fences[value], load(decks, value)))

        for _ in range(ROUND // (steps.ndim - 1)):
            index = astype(state, np.uint32)
            for _ in range(steps.ndim - 1):
                pick = random_picks(generators)
                if share and first_draw:  # a lane that rests on a coin must leave its deck alone
                    pick = where(state < first_draw, -1, pick)
                symbol = _draw(pick, fences, share, decks)
                if has_coins:
                    symbol = where((random_picks(generators) & 1) == 1, symbol + (len(fences) + 1), symbol)
                index = index * steps.shape[1] + astype(symbol, np.uint32)
            if pages is None:  # noqa: SIM108 (Numba drops an unused branch, but not half an expression)
                state = gather(steps, index)
            else:
                state = _shuffled(pages, state, astype(symbol, np.uint8))

        store(states, 0, state)
        for lane in range(0, LANES, TALLIES):
            for tally in range(TALLIES):
                visits.flat[np.uint64(states[lane + tally] * TALLIES + tally)] += np.uint32(1)


@inlined
def random_picks(generators: Array) -> Any:
    """A random number for each lane, cut from one step of several SFC64 generators."""
    a, b = view(load(generators, 0), np.uint64), view(load(generators, 1), np.uint64)
    c, counter = view(load(generators, 2), np.uint64), view(load(generators, 3), np.uint64)
    bits = a + b + counter
    store(generators, 0, view(b ^ (b >> 11), generators.dtype))
    store(generators, 1, view(c + (c << 3), generators.dtype))
    store(generators, 2, view(((c << 24) | (c >> 40)) + bits, generators.dtype))
    store(generators, 3, view(counter + 1, generators.dtype))
    return view(bits, generators.dtype)


@inlined
def _draw(pick: Any, fences: Array, share: int, decks: Array) -> Any:
    """The card value that each lane picked, or one past the last for none. A finite deck loses the card."""
    card = full(len(fences), fences.dtype)
    for value in range(len(fences) - 1, -1, -1):
        if share:
            fence = load(decks, value)
            store(decks, value, where(pick < fence, fence - share, fence))
            card = where(pick < fence, value, card)
        else:
            card = where(pick < fences[value], value, card)
    return card


@inlined
def _shuffled(pages: Array, state: Any, symbol: Any) -> Any:
    """`steps[state, symbol]` without leaving the registers: every page is tried, and one applies."""
    wanted = (state & PAGE) | symbol
    for half in range(pages.shape[0]):
        for column in range(pages.shape[1]):
            found = shuffle(pages, half * pages.shape[1] + column, state)
            state = where(wanted == half * PAGE + column, found, state)
    return state


def _fastest_tables(layout: Layout) -> tuple[Array, Array | None]:
    """The steps, two at a time where that is faster; and as pages of bytes where that is faster still."""
    steps = layout.steps
    # A lane stays as it is when no page applies, which spares the pages of endings and of "no card".
    halves = -(-layout.first_ending // PAGE)
    columns = steps.shape[1] - (layout.first_draw == 0)
    if steps.dtype == np.uint8 and halves * columns <= MOST_PAGES and cpu_has("avx512vbmi"):
        padded = np.pad(steps[:, :columns], ((0, 2 * PAGE - len(steps)), (0, 0)))
        return steps, _aligned(padded.reshape(2, PAGE, columns)[:halves].transpose(0, 2, 1))
    watches_each_step = layout.share and layout.first_draw
    return (steps if watches_each_step or steps.size * steps.shape[1] > MOST_PAIRS else steps[steps]), None


def _aligned(array: Array) -> Array:
    """A copy that starts on a cache line, so that no vector straddles two."""
    room = np.empty(array.nbytes + 64, np.uint8)
    copy = np.ndarray(array.shape, array.dtype, room, -room.ctypes.data % 64)
    copy[...] = array
    return copy
