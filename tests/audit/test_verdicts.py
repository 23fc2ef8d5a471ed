"""Each harmless habit passes, and each fault gets its own diagnosis and no other."""

import pytest
from in_process import games_of, mark_of, set_up

from sim.auditing import marking
from sim.auditing.breaches import BreachError
from sim.auditing.dealt import Dealt
from sim.auditing.fairness import fairness_of
from sim.auditing.phrases import Says, statements_in
from sim.auditing.transcripts import Line, Transcript, printed_lines
from sim.game.hands import hand_of
from sim.game.moves import HIT, STAND
from sim.inputs.rule_files import preset

HARMLESS = [
    "exercise",
    "exercise runs_on misspells no_colon full_stops label_twice hand_twice commas",
    "exercise spaces blind coin",
    "exercise no_comma one_flip own_words colours",
    "exercise brackets totals chats",
    "exercise ands sorts yes_no",
    "exercise names_card loops",
    "exercise hides_bust_card",
    "lab",
    "lab no_label repeats_drawing no_closing",
    "lab totals curly same_line bare_deck",
    "lab spaces swaps_menu",
    "lab bare_totals no_label own_prompt",
]


@pytest.mark.parametrize("program", HARMLESS)
def test_a_harmless_habit_passes(program):
    mark = mark_of(program, 50)
    assert (mark.faults, mark.error, mark.games) == ([], None, 50)
    assert (
        mark.wording
        or mark.left_out
        or program in ("lab", "exercise", "lab no_label repeats_drawing no_closing")
    )


@pytest.mark.parametrize(
    ("program", "games", "kind", "words"),
    [
        ("exercise two_results", 40, "two_results", '"You win!" and "Dealer wins!"'),
        ("exercise silent_tie chats", 80, "no_result", "it is a tie"),
        ("exercise from_1", 20, "wrong_card", "A card of 1 "),
        ("exercise to_12", 20, "wrong_card", "A card of 12 "),
        ("exercise to_10", 60, "missing_card", "No 11 ever came"),
        ("exercise rounds", 200, "uneven_cards", "not equally likely"),
        ("exercise reuses_card", 60, "repeated_card", "the player's draws"),
        ("exercise ignores_22", 150, "opening_bust", "asked again"),
        ("exercise 22_wins_first", 150, "opening_bust", "more than one result"),
        ("exercise ignores_dealers_22", 300, "opening_bust", "the dealer had bust with 22"),
        ("exercise 21_wins", 60, "wins_at_21", "won at once"),
        ("exercise 21_stands", 60, "not_asked", "had 21"),
        ("exercise 21_busts", 60, "false_bust", "only 21"),
        ("exercise asks_after_bust blind", 30, "asks_after_bust", "asked again"),
        ("exercise only_stand", 40, "ignores_answer", "which means stand"),
        ("exercise plays_on", 30, "dealer_plays_on", "after the player had bust"),
        ("exercise hits_when_bust coin", 60, "dealer_draws_on", "drew again"),
        ("exercise hides_dealer", 20, "hand_not_shown", "the dealer's cards"),
        ("exercise shows_dealer", 10, "shows_hidden_card", "shows none"),
        ("exercise ties_to_player", 80, "wrong_result", "it is a tie"),
        ("exercise mixed_ties", 120, "mixed_ties", "in other games"),
        ("exercise crashes_on_tie", 80, "crash", "NullPointerException, at Blackjack.java line 7"),
        ("lab two_results", 60, "two_results", "Dealer scored 21"),
        ("lab asks_after_bust", 20, "asks_after_bust", "asked again"),
        ("lab 21_goes_on", 60, "asks_after_21", "wins at once"),
        ("lab skips_draw no_label", 80, "dealer_skips_draw", "draw at least once"),
        ("lab skips_draw shows_at_end", 80, "dealer_skips_draw", "stood on two cards"),
        ("lab stops_level", 60, "dealer_stops_level", "level with the player"),
        ("lab stale", 40, "dealer_stops_early", "from before the last hit"),
        ("lab bad_sum", 10, "wrong_total", "total as"),
        ("lab shows_hole", 10, "shows_hidden_card", "only one"),
        ("lab three_each", 10, "wrong_deck", "before the game has 3"),
        ("lab removes_neighbour", 20, "wrong_deck", "wrong cards are taken out"),
        ("lab goes_back", 10, "cards_go_back", "after the game still holds"),
        ("lab any_value no_closing", 200, "cards_go_back", "back"),
    ],
)
def test_a_fault_gets_its_diagnosis_and_no_other(program, games, kind, words):
    mark = mark_of(program, games, seed=1)
    assert ([each.kind for each in mark.faults], mark.error) == ([kind], None)
    assert words in mark.faults[0].sentence


