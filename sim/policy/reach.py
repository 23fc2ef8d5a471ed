"""The objects that a function can reach, found without running any of the user's code."""

import gc
import sys
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from types import CodeType, FrameType, FunctionType, ModuleType

_MOST_STEPS = 50_000
_STEPS_A_TURN = 50
_LEAVES = frozenset({int, float, bool, str, bytes, type(None), CodeType, FrameType})

# Their code is vast, and its own globals hold nothing of the user's. The objects that they make are searched.
_LIBRARIES = (sys.stdlib_module_names - {"secrets", "uuid"}) | {
    "sim",
    "numpy",
    "pandas",
    "scipy",
    "torch",
    "numba",
}


def reachable(function: object) -> list[object]:
    """Breadth first, and a part of each container at a time, so that a large Q-table hides nothing."""
    found: dict[int, object] = {}
    search = _Search()
    queue: deque[Iterator[object]] = deque([iter([function])])
    steps = 0
    while queue and steps < _MOST_STEPS:
        children = queue.popleft()
        part = list(islice(children, _STEPS_A_TURN))
        steps += len(part)
        for each in part:
            if type(each) not in _LEAVES and id(each) not in found:
                found[id(each)] = each
                if held := search.held_by(each):
                    queue.append(iter(held))
        if len(part) == _STEPS_A_TURN:
            queue.append(children)
    return list(found.values())


class _Search:
    """Of a module, only what some code names is followed, whichever of the two is found first."""

    def __init__(self) -> None:
        self.names: set[str] = set()
        self.modules: list[Mapping[str, object]] = []

    def held_by(self, thing: object) -> list[object]:
        kind = type(thing)
        if type(thing) is FunctionType:
            return self._held_by_function(thing)
        if issubclass(kind, ModuleType):
            self.modules.append(namespace := object.__getattribute__(thing, "__dict__"))
            return _named(namespace, self.names)
        if issubclass(kind, type) and _is_a_library(getattr(thing, "__module__", None)):
            return []
        return gc.get_referents(thing)

    def _held_by_function(self, function: FunctionType) -> list[object]:
        held: list[object] = [
            function.__closure__,
            function.__defaults__,
            function.__kwdefaults__,
            vars(function),
        ]
        if _is_a_library(function.__globals__.get("__name__")):
            return held
        names = set(_names_in(function.__code__))
        new = names - self.names
        self.names |= new
        held += _named(function.__globals__, names)
        held += _named(sys.modules, new)  # what it imports as it runs
        return held + [each for module in self.modules for each in _named(module, new)]


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)
        elif isinstance(constant, str):  # as getattr takes
            yield constant


def _named(namespace: Mapping[str, object], names: Iterable[str]) -> list[object]:
    return [namespace.get(name) for name in names if name in namespace]


def _is_a_library(module: object) -> bool:
    return isinstance(module, str) and module.partition(".")[0] in _LIBRARIES
