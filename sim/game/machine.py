"""The state machine: whose turn it is, which moves are allowed, what follows each, and how a game ends.

Nothing else knows the order of play. The solver's walk, the audit and `sim play` all drive these functions.
"""

from enum import IntEnum, auto
from itertools import compress
from typing import NamedTuple

from sim.game.hands import (
    Hand,
    Origin,
    is_bust,
    is_natural,
    is_surrendered,
    must_stop,
    pair_in,
    special_hands_in,
    take,
)
from sim.game.moves import DOUBLE, HIT, MOVES, SPLIT, STAND, STAND_OR_HIT, SURRENDER, Move, Moves
from sim.game.rules import ACE, Rules
from sim.game.rules import Seat as Seat
from sim.game.settling import gain, insurance_gain, only_a_natural_rivals, outright


class Turn(IntEnum):
    """Who acts next: chance, a seat, or nobody."""

    PLAYER_CARD = auto()
    DEALER_CARD = auto()
    INSURANCE = auto()
    PLAYER_MOVE = auto()
    DEALER_MOVE = auto()
    SET_ASIDE = auto()  # a split hand is finished, and makes way for the next
    OVER = auto()


PLAYER_CARD, DEALER_CARD, INSURANCE, PLAYER_MOVE, DEALER_MOVE, SET_ASIDE, OVER = Turn


class Context(NamedTuple):
    """All that a game holds besides the two hands in play."""

    dealer_first: int  # the dealer's cards that are dealt before the player's turn: see `hole_card`
    insured: bool | None = None  # None until the player has said
    opening: Hand | None = None  # the player's hand before its first move
    split_card: int = 0
    hands: int = 1  # the player's, finished or not
    waiting: int = 0  # split hands that have yet to get their second card
    finished: tuple[Hand, ...] = ()
    contested: bool = False  # whether any finished hand still depends on the dealer's draws


class State(NamedTuple):
    player: Hand
    dealer: Hand
    context: Context


class Ending(NamedTuple):
    """What is recorded of a finished game. Every bust total reads as one past the target."""

    player_total: int | None  # None after a split, or when a peek ended the game
    dealer_total: int | None  # None when the dealer had no turn
    payoff: float


NO_HAND = Hand(stake=0, move=STAND)  # the player's, once the last split hand is set aside
LOWER_HAND = Hand(move=STAND)  # stands for any ordinary opening hand, since all lose alike to a natural
_MUST_STAND, _MUST_HIT = (STAND,), (HIT,)


def start(rules: Rules) -> State:
    """A game as it is dealt at a table, with both opening hands first."""
    return State(Hand(), Hand(), Context(dealer_first=rules.opening_cards))


def turn(rules: Rules, state: State) -> Turn:
    player, dealer, context = state
    if dealer.size < context.dealer_first:
        return DEALER_CARD
    if player.move is None and player.size < rules.opening_cards and not player.origin:
        return PLAYER_CARD
    if context.insured is None and _offers_insurance(rules, dealer):
        return INSURANCE
    if rules.dealer_peeks and ends_at_the_peek(rules, state):
        return OVER
    if (allowed := player_moves(rules, player, context.hands)) != _MUST_STAND:
        return PLAYER_CARD if allowed == _MUST_HIT else PLAYER_MOVE
    if context.hands > 1 and player.stake:
        return SET_ASIDE
    if dealer.size < rules.opening_cards:
        return DEALER_CARD if turns_hole_card(rules, state) else OVER
    allowed = dealer_moves(rules, dealer)
    if allowed == _MUST_STAND or not dealer_plays(rules, state):
        return OVER
    return DEALER_CARD if allowed == _MUST_HIT else DEALER_MOVE


def players_turn_is_over(state: State, now: Turn) -> bool:
    """`now` is what `turn` gives for the state."""
    if now is DEALER_CARD:
        return state.dealer.size >= state.context.dealer_first
    return now is DEALER_MOVE or now is OVER


