import math
import random
import re
import sys
from collections import Counter
from fractions import Fraction
from functools import cache

import numpy as np
import pytest
from conftest import write
from scipy.stats import binom, binomtest

import sim
from sim import limits
from sim.analyses.evening import evenings
from sim.dealing.evenings.launch import Plan, evening_function
from sim.dealing.prepare import prepare
from sim.exact.evenings import chance_ahead
from sim.inputs.sampling import read_sampling
from sim.inputs.stakes import read_evening
from sim.planning.betting import with_bets
from sim.planning.request import Request
from sim.policy.bets import Bettor
from sim.stats.evenings import DealtFinals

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
def test_ties_naturals_and_surrenders_against_a_plain_recursion(system):
    game = {
        "strategy": "basic",
        "rules": "casino",
        "set": ["split_hands=1", "double=none", "surrender=late", "replace=true"],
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


@pytest.mark.parametrize("number", [1, 2049])
def test_exactly_the_evenings_asked_for_are_played(number, cli):
    assert f"{number:,} evening" in cli(f"evening --evenings {number} --plot evening.png").out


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
        (True, "a name"),
        (0, "can't be 0"),
        ("-5", "can't be -5"),
        (0.001, "from 0.01"),
        (math.nan, "can't be nan"),
        ("1.000", "thousands"),
        (lambda last_bet: int(1.5 * last_bet), "sits every hand out.*last_bet or 1"),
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
    assert "ahead on 54.0% of evenings and are ruined on 40.1%. On average you lose 20.25" in said
    assert "on average you lose 6.72% of what you stake" in said


@pytest.mark.parametrize("hands", [1, 2, 101, 30_000])
def test_the_chance_of_being_ahead_is_the_binomials(hands):
    assert chance_ahead({1: 0.495, -1: 0.505}, hands) == pytest.approx(
        binom.sf(hands // 2, hands, 0.495), abs=1e-9
    )


def test_the_hands_that_it_takes_to_notice():
    assert sim.bias(rules="lab").hands_to_notice[0] == 1731


@pytest.mark.parametrize(
    ("bet", "stake"), [("25", 25), (25, 25), (2.5, 2.5), (np.int64(3), 3), ("1k", 1000), (".5", 0.5)]
)
def test_a_number_is_a_flat_bet_of_that_size(bet, stake):
    units, dollars = (
        sim.evening(bet=bet, bankroll=200 * stake, evenings=200, seed=1).iloc[0]
        for bet, stake in (("flat", 1), (bet, stake))
    )
    assert dollars.mean_final == pytest.approx(stake * units.mean_final)


def test_a_bet_of_0_sits_out_and_is_not_asked_again():
    asked = set()

    def twice_and_stop(bankroll, last_bet):
        asked.add((bankroll, last_bet))
        return 1 if last_bet == 0 and bankroll == 100 else 2 if last_bet == 1 else 0

    row = sim.evening(bet=twice_and_stop, evenings=1000).iloc[0]
    assert (row.mean_staked, row.exact_mean_staked) == pytest.approx((3, 3))
    assert {bankroll for bankroll, last_bet in asked if last_bet == 1} == {99, 101}


@pytest.mark.parametrize(
    ("bet", "staked"),
    [
        (lambda last_bet: last_bet, 3),
        (lambda last_bet: min(2 * last_bet, 50), 2 + 4 + 8),
        (lambda last_bet, last_result: 0 if last_result > 0 else last_bet, 1 + (1 - WIN) + (1 - WIN) ** 2),
        (lambda last_bet, last_result: int(last_result < 0), 2 * (1 - WIN)),  # which waits for a loss
    ],
)
def test_only_the_first_hands_last_bet_stands_for_an_opening_bet(bet, staked):
    row = sim.evening(bet=bet, hands=3, evenings="20k", seed=1).iloc[0]
    assert row.exact_mean_staked == pytest.approx(staked)
    assert row.mean_staked == pytest.approx(staked, abs=0.02)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no alarm")
@pytest.mark.parametrize("wait", ["pass", "time.sleep(99)"])
@pytest.mark.parametrize("streak", [0, 23])  # which first comes up on a dealing thread
def test_a_bet_that_hangs_is_named(streak, wait, cli, monkeypatch):
    monkeypatch.setattr(limits, "FILE_SECONDS", 0.2)
    write("slow.py", f"import time\ndef bet(streak):\n    while streak == -{streak}: {wait}\n    return 1")
    refusal = cli("evening --bet slow.py --seed 1 --threads 2").refusal()
    assert f"streak={-streak}; look for an endless loop" in refusal


def let_it_ride(last_bet, last_result):
    return 2 * last_bet if last_result > 0 else 1


@pytest.mark.parametrize("bet", ["flat", "martingale", let_it_ride])
def test_about_95_in_100_intervals_cover_the_exact_mean(bet):
    (asked,) = with_bets(Request(rules="exercise").matchups(), bet)
    (solved,) = evenings([asked], read_evening(20, "10k"), read_sampling(1))
    play = evening_function(Plan(prepare(asked[0]).layout, None, solved.terms, Bettor(asked[1])))
    intervals = [play(np.random.SeedSequence(seed), 1000).finals.mean_interval for seed in range(400)]
    assert 0.93 <= np.mean([low <= solved.exact.mean <= high for low, high in intervals]) < 0.995


def test_the_interval_of_a_mean_of_two_outcomes_is_wilsons():
    finals = DealtFinals(np.array([0, 1]), np.array([97, 3]), 0, 0, lowest=0, highest=1, unpaid_moves=0)
    assert finals.mean_interval == pytest.approx(binomtest(3, 100).proportion_ci(method="wilson"))


@pytest.mark.parametrize("options", ["--seed 5", "--seed 1 --set penetration=0.75"])
def test_a_lucky_martingale_is_not_said_to_win(options, cli):
    line = f"evening --rules casino --bet martingale --bankroll 10k --evenings 1k {options}"
    said = " ".join(cli(line).out.split())
    assert re.search(r"dealt \S+ \S+ 10,0[1-9]", said)  # the dealt mean is a win
    assert "too close to call whether you win or lose" in said
    assert "win about" not in said


def test_a_counters_result_is_a_share_of_the_stakes(cli):
    line = "evening --rules lab --count hi-lo --strategy stand-at-17 --bet 0:1,1:2 --evenings 10k --seed 1"
    said = " ".join(cli(line).out.split())
    assert re.search(
        r"On average you lose about \d.*from 1 to 2, you lose about \d.\d\d% of what you stake", said
    )
