"""Games a second on one core."""

import time
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from statistics import fmean
from typing import Any, NamedTuple

import sim
from benchmarks import peers
from benchmarks.measuring import Rows, best_rates
from sim.analyses.odds import deal
from sim.analyses.runs import Ready, made_ready
from sim.inputs.sampling import read_sampling
from sim.planning.request import Request
from sim.policy.ramps import read_ramp
from sim.policy.strategy import Matchup
from sim.stats.shoes import ShoeRun

TWO_DECKS = "copies=2 penetration=0.65 dealer=hit-soft-17 double=10-11"


class Case(NamedTuple):
    baseline: str
    rules: str
    strategy: Any = "stand-at-17"
    dealer: str | None = None
    settings: str = ""

    counted: str | None = None

    def ready(self) -> list[tuple[Matchup, Ready]]:
        matchup = Request(
            self.strategy, self.rules, self.dealer, self.settings.split(), count=self.counted
        ).single()
        return [(matchup, made_ready(matchup))]

    def rater(self) -> Callable[[], float]:
        """The table is made once, and only dealing is timed."""
        ready = self.ready()

        def rate() -> float:
            (run,) = deal(ready, 1, read_sampling("30M", threads=1))
            return run.games / run.seconds

        return rate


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


def casino_cases() -> dict[str, Case]:
    def by_hand(total: int, soft: bool, pair: int, upcard: int) -> tuple[str, ...]:
        first = (
            "split"
            if pair in (1, 8)
            else "double"
            if total in (10, 11) and 1 < upcard < total
            else "surrender"
        )
        return first, "hit" if total < (18 if soft else 13 if 1 < upcard < 7 else 17) else "stand", "stand"

    def by_count(total: int, soft: bool, pair: int, upcard: int, true_count: int) -> tuple[str, ...]:
        return by_hand(total + (total in (12, 15, 16) and true_count > 1), soft, pair, upcard)

    return {
        "`casino`": Case("casino", "casino", "basic"),
        "`casino`, a chart": Case("casino", "casino", sim.chart(rules="casino")),
        "`casino`, a function": Case("casino", "casino", by_hand),
        "`casino`, `optimal`": Case("casino", "casino", "optimal"),
        "a shoe, no count": Case("shoe", "casino", "basic", settings="penetration=0.75"),
        "a shoe, `hi-lo-18`": Case("shoe", "casino", "basic", counted="hi-lo-18"),
        "a shoe, a function of `true_count`": Case("shoe", "casino", by_count, counted="hi-lo"),
        "two decks, other house rules, `zen`": Case("shoe", "casino", "basic", None, TWO_DECKS, "zen"),
        "eight decks, surrender, `ko`": Case(
            "shoe", "casino", "basic", None, "copies=8 surrender=late", "ko"
        ),
        "`lab` as a shoe, `best`": Case("shoe", "lab", counted="best"),
    }


def against_c(games: Callable[[], dict[str, Case]] = cases) -> Rows:
    chosen = games()
    baselines = {case.baseline: partial(peers.hard_coded_c, case.baseline) for case in chosen.values()}
    rates = best_rates({**baselines, **{name: case.rater() for name, case in chosen.items()}}, rounds=4)
    yield ["game", "million games a second", "against C", "whose baseline"]
    for name, case in chosen.items():
        ratio = rates[name] / rates[case.baseline]
        yield [name, f"{rates[name] / 1e6:,.0f}", f"{ratio:.1f}×", f"`{case.baseline}`"]


