"""The walk from the end of the player's turn. Each of the dealer's hands is visited once, for every player's.

What the player is left with, a hand and its context, is a *stance*. Stances that differ only in their totals
are of one kind, and the state machine is asked about one of each kind.
"""

import heapq
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.errors import InputError
from sim.game import machine
from sim.game.forgetting import Recall, after_players_turn, but_for_its_total
from sim.game.hands import Hand, hard_total
from sim.game.machine import Context, State, Turn
from sim.game.moves import HIT, STAND, STAND_OR_HIT
from sim.game.rules import Rules
from sim.model.rows import Rows
from sim.model.table import COIN, DEALER_CHOICE, DRAW, END, NOWHERE, Flags, Label, Numbers
from sim.model.transitions import Transitions
from sim.policy.asking import Answer, Asker

STANCES_TO_A_STATE = 12  # towards the limit, since they are walked together
_NO_CONTEXT, _DRAW = Context(dealer_first=0), Label(DRAW)


@dataclass(frozen=True)
class Dealer:
    asker: Asker | None  # None leaves the choices open
    names_choices: bool = False  # with their states, which keeps apart those that are alike


class _Step(NamedTuple):
    """What follows one of the dealer's hands, against some of the stances."""

    stances: Flags
    label: Label | None  # None for a sure move, which needs no row, and for an ending
    successors: Sequence[Hand | None]  # None where the deck lacks the card


