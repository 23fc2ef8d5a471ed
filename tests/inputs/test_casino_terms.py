"""A casino's own term for a rule is refused with the setting that says the same."""

import pytest
from conftest import write

import sim
from sim.game.rules import KEY_FOR_TERM
from sim.inputs.rule_files import load_rules


@pytest.mark.parametrize(
    ("theirs", "ours"),
    [
        ("decks=8", "copies=8"),
        ("Decks=1,2,6", "copies=1,2,6"),
        ("H17", "dealer=hit-soft-17"),
        ("h17=no", "dealer=stand-at-17"),
        ("s17=true", "dealer=stand-at-17"),
        ("hit-soft-17=Yes", "dealer=hit-soft-17"),
        ("DAS=false", "double_after_split=false"),
        ("ndas=true", "double_after_split=false"),
        ("LS=true", "surrender=late"),
        ("es=true", "surrender=early"),
        ("rsa=1", "resplit_aces=true"),
        ("ENHC=true", "dealer_peeks=false"),
        ("bj_pays=6:5", "natural_pays=1.2"),
        ("pen=75", "penetration=0.75"),
        ("pen=80%", "penetration=0.8"),
        ("max_splits=3", "split_hands=4"),
        ("max_hands=3", "split_hands=3"),
        ("double_on=9-11", "double=9-11"),
    ],
)
def test_a_setting(theirs, ours, cli):
    assert cli(f"solve --rules casino --set {theirs}").refusal().endswith(f"; use {ours}.")


@pytest.mark.parametrize("theirs", ["pen=4.5", "cut_card=78", "decks=many", "h17=sometimes", "resplit=3"])
def test_an_unclear_value_gets_no_guess(theirs, cli):
    assert ", which takes " in cli(f"solve --rules casino --set {theirs}").refusal()


@pytest.mark.parametrize("term", KEY_FOR_TERM)
def test_every_term_names_its_key(term):
    with pytest.raises(sim.InputError, match=f"use '?{KEY_FOR_TERM[term]}"):
        sim.solve(rules="casino", set={term.upper(): True})


def test_six_decks_are_more_copies_of_a_single_suit(cli):
    said = cli("solve --rules gymnasium --set decks=6").refusal()
    assert said.endswith("use copies=24 (one copy in gymnasium is 13 cards) and replace=false.")
    write("own.toml", 'cards = "1..9x2,10x8"\nreplace = false\ndecks = 6')
    assert (
        cli("solve --rules own.toml")
        .refusal()
        .endswith("use copies = 12 (one copy in this file is 26 cards).")
    )


def test_a_file_hears_of_all_its_terms_at_once_and_the_advice_loads(cli):
    write("sign.toml", "Decks: 2\nH17 = true\nDAS = false\nLS = true\npen = 0.65")
    advice = cli("solve --rules sign.toml").refusal().partition("; use ")[2].removesuffix(".")
    rules = load_rules(write("mended.toml", advice.replace(", and ", "\n").replace(", ", "\n")))
    assert (rules.deck.size, rules.dealer, rules.double_after_split) == (104, "hit-soft-17", False)
    assert (rules.surrender, rules.penetration) == ("late", 0.65)
