"""What a chart's casino codes and pair rows mean, wherever the rules allow the move."""

import csv
import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from conftest import DATA, write

import sim
from sim.game.moves import Move
from sim.game.view import Cell, Column
from sim.inputs.rule_files import preset
from sim.policy.answers import read_decision
from sim.strategies.lookup import load

USUAL = DATA / "charts" / "usual.csv"
EVERY_MOVE = "stand hit double split surrender"
TOTALS = "hand,2-6,7-10,A\nhard 4-15,H,H,H\nhard 16,S,H,H\nhard 17+,S,S,S\nsoft 12+,H,H,H\n"


def chart(text):
    return load(write("mine.csv", text), "player")


def chances(
    strategy, total, upcard=6, allowed=EVERY_MOVE, soft=False, pair=0, double_after_split=True, target=21
):
    seen = {"total": total, "soft": soft, "upcard": upcard, "pair": pair, "moves": frozenset(allowed.split())}
    seen |= {"target": target, "highest_card": 10, "double_after_split": double_after_split}
    seen["cell"] = Cell(total, soft, Column(upcard), pair if "split" in allowed else 0)
    answer = strategy.decide(**{name: seen[name] for name in strategy.looks_at})
    decision = read_decision(answer, tuple(Move[name.upper()] for name in allowed.split()))
    return {str(move): chance for move, chance in zip(Move, decision, strict=True) if chance}


def move(*situation, **more):
    [name] = chances(*situation, **more)
    return name


def casino(**changes):
    return replace(preset("casino"), **{"surrender": "late"} | changes)


@pytest.mark.parametrize(
    ("codes", "first", "fallback"),
    [
        ("D|Dh|D/H|double|double/hit|Double down or hit|double_else_hit|DoubleOrHit|Dbl", "double", "hit"),
        ("Ds|D/S|double/stand|double if allowed (otherwise stand)", "double", "stand"),
        ("R|Rh|R/H|Sr|SUR|Uh|surrender/hit", "surrender", "hit"),
        ("Rs|R/S|Us|surrender/stand", "surrender", "stand"),
    ],
)
def test_a_code_means_its_move_and_then_its_fallback(codes, first, fallback):
    for code in codes.split("|"):
        strategy = chart(TOTALS.replace("16,S", f"16,{code}"))
        assert (move(strategy, 16), move(strategy, 16, allowed="stand hit")) == (first, fallback), code


@pytest.mark.parametrize(("target", "totals"), [(21, (17, 18)), (25, (21, 22)), (17, (13, 14))])
def test_a_bare_double_falls_back_to_standing_on_a_soft_total_near_the_target(target, totals):
    strategy = chart(TOTALS.replace("12+,H", "12+,D"))
    moves = [move(strategy, total, allowed="stand hit", soft=True, target=target) for total in totals]
    assert moves == ["hit", "stand"]


def test_a_bare_double_beside_ds_falls_back_to_hitting():
    strategy = chart(TOTALS.replace("soft 12+,H,H", "soft 12+,D,Ds"))
    assert [move(strategy, 18, upcard, "stand hit", soft=True) for upcard in (6, 7)] == ["hit", "stand"]


@pytest.mark.parametrize(
    ("code", "with_double_after_split", "without"),
    [
        ("P", "split", "split"),
        ("split/hit", "split", "split"),
        ("Y", "split", "split"),
        ("N", "stand", "stand"),
        ("Y/N", "split", "stand"),
        ("Ph", "split", "hit"),
        ("P/H", "split", "hit"),
        ("Pd", "split", "double"),
        ("Ps", "split", "stand"),
        ("split if DAS else hit", "split", "hit"),
        ("Rp", "surrender", "surrender"),
        ("H", "hit", "hit"),
    ],
)
def test_a_pair_row(code, with_double_after_split, without):
    strategy = chart(TOTALS + f"8,8,{code},{code},{code}")
    assert move(strategy, 16, pair=8) == with_double_after_split
    assert move(strategy, 16, pair=8, double_after_split=False) == without
    assert move(strategy, 16, pair=8, allowed="stand hit double surrender") == "stand"
    assert (move(strategy, 16), move(strategy, 14, pair=7)) == ("stand", "hit")


