"""Functions that flip their own coins, against the exact odds of those that return the chance."""

import itertools
import random

import numpy as np
import pytest
from conftest import write

import sim
from sim import limits
from sim.analyses import live_runs
from sim.planning import entry_process
from sim.planning.request import Request
from sim.policy.purity import flips_coins

COIN = "import random\ndef f(total): return total < 12 or (total < 18 and random.random() < 0.5)"
FAIR = "import numpy as np\ndef f(): return np.random.rand() < 0.5"


def coin(total):
    return total < 12 or (total < 18 and random.random() < 0.5)


def numpys_coin(total):
    return total < 12 or (total < 18 and np.random.rand() < 0.5)


def chance(total):
    return total < 12 or (total < 18 and 0.5)


def assert_agrees(row, exact):
    """Within four standard errors."""
    assert row.exact_edge is None or np.isnan(row.exact_edge)
    assert abs(row.dealer_edge - exact) < row.edge_high - row.edge_low


@pytest.mark.parametrize("rules", ["lab", "exercise"])
@pytest.mark.parametrize(
    ("player", "dealer"),
    [(coin, None), (None, numpys_coin), (coin, coin), (coin, "optimal"), ("random", coin)],
)
def test_either_seat_or_both(player, dealer, rules):
    row = sim.simulate(player, rules, dealer=dealer, games=40_000, seed=1).iloc[0]
    player, dealer = (chance if callable(each) else each for each in (player, dealer))
    exact = sim.solve(player, rules, dealer=dealer).iloc[0]
    assert_agrees(row, exact.dealer_edge)
    assert row.tie == pytest.approx(exact.tie, abs=0.006)


def test_splits_and_doubles_from_a_small_deck():
    def wild(total, moves):
        return {(move, "stand"): 1 / 3 for move in ("split", "double", "hit" if total < 7 else "surrender")}

    def flipping(total, moves):
        return random.choice(list(wild(total, moves)))

    game = {
        "rules": "casino",
        "set": {"cards": [1, 2, 3, 4], "copies": 12, "target": 9, "ace_bonus": 0, "split_hands": 3},
    }
    row = sim.simulate(flipping, dealer="stand-at-7", games=60_000, seed=1, **game).iloc[0]
    assert_agrees(row, sim.solve(wild, dealer="stand-at-7", **game).dealer_edge[0])


def test_a_flip_that_is_remembered_for_one_game():
    memory = {}

    def dealer(total, hits):
        if hits == 0:
            memory["limit"] = random.choice([10, 21])
        return total < memory["limit"]

    row = sim.simulate(rules="exercise", dealer=dealer, games=60_000, seed=1).iloc[0]
    assert_agrees(row, sim.solve(rules="exercise", dealer=["stand-at-10", "stand-at-21"]).dealer_edge.mean())
    independent = sim.solve(rules="exercise", dealer=lambda total: total < 10 or (total < 21 and 0.5))
    assert not row.edge_low < independent.dealer_edge[0] < row.edge_high


def test_a_flip_that_lasts_many_games_widens_the_interval():
    memory = {"limit": 17}

    def moody(total):
        if random.random() < 0.02:
            memory["limit"] = random.choice([0, 17])
        return total < memory["limit"]

    wide, usual = sim.simulate(rules="exercise", dealer=[moody, coin], games=20_000, seed=1).itertuples()
    assert wide.edge_high - wide.edge_low > 1.5 * (usual.edge_high - usual.edge_low)


def test_state_that_is_not_a_flip_in_each_game_is_refused():
    calls, memory = itertools.count(), {}

    def once(total):
        if not memory:
            memory["limit"] = random.choice([15, 18])
        return total < memory["limit"]

    with pytest.raises(sim.InputError, match="once and keeps"):
        sim.simulate(once)
    with pytest.raises(sim.InputError, match="keeps state"):
        sim.simulate(lambda total: next(calls) % 3 == 0)


@pytest.mark.parametrize("source", ["class", "class/mine.py"])
def test_a_draw_as_the_file_loads_gets_a_note(source, cli):
    write("class/mine.py", "import random\nN = random.randint(15, 18)\ndef f(total): return total < N")
    assert "same in every game" in cli(f"solve --rules exercise --dealer {source}").err


