"""Taking out luck leaves the mean as it is, and takes most of the noise away."""

import math

import numpy as np
import pytest

import sim
from sim.analyses.odds import simulate
from sim.inputs.sampling import read_sampling
from sim.planning.request import Request
from sim.stats.shoes import margin_of


@pytest.mark.parametrize(
    ("strategy", "rules", "settings", "count", "times_fewer_games"),
    [
        ("basic", "casino", "", None, 120),
        ("basic", "casino", "", "hi-lo-18", 120),
        ("optimal", "casino", "copies=2 split_hands=2 dealer_peeks=false", None, 60),
        ("random", "casino", "split_hands=3", None, 100),
        ("stand-at-17", "double-exposure", "", None, 100),
        ("stand-at-17", "lab", "", None, 15),
        (lambda total: min(1, (21 - total) / 7), "lab", "copies=24", None, 100),
        ("stand-at-40", "lab", "cards=1..40 target=60", None, 40),
    ],
)
def test_luck_is_most_of_the_noise_and_averages_zero(strategy, rules, settings, count, times_fewer_games):
    request = Request(strategy, rules, None, [*settings.split(), "penetration=0.75"], count=count)
    tally = simulate([request.single()], read_sampling("1M", seed=1))[0].tally
    raw, without_luck = (margin_of(tally.mean(each)[1]) for each in (tally.won, tally.won_without_luck))
    assert (raw / without_luck) ** 2 > times_fewer_games
    luck, errors = tally.mean(tally.luck)
    assert abs(luck) < 4 * np.linalg.norm(errors)


def test_the_raw_figures_are_the_plain_means_of_the_same_games():
    flat, double = sim.count(rules="lab", bet=["flat", "0:2"], games="100k", seed=1).itertuples()
    assert flat.raw_edge == pytest.approx((flat.losses - flat.wins) / flat.games)
    assert flat.raw_edge != pytest.approx(flat.dealer_edge)
    assert double.raw_win_per_100 == pytest.approx(-200 * flat.raw_edge)
    assert double.win_per_100 == pytest.approx(-200 * flat.dealer_edge)
    assert flat.deviation == pytest.approx(math.sqrt(1 - flat.raw_edge**2))


@pytest.mark.parametrize("command", ["run", "count", "compare --strategy stand-at-17"])
def test_the_output_says_that_luck_was_taken_out(command, cli):
    line = f"{command} --rules lab --set target=9 --games 10k"
    assert "The luck of the cards is taken out" in cli(f"{line} --set penetration=0.5").out
    assert command == "count" or "luck" not in cli(line).out


@pytest.mark.parametrize("precision", [0.0002, 0.002])
def test_a_precision_takes_only_the_games_that_it_needs(precision):
    run = sim.simulate(rules="lab", set="penetration=0.75", precision=precision, seed=1).iloc[0]
    assert 0.65 * precision < (run.edge_high - run.edge_low) / 2 <= precision


def test_a_coarse_precision_still_gets_enough_shoes_for_an_interval():
    run = sim.simulate(rules="lab", set={"penetration": 0.75, "copies": 400}, precision=0.02, seed=1).iloc[0]
    assert run.shoes > 100
    assert run.edge_high - run.edge_low < 0.04
