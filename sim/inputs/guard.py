"""Keeping a command from overwriting a file that it read.

Python reports every file that it opens to audit hooks. So readers need no code for this, and the guard also
covers the modules that a user's strategy imports and the data that it opens, whenever it does. Other
processes pass on the names of the files that they read.
"""

import os
import stat
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cache
from importlib.util import source_from_cache
from pathlib import Path
from typing import Any, TypeVar

from sim.errors import InputError

Item = TypeVar("Item")
Result = TypeVar("Result")
Identity = tuple[int, int] | str  # device and inode, which all names of one file share; or else its path


@dataclass
class _Files:
    """Those that one command reads and writes."""

    inputs: set[str] = field(default_factory=set)
    outputs: set[Path] = field(default_factory=set)
    to_replace: dict[Identity, Path] = field(default_factory=dict)
    on_read: Callable[[str], None] | None = None


class _Overwrite(BaseException):
    """An output is also an input. It is no `Exception`, so a strategy that opens the file can't catch it."""


_command: ContextVar[_Files | None] = ContextVar("command", default=None)
_whole_process: list[_Files] = []  # the command, if it has the process to itself


@contextmanager
def guarding_inputs(
    *, all_threads: bool = False, on_read: Callable[[str], None] | None = None
) -> Iterator[None]:
    """Within this block, which is one command or library call, no file that is read may be replaced.

    A library call leaves `all_threads` off, since the program's other threads do work of their own.
    """
    _install_hook()
    token = _command.set(files := _Files(on_read=on_read))
    if all_threads:
        _whole_process.append(files)
    try:
        yield
    except _Overwrite as clash:
        raise InputError(str(clash)) from None
    finally:
        _command.reset(token)
        if all_threads:
            _whole_process.pop()


def declare_outputs(paths: Iterable[Path]) -> None:
    """Refuse the command if it has read any file that it will replace, or as soon as it does."""
    files = _command.get()
    assert files, "Files are saved only under guarding_inputs."
    files.outputs.update(paths)
    _refuse_overwriting(files)


def files_read_by(work: Callable[[Item], Result], item: Item) -> tuple[Result, list[str]]:
    """The result of `work(item)`, and the names of the files that it read, for `note_inputs`."""
    names: list[str] = []
    with guarding_inputs(on_read=names.append):
        return work(item), names


def note_inputs(names: Iterable[str]) -> None:
    """Count these among the files that the command has read."""
    if files := _command.get() or next(reversed(_whole_process), None):
        for name in names:
            _note_input(files, name)


def _note_input(files: _Files, name: str) -> None:
    if name.endswith(".pyc"):  # an import that finds bytecode never opens the source
        with suppress(ValueError):
            name = source_from_cache(name)
    if same := _identity(name):
        name = name if os.path.isabs(name) else str(Path(name).absolute())  # noqa: PTH117
        if files.on_read and name not in files.inputs:
            files.on_read(name)
        files.inputs.add(name)
        if same in files.to_replace and _command.get():  # another thread's reading is refused on saving
            _refuse_overwriting(files)


def _refuse_overwriting(files: _Files) -> None:
    # Every path is looked up afresh, since files may have been replaced and their inodes used again.
    files.to_replace = {same: path for path in files.outputs if (same := _identity(os.path.realpath(path)))}
    for name in list(files.inputs) if files.to_replace else ():
        if (same := _identity(name)) in files.to_replace:
            raise _Overwrite(
                f"Writing would replace {files.to_replace[same]}, which this command reads; write elsewhere."
            )


def _identity(name: str) -> Identity | None:
    """A regular file's device and inode. A terminal or a pipe has none, as writing to it loses nothing."""
    try:
        found = os.stat(name)  # noqa: PTH116 (pathlib is slow, and this runs for every import)
    except (OSError, ValueError):
        return None
    if not stat.S_ISREG(found.st_mode):
        return None
    # On Windows, some network and cloud drives give every file the inode 0.
    return (found.st_dev, found.st_ino) if found.st_ino else os.path.normcase(os.path.realpath(name))


@cache
def _install_hook() -> None:
    sys.addaudithook(_on_audit_event)


def _on_audit_event(event: str, arguments: tuple[Any, ...]) -> None:
    is_reading = event == "sqlite3.connect" or (event == "open" and not arguments[2] & os.O_WRONLY)
    if is_reading and isinstance(arguments[0], str | bytes | os.PathLike):
        note_inputs([os.fsdecode(arguments[0])])
