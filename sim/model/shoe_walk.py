"""The walk for a shoe, where every card is really dealt and the count can decide a move."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

from sim.game import machine
from sim.game.forgetting import Recall, face_down, with_hole_card_for_peek
from sim.game.machine import Ending, Seat, State
from sim.game.rules import Rules
from sim.model.table import BY_COUNT, DRAW, END, Label
from sim.model.walk import Ask, Expansion, Node, Walk
from sim.policy.asking import Answer

Each = TypeVar("Each")


@dataclass(frozen=True)
class _Fork:
    """Where the count leads: for each reading, an index into `successors`."""

    choices: tuple[int, ...]
    successors: tuple[Node, ...]
    label: Label


@dataclass(frozen=True)
class _Unturned:
    """The game is over, but the dealer's cards have yet to be turned and counted."""

    cards: int
    ending: Label


class ShoeWalk(Walk):
    """`player` answers for each reading of the count or once for all, and `insures` for each."""

    def __init__(
        self,
        rules: Rules,
        recall: Recall,
        dealer: Mapping[Seat, Ask],
        player: Callable[[State], Sequence[Answer]],
        insures: Sequence[bool],
    ) -> None:
        super().__init__(rules, recall, dealer, every_hand=True)
        self.player, self.insures = player, tuple(insures)
        self.deck_limits_hands = False  # a shoe that runs dry brings more of each card

    def _expand(self, node: Node) -> Expansion:
        if isinstance(node, _Fork):
            *others, last = node.successors
            if not others:
                return self._expand(last)
            rest = others[0] if len(others) == 1 else _Fork(node.choices, tuple(others), node.label)
            return node.label._replace(heads_at=bytes(each == len(others) for each in node.choices)), [
                rest,
                last,
            ]
        if isinstance(node, _Unturned):
            if not node.cards:
                return node.ending, []
            return Label(DRAW), [_Unturned(node.cards - 1, node.ending)] * len(self.rules.deck.values)
        return super()._expand(node)

    def _expand_state(self, state: State) -> Expansion:
        rules, state = self.rules, with_hole_card_for_peek(self.rules, state)
        turn = machine.turn(rules, state)
        if turn is machine.INSURANCE:
            return self._fork(state, self.insures, lambda taken: machine.after_insurance(state, taken))
        if turn is machine.PLAYER_MOVE:
            allowed = machine.moves(rules, state, "player")
            return self._fork(
                state, self.player(state), lambda answer: self._following("player", state, allowed, answer)
            )
        label, successors = super()._expand_state(state)
        if label.ending:  # only the result is kept, which makes the table smaller
            ending = Label(END, state=label.state, ending=Ending(None, None, label.ending.payoff))
            return self._expand(_Unturned(max(0, rules.opening_cards - state.dealer.size), ending))
        if turn is machine.PLAYER_CARD:
            label = label._replace(face_down=face_down(rules, state))
        return label, successors

    def _fork(self, state: State, answers: Sequence[Each], following: Callable[[Each], Node]) -> Expansion:
        if len(answers) == 1:
            return self._expand(following(answers[0]))
        numbers = {answer: number for number, answer in enumerate(dict.fromkeys(answers))}
        label = Label(BY_COUNT, face_down=face_down(self.rules, state))
        choices = tuple(map(numbers.__getitem__, answers))
        return self._expand(_Fork(choices, tuple(map(following, numbers)), label))
