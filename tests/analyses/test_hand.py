import pytest

import sim


def test_a_hands_worth_by_hand():
    # Holding 2 of a target of 3, against a dealer who stands on one card of 1 or 2.
    rules = sim.Rules(cards=[1, 2], target=3, opening_cards=1, dealer="stand-at-0")
    worth = sim.hand([2], rules=rules).iloc[0]
    assert (worth.hit_value, worth.hit_win, worth.stand_value, worth.stand_win, worth.best) == (
        0,
        0.5,
        0.5,
        0.5,
        "stand",
    )


@pytest.mark.parametrize(
    ("cards", "upcard", "stand", "hit", "double", "best"),
    [
        ("10,6", 10, -0.5409544390, -0.5346755625, -1.0693511249, "hit"),
        ("8,8", 10, -0.5368532992, -0.5353610384, -1.0707220767, "split"),
        ("A,7", 2, 0.1240007596, 0.0632893311, 0.1209800359, "stand"),
        ("6,5", "A", -0.6618828414, 0.1475956737, 0.1297098783, "hit"),
    ],
)
def test_casino_hands_match_another_analyser(cards, upcard, stand, hit, double, best):
    row = sim.hand(cards, upcard, "casino").iloc[0]
    assert (row.stand_value, row.hit_value, row.double_value) == pytest.approx(
        (stand, hit, double), abs=1e-10
    )
    assert row.best == best
    assert row.get("split_value") == (pytest.approx(-0.47489, abs=1e-4) if best == "split" else None)
    assert not {"win", "dealer_edge", "surrender_value"} & set(row.index)


def test_play_goes_on_by_the_strategy(cli):
    """Sutton and Barto, example 5.4."""
    (row,) = cli("chart --rules gymnasium --hand A,2 --upcard 2 --strategy stand-at-20 --format json").rows
    assert (row["strategy"], row["hit_value"]) == ("stand-at-20", pytest.approx(-0.277204, abs=5e-7))


def test_an_early_surrender_is_judged_before_the_peek():
    late, early = (
        sim.hand("2,3", "A", "casino", set={"surrender": when}).iloc[0] for when in ("late", "early")
    )
    assert [late.surrender_value, early.surrender_value] == pytest.approx([-0.5, -0.5])
    assert (late.best, early.best) == ("hit", "surrender")


@pytest.mark.parametrize("cards", ["10", "A,K", "10,10,5", "10,5,6,2"])
def test_a_hand_with_no_choice_is_refused(cards, cli):
    assert "no choice" in cli(f"chart --rules casino --upcard 5 --hand {cards}").refusal()


def test_three_cards_may_neither_double_nor_split():
    assert not {"double_value", "split_value"} & set(sim.hand("6,6,A", 5, "casino"))
