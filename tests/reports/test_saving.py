import errno
import os
import tempfile
from pathlib import Path
from types import SimpleNamespace

import pytest
from conftest import write

from sim.errors import InputError
from sim.inputs.guard import guarding_inputs
from sim.reports import saving


@pytest.fixture(autouse=True)
def within_a_command():
    with guarding_inputs():
        yield


def contents(folder):
    with guarding_inputs():  # so that these reads aren't those of the command under test
        files = [path for path in Path(folder).rglob("*") if path.is_file()]
        return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def test_a_report_replaces_an_earlier_ones_files_and_nothing_else():
    folder = Path("out")
    saving.save_folder(folder, {"index.html": b"old", "charts/gone.png": b"old"})
    write("out/charts/mine.png", "mine")
    saving.save_folder(folder, {"index.html": b"new", "charts/new.png": b"new"})
    assert (
        contents(folder).items()
        >= {"index.html": b"new", "charts/new.png": b"new", "charts/mine.png": b"mine"}.items()
    )
    assert len(contents(folder)) == 4


@pytest.mark.parametrize("failure", [KeyboardInterrupt, OSError])
@pytest.mark.parametrize("step", range(6))
def test_a_failure_at_any_step_leaves_the_earlier_report_whole(step, failure, monkeypatch):
    saving.save_folder(Path("out"), {"index.html": b"old", "charts/a.png": b"old"})
    earlier, replace, calls = contents("out"), Path.replace, iter(range(99))

    def failing(source, target):
        if next(calls) == step:
            raise failure
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", failing)
    with pytest.raises(failure):
        saving.save_folder(Path("out"), {"index.html": b"new", "charts/b.png": b"new"})
    assert contents("out") == earlier


def test_a_folder_named_through_a_missing_one_is_checked_as_itself():
    write("index.html", "mine")
    with pytest.raises(InputError, match="not from an earlier report"):
        saving.save_folder(Path("missing/.."), {"index.html": b"new"})
    assert contents(".") == {"index.html": b"mine"}


@pytest.mark.parametrize(
    "check", [lambda: saving.check_file(Path("odds.csv")), lambda: saving.check_folder(Path("out"), ["a"])]
)
def test_a_folder_that_windows_denies_is_refused_at_the_first_try(check, monkeypatch):
    tries = []

    def denied(path, *_, **__):
        tries.append(path)
        raise PermissionError(errno.EACCES, "Access is denied")

    with monkeypatch.context() as windows:
        windows.setattr(os, "open", denied)
        windows.setattr(os, "mkdir", denied)
        windows.setattr(tempfile, "_os", SimpleNamespace(**vars(os) | {"name": "nt"}))
        with pytest.raises(InputError, match="Access is denied"):
            check()
    assert len(tries) == 1


@pytest.mark.parametrize(
    "write_it",
    [
        lambda: saving.check_file(Path("out/marks.csv")),
        lambda: saving.save_file(Path("out/marks.csv"), b"new"),
        lambda: saving.check_folder(Path("out"), ["marks.csv"]),
        lambda: saving.save_folder(Path("out"), {"marks.csv": b"new"}),
    ],
)
def test_a_file_that_is_open_in_excel_is_refused(write_it, monkeypatch):
    saving.save_folder(Path("out"), {"marks.csv": b"old"})
    earlier, in_use = contents("out"), PermissionError(errno.EACCES, "It is being used by another process")
    in_use.winerror = 32

    def as_on_windows(source, target):
        if "marks.csv" in (source.name, target.name):
            raise in_use

    monkeypatch.setattr(Path, "rename", as_on_windows)
    monkeypatch.setattr(Path, "replace", as_on_windows)
    with pytest.raises(InputError, match=r"marks\.csv is open in another program; close it"):
        write_it()
    assert contents("out") == earlier


def test_a_name_that_windows_forbids_is_refused_before_the_work(monkeypatch):
    def as_on_windows(path, *_):
        raise OSError(errno.EINVAL, "Invalid argument", str(path))

    monkeypatch.setattr(Path, "open", as_on_windows)
    with pytest.raises(InputError, match=r"Can't write to what\?\.csv \(Invalid argument\)"):
        saving.check_file(Path("what?.csv"))
    assert not list(Path().iterdir())


def test_files_are_never_made_in_a_private_folder(monkeypatch):
    """On Windows they would keep its permissions when they are moved out."""
    modes, mkdir = set(), os.mkdir
    monkeypatch.setattr(os, "mkdir", lambda path, mode=0o777: (modes.add(mode), mkdir(path, mode)))
    saving.save_file(Path("odds.csv"), b"new")
    saving.save_folder(Path("out"), {"charts/a.png": b"new"})
    assert modes == {0o777}
    assert sorted(path.name for path in Path().rglob("*")) == [
        ".sim-report",
        "a.png",
        "charts",
        "odds.csv",
        "out",
    ]
