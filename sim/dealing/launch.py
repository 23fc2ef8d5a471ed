"""Setting the kernel up for one table: the fastest way to look it up, and fresh generators for each chunk."""

from collections.abc import Callable, Iterator

import numpy as np

from sim.dealing import kernel
from sim.dealing.chunks import Deal, Seed
from sim.dealing.drawing import aligned, generators_from, room_for_lanes
from sim.dealing.layout import Layout
from sim.dealing.ordering import Array
from sim.dealing.vectors import LANES, PAGE
from sim.jit import cpu_has

# Past these sizes the next way of looking up is faster. The counts are the same whichever is used.
MOST_PAGES = 36
MOST_PAIRS = 2**22
MOST_TRIPLES = 2**19
MOST_COMPARISONS = 6  # with more payoffs, it is faster to count lane by lane
LOGGED_ROUNDS = 256

Kernel = Callable[[int, Array | None], Array]  # from the games to deal, and any log, to the visits so far


def deal_function(layout: Layout, by_totals: bool) -> Deal[Array]:
    """A function that deals so many games from a seed, and counts each payoff, or else each ending."""
    firsts = np.unique([each.payoff for each in layout.endings], return_index=True)[1]
    bounds = layout.idle + 1 + firsts  # endings are in order of payoff
    compares = not (by_totals or layout.has_splits) and len(bounds) <= MOST_COMPARISONS
    seeded = _seeded_kernels(layout, bounds if compares else ())

    def deal(seed: Seed, games: int) -> Array:
        visits = seeded(seed)(games, None).sum(axis=1, dtype=np.int64)
        if compares:
            return np.asarray(-np.diff(visits[bounds], append=0))
        return np.asarray(visits[layout.idle + 1 :] if by_totals else np.add.reduceat(visits, bounds))

    return deal


def games_in_order(layout: Layout) -> Callable[[Seed], Iterator[Array]]:
    """A function that gives logs of states without end, each of which overwrites the one before."""
    seeded = _seeded_kernels(layout)

    def logs(seed: Seed) -> Iterator[Array]:
        deal, log = seeded(seed), aligned(np.empty((LOGGED_ROUNDS, LANES), np.uint32))
        while True:
            deal(log.size, log)
            yield log

    return logs


def _seeded_kernels(layout: Layout, bounds: Array | tuple[()] = ()) -> Callable[[Seed], Kernel]:
    deck, table = layout.cumulative_counts, layout.split_table
    step_pages, card_pages = _step_pages(layout), _card_pages(deck)
    steps = _several_at_a_time(layout) if step_pages is None else layout.steps

    def seeded(seed: Seed) -> Kernel:
        visits = np.zeros((len(steps), kernel.TALLIES), np.uint32)
        splits = kernel.Splits(
            table, layout.renumbered.astype(steps.dtype), room_for_lanes(), np.zeros(LANES, np.uint64)
        )
        arguments = (
            steps,
            step_pages,
            layout.start,
            layout.first_draw,
            layout.idle,
            layout.has_coins,
            deck,
            card_pages,
            layout.picks_per_card,
            generators_from(seed, deck.dtype),
            aligned(np.empty((len(deck), LANES), deck.dtype)),
            np.arange(LANES, dtype=np.uint8),
            aligned(np.full(LANES, layout.idle, steps.dtype)),
            np.array(bounds, np.uint32),
            visits,
            splits if layout.has_splits else None,
        )

        def deal(games: int, log: Array | None) -> Array:
            kernel.deal(games, *arguments, log)
            return visits

        return deal

    return seeded


def _several_at_a_time(layout: Layout) -> Array:
    """The steps for two or three symbols at once, where that table is small enough to stay in the cache."""
    steps, symbols = layout.steps, layout.steps.shape[1]
    if layout.watches_each_step or steps.size * symbols > MOST_PAIRS:
        return steps.astype(np.promote_types(steps.dtype, np.uint16))  # which spares compiling for bytes too
    pairs = steps[steps]
    may_burn_cards = layout.picks_per_card and layout.first_draw  # after a pause, and the deck can spare one
    if may_burn_cards or steps.itemsize > 1 or pairs.size * symbols > MOST_TRIPLES:
        return np.asarray(pairs)
    return np.asarray(steps[pairs])


def _step_pages(layout: Layout) -> Array | None:
    # A lane stays as it is when no page applies, which spares the pages of endings and of "no card".
    halves = -(-layout.idle // PAGE)
    columns = layout.steps.shape[1] - (layout.first_draw == 0)
    if layout.steps.dtype != np.uint8 or halves * columns > MOST_PAGES:
        return None
    return _pages(layout.steps[:, :columns], halves)


def _card_pages(cumulative_counts: Array) -> Array | None:
    if cumulative_counts.dtype != np.int8:
        return None
    every_pick = np.arange(2 * PAGE).astype(np.int8)
    return _pages(np.searchsorted(cumulative_counts, every_pick[:, None], side="right"), halves=2)


def _pages(table: Array, halves: int) -> Array | None:
    """A table of bytes as `[half, column, row % PAGE]`, if the processor can shuffle through it."""
    if not cpu_has("avx512vbmi"):
        return None
    padded = np.zeros((2 * PAGE, table.shape[1]), np.uint8)
    padded[: len(table)] = table
    return aligned(padded.reshape(2, PAGE, -1)[:halves].transpose(0, 2, 1))
