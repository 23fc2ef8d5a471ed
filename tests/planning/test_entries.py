"""A class's submissions: whatever one does, the rest are ranked."""

import os
import sys
from pathlib import Path

import pytest
from conftest import process, write

import sim
from sim import limits
from sim.planning import entry_process

BROKEN = {
    "syntax": ("def deal(total) return", "SyntaxError"),
    "raises": ("def deal(total): return 1 / (total - 12) > 0", "ZeroDivisionError"),
    "once": (
        "import functools, random\n@functools.cache\ndef deal(total): return random.random() < 0.5",
        "once and keeps",
    ),
    "exits": ("import sys\ndef deal(total): sys.exit(3)", "SystemExit"),
    "dies": ("import os\nos._exit(0)", "ended its process"),
    "loops": ("def deal(total):\n    while True: pass", "endless loop"),
    "asks": ("name = input()", "EOFError"),
    "backwards": ("def deal(total): return total >= 17", "plays backwards"),
    "counts": (
        "import itertools\nN = itertools.count()\ndef deal(total): return next(N) < 40",
        "keeps state",
    ),
    "setting": ("def deal(total, target=17): return total < target", "would be replaced"),
    "object": ("class Move: ...\ndef deal(total): return Move()", "returned <"),
}


@pytest.fixture
def submissions(monkeypatch):
    monkeypatch.setattr(limits, "ENTRY_SECONDS", 0.5)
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


@pytest.fixture(params=["forked", "in a new interpreter"])
def either_start(request, monkeypatch):
    if request.param == "forked" and sys.platform != "linux":
        pytest.skip("only Linux forks")
    monkeypatch.setattr(entry_process, "can_fork", lambda: request.param == "forked")


@pytest.mark.parametrize(
    ("code", "out"),
    [
        ("", "class/reader.py"),
        ("open('data.csv').close()", "data.csv"),
        ("import os\nopen('data.csv').close()\nos._exit(0)", "data.csv"),
        ("import sys\nsys.path.append('.')\nimport helper", "helper.py"),
    ],
)
def test_no_output_replaces_what_an_entry_reads(code, out, either_start, cli):
    write(out, "17")
    write("class/plain.py", "def f(total): return total < 17")
    write("class/reader.py", f"{code}\ndef f(total): return total < 17")
    before = Path(out).read_text()
    assert "would replace" in cli(f"solve --rules exercise --dealer class --out {out}").refusal()
    assert Path(out).read_text() == before


def test_the_pool_tells_which_files_its_entries_read():
    write("data.svg", "17")
    for name in "abcd":
        reads = "open('data.svg').close()" if name == "d" else "import time; time.sleep(0.1)"
        write(f"class/{name}.py", f"{reads}\ndef f(total): return total < 17")
    assert "would replace" in process("solve --rules exercise --dealer class --plot data.svg").refusal()


@pytest.mark.parametrize(
    "command",
    [
        "run --games 1 --rules lab --set target=12 --count hi-lo",
        "bias --rules exercise --set target=12",
        "balance --rules exercise --set target=12",
        "check --rules exercise --set target=12 --wins 40 --losses 50",
        "grade --rules exercise",
        "chart --rules exercise",
    ],
)
def test_an_entry_never_runs_in_sims_process_and_plays_as_it_does_alone(command, cli):
    code = "def f(total, target): return total < target - 4"
    write("class/mine.py", f"import os\nprint(os.getpid(), file=open('ids', 'a'), flush=True)\n{code}")
    line = f"{command} --format json" + " --seed 1" * command.startswith("run")
    rows = cli(f"{line} --strategy class").rows
    assert str(os.getpid()) not in Path("ids").read_text().split()
    for row, alone in zip(rows, cli(f"{line} --strategy class/mine.py").rows, strict=True):
        assert row | {"error": None, "seconds": 0} == alone | {"error": None, "seconds": 0}


@pytest.mark.usefixtures("nothing_solved")
def test_only_an_entrys_own_work_is_timed(either_start, monkeypatch):
    monkeypatch.setattr(limits, "ENTRY_SECONDS", 0.06)  # less than starting Python, or the walk
    write("class/plain.py", "def f(total): return total < 17")
    write("class/held_up.py", "import time\ntime.sleep(0.2)\ndef f(total): return total < 17")
    assert list(sim.solve("class", "casino").error.isna()) == [True, True]


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("import time\ntime.sleep(99)", "waited past"),
        ("import time\ndef f(total): time.sleep(0.1)", "waited past"),
        ("def f(total): return 9 ** 9 ** (9 + total) > 0", "froze"),
    ],
)
def test_an_entry_that_waits_or_freezes_is_stopped(code, cause, either_start, monkeypatch, cli):
    monkeypatch.setattr(limits, "FILE_SECONDS", 0.4)
    write("class/slow.py", code)
    assert cause in cli("solve --rules exercise --strategy class").refusal()


