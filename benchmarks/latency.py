"""Library calls in a process that has already loaded the compiled code."""

from collections.abc import Callable
from statistics import median

import sim
from benchmarks.measuring import Rows, seconds

ONE_DECK = {"replace": False, "copies": 4, "natural_priority": "both", "natural_pays": 1.5}

CALLS: dict[str, Callable[[], object]] = {
    "simulate 1,000 games of each of the two games": lambda: sim.simulate(games=1000),
    "the same, with a new lambda each time": lambda: sim.simulate(lambda total: total < 17, games=1000),
    "solve `lab`": lambda: sim.solve(rules="lab"),
    "solve `lab`, `optimal`": lambda: sim.solve("optimal", "lab"),
    "solve one standard deck, `optimal`": lambda: sim.solve("optimal", "gymnasium", set=ONE_DECK),
    "solve eight decks, `optimal`": lambda: sim.solve("optimal", "gymnasium", set=ONE_DECK | {"copies": 32}),
}


def library_calls() -> Rows:
    yield ["call", "median ms", "best ms"]
    for name, call in CALLS.items():
        call()
        times = [1000 * seconds(call) for _ in range(31)]
        yield [name, f"{median(times):.1f}", f"{min(times):.1f}"]
