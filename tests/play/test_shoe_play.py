"""A person plays on through a shoe."""

import re

import pytest

SMALL = "play --rules lab --set penetration=0.25 --seed 1"


def test_cards_stay_out_until_the_cut_card(cli):
    out = cli(f"{SMALL} --hands 3 --cards 9,9,9,9,8,8,8,7,7,7,9,9,9,9,8", typed="s\n" * 3).out
    games = out.split("\n\n")
    assert ["shuffles" in game for game in games] == [False, False, True]
    assert "no 9 left" in cli(f"{SMALL} --hands 2 --cards 9,9,9,9,8,9", typed="s\n" * 3).err


def test_the_count_includes_each_hole_card_and_calls_the_index(cli):
    out = cli(
        "play --count hi-lo-18 --hands 2 --cards 2,3,4,5,6,10,10,10,6,10,7,10", typed="h\nh\nh\ns\n"
    ).out
    counts = re.findall(r"running count (\S+),", out)
    assert counts == ["0", "+3", "+4", "+3", "+2"]
    assert "Index play: stand from 0, so stand." in out


def test_insurance_goes_by_its_index(cli):
    out = cli("play --count hi-lo-18 --hint --cards 10,9,A,5", typed="no\ns\n").out
    assert (
        "Count: running count -2, true count -1.\nIndex play: insure from +3, so do not insure.\nHint" in out
    )


def test_a_shoe_that_runs_dry_is_finished_from_a_fresh_one(cli):
    played = cli(
        "play --rules lab --set penetration=0.99 --count best --hint --hands 25 --seed 1", typed="s\n" * 25
    )
    assert (played.status, played.out.count("Score:")) == (0, 25)
    assert "shuffles" in played.out


@pytest.mark.parametrize(
    ("settings", "cards", "call"),
    [
        ("--set surrender=late", "10,6,10,7", "stand from 0, so surrender."),
        (
            "--set surrender=late --hands 2",
            "2,3,4,5,6,10,10,10,6,10,7",
            "but basic strategy's surrender comes first, so surrender.",
        ),
        ("", "10,6,10,7", "stand from 0, so hit."),
        ("--hands 2", "2,3,4,5,6,10,10,8,8,10,7", "but basic strategy's split comes first, so split."),
        ("", "6,5,A,7", "double from +1, so hit."),
    ],
)
def test_the_move_that_is_called_is_the_one_that_run_makes(settings, cards, call, cli):
    typed = "h\nh\nh\n" if "--hands" in settings else "no\n"
    assert call in cli(f"play --count hi-lo-18 {settings} --cards {cards}", typed=typed).out
