import gc
import io
import json
import os
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, Phase, is_hypothesis_test, settings

from sim import cache, parallel
from sim.cli.app import run_command

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
    phases=[Phase.explicit, Phase.generate],  # shrinking a failed game can take an hour
)
settings.load_profile("seeded")

# As the command does.
gc.set_threshold(500_000)
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or each process that a test starts would parse all of sim
# Other tests keep the cores busy. A process that a test starts still shares its work.
parallel.usable_cores = lambda: 1
# Tests ask about the same games again and again. A process that a test starts keeps the usual bound.
USUAL_BYTES, cache.MOST_BYTES = cache.MOST_BYTES, 6 * cache.MOST_BYTES

ROOT = Path(__file__).parents[1]
DATA = ROOT / "tests" / "data"
SIM = [sys.executable, "-m", "sim"]


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def rows(self):
        return json.loads(self.out)

    def refusal(self):
        """The one sentence with which bad input was refused."""
        lines = [line for line in self.err.splitlines() if "compiling" not in line]
        assert (self.status, self.out, len(lines)) == (2, "", 1), self
        return lines[0]


@pytest.fixture(scope="session", autouse=True)
def no_second_compiler():
    from sim.dealing import first_run  # which loads NumPy, and so must come after the settings above

    first_run.usable_cores = lambda: 1


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("SIM_TRACEBACK", raising=False)


@pytest.fixture
def nothing_solved(monkeypatch):
    """Starts with no game solved, and leaves what other tests have solved as it is."""
    monkeypatch.setattr(cache, "_entries", {})
    monkeypatch.setattr(cache, "MOST_BYTES", USUAL_BYTES)


@pytest.fixture(autouse=True)
def drawn_games_push_out_no_others(request):
    if is_hypothesis_test(request.function):
        request.getfixturevalue("nothing_solved")


@pytest.fixture
def no_pixels(monkeypatch):
    """For tests of a report's words. Its plots are still made, but Matplotlib doesn't paint them."""
    monkeypatch.setattr("sim.reports.plots.canvas.picture_of", lambda figure, file_format: b"a picture")


@pytest.fixture
def cli(capsys, monkeypatch):
    """Runs a command line in this process. The first argument is split at spaces; the others aren't."""

    def call(line, *more, typed=""):
        monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
        capsys.readouterr()
        status = run_command([*line.split(), *map(str, more)])
        return Outcome(status, *capsys.readouterr())

    return call


def process(line, *more, typed="", **options):
    """Runs a command line as a process of its own."""
    command = [*SIM, *line.split(), *map(str, more)]
    done = subprocess.run(command, input=typed, capture_output=True, text=True, timeout=120, **options)
    return Outcome(done.returncode, done.stdout, done.stderr)


def write(name, text):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text, encoding="utf-8")
    return name
