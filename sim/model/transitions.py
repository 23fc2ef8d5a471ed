"""The state machine's answers about one hand at a time, kept for the next walk under the same rules."""

from collections.abc import Callable, Hashable
from functools import cache, partial
from typing import NamedTuple

from sim.game import machine
from sim.game.deck import Deck
from sim.game.forgetting import Recall, forget, forget_hand
from sim.game.hands import Hand, take
from sim.game.machine import Context, Seat, State, Turn
from sim.game.moves import Move
from sim.game.rules import Rules

_KEPT = 4


class Transitions(NamedTuple):
    """Hands and states come back with all forgotten that may be."""

    after_cards: Callable[[Seat, Hand, Context], tuple[Hand | None, ...]]  # None where it holds every one
    after_move: Callable[[Seat, Hand, Context, Move], tuple[Hand, Context]]
    turn: Callable[[Hand, Hand, Context], Turn]


_recent: dict[Hashable, Transitions] = {}


def transitions_for(rules: Rules, recall: Recall, in_shoe: bool) -> Transitions:
    # A shoe that runs dry brings more of each card.
    is_limited = (recall.player_cards or recall.dealer_cards) and not (rules.replace or in_shoe)
    recall = recall._replace(upcard=False, cards_matter=recall.cards_matter and _always)
    deck = rules.deck if is_limited else None
    key = rules.of_play, recall, deck
    _recent[key] = found = _recent.pop(key, None) or Transitions(
        cache(partial(_after_cards, rules, recall, deck)),
        cache(partial(_after_move, rules, recall)),
        cache(lambda *state: machine.turn(rules, State(*state))),
    )
    for oldest in list(_recent)[:-_KEPT]:
        _recent.pop(oldest, None)
    return found


def forget_transitions() -> None:
    _recent.clear()


def _always(_: State) -> bool:
    """Whether cards matter depends on both hands, so the walk asks that itself."""
    return True


def _after_cards(
    rules: Rules, recall: Recall, deck: Deck | None, seat: Seat, hand: Hand, context: Context
) -> tuple[Hand | None, ...]:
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
