"""Stacked games with every move. Values are from Eric Farmer's analyser, for six decks."""

import re

import pytest

from sim.analyses import hand
from sim.errors import TooLargeError


@pytest.fixture
def play(cli):
    def lines(options, answers):
        outcome = cli(
            f"play --rules casino {options}", typed="".join(f"{answer}\n" for answer in answers.split("/"))
        )
        assert outcome.status == 0, outcome.err
        return outcome.out.splitlines()

    return lines


def test_a_split_with_both_hands_doubled(play):
    assert play("--cards 4,4,5,10,7,6,5,4,3", "split/double/d")[1:] == [
        "Your cards: 4 and 4 (8)",
        "The dealer shows: 5",
        "Would you like to hit, stand, double, or split?",
        "You split, and have 2 hands.",
        "Hand 1 of 2: 4 and 7 (11)",
        "Would you like to hit, stand, or double?",
        "Hand 1 of 2: 4, 7, and 6 (17, doubled)",
        "Hand 2 of 2: 4 and 5 (9)",
        "Would you like to hit, stand, or double?",
        "Hand 2 of 2: 4, 5, and 4 (13, doubled)",
        "The dealer's cards: 5 and 10 (15)",
        "The dealer hits: 5, 10, and 3 (18)",
        "The dealer stands.",
        "Hand 1: You have 17 and the dealer has 18. Dealer wins! That costs 2.",
        "Hand 2: You have 13 and the dealer has 18. Dealer wins! That costs 2.",
        "Net result: -4.",
    ]


LATE, EARLY = "--set surrender=late", "--set surrender=early"


@pytest.mark.parametrize(
    ("options", "answers", "line", "net"),
    [
        ("9,9,10,9,5,10,10", "p/h/s", "Hand 2: You have 19 and the dealer has 19. Tie!", -1),
        ("A,A,10,9,10,5", "p", "Hand 2 of 2: A and 5 (soft 16)", 0),
        ("A,A,10,9,10,9", "p", "Hand 1: You have 21 and the dealer has 19. You win!", 2),
        ("10,9,A,10", "yes", "Insurance pays 1.", 0),
        ("10,9,A,10", "no", "The dealer peeks: A and 10 (21, a natural)", -1),
        ("10,9,A,7", "hit/Y/s", "Insurance costs 0.5.", 0.5),
        ("A,10,A,10", "y", "Net result: +1.", 1),
        ("A,10,A,5", "y", "Net result: +1.", 1),
        ("A,10,9,5", "", "The dealer's cards: 9 and 5 (14)", 1.5),
        ("10,6,9,5,10", "h", "The dealer's cards: 9 and 5 (14)", -1),
        (f"10,6,10,5 {LATE}", "surrender", "You have surrendered. Dealer wins! That costs 0.5.", -0.5),
        (f"10,6,10,A {LATE}", "surrender", "The dealer peeks: 10 and A (21, a natural)", -1),
        (f"10,6,10,A {LATE} --set dealer_peeks=false", "r", "You have surrendered. Dealer wins!", -1),
        (f"10,6,10,A {EARLY}", "r", "The dealer's cards: 10 and A (21, a natural)", -0.5),
        (f"8,8,10,A {EARLY}", "p", "You have 16 and the dealer has 21. Dealer wins!", -1),
        ("6,5,10,A,9 --set dealer_peeks=false", "d", "Your cards: 6, 5, and 9 (20, doubled)", -2),
    ],
)  # fmt: skip
def test_stacked_games_and_their_scores(options, answers, line, net, play):
    lines = play(f"--hands 1 --cards {options}", answers)
    assert line in lines
    assert lines[-1] == f"Score: {net > 0:d} won, {net == 0:d} tied, {net < 0:d} lost; net {net:+g}."


@pytest.mark.parametrize(
    ("options", "answers", "reason", "allowed"),
    [
        ("6,6,5,10,A", "h/split", "that takes just two equal cards", "hit or stand"),
        ("2,3,5,10,4", "h/double", "only a hand of two cards may double", "hit or stand"),
        (
            "A,8,5,10 --set double=9-11",
            "d",
            "the player may double only on a total of 9 to 11",
            "hit or stand",
        ),
        ("8,8,5,10,3 --set double_after_split=false", "p/d", "a split hand may not double", "hit or stand"),
        ("8,8,5,10,8,8,8", "p/p/p/p", "may split a pair into at most 4 hands", "hit, stand, or double"),
        ("A,A,5,10,A --set resplit_aces=true", "p/h", "split aces get only one card each", "stand or split"),
        ("A,A,5,10,A --set hit_split_aces=true", "p/p", "may not split again", "hit, stand, or double"),
        (f"8,8,5,10,3 {LATE}", "p/r", "that must be your first move", "hit, stand, or double"),
        ("10,6,5,10", "r", "no surrendering in this game", "hit, stand, or double"),
    ],
)
def test_a_forbidden_move_gets_a_reason_and_the_question_again(options, answers, reason, allowed, play):
    question, refusal, again = play(f"--cards {options}", answers)[-3:]
    assert refusal.endswith(f"{reason}.")
    assert question == again == f"Would you like to {allowed}?"


def test_the_coach_values_each_move_and_reviews_the_cost(play):
    lines = play("--hint --cards 8,8,10,10", "s")
    assert (
        lines[3]
        == "Hint: on average, hit -0.535, stand -0.537, double -1.071, and split -0.475. Best: split."
    )
    assert lines[-1] == "  Standing on 16 cost 6.20%."


def test_the_coach_values_insurance_from_the_cards_seen(play):
    # 94 of the 309 unseen cards are tens.
    lines = play("--hint --cards 10,10,A,9", "y/s")
    assert lines[3] == "Hint: insurance wins 30.42% of the time, and on average -0.044. Best: no."
    assert lines[-1] == "  Insurance cost 4.37%."
    lines = play("--hint --set cards=1,9,10,10 --set replace=true --cards 10,10,A,10", "n")
    assert lines[3] == "Hint: insurance wins 50.00% of the time, and on average +0.250. Best: yes."
    assert lines[-1] == "  Declining insurance cost 25.00%."


def test_the_coach_counts_the_cards_of_other_split_hands(play):
    hints = [
        [line for line in play(f"--hint --cards 8,8,10,10,{other},8", "p/s") if "Hint" in line][-1]
        for other in (4, 10)
    ]
    assert hints[0] != hints[1]


@pytest.mark.parametrize("double", ["any", "none"])
def test_the_coach_values_split_aces_that_may_only_stand_or_split_again(double, play):
    lines = play(f"--hint --set resplit_aces=true --set double={double} --cards A,A,6,10,A", "p")
    assert re.fullmatch(r"Hint: on average, stand -0\.14\d and split \+0\.\d+\. Best: split\.", lines[-2])


def test_play_goes_on_where_the_coach_has_no_hint(play, monkeypatch):
    def too_large(*_):
        raise TooLargeError

    monkeypatch.setattr(hand, "decisions_of", too_large)
    lines = play("--hint --cards 10,10,10,9", "s")
    assert lines[3].startswith("No hint yet")
    assert lines[-1].endswith("leaving out 1 choice with no hint.")
