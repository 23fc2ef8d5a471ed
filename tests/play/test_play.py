import itertools
import os
import sys

import pytest
from conftest import process, write
from scipy.stats import chisquare

import sim
from sim.cli.app import run_command

MENU = ["Please enter your choice:", "1) Hit", "2) Stand"]
HIT = [*MENU, "Hit! Dealer is giving the player a card...", "Player's hand:"]
START = [
    "Starting the game with the following deck:",
    "111122223333444455556666777788889999",
    "Dealer is now dealing cards...",
]
END = "Ending the game with the following deck:"
ASK = "Would you like to hit or stand?"


@pytest.fixture
def play(cli):
    def lines(options, answers):
        outcome = cli(f"play {options}", typed="".join(f"{answer}\n" for answer in answers.split("/")))
        assert outcome.status == 0, outcome.err
        return outcome.out.splitlines()

    return lines


def test_the_labs_first_sample(play):
    assert play("--cards 8,1,4,4,8,2,3,7", "1/2") == [
        *START, "Player's hand:", "81", "Dealer's hand:", "4?",
        *HIT, "818",
        *MENU, "Stand! Player's turn is now over. Player's hand sums to 17.",
        "Dealer is drawing cards...",
        "Dealer's hand:", "442", "Dealer's hand:", "4423", "Dealer's hand:", "44237",
        "Dealer scored more than player. Dealer wins!", END, "1112223334455556666777889999",
    ]  # fmt: skip


def test_the_labs_second_sample(play):
    assert play("--cards 1,6,8,5,8,6", "1/1") == [
        *START, "Player's hand:", "16", "Dealer's hand:", "8?",
        *HIT, "168", *HIT, "1686",
        "Player scored 21. Player wins!", END, "111222233334444555667777889999",
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("cards", "answers", "last_hand", "result"),
    [
        ("4,5,7,5,9,8", "1/1", "4598", "Player scored over 21. Player lost!"),
        ("4,5,7,5,9,2,1", "1/1/1", "45921", "Player scored 21. Player wins!"),
        ("9,8,7,5,3,5", "2", "7535", "Dealer scored more than player. Dealer wins!"),
        ("9,8,7,5,3,3,5,6", "1/2", "75356", "Dealer scored over 21. Dealer lost!"),
        ("9,8,7,5,3,6", "2", "7536", "Dealer scored 21. Dealer wins!"),
        ("1,2,9,9,9", "2", "999", "Dealer scored over 21. Dealer lost!"),  # it must draw, though ahead
        ("9,8,7,5,5,9", "2", "7559", "Dealer scored over 21. Dealer lost!"),  # it draws again when level
        ("9,8,7,5,5 --dealer match", "2", "755", "Dealer stands on 17. Tie!"),
    ],
)
def test_the_labs_other_endings(cards, answers, last_hand, result, play):
    assert play(f"--cards {cards}", answers)[-4:-2] == [last_hand, result]


YOU, THEM, HITS, STANDS = (
    "Your cards are: ",
    "The dealer's cards are: ",
    "The dealer hits.",
    "The dealer stands.",
)
FOURTEEN = [f"{YOU}5 and 6", ASK, f"{YOU}5, 6, and 3", ASK]


