"""What a state may forget without changing how the game ends.

Once 10,6 and 9,7 are both just "hard 16", their futures need working out only once. A rule that reads more of
a hand must have that remembered here, and tests/game/test_every_key.py fails until it is.
"""

from collections.abc import Callable
from typing import NamedTuple

from sim.game.hands import Hand, Origin, is_bust, special_hands_in, still_told_apart
from sim.game.machine import LOWER_HAND, Context, Seat, State, dealer_moves, player_moves, recorded_total
from sim.game.moves import STAND, SURRENDER
from sim.game.rules import Rules


class Recall(NamedTuple):
    """What the strategies need remembered, beyond what the rules do."""

    shown_cards: bool = False  # the dealer's, which must then be dealt before the player's turn
    player_cards: bool = False
    player_size: bool = False
    pair: bool = False
    origin: bool = False
    final_player_cards: bool = False  # for the dealer to see
    dealer_cards: bool = False
    dealer_size: bool = False
    face_down_cards: bool = False  # the dealer's, which a count must leave out
    # If given, the player's cards, pair and split card are kept only while this is true of the state.
    cards_matter: Callable[[State], bool] | None = None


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


def after_players_turn(rules: Rules, recall: Recall, state: State) -> State:
    """The state as the dealer's turn begins, when it no longer matters which cards were face up."""
    player, dealer, context = state
    context = Context(0, bool(context.insured), *context[2:])
    return State(player, forget_hand(rules, recall, dealer, "dealer", context), context)


def settlement_class(rules: Rules, player: Hand) -> Hand:
    """All that the rules read of the player's final hand, besides which seat's total is higher.

    A 17 and an 18 are in one class: each wins just when it is above the dealer's total.
    """
    is_plain = player.total < rules.target and not special_hands_in(rules, player, "player")
    return player._replace(total=0 if is_plain else player.total, cards=())


def _forget_player(rules: Rules, recall: Recall, hand: Hand, hands: int) -> Hand:
    total, soft, size, cards, pair, origin, _, stake, move = hand
    cards = tuple(sorted(cards)) if recall.player_cards and len(cards) >= size else ()
    counted, holding = still_told_apart(rules, hand)
    if player_moves(rules, hand, hands) == (STAND,):  # the hand is finished
        if special_hands_in(rules, hand, "player"):
            size = min(size, max(counted, rules.opening_cards + 1))
        else:
            size, holding = 0, ()
        if not (
            rules.split_hands_differ or (size == 2 and total == rules.target)
        ):  # a split 21 is no natural
            origin = Origin.DEALT
        cards = cards if recall.final_player_cards else ()
        move = move if move is SURRENDER else STAND
        return Hand(recorded_total(rules, hand), False, size, cards, 0, origin, holding, stake, move)
    if not (recall.origin or rules.split_hands_differ or (size <= 2 and move is None)):
        origin = Origin.DEALT
    may_be_seen = size == 2 and move is None and (recall.pair or rules.split_hands > 1)
    if not (may_be_seen or (recall.cards_matter and cards)):
        pair = 0
    if not (recall.player_size or cards):
        past_the_opening = (2 if recall.pair else rules.opening_cards) + (move is None)
        size = min(size, max(counted, past_the_opening))
    return Hand(total, soft, size, cards, pair, origin, holding, stake, move)


def _forget_dealer(rules: Rules, recall: Recall, hand: Hand, dealer_first: int) -> Hand:
    total, soft, size, cards, _, _, holding, _, move = hand
    if size <= dealer_first and move is None:
        if size == 2 and not (recall.face_down_cards or recall.dealer_cards):
            cards = cards[: rules.cards_shown]
        # The order of the cards matters only while it says which of them is face down.
        return hand._replace(cards=cards if rules.cards_shown == 1 else tuple(sorted(cards)), pair=0)
    is_done = size >= rules.opening_cards and dealer_moves(rules, hand) == (STAND,)
    if is_done or not recall.dealer_size:
        size = min(size, rules.dealer_cards_counted)
    cards = tuple(sorted(cards)) if recall.dealer_cards and not is_done else ()
    holding = holding if holding in rules.special_cards["dealer"] else ()
    if is_done and is_bust(rules, hand):
        size = min(size, rules.opening_cards + 1)
        if not 0 < total == rules.dealer_pushes_on:  # all other busts are alike
            total = rules.target + 1 + (rules.dealer_pushes_on == rules.target + 1)
    return Hand(total, soft and not is_done, size, cards, holding=holding, move=move)


def _forget_context(rules: Rules, context: Context, player: Hand) -> Context:
    dealer_first, insured, opening, split_card, hands, waiting, _, contested = context
    if opening:
        is_special = opening.size == 2 and special_hands_in(rules, opening, "player")
        opening = (
            _forget_player(rules, Recall(), opening._replace(move=STAND), 1) if is_special else LOWER_HAND
        )
    if not waiting and player.move is not None:  # no pair can come any more
        hands, split_card = min(hands, 2), split_card if player.cards else 0
    return Context(dealer_first, insured, opening, split_card, hands, waiting, (), contested)
