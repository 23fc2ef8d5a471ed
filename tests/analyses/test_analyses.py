from itertools import permutations

import oracle
import pytest
from conftest import write

import sim
from sim.dealing import prepare

LAB_CAUSES = {
    "dealer": (0.057583003, 0.043319328),
    "double_bust": (0.030746337, 0.052575360),
    "dealer_wins_on_target": (0.007763799, 0.067194292),
    "dealer_must_draw": (-0.002336469, 0.069808398),
    "player_wins_on_target": (-0.026562377, 0.111176958),
}


def test_the_causes_of_each_games_bias(cli):
    lab, exercise = cli("bias --format json").rows
    assert list(lab["causes"]) == list(LAB_CAUSES)
    for key, figures in LAB_CAUSES.items():
        assert (lab["causes"][key], lab["edge_without"][key]) == pytest.approx(figures, abs=1e-9)
    assert (lab["best_threshold"], lab["optimal_edge"]) == pytest.approx((17, 0.065916562295))
    assert exercise["causes"] == pytest.approx({"double_bust": 0.096140971})


def test_shares_are_the_average_over_every_order():
    fair = {"cards": [1, 2, 3, 4], "target": 6, "double_bust": "push"}
    real = {"double_bust": "dealer", "ties": "player", "natural_pays": 1.5, "dealer_must_draw": True}

    def edge(keys):
        stand_at_5 = [lambda seen: seen["total"] < 5] * 2
        return -float(oracle.value(oracle.endings(fair | {key: real[key] for key in keys}, *stand_at_5)))

    orders = list(permutations(real))
    shares = {
        key: sum(edge(order[: order.index(key) + 1]) - edge(order[: order.index(key)]) for order in orders)
        / 24
        for key in real
    }
    assert sim.bias("stand-at-5", sim.Rules(**fair | real), dealer="stand-at-5").causes[0] == pytest.approx(
        shares
    )


def test_a_strategy_that_is_no_threshold_gets_the_last_share():
    why = sim.bias("optimal", "lab").iloc[0]
    assert list(why.causes) == [*LAB_CAUSES, "strategy"]
    assert why.causes["strategy"] == pytest.approx(0.065916562295 - 0.067194292003)
    assert sum(why.causes.values()) == pytest.approx(why.dealer_edge)


def test_a_function_that_is_a_threshold_is_explained_as_one():
    assert sim.bias(lambda total: total <= 14, "lab").causes[0] == sim.bias("stand-at-15", "lab").causes[0]


def test_a_fair_game_has_no_causes(cli):
    assert "exactly fair" in cli("bias --rules exercise --set double_bust=push").out


def test_compare_ranks_by_the_exact_value_however_few_the_games():
    table = sim.compare(rules="exercise", games=10)
    field = table[table.strategy == "stand-at-17"]
    assert list(field.dealer) == [
        "match",
        "optimal",
        "stand-at-17",
        "chase",
        "one-flip",
        "never-bust",
        "random",
    ]
    assert list(field["rank"]) == [1, 1, 3, 4, 5, 6, 7]
    assert set(field.dealer[field.sees_player]) == {"match", "optimal", "chase"}
    assert list(field.dealer[field.official]) == ["stand-at-17"]
    assert set(table.strategy) == {"stand-at-17", "optimal"}


def test_hit_soft_17_differs_only_where_there_are_aces():
    assert "hit-soft-17" in set(sim.compare(rules="gymnasium", games=10).dealer)


def test_own_strategies_join_the_built_ins_unless_one_is_named():
    mine = write("mine.py", "def mine(total): return total < 15")
    assert sim.compare(rules="exercise", dealer=mine, games=10).dealer.nunique() == 8
    assert set(sim.compare(rules="exercise", dealer=[mine, "chase"], games=10).dealer) == {mine, "chase"}


