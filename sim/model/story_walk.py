"""The walk for games that are stepped through, whose table says who gets each card and which move is made."""

from dataclasses import dataclass

from sim.game import machine
from sim.game.machine import Ending, Seat, State, Turn
from sim.game.moves import Move
from sim.model.nodes import Expansion, Node
from sim.model.shoe_walk import ShoeWalk
from sim.model.table import MOVED, Label


@dataclass(frozen=True)
class _Moved:
    move: Move
    then: Node


class StoryWalk(ShoeWalk):
    def _expand(self, node: Node) -> Expansion:
        if isinstance(node, _Moved):
            return Label(MOVED, move=node.move), [node.then]
        return super()._expand(node)

    def _expand_turn(self, state: State, turn: Turn) -> Expansion:
        label, successors = super()._expand_turn(state, turn)
        return label._replace(seat="player") if turn is machine.PLAYER_CARD else label, successors

    def _after(self, seat: Seat, state: State, move: Move) -> Node:
        after = super()._after(seat, state, move)
        # Whoever makes an open choice knows what it was.
        return _Moved(move, after) if seat == "player" and self.player else after

    def _kept_of(self, ending: Ending) -> Ending:
        return ending
