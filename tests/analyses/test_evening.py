import math
import random
from collections import Counter
from fractions import Fraction
from functools import cache

import pytest
from conftest import write
from scipy.stats import binom

import sim
from sim.exact.evenings import chance_ahead

SHARES = ["ahead", "level", "behind", "ruined"]
WIN = 0.466402858  # of stand-at-17 in lab


def fits(row, names=(*SHARES, "mean_final")):
    for name in names:
        width = row[f"{name}_high"] - row[f"{name}_low"]
        assert abs(row[name] - row[f"exact_{name}"]) <= width, name


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, (0.21936606, 0, 93.280571)),
        ({"bet": "martingale"}, (0.54008175, 0.40131138, 79.746365)),
        ({"bankroll": 10, "goal": 20}, (0.23719977, 0.55223234, 5.545692)),
    ],
)
def test_the_labs_evenings(options, expected):
    row = sim.evening(**options, evenings="400k", seed=1).iloc[0]
    assert (row.exact_ahead, row.exact_ruined) == pytest.approx(expected[:2], abs=6e-9)
    assert row.exact_mean_final == pytest.approx(expected[2], abs=6e-7)
    assert row.exact_reached_goal == (pytest.approx(0.14374702, abs=6e-9) if "goal" in options else None)
    assert row.bankroll - row.exact_mean_final == pytest.approx(row.dealer_edge * row.exact_mean_staked)
    assert (row.mean_hands, row.mean_staked) == pytest.approx(
        (row.exact_mean_hands, row.exact_mean_staked), rel=0.003
    )
    fits(row)


SYSTEMS = {
    "martingale": lambda bankroll, bet, result, streak: (
        2 * bet if result < 0 else bet if result == 0 and bet else 1
    ),
    "paroli": lambda bankroll, bet, result, streak: [1, 2, 4][streak % 3] if streak > 0 else 1,
    "dalembert": lambda bankroll, bet, result, streak: bet + 1 if result < 0 else max(1, bet - (result > 0)),
    (lambda bankroll, streak: 0 if streak == 2 else bankroll // 3 + 0.5): (
        lambda bankroll, bet, result, streak: 0 if streak == 2 else bankroll // 3 + Fraction(1, 2)
    ),
}


@pytest.mark.parametrize("system", SYSTEMS)
def test_ties_naturals_and_doubles_against_a_plain_recursion(system):
    game = {
        "strategy": "basic",
        "rules": "casino",
        "set": ["split_hands=1", "surrender=late", "replace=true"],
    }
    odds = Counter()
    for ending in sim.endings(**game).itertuples():
        odds[Fraction(ending.payoff)] += ending.chance

    @cache
    def finals(hands, bankroll, last_bet, result, streak):
        if not hands or bankroll < 1 or bankroll >= 12:
            return {bankroll: 1}
        bet = min(SYSTEMS[system](bankroll, last_bet, result, streak), Fraction(int(100 * bankroll), 100), 5)
        ends = Counter()
        for payoff, chance in odds.items():
            run = max(streak, 0) + 1 if payoff > 0 else min(streak, 0) - 1 if payoff < 0 else streak
            for final, more in finals(hands - 1, bankroll + bet * payoff, bet, payoff, run).items():
                ends[final] += chance * more
        return ends

    ends = finals(6, Fraction(6), 0, 0, 0).items()
    row = sim.evening(**game, bet=system, hands=6, bankroll=6, goal=12, max_bet=5, seed=1).iloc[0]
    assert row.exact_mean_final == pytest.approx(sum(final * chance for final, chance in ends))
    assert row.exact_level == pytest.approx(sum(chance for final, chance in ends if final == 6))
    assert row.exact_ruined == pytest.approx(sum(chance for final, chance in ends if final < 1))
    fits(row, [*SHARES, "reached_goal", "mean_final"])


def test_a_long_evening_meets_the_gamblers_ruin():
    row = sim.evening(bankroll=10, goal=25, hands="1M", evenings="50k", seed=1).iloc[0]
    odds = (1 - WIN) / WIN
    assert row.exact_reached_goal == pytest.approx((odds**10 - 1) / (odds**25 - 1), abs=1e-7)
    fits(row, ["reached_goal", "ruined"])


def test_a_counters_ruin_meets_the_formula():
    game = {"count": "hi-lo-18", "bet": "0:0,1:1,2:2,3:3", "bankroll": 100, "seed": 1}
    risk = sim.count(**game, games="100M").risk_of_ruin[0]
    row = sim.evening(**game, hands="1M", goal=500, evenings=2000).iloc[0]
    assert row.ruined == pytest.approx(risk, abs=0.045)
    assert row.exact_ruined is None


