import math
from dataclasses import replace
from fractions import Fraction

import pytest
from conftest import write
from hypothesis import given
from hypothesis import strategies as st

import sim
from sim.errors import InputError
from sim.inputs.rule_files import preset
from sim.policy.counts import CardCount
from sim.policy.ramps import read_ramp
from sim.strategies.counts import COUNTS, fitted, load_count

CASINO = preset("casino")
TAGS = "tags = { A = -1, 2-6 = 1, 7-9 = 0, 10 = -1 }\n"
CLEAN = TAGS + 'insure_from = 3\n[plays]\n"16 v 10" = "stand from 0"\n"10,10 v A" = "split from 5"'


def loaded(text):
    count = fitted(load_count(write("mine.toml", text)), CASINO)
    return count.tags, count.plays, count.insure_from


@pytest.mark.parametrize("name", COUNTS)
def test_a_whole_shoe_counts_to_the_published_end(name):
    assert load_count(name).after(CASINO, CASINO.deck.cards).running_count == (4 if name == "ko" else 0)


def test_a_true_count_is_floored():
    assert load_count("hi-lo").after(CASINO, [2] * 4 + [7] * 203) == (4, 1, 1)


@given(st.integers(-60, 60), st.integers(1, 312), st.sampled_from(["exact", "half", "whole"]))
def test_each_way_of_rounding(points, unseen, decks):
    left = {
        "exact": Fraction(unseen, 52),
        "half": Fraction(max(1, (unseen + 13) // 26), 2),
        "whole": max(1, (unseen + 26) // 52),
    }
    exact = Fraction(points, 2) / left[decks]
    nearest = math.copysign(math.floor(abs(exact) + Fraction(1, 2)), exact)
    for rounding, expected in ("floor", math.floor(exact)), ("truncate", int(exact)), ("nearest", nearest):
        count = CardCount("halves", {1: Fraction(1, 2)}, rounding=rounding, decks=decks)
        assert count.true_count(CASINO, points, unseen) == expected


@pytest.mark.parametrize(
    "text",
    [
        "My count\n\n" + CLEAN.upper(),
        CLEAN.replace("16 v 10", "Hard 16 vs. T")
        .replace("10,10 v A", "TT v 11")
        .replace("from 5", "from +5"),
        CLEAN.replace("A = -1", "11 = \u22121")
        .replace("10 = -1", "10 = -1, J = -1, K = -1.0")
        .replace(", ", "; "),
        CLEAN.replace(TAGS, "") + '\n[tags]\nace = -1\n2-6 = +1\n"7,8,9" = 0\nT: -1',
    ],
)
def test_a_count_as_people_type_it(text):
    assert loaded(text) == loaded(CLEAN)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("tags = { A = -1, 2-6 = 1, 10 = -1 }", "no tag for 7, 8, or 9"),
        ("tags = { A = -1, 2-7 = 1, 7-9 = 0, 10 = -1 }", "the card 7 a tag twice"),
        ("tags = { low = 1 }", "no card"),
        ("tags = { A = 0.333 }", "halves"),
        ("tags = { A = nan }", "halves"),
        ("insure_from = 3", "tags must be"),
        (TAGS + "insure = 3", "'insure_from'"),
        (TAGS + "insure_from = 2.5", "whole number"),
        (TAGS + 'rounding = "up"', "nearest"),
        (TAGS + 'by = "running"\ndecks = "half"', "no effect"),
        (CLEAN + "\nstart = 3", "above the first"),
        (CLEAN + '\n"16 v 10" = "hit from 1"', "each key once"),
        (CLEAN + '\n"hard 16 v T" = "hit from 1"', "twice"),
        (CLEAN + '\n"15 v 10" = "stand"', "can't be read"),
        (CLEAN + '\n"15 v 10" = "stand from 4, hit below 2"', "disagree"),
        (CLEAN + '\n"fifteen" = "stand from 4"', "no hand"),
        (CLEAN + '\n"15 v 12" = "stand from 4"', "'15 v 12', but that can't arise"),
        (CLEAN + '\n"20 v 5" = "split from 4"', "no pair"),
        *(
            (f'{CLEAN}\n"{hand} v 6" = "stand from 4"', f"'{hand} v 6', but that can't arise in casino")
            for hand in [
                "soft 8",
                "61",
                "3",
                "22-30",
                "12,12",
                "bj",
                "21 with 2 cards",
                "soft 13 with 4 cards",
            ]
        ),
        (CLEAN + '\n"15 v 0" = "stand from 4"', "no upcard"),
        (CLEAN + '\n"15 v soft 13" = "stand from 4"', "can't arise"),
        (CLEAN + '\n"6-10 v 9" = "stand from 4"', 'write "10,6" or "6 to 10"'),
        (CLEAN + '\n"10-9 v 6" = "double from 4"', 'write "10,9" or "9 to 10"'),
    ],
)
def test_a_count_that_cant_be_meant_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        loaded(text)


def play_for(label, index="stand from 0"):
    return loaded(f'{TAGS}[plays]\n"{label}" = "{index}"')[1]


@pytest.mark.parametrize(
    ("label", "same"),
    [
        ("88 v 10", "8,8 v 10"),
        ("22 v 3", "pair 2 v 3"),
        ("1111 v 3", "A,A v 3"),
        ("11 v A", "hard 11 v 1"),
        ("10-6 v 10", "6,10 v 10"),
        ("T6 v 10", "10,6 v 10"),
        ("16-13 v 2", "13 to 16 v 2"),
        ("16 v 10-A", "16 v 10-11"),
    ],
)
def test_two_ways_to_write_a_play(label, same):
    assert play_for(label) == play_for(same)


def test_a_range_may_cover_hands_that_cant_arise():
    assert {written.cell.total for written in play_for("17+ v A")} >= {17, 18, 19, 20, 21}
    assert {written.cell.total for written in play_for("9-10 v 6", "double from 1")} == {9, 10}


def test_indices_load_where_their_moves_are_not_allowed():
    plain = replace(CASINO, surrender="none", split_hands=1, double="none")
    assert len(fitted(load_count("hi-lo-18"), plain).plays) == 20


def test_the_casinos_plays_get_a_note_in_a_game_that_lacks_their_cards(cli):
    outcome = cli("run --rules lab --count hi-lo-18 --games 1k --set copies=2,3")
    assert outcome.status == 0
    assert outcome.err.count("can't arise in lab: '16 v 10', ") == 1


@pytest.mark.parametrize("name", ["indices.csv", "indices.txt"])
def test_a_table_of_indices_is_told_how_to_write_a_count(name):
    with pytest.raises(InputError, match=r'(is a table|no line of the form).*"16 v 10" = "stand from 0"'):
        load_count(write(name, "hand,upcard,index,move\n16,10,0,stand\n"))


@pytest.mark.parametrize(
    ("label", "covers"),
    [("6-4", lambda cards: cards == (4, 6)), ("10 with 3+ cards", lambda cards: len(cards) >= 3)],
)
def test_a_play_for_some_hands_of_a_total_is_made_with_just_those(label, covers):
    def by_function(total, cards, upcard, true_count):
        return total < 12 and not (total == 10 and covers(cards) and upcard == 2 and true_count >= 0)

    def dealt(strategy, plays):
        rules = sim.Rules(cards=range(1, 7), copies=8, replace=False, target=15, dealer_shows_card=True)
        count = write("mine.toml", f"tags = {{ 1-3 = 1, 4-6 = -1 }}\n[plays]\n{plays}")
        return sim.simulate(
            strategy, rules, dealer="stand-at-12", count=count, games=20_000, seed=1
        ).dealer_edge[0]

    by_index = dealt("stand-at-12", f'"{label} v 2" = "stand from 0"')
    assert by_index == dealt(by_function, "") != dealt("stand-at-12", '"10 v 2" = "stand from 0"')


@given(st.text('tags plays[]={}"\n,-v0123456789Afrom', max_size=60))
def test_any_text_is_a_count_or_refused_in_a_sentence(text):
    try:
        tags, _, _ = loaded(TAGS + text)
    except InputError as error:
        assert "mine.toml" in str(error)
    else:
        assert tags[10] == -1


@given(st.dictionaries(st.integers(-30, 30), st.integers(1, 400).map(lambda bet: bet / 4), min_size=1))
def test_a_ramp_reads_back_and_its_ends_hold(bets):
    ramp = read_ramp(bets)
    assert read_ramp(str(ramp).replace(",", " ; ").replace(":", " = ")) == ramp
    for level in range(-35, 36):
        assert ramp.bet(level) == bets[max((each for each in bets if each <= level), default=min(bets))]
