"""Running a user's Python file to get a function from it."""

import inspect
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType

from sim import limits
from sim.errors import InputError, unknown
from sim.inputs.files import read_bytes
from sim.policy.strategy import Decide
from sim.policy.timeouts import TimeLimitError, time_limit
from sim.policy.tracebacks import error_and_line
from sim.prose import listed

TO_AUDIT = "check it with sim audit, which plays against a program as a person would"


def file_and_function(source: str) -> tuple[Path, str | None] | None:
    """From `mine.py` or `mine.py:function`. None unless it names a Python file."""
    match = re.fullmatch(r"(.+\.py)(?::(.*))?", source, re.IGNORECASE)
    return (Path(match[1]), match[2]) if match else None


def function_in(path: Path, name: str | None, is_timed: bool = True) -> Decide:
    """The function of that name, or else the file's only public one."""
    module = _run(path, limits.FILE_SECONDS if is_timed else None)
    public: dict[str, Decide] = {
        key: value
        for key, value in vars(module).items()
        if inspect.isfunction(inspect.unwrap(value) if callable(value) else value)
        and value.__module__ == module.__name__
        and not key.startswith("_")
    }
    function: Decide | None = getattr(module, name, None) if name else None
    if function is not None and (callable(function) or hasattr(function, "predict")):
        return function
    if not public:
        raise InputError(
            f"{path} defines no public function; add one, such as def mine(total): return total < 17."
        )
    if name:
        raise InputError(f"{path}: {unknown('function', name, public)}")
    if len(public) > 1:
        raise InputError(f"{path} defines {listed(public)}; name one, as in {path}:{next(iter(public))}.")
    return next(iter(public.values()))


def _run(path: Path, seconds: float | None) -> ModuleType:
    source = read_bytes(path)
    # A private name, since the file may well be called strategies.py or random.py.
    module = sys.modules["_sim_user_file"] = ModuleType("_sim_user_file")
    module.__file__ = str(path)
    with _importing_from(path.resolve().parent):
        try:
            with time_limit(seconds):
                exec(compile(source, str(path), "exec"), vars(module))
        except TimeLimitError:
            raise InputError(
                f"{path} was still loading after {seconds} seconds; look for an endless loop, "
                'or put slow work under if __name__ == "__main__".'
            ) from None
        except (Exception, SystemExit) as error:
            mend = f"if it asks for input, {TO_AUDIT}" if isinstance(error, EOFError) else "fix that line"
            raise InputError(f"Loading {path} raised {error_and_line(error)}; {mend}.") from None
    return module


@contextmanager
def _importing_from(folder: Path) -> Iterator[None]:
    """Let the file import its neighbours as a script would, and then unload them.

    Another strategy file may have different neighbours of the same names.
    """
    loaded = set(sys.modules)
    sys.path.insert(0, str(folder))
    try:
        yield
    finally:
        neighbours = [name for name in set(sys.modules) - loaded if _is_in(folder, name)]
        sys.path.remove(str(folder))
        for name in neighbours:
            del sys.modules[name]


def _is_in(folder: Path, module_name: str) -> bool:
    spec, top = getattr(sys.modules[module_name], "__spec__", None), folder / module_name.partition(".")[0]
    if not isinstance(spec, ModuleSpec):
        return False
    # A folder with no __init__.py has no origin.
    places = [spec.origin] if spec.origin else spec.submodule_search_locations or []
    return any(place == top.with_suffix(".py") or place.is_relative_to(top) for place in map(Path, places))
