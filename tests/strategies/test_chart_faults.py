"""Files that are easy to misread, and what a user can say about a file after its name."""

import csv
import shutil
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from conftest import DATA, write

import sim

CHARTS = DATA / "charts"
FAULTS = CHARTS / "faults"
EXPECTED = {row["file"]: row for row in csv.DictReader((FAULTS / "expected.csv").read_text().splitlines())}
CAUSES = {
    "q_swapped.npy": "plays exactly backwards",
    "untitled_blocks.csv": 'title each block, as "Soft totals"',
    "workings_sheet.xlsx": "if the sheets aren't parts of one chart, pick one",
    "codes_x_u_b.csv": "line 10: 'x' is not a move",
    "table.html": "is not a kind of file that sim reads",
    "bare_grid.csv": "holds no moves that are labelled with a hand",
    "q_flat_savetxt.csv": "nothing says which hands the numbers are for",
    "sa_noace.json": "has an action as the third part of each state",
}


def edge(strategy):
    return sim.solve(strategy, "gymnasium").dealer_edge[0]


def expected_edge(name):
    return pytest.approx(float(EXPECTED[name]["dealer_edge"]), abs=1e-11)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", [name for name in EXPECTED if name not in CAUSES])
def test_a_file_gives_its_edge(name):
    assert edge(FAULTS / name) == expected_edge(name)


@pytest.mark.parametrize("name", CAUSES)
def test_a_file_that_may_be_refused_is_given_its_true_cause(name, cli):
    assert EXPECTED[name]["may_be_refused"] == "yes"
    refusal = cli("solve --rules gymnasium --strategy", FAULTS / name).refusal()
    assert name in refusal
    assert CAUSES[name] in refusal


def test_spare_columns_play_as_the_filled_ones_say():
    stands_against = {12: range(4, 7), 13: range(3, 7), 14: range(2, 7), 15: range(2, 7)}
    stands_against[16] = [2, 3, 4, 5, 6, 10]

    def by_total(total, upcard):
        return total < 17 and upcard not in stands_against.get(total, [])

    assert edge(by_total) == expected_edge("spare_columns.xlsx")


@pytest.mark.parametrize(
    ("name", "option"), [("q_swapped.npy", "hit,stand"), ("workings_sheet.xlsx", "chart")]
)
def test_the_mend_after_the_colon_works(name, option):
    assert edge(f"{FAULTS / name}:{option}") == expected_edge(name)


def test_a_backward_table_is_played_once_the_user_says_so():
    q = np.load(FAULTS / "q_swapped.npy")
    expected = edge(lambda total, upcard, soft: ("stand", "hit")[q[total, upcard, int(soft)].argmax()])
    assert edge(f"{FAULTS / 'q_swapped.npy'}:stand,hit") == pytest.approx(expected, abs=1e-14)


def test_a_hidden_sheet_can_be_picked():
    assert edge(f"{FAULTS / 'hidden_sheet.xlsx'}:old") == pytest.approx(edge(lambda total: False), abs=1e-14)


def test_a_legend_mends_codes_of_a_files_own():
    legend = "X = surrender/hit; U = surrender/stand; B = double/stand\n"
    text = legend + (FAULTS / "codes_x_u_b.csv").read_text()
    assert edge(write("mine.csv", text)) == expected_edge("codes_x_u_b.csv")


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ("faults/workings_sheet.xlsx:chrat", "'chart'"),
        ("faults/q_swapped.npy:hit,stnad", "list its moves in order"),
        ("faults/q_actions_named.json:stand,hit", "is given both stand and hit for 0"),
        ("plain.csv:hit,stand", "names its moves in words"),
        ("plain.csv:Sheet", "has no sheets"),
    ],
)
def test_an_option_that_cannot_apply_is_refused(given, cause, cli):
    assert cause in cli("solve --rules gymnasium --strategy", CHARTS / given).refusal()


def test_a_file_with_an_option_is_not_overwritten(cli):
    shutil.copy(FAULTS / "q_from_12.json", "q.json")
    assert "q.json" in cli("grade q.json:stand,hit --rules gymnasium --out q.json").refusal()
    assert Path("q.json").read_bytes() == (FAULTS / "q_from_12.json").read_bytes()


def test_a_table_from_12_says_that_it_hits_below(cli):
    outcome = cli("grade --rules gymnasium --format json", FAULTS / "q_from_12.json")
    assert "hits below that" in outcome.err
    assert outcome.rows[0]["undecided"] == 0


def test_cells_merged_across():
    book = openpyxl.Workbook()
    for row in ["hand", "2-6", None, "7-9", "10", "A"], ["4-16", "S", None, "H", None, "H"], ["17+", "S"]:
        book.active.append(row)
    for span in "B1:C1", "B2:C2", "D2:E2", "B3:F3":
        book.active.merge_cells(span)
    book.save("mine.xlsx")
    text = "hand,2-6,7-10,A\n4-16,S,H,H\n17+,S,S,S"
    assert edge("mine.xlsx") == edge(write("mine.csv", text))
