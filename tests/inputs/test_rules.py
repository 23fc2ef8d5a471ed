from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from conftest import write
from hypothesis import given, settings
from hypothesis import strategies as st

import sim
from sim.game.keys import spelled
from sim.game.rules import KEYS
from sim.inputs.numbers import read_count
from sim.inputs.rule_files import load_rules, preset
from sim.inputs.sweeps import read_sweep, variants

CLEAN = 'base = "lab"\ntarget = 25\ncards = [1, 2, 3]\nties = "dealer"\nreplace = true\n'
MEANT = replace(preset("lab"), target=25, cards=(1, 2, 3), ties="dealer", replace=True)


@pytest.mark.parametrize(
    "saved",
    [
        *(f"# café\n{CLEAN}".encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252")),
        *(CLEAN.replace("\n", end).encode() for end in ("\r\n", "\r", "  \n\n\t")),
        CLEAN.upper().encode(),
        CLEAN.replace(",", ";").encode(),
        CLEAN.replace(" =", ":").encode(),
        CLEAN.replace('"lab"', "\u201clab\u201d").encode(),
        f"My house rules (2027)\n\n{CLEAN}".encode(),
        f"Card game for class 3\nDealer rules, simplified\n{CLEAN}".encode(),
        f"[rules]\n{CLEAN}".encode(),
    ],
)
def test_a_rule_file_as_people_save_it(saved):
    Path("mine.toml").write_bytes(saved)
    assert load_rules("mine.toml") == MEANT


def test_a_title_may_name_a_rule_that_the_file_goes_on_to_set():
    Path("mine.toml").write_text('Blackjack pays 6:5\nbase = "casino"\nnatural_pays = 1.2')
    assert load_rules("mine.toml").natural_pays == 1.2


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("cards = [1, 2", "not valid TOML"),
        (f"targt 25\n{CLEAN}", "line 1"),
        ('decks 6\nbase = "casino"', "line 1 ('decks 6') looks like a setting"),
        ('My table\nBlackjack pays 6:5\nbase = "casino"', "line 2"),
        ('natural pays 1.2\nbase = "casino"', "has no ="),
        ('Dealer hits soft 17\nbase = "casino"', "has no ="),
        ('double after split no\nbase = "casino"', "has no ="),
        ('cards = "1..9x4000"', "10,000 in a deck"),
        ("cards = [2]\ntargt = 5", "did you mean 'target'"),
        ("decks: 6\ncards: [2]", "no rule 'decks'"),
        ('base = "labb"', "did you mean 'lab'"),
        ("target = 21", "No deck"),
        ("", "No deck"),
        ("cards = []", "list of whole numbers"),
        ("cards = [0, 1]", "A card worth 0"),
        ("cards = [2]\ntarget = true", "whole number"),
        ("cards = [2]\ntarget = 1001", "limit of 1,000"),
        ("cards = [2]\nnatural_pays = nan", "above 0"),
        ('cards = [2]\nties = "house"', "push, dealer or player"),
        ("cards = [1, 2]\ncopies = 5001", "limit of 10,000"),
        (f"cards = {list(range(1, 66))}\nreplace = false", "limit of 64"),
        (f"cards = {list(range(1, 129))}", "limit of 127"),
        ("cards = [1, 2, 3]\nreplace = false", "could run out"),
    ],
)
def test_a_faulty_rule_file_is_refused(text, cause, cli):
    assert cause in cli("solve --rules", write("mine.toml", text)).refusal()


def test_a_rule_file_never_runs_code(cli):
    write("dealer.py", "open('ran', 'w').close()\ndef dealer(total): return total < 17")
    assert (
        "takes a name"
        in cli("solve --rules", write("mine.toml", 'base = "lab"\ndealer = "dealer.py"')).refusal()
    )
    assert not Path("ran").exists()


def test_a_file_past_the_limit_is_refused(cli):
    with Path("huge.toml").open("wb") as file:
        file.truncate(50_000_001)
    assert "limit of 1,000,000" in cli("solve --rules", write("long.toml", "#" * 1_000_001)).refusal()
    assert "limit of 50 MB" in cli("solve --rules huge.toml").refusal()


