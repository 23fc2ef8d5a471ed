import json
import pickle
from collections import defaultdict
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from conftest import DATA, write
from hypothesis import given, settings
from hypothesis import strategies as st

import sim

CHARTS = DATA / "charts"
EDGE = 0.043735829532  # of the policy that most of these files hold
PLAIN = (CHARTS / "plain.csv").read_text()
LONG = (CHARTS / "long.csv").read_text()
Q = np.load(CHARTS / "q_table.npy")
STATES = [(total, upcard, soft) for total in range(4, 22) for upcard in range(1, 11) for soft in (0, 1)]
FLAT = "".join(f"{number},{Q[state].argmax()}\n" for number, state in enumerate(STATES))


def edge(strategy, rules="gymnasium"):
    return sim.solve(strategy, rules).dealer_edge[0]


@pytest.mark.parametrize(
    "name", [p.name for p in sorted(CHARTS.glob("*.*")) if not p.name.startswith(("refuse", "lab", "usual"))]
)
def test_each_shape_gives_the_same_policy(name):
    assert edge(CHARTS / name) == pytest.approx(EDGE, abs=1e-11)


def test_a_chart_for_the_lab():
    assert edge(CHARTS / "lab.tsv", "lab") == pytest.approx(0.078965513337, abs=1e-11)


def test_casino_codes_get_one_line(cli):
    assert (
        cli("solve --rules gymnasium --strategy", CHARTS / "semicolons_casino.csv").err.count(
            "their next choice"
        )
        == 1
    )


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("refuse_gap.csv", "hard 14 is missing"),
        ("refuse_conflict.csv", "line 30: hard 15 against 2 is also at line 13"),
        ("refuse_no_header.csv", "line 1: no header above says which column is which upcard"),
    ],
)
def test_refusals_name_the_file_the_place_and_the_cause(name, cause, cli):
    refusal = cli("grade --rules gymnasium", CHARTS / name).refusal()
    assert name in refusal
    assert cause in refusal


SAVINGS = {
    "semicolons": lambda text: text.replace(",", ";"),
    "tabs": lambda text: text.replace(",", "\t"),
    "bars": lambda text: "".join(f"| {line.replace(',', ' | ')} |\n" for line in text.splitlines()),
    "spaces": lambda text: text.replace(",", "   "),
    "stray spaces": lambda text: text.replace(",", " , "),
    "quotes": lambda text: "".join('"' + line.replace(",", '","') + '"\n' for line in text.splitlines()),
    "capitals": str.upper,
    "CR": lambda text: text.replace("\n", "\r"),
    "empty rows": lambda text: text.replace("\n", "\n\n,,,\n"),
    "title": lambda text: f"Café rules: dealer stands on soft 17\nSaved 1 2027\n\n{text}\nGood luck!\n",
    "margin": lambda text: "".join(f",{line},\n" for line in text.splitlines()),
    "notes": lambda text: text.replace("\n", ",some note\n"),
}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("text", [PLAIN, LONG], ids=["grid", "long"])
def test_a_chart_as_people_save_it(text, saving, encoding):
    Path("mine.csv").write_bytes(SAVINGS[saving](text).encode(encoding))
    assert edge("mine.csv") == pytest.approx(EDGE, abs=1e-11)


