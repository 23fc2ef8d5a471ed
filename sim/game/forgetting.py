"""What a state may forget without changing how the game ends. States that forget more make a smaller table.

This is knowledge of the rules too: a new rule that reads more of a hand must have it remembered here.
"""

from collections.abc import Callable
from dataclasses import replace
from itertools import product
from typing import NamedTuple

from sim.game.hands import Hand, Origin, hand_of, is_natural, is_trick
from sim.game.machine import (
    LOWER_HAND,
    Context,
    Seat,
    State,
    dealer_moves,
    most_hands,
    moves,
    player_moves,
    upcard,
)
from sim.game.moves import SPLIT, STAND, SURRENDER
from sim.game.rules import Rules


class Recall(NamedTuple):
    """What the strategies need remembered, beyond what the rules do."""

    upcard: bool = False
    player_cards: bool = False
    player_size: bool = False
    pair: bool = False
    origin: bool = False
    final_player_cards: bool = False  # for the dealer to see
    dealer_cards: bool = False
    dealer_size: bool = False
    # If given, the player's cards, pair and split card are kept just while this holds.
    cards_matter: Callable[[State], bool] | None = None


def start_unseen(rules: Rules, recall: Recall) -> State:
    """A game in which the dealer's cards are dealt only when someone sees them, and nobody insures."""
    return State(Hand(), Hand(), Context(dealer_first=int(rules.has_upcard and recall.upcard), insured=False))


def start_in_shoe(rules: Rules, may_insure: bool) -> State:
    """A game in which every card that lies face up is dealt before the player's turn, as it is counted."""
    context = Context(dealer_first=int(rules.has_upcard), insured=None if may_insure else False)
    return State(Hand(), Hand(), context)


def with_hole_card_for_peek(rules: Rules, state: State) -> State:
    """In a shoe a peek can't undo a turn, whose cards are gone, so a natural must be known in time."""
    player, dealer, context = state
    if player.total or not player.stake or not rules.dealer_peeks or dealer.size != context.dealer_first:
        return state
    if not naturals_from(rules, dealer):
        return state
    return State(player, dealer, context._replace(dealer_first=rules.opening_cards))


def naturals_from(rules: Rules, dealer: Hand) -> list[tuple[Hand, tuple[int, ...]]]:
    """Each that the dealer's opening hand may yet be, with the cards that would make it."""
    to_come = product(rules.deck.values, repeat=rules.opening_cards - dealer.size)
    hands = ((hand_of(rules, dealer.cards + cards), cards) for cards in to_come)
    return [(hand, cards) for hand, cards in hands if is_natural(rules, hand)]


def face_down(rules: Rules, state: State) -> tuple[int, ...]:
    """In the player's turn, the cards that are dealt but can't be seen."""
    return state.dealer.cards[rules.has_upcard :]


def as_player_sees(rules: Rules, state: State) -> tuple[Rules, State]:
    """The hand in play as a game of its own, with the hole card back in the deck and no other hands."""
    player, _, context = state
    hands = (
        most_hands(rules, player.pair) - context.hands + 1 if SPLIT in moves(rules, state, "player") else 1
    )
    shown = upcard(rules, state)
    return replace(rules, split_hands=hands), State(player, shown, Context(shown.size, insured=False))


def forget(rules: Rules, recall: Recall, state: State) -> State:
    """The plainest state with the same future. Split hands that are set aside must be kept elsewhere."""
    player, dealer, context = state
    if recall.cards_matter and player.move is not None and not recall.cards_matter(state):
        player = player._replace(cards=())
    player = _forget_player(rules, recall, player, context.hands)
    if context.opening or context.hands > 1:
        context = _forget_context(rules, context, player)
    return State(player, _forget_dealer(rules, recall, dealer, context.dealer_first), context)


def forget_hand(rules: Rules, recall: Recall, hand: Hand, seat: Seat, context: Context) -> Hand:
    """`forget`, for the one hand that a card has changed."""
    if seat == "player":
        return _forget_player(rules, recall, hand, context.hands)
    return _forget_dealer(rules, recall, hand, context.dealer_first)


def one_split_hand(rules: Rules, state: State, may_split_again: bool) -> State:
    """A split hand without the others. Cards are exchangeable, so their draws don't change its odds."""
    hands = 2 if may_split_again else most_hands(rules, state.context.split_card)
    return state._replace(context=state.context._replace(hands=hands, waiting=0, split_card=0))


def as_only_hand(state: State) -> State:
    """The same for a split hand that is past splitting again: from here on it is played like any other."""
    return State(state.player._replace(pair=0), state.dealer, state.context._replace(hands=1))


def after_players_turn(rules: Rules, recall: Recall, state: State) -> State:
    """From here on it no longer matters which of the dealer's cards came first."""
    player, dealer, context = state
    context = Context(0, bool(context.insured), *context[2:])
    return State(player, forget_hand(rules, recall, dealer, "dealer", context), context)


def but_for_its_total(rules: Rules, player: Hand) -> Hand:
    """All that the rules read of the player's hand after its turn, besides which seat's total is higher."""
    return player._replace(total=player.total if player.total >= rules.target else 0, cards=())


def _forget_player(rules: Rules, recall: Recall, hand: Hand, hands: int) -> Hand:
    total, soft, size, cards, pair, origin, stake, move = hand
    cards = tuple(sorted(cards)) if recall.player_cards and len(cards) >= size else ()
    if player_moves(rules, hand, hands) == (STAND,):
        size = size if is_natural(rules, hand) or is_trick(rules, hand) else 0
        cards = cards if recall.final_player_cards else ()
        move = move if move is SURRENDER else STAND
        return Hand(min(total, rules.target + 1), False, size, cards, 0, Origin.DEALT, stake, move)
    if not (recall.origin or (size <= 2 and move is None)):
        origin = Origin.DEALT
    may_be_seen = size == 2 and move is None and (recall.pair or rules.split_hands > 1)
    if not (may_be_seen or (recall.cards_matter and cards)):
        pair = 0
    if not (recall.player_size or cards or rules.card_trick):
        size = min(size, (2 if recall.pair else rules.opening_cards) + (move is None))
    return Hand(total, soft, size, cards, pair, origin, stake, move)


def _forget_dealer(rules: Rules, recall: Recall, hand: Hand, dealer_first: int) -> Hand:
    total, soft, size, cards, _, _, _, move = hand
    if size <= dealer_first and move is None:
        return hand
    is_done = size >= rules.opening_cards and dealer_moves(rules, hand) == (STAND,)
    if is_done or not recall.dealer_size:
        size = min(size, rules.opening_cards + 1)
    cards = tuple(sorted(cards)) if recall.dealer_cards and not is_done else ()
    if is_done and total > rules.target and total != rules.dealer_pushes_on:  # all other busts are alike
        total = rules.target + 1 + (rules.dealer_pushes_on == rules.target + 1)
    return Hand(total, soft and not is_done, size, cards, move=move)


def _forget_context(rules: Rules, context: Context, player: Hand) -> Context:
    dealer_first, insured, opening, split_card, hands, waiting, _, contested = context
    if opening:
        opening = Hand(rules.target, size=2, move=STAND) if is_natural(rules, opening) else LOWER_HAND
    if not waiting and player.move is not None:  # no pair can come any more
        hands, split_card = min(hands, 2), split_card if player.cards else 0
    return Context(dealer_first, insured, opening, split_card, hands, waiting, (), contested)