def test_without_exact_values_noise_is_too_close_to_call(cli, monkeypatch):
    monkeypatch.setattr("sim.limits.POSITIONS", 1000)
    prepare._recent.clear()
    line = "compare --rules lab --dealer chase --dealer stand-at-17 --dealer random --games 1000 --seed 1"
    ranks = {
        row["dealer"]: (row["rank"], row["too_close_to_call"]) for row in cli(f"{line} --format json").rows
    }
    assert ranks == {"chase": (1, True), "stand-at-17": (1, True), "random": (3, False)}
    assert "too close to call" in cli(line).out
    prepare._recent.clear()


def test_a_hands_worth_by_hand():
    # Holding 2 of a target of 3, against a dealer who stands on one card of 1 or 2.
    rules = sim.Rules(cards=[1, 2], target=3, opening_cards=1, dealer="stand-at-0")
    worth = sim.hand([2], rules=rules).iloc[0]
    assert (worth.hit_value, worth.hit_win, worth.stand_value, worth.stand_win, worth.best) == (
        0,
        0.5,
        0.5,
        0.5,
        "stand",
    )


def test_the_cards_in_hand_change_the_best_move_in_the_lab(cli):
    assert {sim.hand(hand, 5).best[0] for hand in ("9,8", "1,2,3,4,7")} == {"hit", "stand"}
    cells = {(row["total"], row["upcard"]): row for row in cli("chart --strategy optimal --format json").rows}
    assert cells[17, 5]["depends_on_cards"]
    assert not cells[12, 5]["depends_on_cards"]


def test_no_single_cell_improves_the_best_chart_by_total():
    chart = sim.chart("optimal", "lab")
    edge = sim.solve(chart, "lab").dealer_edge[0]
    for hand in "hard 16", "hard 17":
        for upcard in chart:
            changed = chart.copy()
            changed.loc[hand, upcard] = "H" if chart.loc[hand, upcard] == "S" else "S"
            assert sim.solve(changed, "lab").dealer_edge[0] > edge


def test_grade_finds_a_planted_mistake():
    chart = sim.chart("optimal", "gymnasium")
    chart.loc["hard 20", "6"] = "H"
    (mistake,) = (grade := sim.grade(chart, "gymnasium").iloc[0]).mistakes
    assert (mistake["total"], mistake["upcard"], mistake["better"]) == (20, 6, "stand")
    assert mistake["cost"] == pytest.approx(sim.solve(chart, "gymnasium").dealer_edge[0] - 0.043113105413)
    assert grade.regret == pytest.approx(mistake["cost"])


def test_counts_that_fit_but_cannot_rule_out_a_near_variant(cli):
    outcome = cli("check --wins 139602 --ties 0 --losses 160398 --format json")
    (row,) = outcome.rows
    assert (outcome.status, row["consistent"], row["explanations"]) == (0, True, [])
    assert row["p_value"] == pytest.approx(0.2432, abs=1e-4)
    assert "dealer_must_draw=false" in [variant["set"] for variant in row["also_fit"]]
    # Win rates 0.0013 apart need (3.29 + 1.28)^2 * p * (1 - p) / 0.0013^2 games.
    assert row["games_needed"] == pytest.approx(3.04e6, rel=0.01)


def test_counts_that_do_not_fit_are_explained(cli):
    outcome = cli("check --wins 112992 --ties 0 --losses 187008 --format json")
    best = outcome.rows[0]["explanations"][0]
    assert (outcome.status, best["dealer"], best["set"]) == (1, "match", "ties=dealer")


def test_the_wrong_preset_and_the_wrong_side_are_named_before_any_bug(cli):
    assert "--rules exercise" in " ".join(cli("check --wins 40354 --ties 9677 --losses 49969").out.split())
    assert "swapped" in cli("check --wins 160079 --losses 139921").out


def test_few_games_are_judged_exactly():
    assert sim.check(0, 0, 5, rules="exercise", set="ties=dealer").p_value[0] == pytest.approx(
        2 * 0.596455979399**5
    )


def test_one_impossible_outcome_is_a_bug():
    assert sim.check(466, 1, 533).p_value[0] == 0
