"""The state machine's answers about one hand at a time, which every walk under the same rules can share."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, partial

from sim import cache as kept
from sim.errors import TooLargeError
from sim.game import machine
from sim.game.deck import Deck
from sim.game.forgetting import Recall, forget, forget_hand
from sim.game.hands import Hand, take
from sim.game.machine import Context, Seat, State
from sim.game.moves import Move
from sim.game.rules import Rules

_LONGEST_HAND = 40


class Transitions:
    """Hands and contexts come back with all forgotten that may be."""

    def __init__(self, rules: Rules, recall: Recall, deck: Deck | None) -> None:
        self.after_cards = cache(partial(_after_cards, rules, recall, deck))
        self.after_move = cache(partial(_after_move, rules, recall))
        self.turn = cache(lambda player, dealer, context: machine.turn(rules, State(player, dealer, context)))
        self._card_values = len(rules.deck.values)

    @property
    def size_in_bytes(self) -> int:
        draws, moves, turns = (
            each.cache_info().currsize for each in (self.after_cards, self.after_move, self.turn)
        )
        return 250 * (draws * self._card_values + 2 * moves + turns)


@contextmanager
def transitions_for(rules: Rules, recall: Recall, in_shoe: bool) -> Iterator[Transitions]:
    # A hand whose cards are remembered needn't hold more of one than the deck has, unless a shoe runs dry.
    is_limited = (recall.player_cards or recall.dealer_cards) and not (rules.replace or in_shoe)
    recall = recall._replace(shown_cards=False, cards_matter=recall.cards_matter and _always)
    deck = rules.deck if is_limited else None
    key = "transitions", rules.without_deck, recall, deck
    transitions = kept.find(key) or Transitions(rules, recall, deck)
    yield transitions
    kept.keep(key, transitions, transitions.size_in_bytes)


def _always(_: State) -> bool:
    """Whether cards matter depends on both hands, so the walk asks that itself."""
    return True


def _after_cards(
    rules: Rules, recall: Recall, deck: Deck | None, seat: Seat, hand: Hand, context: Context
) -> tuple[Hand | None, ...]:
    """The hand that each card value makes of this one, or None if it already holds all of them."""
    if hand.size > _LONGEST_HAND and hand.size > rules.most_cards_that_matter and rules.cards[0] < 0:
        raise TooLargeError(
            f"Where cards subtract a hand can grow without end, so a {seat} who looks at cards or hits must "
            f"stop by {_LONGEST_HAND} cards; have it look at totals."
        )
    keeps_cards = recall.player_cards if seat == "player" else recall.dealer_cards
    return tuple(
        None
        if deck and keeps_cards and hand.cards.count(card) >= deck.holds(card)
        else forget_hand(rules, recall, take(rules, hand, card), seat, context)
        for card in rules.deck.values
    )


def _after_move(
    rules: Rules, recall: Recall, seat: Seat, hand: Hand, context: Context, move: Move
) -> tuple[Hand, Context]:
    """No move depends on the other seat's hand, or changes it."""
    state = State(hand, Hand(), context) if seat == "player" else State(Hand(), hand, context)
    after = forget(rules, recall, machine.after_move(rules, state, seat, move))
    return after.player if seat == "player" else after.dealer, after.context
