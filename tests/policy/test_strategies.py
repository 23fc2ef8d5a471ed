import itertools
import random
import sys
from pathlib import Path

import numpy as np
import pytest
from conftest import write

import sim
from sim import strategies

THRESHOLD_EDGE = 0.096140971486  # exercise with stand-at-17


def edge(strategy, rules="exercise", **more):
    return sim.solve(strategy, rules, **more).dealer_edge[0]


@pytest.mark.parametrize("listing", strategies.catalogue(), ids=lambda listing: listing.name)
def test_every_built_in_plays_each_of_its_seats_and_never_beats_optimal(listing):
    name = listing.name.replace("-N", "-15")
    assert listing.description
    assert edge("stand-at-17", "gymnasium", dealer=name) <= edge("stand-at-17", "gymnasium", dealer="optimal")
    if listing.seat == "both":
        assert edge(name, "gymnasium") >= edge("optimal", "gymnasium")


@pytest.mark.parametrize("move", [bool, int, float, np.bool_, np.float32, np.array])
def test_any_kind_of_yes_and_no_is_a_move(move):
    assert edge(lambda total: move(total < 17)) == pytest.approx(THRESHOLD_EDGE)


@pytest.mark.parametrize(
    "move", [None, "maybe", 2, -0.1, float("nan"), [True], pytest.param(10**400, id="huge")]
)
def test_anything_else_is_refused_with_the_hand(move):
    with pytest.raises(sim.InputError, match=r"returned .* on the hand total=\d+; return True"):
        edge(lambda total: move)


@pytest.mark.parametrize(
    "make",
    [
        lambda: lambda total: random.random() < 0.5,
        lambda: lambda total: total < 17 and random.random() > 1e-12,
        lambda: lambda total: total < 17 and np.random.rand() > 1e-12,
        lambda: lambda rng=np.random.default_rng(1): rng.random() < 0.95,  # noqa: B008
        lambda: lambda total, calls=itertools.count(): next(calls) % 2 == 0,  # noqa: B008
    ],
)
def test_random_and_stateful_strategies_are_refused(make):
    with pytest.raises(sim.InputError, match="pure function that returns the chance"):
        edge(make())


def test_a_strategy_that_learns_between_calls_is_asked_again():
    limit = {"total": 17}

    def agent(total):
        return total < limit["total"]

    first = sim.simulate(agent, "lab", games=10).exact_edge[0]
    limit["total"] = 16
    assert (first, sim.simulate(agent, "lab", games=10).exact_edge[0]) == pytest.approx(
        (0.067194292003, 0.112891134168)
    )


def test_a_failure_on_a_hand_that_cannot_be_dealt_does_not_matter():
    def by_total(total):
        return {total: total < 17 for total in range(3, 22)}[total]  # one ace, so never a total of 2

    single = {"copies": 1, "cards": range(1, 13)}
    assert edge(by_total, "lab", set=single) == edge("stand-at-17", "lab", set=single)


def test_lambdas_are_told_apart():
    assert sim.solve([lambda total: total < 16, lambda total: total < 17], "lab").strategy.nunique() == 2


def test_a_file_gives_its_only_public_function_or_the_named_one(cli):
    write("limits.py", "LIMIT = 17")
    write(
        "one.py",
        "from math import floor\nfrom limits import LIMIT\n"
        "def _helper(): ...\ndef f(total): return total < LIMIT",
    )
    write("two.py", "def low(total): return total < 5\ndef usual(total): return total < 17")
    rows = cli(
        "solve --rules exercise --format json --strategy one.py --strategy two.py:usual --dealer one.py"
    ).rows
    assert [row["dealer_edge"] for row in rows] == pytest.approx([THRESHOLD_EDGE] * 2)
    assert "low and usual; name one" in cli("solve --strategy two.py").refusal()
    assert "did you mean 'usual'" in cli("solve --strategy two.py:usul").refusal()


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("def f(total):\n    return 1 / (total - 12) > 9", "mine.py line 2 on the hand total=12"),
        ("def f(total):\n    raise SystemExit", "mine.py line 2"),
        ("def f(total):\n    total < 17", "returned None"),
        ("def f(totl): ...", "did you mean 'total'"),
        ("def f(total, upcrd=5): ...", "did you mean 'upcard'"),
        ("def f(my_total): ...", "did you mean 'total'"),
        ("def f(player_total): ...", "only a dealer sees"),
        ("def f(total:", "line 1"),
        ("\nimport nothing_of_the_kind", "mine.py line 2"),
        ("x = 1", "no public function"),
    ],
)
def test_a_faulty_file_is_refused(source, cause, cli):
    assert cause in cli("run --strategy", write("mine.py", source)).refusal()


def test_each_file_gets_its_own_neighbours():
    for folder, limit in ("first", 16), ("second", 17):
        Path(folder).mkdir()
        write(f"{folder}/config.py", f"LIMIT = {limit}")
        write(f"{folder}/mine.py", "from config import LIMIT\ndef f(total): return total < LIMIT")
    edges = sim.solve(["first/mine.py", "second/mine.py"], "lab").dealer_edge
    assert list(edges) == pytest.approx([0.112891134168, 0.067194292003])


def test_a_dealer_may_look_at_every_card():
    assert edge(
        "stand-at-17", dealer=lambda cards, player_cards: sum(cards) < sum(player_cards)
    ) == pytest.approx(0.151557530942)


def test_a_hidden_upcard_skips_default_rules_and_refuses_named_ones(cli):
    write("peek.py", "def peek(total, upcard): return total < 12 + upcard")
    by_default = cli("solve --strategy peek.py --format json")
    assert [row["rules"] for row in by_default.rows] == ["lab"]
    assert "Skipped exercise" in by_default.err
    assert "needs the upcard" in cli("solve --strategy peek.py --rules lab --rules exercise").refusal()


def test_what_a_strategy_prints_stays_out_of_the_results(cli):
    write("loud.py", "print('loading')\ndef loud(total):\n    print(total)\n    return total < 17")
    outcome = cli("run --games 10 --strategy loud.py --format json")
    assert len(outcome.rows) == 2
    assert "loading" in outcome.err


def test_an_installed_package_adds_strategies(cli, tmp_path, monkeypatch):
    Path("extra-1.0.dist-info").mkdir()
    write("extra-1.0.dist-info/METADATA", "Name: extra\nVersion: 1.0")
    write(
        "extra-1.0.dist-info/entry_points.txt",
        "[sim.strategies]\nsteady = extra:steady\nbroken = extra:missing",
    )
    write("extra.py", 'def steady(total):\n    """Plays it [b]safe."""\n    return total < 17')
    monkeypatch.syspath_prepend(tmp_path)
    forget = sys.modules[f"{strategies.__name__}.lookup"]._installed.cache_clear
    forget()
    try:
        assert edge("steady") == pytest.approx(THRESHOLD_EDGE)
        assert "Plays it [b]safe." in cli("list").out
        assert "reinstall" in cli("solve --strategy broken").refusal()
    finally:
        forget()
