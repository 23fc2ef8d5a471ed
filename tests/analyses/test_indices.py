"""Published indices are from Eric Farmer's analyser and from Schlesinger. Gains are checked by dealing."""

from pathlib import Path

import pytest
from conftest import write

import sim
from sim.planning.indexing import as_count_file, indices_asked_for
from sim.planning.request import Request
from sim.strategies.counts import fitted, load_count

RAMP = "0:1,1:2,2:4,3:8,4:12"
FARMERS = {
    "stand": {
        **{"16 v 10": 0, "16 v 9": 5, "16 v 8": 7, "15 v 10": 4, "14 v 2": -4, "13 v 2": -1},
        **{"12 v 2": 4, "12 v 3": 2, "12 v 4": 0, "12 v 6": -1},
    },
    "double": {
        "11 v A": 1,
        "10 v 10": 4,
        "9 v 2": 1,
        "9 v 7": 4,
        "8 v 6": 2,
        "soft 19 v 6": 1,
        "soft 17 v 2": 2,
    },
    "split": {"10,10 v 5": 5, "10,10 v 4": 7, "9,9 v 7": 4},
}
LAB_TAGS = "tags = { 1-4 = 1, 5 = 0, 6-9 = -1 }\n"
NO_SPLITS = "split_hands=1"  # which is quicker


def indices_from(rows, move):
    return {
        f"{row.hand} v {row.upcard}": row.level
        for row in rows.itertuples()
        if row.play == f"{move} from {row.level}"
    }


def test_hi_lo_on_six_decks_is_within_1_of_the_published_table():
    rows = sim.indices()
    assert indices_from(rows, "insure") == {"insurance v A": 3}
    for move, published in FARMERS.items():
        ours = indices_from(rows, move)
        assert {hand: ours[hand] for hand in published} == pytest.approx(published, abs=1)
    assert rows.gain_per_100.is_monotonic_decreasing
    assert set(rows.hand[:2]) == {"insurance", "16"}


def test_surrender_has_the_published_indices():
    published = {"14 v 10": 3, "15 v 10": 0, "15 v 9": 2, "15 v A": 1}
    ours = indices_from(sim.indices(set=["surrender=late", NO_SPLITS]), "surrender")
    assert {hand: ours[hand] for hand in published} == pytest.approx(published, abs=1)


def test_the_whole_set_beats_hi_lo_18_by_what_was_estimated():
    rows = sim.indices(bet=RAMP, out="all.toml")
    dealt = sim.count(count=["hi-lo-18", "all.toml"], bet=RAMP, games="15M", seed=1).iloc[1]
    assert dealt.difference_low > 0
    # The usual chart wins 1.2138 with this ramp, by a C program.
    assert dealt.win_per_100 - 1.2138 == pytest.approx(rows.gain_per_100.sum(), abs=0.06)


@pytest.mark.parametrize(
    ("game", "count"),
    [
        ({"rules": "casino", "set": [NO_SPLITS, "copies=2"]}, "ko"),
        ({"rules": "lab", "set": "copies=12"}, "best"),
        ({"rules": "lab", "set": "copies=12", "strategy": "optimal"}, "mine.toml"),
    ],
)
def test_the_plays_earn_about_what_they_are_said_to(game, count):
    write("mine.toml", LAB_TAGS + 'rounding = "nearest"\ndecks = "whole"')
    rows = sim.indices(**game, count=count, bet="flat", out="found.toml")
    dealt = sim.count(**game, count=[count, "found.toml"], bet="flat", games="4M", seed=1)
    assert dealt.difference[1] == pytest.approx(rows.gain_per_100.sum(), rel=0.15)


@pytest.mark.parametrize(
    ("rules", "settings", "text"),
    [
        ("lab", "card_trick=5", "tags = { 1-3 = 1.5, 4 = 0.1, 5-9 = -1 }\nby = 'running'\nstart = -2.5"),
        ("lab", "opening_cards=0", LAB_TAGS + "rounding = 'truncate'\ndecks = 'half'"),
        ("lab", "dealer_shows_both=true", LAB_TAGS),
        ("pontoon", NO_SPLITS, "tags = { A = -1, 2 = -1, 3-7 = 0, 8-9 = 1, 10 = 0 }"),
        ("casino", "surrender=late", "tags = { A = -1, 2-7 = 1, 8-9 = 0, 10 = -1 }\nstart_per_deck = -4"),
    ],
)
def test_the_file_loads_as_the_count_that_was_found(rules, settings, text):
    asked = Request(rules=rules, settings=settings, count=write("mine.toml", text), tags_only=True)
    found = indices_asked_for(asked, None, None, None)
    loaded = fitted(load_count(write("found.toml", as_count_file(found))), found.matchup.rules)
    assert loaded.plays
    for key in "tags", "plays", "insure_from", "by", "start", "start_per_deck", "rounding", "decks", "note":
        assert getattr(loaded, key) == getattr(found.count, key)


