"""What is left of a shoe, against the oracle with a deck of just those cards."""

from collections import Counter

import numpy as np
import oracle
import pandas as pd
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from small_games import BLIND_DEALERS, CASINO_KEYS, CASINO_PLAYERS, DEALERS, KEYS, PLAYERS, with_target

import sim

SMALL = {"cards": [1, 2, 3, 4], "copies": 7, "replace": False, "target": 6, "ace_bonus": 1}
SMALL |= {"dealer_shows_card": True, "dealer_peeks": True, "natural_pays": 1.5, "double": "any"}
SMALL |= {"split_hands": 2, "surrender": "late"}


def stands_at_5(seen):
    return seen["total"] < 5


def remainder(keys, seen):
    left = Counter(keys["cards"] * keys["copies"]) - Counter(seen)
    return keys | {"cards": sorted(left.elements()), "copies": 1}


def agrees(keys, player, dealer, shuffler):
    keys = with_target(keys | {"replace": False, "copies": min(keys["copies"], 8)}, keys["target"])
    shoe = keys["cards"] * keys["copies"]
    shoe.remove(max(shoe))  # one stays, since never-bust goes by the highest card of the full deck
    seen = shuffler.sample(shoe, shuffler.randint(0, len(shoe)))
    assume(seen)
    try:
        truth = -float(oracle.value(oracle.endings(remainder(keys, seen), player[1], dealer[1])))
    except oracle.RanOutError:
        with pytest.raises(sim.InputError, match="could run out"):
            sim.solve(player[0], sim.Rules(**keys), dealer=dealer[0], seen=seen)
    else:
        edge = sim.solve(player[0], sim.Rules(**keys), dealer=dealer[0], seen=seen).dealer_edge[0]
        assert edge == pytest.approx(truth, abs=1e-11)


@settings(max_examples=40)
@given(KEYS, st.sampled_from(PLAYERS), st.sampled_from(DEALERS), st.randoms(use_true_random=True))
def test_hit_and_stand(keys, player, dealer, shuffler):
    agrees(keys, player, dealer, shuffler)


@settings(max_examples=25)
@given(
    CASINO_KEYS,
    st.sampled_from([PLAYERS[0], *CASINO_PLAYERS]),
    st.sampled_from(BLIND_DEALERS),
    st.randoms(use_true_random=True),
)
def test_every_move(keys, player, dealer, shuffler):
    agrees(keys | {"split_hands": min(2, keys["split_hands"])}, player, dealer, shuffler)


@pytest.mark.parametrize("seen", [[4] * 5, [2] * 7, [1, 1, 3, 3, 3, 3, 3]])
@pytest.mark.parametrize(("cards", "upcard"), [((3, 3), 4), ((1, 3), 1), ((1, 1), 4)])
def test_a_hands_cards_come_out_of_the_shoe_besides_those_seen(seen, cards, upcard):
    keys = SMALL | {"player_stands_on_target": False}
    truth = oracle.move_values(remainder(keys, seen), stands_at_5)(cards, [upcard], 0)
    row = sim.hand(cards, upcard, sim.Rules(**keys), dealer="stand-at-5", seen=seen).iloc[0]
    assert {move: row[f"{move}_value"] for move in truth} == pytest.approx(truth, abs=1e-11)


def test_a_split_that_could_empty_the_shoe_is_refused():
    keys = SMALL | {"cards": [1, 2], "copies": 6, "ace_bonus": 0, "dealer": "stand-at-5"}
    assert sim.hand("1,2", 1, sim.Rules(**keys), seen="1x2,2x2").best[0]
    with pytest.raises(sim.InputError, match="With 8 cards left, the deck could run out"):
        sim.hand("1,1", 1, sim.Rules(**keys), seen="1x2,2x2")


def test_basic_is_worked_out_for_the_cards_that_are_left(cli):
    game = "--rules casino --set copies=1 --set split_hands=1"
    cli(f"chart {game} --out usual.csv")
    cli(f"chart {game} --seen 2..5x3 --out left.csv")
    usual, left = (pd.read_csv(name, index_col="hand") for name in ("usual.csv", "left.csv"))
    assert (usual.loc["hard 12", "2"], left.loc["hard 12", "2"]) == ("H", "S")
    assert left.index[-1].endswith("--seen 2x3,3x3,4x3,5x3")
    line = f"solve {game} --seen 2..5x3 --strategy basic --strategy left.csv --strategy usual.csv"
    basic, saved, stale = (row["dealer_edge"] for row in cli(f"{line} --format json").rows)
    assert basic == pytest.approx(saved, abs=1e-12)
    assert basic < stale - 0.005
    said = " ".join(cli(line).out.split())
    assert "from the 40 cards left. Here basic is the best chart for just those cards" in said
    assert "leave out insurance, which these cards make worth taking" in said


def test_insurance_by_hand(cli):
    # 16 of the 47 unseen cards are tens, and half a bet wins twice itself.
    said = cli("chart --set copies=1 --hand 9,7 --upcard A --seen 5 --seen 6").out
    assert f"{(16 - 31 / 2) / 47:+.6f}" in said


@pytest.mark.parametrize(
    "typed",
    [
        "A,5,5,10x3",
        "a 5 5 K q T",
        " 5 X 2; ace; 10 × 2, J, ",
        "[11, 5*2, 10x3, 6x0]",
        ["A", 5, "5", "Kx3"],
        np.array([1, 5, 5, 10, 10, 10]),
        {"A": 1, 5: 2, 10: 3},
    ],
)
def test_cards_as_people_give_them(typed):
    row = sim.solve("stand-at-0", dealer="stand-at-0", set="split_hands=1", seen=typed).iloc[0]
    assert (row.rules, row.seen, row.cards_left) == ("casino", "A,5x2,10x3", 306)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("solve --seen 5x20,5x5", "5 was seen 25 times, but the deck of casino holds only 24"),
        ("solve --seen Ax20,11x5", "A was seen 25 times"),
        ("solve --seen 10x999999999", "holds only 96"),
        ("solve --seen 12x10", "the card and then how many"),
        ("solve --seen 4xK", "the card and then how many"),
        ("solve --seen joker", "is not a card"),
        ("solve --rules lab --seen K", "deck of lab has none"),
        ("solve --rules gymnasium --seen 5", "replace=true"),
        ("solve --rules lab --seen 1..9x4", "With 0 cards left"),
        ("chart --rules lab --seen 1..8x4,9", "With 3 cards left"),
        ("chart --seen 5x23 --hand 5,6 --upcard 5", "don't list the hand's own cards or the upcard as seen"),
        ("chart --seen 5 --count hi-lo", "give just one"),
    ],
)
def test_refusals(line, cause, cli):
    assert cause in cli(line).refusal()


@pytest.mark.parametrize("seen", [b"55", 5.5, pd.Series([5, 5]).value_counts()])
def test_an_argument_of_another_type_is_refused(seen):
    with pytest.raises(sim.InputError, match="The argument seen"):
        sim.solve(seen=seen)


def test_cards_past_the_cut_card_get_a_note(cli):
    line = "solve --rules lab --set penetration=0.25 --seen"
    assert "shuffle" not in cli(line, "1..8").err
    assert "shuffles once 9 cards are gone" in cli(line, "1..9").err
