"""Solver and kernel share a table, so each is checked against a blackjack that shares nothing with it."""

import oracle
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import binomtest

import sim
from sim.analyses.odds import simulate, solve
from sim.inputs.sampling import read_sampling
from sim.planning.request import Request

KEYS = st.fixed_dictionaries(
    {
        "cards": st.lists(st.integers(1, 5), min_size=1, max_size=5),
        "copies": st.sampled_from([1, 2, 3, 4, 70]),
        "replace": st.booleans(),
        "target": st.integers(2, 8),
        "opening_cards": st.sampled_from([2, 2, 1, 0]),
        "dealer_shows_card": st.booleans(),
        "ace_bonus": st.integers(0, 4),
        "ties": st.sampled_from(["push", "dealer", "player"]),
        "double_bust": st.sampled_from(["dealer", "push"]),
        "player_wins_on_target": st.booleans(),
        "dealer_wins_on_target": st.booleans(),
        "dealer_must_draw": st.booleans(),
        "natural_priority": st.sampled_from(["none", "player", "dealer", "both"]),
        "natural_pays": st.sampled_from([1, 1.5, 0.5]),
    }
)

# Each strategy as sim is given it, and as the oracle plays it.
EITHER_SEAT = [
    ("optimal", "optimal"),
    ("stand-at-3", lambda s: s["total"] < 3),
    ("stand-at-5", lambda s: s["total"] < 5),
    ("random", lambda s: 0.5),
    ("never-bust", lambda s: s["total"] + s["highest_card"] <= s["target"]),
    (lambda soft, hits: soft or hits < 1, lambda s: s["soft"] or s["hits"] < 1),
    (
        lambda cards: 0.3 if 2 in cards else len(cards) < 3,
        lambda s: 0.3 if 2 in s["cards"] else len(s["cards"]) < 3,
    ),
]
PLAYERS = [
    *EITHER_SEAT,
    (lambda total, upcard=None: total < 2 + (upcard or 2), lambda s: s["total"] < 2 + (s["upcard"] or 2)),
]
DEALERS = [
    *EITHER_SEAT,
    ("chase", lambda s: s["total"] <= s["player_total"] and s["total"] != s["target"]),
    ("match", lambda s: s["total"] < s["player_total"]),
    ("one-flip", lambda s: 0.5 * (s["hits"] == 0)),
    (lambda cards, player_cards: cards < player_cards, lambda s: s["cards"] < s["player_cards"]),
]


def test_the_drawn_rules_cover_every_key():
    assert {*oracle.DEFAULTS, "cards", "dealer"} == set(sim.game.rules.KEYS)


@settings(max_examples=600)
@given(KEYS, st.sampled_from(PLAYERS), st.sampled_from(DEALERS))
def test_solver_and_kernel_agree_with_the_oracle(keys, player, dealer):
    matchups = Request(player[0], sim.Rules(**keys), dealer[0]).matchups()
    try:
        expected = {ending: float(p) for ending, p in oracle.endings(keys, player[1], dealer[1]).items()}
    except oracle.RanOutError:
        with pytest.raises(sim.InputError, match="could run out"):
            solve(matchups)
        return
    assert solve(matchups)[0].odds == pytest.approx(expected, abs=1e-12)

    games = 200_000
    counts = simulate(matchups, read_sampling(games, seed=1, threads=1))[0].counts
    assert sum(counts.values()) == games
    assert set(counts) <= set(expected)
    for ending, chance in expected.items():
        assert binomtest(counts.get(ending, 0), games, chance).pvalue > 1e-7, ending


@settings(max_examples=100)
@given(KEYS.map(lambda keys: keys | {"copies": 70}), st.sampled_from(PLAYERS), st.sampled_from(DEALERS))
def test_mistakes_add_up_to_the_oracles_regret(keys, player, dealer):
    best, played = (
        oracle.value(oracle.endings(keys, policy, dealer[1])) for policy in ("optimal", player[1])
    )
    grade = sim.grade(player[0], sim.Rules(**keys), dealer=dealer[0]).iloc[0]
    assert grade.regret == pytest.approx(float(best - played), abs=1e-11)
    assert sum(mistake["cost"] for mistake in grade.mistakes) == pytest.approx(grade.regret, abs=1e-11)