@dataclass(eq=False)
class DealersTurn:
    rules: Rules
    recall: Recall
    dealer: Dealer
    rows: Rows
    transitions: Transitions
    turns_every_card: bool  # even when nothing depends on the dealer's hand, as in a shoe
    keeps_totals: bool

    def numbers(self, starts: Sequence[State]) -> list[int]:
        """Add the rows that follow these states, and give the number of each one's own."""
        starts = [after_players_turn(self.rules, self.recall, state) for state in starts]
        places: dict[tuple[Hand, Context], int] = {}
        place_of = [places.setdefault((player, context), len(places)) for player, _, context in starts]
        self._take_stances(list(places))
        reached = {state.dealer: np.zeros(len(places), bool) for state in starts}
        for state, place in zip(starts, place_of, strict=True):
            reached[state.dealer][place] = True
        numbers = self._numbered(self._explored(reached))
        return [int(numbers[state.dealer][place]) for state, place in zip(starts, place_of, strict=True)]

    def _take_stances(self, stances: list[tuple[Hand, Context]]) -> None:
        likes = [(but_for_its_total(self.rules, player), context) for player, context in stances]
        kinds = {like: kind for kind, like in enumerate(dict.fromkeys(likes))}
        self._stances, self._kind_of = stances, np.array([kinds[like] for like in likes])
        self._one_of_each_kind = list(dict(zip(likes, stances, strict=True)).values())
        self._totals = np.array([player.total for player, _ in stances], np.int32)
        # Rows that lead to different totals are never alike, so among many totals it hardly pays to look.
        self._merges = not self.keeps_totals or len(set(self._totals.tolist())) < max(100, len(stances) / 2)
        self._parted = cache(partial(_parted, self._kind_of))
        if asker := self.dealer.asker:
            self._ask = asker.facing([player for player, _ in stances])

    def _explored(self, reached: dict[Hand, Flags]) -> dict[Hand, list[_Step]]:
        """The steps from each hand, which comes after every hand that leads to it."""
        waiting = sorted((self._progress(hand), number, hand) for number, hand in enumerate(reached))
        steps: dict[Hand, list[_Step]] = {}
        while waiting:
            *_, hand = heapq.heappop(waiting)
            steps[hand] = list(self._steps(hand, reached[hand]))
            self.rows.spend(len(steps[hand]) + len(hand.cards) + len(self._stances) / STANCES_TO_A_STATE)
            for stances, _, successors in steps[hand]:
                for each in filter(None, successors):
                    if each not in reached:
                        heapq.heappush(waiting, (self._progress(each), len(reached), each))
                        reached[each] = stances
                    elif reached[each] is not stances:
                        reached[each] = reached[each] | stances
        return steps

    def _progress(self, hand: Hand) -> tuple[int, int, bool]:
        return min(hand.size, self.rules.opening_cards), hard_total(self.rules, hand), hand.move is not None

    def _steps(self, hand: Hand, stances: Flags) -> Iterator[_Step]:
        turns = [self.transitions.turn(player, hand, context) for player, context in self._one_of_each_kind]
        for turn, among in self._parted(tuple(turns)):
            some = stances if among is None else stances & among
            if some is not stances and not np.count_nonzero(some):
                continue
            if turn is Turn.DEALER_CARD:
                yield _Step(some, _DRAW, self.transitions.after_cards("dealer", hand, _NO_CONTEXT))
            elif turn is Turn.DEALER_MOVE:
                yield from self._decisions(hand, some)
            else:
                yield _Step(some, None, ())

    def _decisions(self, hand: Hand, stances: Flags) -> Iterator[_Step]:
        after = [self.transitions.after_move("dealer", hand, _NO_CONTEXT, move)[0] for move in STAND_OR_HIT]
        if asker := self.dealer.asker:
            asked = len(asker.answers)
            for answer, some in self._ask(hand, stances).items():
                yield self._following(answer, some, after)
            self.rows.spend(len(asker.answers) - asked)
        elif self.dealer.names_choices:
            for place in np.flatnonzero(stances).tolist():
                label = Label(DEALER_CHOICE, state=self._state(place, hand))
                yield _Step(np.arange(len(stances)) == place, label, after)
        else:
            yield _Step(stances, Label(DEALER_CHOICE), after)

    def _following(self, answer: Answer, stances: Flags, after: list[Hand]) -> _Step:
        if isinstance(answer, InputError):
            return _Step(stances, Label(END, fault=answer), ())
        if not (answer[STAND] and answer[HIT]):
            return _Step(stances, None, [after[HIT if answer[HIT] else STAND]])
        if answer[HIT] != 0.5:  # it is dealt as a chain of fair coins
            self.rows.spend(8 * int(stances.sum()))
        return _Step(stances, Label(COIN, chance=answer[HIT] / (answer[STAND] + answer[HIT])), after)

    def _numbered(self, steps: dict[Hand, list[_Step]]) -> dict[Hand | None, Numbers]:
        """For each hand, its state against each stance."""
        rows, numbers = self.rows, dict[Hand | None, Numbers]()
        if any(None in step.successors for each in steps.values() for step in each):
            numbers[None] = np.full(len(self._stances), rows.add(Label(END)), np.int32)
        for hand in reversed(steps):
            numbers[hand] = own = np.empty(len(self._stances), np.int32)
            for stances, label, successors in steps[hand]:
                if label and successors:
                    columns = np.array([numbers[each] for each in successors])[:, stances]
                    own[stances] = rows.add_all(rows.labels[label], columns, self._merges)
                elif label:
                    own[stances] = rows.add(label)
                elif successors:
                    np.copyto(own, numbers[successors[0]], where=stances)
                else:
                    own[stances] = self._endings(hand, stances.nonzero()[0])
        return numbers

    def _endings(self, hand: Hand, places: NDArray[np.intp]) -> Numbers:
        totals = self._totals[places]
        alike = 3 * self._kind_of[places] + np.sign(totals - hand.total) + 1
        some = np.full(3 * len(self._one_of_each_kind), NOWHERE)
        some[alike] = places
        ended = np.array(
            [self._ending(self._state(at, hand)) if at != NOWHERE else (0, 0, 0, 0) for at in some.tolist()]
        )
        labels, records_own_total, *recorded = ended[alike].T
        recorded[0] = np.where(records_own_total, totals, recorded[0])
        numbers = self.rows.add_all(labels, np.array(recorded), self._merges)
        for _ in range(self.rules.opening_cards - hand.size if self.turns_every_card else 0):
            any_card = np.array([numbers] * len(self.rules.deck.values))
            numbers = self.rows.add_all(self.rows.labels[_DRAW], any_card)
        return numbers

    def _ending(self, state: State) -> tuple[int, bool, int, int]:
        """Its label's number, whether the player's total is recorded as it stands, and both totals."""
        *totals, payoff = machine.ending(self.rules, state)
        player, dealer = (NOWHERE if each is None or not self.keeps_totals else int(each) for each in totals)
        label = Label(
            END,
            state=state if state.context.hands > 1 else None,
            payoff=payoff,
            peeked=not self.turns_every_card and machine.ends_at_the_peek(self.rules, state),
        )
        return self.rows.labels[label], player == state.player.total, player, dealer

    def _state(self, place: int, hand: Hand) -> State:
        player, context = self._stances[place]
        return State(player, hand, context)


def _parted(kind_of: NDArray[np.intp], turns: tuple[Turn, ...]) -> list[tuple[Turn, Flags | None]]:
    """Given each kind's turn, the stances that have each: None if all do."""
    if len(set(turns)) == 1:
        return [(turns[0], None)]
    return [(turn, (np.array(turns) == turn)[kind_of]) for turn in dict.fromkeys(turns)]
