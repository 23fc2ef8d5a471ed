"""Compiling, in processes with a cache of their own."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import SIM, process, write

# A function that compiles in a moment, where sim's own take seconds.
TINY = """
from sim.jit import compiled

@compiled
def double(number):
    return 2 * number

print(double(21))
"""


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    write("tiny.py", TINY)


def remarks_of_tiny(setup="", **options):
    command = [sys.executable, "-B", "-c", f"{setup}\nimport tiny"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60, **options)
    assert (done.returncode, done.stdout) == (0, "42\n"), done.stderr
    return done.stderr


def test_a_truncated_cache_is_replaced():
    remarks_of_tiny()
    for pattern, size in ("*.nbi", 0), ("*.nbi", 40), ("*.nbc", 100):
        (file,) = Path("cache").rglob(pattern)
        os.truncate(file, size)
        assert "compiling" in remarks_of_tiny()
        assert remarks_of_tiny() == ""


@pytest.mark.parametrize("pattern", ["*.nbi", "*.nbc"])
def test_a_cache_file_that_can_be_neither_read_nor_replaced(pattern):
    remarks_of_tiny()
    (file,) = Path("cache").rglob(pattern)
    file.unlink()
    file.mkdir()
    assert "NUMBA_CACHE_DIR" in remarks_of_tiny()


@pytest.mark.skipif(os.name != "posix", reason="uses POSIX limits")
def test_a_cache_on_a_full_disk():
    full = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))"
    assert "could not be saved" in remarks_of_tiny(full)


def test_no_writable_cache_folder_on_windows():
    """There tempfile takes a denial for a clash of names, and tries up to two billion others."""
    windows = """
import os, tempfile, types, sim.jit
def denied(*arguments, **options):
    raise PermissionError
tempfile._os = types.SimpleNamespace(**vars(os) | {"name": "nt", "open": denied})
tempfile._O_TMPFILE_WORKS, tempfile.TMP_MAX = False, 2**31 - 1
os.makedirs = lambda path, exist_ok: None
os.mkdir("__pycache__")
"""
    assert "NUMBA_CACHE_DIR" in remarks_of_tiny(windows)


def test_numba_disable_jit_leaves_the_users_own_code_uncompiled():
    check = "import numba, tiny; f = lambda: 0; assert numba.njit(f) is f"
    assert "compiling" in remarks_of_tiny(check, env=os.environ | {"NUMBA_DISABLE_JIT": "1"})


def test_several_first_runs_at_once_even_with_numba_disable_jit():
    lines = [f"run --games 1e5 --seed 1 --format csv --rules {rules}" for rules in ("lab", "exercise")]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    disabled = os.environ | {"NUMBA_DISABLE_JIT": "1"}
    commands = [subprocess.Popen([*SIM, *line.split()], env=disabled, **pipes) for line in lines]
    firsts = [command.communicate() for command in commands]
    assert any("compiling" in err for _, err in firsts)
    for line, (out, _) in zip(lines, firsts, strict=True):
        again = process(line)
        assert (again.out.split(",")[:-3], again.err) == (out.split(",")[:-3], "")


def test_a_function_that_another_process_compiles_is_compiled_once():
    ahead = "from sim import jit\njit.compile_elsewhere(double, 'user')\nprint(double(21))"
    write("tiny.py", TINY.replace("print(double(21))", ""))
    write("user.py", "import pathlib, tiny\ntiny.double(1)\npathlib.Path('used').touch()")
    command = [sys.executable, "-c", f"from tiny import double\n{ahead}"]
    env = os.environ | {"PYTHONPATH": str(Path.cwd()), "NUMBA_DEBUG_CACHE": "1"}
    said = subprocess.run(command, capture_output=True, text=True, timeout=60, env=env).stdout
    assert "data loaded" in said and "data saved" not in said and said.endswith("42\n")
    Path("used").unlink()
    subprocess.run(command, capture_output=True, timeout=60, env=env, check=True)
    assert not Path("used").exists()
