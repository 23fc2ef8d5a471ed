import csv
from dataclasses import replace

import numpy as np
import pytest
from conftest import DATA, write

import sim
from sim.stats.fit import Outcomes, p_value
from sim.stats.results import Rates


def test_counts_that_fit_but_cannot_rule_out_a_near_variant(cli):
    outcome = cli("check --wins 139602 --ties 0 --losses 160398 --format json")
    (row,) = outcome.rows
    assert (outcome.status, row["consistent"], row["explanations"]) == (0, True, [])
    assert row["p_value"] == pytest.approx(0.2432, abs=1e-4)
    assert "dealer_must_draw=false" in [variant["set"] for variant in row["also_fit"]]
    gap = min(abs(variant["win"] - row["win"]) for variant in row["also_fit"])
    assert row["games_needed"] == pytest.approx(
        (3.29 + 1.28) ** 2 * row["win"] * row["loss"] / gap**2, rel=0.01
    )


def test_counts_that_do_not_fit_are_explained(cli):
    outcome = cli("check --wins 112992 --ties 0 --losses 187008 --format json")
    best = outcome.rows[0]["explanations"][0]
    assert (outcome.status, best["dealer"], best["set"]) == (1, "match", "ties=dealer")


def test_the_wrong_preset_and_the_wrong_side_are_named_before_any_bug(cli):
    assert "--rules exercise" in " ".join(cli("check --wins 40354 --ties 9677 --losses 49969").out.split())
    assert "swapped" in cli("check --wins 160079 --losses 139921").out


def test_few_games_are_judged_exactly():
    assert sim.check(0, 0, 5, rules="lab").p_value[0] == pytest.approx(2 * 0.533597146002**5)


def test_one_impossible_outcome_is_a_bug():
    assert sim.check(466, 1, 533).p_value[0] == 0


def test_the_player_is_a_suspect(cli):
    line = "check --rules exercise --wins 39006 --ties 7987 --losses 53007"
    best = cli(f"{line} --format json").rows[0]["explanations"][0]
    assert (best["strategy"], best["dealer"], best["set"]) == ("stand-at-18", "stand-at-17", "")
    assert "One possibility is that your player plays stand-at-18." in " ".join(cli(line).out.split())


def test_when_nothing_fits_the_dealer_may_be_the_users_own(cli):
    assert "--dealer" in cli("check --rules exercise --wins 1M --ties 3M --losses 1M").out


def test_too_few_games_cannot_tell(cli):
    outcome = cli("check --wins 47 --losses 53")
    assert (outcome.status, "Can't tell" in outcome.out) == (0, True)
    assert sim.check(47, 0, 53).consistent[0] is None
    assert not sim.check(100, 0, 0).consistent[0]


def test_casino_counts_are_checked_against_dealt_rates():
    """The rates are those of another analyser, with two hands to a split."""
    with (DATA / "casino" / "net-results.csv").open() as file:
        odds = {float(row["net"]): 1e7 * float(row["chance"]) for row in csv.DictReader(file)}
    wins, losses = (round(sum(games for net, games in odds.items() if side * net > 0)) for side in (1, -1))
    row = sim.check(wins, round(odds[0]), losses, rules="casino", set="split_hands=2").iloc[0]
    assert (row.consistent, row.dealt_games) == (True, 10**8)


def test_a_second_check_keeps_nothing_stale():
    def learner(total):
        return total < threshold

    dice = sim.Rules(cards=[1, 2, 3], target=6, opening_cards=0, dealer="stand-at-5")
    for threshold in 3, 5:
        expected = sim.solve(f"stand-at-{threshold}", dice).win[0]
        assert sim.check(4, 1, 5, learner, dice).win[0] == pytest.approx(expected)
    for name in "one", "two":
        assert sim.check(4, 1, 5, "stand-at-5", replace(dice, name=name)).rules[0] == name


def test_a_game_with_other_moves_is_never_offered():
    """These are the rates of casino with a player who stands at 17."""
    rates = sim.solve("stand-at-17", "casino").iloc[0]
    row = sim.check(*(round(1e5 * rates[each]) for each in ("win", "tie", "loss")), rules="exercise").iloc[0]
    assert (row.consistent, "casino" in row.fitting_presets) == (False, False)
    dice = sim.Rules(cards=[1, 2, 3], target=8, dealer="stand-at-6", double="any")
    row = sim.check(4, 1, 5, "stand-at-5", dice).iloc[0]
    assert (len(row.also_fit) > 0, row.fitting_presets) == (True, [])
    assert "double=none" not in [variant["set"] for variant in row.also_fit]


def test_a_bug_of_the_size_that_could_hide_is_caught_nine_times_in_ten():
    row = sim.check(40311, 9702, 49987, rules="exercise").iloc[0]
    rates = Rates(row.win, row.tie, row.loss, 0)
    bugged = row.win + row.hidden_bug, row.tie, row.loss - row.hidden_bug
    samples = np.random.default_rng(1).multinomial(100_000, bugged, 2000).tolist()
    caught = [p_value(Outcomes(*counts), rates) < 0.001 for counts in samples]
    assert np.mean(caught) == pytest.approx(0.9, abs=0.025)


def test_a_class_table_claims_no_more_than_the_counts_show(cli):
    write("class.csv", "name,wins,ties,losses\ns01,40311,9702,49987\ns02,39006,7987,53007")
    said = " ".join(cli("check --rules exercise --counts class.csv").out.split())
    for words in "a bug in 1 game in 13", "perhaps your player", "only a guess", "sim audit":
        assert words in said
