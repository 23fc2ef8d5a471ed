"""Games that designers ask for."""

import pytest

import sim


def test_a_hundred_card_values():
    rules = sim.Rules(cards=range(1, 101), target=100, opening_cards=0, dealer="chase")
    run = sim.simulate("stand-at-58", rules, games="1M", seed=1).iloc[0]
    assert run.exact_win == pytest.approx(0.431221, abs=5e-7)
    assert run.win == pytest.approx(run.exact_win, abs=0.002)


def test_the_most_card_values_with_a_coin():
    rules = sim.Rules(cards=range(1, 128), target=130, opening_cards=0)
    run = sim.simulate("random", rules, games="1M", seed=1).iloc[0]
    assert run.win == pytest.approx(run.exact_win, abs=0.002)


@pytest.mark.parametrize(
    ("setting", "said"),
    [
        ("cards=0.5,1,2", "double every value"),
        ("charlie=5", "card_trick=5"),
        ("colour=red", "sim list"),
        ("dealer_pushes_on=17", "22 or more"),
        ("player_must_reach=22", "21 or less"),
        ("card_trick_pays=2", "card_trick=0"),
    ],
)
def test_what_cant_be_meant_is_refused_with_its_mend(setting, said, cli):
    assert said in cli(f"solve --set {setting}").refusal()


def test_a_dealer_who_can_never_stand_is_remarked_on(cli):
    notes = cli("solve --rules exercise --set target=15").err
    assert all(f"the {seat}'s strategy stand-at-17 can never stand" in notes for seat in ("player", "dealer"))
    assert "never stand" not in cli("solve --rules exercise --set target=17").err


def test_a_player_who_would_stand_too_soon_draws():
    forced = sim.solve("stand-at-12", "gymnasium", set="player_must_reach=15")
    assert forced.dealer_edge[0] == pytest.approx(sim.solve("stand-at-15", "gymnasium").dealer_edge[0])
    hand = sim.hand("5,6", 6, "casino", set="player_must_reach=15").iloc[0]
    assert (hand.stand_value, hand.best) == (None, "double")


def test_a_sweep_names_its_extremes_and_its_fairest_row(cli):
    said = " ".join(cli("solve --rules exercise --set target=21..25 --set ties=push,player").out.split())
    assert "does worst with target=21, ties=push:" in said
    assert "is fairest with target=21, ties=player" in said


def test_two_keys_make_a_heat_map_of_a_usual_size():
    figure = sim.plot(
        sim.solve(rules="exercise", set={"target": range(17, 37), "ties": ["push", "dealer", "player"]})
    )
    assert figure.axes[0].images[0].get_array().shape == (20, 3)
    assert figure.get_figheight() < 9