@pytest.mark.parametrize(
    ("given", "meant"),
    [
        (["Ties = Push, DEALER"], {"ties": ["push", "dealer"]}),
        (["target=17..19,25", "target=30"], {"target": [17, 18, 19, 25, 30]}),
        ("target=1,000", {"target": [1000]}),
        ("dealer-must-draw=True", {"dealer_must_draw": [True]}),
        ("cards=A,2,K", {"cards": [(1, 2, 10)]}),
        ("cards=1..3,3", {"cards": [(1, 2, 3, 3)]}),
        ("cards=[1,2],[3..5]", {"cards": [(1, 2), (3, 4, 5)]}),
        ("dealer=stand-at-16..17", {"dealer": ["stand-at-16", "stand-at-17"]}),
        ({"target": np.arange(2, 4), "cards": range(1, 3)}, {"target": [2, 3], "cards": [(1, 2)]}),
        ({"cards": [[1, 2], [3]], "copies": np.int64(2)}, {"cards": [(1, 2), (3,)], "copies": [2]}),
    ],
)
def test_settings(given, meant):
    assert read_sweep(given) == meant


@given(st.lists(st.integers(1, 12), min_size=1).map(sorted).map(tuple))
def test_a_deck_is_spelled_as_it_is_typed(cards):
    assert read_sweep(f"cards={spelled(cards)}") == {"cards": [cards]}


def test_a_sweep_gives_a_row_and_a_column_for_each_combination(cli):
    rows = cli("solve --rules exercise --set ties=push,dealer --set target=20..21 --format json").rows
    assert [(row["rule_ties"], row["rule_target"]) for row in rows] == [
        ("push", 20),
        ("push", 21),
        ("dealer", 20),
        ("dealer", 21),
    ]
    assert rows[-1]["dealer_edge"] == pytest.approx(0.192911958799)


@pytest.mark.parametrize(
    "typed", ["1000000", "1,000,000", "1_000_000", "1e6", "1M", "1m", "1000k", "0.001B", " 1 000 000", 1e6]
)
def test_counts(typed):
    assert read_count(typed, "count") == 1_000_000


@pytest.mark.parametrize(
    "typed", ["0", "-5", "1.5", "1,5M", "1.000", "ten", "", "1e16", "1e999", float("inf"), float("nan"), True]
)
def test_what_is_no_count(typed):
    with pytest.raises(sim.InputError):
        read_count(typed, "count")


WORDS = [
    *KEYS,
    "base",
    "lab",
    "push",
    "true",
    "=",
    " = ",
    ",",
    "..",
    "[",
    "]",
    '"',
    "\n",
    "1",
    "21",
    "1e999",
    "-",
    "9" * 30,
]
NEAR_MISSES = st.lists(st.sampled_from(WORDS) | st.text(max_size=3), max_size=12).map("".join)


@settings(max_examples=400)
@given(st.text("0123456789.,_-+ eEkMb²٣", max_size=12) | st.text())
def test_any_count_is_read_or_refused(text):
    try:
        assert 1 <= read_count(text, "count") <= 10**15
    except sim.InputError as refusal:
        assert "\n" not in str(refusal)


@settings(max_examples=400)
@given(st.sampled_from(list(KEYS)), NEAR_MISSES)
def test_any_setting_is_read_or_refused(key, value):
    try:
        assert all(
            1 <= rules.target <= 1000 for rules in variants(preset("lab"), read_sweep(f"{key}={value}"))
        )
    except sim.InputError as refusal:
        assert "\n" not in str(refusal)


@settings(max_examples=400)
@given(st.binary() | NEAR_MISSES.map(lambda text: f"cards = [2, 3]\n{text}".encode(errors="replace")))
def test_any_rule_file_is_read_or_refused(data):
    Path("any.toml").write_bytes(data)
    try:
        assert load_rules("any.toml").deck
    except sim.InputError as refusal:
        assert "any.toml" in str(refusal)


def test_a_key_of_a_file_that_has_no_effect_gets_a_note_unless_it_is_inherited(cli):
    write("dice.toml", 'cards = "1..6"\ncopies = 9')
    assert "copies has no effect in dice.toml, which has replace=true" in cli("solve --rules dice.toml").err
    assert "no effect" not in cli("solve --rules dice.toml --set replace=false").err
    write("endless.toml", 'base = "lab"\nreplace = true')
    assert "no effect" not in cli("solve --rules endless.toml").err


@pytest.mark.parametrize(
    ("title", "key"),
    [("8 decks", "copies"), ("Downtown, H17", "dealer"), ("Split decision", None), ("# 8 decks", None)],
)
def test_a_title_gets_a_note_if_it_names_a_rule_that_the_file_leaves_unset(title, key, cli):
    write("table.toml", f'{title}\nbase = "exercise"\nsplit_hands = 1')
    outcome = cli("solve --rules table.toml")
    assert outcome.status == 0
    assert (f"set the key {key}." in outcome.err) if key else ("title" not in outcome.err)
