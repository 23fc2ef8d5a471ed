"""A solve that takes over the links of another deck's gives what it would have given alone."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal
from small_games import CASINO_KEYS, KEYS

import sim
from sim import cache
from sim.exact import solving, unfolding
from sim.exact.solving import solve_matchup
from sim.planning.request import Request

pytestmark = pytest.mark.usefixtures("nothing_solved")


def answers(keys):
    try:
        rules = sim.Rules(**keys)
        edges = sim.solve(["optimal", "basic"], rules).dealer_edge.tolist()
        chart = sim.chart("optimal", rules)
    except sim.InputError as error:
        return str(error)
    return [round(edge, 10) for edge in edges], chart.select_dtypes(exclude=float).to_csv()


@settings(max_examples=60)
@given(KEYS | CASINO_KEYS, st.integers(1, 5), st.integers(1, 9))
def test_no_answer_depends_on_the_deck_that_was_solved_before(keys, copies, more_copies):
    keys = keys | {"replace": False, "copies": copies, "dealer": f"stand-at-{keys['target'] - 2}"}
    cache.clear()
    alone = answers(keys)
    cache.clear()
    answers(keys | {"copies": copies + more_copies})
    assert answers(keys) == alone


def test_what_is_left_of_a_shoe_is_solved_with_the_shoes_links(monkeypatch):
    matchup, linked = Request("optimal", "casino", settings={"copies": 1}).single(), []
    remainder = matchup.rules.deck.without([1, 2, 5, 10, 10, 10])
    of_its_own = Request("optimal", "casino", settings={"cards": remainder.cards, "copies": 1}).single()
    cache.clear()
    expected = solve_matchup(of_its_own).exact().dealer_edge
    solve_matchup(matchup)
    monkeypatch.setattr(solving, "links_of", linked.append)
    assert solve_matchup(matchup, deck=remainder).exact().dealer_edge == pytest.approx(expected, abs=1e-13)
    assert not linked


def test_a_large_solution_pushes_out_another_before_any_small_table():
    cache.clear()
    cache.keep("table", "small", 1000)
    cache.keep("first", "large", cache.MOST_BYTES * 2 // 3)
    cache.keep("second", "large", cache.MOST_BYTES * 2)
    assert [cache.find(key) for key in ("table", "first", "second")] == ["small", None, "large"]
    cache.clear()


@pytest.mark.parametrize("rules", ["lab", "casino"])
def test_hands_that_only_the_larger_deck_can_make_are_left_out(rules):
    def results(copies):
        small = {"cards": "1..6", "target": 12, "copies": copies, "dealer": "stand-at-10"}
        dealt = sim.simulate("optimal", rules, set=small, games=10_000, seed=1)
        return [dealt.drop(columns="seconds"), sim.values("optimal", rules, set=small)]

    cache.clear()
    alone = results(copies=5)
    cache.clear()
    results(copies=20)
    for frame, expected in zip(results(copies=5), alone, strict=True):
        assert_frame_equal(frame, expected, atol=1e-12, rtol=0)


def test_no_answer_depends_on_what_a_buffer_held_before(monkeypatch):
    def edges(leftover):
        def dirty(*arrays):
            for each in arrays:
                each.fill(leftover)
            return buffer(*arrays)

        monkeypatch.setattr(unfolding, "PositionBuffer", dirty)
        cache.clear()
        small = {"cards": "1..6", "target": 12, "copies": 5, "dealer": "stand-at-10"}
        return [sim.solve("optimal", rules, set=small).dealer_edge[0] for rules in ("lab", "casino")]

    buffer = unfolding.PositionBuffer
    monkeypatch.setattr("sim.limits.POSITIONS", 100_000)
    assert edges(leftover=7) == edges(leftover=0)
