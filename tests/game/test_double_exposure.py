"""A game that only `sim/game/` knows about, played in every way that there is."""

import numpy as np
import pytest
from test_every_key import mean_return

import sim
from sim.inputs.rule_files import preset

GAME, ENDLESS = "double-exposure", {"replace": True}
# From a separate solver, which plays the game directly.
EDGE, EDGE_WITHOUT_SPLITS = 0.008356754882, 0.020430204516


@pytest.mark.parametrize("strategy", ["optimal", "basic"])
def test_the_exact_edge_and_the_dealt_one(strategy):
    runs = sim.simulate(strategy, GAME, set=ENDLESS | {"split_hands": [2, 1]}, games="10M", seed=1)
    assert list(runs.exact_edge) == pytest.approx([EDGE, EDGE_WITHOUT_SPLITS], abs=1e-11)
    assert (abs(runs.dealer_edge - runs.exact_edge) < 2 * (runs.edge_high - runs.dealer_edge)).all()


def test_a_shoe_deals_about_the_published_edge():
    run = sim.simulate("basic", GAME, set="penetration=0.5", games="20M", seed=1).iloc[0]
    assert run.fresh_edge == pytest.approx(0.007, abs=1e-3)
    assert run.dealer_edge == pytest.approx(run.fresh_edge, abs=1e-3)


@pytest.mark.parametrize("form", ["csv", "json"])
def test_the_chart_goes_by_the_dealers_total_and_loads_back(form, cli):
    chart = sim.chart("basic", GAME, set=ENDLESS)
    assert list(chart) == [
        *(f"hard {each}" for each in range(4, 21)),
        *(f"soft {each}" for each in range(12, 21)),
    ]
    assert (chart.loc["hard 19", "hard 20"], chart.loc["pair 10", "hard 16"]) == ("H", "P")
    cli(f"chart --rules {GAME} --set replace=true --out saved.{form}")
    assert sim.solve(f"saved.{form}", GAME, set=ENDLESS).dealer_edge[0] == pytest.approx(EDGE, abs=1e-11)


def test_the_q_table_plays_perfectly_and_so_does_an_agent_that_follows_it():
    rules = sim.Rules(**{key: getattr(preset(GAME), key) for key in sim.game.rules.KEYS} | ENDLESS)
    q = sim.q_table(rules=rules)
    assert q[19, 20, 0, 0, :2] == pytest.approx(
        [-1, 2 * (1 / 13 + 1 / 13**2) - 1], abs=1e-12
    )  # a 2, or two aces
    assert sim.solve(q, rules).dealer_edge[0] == pytest.approx(EDGE, abs=1e-4)
    returns = mean_return(rules, "optimal", steps=600)
    assert abs(returns.mean() + EDGE) < 4 * returns.std() / np.sqrt(len(returns))


def test_a_person_sees_both_cards_and_is_coached_by_them(cli):
    played = cli(f"play --rules {GAME} --hint --cards 10,9,10,10,2", typed="hit\n").out
    assert "The dealer shows: 10 and 10 (20)\n" in played
    assert "stand -1.000. Best: hit." in played
    assert "Your natural wins at once. You win!" in cli(f"play --rules {GAME} --cards A,10,A,10").out


def test_a_function_of_one_upcard_is_refused():
    with pytest.raises(sim.InputError, match="look at dealer_total and dealer_soft"):
        sim.solve(lambda total, upcard=None: total < 17, GAME)


def test_the_last_observation_still_shows_the_dealers_opening_hand():
    environments = sim.env(GAME, 2000, set=ENDLESS | {"split_hands": 1})
    first, _ = environments.reset(seed=1)
    last, _, is_over, _, _ = environments.step(np.zeros(2000, int))
    assert is_over.all()
    assert np.array_equal(first[:4], last[:4])