@pytest.mark.parametrize(
    ("options", "answers", "lines"),
    [
        (
            "2,4,8,7 --dealer match", "stand",
            [f"{YOU}2 and 4", ASK, STANDS, f"{YOU}2 and 4", f"{THEM}8 and 7", "Dealer wins!"],
        ),
        (
            "3,7,8,3,4,2,4,3,3 --dealer stand-at-21", "hit/hit/stand",
            [f"{YOU}3 and 7", ASK, f"{YOU}3, 7, and 4", ASK, f"{YOU}3, 7, 4, and 2", ASK, HITS, HITS, HITS,
             f"{YOU}3, 7, 4, and 2", f"{THEM}8, 3, 4, 3, and 3", "Dealer wins!"],
        ),
        (
            "8,2,3,3,8,7 --dealer stand-at-13", "hit/stand",
            [f"{YOU}8 and 2", ASK, f"{YOU}8, 2, and 8", ASK, HITS, STANDS,
             f"{YOU}8, 2, and 8", f"{THEM}3, 3, and 7", "You win!"],
        ),
        (
            "5,6,2,6,3,2,4 --dealer match", "hit/stop",
            [*FOURTEEN, HITS, HITS, STANDS, f"{YOU}5, 6, and 3", f"{THEM}2, 6, 2, and 4", "Tie!"],
        ),
        (
            "5,6,8,8,3,10", "hit/pass",
            [*FOURTEEN, HITS, STANDS, f"{YOU}5, 6, and 3", f"{THEM}8, 8, and 10",
             "The dealer has bust!", "You win!"],
        ),
        ("5,6,8,8,3,10", "hit/hit", [*FOURTEEN, f"{YOU}5, 6, 3, and 10", "You have bust!", "Dealer wins!"]),
        ("11,11,11,11", "", [f"{YOU}11 and 11", "You have bust!", "Dealer wins!"]),
        (
            "10,11,11,11", "what/ S ",
            [f"{YOU}10 and 11", ASK, ASK, STANDS, f"{YOU}10 and 11", f"{THEM}11 and 11",
             "The dealer has bust!", "You win!"],
        ),
    ],
    ids=["1", "2", "3", "4", "5", "6", "the player's 22", "the dealer's 22"],
)  # fmt: skip
def test_the_exercises_samples(options, answers, lines, play):
    assert play(f"--rules exercise --cards {options}", answers) == ["Welcome to Blackjack!", *lines]


def test_other_rules_show_the_upcard_soft_totals_and_naturals(play):
    assert play("--rules gymnasium --set natural_pays=1.5 --cards A,K,A,5,5", "s")[1:] == [
        "Your cards: A and 10 (21, a natural)",
        "The dealer shows: A",
        ASK,
        "The dealer's cards: A and 5 (soft 16)",
        "The dealer hits: A, 5, and 5 (soft 21)",
        STANDS,
        "Your natural beats the dealer's 21. You win! A natural pays 1.5.",
    ]


@pytest.mark.parametrize("rules", ["lab", "exercise", "gymnasium", "casino"])
def test_nothing_hidden_shows_before_the_player_stands(rules, cli):
    first, second = (
        cli(f"play --rules {rules} --hint --cards 2,3,5,{hole},4", typed="h\n") for hole in (4, 9)
    )
    assert first.out == second.out
    assert first.out.count("Hint") == 2


def test_the_coach_gives_exact_chances_and_costs(play):
    lines = play("--rules exercise --hint --dealer stand-at-0 --cards 10,11,2,2,5", "hit")
    # Of the dealer's hundred openings, only the two that make 21 deny a standing player the win.
    assert "Hint: you win 0.00% by hitting and 98.00% by standing. Best: stand." in lines
    assert lines[-1] == "  Hitting on 21 cost 198.00%."


@pytest.mark.parametrize(
    ("rules", "dealer", "hands"),
    [("lab", "chase", 12000), ("lab", "optimal", 500), ("exercise", "random", 12000)],
)
def test_many_hands_agree_with_the_solver(rules, dealer, hands, monkeypatch, capsys):
    class Player:
        """Reads the table, as a person would, and stands at 17."""

        def readline(self):
            lines = capsys.readouterr().out.splitlines()
            if rules == "lab":
                shown = [cards for title, cards in itertools.pairwise(lines) if title == "Player's hand:"]
                total = sum(map(int, shown[-1]))
            else:
                total = sum(int(word) for word in lines[-2].replace(",", "").split() if word.isdigit())
            return "h\n" if total < 17 else "s\n"

    monkeypatch.setattr(sys, "stdin", Player())
    assert run_command(f"play --rules {rules} --dealer {dealer} --hands {hands} --seed 1".split()) == 0
    score = [int(word) for word in capsys.readouterr().out.splitlines()[-1].split() if word.isdigit()]
    odds = sim.solve(rules=rules, dealer=dealer).iloc[0]
    seen = [
        (count, hands * rate) for count, rate in zip(score, odds[["win", "tie", "loss"]], strict=True) if rate
    ]
    assert chisquare(*zip(*seen, strict=True)).pvalue > 0.001


