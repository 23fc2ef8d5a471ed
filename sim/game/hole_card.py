"""When the dealer's unseen cards are dealt.

At a table they come first. But nobody has seen them, so dealing them after the player's turn gives the same
odds, and then they can't leak into a choice. If they turn out to be a natural that the dealer would have
peeked at, the player's turn is undone.
"""

from functools import partial, reduce
from itertools import product

from sim.game import machine
from sim.game.hands import Hand, is_natural, take
from sim.game.machine import Context, State
from sim.game.moves import Move
from sim.game.rules import Rules


def start_with_hole_card_last(rules: Rules, shows_cards: bool = True, may_insure: bool = False) -> State:
    """The first state of such a game. Without `shows_cards` the face-up cards come last too, for a player
    who never looks at them.
    """
    context = Context(dealer_first=rules.cards_shown * shows_cards, insured=None if may_insure else False)
    return State(Hand(), Hand(), context)


def cards_owed(rules: Rules, dealer: Hand) -> int:
    """How many of the dealer's opening cards have yet to be dealt."""
    return max(0, rules.opening_cards - dealer.size)


def with_hole_card_for_peek(rules: Rules, state: State) -> State:
    """In a shoe a turn can't be undone, since its cards are gone. So a possible natural is dealt first."""
    player, dealer, context = state
    if player.total or not player.stake or not rules.dealer_peeks or dealer.size != context.dealer_first:
        return state
    if not _naturals_from(rules, dealer):
        return state
    return State(player, dealer, context._replace(dealer_first=rules.opening_cards))


def undone_by_peek(rules: Rules, state: State, move: Move) -> list[tuple[tuple[int, ...], float]]:
    """Each way to complete the dealer's hand that would undo this move: its cards, and the payoff then."""
    naturals = _naturals_from(rules, state.dealer) if rules.dealer_peeks else {}
    after = machine.after_move(rules, state, "player", move)
    ends = {cards: after._replace(dealer=dealer) for cards, dealer in naturals.items()}
    return [
        (cards, machine.payoff(rules, end))
        for cards, end in ends.items()
        if machine.ends_at_the_peek(rules, end)
    ]


def _naturals_from(rules: Rules, dealer: Hand) -> dict[tuple[int, ...], Hand]:
    """Each natural that the dealer's opening hand may yet be, by the cards that would make it."""
    to_come = product(rules.deck.values, repeat=cards_owed(rules, dealer))
    hands = {cards: reduce(partial(take, rules), cards, dealer) for cards in to_come}
    return {cards: hand for cards, hand in hands.items() if is_natural(rules, hand)}