def at_equal_precision() -> Rows:
    """How much less processor time a win takes to find than with `shoe.c`, whose mean is a plain one."""
    ramp = "0:1,1:2,2:4,3:8,4:12"
    games = {
        "six decks, `hi-lo-18`, bets 1-2-4-8-12": (Case("shoe", "casino", "basic", counted="hi-lo-18"), ramp),
        "six decks, flat bets": (Case("shoe, no count", "casino", "basic", None, "penetration=0.75"), "0:1"),
        "two decks, `zen`, bets 1-2-4-8-12": (Case("shoe", "casino", "basic", None, TWO_DECKS, "zen"), ramp),
        "`lab` as a shoe, flat bets": (Case("shoe, no count", "lab", settings="penetration=0.75"), "0:1"),
    }
    yield ["game", "games a second, against C", "plain variance", "without luck", "faster than C"]
    for name, (case, bets) in games.items():
        ready, ours, theirs, variances = case.ready(), [], [], []
        for seed in range(6):
            began = time.process_time()
            (run,) = deal(ready, 1, read_sampling(2**23, seed=seed, threads=1))
            ours.append(run.games / (time.process_time() - began))
            theirs.append(peers.hard_coded_c(case.baseline))
            assert isinstance(run, ShoeRun)
            tally, bet_at = run.tally, list(map(read_ramp(bets).bet, run.tally.levels))
            errors = (tally.mean(won * bet_at)[1] for won in (tally.won, tally.won_without_luck))
            variances.append([run.games * (each @ each) for each in errors])
        speed, (plain, less) = max(ours) / max(theirs), map(fmean, zip(*variances, strict=True))
        yield [name, f"{speed:.2f}×", f"{plain:.3g}", f"{less:.3g}", f"{speed * plain / less:.0f}×"]


def evenings() -> Rows:
    def doubling(last_bet: float, last_result: float) -> float:
        return 2 * last_bet if last_result < 0 else 1

    def hands(case: Case, bet: Any) -> float:
        row = sim.evening(
            case.strategy, case.rules, count=case.counted, bet=bet, evenings="400k", threads=1
        ).iloc[0]
        return float(row.evenings * row.mean_hands / row.seconds)

    yield ["game", "bets", "million hands a second", "against `run`"]
    games = {
        "`lab`": Case("", "lab"),
        "`exercise`": Case("", "exercise"),
        "`casino`": Case("", "casino", "basic"),
    }
    for name, case in (
        games | {"a shoe, `hi-lo-18`": Case("", "casino", "basic", counted="hi-lo-18")}
    ).items():
        bets = (
            {"`martingale`": "martingale", "a function": doubling}
            if not case.counted
            else {"a ramp": "0:1,2:4"}
        )
        rates = best_rates(
            {"": case.rater(), **{key: partial(hands, case, bet) for key, bet in bets.items()}}, 2
        )
        for key in bets:
            yield [name, key, f"{rates[key] / 1e6:,.0f}", f"{rates[key] / rates['']:.0%}"]


def environments() -> Rows:
    contenders = {
        f"`sim.env`, `{rules}`, 4,096 at once": partial(peers.stepping_many, sim.env(rules, 4096))
        for rules in ("gymnasium", "lab", "casino")
    }
    for name, bets in ("", None), (" and a bet", [1, 2, 4, 8]):
        through_a_shoe = sim.env("casino", 4096, count="hi-lo", bets=bets)
        contenders[f"`sim.env`, `casino` with `hi-lo`{name}, 4,096 at once"] = partial(
            peers.stepping_many, through_a_shoe
        )
    contenders["`sim.env`, `gymnasium`, one"] = partial(peers.stepping, sim.env("gymnasium"))
    rates = best_rates({**contenders, "`Blackjack-v1`": peers.gymnasium}, rounds=4)
    yield ["environment", "million games a second", "against `Blackjack-v1`"]
    for name, rate in rates.items():
        yield [name, f"{rate / 1e6:.3g}", f"{rate / rates['`Blackjack-v1`']:,.0f}×"]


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
    ours = {rules: Case(rules, rules).rater() for rules, _ in others.values()}
    rates = best_rates({**ours, **{name: rate for name, (_, rate) in others.items()}}, rounds=4)
    yield ["program and game", "million games a second", "sim is faster by"]
    for name, (rules, _) in others.items():
        yield [name, f"{rates[name] / 1e6:.3g}", f"{rates[rules] / rates[name]:,.0f}×"]
