"""Writing files whole or not at all, and never over a file that the command read."""

import os
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from sim.errors import InputError
from sim.inputs.guard import declare_outputs

MANIFEST = ".sim-report"  # lists the files that a report wrote, and that the next may replace
_SHARING_VIOLATION = 32  # Windows' number for the error


def check_file(path: Path) -> None:
    """Refuse a path that can't be written, before any work is done for it."""
    with _refusing(path):
        declare_outputs([path])
        if real_path(path).is_dir():
            raise InputError(f"{path} is a folder; name a file.")
        if real_path(path).exists() and not os.access(real_path(path), os.W_OK):
            raise InputError(f"{path} is read-only; choose another path.")
        if not _is_device(path):
            _refuse_if_in_use(path)
            with _staged({real_path(path).name: b""}, real_path(path).parent):
                pass  # a trial of the folder, and of the name: Windows takes none with ? or * in it


def save_file(path: Path, data: bytes) -> None:
    declare_outputs([path])
    with _naming(path):
        if _is_device(path):
            path.write_bytes(data)
            return
        _refuse_if_in_use(path)
        path = real_path(path)
        with _staged({path.name: data}, path.parent) as stage:
            with suppress(FileNotFoundError):
                shutil.copymode(path, stage / path.name)
            (stage / path.name).replace(path)


def check_folder(folder: Path, names: list[str], subfolders: Iterable[str] = ()) -> None:
    """Refuse a folder that can't be written, or in which a report would overwrite someone else's file."""
    with _refusing(folder):
        earlier = _earlier_files(real_path(folder))
        declare_outputs(folder / name for name in (*earlier, *names))
        for name in names:
            path = real_path(folder) / name
            if os.path.lexists(path) and not (name in earlier and path.is_file()):
                raise InputError(
                    f"{folder / name} is not from an earlier report; move it, or choose another folder."
                )
        for name in earlier:
            _refuse_if_in_use(folder / name)
        for parent in [real_path(folder) / name for name in ("", *subfolders)]:
            nearest = next(path for path in (parent, *parent.parents) if os.path.lexists(path))
            _new_folder_in(nearest).rmdir()


def save_folder(folder: Path, files: Mapping[str, bytes]) -> None:
    """Replace the earlier report's files with these, or else leave it whole."""
    check_folder(folder, list(files))
    files = {**files, MANIFEST: "\n".join(files).encode()}
    with _naming(folder):
        folder = real_path(folder)
        folder.mkdir(parents=True, exist_ok=True)
        with _staged({f"new/{name}": data for name, data in files.items()}, folder) as stage:
            outgoing = [name for name in (*_earlier_files(folder), MANIFEST) if (folder / name).is_file()]
            moves = [(folder / name, stage / "old" / name) for name in outgoing]
            _move_all(moves + [(stage / "new" / name, folder / name) for name in files])


def real_path(path: Path) -> Path:
    """The path without links or `..`. Unlike `Path.resolve`, this takes a loop of links on any Python."""
    return Path(os.path.realpath(path))


def _refuse_if_in_use(path: Path) -> None:
    """Windows can't replace a file that is open, in Excel say. Renaming it to its own name finds that out."""
    try:
        real_path(path).rename(real_path(path))
    except OSError as error:
        if getattr(error, "winerror", None) == _SHARING_VIOLATION:
            raise InputError(f"{path} is open in another program; close it, or write elsewhere.") from None


def _move_all(moves: list[tuple[Path, Path]]) -> None:
    """Rename each source to its target, and undo them all if one fails."""
    begun = []
    try:
        for source, target in moves:
            begun.append((source, target))
            target.parent.mkdir(parents=True, exist_ok=True)
            source.replace(target)
    except BaseException:
        for source, target in reversed(begun):
            if not source.exists():
                target.replace(source)
        raise


def _earlier_files(folder: Path) -> list[str]:
    if not (folder / MANIFEST).is_file():
        return []
    names = dict.fromkeys((folder / MANIFEST).read_text("utf-8", "replace").splitlines())
    return [name for name in names if name != MANIFEST and ".." not in name and not Path(name).anchor]


@contextmanager
def _staged(files: Mapping[str, bytes], beside: Path) -> Iterator[Path]:
    """A temporary folder that holds the files, on the disk from which they can be renamed into place."""
    stage = _new_folder_in(beside)
    try:
        for name, data in files.items():
            path = stage / name
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())  # some file systems report a full disk only now
        yield stage
    finally:
        shutil.rmtree(stage, ignore_errors=True)


def _new_folder_in(parent: Path) -> Path:
    # Not by tempfile. On Windows that retries a denied folder for hours, and files made in its folders
    # stay readable by their owner alone after they are moved out.
    folder = parent / f".sim-{os.urandom(8).hex()}"
    folder.mkdir()
    return folder


def _is_device(path: Path) -> bool:
    """Whether the path is a device or a pipe, such as /dev/stdout, which is written to and never replaced."""
    is_stream = path.absolute().parts[1:2] == ("dev",) and path.is_symlink()
    return path.exists() and (is_stream or not path.is_file())


@contextmanager
def _refusing(path: Path) -> Iterator[None]:
    """Turn a failure to reach the path into an `InputError`."""
    try:
        yield
    except OSError as error:
        raise InputError(f"Can't write to {path} ({error.strerror}); choose another path.") from None
    except InputError:
        raise
    except ValueError:
        raise InputError(f"{str(path)!r} is not a possible path; choose another.") from None


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    """Have a failure name the user's path, and not the temporary folder's."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
