"""Compiling with Numba, through a cache that is safe to share."""

import atexit
import inspect
import subprocess
import sys
import tempfile
import threading
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, wraps
from pathlib import Path
from types import FunctionType
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event
from numba.core.registry import cpu_target

from sim.feedback import log

Function = TypeVar("Function", bound=Callable[..., Any])

_COMPILED_FOLDERS = "model", "exact", "dealing"
# Wrappers that nothing calls would take a third of the time to compile.
_OPTIONS = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
_compiling = threading.Lock()
_elsewhere: dict[object, subprocess.Popen[bytes]] = {}  # the process that is compiling each function
_COMPILING = "One moment: compiling for this machine. Later runs like this one start at once."
_HOW_TO_KEEP = "To keep the result, set NUMBA_CACHE_DIR to a writable folder."


def compiled(function: Function) -> Function:
    """The function as machine code that runs without the GIL, compiled or loaded when first called.

    It can make no arrays, which spares it counting references to those that it is given.
    """
    variants: dict[object, Any] = {}

    def variant_for(arguments: tuple[Any, ...]) -> Any:
        types = _kind_of(arguments)
        with _compiling:
            if types not in variants:
                with _numba_settings():
                    signature = tuple(map(numba.typeof, arguments))
                    variants[types] = _compile(function, signature).get_overload(signature)
        return variants[types]

    @wraps(function)
    def call(*arguments: Any) -> Any:
        return variant_for(arguments)(*arguments)

    vars(call)["variant_for"] = variant_for
    return cast(Function, call)


def specialised(function: Function, *arguments: Any) -> Function:
    """A compiled function that is quicker to call, as it trusts its arguments to be of these kinds."""
    return cast(Function, vars(function)["variant_for"](arguments))


def _kind_of(value: Any) -> object:
    """All that its Numba type depends on. Numba itself takes far longer to find that of a named tuple."""
    if isinstance(value, np.ndarray):
        flags = value.flags
        return (
            value.dtype,
            value.ndim,
            flags.c_contiguous,
            flags.c_contiguous or flags.f_contiguous,
            flags.writeable,
        )
    return (type(value), *map(_kind_of, value)) if isinstance(value, tuple) else type(value)


def compile_elsewhere(function: Callable[..., Any], *command: str) -> None:
    """If the function has never been compiled, start `python -m command`, which uses it.

    That fills Numba's cache while this process compiles what it needs first.
    """
    original = inspect.unwrap(function)
    with suppress(RuntimeError, OSError), _compiling, _numba_settings():  # with no cache, there is no gain
        folder = Path(numba.njit(cache=True)(original).stats.cache_path)
        if original not in _elsewhere and not any(folder.glob(f"*.{_cached_name(original)}*")):
            quiet = subprocess.DEVNULL
            other = subprocess.Popen(
                [sys.executable, "-Pm", *command], stdin=quiet, stdout=quiet, stderr=quiet
            )
            _elsewhere[original] = other
            atexit.register(other.kill)


def inlined(function: Function) -> Function:
    """A helper that compiled functions may call. It must never meet a NaN."""
    with _compiling, _numba_settings():
        return cast(
            Function,
            numba.njit(forceinline=True, fastmath={"nnan"}, no_cpython_wrapper=True, **_OPTIONS)(function),
        )


def cpu_has(feature: str) -> bool:
    """Whether Numba compiles for a processor with this feature."""
    return f"+{feature}" in machine()[2].split(",")


def _compile(function: Any, signature: tuple[Any, ...]) -> Any:
    # Numba's cache overlooks changes to helpers in other files, and processes that save two variants of
    # one function at once can mix them up. A name of its own for each variant rules out both.
    variant = FunctionType(function.__code__, function.__globals__)
    variant.__qualname__ = f"{_cached_name(function)}{zlib.crc32(repr(signature).encode()):08x}"
    if other := _elsewhere.get(function):
        _say_once(_COMPILING)
        other.wait()
    jit = numba.njit(nogil=True, **_OPTIONS)
    dispatcher = jit(variant)
    with suppress(Exception):  # a damaged cache fails in many ways, and a fault of ours is raised again below
        _compile_through_cache(dispatcher, signature)
        return dispatcher
    if dispatcher.signatures:  # only saving failed
        _say_once(f"The compiled code could not be saved. {_HOW_TO_KEEP}")
        return dispatcher
    dispatcher = jit(variant)
    with event.install_listener("numba:compile", _Announcer(f"One moment: compiling. {_HOW_TO_KEEP}")):
        dispatcher.compile(signature)
    return dispatcher


def _cached_name(function: Any) -> str:
    return f"{function.__qualname__}_{zlib.crc32(repr(machine()).encode(), _sources()):08x}"


def _compile_through_cache(dispatcher: Any, signature: tuple[Any, ...]) -> None:
    dispatcher.enable_caching()
    with event.install_listener("numba:compile", _Announcer(_COMPILING)):
        try:
            dispatcher.compile(signature)
        except Exception:
            if dispatcher.signatures:
                raise
            dispatcher.recompile()  # which empties this variant's cache, so that a damaged one is replaced
            dispatcher.compile(signature)


@contextmanager
def _numba_settings() -> Iterator[None]:
    """Two settings of the whole process, changed only while compiling."""
    before = numba.config.DISABLE_JIT, tempfile.TMP_MAX
    # NUMBA_DISABLE_JIT is for debugging the user's own code. Ours uses vector instructions, and can't run
    # as Python.
    numba.config.DISABLE_JIT = False
    # Numba tries each cache folder with tempfile, which on Windows retries a denied one this many times.
    tempfile.TMP_MAX = 20  # type: ignore[misc]
    try:
        yield
    finally:
        numba.config.DISABLE_JIT, tempfile.TMP_MAX = before  # type: ignore[misc]


class _Announcer(event.Listener):  # type: ignore[misc]
    """Makes a remark when Numba really compiles, but not when it loads from the cache."""

    def __init__(self, remark: str) -> None:
        self.remark = remark

    def on_start(self, _: object) -> None:
        _say_once(self.remark)

    def on_end(self, _: object) -> None:
        pass


@cache
def _say_once(remark: str) -> None:
    log.warning(remark)


@cache
def machine() -> tuple[str, str, str]:
    """The platform, processor and features that Numba compiles for."""
    return cast(tuple[str, str, str], cpu_target.target_context.codegen().magic_tuple())


@cache
def _sources() -> int:
    here = Path(__file__)
    paths = [
        here,
        *(path for folder in _COMPILED_FOLDERS for path in sorted(here.parent.glob(f"{folder}/**/*.py"))),
    ]
    return zlib.crc32(b"".join(path.read_bytes() for path in paths))