def test_seeds_deal_what_they_always_have(play):
    assert play("--dealer random --seed 7 --hands 20", "/".join("hs" * 40))[-2:] == [
        "1111222233334444555566667888999",
        "Score: 10 won, 2 tied, 8 lost; net +2.",
    ]


def test_a_seed_repeats_the_deal_and_a_short_stack_goes_on_at_random(play):
    deals = [play(f"--seed {seed} --cards 9,9", "2") for seed in (1, 1, 2)]
    assert deals[0] == deals[1] != deals[2]
    assert [deal[4] for deal in deals] == ["99"] * 3


@pytest.mark.parametrize(
    ("cards", "cause"), [("10", "has no 10"), ("1,1,1,1,1", "only 4"), ("x", "not a card")]
)
def test_a_card_that_the_deck_lacks_is_refused(cards, cause, cli):
    assert cause in cli("play --cards", cards).refusal()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--set cards=1..3 --set copies=2", "could run out"),
        (
            "--rules casino --set cards=2,2,3,3 --set copies=3 --set target=6 --dealer stand-at-5",
            "could run out",
        ),
        ("--rules casino --dealer chase", "split_hands=1"),
        ("--rules casino --dealer optimal", "split_hands=1"),
        ("--dealer optimal --set target=120 --set copies=20", "too large"),
        ("--dealer rare.py", "ZeroDivisionError"),
    ],
)
def test_a_game_that_could_fail_is_refused_before_the_deal(options, cause, cli):
    write("rare.py", "def dealer(total):\n    return 1 / (total - 3) > 0.07\n")
    assert cause in cli(f"play {options}").refusal()


def test_what_a_dealer_prints_stays_out_of_the_game(play):
    write("loud.py", "def dealer(total):\n    print('hm')\n    return total < 17\n")
    game = "--rules exercise --hint --seed 1"
    assert play(f"{game} --dealer loud.py", "s") == play(game, "s")


def test_the_coach_solves_a_hand_of_a_game_too_large_to_solve_whole(play):
    # No digit busts 18, and the dealer chases any total, so standing can never win.
    assert "and 0.00% by standing. Best: hit." in play("--hint --set target=45 --cards 9,9,9,9", "")[3]


def test_the_optimal_dealer_draws_on_a_losing_20(play):
    lines = play("--rules gymnasium --dealer optimal --cards 10,5,10,10,6,A", "h/s")
    assert lines[-3:] == [
        "The dealer hits: 10, 10, and A (21)",
        STANDS,
        "You have 21 and the dealer has 21. Tie!",
    ]


def test_city(cli):
    skyline = ["        *", "        *", "  *    **", " **    **", " **  * **", "**** * **", "**** ****"]
    assert cli("city 245203157").out.splitlines() == ["City blueprint:", *skyline]
    assert cli("city", typed="102\n").out == "Please enter city plan string: \nCity blueprint:\n  *\n* *\n"
    assert cli("city 000").out == "City blueprint:\n"
    assert "digits" in cli("city 12a").refusal()


@pytest.mark.parametrize(
    "line", ["play", "play --rules exercise", "play --rules casino", "city 12", "--help"]
)
def test_quick_commands_load_no_heavy_library(line):
    outcome = process(line, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    loaded = {entry.split("|")[-1].strip() for entry in outcome.err.splitlines()}
    assert outcome.status == 0
    assert "typer" in loaded
    assert not loaded & {"numba", "numpy", "pandas", "matplotlib"}


def test_a_hint_gives_values_where_the_best_move_wins_less_often(cli):
    rules = "--rules gymnasium --set card_trick=5 --set card_trick_pays=3"
    hint = cli(f"play {rules} --hint --cards 2,3,6,9,4,8", typed="h\nh\n").out.split("Hint: ")[-1]
    assert hint.startswith("on average, hit")
    assert "Best: hit." in hint
