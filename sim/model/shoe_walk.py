"""The walk for a shoe, where every card is really dealt and the count can decide a move."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from sim.game import machine
from sim.game.forgetting import Recall, face_down, with_hole_card_for_peek
from sim.game.machine import Ending, Seat, State, Turn
from sim.game.moves import Moves
from sim.game.rules import Rules
from sim.model.nodes import Expansion, Node
from sim.model.table import BY_COUNT, DRAW, END, Label
from sim.model.walk import Ask, Walk
from sim.policy.asking import ByCount


@dataclass(frozen=True)
class _Fork:
    """Where the count leads: `chosen` is as in `ByCount`."""

    chosen: str
    successors: tuple[Node, ...]
    face_down: tuple[int, ...]


@dataclass(frozen=True)
class _Unturned:
    """The game is over, but the dealer's cards have yet to be turned and counted."""

    cards: int
    ending: Label


class ShoeWalk(Walk):
    """`insures` says for each reading whether the player does. With no player, choices are open."""

    def __init__(
        self,
        rules: Rules,
        recall: Recall,
        dealer: Mapping[Seat, Ask],
        player: Callable[[State, Moves], ByCount] | None,
        insures: Sequence[bool],
    ) -> None:
        super().__init__(rules, recall, dealer, every_hand=True)
        self.player, self.insures = player, "".join(map(chr, insures))
        self.deck_limits_hands = False  # a shoe that runs dry brings more of each card

    def _expand(self, node: Node) -> Expansion:
        if isinstance(node, _Fork):
            *others, last = node.successors
            if not others:
                return self._expand(last)
            rest = others[0] if len(others) == 1 else _Fork(node.chosen, tuple(others), node.face_down)
            label = Label(BY_COUNT, heads_at=_where(node.chosen, len(others)), face_down=node.face_down)
            return label, [rest, last]
        if isinstance(node, _Unturned):
            if not node.cards:
                return node.ending, []
            return Label(DRAW), [_Unturned(node.cards - 1, node.ending)] * len(self.rules.deck.values)
        return super()._expand(node)

    def _expand_state(self, state: State) -> Expansion:
        return super()._expand_state(with_hole_card_for_peek(self.rules, state))

    def _expand_turn(self, state: State, turn: Turn) -> Expansion:
        rules = self.rules
        if turn is machine.INSURANCE:
            return self._fork(
                state, self.insures, [machine.after_insurance(state, each) for each in (False, True)]
            )
        if turn is machine.PLAYER_MOVE and self.player:
            allowed = machine.moves(rules, state, "player")
            answers, chosen = self.player(state, allowed)
            return self._fork(
                state, chosen, [self._following("player", state, allowed, each) for each in answers]
            )
        label, successors = super()._expand_turn(state, turn)
        if label.ending:
            ending = Label(END, state=label.state, ending=self._kept_of(label.ending))
            return self._expand(_Unturned(max(0, rules.opening_cards - state.dealer.size), ending))
        if turn is machine.PLAYER_CARD:
            label = label._replace(face_down=face_down(rules, state))
        return label, successors

    def _kept_of(self, ending: Ending) -> Ending:
        """Only the result, which makes the table smaller."""
        return Ending(None, None, ending.payoff)

    def _fork(self, state: State, chosen: str, successors: list[Node]) -> Expansion:
        if not chosen:
            return self._expand(successors[0])
        return self._expand(_Fork(chosen, tuple(successors), face_down(self.rules, state)))


@lru_cache(maxsize=1024)
def _where(chosen: str, number: int) -> bytes:
    return bytes(ord(each) == number for each in chosen)
