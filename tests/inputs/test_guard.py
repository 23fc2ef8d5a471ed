"""No output may replace a file that its command read."""

import os
import py_compile
import shutil
import sqlite3
import threading
from contextlib import closing
from pathlib import Path

import pytest
from conftest import DATA, process, write

import sim
from sim.inputs.guard import guarding_inputs
from sim.reports import saving

STANDS = "def f(total): return total < 17"
ENDLESS = "run --games 1e14"  # so that a refusal must come before the work


def snapshot():
    files = [path for path in Path().rglob("*") if path.is_file() and "__pycache__" not in path.parts]
    return {path: path.read_bytes() for path in files}


@pytest.fixture
def refused(cli):
    def check(line, *more):
        before = snapshot()
        assert cli(line, *more).refusal().startswith("Writing would replace")
        assert snapshot() == before

    return check


@pytest.mark.parametrize(
    "line",
    [
        "grade agent.json --rules gymnasium --out agent.json",
        "grade mine.py --out mine.py",
        "solve --strategy mine.py:f --out mine.py",
        "solve --rules deck.toml --out deck.toml",
        "bias --dealer mine.py --out mine.py",
        "chart --strategy plain.csv --rules gymnasium --out plain.csv",
        "chart --hand 4,5 --upcard 2 --rules deck.toml --out deck.toml",
        "check --wins 5 --losses 5 --strategy mine.py --out mine.py",
        "compare --games 1e14 --dealer mine.py --out mine.py",
        f"{ENDLESS} --strategy random --strategy mine.py --out mine.py",
        f"{ENDLESS} --rules deck.svg --out other.csv --plot deck.svg",
    ],
)
def test_each_command_and_kind_of_input(line, refused):
    shutil.copy(DATA / "charts" / "q_table.json", "agent.json")
    shutil.copy(DATA / "charts" / "plain.csv", "plain.csv")
    write("mine.py", STANDS)
    for name in "deck.toml", "deck.svg":
        write(name, 'base = "lab"')
    refused(line)


@pytest.mark.skipif(os.name != "posix", reason="makes links")
@pytest.mark.parametrize(
    "alias", ["./mine.py", "{here}/mine.py", "folder/../mine.py", "linked/mine.py", "soft.py", "hard.py"]
)
def test_any_spelling_or_link(alias, refused):
    mine, alias = write("mine.py", STANDS), alias.format(here=Path.cwd())
    Path("folder").mkdir()
    Path("linked").symlink_to(".")
    Path("soft.py").symlink_to(mine)
    Path("hard.py").hardlink_to(mine)
    refused(ENDLESS, "--strategy", mine, "--out", alias)
    refused(ENDLESS, "--strategy", alias, "--out", mine)


def test_a_path_through_a_missing_folder(refused):
    refused(f"{ENDLESS} --strategy {write('mine.py', STANDS)} --out missing/../mine.py")


@pytest.mark.parametrize("has_bytecode", [False, True])
def test_a_module_that_a_strategy_imports(has_bytecode, refused):
    write("helper.py", STANDS)
    if has_bytecode:
        py_compile.compile("helper.py")
    refused(f"{ENDLESS} --strategy {write('mine.py', 'from helper import f')}:f --out helper.py")


@pytest.mark.parametrize(
    "source",
    [
        f"open('data.txt').close()\n{STANDS}",
        f"open(b'data.txt', 'r+').close()\n{STANDS}",
        f"import numpy\nnumpy.loadtxt('data.txt')\n{STANDS}",
        f"try: open('data.txt').close()\nexcept Exception: pass\n{STANDS}",
        "from pathlib import Path\ndef f(total): return total < int(Path('data.txt').read_text())",
    ],
)
def test_data_that_a_strategy_opens(source, refused):
    write("data.txt", "17")
    refused(f"{ENDLESS} --strategy {write('mine.py', source)} --out data.txt")


def test_a_database_that_a_strategy_opens(refused):
    with closing(sqlite3.connect("q.db")) as database:
        database.execute("create table q (total)")
    write("mine.py", f"import sqlite3\nsqlite3.connect('q.db').close()\n{STANDS}")
    refused(f"{ENDLESS} --strategy mine.py --out q.db")


@pytest.mark.parametrize(
    "opening",
    [
        "try: open('data.svg')\nexcept: pass",
        "import concurrent.futures as c\nc.ThreadPoolExecutor().submit(open, 'data.svg').result().close()",
    ],
)
def test_reading_that_cannot_be_stopped_is_still_refused_before_the_first_output(opening, refused):
    write("data.svg", "17")
    write("mine.py", f"{opening}\n{STANDS}")
    refused("solve --strategy mine.py --out first.csv --plot data.svg")


def test_a_file_that_the_command_did_not_read_is_replaced(cli):
    write("chart.csv", "old")
    assert cli("chart --rules gymnasium --out chart.csv").status == 0
    assert cli("solve --rules gymnasium --strategy chart.csv --out odds.csv").status == 0
    assert cli("list --out chart.csv").status == 0  # only an earlier command read it
    assert Path("chart.csv").read_text().startswith("kind,")


def test_looking_for_a_missing_file_is_not_reading_it(cli):
    write("mine.py", f"try: open('odds.csv')\nexcept OSError: pass\n{STANDS}")
    assert cli("solve --strategy mine.py --out odds.csv --plot odds.svg").status == 0


@pytest.mark.skipif(os.name != "posix", reason="uses /dev")
def test_a_device_may_be_both_read_and_written():
    write("mine.py", f"open('/dev/null').read()\n{STANDS}")
    assert process("solve --strategy mine.py --out /dev/null").status == 0


@pytest.mark.parametrize("kept_as", ["tables/gymnasium-optimal.csv", "tables/from-another-game.csv"])
def test_a_report_neither_replaces_nor_removes_its_own_strategy(kept_as, refused):
    with guarding_inputs():
        saving.save_folder(Path("out"), {kept_as: (DATA / "charts" / "plain.csv").read_bytes()})
    refused(f"report --games 1e14 --rules gymnasium --strategy out/{kept_as} --out out")

    def reads_it(total):
        return total < len(Path("out", kept_as).read_text()[:17])

    before = snapshot()
    for strategy in Path("out", kept_as), reads_it:
        with pytest.raises(sim.InputError, match=f"Writing would replace .*{Path(kept_as).name}"):
            sim.report(strategy, "gymnasium", games=1e14, out="out")
    assert snapshot() == before


def test_what_an_earlier_call_or_another_thread_read_may_be_written():
    write("deck.toml", 'base = "lab"')
    sim.solve(rules="deck.toml")
    with guarding_inputs():
        other = threading.Thread(target=sim.solve, kwargs={"rules": "deck.toml"})
        other.start()
        other.join()
        saving.save_file(Path("deck.toml"), b"new")
    assert Path("deck.toml").read_text() == "new"


def test_nothing_can_be_saved_without_the_guard():
    with pytest.raises(AssertionError):
        saving.save_file(Path("odds.csv"), b"")


def test_a_drive_that_numbers_no_file(cli, refused, monkeypatch):
    """On Windows, some network drives give 0 as every file's inode."""
    write("mine.py", STANDS)
    write("odds.csv", "old")
    numbered = os.stat

    def unnumbered(*arguments, **keywords):
        kind, (fields, extras) = numbered(*arguments, **keywords).__reduce__()
        return kind((fields[0], 0, *fields[2:]), extras)

    monkeypatch.setattr(os, "stat", unnumbered)
    assert cli("solve --rules lab --strategy mine.py --out odds.csv").status == 0
    refused("solve --rules lab --strategy mine.py --out ./mine.py")
