"""Finding the parameters that a caller still has to give a function, method, partial or decorated function.

`inspect.signature` alone would mislead: it shows a keyword that a partial has bound as an ordinary default,
and shows the parameters of a decorated function even where the decorator takes others.
"""

import inspect
from collections.abc import Callable
from functools import partial
from inspect import Parameter
from types import FunctionType, MethodType

_POSITIONAL = Parameter.POSITIONAL_ONLY, Parameter.POSITIONAL_OR_KEYWORD
VARIADIC = Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD


def open_parameters(function: Callable[..., object]) -> list[Parameter]:
    """The parameters that aren't bound yet. Raises TypeError or ValueError if they can't be read."""
    if isinstance(function, MethodType):
        return _without_first(1, open_parameters(function.__func__))
    if isinstance(function, partial):
        unbound = _without_first(len(function.args), open_parameters(function.func))
        return [each for each in unbound if each.name not in function.keywords]
    wrapped = getattr(function, "__wrapped__", None)
    if not callable(wrapped):
        return _declared(function)
    try:
        outer = _declared(function)
    except ValueError:  # a decorator written in C, such as lru_cache
        return open_parameters(wrapped)
    passes_on = any(each.kind in VARIADIC for each in outer)
    return _passed_through(outer, open_parameters(wrapped)) if passes_on else outer


def _declared(function: Callable[..., object]) -> list[Parameter]:
    if not isinstance(function, FunctionType | type) and not hasattr(function, "__signature__"):
        call = getattr(function, "__call__", None)  # noqa: B004
        if isinstance(call, MethodType | partial):
            return open_parameters(call)
    return list(inspect.signature(function, follow_wrapped=False).parameters.values())


def _passed_through(outer: list[Parameter], inner: list[Parameter]) -> list[Parameter]:
    """A decorator's own parameters, then those that its *args or **kwargs stand for."""
    own = {each.name: each for each in outer if each.kind not in VARIADIC}
    kinds = {each.kind for each in outer}
    if Parameter.VAR_POSITIONAL in kinds:
        inner = _without_first(sum(each.kind in _POSITIONAL for each in outer), inner)
    parameters = [*own.values(), *(each for each in inner if each.name not in own)]
    if Parameter.VAR_KEYWORD in kinds:
        return parameters
    return [
        each.replace(kind=each.POSITIONAL_ONLY) if each.kind in _POSITIONAL else each for each in parameters
    ]


def _without_first(count: int, parameters: list[Parameter]) -> list[Parameter]:
    bound = [each.name for each in parameters if each.kind in _POSITIONAL][:count]
    return [each for each in parameters if each.name not in bound]
