"""Who handed in what: from the paths that were given to one submission for each student."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from glob import glob
from pathlib import Path
from typing import NamedTuple

from sim import limits
from sim.errors import InputError
from sim.feedback import log
from sim.planning.folders import natural_order
from sim.prose import counted, listed
from sim.reports.saving import MANIFEST

SUFFIXES = ".java", ".py"


class Submission(NamedTuple):
    name: str
    path: Path | None  # a file or a folder. None for a command that is run where the user is


def submissions_in(paths: Sequence[str], command: str | None) -> list[Submission]:
    if command is not None and not command.strip():
        raise InputError("The command is empty; give the line that starts the program.")
    if not paths:
        if not command:
            raise InputError("There is nothing to audit; give a program, a folder of them, or --command.")
        return [Submission(command, None)]
    found = [each for given in paths for path in _expanded(given) for each in _students(path, bool(command))]
    found = list({path.resolve(): path for path in found}.values())
    if len(found) > limits.ENTRIES:
        raise InputError(
            f"There are more than the limit of {limits.ENTRIES:,} programs; audit fewer at once."
        )
    names = [Path(os.path.abspath(path)).name for path in found]  # noqa: PTH100 (a link keeps its own name)
    uses = Counter(names)
    return [
        Submission(name if uses[name] == 1 else path.as_posix(), path)
        for name, path in zip(names, found, strict=True)
    ]


def files_in(folder: Path) -> Iterator[Path]:
    """One student's own files, without what editors, Git and virtual environments keep there."""
    for parent, folders, files in os.walk(folder):
        folders[:] = sorted(name for name in folders if not _is_clutter(Path(parent, name)))
        yield from (path for name in sorted(files) if (path := Path(parent, name)).is_file())


def is_source(path: Path) -> bool:
    return path.suffix.lower() in SUFFIXES and not path.name.startswith(".")


def _expanded(given: str) -> list[Path]:
    """Windows leaves patterns such as *.java to the program."""
    if not (matches := [given] if os.path.exists(given) else glob(given)):  # noqa: PTH110, PTH207
        raise InputError(f"There is no file or folder {given!r}; check the path.")
    return [Path(each) for each in sorted(matches, key=natural_order)]


def _students(path: Path, has_command: bool) -> list[Path]:
    if not path.is_dir():
        if has_command:
            raise InputError(
                f"--command is run in a folder, and {path} is a file; give its folder, or no --command."
            )
        if not is_source(path):
            raise InputError(f"{path} is not a .java or .py file; start any other program with --command.")
        return [path]
    try:
        inside = [each for each in path.iterdir() if not _is_clutter(each)]
    except OSError as error:
        raise InputError(f"Can't read {path} ({error.strerror}); check the path.") from None
    folders = [each for each in inside if each.is_dir()]
    if path / "src" in folders or (has_command and not folders):  # one student's project
        return [path]
    students = folders if has_command else [each for each in inside if each in folders or is_source(each)]
    if not students:
        raise InputError(f"{path} holds no .java file, .py file or subfolder; check the path.")
    if others := sorted(each.name for each in inside if each not in students):
        audited = "subfolders" if has_command else ".java files, .py files and subfolders"
        log.warning(
            f"Passed over {counted(len(others), 'file')} in {path}: {listed(others):.300}. "
            f"Only {audited} are audited, so unpack any archive first."
        )
    return sorted(students, key=lambda each: natural_order(each.name))


def _is_clutter(path: Path) -> bool:
    is_generated = any(os.path.exists(path / name) for name in (MANIFEST, "pyvenv.cfg"))  # noqa: PTH110
    return is_generated or path.name.startswith(".") or path.name in ("__pycache__", "__MACOSX")