Q_ROWS = pd.DataFrame({state: Q[state] for state in STATES}).T
BARE = PLAIN.replace("hard ", "").replace("soft ", "")
LAYOUTS = {
    "numbers": PLAIN.replace(",H", ",1").replace(",S", ",0"),
    "numbers under a legend": "hit=0, stand=1\n" + PLAIN.replace(",H", ",0").replace(",S", ",1"),
    "codes of its own": PLAIN.replace(",H", ",X") + "X: surrender or else hit",
    "settings above": f"H17,No\nSurrender: no\nSplit,Yes\nDecks,1\n{PLAIN}",
    "a key above": "Hit,H\nStand,S\nSplit,P\n" + PLAIN.replace("hard ", ""),
    "a column of answers": PLAIN.replace("\n", ",yes\n"),
    "a list after a title for pairs": f"Pairs\n{LONG}Insurance,,,No",
    "a row for busts": PLAIN + "22+" + ",Bust" * 10,
    "a second header": PLAIN.replace(",A\n", ",1\n").replace("soft 12", ",2,3,4,5,6,7,8,9,10,1\nsoft 12"),
    "other headings": LONG.replace(LONG.splitlines()[0], "points,dealer_face_up,soft_hand,action"),
    "ace as 11": PLAIN.replace(",A\n", ",11\n"),
    "sections": BARE.replace("21,S,S,S,S,S,S,S,S,S,S\n12", "21,S\nSoft hands (with an ace)\n12"),
    "sections beside": f",{BARE}".replace("\n", "\n,").replace("S\n,12", "S\nSoft,12"),
    "a caption": f"Hand,Action\n{PLAIN}",
    "a spacer": "".join(line.replace(",", ",,", 1) for line in PLAIN.splitlines(keepends=True)),
    "signs": PLAIN.replace("hard 4,", "≤4,").replace("hard 5,", "5–6,").replace("hard 21", "≥21"),
    "in words": PLAIN.replace("hard 21" + ",S" * 10, "21 or more,Always stand"),
    "indexed grid": pd.read_csv(CHARTS / "plain.csv").to_csv(),
    "indexed rows": pd.read_csv(CHARTS / "long.csv").to_csv(),
    "exponents": pd.read_csv(CHARTS / "long.csv", dtype={"player_sum": float}).to_csv(float_format="%.18e"),
    "hands across": pd.read_csv(CHARTS / "plain.csv", index_col=0).T.to_csv(),
    "values from pandas": Q_ROWS.to_csv(),
    "a dict's items": pd.DataFrame([(state, Q[state].argmax()) for state in STATES]).to_csv(),
    "values by state": Q_ROWS.set_axis(Q_ROWS.index.to_flat_index()).to_csv(),
    "named values": Q_ROWS.to_csv(header=["stand_q", "q_hit"], index_label=["total", "upcard", "usable_ace"]),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_other_layouts(layout):
    assert edge(write("mine.csv", LAYOUTS[layout])) == pytest.approx(EDGE, abs=1e-11)


def test_a_lone_column_for_hitting_holds_chances():
    expected = edge(lambda total: 0.9 if total < 17 else 0.1)
    assert edge(write("mine.csv", "total,hit\n2-16,0.9\n17+,0.1")) == expected


def test_a_lone_column_for_standing_holds_chances():
    expected = edge(lambda total: 0.75 if total < 17 else 0)
    assert edge(write("mine.csv", "total,stand\n2-16,0.25\n17+,yes")) == expected


def test_a_table_for_another_game_is_questioned(cli):
    assert "--rules gymnasium" in cli("grade", CHARTS / "q_table.npy").err
    assert "gymnasium" not in cli("grade --rules gymnasium", CHARTS / "q_table.npy").err


def test_a_workbook_with_a_sheet_for_soft_hands():
    book, (header, *rows) = openpyxl.Workbook(), [line.split(",") for line in PLAIN.splitlines()]
    for kind in "hard", "soft":
        sheet = book.create_sheet(kind.title())
        for row in [header, *([int(row[0][5:]), *row[1:]] for row in rows if kind in row[0])]:
            sheet.append(row)
    book.save("mine.xlsx")
    assert edge("mine.xlsx") == pytest.approx(EDGE, abs=1e-11)


@pytest.mark.parametrize(
    "table",
    [
        Q,
        Q.tolist(),
        {"actions": ["hit", "stand"], "q": Q[..., ::-1], "meta": {"episodes": 9}},
        {"actions": {"hit": 0, "stand": 1}, "policy": Q.argmin(axis=3) + (Q[..., 0] == Q[..., 1])},
        Q.argmax(axis=3),
        np.concatenate([np.zeros_like(Q[:, :2]), Q[:, 2:], Q[:, 1:2]], axis=1),
        defaultdict(lambda: np.zeros(2), {state: Q[state] for state in STATES}),
        {
            (np.int64(total), upcard, bool(soft)): Q[total, upcard, soft].argmax()
            for total, upcard, soft in STATES
        },
        {state: {"stick": Q[state][0], "hit": Q[state][1]} for state in STATES},
        {(state, action): Q[state][action] for state in STATES for action in (0, 1)},
        {state: Q[state] for state in STATES if Q[state].argmax()},
        pd.read_csv(CHARTS / "plain.csv", index_col=0).to_dict("index"),
        pd.read_csv(CHARTS / "long.csv"),
    ],
    ids=lambda table: type(table).__name__,
)
def test_tables_held_in_memory(table):
    assert edge(table) == pytest.approx(EDGE, abs=1e-11)


def test_grade_counts_where_a_q_table_has_no_preference():
    table = {state: Q[state] for state in STATES if state[0] != 20} | {(19, 5, 0): [0.2, 0.2]}
    assert sim.grade(table, "gymnasium").undecided[0] == 21


@pytest.mark.parametrize(
    "text",
    [
        "total,move\n0-16,H\n17+,S",
        "16 or less;hit\n17 or more;stand",
        "<17\t1\n>=17\t0",
        "0,1\n1-16,1\n17+,0",
    ],
)
def test_one_column_plays_either_seat(text):
    assert sim.solve(write("one.csv", text), "exercise", dealer="one.csv").dealer_edge[0] == pytest.approx(
        0.096140971486
    )


@pytest.mark.parametrize("form", ["csv", "json"])
@pytest.mark.parametrize(
    "game",
    [
        "--rules gymnasium --strategy optimal",
        "--rules exercise --strategy random",
        "--rules lab --strategy third.py",
        "--rules gymnasium --strategy contrary.py",
        "--rules exercise --strategy optimal --set target=60 --set dealer=chase",
    ],
)
def test_a_written_chart_loads_back_as_the_same_strategy(game, form, cli):
    write("third.py", "def third(total, upcard): return 1 / 3 if total == 10 + upcard else total < 17")
    chances = "{'hit': 0.01 if total < 17 else 0.99, 'stand': 0.99 if total < 17 else 0.01}"
    write("contrary.py", f"def contrary(total): return {chances}")
    cli(f"chart {game} --out saved.{form}")
    first, again = cli(f"solve {game} --strategy saved.{form} --format json").rows
    assert again["dealer_edge"] == pytest.approx(first["dealer_edge"], abs=1e-14)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (PLAIN.replace("hard 13,H,S", "hard 13,H,X"), "line 11: 'x' is not a move"),
        (PLAIN.replace("hard 13,H,S", "hard 13,S"), "line 11: there are 9 moves for 10 columns"),
        (PLAIN.replace("hard 13,H,S", "hard 13,H,"), "hard 13 against 3 is missing"),
        (PLAIN.replace("hard 21", "hrad 21"), "line 19: 'hrad 21' is not a hand"),
        (PLAIN[: PLAIN.index("soft")], "soft 12 is missing"),
        ("hand,2-9\n4-16,H\n17+,S\nsoft 12+,S", "against 1 is missing"),
        (LONG.replace("4,3,False", "4,3,Maybe"), "line 3: 'maybe'"),
        (PLAIN.replace("hard 13,H,S", "hard 13,H,S/R"), "line 11: 's/r' is not a move"),
        (PLAIN.replace("hard 13,H,S", "hard 13,H,S/P"), "line 11: 's/p' is not a move"),
        (PLAIN.replace("hard 13,H,S", "hard 13,H,P"), "line 11: 'p' is a move for pairs"),
        (PLAIN.replace("hard 21" + ",S" * 10, "hard 21" + ",X" * 10), "line 19: 'x' is not a move"),
        (PLAIN.replace("hard 13,H,S", "hard 13,H,hit 0.5 stand 0.2"), "line 11: 'hit 0.5 stand 0.2' is not"),
        (f"1 = hit\n1 = stand\n{PLAIN}", "is given both hit and stand for 1"),
        (f"state,action\n{FLAT}", "line 2: nothing says which hands"),
        (FLAT, "is full of states that can't arise"),
        ("0,0\n0.25,-0.5", "line 2: nothing says which hands"),
        ("4-16,H\n17+,S\nsfot 17,H", "line 3: 'sfot 17' is not a hand"),
        (PLAIN.replace("hard 4", "8-Apr"), "into a date"),
        (PLAIN.replace("soft 21", ""), "line 29: 's' is not a hand"),
        ("," * 500_001, "limit of 500,000 cells"),
        ("", "holds no moves"),
    ],
    ids=lambda value: value[:30],
)
def test_a_faulty_chart_is_refused(text, cause, cli):
    assert cause in cli("solve --rules gymnasium --strategy", write("mine.csv", text)).refusal()


