"""Replaying what a program printed through the state machine, to find where it first breaks the rules.

After that the rest of the game proves nothing, so the replay stops there. `diagnoses` words what it finds.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations_with_replacement

from sim.auditing import diagnoses
from sim.auditing.announcements import check_result, check_totals
from sim.auditing.assignments import Assignment
from sim.auditing.breaches import Breach, BreachError
from sim.auditing.dealt import Dealt, breaches_of_deck, cards_not_in_deck, opens_bust
from sim.auditing.phrases import Says, Statement
from sim.auditing.reading import RESULTS, hands, having, hits_in, holds, last_cards
from sim.game import machine
from sim.game.hands import hand_of
from sim.game.hole_card import start_with_hole_card_last
from sim.game.machine import Seat, State, Turn
from sim.game.moves import HIT, STAND, Move
from sim.prose import listed

_MOST_UNSEEN = 4  # with up to this many of the player's cards not shown, every value of them is tried


@dataclass
class Replay:
    dealt: Dealt = field(default_factory=Dealt)
    breaches: list[Breach] = field(default_factory=list)
    decisions: list[tuple[State, Move]] = field(default_factory=list)  # the dealer's
    ties: str | None = None  # the reading that the program took, if the totals were equal
    left_out: list[str] = field(default_factory=list)  # what the assignment prints, and the program didn't


def replay(assignment: Assignment, statements: Sequence[Statement], left_waiting: bool) -> Replay:
    """`left_waiting` says that the program still wanted an answer when the audit left the game."""
    rules, game = assignment.rules, Replay()
    game.breaches += cards_not_in_deck(rules, statements)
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
    """The seat's cards in the order in which they came, even if the program shows them sorted."""
    cards: list[int] = []
    for shown in hands(statements, seat):
        if holds(cards, shown.cards):
            continue
        if not holds(shown.cards, cards):
            raise BreachError(
                "changed_cards",
                f"The {seat} held {listed(cards)}, and was then shown with {listed(shown.cards)}, "
                "but a card that has been dealt must stay in the hand.",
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
                raise diagnoses.wrong_number_of_cards(assignment, statements[:at], shown)
    unseen = opening + hits_in(statements) - shown
    last_hit = max((at for at, each in enumerate(statements) if each.move is HIT), default=0)
    if unseen and hands(statements[last_hit:], "player"):
        raise diagnoses.wrong_number_of_cards(
            assignment, statements, len(hands(statements, "player")[-1].cards)
        )
    return unseen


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
    raise diagnoses.player_not_shown(statements, left_waiting)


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
            raise diagnoses.asked_again(assignment, statements[:at], state)
        if having(statements[:at], Says.BUST, *RESULTS):
            raise diagnoses.ended_early(assignment, statements[:at], state)
        if (move := statements[at].move) is not None:
            state = dealt_to(machine.after_move(rules, state, "player", move))
    if machine.turn(rules, state) is Turn.PLAYER_MOVE:
        # A dealer who opens bust is bust at once, so a program needn't ask the player first.
        if times_asked or not opens_bust(rules, dealer):
            raise diagnoses.ended_early(assignment, statements, state)
        state = machine.after_move(rules, state, "player", STAND)
    return state


def _dealers_turn(
    assignment: Assignment, statements: Sequence[Statement], state: State, game: Replay
) -> State:
    rules, cards = assignment.rules, game.dealt.dealer
    hits = len(having(statements, Says.HITS, seat="dealer"))
    drawn = len(cards) - rules.opening_cards
    if machine.turn(rules, state) is Turn.OVER:
        if hits or drawn > 0:
            raise diagnoses.dealer_plays_on(rules, state)
        return state
    if drawn < 0 or hits > drawn:
        game.dealt = game.dealt._replace(hides_dealer_cards=True)
        raise diagnoses.dealer_not_shown(assignment, statements, state, cards, hits)
    if hits < drawn and not assignment.cards_are_digits and not having(statements, Says.CARD, seat="dealer"):
        game.left_out.append("Not every card that the dealer draws is announced.")

    breaches: list[BreachError] = []
    while (turn := machine.turn(rules, state)) is not Turn.OVER:
        has_more = state.dealer.size < len(cards)
        if turn is Turn.DEALER_MOVE:
            game.decisions.append((state, move := HIT if has_more else STAND))
            if assignment.dealers_move(state) not in (None, move):
                breaches.append(diagnoses.against_the_dealers_rule(assignment, statements, state, move))
            state = machine.after_move(rules, state, "dealer", move)
        elif has_more:
            state = machine.after_card(rules, state, "dealer", cards[state.dealer.size])
        else:
            raise diagnoses.dealer_skips_draw(assignment, "stood on two cards")
    if breaches:
        raise breaches[0]
    if state.dealer.size < len(cards):
        raise diagnoses.dealer_draws_on(rules, state)
    return state
