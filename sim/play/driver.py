"""One game from start to finish: doing whatever the state machine asks for next."""

from collections import deque
from collections.abc import Callable, Iterator
from typing import Protocol

from sim.game import machine
from sim.game.machine import Seat, State, Turn
from sim.game.moves import SPLIT, STAND, Move, Moves
from sim.game.rules import Rules
from sim.play.scenes import Moment, Scene, after_players_turn, in_players_turn, settled
from sim.play.shoe import Shoe

Dealer = Callable[[State], Move]

_DRAWS: dict[Turn, Seat] = {Turn.PLAYER_CARD: "player", Turn.DEALER_CARD: "dealer"}
# A move that takes a card shows when the card comes.
_SHOWN_AT_ONCE: dict[Move, Moment] = {STAND: "player_stood", SPLIT: "player_split"}


class Player(Protocol):
    def move(self, scene: Scene, allowed: Moves) -> Move: ...

    def insures(self, scene: Scene) -> bool: ...


def play_game(rules: Rules, shoe: Shoe, player: Player, dealer: Dealer) -> Iterator[Scene]:
    """Play one game, and yield the table as it looks after each thing that happens."""
    state = _dealt(rules, shoe)
    yield (scene := in_players_turn(rules, "dealt", state))

    while (turn := machine.turn(rules, state)) is not Turn.OVER:
        if turn in (Turn.DEALER_CARD, Turn.DEALER_MOVE) and scene.in_play is not None:
            yield (scene := after_players_turn(rules, "dealer_began", state))
        match turn:
            case Turn.INSURANCE:
                state = machine.after_insurance(state, player.insures(scene))
            case Turn.PLAYER_MOVE:
                move = player.move(scene, machine.moves(rules, state, "player"))
                state = machine.after_move(rules, state, "player", move)
                # After the chance to surrender early, a peek may still cancel the move.
                if move in _SHOWN_AT_ONCE and not machine.ends_at_the_peek(rules, state):
                    yield (scene := in_players_turn(rules, _SHOWN_AT_ONCE[move], state))
            case Turn.PLAYER_CARD:
                state = machine.after_card(rules, state, "player", shoe.draw())
                yield (scene := in_players_turn(rules, "player_drew", state))
            case Turn.SET_ASIDE:
                state = machine.after_setting_aside(rules, state)
            case Turn.DEALER_MOVE:
                state = machine.after_move(rules, state, "dealer", dealer(state))
            case Turn.DEALER_CARD:
                state = machine.after_card(rules, state, "dealer", shoe.draw())
                yield (scene := after_players_turn(rules, "dealer_drew", state))

    for moment in _closing(rules, state, dealer_began=scene.in_play is None):
        yield (scene := after_players_turn(rules, moment, state))
    yield settled(rules, scene, state, tuple(shoe.left))


def _dealt(rules: Rules, shoe: Shoe) -> State:
    """The player's opening cards leave the shoe first, whichever seat the machine serves first."""
    opening = {
        seat: deque(shoe.draw(is_opening=True) for _ in range(rules.opening_cards))
        for seat in ("player", "dealer")
    }
    state = machine.start(rules)
    while any(opening.values()):
        seat = _DRAWS[machine.turn(rules, state)]
        state = machine.after_card(rules, state, seat, opening[seat].popleft())
    return state


def _closing(rules: Rules, state: State, dealer_began: bool) -> list[Moment]:
    """What is left to show of the dealer's hand, once nobody has anything more to do."""
    if dealer_began:
        return ["dealer_ended"]
    if machine.ends_at_the_peek(rules, state):
        return ["dealer_peeked"]
    if machine.dealer_plays(rules, state):
        return ["dealer_began", "dealer_ended"]
    return ["dealer_showed"] if machine.shows_hole_card(rules, state) else []