RISING = np.broadcast_to(np.linspace(0, 1, 22)[:, None, None], (22, 11, 2))


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        (np.zeros((10, 10, 2, 2)), "is out of range; index it by total"),
        (Q[4:22], "is out of range; index it by total"),
        (Q[:, 1:], "against 10 is out of range; index it by total"),
        (np.roll(Q, -1, axis=1), "has values for an upcard of 0, and none for its last"),
        ({(upcard, total, soft): Q[total, upcard, soft] for total, upcard, soft in STATES}, "can't arise"),
        ({number: Q[state] for number, state in enumerate(STATES)}, "is full of states that can't arise"),
        (np.zeros((32, 11, 3)), r"has the shape \(32, 11, 3\)"),
        (np.zeros((32, 11, 2, 6)), r"has the shape \(32, 11, 2, 6\)"),
        (Q[..., 0], "is one value for a whole state, which names no move"),
        (Q.max(axis=3), "is one value for a whole state, which names no move"),
        (RISING, "rises with the total, so it seems to hold the values of states"),
        (np.eye(2)[Q[:, :, 0].argmax(axis=2)], "has an action as the third part of each state"),
        (Q[..., ::-1], 'plays exactly backwards.*"actions"'),
        ({"actions": ["hit", "stand", "insure"], "q": Q}, "has the actions hit, stand, and insure"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_table_that_is_indexed_otherwise_is_refused(table, cause):
    with pytest.raises(sim.InputError, match=cause):
        edge(table)


class Trap:
    def __reduce__(self):
        return open, ("ran", "w")


def test_nothing_is_ever_unpickled(cli):
    np.save("objects.npy", np.array([Trap()]), allow_pickle=True)
    for name in "table.pkl", "table.npy":
        Path(name).write_bytes(pickle.dumps(Trap()))
    for name in "objects.npy", "table.pkl", "table.npy":
        assert name in cli("grade", name).refusal()
    assert not Path("ran").exists()


CELLS = [
    "",
    "H",
    "s",
    "D",
    "P",
    "1",
    "0.5",
    "2",
    "10",
    "A",
    "16",
    "17+",
    "4-11",
    "A7",
    "88",
    "soft",
    "total",
    "action",
    "hit",
    "Y",
    "Y/N",
    "8,8",
    "pair",
    "surrender",
    "state",
    "0",
    "1 = stand",
]
GRIDS = st.lists(st.lists(st.sampled_from(CELLS) | st.text(max_size=3), max_size=6).map(",".join)).map(
    "\n".join
)
JSON = st.recursive(
    st.none() | st.floats() | st.sampled_from(CELLS),
    lambda inner: (
        st.lists(inner) | st.dictionaries(st.sampled_from([*CELLS, "(16, 10, 0)", "16,2", "q"]), inner)
    ),
    max_leaves=12,
)
FILES = st.one_of(
    st.tuples(st.just("any.csv"), GRIDS.map(lambda text: text.encode(errors="replace"))),
    st.tuples(st.just("any.json"), JSON.map(lambda value: json.dumps(value).encode())),
    st.tuples(st.sampled_from(["any.csv", "any.json", "any.npy", "any.xlsx"]), st.binary()),
)


@settings(max_examples=600)
@given(FILES)
def test_any_chart_is_played_or_refused(file):
    name, data = file
    Path(name).write_bytes(data)
    try:
        assert -1 <= edge(name) <= 1
    except sim.InputError as refusal:
        assert name in str(refusal)
        assert " raised " not in str(refusal)
