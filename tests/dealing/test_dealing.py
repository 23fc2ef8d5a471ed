"""The kernel and the runner: exact counts, no bias, and the same result anywhere."""

import csv
import dataclasses
import os
import random
from collections import Counter

import numba
import numpy as np
import pytest
from conftest import DATA, process
from scipy.stats import binomtest, chisquare

import sim
from sim.analyses.odds import simulate
from sim.dealing import launch
from sim.dealing.drawing import random_picks
from sim.dealing.vectors import LANES, STRIPS, store
from sim.inputs.sampling import read_sampling
from sim.planning.request import Request

COUNTS = ["wins", "ties", "losses"]


def test_the_generators_are_numpys_sfc64():
    @numba.njit
    def fill(generators, picks):
        for row in range(len(picks)):
            for strip in range(STRIPS):
                store(picks, row, strip, random_picks(generators, strip))

    references = [np.random.SFC64(seed) for seed in range(LANES // 8)]
    generators = np.array([each.state["state"]["state"] for each in references]).T.copy().view(np.uint8)
    picks = np.empty((50, LANES), np.uint8)
    fill(generators, picks)
    assert ([each.random_raw(50) for each in references] == picks.view(np.uint64).T).all()


@pytest.mark.parametrize("games", [1, 2, 254, 255, 256, 257, 2**22 - 1, 2**22, 2**22 + 1])
def test_exactly_the_games_asked_for_are_played(games):
    assert list(sim.simulate(["stand-at-17", "random"], games=games)[COUNTS].sum(axis=1)) == [games] * 4


def test_counts_outgrow_32_bits():
    run = sim.simulate(
        "stand-at-0", sim.Rules(cards=[2], ties="player", dealer="stand-at-0"), games=2**32 + 5
    )
    assert run.wins[0] == 2**32 + 5


def test_one_seed_gives_the_same_counts_on_any_threads():
    runs = [sim.simulate(games="30M", seed=5, threads=threads)[COUNTS] for threads in (1, 2, 7)]
    assert runs[0].equals(runs[1])
    assert runs[0].equals(runs[2])
    assert not runs[0].equals(sim.simulate(games="30M", seed=6)[COUNTS])


def test_a_row_does_not_depend_on_its_neighbours():
    alone = sim.simulate("stand-at-17", "exercise", games=10**5, seed=1)
    among = sim.simulate("stand-at-16..17", games=10**5, seed=1)
    assert list(alone.iloc[0][COUNTS]) == list(among.iloc[-1][COUNTS])


def test_a_generic_processor_gives_the_same_counts(cli):
    line = "run --seed 3 --games 300k --format json --dealer chase --dealer random --set copies=4,60"
    generic = process(line, env=os.environ | {"NUMBA_CPU_NAME": "generic"})
    assert [row | {"seconds": 0} for row in generic.rows] == [row | {"seconds": 0} for row in cli(line).rows]


@pytest.mark.parametrize(
    "limits", [{"MOST_PAGES": 0}, {"MOST_PAGES": 0, "MOST_TRIPLES": 0}, {"MOST_PAGES": 0, "MOST_PAIRS": 0}]
)
def test_every_way_of_looking_up_gives_the_same_counts(limits, monkeypatch):
    def counts():
        return sim.simulate(["stand-at-17", lambda total: 0.3], set={"target": 12}, games=10**5, seed=1)[
            COUNTS
        ]

    fastest = counts()
    for name, limit in limits.items():
        monkeypatch.setattr(launch, name, limit)
    assert counts().equals(fastest)


def test_many_tiny_runs_pooled_show_no_bias():
    # Games are long just when the player wins this one, so dropping unfinished games would show at once.
    rules = sim.Rules(cards=[1, 1, 1, 1, 1, 1, 1, 30], target=12, opening_cards=0, dealer="stand-at-0")
    matchups = Request("stand-at-12", rules).matchups()
    wins = sum(
        simulate(matchups, read_sampling(7, seed=seed, threads=1))[0].outcomes[0] for seed in range(2000)
    )
    assert binomtest(wins, 14_000, (7 / 8) ** 12).pvalue > 0.001


@pytest.mark.parametrize("games", [30, 5000])
def test_about_95_in_100_intervals_cover_the_exact_value(games):
    matchups = Request(None, "gymnasium", None, {"natural_pays": 1.5}).matchups()
    rows = [simulate(matchups, read_sampling(games, seed=seed, threads=1))[0].row() for seed in range(1500)]
    for rate in "edge", "win":
        covered = np.mean([row[f"{rate}_low"] <= row[f"exact_{rate}"] <= row[f"{rate}_high"] for row in rows])
        assert 0.925 < covered < 0.975


def test_one_game_claims_no_certainty():
    run = sim.simulate(rules="lab", games=1).iloc[0]
    assert run.edge_high - run.edge_low > 1


@pytest.mark.parametrize("rules", ["lab", "exercise", "gymnasium"])
def test_every_ending_is_dealt_as_often_as_it_should_be(rules):
    sampling = dataclasses.replace(read_sampling("100M", seed=1), by_totals=True)
    (run,) = simulate(Request("optimal", rules).matchups(), sampling)
    counts = [run.counts.get(ending, 0) for ending in run.exact.odds]
    assert chisquare(counts, np.array(list(run.exact.odds.values())) * run.games).pvalue > 0.001


@pytest.mark.parametrize("rules", ["lab", "exercise", "pontoon", "casino"])
def test_counting_payoffs_alone_counts_the_same_games(rules):
    def by_payoff(sampling):
        games = Counter()
        for ending, count in simulate(Request(None, rules).matchups(), sampling)[0].counts.items():
            games[ending.payoff] += count
        return games

    sampling = read_sampling(100_003, seed=1)
    assert by_payoff(sampling) == by_payoff(dataclasses.replace(sampling, by_totals=True))


@pytest.mark.parametrize("replace", [True, False])
def test_the_largest_deck_is_dealt_exactly(replace):
    cards = [*range(1, 65), *random.Random(1).choices(range(1, 65), k=10_000 - 64)]
    run = sim.simulate(
        "stand-at-9", sim.Rules(cards=cards, replace=replace, target=20, opening_cards=1), seed=1
    ).iloc[0]
    assert binomtest(run.wins, run.games, run.exact_win).pvalue > 0.001


def test_precision_fixes_the_games_beforehand():
    run = sim.simulate(rules="exercise", precision=0.001, seed=1).iloc[0]
    assert (run.edge_high - run.edge_low) / 2 == pytest.approx(0.001, rel=0.005)
    assert run.games == sim.simulate(rules="exercise", precision=0.001, seed=2).games[0]


@pytest.mark.usefixtures("nothing_solved")
def test_a_game_too_large_to_solve_is_still_dealt(cli, monkeypatch):
    exact = sim.solve(rules="lab").dealer_edge[0]
    monkeypatch.setattr("sim.limits.PLAYOUT_POSITIONS", 1000)
    sim.cache.clear()
    (row,) = cli("run --rules lab --seed 1 --format json").rows
    assert row["exact_edge"] is None
    assert row["dealer_edge"] == pytest.approx(exact, abs=0.0015)
    assert "too large to solve" in cli("solve --rules lab").refusal()
    assert "could run out" in cli("run --rules lab --set target=100 --strategy stand-at-99").refusal()


@pytest.mark.parametrize(
    ("strategy", "rules", "dealer", "keys", "wins", "ties"),
    [
        ("stand-at-17", "lab", None, "", 46834, 0),
        ("stand-at-17", "exercise", None, "", 40437, 9686),
        ("optimal", "gymnasium", None, "", 43374, 9023),
        ("random", "lab", "random", "", 42417, 2804),
        ("optimal", "lab", "optimal", "", 38088, 11986),
        ("random", "exercise", "one-flip", "opening_cards=0", 34417, 26483),
        ("never-bust", "lab", "match", "double_bust=push", 21054, 15255),
        ("optimal", "gymnasium", "hit-soft-17", "replace=false copies=4", 43458, 8783),
        ("random", "lab", "random", "opening_cards=1", 34213, 3462),
    ],
)
def test_a_seed_deals_what_it_dealt_in_version_1(strategy, rules, dealer, keys, wins, ties):
    run = sim.simulate(strategy, rules, dealer=dealer, set=keys.split(), games="100k", seed=7).iloc[0]
    assert (run.wins, run.ties) == (wins, ties)


def test_dealt_splits_fit_another_analysers_net_results():
    with (DATA / "casino" / "net-results.csv").open() as file:
        odds = {float(row["net"]): float(row["chance"]) for row in csv.DictReader(file)}
    (run,) = simulate(
        Request(rules="casino", settings="split_hands=2").matchups(), read_sampling("100M", seed=1)
    )
    counts = [sum(count for ending, count in run.counts.items() if ending.payoff == net) for net in odds]
    assert (
        chisquare(counts, [chance / sum(odds.values()) * run.games for chance in odds.values()]).pvalue
        > 0.001
    )
    assert run.row()["deviation"] == pytest.approx(1.1463914626, abs=5e-4)


@pytest.mark.parametrize("games", [30, 5000])
def test_casino_intervals_cover_the_exact_edge(games):
    matchups = Request(rules="casino", settings="replace=true").matchups()
    runs = [simulate(matchups, read_sampling(games, seed=seed, threads=1))[0] for seed in range(300)]
    assert (
        0.92
        < sum(run.edge_interval.low < 0.005117336368 < run.edge_interval.high for run in runs) / 300
        < 0.98
    )


def test_precision_holds_where_the_variance_is_not_solved():
    run = sim.simulate(rules="casino", precision=0.001, seed=1).iloc[0]
    assert 0.00095 < (run.edge_high - run.edge_low) / 2 <= 0.001