@pytest.mark.parametrize("function", [coin, numpys_coin])
@pytest.mark.parametrize("call", [sim.simulate, sim.compare])
def test_a_seed_repeats_and_the_generators_are_left_as_they_were(call, function):
    def counts(seed):
        return call(function, "exercise", dealer="stand-at-17", games=2000, seed=seed).wins.tolist()

    random.seed(5)
    np.random.seed(5)
    first = counts(1)
    assert (random.random(), np.random.rand()) == (random.Random(5).random(), np.random.RandomState(5).rand())
    assert first == counts(1) != counts(2)


def test_the_interval_covers_the_exact_edge():
    exact = sim.solve(chance, "exercise").dealer_edge[0]
    (matchup,) = Request(coin, "exercise", may_flip_coins=True).matchups()
    game = live_runs.prepare_live(matchup, flips_coins("coin", "player"))
    runs = [list(live_runs.growing_live_run(matchup, game, 100, seed))[-1] for seed in range(100)]
    assert 90 <= sum(run.edge_interval.low < exact < run.edge_interval.high for run in runs) < 100


def test_a_precision_is_met():
    row = sim.simulate(coin, "exercise", precision=0.02, seed=1).iloc[0]
    assert 0.03 < row.edge_high - row.edge_low <= 0.04


def test_a_fair_coin_is_never_taken_for_playing_backwards():
    random.seed(1)
    for _ in range(100):  # one look at its answers would mislead one time in 32
        assert Request(lambda total: random.random() < 0.5, "exercise").matchups()


def test_a_folder(cli):
    write("class/coin.py", COIN)
    write("class/plain.py", "def f(total): return total < 17")
    write("class/rare.py", "import random\ndef f(total): return total < 17 / bool(random.randrange(3000))")
    outcome = cli(
        "compare --rules exercise --dealer class --games 20k --seed 1 --format json --plot ranks.png"
    )
    rows = {row["dealer"][6:]: row for row in reversed(outcome.rows)}
    assert (rows["plain.py"]["rank"], rows["coin.py"]["rank"], outcome.err.count("Left out")) == (1, 2, 1)
    assert "ZeroDivisionError" in rows["rare.py"]["error"]
    alone = sim.simulate(rules="exercise", dealer="class/coin.py", games=20_000, seed=1)
    assert rows["coin.py"]["wins"] == alone.wins[0]
    for command in "solve", "run --strategy optimal --games 1":
        rows = cli(f"{command} --rules exercise --dealer class --format json").rows
        assert [row["error"] is not None and "chance" in row["error"] for row in rows] == [False, True, True]


def test_an_entry_in_a_new_interpreter_deals_the_same_games(monkeypatch):
    monkeypatch.setattr(entry_process, "can_fork", lambda: False)
    runs = sim.simulate(["class", write("class/fair.py", FAIR) + ":f"], "exercise", games=2000, seed=1)
    assert runs.wins[0] == runs.wins[1]


def test_two_entries_flip_different_coins():
    write("class/fair.py", FAIR)
    row = sim.simulate("class", "exercise", dealer="class", games=3000, seed=1).iloc[0]
    assert_agrees(row, sim.solve("random", "exercise", dealer="random").dealer_edge[0])


@pytest.mark.parametrize(
    "line", ["solve", "bias", "report", "evening", "run --count hi-lo", "run --games 1e12"]
)
def test_what_needs_the_chances_says_how_to_give_them(line, cli):
    assert "such as 0.5" in cli(f"{line} --strategy {write('coin.py', COIN)}").refusal()


def test_a_long_run_says_so(monkeypatch, cli):
    clock = itertools.count()
    monkeypatch.setattr(live_runs, "time", type("Clock", (), {"perf_counter": clock.__next__}))
    outcome = cli(f"run --rules exercise --games 100 --strategy {write('coin.py', COIN)}")
    assert outcome.err.count("100 games take 2 minutes") == 1
    assert ("no exact" in outcome.out, "too large" in outcome.out) == (True, False)


def test_a_rare_endless_loop_is_stopped(monkeypatch, cli):
    monkeypatch.setattr(limits, "FILE_SECONDS", 0.3)
    code = "import itertools, random\nN = itertools.count()\ndef f(total):\n while next(N) > 5000: pass\n"
    write("slow.py", f"{code} return random.random() < 0.5")
    assert "endless loop" in cli("run --rules exercise --strategy slow.py").refusal()
