"""Tiny shoes, whose every way of being dealt the oracle can add up."""

from collections import Counter
from dataclasses import replace
from fractions import Fraction
from unittest.mock import patch

import numpy as np
import oracle
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from small_games import (
    BLIND_DEALERS,
    CASINO_KEYS,
    CASINO_PLAYERS,
    DEALERS,
    KEYS,
    PLAYERS,
    first,
    for_both,
    with_target,
)

import sim
from sim.analyses.odds import deal, simulate
from sim.analyses.runs import made_ready
from sim.dealing.shoes.worths import LARGEST, worths_of
from sim.inputs.sampling import read_sampling
from sim.planning.request import Request
from sim.policy.counts import CardCount

TAGS = {1: -1, 2: 1, 3: 2, 4: 0, 5: -1}


def by_true_count(total, true_count, moves):
    return {
        first(
            moves,
            "split" if true_count > 0 else "double" if true_count < -1 else "hit" if total < 4 else "stand",
        ): 1
    }


def by_running_count(total, running_count, moves):
    return {first(moves, "hit" if total < 4 + running_count % 3 else "stand"): 1}


def by_both(true_count, running_count, moves):
    mixes = true_count > running_count and {"hit", "stand"} <= moves
    return {"stand": 0.25, "hit": 0.75} if mixes else {first(moves): 1}


def splits_at_random(total, moves):
    return (
        {"split": 0.7, "stand": 0.3}
        if "split" in moves
        else {first(moves, "hit" if total < 4 else "stand"): 1}
    )


COUNTERS = [*map(for_both, (by_true_count, by_running_count, by_both))]


def dealt(keys, penetration, player, dealer, insure_from=None, games="300k"):
    matchup = Request(player, sim.Rules(**keys, penetration=penetration), dealer).single()
    count = CardCount("test", {card: Fraction(tag) for card, tag in TAGS.items()}, insure_from=insure_from)
    return simulate([matchup._replace(card_count=count)], read_sampling(games, seed=1, threads=1))[0]


def wrong_worths(layout):
    """Noise, as large as any payoff."""
    worths, random = worths_of(layout), np.random.default_rng(1)
    rows = random.integers(-LARGEST, LARGEST, worths.rows.shape, np.int16)
    return worths._replace(rows=rows, coins=random.integers(-LARGEST, LARGEST, len(worths.coins)))


