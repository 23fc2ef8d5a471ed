"""The spellings and headings that public charts use, and the causes that are given for refusing others."""

import csv
import json

import pytest
from conftest import DATA, write

import sim
from sim.policy.hand_labels import ANY_SIZE, HandLabel, read_dealer, read_hands

FILES = DATA / "charts" / "spellings"
EXPECTED = list(csv.DictReader((FILES / "expected.csv").read_text().splitlines()))
PLAIN = (DATA / "charts" / "plain.csv").read_text()
LONG = (DATA / "charts" / "long.csv").read_text()
EDGE = pytest.approx(0.043735829532, abs=1e-11)  # of both


def edge(strategy, rules="gymnasium"):
    return sim.solve(strategy, rules).dealer_edge[0]


@pytest.mark.parametrize("row", EXPECTED, ids=lambda row: row["file"])
def test_a_file_gives_its_edge(row):
    rules = FILES / row["rules"] if row["rules"].endswith(".toml") else row["rules"]
    if row["file"] == "untitled_blocks.csv":
        with pytest.raises(sim.InputError, match=r"line 21: hard 12 against 4 is also at .*title each block"):
            edge(FILES / row["file"], rules)
    else:
        assert edge(FILES / row["file"], rules) == pytest.approx(float(row["dealer_edge"]), abs=1e-11)


def numbers(first, last=None):
    return range(first, (last or first) + 1)


@pytest.mark.parametrize(
    ("labels", "meaning"),
    [
        ("a:7|a&7|a-7|7,a|ace 7|a,7 (18)|s18", HandLabel("soft", numbers(18))),
        ("a,8-10|a8-t|a8-a10|a,8 to a,10|soft 19-21", HandLabel("soft", numbers(19, 21))),
        ("a,8 a,9|a9/a8|a8, a9|a8 & a9", HandLabel("soft", numbers(19, 20))),
        ("8:8|split8|split_8|split 8s|split 8,8", HandLabel("pair", numbers(8))),
        ("2,2 3,3|2,2/3,3|2s and 3s|2,2-3,3", HandLabel("pair", numbers(2, 3))),
        ("8-5|5 to 8", HandLabel("", numbers(5, 8))),
        ("10,6|6,10|t6|k-6|10+6", HandLabel("hard", numbers(16), cards=(6, 10))),
        (
            "16 with 4 cards|4-card 16|four card 16|16 (4 cards)|16, 4 cards",
            HandLabel("", numbers(16), numbers(4)),
        ),
        ("16 (3+ cards)|16 with 3 or more cards|multi-card 16", HandLabel("", numbers(16), ANY_SIZE[3:])),
        ("soft 17-18 with 3-4 cards|3-4 card s17-18", HandLabel("soft", numbers(17, 18), numbers(3, 4))),
        ("a2 a9|9/10|4 cards|hard soft 16|16 with many cards", None),
    ],
)
def test_labels_for_hands(labels, meaning):
    for label in labels.split("|"):
        assert read_hands(label) == meaning, label


@pytest.mark.parametrize(
    ("labels", "meaning"),
    [
        ("7-a|7 to ace|vs 7-11", HandLabel("", numbers(7, 11))),
        ("hard 12|h12|dealer h12", HandLabel("hard", numbers(12))),
        ("soft 12|s12|aa|a,a", HandLabel("soft", numbers(12))),
        ("a2|a,2", HandLabel("soft", numbers(13))),
        ("8,8|10,6|h12 with 3 cards", None),
    ],
)
def test_labels_for_the_dealer(labels, meaning):
    for label in labels.split("|"):
        assert read_dealer(label) == meaning, label


@pytest.mark.parametrize(
    "header",
    [
        "player_points,dealer_total,is_soft,recommended_action",
        "score_player,dealer_hand,soft,best",
        "hand_total,dealer_card_value,usable_ace,strategy",
    ],
)
def test_headings_of_a_list(header):
    assert edge(write("mine.csv", LONG.replace(LONG.splitlines()[0], header))) == EDGE


@pytest.mark.parametrize("corner", ["0", "H17", "S17"])
def test_a_corner_that_looks_like_a_hand(corner):
    assert edge(write("mine.csv", corner + PLAIN[PLAIN.index(",") :])) == EDGE


CHANCES = {"2-16": 0.25, "17+": 1}
LINES = "2-16,0.25\n17+,1"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        *(("mine.csv", f"total,{heading}\n{LINES}") for heading in ["P(stand)", "stick_prob", "% standing"]),
        ("mine.csv", f"Probability of standing\n{LINES}"),
        ("mine.json", json.dumps({"p_stand": CHANCES})),
        ("mine.json", json.dumps({total: {"prob_stand": chance} for total, chance in CHANCES.items()})),
    ],
)
def test_chances_of_standing(name, text):
    assert edge(write(name, text)) == edge(lambda total: 0.75 if total < 17 else 0)


def test_a_table_keyed_by_a_hidden_upcard():
    table = {(total, 0, 0): [0, 1] if total < 15 else [1, 0] for total in range(22)}
    assert edge(table, "exercise") == edge("stand-at-15", "exercise")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"total,never_stand\n{LINES}", "line 1: the heading 'never_stand' is not understood"),
        (LONG.replace("player_sum", "mine"), "line 1: the heading 'mine' is not understood"),
        (LONG.replace("action", "verdict"), "line 1: the heading 'verdict' is not understood"),
        (LONG.replace("dealer_card", "theirs"), "the heading 'theirs' is not understood"),
        (LONG.replace("usable_ace", "flexible"), "the heading 'flexible' is not understood"),
        (PLAIN.replace(",A\n", ",As\n"), "'as' is not an upcard"),
        (PLAIN.replace(",6,", ",sechs,"), "line 1: the heading 'sechs' is not an upcard"),
        ("mine,low,high\n4-16,S,H", "line 1: the heading 'low' is not an upcard"),
        (PLAIN + "8,8" + ",SPLT" * 10, "line 30: 'splt' is not a move"),
        (PLAIN + "8,8" + ",P/R" * 10, "'p/r' is not a move"),
        (PLAIN + "8,8" + ",P" * 10 + "\nP = surrender on Sundays", "legend's 'surrender on sundays' is not"),
    ],
    ids=lambda value: value[:30],
)
def test_a_refusal_names_what_was_not_understood(text, cause, cli):
    assert cause in cli("solve --rules casino --strategy", write("mine.csv", text)).refusal()
