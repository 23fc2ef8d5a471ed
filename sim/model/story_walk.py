"""The walk for games that are stepped through, whose table says who gets each card and which move is made."""

from dataclasses import dataclass

from sim.game.machine import Seat, State
from sim.game.moves import Move
from sim.model.nodes import Expansion, Node
from sim.model.shoe_walk import ShoeWalk
from sim.model.table import MOVED, Label


@dataclass(frozen=True)
class _Moved:
    move: Move
    then: Node


class StoryWalk(ShoeWalk):
    keeps_totals = True

    def _expand(self, node: Node) -> Expansion:
        if isinstance(node, _Moved):
            return Label(MOVED, move=node.move), [node.then]
        return super()._expand(node)

    def _draw(self, seat: Seat, state: State) -> tuple[Label, list[Node]]:
        label, successors = super()._draw(seat, state)
        return label._replace(seat=seat) if seat == "player" else label, successors

    def _after(self, state: State, move: Move) -> Node:
        after = super()._after(state, move)
        return (
            _Moved(move, after) if self.counter else after
        )  # whoever makes an open choice knows what it was