def player_moves(rules: Rules, hand: Hand, hands: int) -> Moves:
    """The moves allowed on this hand, for a player who has `hands` hands in all.

    If just one is allowed, it is made without asking the strategy.
    """
    if hand.move is not None:
        return _MUST_HIT if hand.move is HIT or hand.move is DOUBLE else _MUST_STAND
    if hand.size < rules.opening_cards:
        return _MUST_HIT
    on_target = rules.player_stands_on_target and hand.total == rules.target
    if on_target or is_bust(rules, hand) or outright(rules, hand) or must_stop(rules, hand, "player"):
        return _MUST_STAND
    reaches_minimum = hand.total >= rules.player_must_reach or bool(special_hands_in(rules, hand, "player"))
    if hand.stake > 1:
        draws = rules.hit_after_double
        return tuple(
            compress(MOVES, (reaches_minimum or not draws, draws, False, False, rules.double_rescue))
        )
    if hand.size > rules.double_up_to or not rules.options:
        return STAND_OR_HIT if reaches_minimum else _MUST_HIT
    draws = hand.origin is not Origin.SPLIT_ACE or rules.hit_split_aces
    may_stand = reaches_minimum or not draws
    may_double = (
        draws and hand.total in rules.doubling_totals and (rules.double_after_split or not hand.origin)
    )
    may_split = pair_in(hand) and hands < most_hands(rules, hand.pair)
    may_surrender = rules.surrender != "none" and hand.size == 2 and not hand.origin
    return tuple(compress(MOVES, (may_stand, draws, may_double, may_split, may_surrender)))


def dealer_moves(rules: Rules, hand: Hand) -> Moves:
    if hand.move is not None:
        return (hand.move,)
    if is_bust(rules, hand) or must_stop(rules, hand, "dealer"):
        return _MUST_STAND
    if rules.dealer_must_draw and hand.size == rules.opening_cards:
        return _MUST_HIT
    return _MUST_STAND if rules.dealer_wins_on_target and hand.total == rules.target else STAND_OR_HIT


def moves(rules: Rules, state: State, seat: Seat) -> Moves:
    if seat == "dealer":
        return dealer_moves(rules, state.dealer)
    return player_moves(rules, state.player, state.context.hands)


def most_hands(rules: Rules, card: int) -> int:
    """How many hands a pair of this card may become."""
    splits_once = card == ACE and rules.has_aces and not rules.resplit_aces
    return min(rules.split_hands, 2) if splits_once else rules.split_hands


def after_card(rules: Rules, state: State, seat: Seat, card: int) -> State:
    player, dealer, context = state
    if seat == "player":
        return State(take(rules, player, card), dealer, context)
    return State(player, take(rules, dealer, card), context)


def after_move(rules: Rules, state: State, seat: Seat, move: Move) -> State:
    player, dealer, context = state
    if seat == "dealer":
        return State(player, Hand(*dealer[:-1], move), context)
    if rules.dealer_peeks and context.opening is None:
        context = context._replace(opening=player)
    if move is SPLIT:
        context = context._replace(
            split_card=player.pair, hands=context.hands + 1, waiting=context.waiting + 1
        )
        return State(split_hand(rules, player.pair), dealer, context)
    return State(Hand(*player[:-2], player.stake * (2 if move is DOUBLE else 1), move), dealer, context)


def after_insurance(state: State, taken: bool) -> State:
    return state._replace(context=state.context._replace(insured=taken))


def after_setting_aside(rules: Rules, state: State) -> State:
    player, dealer, context = state
    after = context._replace(
        waiting=max(0, context.waiting - 1),
        finished=(*context.finished, player),
        contested=_is_contested(rules, state),
    )
    return State(split_hand(rules, context.split_card) if context.waiting else NO_HAND, dealer, after)


def split_hand(rules: Rules, card: int) -> Hand:
    origin = Origin.SPLIT_ACE if card == ACE and rules.has_aces else Origin.SPLIT
    return take(rules, Hand(origin=origin), card)


def extra_stake(hand: Hand, move: Move) -> int:
    """How many more opening bets the move takes."""
    return hand.stake if move is DOUBLE or move is SPLIT else 0