def test_a_fault_comes_with_its_count_and_its_shortest_game():
    games = games_of("exercise to_12", 40)
    showing = [str(each.transcript) for each in games if " 12" in str(each.transcript)]
    (fault,) = mark_of("exercise to_12", 40).faults
    assert fault.games == len(showing)
    assert fault.transcript in showing
    assert fault.transcript.count("\n") == min(each.count("\n") for each in showing)


def test_a_last_card_that_never_comes_is_first_a_doubt_and_then_a_fault():
    assignment, games = set_up("lab")[0], games_of("lab never_last", 600)
    assert not marking.fairness(assignment, games[:100]).breach
    assert marking.needs_more_games(assignment, games[:300])
    assert marking.fairness(assignment, games).breach.kind == "last_card_never_drawn"


def test_the_games_go_on_until_each_seat_has_opened_with_22():
    assignment, games = set_up("exercise")[0], games_of("exercise", 300, seed=1)
    assert not marking.needs_more_games(assignment, games)
    for seat in "player", "dealer":
        without = [each for each in games if getattr(each.replay.dealt, seat)[:2] != (11, 11)]
        assert marking.needs_more_games(assignment, without)


def test_a_deal_that_never_changes_is_a_fault_and_one_that_changes_each_second_is_not():
    rules = set_up("exercise")[0].rules
    one, other = Dealt((3, 4), (9, 9), False), Dealt((5, 4), (8, 9), False)
    assert fairness_of(rules, [one] * 100).breach.kind == "same_cards"
    assert not fairness_of(rules, [one] * 100 + [other] * 100).breach


def test_a_line_that_is_not_understood_is_reported_and_never_charged():
    mark = mark_of("exercise odd_tie", 80)
    assert (mark.faults, mark.unread) == ([], ["Gleichstand!"])
    assert '"Gleichstand!"' in mark.error
    assert mark.evidence.endswith("Gleichstand!")
    assert 0 < mark.games < 80


def test_either_reading_of_ties_passes_unless_one_is_set():
    assert [mark_of(each, 80).ties for each in ("exercise", "exercise ties_to_dealer")] == ["push", "dealer"]
    assert not mark_of("exercise ties_to_dealer", 80).faults
    assert mark_of("exercise ties_to_dealer", 80, settings="ties=push").faults[0].kind == "wrong_result"
    assert mark_of("exercise", 80, settings="ties=dealer").faults[0].kind == "wrong_result"


def test_wording_is_shown_beside_the_assignments():
    assert mark_of("exercise misspells spaces", 10).wording[:2] == [
        ("Welcome to Balckjack", "Welcome to Blackjack!"),
        ("Your cards are: 8 8", "Your cards are: 8 and 8"),
    ]
    assert not mark_of("exercise", 80).wording + mark_of("lab", 80).wording


@pytest.mark.parametrize("name", ["lab", "exercise"])
def test_every_line_of_sim_play_is_understood(name):
    assert Says.UNKNOWN not in {each.says for line in set_up(name)[0].lines for each in statements_in(line)}


