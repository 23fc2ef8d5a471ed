import sys
from pathlib import Path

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
    if listing.seat != "player":
        assert edge(None, "gymnasium", dealer=name) <= edge(None, "gymnasium", dealer="optimal")
    if listing.seat != "dealer":
        assert edge(name, "gymnasium") >= edge("optimal", "gymnasium") - 1e-12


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
        ("def f(total_now): ...", "did you mean 'total'"),
        ("def f(total, player_total): ...", "only a dealer sees"),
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
