"""Simulated figures are from C programs, and effects of removal from Eric Farmer's analyser."""

import csv
import math

import pytest
from conftest import DATA, write

import sim

RAMP = "0:1,1:2,2:4,3:8,4:12"
HI_LO = dict(zip(range(1, 11), [-1, 1, 1, 1, 1, 1, 0, 0, 0, -1], strict=True))
EFFECTS = [-0.0945, 0.0636, 0.0734, 0.0991, 0.1263, 0.0728, 0.0446, -0.0057, -0.0338, -0.0831]


@pytest.fixture(scope="module")
def rows():
    return sim.count(bet=[RAMP, "flat", "1:0,2:1"], spread=12, games="40M", seed=1)


def test_what_hi_lo_18_earns(rows):
    row = rows.iloc[0]
    assert abs(row.win_per_100 - 1.7033) < row.win_per_100_high - row.win_per_100_low < 0.035
    assert abs(row.dealer_edge - 0.003483) < row.edge_high - row.edge_low < 0.00007
    assert (row.deviation, row.average_bet) == pytest.approx((3.908, 2.084), rel=0.003)
    mean = row.win_per_100 / 100
    assert row.score == pytest.approx(1e6 / row.n0) == pytest.approx(1e6 * (mean / row.deviation) ** 2)
    assert row.risk_of_ruin == pytest.approx(math.exp(-2000 * mean / row.deviation**2))


def test_each_true_count(rows):
    with (DATA / "casino" / "hi-lo-18.csv").open() as file:
        expected = list(csv.DictReader(file))
    for ours, theirs in zip(rows.by_count[0], expected, strict=True):
        their_error = math.sqrt(ours["variance"] / (ours["share"] * 10**9))  # allows for the file's noise
        error = math.hypot(ours["margin"] / 2, their_error)
        assert ours["true_count"] == int(theirs["true_count"])
        assert ours["share"] == pytest.approx(float(theirs["share"]), rel=0.04)
        assert ours["dealer_edge"] == pytest.approx(float(theirs["dealer_edge"]), abs=4.5 * error)
        assert ours["variance"] == pytest.approx(float(theirs["mean_square"]), rel=0.03)


def test_flat_bets_lose_and_sitting_out_counts_as_a_game(rows):
    flat, choosy = rows.iloc[1], rows.iloc[2]
    assert flat.win_per_100 == pytest.approx(-100 * flat.dealer_edge)
    assert (flat.risk_of_ruin, math.isnan(flat.score)) == (1, True)
    assert choosy.average_bet == pytest.approx(
        sum(at["share"] for at in choosy.by_count if at["true_count"] >= 2)
    )


def test_the_best_ramp_beats_the_usual_one(rows):
    assert rows.score[3] > rows.score[0]
    assert {min(rows.bets[3].values()), max(rows.bets[3].values())} == {1, 12}


def test_the_usual_chart_with_flat_bets():
    run = sim.simulate(rules="casino", set="penetration=3/4", seed=1).iloc[0]
    assert abs(run.dealer_edge - 0.004270) < run.edge_high - run.edge_low < 0.00013
    assert run.fresh_edge == pytest.approx(0.004059224177)