@pytest.mark.parametrize("code", ["Rp", "Usp", "Rsp", "surrender/split/hit", "surrender-else-split"])
def test_a_pair_that_may_not_surrender_splits(code):
    assert move(chart(TOTALS + f"pair 8,{code},H,H"), 16, pair=8, allowed="stand hit split") == "split"


@pytest.mark.parametrize(
    ("label", "card"),
    [(label, 8) for label in ["8,8", '"8, 8"', "88", "8-8", "8/8", "P8", "8s", "Pair of eights", "7,7-9,9"]]
    + [(label, 1) for label in ["A,A", "AA", "aces", "pair A", "pair 1", "1111", "PA,A", "Pairs\nA"]]
    + [("TT", 10), ("1010", 10), ("22", 2), ("sixes", 6), ("Pairs\n4", 4), ("Pairs,9,9", 9)],
)
def test_a_pairs_label(label, card):
    strategy = chart(TOTALS + f"{label},P,P,P")
    assert move(strategy, 12 if card == 1 else 2 * card, pair=card, soft=card == 1) == "split"
    assert move(strategy, 10, pair=5) == "hit"


def test_split_aces_that_may_not_hit():
    offered = {"allowed": "stand split", "soft": True, "pair": 1}
    assert move(chart(TOTALS + "A,A,P,H,H"), 12, **offered) == "split"
    assert move(chart(TOTALS + "A,A,P,H,H"), 12, upcard=10, **offered) == "stand"
    assert move(chart(TOTALS), 12, **offered) == "stand"


@pytest.mark.parametrize("cells", ["N,Y,N", ",SUR,"])
def test_a_block_for_surrender_adds_to_the_hard_rows(cells):
    strategy = chart(f"Late surrender\nhand,2-6,7-10,A\n16,{cells}\nHard totals\n{TOTALS}")
    assert [move(strategy, 16, upcard) for upcard in (6, 10, 1)] == ["stand", "surrender", "hit"]
    assert move(strategy, 16, 10, allowed="stand hit") == "hit"


def test_the_usual_chart_cell_for_cell():
    strategy, names = load(USUAL, "player"), {"H": "hit", "S": "stand", "D": "double", "P": "split"}
    for row in csv.DictReader(USUAL.read_text().splitlines()):
        kind, number = row.pop("hand").replace("A", "1").split()
        hand = {"total": int(number), "soft": kind == "soft"}
        if kind == "pair":
            hand = {"total": 12 if number == "1" else 2 * int(number), "soft": number == "1"}
            hand["pair"] = int(number)
        for upcard, code in row.items():
            assert move(strategy, upcard=int(upcard.replace("A", "1")), **hand) == names[code[0]]


WRITTEN = [  # hand, total, soft, pair, and the cells against 10 and A
    ("hard 11", 11, False, 0, "double/hit", "hit 0.25 stand 0.5 double/hit 0.25"),
    ("hard 16", 16, False, 0, "surrender/double/hit", "hit 1e-05 stand 0.99999"),
    ("soft 12", 12, True, 0, "double/stand", "hit"),
    ("pair 8", 16, False, 8, "surrender/split/hit", "split/hit 0.5 stand 0.5"),
    ("A,A", 12, True, 1, "", "split"),
]


@pytest.mark.parametrize("name", ["saved.csv", "saved.json"])
def test_the_cells_that_sim_writes(name):
    with Path("saved.csv").open("w", newline="") as file:
        csv.writer(file).writerows([["hand", "10", "A"], *([row[0], *row[4:]] for row in WRITTEN)])
    game = {"rules": "casino", "strategy": "mine", "dealer": "stand-at-17", "win": 0.4}
    records = [
        game | {"total": total, "soft": soft, "upcard": upcard, "pair": pair, "move": cell}
        for _, total, soft, pair, *cells in WRITTEN
        for upcard, cell in zip((10, 1), cells, strict=True)
    ]
    write("saved.json", json.dumps(records))
    strategy = load(name, "player")
    assert chances(strategy, 11, 1) == {"stand": 0.5, "hit": 0.25, "double": 0.25}
    assert chances(strategy, 11, 1, "stand hit") == {"stand": 0.5, "hit": 0.5}
    assert chances(strategy, 16, 1) == pytest.approx({"stand": 0.99999, "hit": 1e-5})
    assert chances(strategy, 16, 1, pair=8) == {"stand": 0.5, "split": 0.5}
    offers = EVERY_MOVE, "stand hit double", "stand hit"
    assert [move(strategy, 16, 10, allowed) for allowed in offers] == ["surrender", "double", "hit"]
    assert move(strategy, 16, 10, "stand hit double split", pair=8) == "split"
    assert [move(strategy, 12, upcard, soft=True, pair=1) for upcard in (10, 1)] == ["double", "split"]
    assert list(strategy.notes_on(casino())) == []


