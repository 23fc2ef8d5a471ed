from functools import cache
from itertools import permutations

import oracle
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from small_games import KEYS

import sim
from sim.analyses.bias import made_fair, unfair_keys
from sim.analyses.odds import solve_one
from sim.game.rules import KEYS as RULE_KEYS
from sim.policy.strategy import Matchup, stand_at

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

    @cache
    def edge(keys):
        stand_at_5 = [lambda seen: seen["total"] < 5] * 2
        return -float(oracle.value(oracle.endings(fair | {key: real[key] for key in keys}, *stand_at_5)))

    def gain(key, earlier):
        return edge(earlier | {key}) - edge(earlier)

    orders = list(permutations(real))
    shares = {
        key: sum(gain(key, frozenset(order[: order.index(key)])) for order in orders) / 24 for key in real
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


@settings(max_examples=150)
@given(KEYS, st.integers(0, 9))
def test_the_starting_game_is_exactly_fair(keys, threshold):
    real = Matchup(sim.Rules(**keys | {"copies": 70}), stand_at(threshold), stand_at(threshold))
    fair = made_fair(real, unfair_keys(real.rules), threshold)
    assert solve_one(fair).exact.dealer_edge == pytest.approx(0, abs=1e-12)


@pytest.mark.parametrize(
    ("strategy", "rules"), [("optimal", "gymnasium"), ("random", "lab"), ("basic", "casino")]
)
def test_without_is_the_solved_edge_with_that_one_change(strategy, rules):
    deck = {"replace": True} if rules == "casino" else {}
    why = sim.bias(strategy, rules, set=deck).iloc[0]
    mirror = f"stand-at-{why.fair_threshold}"
    for cause, without in why.edge_without.items():
        changed = {"strategy": strategy, "dealer": None, "set": deck}
        changed |= {cause: mirror} if cause in changed else {"set": deck | {cause: RULE_KEYS[cause].fair}}
        assert without == pytest.approx(sim.solve(rules=rules, **changed).dealer_edge[0], abs=1e-12), cause
    assert sum(why.causes.values()) == pytest.approx(why.dealer_edge, abs=1e-12)
    if rules == "gymnasium":
        assert why.edge_without["double_bust"] == pytest.approx(-0.0102, abs=5e-5)


def test_the_house_edge_comes_from_going_last(cli):
    said = " ".join(cli("bias --rules casino --set replace=true").out.split())
    # A seat that stands at 17 busts 28.16% of the time, and a natural comes 4.73% of the time.
    assert f"gains {100 * 0.28159**2:.2f} from the player busting first" in said
    assert all(f"from {topic}" in said for topic in ("the payout on naturals", "doubling", "splitting"))


def test_a_player_with_no_fallback_has_no_edge_without_doubling():
    why = sim.bias(lambda hits: "double", "exercise", set="double=any").iloc[0]
    assert "double" not in why.causes
    assert sum(why.causes.values()) == pytest.approx(why.dealer_edge)


def test_no_sentence_or_colour_gives_the_peek_to_the_dealer(cli):
    why = sim.bias(rules="casino", set="replace=true")
    assert why.causes[0]["dealer_peeks"] > 0 < why.edge_without[0]["dealer_peeks"] - why.dealer_edge[0]
    said = " ".join(cli("bias --rules casino --set replace=true").out.split())
    assert "from the peek" not in said
    assert "in this game it helps the player" in said
    axes = sim.plot(why).axes[0]
    colours = dict(zip(why.causes[0], (bar.get_facecolor() for bar in axes.patches[1:]), strict=False))
    assert colours["dealer_peeks"] not in (colours["double_bust"], colours["natural_pays"])