@pytest.mark.parametrize("settings", [[], ["penetration=0.5"]])
def test_games_with_splits_lose_the_edge_on_what_is_staked(settings):
    row = sim.evening(rules="casino", set=settings, bankroll=1000, evenings="500k", seed=1).iloc[0]
    assert (row.mean_hands, row.mean_staked, row.exact_ahead) == (100, 100, None)
    assert 1000 - row.mean_final == pytest.approx(0.41, abs=0.06)


def test_each_evening_starts_on_a_fresh_shoe_and_sees_every_count():
    seen = set()

    def watching(true_count):
        seen.add(true_count)
        return 1

    sim.evening("stand-at-17", count="hi-lo", bet=watching, hands=1, evenings="10k")
    assert seen == {0}
    sim.evening("stand-at-17", count="hi-lo", bet=watching, evenings="50k", seed=1)
    assert min(seen) < -11 < 11 < max(seen)


def test_a_function_plays_as_the_built_in_does_on_any_threads():
    def mine(last_bet, last_result):
        return 2 * last_bet if last_result < 0 else last_bet if last_result == 0 else 1

    ours = sim.evening(rules="exercise", bet="martingale", evenings="300k", seed=4, threads=1)
    theirs = sim.evening(rules="exercise", bet=mine, evenings="300k", seed=4, threads=3)
    assert ours.drop(columns=["bet", "seconds"]).equals(theirs.drop(columns=["bet", "seconds"]))


@pytest.mark.parametrize("evenings", [1, 2049])
def test_exactly_the_evenings_asked_for_are_played(evenings, cli):
    assert f"{evenings:,} evening" in cli(f"evening --evenings {evenings} --plot evening.png").out


def test_a_share_of_the_bankroll_is_dealt_but_not_solved():
    row = sim.evening(bet=lambda bankroll: bankroll / 50, evenings="20k", seed=1).iloc[0]
    assert row.mean_final == pytest.approx(100 * (1 + (2 * WIN - 1) / 50) ** 100, abs=0.5)


@pytest.mark.parametrize(
    ("bet", "cause"),
    [
        (lambda streak: streak + 1, "returned -1 at streak=-2"),
        (lambda: "1", "returned '1'"),
        (lambda: math.nan, "returned nan"),
        (lambda bankroll: 1 / (bankroll != 97), "ZeroDivisionError.*bankroll=97"),
        (lambda: random.choice([1, 2]), "random"),
        (lambda money: 1, "'money'"),
        (lambda lastbet=0: 1, "'last_bet'"),
        (lambda true_count: 1, "--count"),
        ("0:1,2:4", "--count"),
        ("martingail", "'martingale'"),
        (5, "a name"),
    ],
)
def test_a_bet_that_cant_be_made_is_refused(bet, cause):
    with pytest.raises(sim.InputError, match=cause):
        sim.evening(bet=bet, evenings=1000)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("--goal 100", "not above"),
        ("--hands 1B", "limit"),
        ("--bankroll 0", "bankroll"),
        ("--max-bet 0", "largest"),
    ],
)
def test_bad_terms(line, cause, cli):
    assert cause in cli(f"evening {line}").refusal()


def test_the_sentences(cli):
    write("mine.py", "def twice():\n    return 2")
    said = " ".join(cli("evening --bet martingale --bet mine.py --evenings 10k").out.split())
    assert "ahead on 54.0% of evenings and are ruined on 40.1%, and on average you lose 20.25" in said
    assert "the edge, 6.72%, times what is staked" in said


@pytest.mark.parametrize("hands", [1, 2, 101, 30_000])
def test_the_chance_of_being_ahead_is_the_binomials(hands):
    assert chance_ahead({1: 0.495, -1: 0.505}, hands) == pytest.approx(
        binom.sf(hands // 2, hands, 0.495), abs=1e-9
    )


def test_the_hands_that_it_takes_to_notice():
    assert sim.bias(rules="lab").hands_to_notice[0] == 1731


def test_a_number_is_a_flat_bet_of_that_size():
    units, dollars = (
        sim.evening(bet=bet, bankroll=20 * stake, evenings=2000, seed=1).iloc[0]
        for bet, stake in (("flat", 1), ("25", 25))
    )
    assert (dollars.ruined, dollars.mean_final) == (units.ruined, pytest.approx(25 * units.mean_final))