def agrees(keys, penetration, player, dealer, insure_from=None):
    cards = keys["cards"][:3]
    keys = with_target(keys, min(keys["target"], 6))
    keys |= {"cards": cards, "copies": 10 // len(cards), "replace": False}
    keys = with_target(keys | {"opening_cards": max(1, keys["opening_cards"])}, keys["target"])
    try:
        oracle.endings(keys, lambda seen: dict.fromkeys(seen["moves"], 1 / len(seen["moves"])), dealer[1])
    except oracle.RanOutError:
        assume(False)  # one game could use up two shoes
    truth = oracle.shoe(keys, penetration, player[1], dealer[1], TAGS, insure_from)
    tally = dealt(keys, penetration, player[0], dealer[0], insure_from).tally
    expected, games = Counter(), sum(truth.values())
    for (level, payoff), number in truth.items():
        expected[np.clip(level, tally.levels[0], tally.levels[-1]), float(payoff)] += float(number / games)
    assert tally.games.sum() / tally.shoes == pytest.approx(float(games), rel=0.005)
    with patch("sim.analyses.runs.worths_of", wrong_worths):
        misled = dealt(keys, penetration, player[0], dealer[0], insure_from).tally
    assert (misled.games == tally.games).all()
    for row, level in enumerate(tally.levels):
        won = sum(payoff * chance for (at, payoff), chance in expected.items() if at == level)
        for each in tally, misled:
            mean, errors = each.mean(each.won_without_luck[:, row])
            assert abs(mean - won) <= 6 * np.linalg.norm(errors) + 1e-4, level
        for column, payoff in enumerate(tally.payoffs):
            share, errors = tally.mean(tally.games[:, row, column])
            chance = expected.pop((level, payoff), 0)
            assert abs(share - chance) <= (6 * np.linalg.norm(errors) + 3e-5 if chance else 0), (
                level,
                payoff,
            )
    assert not expected


PENETRATIONS, INSURING = st.sampled_from([0.3, 0.6, 0.8, 0.99]), st.sampled_from([None, 0, 1])


@settings(max_examples=80)
@given(
    KEYS, PENETRATIONS, st.sampled_from(PLAYERS[1:] + COUNTERS * 2), st.sampled_from(DEALERS[1:]), INSURING
)
def test_hit_and_stand(keys, penetration, player, dealer, insure_from):
    agrees(keys, penetration, player, dealer, insure_from)


@settings(max_examples=60)
@given(
    CASINO_KEYS,
    PENETRATIONS,
    st.sampled_from(CASINO_PLAYERS + COUNTERS),
    st.sampled_from(BLIND_DEALERS),
    INSURING,
)
def test_every_move(keys, penetration, player, dealer, insure_from):
    agrees(keys | {"split_hands": min(2, keys["split_hands"])}, penetration, player, dealer, insure_from)


@pytest.mark.parametrize("peeks", [True, False])
@pytest.mark.parametrize("worths", [worths_of, wrong_worths])
def test_luck_is_no_bias_with_hole_cards_splits_and_coins_in_a_shoe_that_runs_dry(worths, peeks):
    keys = {"cards": [1, 2, 3], "copies": 3, "replace": False, "target": 5, "opening_cards": 2}
    keys |= {"dealer_shows_card": True, "natural_pays": 1.5, "dealer_peeks": peeks, "split_hands": 2}
    player, dealer = for_both(splits_at_random), BLIND_DEALERS[0]
    truth = oracle.shoe(keys, 0.9, player[1], dealer[1])
    edge = -float(sum(payoff * games for (_, payoff), games in truth.items()) / sum(truth.values()))
    with patch("sim.analyses.runs.worths_of", worths):
        run = dealt(keys, 0.9, player[0], dealer[0], games="4M")
    assert run.tally.ran_dry > run.tally.shoes / 10
    assert abs(run.rates.dealer_edge - edge) < 2 * run.edge_interval.margin < 0.01


def test_a_cut_card_effect_of_many_standard_errors():
    keys = {"cards": [1, 1, 4], "copies": 4, "replace": False, "target": 6, "opening_cards": 1}
    stands_at_5 = PLAYERS[2]
    truth = oracle.shoe(keys, 0.5, stands_at_5[1], stands_at_5[1])
    edge = -float(sum(payoff * games for (_, payoff), games in truth.items()) / sum(truth.values()))
    run = dealt(keys, 0.5, "stand-at-5", "stand-at-5", games="2M")
    assert abs(run.rates.dealer_edge - edge) < 2 * run.edge_interval.margin
    assert abs(run.fresh_edge - edge) > 10 * run.edge_interval.margin


@pytest.mark.parametrize("player", ["stand-at-17", "optimal"])
@pytest.mark.parametrize("dealer", ["chase", "optimal"])
def test_one_game_to_a_shoe_is_the_fresh_game(player, dealer):
    run = sim.simulate(player, "lab", dealer=dealer, set="penetration=0.01", games="3M", seed=1).iloc[0]
    assert run.shoes == run.games
    assert run.fresh_edge == pytest.approx(sim.solve(player, "lab", dealer=dealer).dealer_edge[0])
    assert abs(run.dealer_edge - run.fresh_edge) < run.edge_high - run.edge_low


@settings(max_examples=40)
@given(KEYS | CASINO_KEYS, st.sampled_from(["optimal", "stand-at-5"]))
def test_perfect_play_in_a_shoe_is_that_of_a_fresh_one(keys, dealer):
    keys = with_target(keys | {"replace": False, "copies": 24, "opening_cards": 2}, max(5, keys["target"]))
    rules = sim.Rules(**keys | ({"split_hands": 1} if dealer == "optimal" else {}), penetration=0.001)
    run = sim.simulate("optimal", rules, dealer=dealer, games="1M", seed=1, threads=1).iloc[0]
    assert run.fresh_edge == sim.solve("optimal", replace(rules, penetration=0), dealer=dealer).dealer_edge[0]
    assert abs(run.dealer_edge - run.fresh_edge) <= 1.2 * (run.edge_high - run.edge_low)


@pytest.mark.parametrize("games", [400, 20_000])
def test_about_95_in_100_intervals_cover_the_truth(games):
    keys = {"cards": [1, 2, 5], "copies": 4, "replace": False, "target": 7, "opening_cards": 1}
    truth = oracle.shoe(keys, 0.7, PLAYERS[2][1], PLAYERS[2][1])
    total = sum(truth.values())
    edge = -sum(payoff * number for (_, payoff), number in truth.items()) / total
    win = sum(number for (_, payoff), number in truth.items() if payoff > 0) / total
    (matchup,) = Request("stand-at-5", sim.Rules(**keys, penetration=0.7), "stand-at-5").matchups()
    ready = [(matchup, made_ready(matchup))]
    rows = [deal(ready, 1, read_sampling(games, seed=seed, threads=1))[0].row() for seed in range(1000)]
    for name, value in ("edge", edge), ("win", win):
        assert 0.925 < np.mean([row[f"{name}_low"] <= value <= row[f"{name}_high"] for row in rows]) < 0.975
