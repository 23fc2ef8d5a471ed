"""Every command as a whole process, with its peak memory."""

import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path

from benchmarks.measuring import SIM, Cost, Rows, process_cost

SIX_DECKS = "--rules gymnasium --set replace=false --set copies=24"

# Each with the status that it should exit with.
SMALL_AND_LARGE = {
    "--help": 0,
    "play": 0,
    "play --hint": 0,
    "run": 0,
    "run --rules casino": 0,
    "solve": 0,
    f"solve {SIX_DECKS} --strategy optimal --dealer optimal": 0,
    "bias": 0,
    "bias --rules casino": 0,
    "compare": 0,
    "compare --rules exercise --dealer class": 0,
    "report": 0,
    "report --rules casino": 0,
    "chart --rules casino": 0,
    "grade stand-at-17": 0,
    "check --wins 112992 --losses 187008": 1,
    "check --counts class.csv": 1,
    f"check {SIX_DECKS} --wins 41000 --ties 9000 --losses 50000": 1,
    f"check {SIX_DECKS} --wins 5 --losses 5": 0,
    "balance": 0,
    "balance --rules casino": 0,
    "count": 0,
    "evening": 0,
}

COUNTERS_AND_VARIANTS = {
    "indices": 0,
    "indices --count ko --set copies=8 --set surrender=late": 0,
    "indices --rules pontoon": 0,
    "chart --count hi-lo-18": 0,
    "chart --count hi-lo-18 --plot card.pdf": 0,
    "solve --seen 5,5,10x12": 0,
    "chart --seen 5x20,10x60": 0,
    "count --set dealer_peeks=false --spread 25-300 --bankroll 20k": 0,
    "count --set penetration=60%..85% --plot cut.png": 0,
    "evening --count hi-lo-18 --bet kelly --spread 10-300 --bankroll 20k": 0,
    "run --rules pontoon": 0,
    "run --rules double-exposure": 0,
    "run --rules easy21": 0,
    "balance --rules pontoon": 0,
    "report --rules double-exposure": 0,
}

TENFOLD = {
    "run --rules exercise --strategy optimal": 0,
    "run --rules exercise --strategy optimal --set target=210 --dealer stand-at-206": 0,
    "run --rules exercise --strategy optimal --set target=1000": 0,
    "play --hint --rules lab --set target=45": 0,
    "run --rules lab": 0,
    "run --rules lab --set copies=40": 0,
    "run --rules lab --set copies=40 --set target=210 --strategy stand-at-206": 0,
    "run --rules lab --games 100M": 0,
    "solve --rules lab --set copies=4..28": 0,
    "solve --rules lab --set copies=4..253": 0,
    "compare --rules exercise --set target=1000": 0,
    "report --rules exercise --set target=210 --strategy stand-at-206 --dealer stand-at-206": 0,
    "run --rules exercise --set target=250..319 --dealer chase --strategy random --games 1k": 0,
    "solve --set target=1..1000 --set copies=1..1000": 2,
    "solve --rules exercise --set target=500 --strategy every_card.py": 2,
}


def whole_processes() -> Rows:
    yield from _measured(SMALL_AND_LARGE, with_first_run=True)


def counters_and_variants() -> Rows:
    yield from _measured(COUNTERS_AND_VARIANTS, with_first_run=False)


def growth() -> Rows:
    yield from _measured(TENFOLD, with_first_run=False)


def _write_a_class(folder: Path) -> None:
    """A hundred dealers, and a hundred rows of counts."""
    moves = "total < {}", "total < max(player_total, {})", "total <= min(player_total, {})"
    Path(folder, "class").mkdir()
    for number in range(100):
        code = f"def deal(total, player_total): return {moves[number % 3].format(12 + number % 8)}"
        Path(folder, "class", f"{number}.py").write_text(code)
    rows = (f"{number},{wins},{100_000 - wins}\n" for number, wins in enumerate(range(37_000, 47_000, 100)))
    Path(folder, "class.csv").write_text(f"name,wins,losses\n{''.join(rows)}")


def _measured(lines: Mapping[str, int], with_first_run: bool) -> Rows:
    yield ["command", "seconds", "peak MB", "× `import numba`"]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "every_card.py").write_text("def every_card(cards, target): return sum(cards) < target")
        _write_a_class(Path(folder))

        def row(name: str, costs: list[Cost]) -> list[str]:
            best = min(costs)
            return [name, f"{best.seconds:.2f}", f"{best.megabytes:.0f}", f"{best.seconds / yardstick:.1f}"]

        yardstick = min(
            process_cost([sys.executable, "-c", "import numba"], folder) for _ in range(7)
        ).seconds
        if with_first_run:
            for command in "run", "count", "report":
                caches = (f"{folder}/{command}{number}" for number in range(2))
                firsts = [process_cost([*SIM, command], folder, NUMBA_CACHE_DIR=each) for each in caches]
                yield row(f"`sim {command}`, the first time", firsts)
        for line, status in lines.items():
            costs: list[Cost] = []
            while len(costs) < 5 and sum(cost.seconds for cost in costs) < 4:
                costs.append(process_cost([*SIM, *line.split()], folder, status))
            name = f"`sim {line}`".replace(SIX_DECKS, "SIX_DECKS") + " (refused)" * (status == 2)
            yield row(name, costs)
