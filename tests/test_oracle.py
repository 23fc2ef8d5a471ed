"""Solver and kernel share a table, so each is checked against a blackjack that shares nothing with it."""

from collections import Counter
from dataclasses import replace

import oracle
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scipy.stats import binom, binomtest
from small_games import BLIND_DEALERS, CASINO_KEYS, CASINO_PLAYERS, DEALERS, KEYS, PLAYERS, WITH_OPTIONS

import sim
from sim.analyses.odds import simulate, solve
from sim.inputs.sampling import read_sampling
from sim.planning.request import Request


def rounded(odds):
    merged = Counter()
    for (player_total, dealer_total, payoff), chance in odds.items():
        merged[player_total, dealer_total, round(float(payoff), 9)] += float(chance)
    return dict(merged)


def lasts(keys, player, dealer):
    try:
        return bool(oracle.endings(keys, player[1], dealer[1]))
    except oracle.RanOutError:
        return False


def agrees(keys, player, dealer):
    matchups = Request(player[0], sim.Rules(**keys), dealer[0]).matchups()
    try:
        truth = oracle.endings(keys, player[1], dealer[1])
        if keys["dealer_peeks"] and len(keys["cards"]) * keys["copies"] < 12:
            # The solver peeks last, so the deck must hold enough for a turn that the peek cancels.
            assume(lasts(keys | {"dealer_peeks": False}, player, dealer))
    except oracle.RanOutError:
        with pytest.raises(sim.InputError, match="could run out"):
            solve(matchups)
        return
    expected, exact = rounded(truth), solve(matchups)[0].exact
    assert exact.dealer_edge == pytest.approx(-float(oracle.value(truth)), abs=1e-11)
    assert exact.odds or keys["split_hands"] > 1
    if exact.odds:
        assert rounded(exact.odds) == pytest.approx(expected, abs=1e-12)

    games = 200_000
    counts = rounded(
        simulate(matchups, replace(read_sampling(games, seed=1, threads=1), by_totals=True))[0].counts
    )
    assert sum(counts.values()) == games
    assert set(counts) <= set(expected)
    dealt = [int(counts.get(ending, 0)) for ending in expected]
    chances = [min(1, chance) for chance in expected.values()]
    # A p-value is at least the chance of the count itself, which is far quicker to find.
    for ending, count, chance, least in zip(
        expected, dealt, chances, binom.pmf(dealt, games, chances), strict=True
    ):
        assert least > 1e-7 or binomtest(count, games, chance).pvalue > 1e-7, ending


def test_the_drawn_rules_cover_every_key():
    assert {*WITH_OPTIONS, "dealer", "penetration"} == set(sim.game.rules.KEYS)
    assert set(WITH_OPTIONS) == {*oracle.DEFAULTS, "cards"}


@settings(max_examples=500)
@given(KEYS, st.sampled_from(PLAYERS), st.sampled_from(DEALERS))
def test_solver_and_kernel_agree_with_the_oracle(keys, player, dealer):
    agrees(keys, player, dealer)


@settings(max_examples=250)
@given(CASINO_KEYS, st.sampled_from(CASINO_PLAYERS), st.sampled_from(BLIND_DEALERS))
def test_they_agree_on_doubles_splits_and_surrenders(keys, player, dealer):
    agrees(keys, player, dealer)


@settings(max_examples=150)
@given(CASINO_KEYS, st.sampled_from([1, 2]), st.sampled_from(BLIND_DEALERS))
def test_they_agree_on_perfect_play_of_every_move(keys, split_hands, dealer):
    agrees(keys | {"split_hands": split_hands, "copies": 40}, ("optimal", "optimal"), dealer)


@settings(max_examples=60)
@given(CASINO_KEYS, st.sampled_from(CASINO_PLAYERS), st.sampled_from(DEALERS))
def test_they_agree_on_doubles_against_a_dealer_who_looks(keys, player, dealer):
    agrees(keys | {"split_hands": 1}, player, dealer)


@settings(max_examples=100)
@given(KEYS.map(lambda keys: keys | {"copies": 70}), st.sampled_from(PLAYERS), st.sampled_from(DEALERS))
def test_mistakes_add_up_to_the_oracles_regret(keys, player, dealer):
    best, played = (
        oracle.value(oracle.endings(keys, policy, dealer[1])) for policy in ("optimal", player[1])
    )
    grade = sim.grade(player[0], sim.Rules(**keys), dealer=dealer[0]).iloc[0]
    assert grade.regret == pytest.approx(float(best - played), abs=1e-11)
    assert sum(mistake["cost"] for mistake in grade.mistakes) == pytest.approx(grade.regret, abs=1e-11)


@settings(max_examples=60)
@given(CASINO_KEYS, st.sampled_from(CASINO_PLAYERS), st.sampled_from(BLIND_DEALERS))
def test_mistakes_add_up_with_splits_too(keys, player, dealer):
    keys |= {"copies": 40}
    grade = sim.grade(player[0], sim.Rules(**keys), dealer=dealer[0]).iloc[0]
    played = sim.solve(player[0], sim.Rules(**keys), dealer=dealer[0]).dealer_edge[0]
    assert grade.dealer_edge == pytest.approx(played, abs=1e-11)
    costs = sum(mistake["cost"] for mistake in grade.mistakes)
    assert costs == pytest.approx(played - grade.optimal_edge, abs=1e-10)
