"""Library calls in a process that has already loaded the compiled code."""

import itertools
from collections.abc import Callable, Mapping

import numpy as np

import sim
from benchmarks import peers
from benchmarks.measuring import Rows, seconds
from sim import cache

ONE_DECK = {"replace": False, "copies": 4, "natural_priority": "both", "natural_pays": 1.5}


def library_calls() -> Rows:
    cards, tables = itertools.cycle(range(1, 11)), np.random.default_rng(1).normal(size=(200, 32, 11, 2, 2))

    def less_a_card(rules: str, settings: Mapping[str, object]) -> object:
        """Only the latest deck's answer is kept, so each of these is worked out."""
        return sim.solve("optimal", rules, set=settings, seen=[next(cards)])

    def afresh(call: Callable[[], object]) -> object:
        """Without any game's table. The sets of drawn cards serve every game, and stay."""
        removals = cache.take("removals")
        cache.clear()
        if removals:
            cache.keep("removals", removals, 0)
        return call()

    calls: dict[str, Callable[[], object]] = {
        "simulate 1,000 games of each of the two games": lambda: sim.simulate(games=1000),
        "the same, with a new lambda each time": lambda: sim.simulate(lambda total: total < 17, games=1000),
        "solve `lab`, afresh": lambda: afresh(lambda: sim.solve(rules="lab")),
        "solve `lab`, `optimal`, afresh": lambda: afresh(lambda: sim.solve("optimal", "lab")),
        "solve one deck, `optimal`, afresh": lambda: afresh(
            lambda: sim.solve("optimal", "gymnasium", set=ONE_DECK)
        ),
        "the same, with its table known but a new deck": lambda: less_a_card("gymnasium", ONE_DECK),
        "solve `casino`, `optimal`, afresh": lambda: afresh(lambda: sim.solve("optimal", "casino")),
        "`casino`, with its table known but a new deck": lambda: less_a_card("casino", {}),
        "work out Hi-Lo's index plays, afresh": lambda: afresh(sim.indices),
        "make an environment for `casino`, afresh": lambda: afresh(lambda: sim.env("casino")),
        "grade 200 Q-tables": lambda: sim.grade(list(tables), "gymnasium"),
        "list a million games of `lab`": lambda: sim.games(games="1M"),
        "the same for `casino`, through a shoe": lambda: sim.games(rules="casino", count="hi-lo", games="1M"),
    }
    yield ["call", "best ms", "games that `shoe.c` deals meanwhile"]
    rate = max(peers.hard_coded_c("shoe") for _ in range(3))
    for name, call in calls.items():
        times = [seconds(call) for _ in range(3)]
        while sum(times) < 1 and len(times) < 31:
            times.append(seconds(call))
        yield [name, f"{1000 * min(times):,.1f}", f"{min(times) * rate / 1e6:.2f} million"]
