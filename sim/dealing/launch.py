"""Setting the kernel up for one table: the fastest way to look it up, and fresh generators for each chunk."""

from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from sim.dealing import kernel
from sim.dealing.drawing import aligned, generators_from, room_for_lanes
from sim.dealing.layout import Array, Layout
from sim.dealing.vectors import LANES, PAGE
from sim.game.machine import Ending
from sim.jit import cpu_has

Counts = NDArray[np.int64]
Result = TypeVar("Result")
Deal = Callable[[np.random.SeedSequence, int], Result]  # so many from a seed. Results can be added up
SetUp = Callable[[], Deal[Result]]  # which a cluster can be sent

# Past these sizes the next way of looking up is faster. The counts are the same whichever is used.
MOST_PAGES = 36
MOST_PAIRS = 2**22
MOST_TRIPLES = 2**19
LOGGED_ROUNDS = 256


class Dealing(NamedTuple):
    """Lanes that are ready to be dealt to."""

    deal: Callable[[int, Array | None], None]  # the games, and any log
    visits: Array
    netted: Array


def deal_function(layout: Layout) -> Deal[Counts]:
    """A function that deals so many games from a seed, and counts each ending."""
    begin = launcher(layout)

    def deal(seed: np.random.SeedSequence, games: int) -> Counts:
        dealing = begin(seed)
        dealing.deal(games, None)
        return np.append(dealing.visits[layout.first_ending : -1].sum(axis=1, dtype=np.int64), dealing.netted)

    return deal


def games_in_order(layout: Layout) -> Callable[[np.random.SeedSequence], Iterator[Array]]:
    """A function that gives logs without end, each of which overwrites the one before."""
    begin = launcher(layout)

    def logs(seed: np.random.SeedSequence) -> Iterator[Array]:
        dealing, log = begin(seed), aligned(np.empty((LOGGED_ROUNDS, LANES), np.uint32))
        while True:
            dealing.deal(log.size, log)
            yield log

    return logs


def logged_endings(layout: Layout) -> list[Ending | None]:
    """What each number in a log stands for."""
    plain = len(layout.steps) - 1 - layout.first_ending
    return [*[None] * layout.first_ending, *layout.endings[:plain], None, *layout.endings[plain:]]


def launcher(layout: Layout) -> Callable[[np.random.SeedSequence], Dealing]:
    picks, netting = layout.fences.dtype, layout.netting
    step_pages, card_pages = _step_pages(layout), _card_pages(layout.fences)
    steps = _several_at_a_time(layout) if step_pages is None else layout.steps

    def begin(seed: np.random.SeedSequence) -> Dealing:
        visits = np.zeros((len(steps), kernel.TALLIES), np.uint32)
        netted = np.zeros((len(netting.shares), len(netting.plus)), np.int64)
        room = room_for_lanes(), np.zeros(LANES, np.uint64)
        arguments = (
            steps,
            step_pages,
            layout.start,
            layout.first_draw,
            layout.first_ending,
            layout.has_coins,
            layout.fences,
            card_pages,
            layout.share,
            generators_from(seed, picks),
            aligned(np.empty((len(layout.fences), LANES), picks)),
            np.arange(LANES, dtype=np.uint8),
            aligned(np.full(LANES, len(steps) - 1, steps.dtype)),
            visits,
            kernel.Splits(layout.pauses, netting.shares, netting.plus, *room, netted)
            if layout.first_coin
            else None,
        )
        return Dealing(lambda games, log: kernel.deal(games, *arguments, log), visits, netted)

    return begin


def _several_at_a_time(layout: Layout) -> Array:
    steps, symbols = layout.steps, layout.steps.shape[1]
    if layout.watches_each_step or steps.size * symbols > MOST_PAIRS:
        return steps.astype(np.promote_types(steps.dtype, np.uint16))  # which spares compiling for bytes too
    pairs = steps[steps]
    return (
        pairs if _rests(layout) or steps.itemsize > 1 or pairs.size * symbols > MOST_TRIPLES else steps[pairs]
    )


def _rests(layout: Layout) -> bool:
    """Whether a lane may rest in mid-game, so that its next card depends on its state."""
    return bool(layout.share and layout.first_draw)


def _step_pages(layout: Layout) -> Array | None:
    # A lane stays as it is when no page applies, which spares the pages of endings and of "no card".
    halves = -(-layout.first_ending // PAGE)
    columns = layout.steps.shape[1] - (layout.first_draw == 0)
    if layout.steps.dtype != np.uint8 or halves * columns > MOST_PAGES:
        return None
    return _pages(layout.steps[:, :columns], halves)


def _card_pages(fences: Array) -> Array | None:
    if fences.dtype != np.int8:
        return None
    return _pages(
        np.searchsorted(fences, np.arange(2 * PAGE).astype(np.int8)[:, None], side="right"), halves=2
    )


def _pages(table: Array, halves: int) -> Array | None:
    """A table of bytes as `[half, column, row % PAGE]`, if the processor can shuffle through it."""
    if not cpu_has("avx512vbmi"):
        return None
    padded = np.zeros((2 * PAGE, table.shape[1]), np.uint8)
    padded[: len(table)] = table
    return aligned(padded.reshape(2, PAGE, -1)[:halves].transpose(0, 2, 1))