def test_a_list_that_only_flags_its_pairs():
    strategy = chart("total,soft,is_pair,action\n16,0,1,P\n16,0,0,S\n12,1,1,P\n12,0,1,H")
    assert [move(strategy, 16, pair=8), move(strategy, 16)] == ["split", "stand"]
    assert [move(strategy, 12, soft=True, pair=1), move(strategy, 12, pair=6)] == ["split", "hit"]


@pytest.mark.parametrize("actions", [3, 4, 5])
def test_a_q_table_plays_its_best_allowed_action(actions):
    q = np.random.default_rng(1).normal(size=(22, 11, 2, actions))
    strategy = load(q, "player")
    for allowed in EVERY_MOVE, "stand hit", "stand hit double", "stand split":
        numbers = [number for number in range(actions) if str(Move(number)) in allowed]
        for total, upcard in np.ndindex(22, 10):
            best = numbers[q[total, upcard + 1, 0, numbers].argmax()]
            assert move(strategy, total, upcard + 1, allowed) == str(Move(best))


def test_an_order_numbers_the_casino_moves_too():
    write("mine.csv", "hand,2-6,7-10,A\n4-10,0,0,0\n11,2,2,2\n12-16,1,0,2\n17+,1,1,1")
    strategy = load("mine.csv:hit,stand,double", "player")
    assert [move(strategy, total) for total in (10, 11, 12)] == ["hit", "double", "stand"]


@pytest.mark.parametrize(
    ("text", "changes", "notes"),
    [
        (USUAL.read_text(), {}, []),
        (TOTALS, {}, ["mine.csv has no pair rows, so it never splits."]),
        (TOTALS, {"split_hands": 1}, []),
        (
            USUAL.read_text(),
            {"double": "none"},
            ["mine.csv: the player may not double in this game, so such cells play their next choice."],
        ),
        (
            USUAL.read_text(),
            {"split_hands": 1},
            [
                "mine.csv: the player may not split in this game, so such cells play their next choice, "
                "and its pair rows are not used."
            ],
        ),
    ],
    ids=range(5),
)
def test_notes(text, changes, notes):
    assert list(chart(text).notes_on(casino(**changes))) == notes


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("8,8,P,H/P,P", "line 6: 'h/p' is not a move"),
        ("8,8,P,P,P\n88,P,H,H", "line 7: pair 8 against 7 is also at line 6"),
        ("Pairs\nfaces,S,S,S", "line 7: 'faces' is not a hand"),
        ("8,8,P,P", "line 6: there are 2 moves for 3 columns"),
        ("Pairs\n17,P,P,P", "has a pair of 17, which is no card"),
        ("8,8,1,1,0", "may or may not mean to split"),
    ],
)
def test_a_faulty_pair_row_matters_only_where_pairs_split(rows, cause):
    strategy = chart(TOTALS + rows)
    with pytest.raises(sim.InputError, match=cause):
        list(strategy.notes_on(casino()))
    plain, with_pairs = sim.solve([write("plain.csv", TOTALS), "mine.csv"], "gymnasium").dealer_edge
    assert with_pairs == plain


@pytest.mark.parametrize(
    ("text", "sign"),
    [
        (TOTALS, "has soft hands"),
        ("hand,move\n2-10,H\n11,D\n12+,S", "has casino moves"),
        ("hand,2-6,7-10,11\n2-16,S,H,H\n17+,S,S,S", "has an upcard of 11"),
    ],
)
def test_a_chart_for_other_rules_asks_for_them(text, sign, cli):
    refusal = cli("grade", write("mine.csv", text)).refusal()
    assert f"{sign}, which lab lacks" in refusal
    assert "--rules" in refusal
    assert cli("grade mine.csv --rules gymnasium").status == 0
