"""Special hands and wider doubling, in Pontoon and in the manual's rule files."""

import re
from dataclasses import replace

import pytest
from conftest import ROOT, write
from hypothesis import given, settings
from small_games import CASINO_KEYS, with_target

import sim
from sim.analyses.chart import chart_of
from sim.inputs.rule_files import load_rules, preset
from sim.planning.request import Request

ENDLESS = {"replace": True}


@pytest.fixture
def spanish():
    page = (ROOT / "docs" / "variants.md").read_text("utf-8")
    write("spanish-21.toml", re.search(r"# spanish-21.toml\n(.*?)```", page, re.DOTALL)[1])
    return "spanish-21.toml"


@pytest.mark.parametrize(
    ("game", "hands", "edge"),
    [
        ("pontoon", 3, 0.002937439806),
        ("pontoon", 1, 0.007401807602),
        ("spanish-21.toml", 4, 0.004605311417),
        ("spanish-21.toml", 2, 0.005907906654),
    ],
)
def test_the_edges_of_a_separate_solver(game, hands, edge, spanish):
    edges = sim.solve(["optimal", "basic"], game, set=ENDLESS | {"split_hands": hands}).dealer_edge
    assert list(edges) == pytest.approx([edge] * 2, abs=1e-11)


@pytest.mark.parametrize("game", ["pontoon", "spanish-21.toml"])
@pytest.mark.parametrize("form", ["csv", "json"])
def test_a_chart_loads_back(game, form, spanish, cli):
    cli(f"chart --rules {game} --set replace=true --out chart.{form}")
    basic, loaded = sim.solve(["basic", f"chart.{form}"], game, set=ENDLESS).dealer_edge
    assert loaded == pytest.approx(basic, abs=1e-12)


@pytest.mark.parametrize("game", ["pontoon", "spanish-21.toml"])
def test_the_q_table_plays_perfectly(game, spanish):
    rules = replace(load_rules(game), replace=True, copies=1)
    best, by_table = sim.solve(["optimal", sim.q_table(rules=rules)], rules).dealer_edge
    assert by_table == pytest.approx(best, abs=1e-12)


@settings(max_examples=60)
@given(CASINO_KEYS)
def test_when_cards_go_back_a_chart_is_perfect_play(keys):
    rules = sim.Rules(**with_target(keys | ENDLESS, keys["target"]), dealer=f"stand-at-{keys['target'] - 1}")
    chart = chart_of(Request("basic", rules).single())
    best = sim.solve("optimal", rules).dealer_edge[0]
    assert chart.exact.dealer_edge == pytest.approx(best, abs=1e-11)
    if rows := chart.chart_rows():
        write("chart.csv", "\n".join(",".join(row) for row in [rows[0], *map(dict.values, rows)]))
        assert sim.solve("chart.csv", rules).dealer_edge[0] == pytest.approx(best, abs=1e-11)


@pytest.mark.parametrize(
    ("keys", "entry"),
    [
        ({"card_trick": 5, "card_trick_pays": 2}, {"size": 5, "pays": 2, "wins_at_once": True}),
        ({"natural_pays": 2}, {"cards": "A,10", "pays": "2:1"}),
        ({"player_natural_wins": True}, {"size": 2, "total": 21, "wins_at_once": True}),
    ],
)
def test_the_keys_for_naturals_and_the_trick_are_special_hands(keys, entry):
    by_keys, by_entry = (
        sim.solve("optimal", "gymnasium", set=each).dealer_edge[0]
        for each in (keys, {"special_hands": [entry]})
    )
    assert by_entry == pytest.approx(by_keys, abs=1e-14)


@pytest.mark.parametrize(
    ("entry", "said"),
    [
        ("{size=5}", "number 1 changes nothing"),
        ("{name='charlie',pays=2}", "'charlie' doesn't say which hands"),
        ("{size=5,pay=2}", "did you mean 'pays'"),
        ("{size=5,pays=2,target=20}", "put rules above"),
        ("{size='5+',pays=2}", "or_more = true"),
        ("{size=5,pays=0}", "pays = 0"),
        ("{size=5,rank=1,seat='bank'}", "player, dealer or both"),
        ("{size=5,pays=2,seat='dealer'}", "isn't paid"),
        ("{cards=[7,7],size=2,pays=2}", "leave out its size"),
        ("{cards=[11,10],pays=2}", "the deck has no 11"),
        ("{cards=[9,9,9],pays=2}", "is bust"),
        ("{total=22,pays=2}", "'22' can never apply"),
        ("{size=2,total=3,pays=2}", "'3 of 2 cards' can never apply"),
        ("{size=5,stands=true},{size=6,pays=2}", "'hand of 6 cards' can never apply"),
        (
            "{total=21,pays=3},{cards='7-7-7',pays=2}",
            "'7-7-7' can never apply, as its hands get as much from '21'",
        ),
        ("{size=5,pays=2},{size=5,pays=2}", "can never apply"),
        ("5", "must be none, or a list"),
    ],
)
def test_a_bad_entry_is_refused_by_name(entry, said, cli):
    assert said in cli("solve --rules casino --set", f"special_hands=[{entry}]").refusal()


def test_a_key_that_a_special_hand_overrules_is_refused(cli):
    assert "no effect" in cli("solve --rules pontoon --set natural_pays=3:2").refusal()


def test_tables_in_a_rule_file_and_the_file_that_balance_writes(cli):
    write("mine.toml", 'cards = [3, 7]\n[[special_hands]]\nname = "Five Up"\nsize = 5\npays = "4:1"\n')
    best = cli("balance --rules mine.toml --out fair.toml --format json").rows[0]
    assert load_rules("fair.toml").special_hands[0].name == "five up"
    assert sim.solve("optimal", "fair.toml").dealer_edge[0] == pytest.approx(best["dealer_edge"])


def test_a_row_names_special_hands_as_set_takes_them():
    typed = sim.solve("stand-at-17", "gymnasium", set={"special_hands": preset("pontoon").special_hands})
    again = sim.solve("stand-at-17", "gymnasium", set=f"special_hands={typed.rule_special_hands[0]}")
    assert again.dealer_edge[0] == typed.dealer_edge[0]


@pytest.mark.parametrize(
    ("cards", "moves", "said"),
    [
        (
            "2,3,10,10,2,4,3",
            "double hit",
            "Your five-card trick beats the dealer's 20. You win! Your five-card trick pays 4.",
        ),
        ("10,10,2,2,2,3,4", "stand", "The dealer's five-card trick beats your 20. Dealer wins!"),
        ("A,10,A,10", "", "Dealer wins!"),
        ("A,10,2,3", "stand", "Your pontoon pays 2."),
        ("8,8,10,9,5,10", "hit double", "You have bust."),
    ],
)
def test_a_person_plays_pontoon(cards, moves, said, cli):
    assert (
        said
        in cli(
            f"play --rules pontoon --cards {cards}", typed="\n".join([*moves.split(), "hit", "stand\n"])
        ).out
    )


def test_a_doubled_hand_is_rescued_as_the_coach_advises(spanish, cli):
    played = cli(f"play --rules {spanish} --hint --cards 6,5,10,9,2", typed="double\nhit\nsurrender\n").out
    assert "Best: surrender." in played
    assert "You can't hit now: a doubled hand gets only one more card." in played
    assert "You have surrendered. Dealer wins!" in played
