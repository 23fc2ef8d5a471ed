"""Replaying what a program said through the state machine, to find where the two part ways.

Once they have parted, the rest of the game proves nothing, so the replay stops there.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations_with_replacement

from sim.auditing.announcements import check_result, check_totals, false_bust, winners
from sim.auditing.assignments import Assignment
from sim.auditing.breaches import Breach, BreachError
from sim.auditing.dealt import Dealt, breaches_of_deck, foreign_cards
from sim.auditing.phrases import Says, Statement
from sim.auditing.reading import RESULTS, hands, having, hits_in, holds, last_cards
from sim.game import machine
from sim.game.hands import hand_of, is_bust
from sim.game.hole_card import start_with_hole_card_last
from sim.game.machine import Seat, State, Turn
from sim.game.moves import HIT, STAND, Move
from sim.prose import counted, listed

_MOST_UNSEEN = 4  # of the player's cards, for which every value is tried


@dataclass
class Replay:
    dealt: Dealt = field(default_factory=Dealt)
    breaches: list[Breach] = field(default_factory=list)
    decisions: list[tuple[State, Move]] = field(default_factory=list)  # the dealer's
    ties: str | None = None  # the reading that the program took, if the totals were equal
    left_out: list[str] = field(default_factory=list)  # what the assignment prints, and the program didn't


def replay(assignment: Assignment, statements: Sequence[Statement], left_waiting: bool) -> Replay:
    rules, game = assignment.rules, Replay()
    game.breaches += foreign_cards(rules, statements)
    game.breaches += _shown_early(assignment, statements)
    try:
        player, dealer = _cards_of("player", statements), _cards_of("dealer", statements)
        unseen = _unseen_cards(assignment, statements)
        game.dealt = Dealt(player, dealer, hides_player_cards=bool(unseen))
        if unseen:
            _play_with_unseen(assignment, statements, left_waiting, game, unseen)
        else:
            _play(assignment, statements, left_waiting, game, player)
            game.breaches += check_totals(rules, statements, player, dealer)
            game.breaches += breaches_of_deck(rules, statements, game.dealt)
    except BreachError as error:
        game.breaches.append(error.breach)
    return game


def _cards_of(seat: Seat, statements: Sequence[Statement]) -> tuple[int, ...]:
    """In the order in which they came, even if they are shown sorted."""
    cards: list[int] = []
    for shown in hands(statements, seat):
        if holds(cards, shown.cards):
            continue
        if not holds(shown.cards, cards):
            raise BreachError(
                "changed_cards",
                f"The {seat} held {listed(cards)}, and was then shown with {listed(shown.cards)}, "
                "but cards that are dealt stay in the hand.",
            )
        new = list(shown.cards)
        for card in cards:
            new.remove(card)
        cards += new
    return tuple(cards)


def _unseen_cards(assignment: Assignment, statements: Sequence[Statement]) -> int:
    """How many of the player's cards were never shown."""
    opening, shown = assignment.rules.opening_cards, 0
    for at, each in enumerate(statements):
        if each.says is Says.HAND and each.seat == "player":
            shown = max(shown, len(each.cards))
            if shown > opening + hits_in(statements[:at]):
                raise _wrong_size(assignment, statements[:at], shown)
    unseen = opening + hits_in(statements) - shown
    last_hit = max((at for at, each in enumerate(statements) if each.move is HIT), default=0)
    if unseen and hands(statements[last_hit:], "player"):
        raise _wrong_size(assignment, statements, len(hands(statements, "player")[-1].cards))
    return unseen


def _wrong_size(assignment: Assignment, statements: Sequence[Statement], shown: int) -> BreachError:
    hits, answers = hits_in(statements), having(statements, Says.ANSWER)
    due = assignment.rules.opening_cards + hits
    dealer_began = having(statements, Says.HITS, Says.STANDS, seat="dealer") or hands(statements, "dealer")
    if shown == due + 1 and answers and _is_stop_word(assignment, answers[-1]) and not dealer_began:
        return _ignored(answers[-1], "dealt the player a card")
    return BreachError(
        "wrong_hand",
        f"After {counted(hits, 'hit')} the player should hold {due} cards, but the program showed {shown}.",
    )


