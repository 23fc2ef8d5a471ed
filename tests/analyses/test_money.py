"""A counter's bets in money. Edges by true count are from a C program."""

import csv
import math

import pytest
from conftest import DATA, write

import sim
from sim.policy.ramps import read_ramp

SIZED = {"spread": "$25-$300", "bankroll": "$20,000", "seed": 1}


@pytest.fixture(scope="module")
def rows():
    return sim.count(bet=["kelly", "half-kelly"], **SIZED, games=1)


def said(outcome):
    return " ".join(outcome.out.split())


def test_money_is_units_times_the_smallest_bet():
    units, money = sim.count(spread=[12, "25-300"], games="200k", seed=1).itertuples()
    assert money.bets == {level: 25 * bet for level, bet in units.bets.items()}
    assert (money.score, money.n0) == pytest.approx((units.score, units.n0))
    for field in "win_per_100", "win_per_hour", "deviation_per_hour", "average_bet", "bankroll_for_risk":
        assert getattr(money, field) == pytest.approx(25 * getattr(units, field))


def test_money_needs_no_more_games_than_units():
    units, money = (sim.count(rules="lab", spread=each, seed=1).games[0] for each in (2, "25-50"))
    assert money == units


@pytest.mark.parametrize(("row", "share"), [(0, 1), (1, 0.5)])
def test_kellys_bet_is_the_bankroll_times_the_edge_over_the_mean_square(rows, row, share):
    with (DATA / "casino" / "hi-lo-18.csv").open() as file:
        for theirs in csv.DictReader(file):
            ours = read_ramp(rows.bet[row]).bet(int(theirs["true_count"]))
            kelly = -share * 20000 * float(theirs["dealer_edge"]) / float(theirs["mean_square"])
            assert ours == pytest.approx(min(max(kelly, 25), 300), abs=25)
            assert ours % 25 == 0


@pytest.mark.parametrize("sign", [1, -1])
def test_kellys_bets_never_dip_as_the_count_improves(sign):
    write("mine.toml", f"tags = {{ 1-3 = {sign}, 4 = 0, 5-7 = {-sign}, 8-9 = 0 }}")
    row = sim.count(
        "optimal", "lab", count="mine.toml", bet="kelly", spread=10**6, bankroll="1M", games=1, seed=1
    )
    bets = list(row.bets[0].values())[::sign]
    assert bets == sorted(bets)
    assert bets[-1] > 10_000


def test_the_bankroll_for_a_risk_has_that_risk():
    game = {"rules": "lab", "bet": "2:0,3:100", "games": "1M", "seed": 1}
    needed = sim.count(**game, risk="1%").bankroll_for_risk[0]
    assert sim.count(**game, bankroll=round(needed)).risk_of_ruin[0] == pytest.approx(0.01, rel=0.01)


def test_an_evening_sizes_bets_as_count_does():
    game = {"rules": "lab", "count": "best", "bet": "kelly", **SIZED}
    row = sim.evening(**game, hands=1, evenings=1).iloc[0]
    assert (row.bets, row.currency, row.bankroll) == (sim.count(**game, games=1).bets[0], "$", 20000)
    assert len(row.bets) > 2


def test_an_hour_wins_and_varies_as_dealt_evenings_do():
    game = {"rules": "lab", "count": "best", "bet": "0:25,1:75", "seed": 1}
    hour = sim.count(**game, per_hour=80, games="1M").iloc[0]
    # Nine hours are near enough to a bell curve, whose quartiles are 1.349 deviations apart.
    ends = sim.evening(**game, bankroll="1M", hands=9 * 80, evenings=3000).iloc[0]
    width = ends.quantiles["0.75"] - ends.quantiles["0.25"]
    assert width / 1.349 == pytest.approx(3 * hour.deviation_per_hour, rel=0.07)
    assert ends.mean_final - 1e6 == pytest.approx(9 * hour.win_per_hour, rel=0.05)


def test_the_risk_of_ruin_is_that_of_long_dealt_evenings():
    game = {"count": "hi-lo", "set": ["copies=1", "split_hands=1"], "spread": "25-300", "seed": 1}
    counted = sim.count(**game, risk="25%", games="2M").iloc[0]
    bankroll = round(counted.bankroll_for_risk)
    dealt = sim.evening(**game, bankroll=bankroll, goal=4 * bankroll, hands="1M", evenings=1500).iloc[0]
    assert dealt.ruined + dealt.reached_goal == pytest.approx(1)
    assert dealt.ruined == pytest.approx(0.25, abs=3.5 * math.sqrt(0.25 * 0.75 / 1500))


@pytest.mark.parametrize("bet", ["flat", "martingale", lambda bankroll, last_bet: min(bankroll // 4, 3) or 1])
def test_an_evening_in_money_is_one_in_units_times_the_smallest_bet(bet):
    game = {"bet": bet, "hands": 30, "evenings": 2000, "seed": 1}
    units = sim.evening(**game, bankroll=10, max_bet=12).iloc[0]
    money = sim.evening(**game, bankroll="$250", spread="25-300").iloc[0]
    assert (money.ruined, money.exact_ruined) == pytest.approx((units.ruined, units.exact_ruined))
    assert (money.mean_final, money.mean_staked) == pytest.approx(
        (25 * units.mean_final, 25 * units.mean_staked)
    )


def test_less_than_the_smallest_bet_is_ruin():
    row = sim.evening(bankroll=40, spread="25-300", hands=1, evenings=1).iloc[0]
    assert row.exact_ruined == pytest.approx(sim.solve(rules="lab").loss[0])


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("", ["units for a 5% risk of ruin.", "a unit is $25"]),
        ("--bankroll 200", ["With only 200 units, the risk is 70.", "bring more or bet less"]),
        ("--bankroll 6000", ["every bet could be 3 times as large"]),
        ("--spread €10-€100 --per-hour 60 --risk 1%", ["at 60 games an hour", "wins €", "for a 1% risk"]),
    ],
)
def test_the_verdict_says_which_bankroll_is_needed(options, words, cli):
    text = said(cli(f"count --games 1M --seed 1 {options}"))
    assert all(each in text for each in words), text
    assert ("units" in text) != ("€" in options)


def test_every_row_has_a_name_of_its_own(cli):
    write("deep.toml", 'base = "lab"\npenetration = 0.8')
    text = said(cli("count --rules deep.toml --rules lab --bet 0:1,2:4 --bet 0:1,3:4 --games 10k"))
    assert all(
        f"{game}, yours (1 to 4) #{number}" in text for game in ("deep.toml", "lab") for number in (1, 2)
    )


def test_a_sweep_plots_the_win_and_score_against_the_rule():
    swept = sim.count(rules="lab", set="penetration=0.6..0.8", bet="2:0,3:1", games="1M", seed=1)
    wins, scores = sim.plot(swept).axes
    assert wins.lines[0].get_xydata().tolist() == swept[["rule_penetration", "win_per_100"]].values.tolist()
    assert list(scores.lines[0].get_ydata()) == list(swept.score.fillna(0))
    assert scores.lines[0].get_ydata()[-1] > 0