@pytest.mark.parametrize(
    ("line", "meaning"),
    [
        ("The delaer wins!!!", "WINS dealer"),
        ("Player?s hand: 45", "HAND player"),
        ("You busted and lost.", "BUST player, LOSES player"),
        ("You went over 21, so the dealer has won", "BUST player, WINS dealer"),
        ("Winner: player", "WINS player"),
        ("You win with 20 to 18!", "WINS player"),
        ("Your cards are: 5 and 6Would you like to hit or stand?", "HAND player, QUESTION None"),
        ("(H)it or (S)tand:", "QUESTION None"),
        ("Hit! Dealers giving the player a card", "NARRATION None, NARRATION None"),
        ("If you go over 21, you lose.", "UNKNOWN None"),
        ("It's a tie!", "TIE None"),
        ("Your cards are: 5, 6, and A", "UNKNOWN None"),
        ("What luck the dealer had. You lose!", "UNKNOWN None, LOSES player"),
        ("You don't win", "UNKNOWN None"),
        ("You almost won!", "UNKNOWN None"),
        ("Your cards are: 5, 6, K", "UNKNOWN None"),
    ],
)
def test_what_a_line_says(line, meaning):
    assert ", ".join(f"{each.says.name} {each.seat}" for each in statements_in(line)) == meaning


def kinds_in(name, screen):
    """Of a game whose lines are parted by |, with > before each answer."""
    lines = [
        Line(text[1:], True, HIT if text[1:] in ("hit", "1") else STAND)
        if text[0] == ">"
        else printed_lines(text)[0]
        for text in screen.split("|")
    ]
    game = marking.game_from(set_up(name)[0], Transcript(tuple(lines)))
    assert not game.unknown_lines
    return [each.kind for each in game.replay.breaches]


@pytest.mark.parametrize(
    ("name", "screen", "kinds"),
    [
        ("exercise", "You have bust!|Dealer wins!", []),
        ("exercise", "Your cards: 5 6|Dealer's cards: 11 11|The dealer has bust!|You win!", []),
        ("exercise", "Your cards: 9 9|>stand|Dealer's cards: 9 9|It's a tie, so the dealer wins.", []),
        ("exercise", "Your cards: 9 9|>stand|Dealer's cards: 9 9|Tie!|Dealer wins!", ["two_results"]),
        ("exercise", "Your cards: 9 9|>stand|Dealer's cards: 9 10|You lose!|Dealer wins!", []),
        (
            "exercise",
            "Your cards: 9 9|>hit|Your cards: 9 9|>stand|Dealer's cards: 9 8|You win!",
            ["wrong_hand"],
        ),
        (
            "exercise",
            "Your cards: 9 9|>stand|Your cards: 9 4|Dealer's cards: 9 8|You win!",
            ["changed_cards"],
        ),
        ("exercise", "Your cards: 9 9|>stand|Dealer hits|Dealer's cards: 9 8|You win!", ["wrong_hand"]),
        ("exercise", "Dealer wins ties.|Your cards: 11 11|You have bust!|Dealer wins!", []),
        ("lab", "45|7?|>2|753|Dealer wins", []),
        ("lab", "45|7?|>2|75|Dealer wins", ["dealer_skips_draw"]),
        ("exercise", "Your cards: 2 3|>hit|You have bust!|Dealer wins!", ["hand_not_shown"]),
        (
            "lab",
            "Player's hand: 49|Dealer's hand: 8?|>1|498|Player wins|1111222233334445555666677778899  31",
            [],
        ),
        ("lab", "Player's hand: 11|Dealer's hand: 1?|>2|Dealer's hand: 111|Dealer wins", ["cards_go_back"]),
    ],
)
def test_single_games(name, screen, kinds):
    assert kinds_in(name, screen) == kinds


def test_a_bust_player_who_wins_is_not_put_down_to_the_dealers_opening_22():
    rules, error = preset("exercise"), BreachError("wrong_winner", "The player had bust.")
    dealer = hand_of(rules, (11, 11))
    assert error.on_opening(rules, hand_of(rules, (10, 11, 9)), dealer).breach.special_case is None
    assert (
        error.on_opening(rules, hand_of(rules, (10, 11)), dealer).breach.special_case.kind == "opening_bust"
    )
