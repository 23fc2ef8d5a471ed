"""What an audit adds to the cost of starting Java, and how long programs that hang hold it up."""

import resource
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks.measuring import SIM, Rows
from sim.inputs.sampling import usable_cores

STUDENTS, GAMES = 2, 300
PROGRAM = Path(__file__).parents[1] / "tests" / "audit" / "java"
HANGS = {"spins": "while (true) {}", "sleeps": "Thread.sleep(1000000);"}


def against_bare_java() -> Rows:
    yield [
        f"{STUDENTS} programs, {GAMES} games each",
        "seconds",
        "processor seconds",
        "× bare Java, by processor",
    ]
    if not shutil.which("javac"):
        return
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for number in range(STUDENTS):
            shutil.copytree(PROGRAM, folder / "correct" / str(number))
            for name, body in HANGS.items():
                (folder / name).mkdir(exist_ok=True)
                code = f"class Game {{ public static void main(String[] a) throws Exception {{ {body} }} }}"
                (folder / name / f"{number}.java").write_text(code)
        subprocess.run(
            ["javac", "-encoding", "UTF-8", "-d", "bare", *PROGRAM.iterdir()], cwd=folder, check=True
        )

        def one_game(_: int) -> None:
            command = ["java", "-cp", "bare", "edu.nyu.cs.Blackjack"]
            subprocess.run(command, cwd=folder, input=b"stand\n", capture_output=True, check=True)

        def bare() -> None:
            with ThreadPoolExecutor(usable_cores()) as pool:
                list(pool.map(one_game, range(STUDENTS * GAMES)))

        def audit(name: str, games: int = GAMES) -> None:
            command = [*SIM, "audit", name, "--rules", "exercise", "--games", str(games)]
            status = subprocess.run(command, cwd=folder, capture_output=True).returncode
            assert status == (name in HANGS), name

        audit("correct", games=5)  # which compiles the solver, if that is due
        costs = {
            "Java alone, compiled already and answered at once": _cost(bare),
            "`sim audit`": _cost(lambda: audit("correct")),
            "`sim audit`, all in endless loops": _cost(lambda: audit("spins")),
            "`sim audit`, all asleep": _cost(lambda: audit("sleeps")),
        }
    floor = next(iter(costs.values()))[1]
    for name, (seconds, processor) in costs.items():
        yield [name, f"{seconds:.1f}", f"{processor:.1f}", f"{processor / floor:.2f}"]


def _cost(work: Callable[[], None]) -> tuple[float, float]:
    """Seconds on the clock, and of the processor time of the processes that it starts."""

    def now() -> tuple[float, float]:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.perf_counter(), usage.ru_utime + usage.ru_stime

    before = now()
    work()
    after = now()
    return after[0] - before[0], after[1] - before[1]
