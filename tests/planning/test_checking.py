"""A class's counts, from one table."""

from itertools import product
from pathlib import Path

import pandas as pd
import pytest
from conftest import write
from hypothesis import given
from hypothesis import strategies as st

import sim
from sim.inputs.class_tables import read_class_rows
from sim.inputs.guard import guarding_inputs
from sim.strategies.charts.containers import lines_of_file

CLEAN = "name,wins,ties,losses\nA,40354,9677,49969\nB,39006,7987,53007\nC,4,1,5\n"


def counts_in(text):
    return [each[:4] for each in read_class_rows("class.csv", lines_of_file(Path(write("class.csv", text))))]


def test_a_verdict_for_each_row(cli):
    write("class.csv", CLEAN + "D,many,1,5\n")
    outcome = cli("check --rules exercise --counts class.csv --format json")
    assert (outcome.status, [row["consistent"] for row in outcome.rows]) == (1, [True, False, None, None])
    assert outcome.rows[1]["explanations"][0]["strategy"] == "stand-at-18"
    assert "'many'" in outcome.rows[3]["error"]


def test_a_row_may_name_its_game_but_no_file():
    write("mine.py", "raise SystemExit")
    table = pd.DataFrame(
        {
            "Student": ["A", "B"],
            "Won": [39006, 5],
            "Lost": [53007, 5],
            "Games": [10**5, 10],
            "Strategy": ["stand-at-18", "mine.py"],
            "Rules": ["exercise", None],
        }
    )
    first, second = sim.check(counts=table).itertuples()
    assert (first.consistent, first.ties) == (True, 7987)
    assert "only a built-in" in second.error


@pytest.mark.parametrize(
    "text",
    [
        "Week 3 results\n\n" + CLEAN.replace(",", ";").replace("name", "Student Name") + ";;;\nTotal;1;2;3",
        CLEAN.replace(",", "\t")
        .replace("wins", "Player wins")
        .replace("ties", "DRAWS")
        .replace("losses", "Dealer wins"),
        CLEAN.replace("name", "", 1).replace("\n", ",\r\n"),
    ],
)
def test_a_table_as_people_save_it(text):
    assert counts_in(text) == counts_in(CLEAN)


def test_a_workbook(tmp_path):
    expected = counts_in(CLEAN)
    pd.read_csv("class.csv").to_excel("class.xlsx", index=False)
    assert [each[:4] for each in read_class_rows("", lines_of_file(tmp_path / "class.xlsx"))] == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("A,1,2,3", "no header"),
        ("", "no header"),
        ("name,wins,losses", "no rows"),
        ("name,wins,won,losses\nA,1,2,3", "both give wins"),
        ("name,wins,losses,target\nA,1,2,3", "under set"),
    ],
)
def test_a_table_that_cant_be_read(text, cause, cli):
    assert cause in cli(f"check --counts {write('class.csv', text)}").refusal()


@given(
    st.lists(st.tuples(*[st.integers(0, 10**6).map(str)] * 3), min_size=1, max_size=5),
    st.permutations(range(4)),
)
def test_columns_come_in_any_order(counts, order):
    rows = [(f"program {number}", *each) for number, each in enumerate(counts)]
    lines = [("", [row[at] for at in order]) for row in [("name", "wins", "ties", "losses"), *rows]]
    assert [each[:4] for each in read_class_rows("", lines)] == rows


@pytest.mark.parametrize(
    ("column", "cell"),
    [
        *product(["strategy", "dealer"], ["class", "class/", ".", "*/*", "stand-at-1/../class", "chart"]),
        *product(["rules"], ["game.toml", "game", "class"]),
        *product(["set"], ["dealer=class", "dealer=class/mine.py", "base=game.toml"]),
    ],
)
def test_no_cell_runs_or_reads_a_file(column, cell):
    Path("stand-at-1").mkdir()
    write("class/mine.py", "open('ran', 'w')\ndef f(total): return total < 17")
    write("chart", "hand,move\n2-17,H\n18+,S")
    for name in "game", "game.toml":
        write(name, 'base = "lab"')
    table = pd.DataFrame({"name": ["A"], "wins": [4], "ties": [0], "losses": [5], column: [cell]})
    read = []
    with guarding_inputs(on_read=read.append):
        assert sim.check(counts=table).error[0]
    assert not [name for name in read if Path(name).is_relative_to(Path.cwd())]
    assert not Path("ran").exists()


def test_a_cell_may_repeat_a_file_that_the_command_names():
    table = pd.DataFrame({"name": ["A"], "wins": [4], "losses": [5], "rules": ["game.toml"]})
    write("game.toml", 'base = "lab"\ntarget = 8')
    assert sim.check(counts=table, rules="game.toml").error.isna().all()


def test_sum_and_mean_are_students_unless_they_sum_up_the_rows_above():
    rows = "name,wins,ties,losses\nSum,10,1,20\nA,20,2,30\nMean,31,3,41\n"
    assert [row[0] for row in counts_in(rows)] == ["Sum", "A", "Mean"]
    assert counts_in(rows + "Sum,61,6,91\nMean,20.33,2,30.33\n") == counts_in(rows)


@pytest.mark.parametrize("heading", ["Your name", "What is your name?", "Name (as on the register)", "Nick"])
def test_a_forms_timestamp_is_no_name(heading):
    text = f"Timestamp,{heading},How many wins?,Your ties,Losses\n2026/10/01 9:14,A,4,1,5\n"
    assert counts_in(text) == [("A", "4", "1", "5")]


@pytest.mark.parametrize(
    "text", ["name,wins,ties,losses\nA,4,,5", "name,wins,losses,ties\nA,4,5", "name,wins,losses\nA,4,5"]
)
def test_missing_ties_are_0_only_in_a_game_without_ties(text):
    write("class.csv", text)
    assert "gives no ties" in sim.check(counts="class.csv", rules="exercise", set="target=19").error[0]
    assert sim.check(counts="class.csv", rules="lab", set="target=8").ties[0] == 0


def test_a_sheet_without_a_header_is_passed_over(tmp_path, caplog):
    expected = counts_in(CLEAN)
    with pd.ExcelWriter("class.xlsx") as book:
        pd.read_csv("class.csv").to_excel(book, sheet_name="Monday", index=False)
        pd.DataFrame({"Due": ["Friday"], "Points": [10]}).to_excel(book, sheet_name="Notes", index=False)
        pd.read_csv("class.csv").to_excel(book, sheet_name="Tuesday", index=False)
    assert [each[:4] for each in read_class_rows("", lines_of_file(tmp_path / "class.xlsx"))] == expected * 2
    assert "passed over sheet Notes" in caplog.text