def _shown_early(assignment: Assignment, statements: Sequence[Statement]) -> Iterator[Breach]:
    rules = assignment.rules
    last_answer = max((at for at, each in enumerate(statements) if each.says is Says.ANSWER), default=0)
    before = statements[:last_answer]
    is_players_turn = not having(before, Says.BUST, *RESULTS) and all(
        each.move is not STAND for each in before
    )
    if is_players_turn and (shown := len(last_cards(before, "dealer"))) > rules.cards_shown:
        yield Breach(
            "shows_hidden_card",
            f"The player was shown {shown} of the dealer's cards before choosing, "
            f"but the {assignment.name} shows {'only one' if rules.cards_shown else 'none'} of them.",
        )


def _play_with_unseen(
    assignment: Assignment, statements: Sequence[Statement], left_waiting: bool, game: Replay, unseen: int
) -> None:
    """A hand that ends the game may go unshown, if there are cards that would make all the rest true."""
    values, player = assignment.rules.deck.values, game.dealt.player
    has_stood = any(each.move is STAND for each in statements)
    if not has_stood and unseen <= _MOST_UNSEEN:
        for cards in combinations_with_replacement(values, unseen):
            try:
                _play(assignment, statements, left_waiting, trial := Replay(game.dealt), (*player, *cards))
            except BreachError:
                continue
            game.left_out += ["The player's last hand is not shown.", *trial.left_out]
            return
    if left_waiting and having(statements, *RESULTS):
        raise BreachError("asks_after_result", "The program announced a result, and then asked again.")
    raise BreachError("hand_not_shown", "The game ended without showing all of the player's cards.")


def _play(
    assignment: Assignment,
    statements: Sequence[Statement],
    left_waiting: bool,
    game: Replay,
    player: Sequence[int],
) -> None:
    state = _players_turn(assignment, statements, left_waiting, player, game.dealt.dealer)
    try:
        state = _dealers_turn(assignment, statements, state, game)
        game.ties = check_result(assignment, statements, state, game.left_out)
    except BreachError as error:
        rules = assignment.rules
        dealers_opening = hand_of(rules, game.dealt.dealer[: rules.opening_cards])
        raise error.on_opening(rules, state.player, dealers_opening) from None


def _players_turn(
    assignment: Assignment,
    statements: Sequence[Statement],
    left_waiting: bool,
    player: Sequence[int],
    dealer: Sequence[int],
) -> State:
    rules, cards = assignment.rules, iter(player)

    def dealt_to(state: State) -> State:
        while machine.turn(rules, state) is Turn.PLAYER_CARD:
            state = machine.after_card(rules, state, "player", next(cards))
        return state

    state = dealt_to(start_with_hole_card_last(rules, shows_cards=False))
    times_asked = [at for at, each in enumerate(statements) if each.says is Says.ANSWER]
    last_words = [
        at for at, each in enumerate(statements) if each.says in (Says.ANSWER, Says.QUESTION, *RESULTS)
    ]
    if left_waiting and last_words and statements[last_words[-1]].says is Says.QUESTION:
        times_asked.append(last_words[-1])
    for at in times_asked:
        if machine.turn(rules, state) is not Turn.PLAYER_MOVE:
            raise _asked_again(assignment, statements[:at], state)
        if having(statements[:at], Says.BUST, *RESULTS):
            raise _ended_early(assignment, statements[:at], state)
        if (move := statements[at].move) is not None:
            state = dealt_to(machine.after_move(rules, state, "player", move))
    if machine.turn(rules, state) is Turn.PLAYER_MOVE:
        # A dealer who opens bust is bust at once, so a program needn't ask the player first.
        if times_asked or not is_bust(rules, hand_of(rules, tuple(dealer[: rules.opening_cards]))):
            raise _ended_early(assignment, statements, state)
        state = machine.after_move(rules, state, "player", STAND)
    return state


