"""Finding the random number generators that a user's function can reach, and seeding the global ones.

NumPy's and PyTorch's are looked for only if those are already imported.
"""

import gc
import os
import pickle
import random
import sys
from collections import deque
from collections.abc import Callable, Iterator
from functools import partial
from types import CodeType, FunctionType, ModuleType
from typing import Any

ReadState = Callable[[], object]

_MOST_OBJECTS = 20_000
_LARGEST_CONTAINER = 2_000  # a larger one is data, such as a Q-table
# Their own globals hold nothing of the user's.
_LIBRARIES = {*sys.stdlib_module_names, "sim", "numpy", "pandas", "scipy", "torch", "numba"}
_LIBRARIES -= {"secrets", "uuid"}  # which lead to the operating system's generator


def generators_of(function: object) -> tuple[list[ReadState], bool]:
    """A function to read each generator's state, global ones too; and whether the system's may be used."""
    readers: list[ReadState] = [random.getstate]
    kinds: dict[type, Callable[[Any], object]] = {random.Random: random.Random.getstate}
    makers: list[object] = [os.urandom, random.Random, random.SystemRandom]
    objects = _reachable(function)
    if numpy := sys.modules.get("numpy.random"):
        readers.append(lambda: pickle.dumps(numpy.get_state(legacy=False)))
        # A Generator's state is in its BitGenerator, which is among the objects too.
        kinds |= dict.fromkeys([numpy.RandomState, numpy.BitGenerator, numpy.SeedSequence], pickle.dumps)
        makers += [
            numpy.default_rng,
            numpy.RandomState,
            numpy.SeedSequence,
            *numpy.BitGenerator.__subclasses__(),
        ]
    if (torch := sys.modules.get("torch")) and hasattr(torch, "default_generator"):
        kinds[torch.Generator] = lambda each: each.get_state().tolist()
        objects |= {id(each): each for each in (torch.default_generator, *torch.cuda.default_generators)}
    for kind, read in kinds.items():
        readers += [partial(read, each) for each in objects.values() if issubclass(type(each), kind)]
    return readers, any(id(each) in objects for each in makers)


def saved_generators() -> Callable[[], None]:
    """A function that puts the global generators of `random` and NumPy back as they are now."""
    import numpy as np

    pythons, numpys = random.getstate(), np.random.get_state(legacy=False)

    def restore() -> None:
        random.setstate(pythons)
        np.random.set_state(numpys)

    return restore


def seed_generators(seed: str) -> None:
    import numpy as np

    random.seed(seed)
    np.random.seed([random.getrandbits(32) for _ in range(4)])


def _reachable(function: object) -> dict[int, object]:
    """The objects that a function can reach, by id, found breadth first without running the user's code."""
    found, queue = dict[int, object](), deque([function])
    while queue and len(found) < _MOST_OBJECTS:
        if id(thing := queue.popleft()) not in found:
            found[id(thing)] = thing
            held = _held_by(thing)
            queue += held if len(held) <= _LARGEST_CONTAINER else ()
    return found


def _held_by(thing: Any) -> list[object]:
    """The objects that `thing` refers to. Of a function's globals, only those that its code names."""
    if type(thing) is FunctionType:
        held: list[object] = [thing.__closure__, thing.__defaults__, thing.__kwdefaults__, vars(thing)]
        return held if _is_from_a_library(thing.__globals__.get("__name__")) else held + _named_by(thing)
    is_library_class = issubclass(type(thing), type) and _is_from_a_library(thing.__module__)
    return [] if is_library_class or issubclass(type(thing), ModuleType) else gc.get_referents(thing)


def _named_by(function: FunctionType) -> list[Any]:
    names, found = set(_names_in(function.__code__)), dict[int, object]()
    namespaces = [function.__globals__, sys.modules]  # the second has what it imports as it runs
    for namespace in namespaces:  # which grows as modules are found
        for each in (namespace[name] for name in names if name in namespace):
            if type(each) is ModuleType and id(each) not in found:
                namespaces.append(vars(each))
            found[id(each)] = each
    return list(found.values())


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)


def _is_from_a_library(module: object) -> bool:
    return str(module).partition(".")[0] in _LIBRARIES
