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
    assert played.endswith("Your 5-card trick wins at once. You win!\n")


def test_the_bias_gives_it_a_share():
    why = sim.bias(rules="lab", set=TRICK).iloc[0]
    assert why.causes["card_trick"] < -0.1
    assert why.edge_without["card_trick"] == pytest.approx(0.067194, abs=1e-6)


def test_perfect_play_is_dealt_as_it_is_solved_when_cards_go_back():
    optimal, basic = sim.simulate(
        ["optimal", "basic"], "casino", set=TRICK | {"replace": True}, games="10M", seed=1
    ).itertuples()
    assert optimal.exact_edge == pytest.approx(-0.0107, abs=5e-5)
    assert basic.exact_edge == pytest.approx(optimal.exact_edge, abs=1e-12)
    assert optimal.edge_low < optimal.exact_edge < optimal.edge_high


def test_basic_finds_what_the_trick_is_worth_on_eight_decks():
    without, with_it = sim.solve("basic", "casino", set={"copies": 8, "card_trick": [0, 5]}).dealer_edge
    assert without - with_it == pytest.approx(0.0152, abs=1e-4)


def test_the_chart_has_a_row_wherever_the_number_of_cards_changes_the_move():
    chart = sim.chart("basic", "gymnasium", set=TRICK)
    assert (chart.loc["hard 15", "6"], chart.loc["hard 15 with 4 cards", "6"]) == ("S", "H")
    assert not [hand for hand in chart.index if hand.startswith("hard 10 with")]


def test_an_agent_observes_the_number_of_cards():
    environment = sim.env("gymnasium", set=TRICK)
    (*_, cards), _ = environment.reset(seed=1)
    assert (cards, environment.step(1)[0][-1]) == (2, 3)
    q = sim.q_table(rules="gymnasium", set=TRICK)
    assert q[11, 6, 0, 4, 1] == pytest.approx(1)  # no fifth card can bust it
