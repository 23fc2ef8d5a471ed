"""Dealers are named or described from their decisions, and their edges checked against the solver's."""

import re

import pytest
from in_process import games_of, set_up

import sim
from sim.analyses.gradebook import Mark, ranked
from sim.analyses.recognition import Recognised, recognised
from sim.auditing.auditor import known_dealers
from sim.auditing.marking import dealers_decisions
from sim.stats.results import Interval


def dealer_of(program, games):
    matchup = set_up(program.split()[0])[1]
    return recognised(matchup, dealers_decisions(games_of(program, games)), known_dealers(matchup))


@pytest.mark.parametrize(
    ("program", "name"),
    [
        ("exercise", "stand-at-17"),
        ("exercise to_15", "stand-at-15"),
        ("exercise coin", "random"),
        ("exercise one_flip", "one-flip"),
        ("exercise match", "match"),
        ("lab", "chase"),
        ("lab stops_level", "match"),
    ],
)
def test_a_built_in_is_named_and_gets_its_exact_edge(program, name):
    dealer = dealer_of(program, 80)
    assert dealer.name == name
    assert dealer.edge == pytest.approx(sim.solve(rules=program.split()[0], dealer=name).dealer_edge[0])
    assert dealer.interval.low <= dealer.edge <= dealer.interval.high


@pytest.mark.parametrize(
    ("switch", "function", "description"),
    [
        ("bent_coin", lambda total: 0.7, r"hits (6[5-9]|7[0-5])% of the time"),
        (
            "some_totals",
            lambda total: 1 if total < 12 else 0.5 * (total < 17),
            r"hits on 11 or less; hits \d\d% of the time on 12 to 16; stands on 17 or more",
        ),
        (
            "careful",
            lambda total, player_total: total < min(17, player_total),
            r"hits on 16 or less when behind;.*",
        ),
    ],
)
def test_any_other_is_described_and_its_interval_holds_its_edge(switch, function, description):
    dealer = dealer_of(f"exercise {switch}", 300)
    assert re.fullmatch(description, dealer.name)
    low, high = dealer.interval
    assert low <= sim.solve(rules="exercise", dealer=function).dealer_edge[0] <= high < low + 0.15


def test_a_few_games_give_a_wide_interval():
    dealer = dealer_of("exercise", 3)
    assert dealer.interval.margin > 0.1
    assert not dealer.is_certain


def test_dealers_share_a_rank_unless_one_is_surely_tougher():
    def mark(edge, margin):
        return Mark(
            "", None, dealer=Recognised("", edge, Interval(edge - 0.03, edge + 0.03), True, not margin)
        )

    marks = ranked([mark(0.1, 0), mark(0.1, 0), mark(0.09, 0), mark(-0.2, 1), mark(-0.22, 1), Mark("", None)])
    assert [each.rank for each in marks] == [1, 1, 3, 4, 4, None]
    assert [each.too_close_to_call for each in marks] == [False, False, False, True, True, False]