def test_by_default_there_are_just_enough_games_for_the_least_sure_row():
    flat, ramp = sim.count(count="hi-lo", bet=["flat", RAMP], seed=1).itertuples()
    assert flat.games == ramp.games
    assert abs(ramp.win_per_100 - 1.2138) < 0.05
    assert 0.02 < ramp.win_per_100_high - ramp.win_per_100 <= 0.03
    assert sim.count(count="hi-lo", bet=RAMP, games=ramp.games // 2, seed=1).games[0] < 0.6 * ramp.games


def test_very_large_bets_get_no_more_than_the_most_games(monkeypatch):
    monkeypatch.setattr("sim.analyses.count._MOST_PLANNED_GAMES", 3 * 10**6)
    assert sim.count(rules="lab", bet="0:1e9", seed=1).games[0] == pytest.approx(3e6, rel=0.01)


def test_the_same_shoes_make_a_difference_surer_than_either_figure():
    first, second = sim.count(count=["hi-lo", "hi-lo-18"], bet=RAMP, games="5M", seed=1).itertuples()
    assert second.difference == pytest.approx(second.win_per_100 - first.win_per_100)
    assert second.difference_high - second.difference < 0.9 * (first.win_per_100_high - first.win_per_100)


def test_the_best_tags_for_the_casino_are_hi_los():
    row = sim.count(count="best", bet=RAMP, games=1).iloc[0]
    assert row.tags == HI_LO
    assert [100 * each for each in row.effects.values()] == pytest.approx(EFFECTS, abs=1e-4)


def test_other_rules_get_tags_of_their_own():
    row = sim.count(rules="lab", games="10M", seed=1).iloc[0]
    assert (row["count"], row.rule_penetration, sum(row.tags.values())) == ("best", 0.75, 0)
    less_a_nine = sim.solve("optimal", "lab", set=["copies=1", "cards=1..8x4,9x3"]).dealer_edge[0]
    assert row.effects[9] == pytest.approx(sim.solve("optimal", "lab").dealer_edge[0] - less_a_nine)


def test_a_function_of_the_true_count_plays_as_the_same_index_does():
    write("mine.toml", 'tags = { A = -1, 2-6 = 1, 7-9 = 0, 10 = -1 }\n[plays]\n"16 v 10" = "stand from 1"')

    def mine(total, soft, upcard, true_count):
        return total < 17 and not (total == 16 and not soft and upcard == 10 and true_count >= 1)

    by_function = sim.simulate(mine, count="hi-lo", games="1M", seed=1)
    by_file = sim.simulate("stand-at-17", count="mine.toml", games="1M", seed=1)
    plain = sim.simulate("stand-at-17", count="hi-lo", games="1M", seed=1)
    assert by_function.wins[0] == by_file.wins[0] != plain.wins[0]


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("--games 1M", "can be beaten"),
        ("--games 1M --bet flat", "can't be beaten"),
        ("--games 1k", "too close to call"),
        ("--games 1", "too close to call"),
    ],
)
def test_the_verdict(line, said, cli):
    assert said in " ".join(cli(f"count --seed 1 --plot counts.png {line}").out.split())


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("count --bet 0:1,2:-4", "negative bet"),
        ("count --bet 0:1,0:2", "two bets"),
        ("count --bet martingale", "not a ramp"),
        ("count --bet 0:0", "sits every game out"),
        ("count --spread 0", "spread"),
        ("count --bankroll -5", "bankroll"),
        ("count --rules exercise", "replace=false"),
        ("count --set penetration=0", "fresh shoe"),
        ("count --rules exercise --set replace=false --set copies=8 --count hi-lo", "no tag for 11"),
        ("count --set dealer_shows_card=false --count hi-lo-18", "need the upcard"),
        ("count --count hilo", "'hi-lo'"),
        ("run --rules casino --strategy counter.py", "no count is in use"),
        ("run --rules casino --set penetration=.75 --strategy counter.py", "no count is in use"),
        ("count --strategy fragile.py", "true_count=-"),
    ],
)
def test_bad_input(line, cause, cli):
    write("counter.py", "def play(total, true_count): return total < 17 - true_count")
    write("fragile.py", "def play(total, true_count): return total < [17, 16][min(true_count, 1)]")
    assert cause in cli(line).refusal()


@pytest.mark.usefixtures("no_pixels")
def test_the_report_has_a_section_on_counting(cli, tmp_path):
    assert cli("report --rules lab --set target=12 --set penetration=0.6 --games 100k").status == 0
    page = (tmp_path / "sim-report" / "report.md").read_text()
    assert "How to count cards" in page and "What counting cards wins" in page
    assert "| penetration | 0.6 |" in page


def test_a_continuous_shuffler_is_not_given_a_cut_card(cli):
    write("csm.toml", 'base = "casino"\npenetration = 0')
    for command in "count", "run --count hi-lo", "evening --count hi-lo", "play --count hi-lo":
        assert "csm.toml has penetration=0" in cli(f"{command} --rules csm.toml").refusal()
    with pytest.raises(sim.InputError, match="has penetration=0"):
        sim.count(rules=sim.Rules(range(1, 10), copies=8, replace=False, penetration=0))


def test_a_function_that_doubles_falls_back_where_an_index_bars_it():
    def bare(total, hits):
        return "double" if total == 11 and not hits else total < 17

    def with_fallback(total):
        return ("double", "hit") if total == 11 else total < 17

    runs = sim.simulate([bare, with_fallback], count="hi-lo-18", games="300k", seed=1)
    assert (runs.wins[0], runs.dealer_edge[0]) == (runs.wins[1], runs.dealer_edge[1])


def test_a_function_that_can_only_split_is_told_that_an_index_bars_it():
    with pytest.raises(sim.InputError, match=r"can only split .*an index play"):
        sim.simulate(
            lambda pair, after_split: "split" if pair == 10 and not after_split else "stand",
            count="hi-lo-18",
            set="split_hands=2",
            games=1000,
        )


@pytest.mark.usefixtures("nothing_solved")
def test_no_shoe_depends_on_the_count_that_was_dealt_before():
    def dealt(rest):
        count = write("mine.toml", f"tags = {{ 1 = -1, 2-3 = 1, 4-5 = 0, 6 = -1 }}\n{rest}")
        small = {"cards": "1..6", "target": 12, "ace_bonus": 5, "dealer": "stand-at-10", "split_hands": 1}
        return sim.simulate(rules="casino", set=small, count=count, games="20k", seed=1).raw_edge[0]

    play = '[plays]\n"7 v 5" = "stand from {}"'.format
    rests = ["", "insure_from = 0", "insure_from = 2", play(0), play(2), f"by = 'running'\n{play(2)}"]
    in_turn = [dealt(rest) for rest in rests]
    assert len(set(in_turn)) == len(rests)
    for rest, edge in zip(rests, in_turn, strict=True):
        sim.cache.clear()
        assert dealt(rest) == edge


def test_a_dealer_who_has_changed_is_asked_again():
    def dealer(total):
        return total < threshold

    for threshold in 8, 10:
        ours, built_in = (
            sim.count("stand-at-9", "lab", dealer=each, set="target=12", games="10k", seed=1).iloc[0]
            for each in (dealer, f"stand-at-{threshold}")
        )
        assert (ours.wins, ours.effects) == (built_in.wins, built_in.effects)