def _asked_again(assignment: Assignment, before: Sequence[Statement], state: State) -> BreachError:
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


def _ended_early(assignment: Assignment, statements: Sequence[Statement], state: State) -> BreachError:
    """The player still had a choice to make."""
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


def _dealers_turn(
    assignment: Assignment, statements: Sequence[Statement], state: State, game: Replay
) -> State:
    rules, cards = assignment.rules, game.dealt.dealer
    hits = len(having(statements, Says.HITS, seat="dealer"))
    drawn = len(cards) - rules.opening_cards
    if machine.turn(rules, state) is Turn.OVER:
        if hits or drawn > 0:
            how = "had bust with" if is_bust(rules, state.player) else "had won with"
            raise BreachError(
                "dealer_plays_on",
                f"The dealer drew after the player {how} {state.player.total}, but that ends the game.",
            )
        return state
    if drawn < 0 or hits > drawn:
        game.dealt = game.dealt._replace(hides_dealer_cards=True)
        raise _dealer_not_shown(assignment, statements, state, cards, hits)
    if hits < drawn and not assignment.cards_are_digits and not having(statements, Says.CARD, seat="dealer"):
        game.left_out.append("Not every card that the dealer draws is announced.")

    breaches: list[BreachError] = []
    while (turn := machine.turn(rules, state)) is not Turn.OVER:
        has_more = state.dealer.size < len(cards)
        if turn is Turn.DEALER_MOVE:
            game.decisions.append((state, move := HIT if has_more else STAND))
            if assignment.dealers_move(state) not in (None, move):
                breaches.append(_against_the_dealers_rule(assignment, statements, state, move))
            state = machine.after_move(rules, state, "dealer", move)
        elif has_more:
            state = machine.after_card(rules, state, "dealer", cards[state.dealer.size])
        else:
            raise BreachError(
                "dealer_skips_draw",
                "The dealer stood on two cards, "
                f"but the {assignment.name} has the dealer draw at least once.",
            )
    if breaches:
        raise breaches[0]
    if state.dealer.size < len(cards):
        how = "had bust with" if is_bust(rules, state.dealer) else "had won with"
        raise BreachError(
            "dealer_draws_on",
            f"The dealer {how} {state.dealer.total} and drew again, but that ends the game.",
        )
    return state


def _dealer_not_shown(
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
        return BreachError(
            "dealer_skips_draw",
            f"The dealer showed no third card, but the {assignment.name} has the dealer draw at least once.",
        )
    if not winners(statements):
        return BreachError(
            "no_result", "The game ended without the dealer's cards, and with no result announced."
        )
    return BreachError("hand_not_shown", "The game ended without showing all of the dealer's cards.")


def _against_the_dealers_rule(
    assignment: Assignment, statements: Sequence[Statement], state: State, move: Move
) -> BreachError:
    assert assignment.dealer
    player, dealer, _ = state
    totals = f"{dealer.total} against the player's {player.total}"
    demand = f"the dealer must play {assignment.dealer.name}"
    if assignment.dealer.known_as == "chase":
        demand = f"the {assignment.name} has the dealer draw until ahead, and then stop"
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
            f"The dealer stopped on {totals} and was called the winner, "
            f"as if it were compared with a stale total, but {demand}."
        )
    return BreachError("dealer_stops_early", sentence)


def _is_stop_word(assignment: Assignment, answer: Statement) -> bool:
    return answer.text in assignment.voice.assigned[STAND][1:]


def _ignored(answer: Statement, instead: str) -> BreachError:
    return BreachError(
        "ignores_answer",
        f'The player answered "{answer.text}", which means stand, but the program {instead}.',
    )
