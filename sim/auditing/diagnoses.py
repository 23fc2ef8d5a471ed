"""Naming and wording what went wrong, once the replay has found where a program leaves the rules.

The replay knows only that the program and the state machine differ, as when the player's turn ended too soon.
What the program printed around that point tells which fault it is: a false bust, say, or a win at once on 21.
"""

from collections.abc import Sequence

from sim.auditing.announcements import false_bust, winners
from sim.auditing.assignments import Assignment
from sim.auditing.breaches import Breach, BreachError
from sim.auditing.phrases import Says, Statement
from sim.auditing.reading import RESULTS, hands, having, hits_in, last_cards
from sim.game.hands import Hand, is_bust
from sim.game.machine import State
from sim.game.moves import HIT, STAND, Move
from sim.game.rules import Rules
from sim.prose import counted


def wrong_number_of_cards(assignment: Assignment, statements: Sequence[Statement], shown: int) -> BreachError:
    hits, answers = hits_in(statements), having(statements, Says.ANSWER)
    due = assignment.rules.opening_cards + hits
    dealer_began = having(statements, Says.HITS, Says.STANDS, seat="dealer") or hands(statements, "dealer")
    if shown == due + 1 and answers and _is_stop_word(assignment, answers[-1]) and not dealer_began:
        return _ignored(answers[-1], "dealt the player a card")
    return BreachError(
        "wrong_hand",
        f"After {counted(hits, 'hit')} the player should hold {due} cards, but the program showed {shown}.",
    )


def asked_again(assignment: Assignment, before: Sequence[Statement], state: State) -> BreachError:
    rules, hand = assignment.rules, state.player
    if hand.move is STAND:
        answer = having(before, Says.ANSWER)[-1]
        if _is_stop_word(assignment, answer) and not having(before, *RESULTS):
            return _ignored(answer, "asked again")
        return BreachError("asks_after_stand", "The player stood, but the program asked again.")
    if is_bust(rules, hand):
        sentence = (
            f"The player had bust with {hand.total}, but the program asked again whether to hit or stand."
        )
        return BreachError("asks_after_bust", sentence).on_opening(rules, hand)
    return BreachError(
        "asks_after_21",
        f"The player reached {hand.total} and was asked again, "
        f"but in the {assignment.name} that wins at once.",
    )


def ended_early(assignment: Assignment, statements: Sequence[Statement], state: State) -> BreachError:
    """The program ended the player's turn while the player still had a choice to make."""
    rules, total = assignment.rules, state.player.total
    if having(statements, Says.BUST, seat="player"):
        return false_bust("player", state.player)
    if _wins_at_once(assignment, statements, state):
        return _won_at_once(assignment)
    if total == rules.target:
        return BreachError(
            "not_asked",
            f"The player had {total} and wasn't asked to hit or stand, "
            f"but the {assignment.name} asks until the player stands or busts.",
        )
    return BreachError(
        "ends_early", f"The player's turn ended on {total}, though the player had neither stood nor bust."
    )


def _wins_at_once(assignment: Assignment, statements: Sequence[Statement], state: State) -> bool:
    result = next((at for at, each in enumerate(statements) if each.says in RESULTS), 0)
    before = statements[:result]
    has_drawn = len(last_cards(before, "dealer")) > assignment.rules.opening_cards
    has_played = has_drawn or having(before, Says.HITS, Says.STANDS, Says.BUST, seat="dealer")
    is_on_target = state.player.total == assignment.rules.target
    return is_on_target and winners(statements)[:1] == ["player"] and not has_played


def _won_at_once(assignment: Assignment) -> BreachError:
    return BreachError(
        "wins_at_21",
        f"The player won at once on reaching {assignment.rules.target}, "
        f"but in the {assignment.name} the player is asked again and the dealer still has a turn.",
    )


