"""The walk for a shoe, where every card is really dealt and the count can decide a move."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from sim.game import machine
from sim.game.forgetting import Recall, face_down, with_hole_card_for_peek
from sim.game.machine import Seat, State, Turn
from sim.game.moves import Moves
from sim.game.rules import Rules
from sim.model.dealers_turn import Dealer
from sim.model.nodes import Expansion, Node
from sim.model.table import BY_COUNT, Label
from sim.model.walk import Walk
from sim.policy.asking import ByCount


@dataclass(frozen=True)
class _Fork:
    """Where the count leads: `chosen` is as in `ByCount`."""

    chosen: str
    successors: tuple[Node, ...]
    face_down: tuple[int, ...]


class ShoeWalk(Walk):
    """`insures` says for each reading whether the player does. With no `counter`, choices are open."""

    in_shoe = True
    keeps_totals = False  # which makes the table smaller

    def __init__(
        self,
        rules: Rules,
        recall: Recall,
        dealer: Dealer,
        counter: Callable[[State, Moves], ByCount] | None,
        insures: Sequence[bool],
    ) -> None:
        super().__init__(rules, recall, None, dealer, every_hand=True)
        self.counter, self.insures = counter, "".join(map(chr, insures))

    def _expand(self, node: Node) -> Expansion:
        if isinstance(node, _Fork):
            *others, last = node.successors
            if not others:
                return self._expand(last)
            rest = others[0] if len(others) == 1 else _Fork(node.chosen, tuple(others), node.face_down)
            label = Label(BY_COUNT, heads_at=_where(node.chosen, len(others)), face_down=node.face_down)
            return label, [rest, last]
        return super()._expand(node)

    def _expand_state(self, state: State) -> Expansion:
        return super()._expand_state(with_hole_card_for_peek(self.rules, state))

    def _expand_turn(self, state: State, turn: Turn) -> Expansion:
        if turn is machine.INSURANCE:
            answered: list[Node] = [machine.after_insurance(state, each) for each in (False, True)]
            return self._fork(state, self.insures, answered)
        if turn is machine.PLAYER_MOVE and self.counter:
            allowed = machine.moves(self.rules, state, "player")
            answers, chosen = self.counter(state, allowed)
            return self._fork(state, chosen, [self._following(state, allowed, each) for each in answers])
        return super()._expand_turn(state, turn)

    def _draw(self, seat: Seat, state: State) -> tuple[Label, list[Node]]:
        label, successors = super()._draw(seat, state)
        return label._replace(
            face_down=face_down(self.rules, state)
        ) if seat == "player" else label, successors

    def _fork(self, state: State, chosen: str, successors: list[Node]) -> Expansion:
        if not chosen:
            return self._expand(successors[0])
        return self._expand(_Fork(chosen, tuple(successors), face_down(self.rules, state)))


@lru_cache(maxsize=1024)
def _where(chosen: str, number: int) -> bytes:
    return bytes(ord(each) == number for each in chosen)
