"""Snapshots of the table, called scenes, which hold only what the player may see at that moment."""

from typing import Literal, NamedTuple

from sim.game import machine, view
from sim.game.hands import Hand
from sim.game.machine import State
from sim.game.rules import Rules
from sim.game.settling import gain, insurance_gain

Moment = Literal[
    "dealt",
    "player_drew",
    "player_stood",
    "player_split",
    "dealer_peeked",  # and found a natural
    "dealer_showed",  # the hole card, without taking a turn
    "dealer_began",
    "dealer_drew",
    "dealer_ended",
    "over",
]


class Scene(NamedTuple):
    """The table at one moment. It holds nothing that is still hidden, so nothing can show that early."""

    moment: Moment
    state: State  # with only those of the dealer's cards that lie face up
    face_down: int
    hands: tuple[Hand, ...]  # the player's, in the order in which they are played
    in_play: int | None  # an index into `hands`, during the player's turn
    # Once the game is over:
    gains: tuple[float, ...] = ()  # of each hand
    insurance: float | None = None  # its gain, if it was taken
    payoff: float = 0
    deck: tuple[int, ...] = ()

    @property
    def player(self) -> Hand:
        """The hand in play, or else the first."""
        return self.hands[self.in_play or 0]

    @property
    def dealer(self) -> Hand:
        return self.state.dealer

    @property
    def seen(self) -> list[int]:
        """Every card that lies face up."""
        return [card for hand in (*self.hands, self.dealer) for card in hand.cards]


def in_players_turn(rules: Rules, moment: Moment, state: State) -> Scene:
    """The scene while the player is to act, with any hole card face down."""
    shown, context = view.face_up(rules, state.dealer), state.context
    waiting = [machine.split_hand(rules, context.split_card) for _ in range(context.waiting)]
    hands = *context.finished, state.player, *waiting
    face_down = state.dealer.size - shown.size
    return Scene(moment, state._replace(dealer=shown), face_down, hands, len(context.finished))


def after_players_turn(rules: Rules, moment: Moment, state: State) -> Scene:
    """The scene once the player's turn is over, and the hole card is turned."""
    return Scene(moment, state, 0, machine.settled_hands(rules, state), None)


def settled(rules: Rules, last: Scene, state: State, deck: tuple[int, ...]) -> Scene:
    """The last scene of a finished game, with the result."""
    hands = machine.settled_hands(rules, state)
    return last._replace(
        moment="over",
        hands=hands,
        in_play=None,
        gains=tuple(gain(rules, hand, state.dealer) for hand in hands),
        insurance=insurance_gain(rules, state.dealer) if state.context.insured else None,
        payoff=machine.payoff(rules, state),
        deck=deck,
    )
