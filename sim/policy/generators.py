"""Watching sources of random numbers. NumPy and PyTorch matter only if something has imported them."""

import os
import random
import sys
from collections.abc import Callable, Iterable
from functools import partial
from types import FrameType
from typing import Any

ReadState = Callable[[], object]


def state_readers(objects: Iterable[object]) -> list[ReadState]:
    """For each global generator and each generator among the objects, a way to read its state."""
    readers: list[ReadState] = [random.getstate]
    by_kind: dict[type, Callable[[Any], object]] = {random.Random: random.Random.getstate}
    if numpy := sys.modules.get("numpy.random"):
        readers.append(lambda: _comparable(numpy.get_state(legacy=False)))
        by_kind[numpy.RandomState] = lambda each: _comparable(each.get_state(legacy=False))
        # A Generator's state is in its BitGenerator, which is among the objects too.
        by_kind[numpy.BitGenerator] = lambda each: _comparable(each.state)
        by_kind[numpy.SeedSequence] = lambda each: each.n_children_spawned
    if (torch := sys.modules.get("torch")) and hasattr(torch, "default_generator"):
        by_kind[torch.Generator] = lambda each: each.get_state().tolist()
        objects = [*objects, torch.default_generator, *torch.cuda.default_generators]
    kinds = tuple(by_kind)
    for each in objects:
        if issubclass(type(each), kinds):
            readers += [partial(read, each) for kind, read in by_kind.items() if isinstance(each, kind)]
    return readers


def may_use_entropy(objects: Iterable[object]) -> bool:
    """Whether any object draws from the operating system, or makes a generator that is seeded by it."""
    makers: list[object] = [os.urandom, random.Random, random.SystemRandom]
    if numpy := sys.modules.get("numpy.random"):
        makers += [
            numpy.default_rng,
            numpy.RandomState,
            numpy.SeedSequence,
            *numpy.BitGenerator.__subclasses__(),
        ]
    identities = {id(each) for each in makers}
    return any(id(each) in identities for each in objects)


def uses_entropy(run: Callable[[], None]) -> bool:
    """Whether the call takes random bytes from the operating system, which leaves no state to compare."""
    used = False

    def watch(frame: FrameType, event: str, called: object) -> None:
        nonlocal used
        if event == "c_call":
            used |= called is os.urandom
        elif event == "call" and frame.f_code is random.Random.seed.__code__:
            used |= frame.f_locals["a"] is None

    if sys.getprofile():  # a thread has one hook, and the user's profiler couldn't be put back
        run()
        return False
    sys.setprofile(watch)  # for this thread alone
    try:
        run()
    finally:
        sys.setprofile(None)
    return used


def _comparable(state: Any) -> object:
    if isinstance(state, dict):
        return {key: _comparable(part) for key, part in state.items()}
    return state.tobytes() if hasattr(state, "tobytes") else state