def player_not_shown(statements: Sequence[Statement], left_waiting: bool) -> BreachError:
    if left_waiting and having(statements, *RESULTS):
        return BreachError("asks_after_result", "The program announced a result, and then asked again.")
    return BreachError("hand_not_shown", "The game ended without showing all of the player's cards.")


def dealer_plays_on(rules: Rules, state: State) -> BreachError:
    ended = _how_it_ended(rules, state.player)
    return BreachError(
        "dealer_plays_on", f"The dealer drew after the player {ended}, but that ends the game."
    )


def dealer_draws_on(rules: Rules, state: State) -> BreachError:
    ended = _how_it_ended(rules, state.dealer)
    return BreachError("dealer_draws_on", f"The dealer {ended}, which ends the game, but drew again.")


def _how_it_ended(rules: Rules, hand: Hand) -> str:
    return f"had {'bust' if is_bust(rules, hand) else 'won'} with {hand.total}"


def dealer_skips_draw(assignment: Assignment, what_it_did: str) -> BreachError:
    return BreachError(
        "dealer_skips_draw",
        f"The dealer {what_it_did}, but in the {assignment.name} the dealer must draw at least once.",
    )


def dealer_not_shown(
    assignment: Assignment, statements: Sequence[Statement], state: State, cards: Sequence[int], hits: int
) -> BreachError:
    rules, last = assignment.rules, (having(statements, Says.ANSWER) or [Statement(Says.ANSWER)])[-1]
    if len(cards) >= rules.opening_cards:
        return BreachError(
            "wrong_hand",
            f"The dealer hit {counted(hits, 'time')} and so should hold {rules.opening_cards + hits} cards, "
            f"but the program showed {len(cards)}.",
        )
    if _wins_at_once(assignment, statements, state):
        return _won_at_once(assignment)
    if _is_stop_word(assignment, last) and not having(statements, Says.HITS, Says.STANDS, *RESULTS):
        return _ignored(last, "ended without the dealer's turn")
    if rules.dealer_must_draw and not any(each.face_down for each in hands(statements, "dealer")[1:]):
        return dealer_skips_draw(assignment, "showed no third card")
    if not winners(statements):
        return BreachError(
            "no_result", "The game ended without the dealer's cards, and with no result announced."
        )
    return BreachError("hand_not_shown", "The game ended without showing all of the dealer's cards.")


def against_the_dealers_rule(
    assignment: Assignment, statements: Sequence[Statement], state: State, move: Move
) -> BreachError:
    assert assignment.dealer
    player, dealer, _ = state
    totals = f"{dealer.total} against the player's {player.total}"
    demand = f"the dealer must follow the strategy {assignment.dealer.name}"
    if assignment.dealer.known_as == "chase":
        demand = f"in the {assignment.name} the dealer must draw until ahead of the player, and then stop"
    if move is HIT:
        return BreachError("dealer_draws_on", f"The dealer drew on {totals}, but {demand}.")
    if having(statements, Says.BUST, seat="dealer"):
        return false_bust("dealer", dealer)
    sentence = f"The dealer stopped on {totals}, but {demand}."
    if dealer.total == player.total:
        level = f"The dealer stopped on {dealer.total}, level with the player, but {demand}."
        return BreachError("dealer_stops_early", sentence, Breach("dealer_stops_level", level))
    if dealer.total < player.total and winners(statements) == ["dealer"]:
        sentence = (
            f"The dealer stopped on {totals} and was called the winner, but {demand}. "
            "Perhaps the dealer's total is compared with the player's total from before the last hit."
        )
    return BreachError("dealer_stops_early", sentence)


def _is_stop_word(assignment: Assignment, answer: Statement) -> bool:
    """Whether the answer is one of the less usual words for standing: `stop` or `pass`."""
    return answer.text in assignment.voice.assigned_answers[STAND][1:]


def _ignored(answer: Statement, instead: str) -> BreachError:
    return BreachError(
        "ignores_answer",
        f'The player answered "{answer.text}", which means stand, but the program {instead}.',
    )
