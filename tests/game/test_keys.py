from contextlib import suppress
from dataclasses import replace

import pytest

import sim
from sim.game.rules import KEYS
from sim.game.variants import in_words, nearby_values, switched_off_by
from sim.inputs.rule_files import PRESETS, preset


@pytest.mark.parametrize(
    ("key", "typed", "meant"),
    [
        ("natural_pays", "3:2", 1.5),
        ("natural_pays", "6/5", 1.2),
        ("double", "9..11", "9-11"),
        ("double", "10 to 11", "10-11"),
    ],
)
def test_values_as_players_write_them(key, typed, meant):
    assert list(sim.solve("stand-at-17", "gymnasium", set=f"{key}={typed}")[f"rule_{key}"]) == [meant]


def test_the_new_moves_need_two_opening_cards(cli):
    assert "opening_cards=2" in cli("solve --rules exercise --set double=any --set opening_cards=1").refusal()


@pytest.mark.parametrize("name", PRESETS)
def test_every_key_and_nearby_value_has_words(name):
    rules = preset(name)
    for key in KEYS:
        others = [value for value in nearby_values(rules, key) if key not in ("cards", "opening_cards")]
        said = [in_words(rules, key)]
        for value in others:
            with suppress(sim.InputError):  # it contradicts another key
                said.append(in_words(replace(rules, **{key: value}), key))
        assert len(set(said)) == len(said), key


@pytest.mark.parametrize(
    ("game", "key", "value", "words"),
    [
        ("casino", "double", "10-11", "the player may double only on a total of 10 to 11"),
        ("casino", "split_hands", 3, "the player may split a pair into at most 3 hands"),
        ("casino", "natural_priority", "dealer", "only the dealer's natural beats any other 21"),
        ("casino", "natural_pays", 1.2, "a natural pays 1.2 to 1"),
        ("casino", "penetration", 0.75, "75% of the deck is dealt before a shuffle"),
        ("casino", "ace_bonus", 10, "a 1 is an ace, which counts as 1 or 11"),
        ("pontoon", "double", "any", "the player may double on any total"),
        ("pontoon", "double_up_to", 3, "only a hand of up to 3 cards may double"),
        ("lab", "cards", (1, 2, 3, 4, 4), "the cards are 1 to 3 and 4 (2 of them)"),
    ],
)
def test_a_rule_reads_truly_as_a_change(game, key, value, words):
    assert in_words(replace(preset(game), **{key: value}), key) == words


@pytest.mark.parametrize(
    ("game", "setting", "other"),
    [
        ("gymnasium", "copies=1,6", "replace=true"),
        ("lab", "resplit_aces=true", "split_hands=1"),
        ("exercise", "ace_bonus=10", "cards=2..11"),
        ("casino --set double=none", "double_after_split=true,false", "double=none"),
    ],
)
def test_a_setting_that_another_key_switches_off_is_refused(game, setting, other, cli):
    assert other in cli(f"solve --rules {game} --set {setting}").refusal()


def test_a_setting_that_counts_in_some_row_is_kept(cli):
    assert (
        len(cli("solve --rules gymnasium --set copies=4,6 --set replace=true,false --format json").rows) == 4
    )


@pytest.mark.parametrize("name", ["lab", "exercise", "gymnasium"])
def test_a_key_that_is_switched_off_really_has_no_effect(name):
    rules = preset(name)
    edge = sim.solve("optimal", rules).dealer_edge[0]
    for key in (key for key in KEYS if switched_off_by(rules, key)):
        value = getattr(rules, key)
        other = not value if isinstance(value, bool) else "both" if isinstance(value, str) else value + 1
        assert sim.solve("optimal", replace(rules, **{key: other})).dealer_edge[0] == pytest.approx(edge), key