def test_an_entrys_own_types_give_the_same_moves():
    write(
        "class/mine.py",
        "import enum, fractions\nAct = enum.IntEnum('Act', 'HIT STAND', start=0)\n"
        "def f(total):\n half = fractions.Fraction(1, 2)\n"
        " return {('double', Act.HIT): half, Act.STAND: half} if total == 16 else Act(int(total > 16))",
    )
    edges = sim.solve(["class", lambda total: 0.5 if total == 16 else total < 16], "exercise").dealer_edge
    assert edges[0] == edges[1]


@pytest.mark.usefixtures("nothing_solved")
def test_a_dealer_is_not_failed_for_a_player_whom_nobody_asked_for(monkeypatch):
    monkeypatch.setattr(limits, "STATES", 2_000)
    write("class/mine.py", "def f(total, player_cards): return total < sum(player_cards)")
    game = {"rules": "exercise", "set": "target=13"}
    with pytest.raises(sim.InputError, match="limit"):
        sim.solve("optimal", dealer="class/mine.py", **game)
    first, second = sim.solve("stand-at-5", dealer=["class", "match"], **game).dealer_edge
    assert first == pytest.approx(second)


def test_a_fault_on_a_hand_that_cannot_be_dealt_fails_no_entry():
    write("class/mine.py", "def f(total): return {each: each < 17 for each in range(3, 22)}[total]")
    edges = sim.solve(["class", "stand-at-17"], "lab", set={"copies": 1, "cards": range(1, 13)}).dealer_edge
    assert edges[0] == pytest.approx(edges[1])


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
@pytest.mark.parametrize(
    "output", ["--plot ranks.png", "--plot ranks.svg", "--out ranks.csv", "--out ranks.json"]
)
def test_a_file_name_that_is_not_utf_8(output, cli):
    write(os.fsdecode("class/René.py".encode("latin-1")), "def f(total): return total < 17")
    assert cli(f"compare --rules exercise --dealer class --games 1 {output}").status == 0
    assert Path(output.split()[1]).stat().st_size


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


def test_a_readme_or_a_shared_file_is_no_failed_student(cli):
    write("class/README.txt", "Hand in one file each.")
    write("class/common.py", "LIMIT = 17")
    write("class/limits.json", "16")
    write("class/unused.py", "LIMIT = 17")
    write("class/s1.py", "from common import LIMIT\ndef f(total): return total < LIMIT")
    write("class/s2.py", "LIMIT = int(open('class/limits.json').read())\ndef f(total): return total < LIMIT")
    write("class/s3.py", "import s1\ndef f(total): return s1.f(total)")
    outcome = cli("solve --rules exercise --dealer class --format json")
    failed = {Path(row["dealer"]).stem: bool(row["error"]) for row in outcome.rows}
    assert failed == {"s1": False, "s2": False, "s3": False, "unused": True}
    assert ("common.py" in outcome.err, "README" in outcome.err) == (True, False)


def test_a_whole_program_is_sent_to_the_audit(cli):
    write("class/README.md", "")
    for source in write("class/Game.java", "class Game {}"), "class", "class/*.java":
        assert "sim audit" in cli(f"compare --dealer {source}").refusal()
    write("class/plain.py", "def f(total): return total < 17")
    write("class/talks.py", "input('Hit or stand? ')")
    outcome = cli("solve --rules exercise --dealer class --format json")
    assert "sim audit" in outcome.err
    assert "sim audit" in outcome.rows[1]["error"]


def test_a_dealer_past_the_limit_is_asked_many_questions_at_a_time(monkeypatch):
    monkeypatch.setattr(limits, "STATES", 30_000)
    requests, call = [], entry_process.EntryProcess.call
    monkeypatch.setattr(entry_process.EntryProcess, "call", lambda *ask: requests.append(ask) or call(*ask))
    write("class/mine.py", "def f(cards, player_cards): return sum(cards) < sum(player_cards)")
    with pytest.raises(sim.InputError, match="limit"):
        sim.solve(rules="lab", dealer="class")
    assert 0 < len(requests) < 300
