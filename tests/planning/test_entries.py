"""A class's submissions: whatever one does, the rest are ranked."""

from pathlib import Path

import pytest
from conftest import write

import sim
from sim import limits

BROKEN = {
    "syntax": ("def deal(total) return", "SyntaxError"),
    "raises": ("def deal(total): return 1 / (total - 12) > 0", "ZeroDivisionError"),
    "random": ("import random\ndef deal(total): return random.random() < 0.5", "random"),
    "exits": ("import sys\ndef deal(total): sys.exit(3)", "SystemExit"),
    "dies": ("import os\nos._exit(0)", "ended its process"),
    "loops": ("def deal(total):\n    while True: pass", "endless loop"),
    "asks": ("name = input()", "EOFError"),
}


@pytest.fixture
def submissions(monkeypatch):
    monkeypatch.setattr(limits, "ENTRY_SECONDS", 2)
    Path("class/__pycache__").mkdir(parents=True)
    for threshold in 9, 16, 17:
        write(
            f"class/s{threshold}.py",
            f"import math\ndef f(total):\n print(1)\n return total < {threshold} < 9 * math.tau",
        )
    write("class/s0_vandal.py", "import math\nmath.tau = 0\ndef f(total): return False")
    write("class/__pycache__/litter.py", "")


def test_a_tournament(submissions, cli):
    for name, (code, _) in BROKEN.items():
        write(f"class/{name}.py", code)
    write("class/matcher.py", "def deal(total, player_total): return total < player_total")
    write("class/chart.csv", "hand,move\n2-17,H\n18+,S")
    write("class/gap.csv", "hand,move\n2-11,H\n18+,S")
    outcome = cli("compare --rules exercise --dealer class/ --strategy stand-at-17 --games 1k --format json")
    rows = {Path(row["dealer"]).stem: row for row in outcome.rows}
    assert outcome.status == 0
    for name, (_, cause) in (BROKEN | {"gap": ("", "missing")}).items():
        assert cause in rows[name]["error"]
        assert rows[name]["rank"] is None
    for name, twin in (
        ("s16", "stand-at-16"),
        ("s17", "stand-at-17"),
        ("chart", "stand-at-18"),
        ("matcher", "match"),
    ):
        assert rows[name]["exact_edge"] == sim.solve(rules="exercise", dealer=twin).dealer_edge[0]
        assert rows[name]["error"] is None
    assert sorted(row["rank"] for row in rows.values() if row["rank"]) == [1, 2, 3, 4, 5, 6]
    assert (rows["matcher"]["rank"], rows["optimal"]["rank"]) == (1, None)


def test_players_are_ranked_by_the_lowest_edge(submissions, cli):
    rows = sim.compare("class/s*.py:f", "lab", games=1).set_index("strategy")
    assert list(rows["rank"].dropna().index[:2]) == ["class/s17.py:f", "class/s16.py:f"]
    assert set(rows.dealer) == {"chase"}
    said = " ".join(cli("compare --rules lab --strategy class --games 1 --plot ranks.png").out.split())
    assert "Of 4 ranked against chase, class/s17.py comes first" in said


@pytest.mark.parametrize(
    "command",
    [
        "solve --strategy",
        "run --games 1 --strategy",
        "bias --strategy",
        "evening --evenings 1 --strategy",
        "grade",
        "grade --dealer",
    ],
)
def test_every_command_that_takes_several_gives_a_failure_its_row(command, submissions, cli):
    write("class/syntax.py", BROKEN["syntax"][0])
    rows = cli(f"{command} class --rules exercise --format json").rows
    assert [bool(row["error"]) for row in rows] == [False] * 4 + [True]
    assert "s9.py" in rows[1]["dealer" if "--dealer" in command else "strategy"]  # in natural order


def test_no_output_replaces_an_entry(submissions, cli):
    assert "would replace" in cli("solve --dealer class --out class/s9.py").refusal()


@pytest.mark.parametrize(
    ("source", "cause"), [("empty", "no strategy"), ("none/*.py", "no strategy"), ("bad", "SyntaxError")]
)
def test_a_folder_with_nothing_to_play(source, cause, cli):
    for name in "empty", "bad":
        Path(name).mkdir()
    write("bad/one.py", "def")
    assert cause in cli(f"compare --dealer {source}").refusal()


@pytest.mark.parametrize("code", [BROKEN["loops"][0], "while True: pass", "import time\ntime.sleep(99)"])
def test_a_single_file_that_hangs_is_named(code, monkeypatch, cli):
    monkeypatch.setattr(limits, "FILE_SECONDS", 0.2)
    refusal = cli(f"solve --dealer {write('slow.py', code)}").refusal()
    assert "slow.py" in refusal
    assert "endless loop" in refusal
