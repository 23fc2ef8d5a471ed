"""A class's counts, from one table."""

from pathlib import Path

import pandas as pd
import pytest
from conftest import write
from hypothesis import given
from hypothesis import strategies as st

import sim
from sim.inputs.class_tables import read_submissions
from sim.strategies.charts.containers import lines_of_file

CLEAN = "name,wins,ties,losses\nA,40354,9677,49969\nB,39006,7987,53007\nC,4,1,5\n"


def counts_in(text):
    return [each[:4] for each in read_submissions("class.csv", lines_of_file(Path(write("class.csv", text))))]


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
    assert [each[:4] for each in read_submissions("", lines_of_file(tmp_path / "class.xlsx"))] == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("A,1,2,3", "no header"),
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
    assert [each[:4] for each in read_submissions("", lines)] == rows
