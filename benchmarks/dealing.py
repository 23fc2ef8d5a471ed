"""Games a second on one core, through the library."""

from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from typing import Any, NamedTuple

import sim
from benchmarks import peers
from benchmarks.measuring import Rows, best_rates


class Case(NamedTuple):
    baseline: str
    rules: str
    strategy: Any = "stand-at-17"
    dealer: str | None = None
    settings: str = ""

    def rate(self) -> float:
        run = sim.simulate(
            self.strategy, self.rules, dealer=self.dealer, set=self.settings.split(), games="50M", threads=1
        )
        return float(run["games"][0] / run["seconds"][0])


def cases() -> dict[str, Case]:
    chart = sim.chart("optimal", "gymnasium")
    return {
        "`lab`": Case("lab", "lab"),
        "`lab`, a user's threshold": Case("lab", "lab", lambda total: total < 16),
        "`exercise`": Case("exercise", "exercise"),
        "`exercise`, a user's threshold": Case("exercise", "exercise", lambda total: total < 16),
        "`gymnasium`, `optimal`": Case("exercise", "gymnasium", "optimal"),
        "`gymnasium`, a chart": Case("exercise", "gymnasium", chart),
        "`exercise`, `random` player": Case("exercise", "exercise", "random"),
        "`exercise`, `random` dealer": Case("exercise", "exercise", dealer="random"),
        "`lab`, `random` player": Case("exercise", "lab", "random"),
        "`lab`, `random` dealer": Case("exercise", "lab", dealer="random"),
        "`exercise` to 31, both stand at 27": Case(
            "exercise", "exercise", "stand-at-27", "stand-at-27", "target=31"
        ),
        "`lab`, `optimal`": Case("lab", "lab", "optimal"),
        "one standard deck, `optimal`": Case("lab", "gymnasium", "optimal", None, "replace=false copies=4"),
        "three decks, `optimal`": Case("lab", "gymnasium", "optimal", None, "replace=false copies=12"),
        "eight decks, `optimal`": Case("lab", "gymnasium", "optimal", None, "replace=false copies=32"),
        "`lab`, `optimal` in both seats": Case("lab", "lab", "optimal", "optimal"),
        "`lab`, by the cards in hand": Case(
            "lab", "lab", lambda cards, upcard: sum(cards) + len(cards) < 17 + upcard
        ),
        "`lab`, any chance of hitting": Case("lab", "lab", lambda total: min(1, (21 - total) / 7)),
        "dice 21": Case("exercise", "exercise", "stand-at-19", "chase", "cards=1..6 opening_cards=0"),
        "64 card values, no replacement": Case("lab", "lab", "stand-at-70", None, "cards=1..64 target=100"),
        "`exercise` to 210": Case("exercise", "exercise", "stand-at-206", "stand-at-206", "target=210"),
    }


def against_c() -> Rows:
    games = cases()
    baselines = {rules: partial(peers.hard_coded_c, rules) for rules in ("lab", "exercise")}
    rates = best_rates({**baselines, **{name: case.rate for name, case in games.items()}}, rounds=7)
    yield ["game", "million games a second", "against C", "whose baseline"]
    for name, case in games.items():
        ratio = rates[name] / rates[case.baseline]
        yield [name, f"{rates[name] / 1e6:,.0f}", f"{ratio:.1f}×", f"`{case.baseline}`"]


def against_peers() -> Rows:
    others: dict[str, tuple[str, Callable[[], float]]] = {
        "`baseline.c`, `lab`": ("lab", partial(peers.hard_coded_c, "lab")),
        "`baseline.c`, `exercise`": ("exercise", partial(peers.hard_coded_c, "exercise")),
        "plain NumPy, `exercise`": ("exercise", peers.plain_numpy),
        "a plain Python loop, `exercise`": ("exercise", peers.python_loop),
    }
    for name, rate in ("EnvPool", peers.envpool), ("Gymnasium", peers.gymnasium):
        if find_spec(name.lower()):
            others[f"{name}, `gymnasium`"] = "gymnasium", rate
    ours = {rules: Case(rules, rules).rate for rules, _ in others.values()}
    rates = best_rates({**ours, **{name: rate for name, (_, rate) in others.items()}}, rounds=7)
    yield ["program and game", "million games a second", "sim is faster by"]
    for name, (rules, _) in others.items():
        yield [name, f"{rates[name] / 1e6:.3g}", f"{rates[rules] / rates[name]:,.0f}×"]
