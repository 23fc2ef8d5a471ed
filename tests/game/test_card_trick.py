"""One rule in the state machine, and every way of playing agrees on it."""

import pytest

import sim

TRICK = {"card_trick": 5}


def test_the_edge_is_the_same_whatever_else_the_strategy_names():
    edges = sim.solve(
        [lambda total: total < 17, lambda total, hits: total < 17], "lab", set=TRICK
    ).dealer_edge
    assert edges[0] == pytest.approx(edges[1], abs=1e-14)
    assert edges[0] < -0.05  # it is +6.72% without the trick


def test_the_dealt_edge_fits():
    run = sim.simulate(rules="lab", set=TRICK, games="2M", seed=1).iloc[0]
    assert run.edge_low < run.exact_edge < run.edge_high


def test_a_person_wins_by_it(cli):
    played = cli("play --rules lab --set card_trick=5 --cards 1,2,9,9,3,4,5", typed="hit\n" * 3).out
    assert played.endswith("You made a 5-card trick. You win!\n")


def test_the_bias_gives_it_a_share():
    why = sim.bias(rules="lab", set=TRICK).iloc[0]
    assert why.causes["card_trick"] < -0.1
    assert why.edge_without["card_trick"] == pytest.approx(0.067194, abs=1e-6)
