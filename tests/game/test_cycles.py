"""Cards that subtract, and Easy21."""

import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from oracle.cycles import best_values

import sim

SMALL = st.fixed_dictionaries(
    {
        "cards": st.sampled_from([[-1, 2, 3], [-2, -1, 1, 1, 3, 3], [-3, 2, 2, 4]]),
        "target": st.integers(4, 6),
        "bust_below": st.integers(1, 2),
        "opening_cards": st.sampled_from([2, 2, 1, 0]),
        "dealer_shows_card": st.booleans(),
        "ties": st.sampled_from(["push", "dealer"]),
        "double_bust": st.sampled_from(["dealer", "push"]),
        "dealer_must_draw": st.booleans(),
        "dealer_pushes_on": st.sampled_from([0, 7]),
        "player_must_reach": st.sampled_from([0, 3]),
        "special_hands": st.sampled_from([[], [{"size": 3, "seat": "both", "rank": 1, "pays": 2}]]),
        "double": st.sampled_from(["none", "any"]),
        "double_up_to": st.sampled_from([2, 3, "any"]),
        "hit_after_double": st.booleans(),
        "double_rescue": st.booleans(),
    }
)


@settings(max_examples=25)
@given(SMALL)
def test_solver_and_kernel_agree_with_the_oracle(keys):
    keys["opening_deck"] = [card for card in keys["cards"] if card > 0 and keys["dealer_shows_card"]]
    keys["double"] = keys["double"] if keys["opening_cards"] == 2 else "none"
    rules = sim.Rules(**keys, dealer="stand-at-4")
    truth, _ = best_values(keys | {"double_up_to": rules.double_up_to}, dealer_stands_at=4)
    for run in sim.simulate(["optimal", "basic"], rules, games="200k", seed=1).itertuples():
        assert run.exact_edge == pytest.approx(-truth, abs=1e-12)
        assert abs(run.dealer_edge - run.exact_edge) <= 2.5 * (run.edge_high - run.dealer_edge)


def test_easy21s_edges():
    edges = sim.solve(["optimal", "basic", "stand-at-17"], "easy21").dealer_edge
    assert list(edges) == pytest.approx([-0.063076064067, -0.063076064067, 0.272971787964], abs=1e-12)


def test_its_q_values_solve_the_assignments_equations():
    q = sim.q_table(rules="easy21")[1:22, 1:11, 0]  # [player, dealer, action]
    steps = np.subtract.outer(np.arange(21), np.arange(21)).T  # [from, to]
    chances = np.where((steps != 0) & (abs(steps) <= 10), np.where(steps > 0, 2 / 30, 1 / 30), 0)
    hit = chances @ q.max(axis=2) - (1 - chances.sum(axis=1))[:, None]
    ends = np.linalg.solve(np.eye(16) - chances[:16, :16], chances[:16, 16:])[:10]  # [dealer, 17 to 21]
    stick = np.sign(np.subtract.outer(np.arange(1, 22), np.arange(17, 22))) @ ends.T + 1 - ends.sum(axis=1)
    assert q == pytest.approx(np.stack([stick, hit], axis=2), abs=1e-12)


def test_the_optimal_dealer_is_solved_and_dealt():
    run = sim.simulate("stand-at-12", "easy21", dealer="optimal", games="1M", seed=1).iloc[0]
    assert run.edge_low < run.exact_edge < run.edge_high
    assert run.exact_edge > sim.solve("stand-at-12", "easy21", dealer="chase").dealer_edge[0] - 1e-12


@pytest.mark.parametrize("dealer", ["stand-at-17", "optimal"])
def test_a_function_that_flips_its_own_coins_is_dealt_through_cycles(dealer):
    run = sim.simulate(lambda: random.random() < 0.5, "easy21", dealer=dealer, games="20k", seed=1).iloc[0]
    assert run.dealer_edge == pytest.approx(
        sim.solve("random", "easy21", dealer=dealer).dealer_edge[0], abs=0.03
    )


def test_listed_games_open_with_a_card_that_adds_and_have_their_own_totals():
    games = sim.games("optimal", "easy21", games=3000, seed=1)
    assert min(cards[0] for cards in [*games.player_cards, *games.dealer_cards]) == 1
    assert list(games.player_total) == list(map(sum, games.player_cards))
    assert games.player_total.min() < 1


def test_an_agent_observes_only_what_its_space_holds():
    environments = sim.env("easy21", 500)
    observations, _ = environments.reset(seed=1)
    assert {*observations[0]} == {*observations[1]} == {*range(1, 11)}
    for _ in range(20):
        assert environments.step(np.ones(500, int))[0] in environments.observation_space


def test_a_peek_goes_by_the_opening_deck():
    rules = sim.Rules([1, 2, 3], target=4, opening_deck=[1, 3], dealer_peeks=True, dealer_shows_card=True)
    # With no natural the dealer holds 1 and 1, and then draws until bust.
    assert sim.hand("1,1", 1, rules).stand_value[0] == pytest.approx(1)


def test_a_person_busts_below_one(cli):
    played = cli("play --rules easy21 --hint --cards=4,9,-6", typed="hit\n").out
    assert "Best: " in played
    assert "4 and -6 (-2, bust)" in played


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ("--rules exercise --set cards=-2..-1,1..9", "might never end; set bust_below=1"),
        ("--rules easy21 --set cards=0..10", "A card worth 0"),
        ("--rules easy21 --set replace=false", "only if drawn cards go back"),
        ("--rules easy21 --set ace_bonus=10", "Aces can't be solved"),
        ("--rules easy21 --set opening_cards=2 --set split_hands=2", "Splitting can't be solved"),
        ("--rules easy21 --set opening_deck=none", "shows can't subtract"),
        ("--rules easy21 --set opening_deck=1..11", "has 11, which cards lacks"),
        ("--rules easy21 --set opening_deck=1,1,2", "same proportions"),
        ("--rules easy21 --set bust_below=22", "Every total would be bust"),
        ("--rules exercise --set bust_below=4", "no effect"),
        (
            "--rules easy21 --set cards=-1,1 --set opening_deck=1 --set target=300 --dealer stand-at-300",
            "too long",
        ),
    ],
)
def test_what_cant_be_solved_is_refused(settings, said, cli):
    assert said in cli(f"solve {settings}").refusal()


@pytest.mark.parametrize("seat", ["strategy", "dealer"])
@pytest.mark.parametrize("function", [lambda total, hits: total < 17, lambda cards: sum(cards) < 17])
def test_a_function_that_counts_an_endless_hand_is_refused(seat, function):
    with pytest.raises(sim.InputError, match="look at totals"):
        sim.solve(rules="easy21", **{seat: function})