def test_tags_of_the_other_sign_have_the_mirrored_indices():
    write("up.toml", LAB_TAGS + 'rounding = "nearest"')
    write("down.toml", 'tags = { 1-4 = -1, 5 = 0, 6-9 = 1 }\nrounding = "nearest"')
    up, down = (sim.indices(rules="lab", count=name, bet="flat", top=10) for name in ("up.toml", "down.toml"))
    assert list(down.play) == [f"stand below {1 - index}" for index in up.level]
    assert list(down.gain_per_100) == pytest.approx(list(up.gain_per_100), rel=0.01)


def test_bets_change_the_gains_but_not_the_indices():
    flat, doubled, choosy = (
        sim.indices(rules="lab", bet=bet).set_index(["hand", "upcard"]) for bet in ("flat", "0:2", "0:0,1:1")
    )
    assert list(doubled.gain_per_100) == pytest.approx(list(2 * flat.gain_per_100))
    assert choosy.play.equals(flat.play[choosy.index])
    assert choosy.gain_per_100.sum() < 0.7 * flat.gain_per_100.sum()


def test_top_keeps_the_best_in_the_table_the_file_and_the_plot(cli):
    everything = cli("indices --rules lab --format json").rows
    kept = cli("indices --rules lab --top 3 --format json --out mine.toml --plot gains.svg").rows
    assert kept == everything[:3]
    lines = Path("mine.toml").read_text().partition("[plays]\n")[2].splitlines()
    assert lines == [f'"{row["hand"]} v {row["upcard"]}" = "{row["play"]}"' for row in kept]
    assert "these 3 plays" in Path("gains.svg").read_text()


def test_bets_and_gains_are_in_words_and_in_the_bets_currency(cli):
    said = " ".join(cli("indices --rules lab --count hi-lo --bet 0:$25,2:$100").out.split())
    assert "bets of $25 at a true count of +1 or less and $100 from +2 up." in said
    assert "plays add about $" in said


def test_a_count_with_plays_is_told_that_they_are_replaced(cli):
    write("mine.toml", LAB_TAGS + '[plays]\n"5 v 5" = "stand from 0"')
    outcome = cli("indices --rules lab --count mine.toml --out new.toml")
    assert "set aside" in outcome.err
    assert '"5 v 5"' not in Path("new.toml").read_text()


def test_a_shoe_that_is_shuffled_after_one_game_has_no_plays(cli):
    assert "no index play" in cli("indices --rules lab --set penetration=0.01 --plot none.png").out
    rows = sim.indices(rules="lab", set="penetration=0.01")
    assert (len(rows), "gain_per_100" in rows) == (0, True)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("indices --top 0", "plays to keep"),
        ("indices --bet flat --spread 8", "just one"),
        ("indices --rules lab --set copies=4,5", "one game at a time"),
        ("indices --rules lab --count same.toml", "the same tag"),
        ("indices --rules lab --strategy counter.py", "already plays by true_count"),
        ("indices --rules lab --count same.toml --out same.toml", "same.toml"),
        ("indices --rules exercise", "replace=false"),
        ("count --rules easy21", "choose other rules"),
        ("count --rules exercise --set opening_deck=2..5", "choose other rules"),
    ],
)
def test_bad_input(line, cause, cli):
    write("same.toml", "tags = { 1-9 = 1 }")
    write("counter.py", "def play(total, true_count): return total < 17 - true_count")
    assert cause in cli(line).refusal()


def test_the_library_writes_only_a_count_file_and_never_over_its_input():
    with pytest.raises(sim.InputError, match=r"end it in \.toml"):
        sim.indices(rules="lab", out="plays.csv")
    with pytest.raises(sim.InputError, match=r"mine\.toml"):
        sim.indices(rules="lab", count=write("mine.toml", LAB_TAGS), out="mine.toml")
    assert Path("mine.toml").read_text() == LAB_TAGS


@pytest.mark.parametrize(
    ("game", "name"),
    [
        ({"settings": ["copies=8", "surrender=late", "natural_pays=1.2"]}, "hi-lo-18"),
        ({"settings": ["dealer=hit-soft-17", NO_SPLITS]}, "hi-lo-fitted"),
        ({"settings": ["copies=2", NO_SPLITS]}, "hi-lo-fitted"),
        ({"settings": ["player_must_reach=15", NO_SPLITS]}, "best-fitted"),
        ({"rules": "lab", "strategy": "basic"}, "best-fitted"),
        ({"rules": "lab"}, "best"),
    ],
)
def test_the_default_count_has_no_indices_that_were_made_for_other_rules(game, name):
    count = Request(**game, always_counts=True).single().card_count
    assert (count.name, bool(count.plays)) == (name, name != "best")


def test_without_the_peek_the_default_count_beats_hi_lo_18_less_its_bad_doubles():
    assert sim.count(set="dealer_peeks=false", bet=RAMP, games="10M", seed=1).win_per_100_low[0] > 1.36