def ends_at_the_peek(rules: Rules, state: State) -> bool:
    """Whether the dealer peeks and finds a natural. Only an early surrender comes before that."""
    if not (rules.dealer_peeks and is_natural(rules, state.dealer)):
        return False
    is_first_move = state.context.opening is None and state.player.stake == 1
    may_surrender = is_first_move and SURRENDER in moves(rules, state, "player")
    return not (rules.surrender == "early" and (may_surrender or is_surrendered(state.player)))


def turns_hole_card(rules: Rules, state: State) -> bool:
    """Whether anything depends on the dealer's opening hand, once the player's turn is over."""
    if state.context.insured:
        return True
    if is_surrendered(state.player):
        return rules.surrender == "late"
    return rules.dealer_peeks or _is_contested(rules, state)


def shows_hole_card(rules: Rules, state: State) -> bool:
    """Whether the hole card is shown. A casino shows it even when nothing depends on it."""
    return bool(rules.options or rules.insurance or rules.penetration) or turns_hole_card(rules, state)


def dealer_plays(rules: Rules, state: State) -> bool:
    """Whether the dealer has a turn, once the player's is over and the hole card is turned."""
    player, dealer, _ = state
    # A casino pays a natural on the spot, unless the dealer has one too.
    if (rules.dealer_peeks or rules.player_stands_on_target) and is_natural(rules, player):
        lacks_one = dealer.size == 2 and not is_natural(rules, dealer)
        if lacks_one and only_a_natural_rivals(rules, player):
            return False
    return _is_contested(rules, state)


def settled_hands(rules: Rules, state: State) -> tuple[Hand, ...]:
    """The player's hands that count in a finished game."""
    player, _, context = state
    if ends_at_the_peek(rules, state):
        # The peek came before any move, so the opening hand is settled. A hand that was made to draw has
        # left no record of that, but it can't have been a natural.
        opening = context.opening or player
        is_kept = opening.size == rules.opening_cards or is_surrendered(opening)
        return (opening if is_kept else LOWER_HAND,)
    return context.finished if context.hands > 1 else (player,)


def payoff(rules: Rules, state: State) -> float:
    """The player's net result in a finished game, for an opening bet of one."""
    insurance = insurance_gain(rules, state.dealer) if state.context.insured else 0.0
    return sum([gain(rules, hand, state.dealer) for hand in settled_hands(rules, state)], insurance)


def share_of(rules: Rules, state: State, hand: Hand) -> float:
    """What one more split hand adds to the net result of a finished game."""
    with_it = state._replace(context=state.context._replace(finished=(*state.context.finished, hand)))
    return payoff(rules, with_it) - payoff(rules, state)


def ending(rules: Rules, state: State) -> Ending:
    player, dealer, context = state
    if rules.dealer_peeks and ends_at_the_peek(rules, state):
        return Ending(None, dealer.total, payoff(rules, state))
    return Ending(
        recorded_total(rules, player) if context.hands == 1 else None,
        recorded_total(rules, dealer) if dealer_plays(rules, state) else None,
        payoff(rules, state),
    )


def recorded_total(rules: Rules, hand: Hand) -> int:
    return rules.target + 1 if is_bust(rules, hand) else hand.total


def deck_surely_lasts(rules: Rules, spare: int = 0) -> bool:
    """Whether the deck can't run out in a game, even with `spare` of its highest cards taken out.

    It can't if its cards add up to more than the hands would if each went bust by the highest card.
    """
    highest = rules.cards[-1]
    most_dealt = (rules.split_hands + 1) * (max(rules.target, highest) + highest) + spare * highest
    return rules.replace or sum(rules.cards) * rules.copies - sum(rules.cards_gone) > most_dealt


def _is_contested(rules: Rules, state: State) -> bool:
    """Whether the result of any of the player's hands still depends on the dealer's."""
    player = state.player
    return state.context.contested or (player.stake > 0 and outright(rules, player) is None)


def _offers_insurance(rules: Rules, dealer: Hand) -> bool:
    return rules.insurance and rules.has_aces and dealer.cards[: rules.cards_shown] == (ACE,)
