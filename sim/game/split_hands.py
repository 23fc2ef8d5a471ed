"""One hand of a split, taken apart from the others.

Any order of the cards is as likely as any other, so a hand has the same odds whether it is played first or
last. That lets the solver and the coach follow just one.
"""

from dataclasses import replace

from sim.game.machine import Context, State, most_hands
from sim.game.moves import SPLIT
from sim.game.rules import Rules
from sim.game.view import player_view


def as_own_game(rules: Rules, state: State) -> tuple[Rules, State]:
    """The hand in play as the player sees it: with the hole card back in the deck, and no other hands."""
    view = player_view(rules, state)
    hands = most_hands(rules, view.hand.pair) - state.context.hands + 1 if SPLIT in view.moves else 1
    context = Context(view.dealer.size, insured=False)
    return replace(rules, split_hands=hands), State(view.hand, view.dealer, context)


def one_split_hand(rules: Rules, state: State, can_resplit: bool) -> State:
    """One hand just after the split. `can_resplit` says whether the limit on hands allows another split."""
    hands = 2 if can_resplit else most_hands(rules, state.context.split_card)
    return state._replace(context=state.context._replace(hands=hands, waiting=0, split_card=0))


def as_only_hand(state: State) -> State:
    """A split hand that is past splitting again. From here on it is played like any other."""
    return State(state.player._replace(pair=0), state.dealer, state.context._replace(hands=1))
