"""Figures from a separate enumeration, and from other people's programs."""

import csv
from collections import Counter
from fractions import Fraction

import pytest
from conftest import DATA
from real_blackjack import real_blackjack
from scipy.stats import chisquare

import sim

with (DATA / "reference.csv").open() as file:
    REFERENCE = list(csv.DictReader(file))


@pytest.mark.parametrize("row", REFERENCE, ids=lambda row: " ".join(list(row.values())[:4]))
def test_solve_matches_and_run_agrees(row, cli):
    game = "--rules {rules} --strategy {strategy} --dealer {dealer} --format json".format(**row)
    game += "".join(f" --set {setting}" for setting in row["set"].split())
    (solved,), (dealt,) = cli(f"solve {game}").rows, cli(f"run {game} --seed 2").rows
    for column in "win", "tie", "loss", "dealer_edge":
        assert solved[column] == pytest.approx(float(row[column]), abs=1e-11)
        assert dealt[column] == pytest.approx(float(row[column]), abs=4.5 * 1.1 / dealt["games"] ** 0.5)
    assert dealt["exact_edge"] == solved["dealer_edge"]


def test_the_labs_exact_fraction():
    assert sim.solve(rules="lab").win[0] == pytest.approx(Fraction(689256731549, 1477814137800), abs=1e-14)


def test_the_optimal_gymnasium_chart_is_sutton_and_bartos():
    chart = sim.chart("optimal", "gymnasium")
    assert chart.shape == (28, 10)
    for (hand, upcard), move in chart.stack().items():
        kind, total = hand.split()
        hard = {"2": 13, "3": 13, "4": 12, "5": 12, "6": 12}.get(upcard, 17)
        soft = 19 if upcard in ("9", "10", "A") else 18
        assert move == ("S" if int(total) >= (soft if kind == "soft" else hard) else "H"), (hand, upcard)


def test_dice_21_gives_the_published_win_rate():
    keys = {"opening_cards": 0, "player_wins_on_target": True, "dealer": "chase"}
    assert sim.solve("stand-at-19", sim.Rules(cards=range(1, 7), **keys)).win[0] == pytest.approx(
        0.49650, abs=5e-6
    )


@pytest.mark.parametrize(
    ("mode", "settings"),
    [
        ({}, {}),
        ({"sab": False}, {"natural_priority": "none"}),
        ({"sab": False, "natural": True}, {"natural_priority": "none", "natural_pays": 1.5}),
    ],
)
def test_the_real_gymnasium_fits_our_odds(mode, settings):
    def policy(total, upcard, soft):
        return total < (19 if soft else 17 if upcard >= 7 else 13)

    environment, rewards, games = real_blackjack(**mode), Counter(), 60_000
    for _ in range(games):
        state, over = environment.reset()[0], False
        while not over:
            state, reward, over, *_ = environment.step(int(policy(*state)))
        rewards[reward] += 1

    checked = sim.solve(policy, "gymnasium", set=settings).iloc[0]
    counts = rewards[1] + rewards[1.5], rewards[0], rewards[-1]
    assert chisquare(counts, [games * checked[rate] for rate in ("win", "tie", "loss")]).pvalue > 0.001
    edge = -sum(reward * count for reward, count in rewards.items()) / games
    assert edge == pytest.approx(checked.dealer_edge, abs=3.5 / games**0.5)
