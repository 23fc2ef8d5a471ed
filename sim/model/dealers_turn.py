"""Making the rows of a game's table that come after the player's turn.

The player may finish with many hands, and the dealer plays much the same against them all. So each of the
dealer's hands is visited once, with an array that says which *final hands* it can meet. A final hand here is
the player's hand together with the rest of the state, such as any split. Those that differ only in their
totals are of one *class*, and the state machine is asked about one of each class.

Hands are visited from the lowest hard total up. Only a cycle leads back to one that has been visited.
"""

import heapq
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import filterfalse
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.errors import InputError
from sim.game import machine
from sim.game.forgetting import Recall, after_players_turn, settlement_class
from sim.game.hands import Hand, hard_total
from sim.game.hole_card import cards_owed
from sim.game.machine import Context, State, Turn
from sim.game.moves import HIT, STAND, STAND_OR_HIT
from sim.game.rules import Rules
from sim.model.labels import Coin, DealerChoice, Draw, End, Fault, Impossible, Label
from sim.model.options import Options
from sim.model.rows import Rows
from sim.model.table import NOWHERE, Flags, Numbers
from sim.model.transitions import Transitions
from sim.policy.asking import Answer, Asker

FINAL_HANDS_TO_A_STATE = 12  # so many count as one against the limit on states
_NO_CONTEXT = Context(dealer_first=0)


class _Step(NamedTuple):
    """What follows one of the dealer's hands, against some of the final hands."""

    against: Flags  # [final hand]
    label: Label | None  # None for an ending, and for a move that is certain, which needs no row
    successors: Sequence[Hand | None]  # None where the deck lacks the card


@dataclass(eq=False)
class DealersTurn:
    rules: Rules
    recall: Recall
    options: Options
    transitions: Transitions
    dealer: Asker | None  # None leaves the dealer's moves for the solver to choose
    rows: Rows

    def add_rows(self, starts: Sequence[State]) -> list[int]:
        """Add the rows that follow these states, and give each state's row number."""
        starts = [after_players_turn(self.rules, self.recall, state) for state in starts]
        places: dict[tuple[Hand, Context], int] = {}
        place_of = [places.setdefault((player, context), len(places)) for player, _, context in starts]
        self._classify(list(places))
        reached = {dealer: np.zeros(len(places), bool) for dealer in {state.dealer: 0 for state in starts}}
        for state, place in zip(starts, place_of, strict=True):
            reached[state.dealer][place] = True
        numbers = self._numbered(self._explored(reached), reached)
        return [int(numbers[state.dealer][place]) for state, place in zip(starts, place_of, strict=True)]

    def _classify(self, final_hands: list[tuple[Hand, Context]]) -> None:
        classes = [(settlement_class(self.rules, player), context) for player, context in final_hands]
        numbers = {each: number for number, each in enumerate(dict.fromkeys(classes))}
        self._final_hands, self._class_of = final_hands, np.array([numbers[each] for each in classes])
        self._one_of_each_class = list(dict(zip(classes, final_hands, strict=True)).values())
        self._totals = np.array([player.total for player, _ in final_hands], np.int32)
        # Rows that lead to different totals are never alike, so with many totals none are merged.
        has_few_totals = len(set(self._totals.tolist())) < max(100, len(final_hands) / 2)
        self._merges = has_few_totals or not self.options.keeps_totals
        self._by_turn = cache(partial(_by_turn, self._class_of))
        if self.dealer:
            self._ask = self.dealer.ask_dealer([player for player, _ in final_hands])

    def _explored(self, reached: dict[Hand, Flags]) -> dict[Hand, list[_Step]]:
        """The steps from each of the dealer's hands, which comes after the hand that first leads to it."""
        waiting = sorted((self._visiting_order(hand), number, hand) for number, hand in enumerate(reached))
        steps: dict[Hand, list[_Step]] = {}
        while waiting:
            *_, hand = heapq.heappop(waiting)
            steps[hand] = list(self._steps(hand, reached[hand]))
            shared = len(self._final_hands) / FINAL_HANDS_TO_A_STATE
            self.rows.count_towards_limit(len(steps[hand]) + len(hand.cards) + shared)
            for against, _, successors in steps[hand]:
                for each in filter(None, successors):
                    if each not in reached:
                        heapq.heappush(waiting, (self._visiting_order(each), len(reached), each))
                        reached[each] = against
                    elif reached[each] is not against:
                        if each in steps and (against & ~reached[each]).any():  # so it must be visited again
                            heapq.heappush(waiting, (self._visiting_order(each), len(reached), each))
                        reached[each] = reached[each] | against
        return steps

    def _visiting_order(self, hand: Hand) -> tuple[int, int, bool]:
        return min(hand.size, self.rules.opening_cards), hard_total(self.rules, hand), hand.move is not None

    def _steps(self, hand: Hand, against: Flags) -> Iterator[_Step]:
        turns = [self.transitions.turn(player, hand, context) for player, context in self._one_of_each_class]
        for turn, among in self._by_turn(tuple(turns)):
            some = against if among is None else against & among
            if some is not against and not np.count_nonzero(some):
                continue
            if turn is Turn.DEALER_CARD:
                yield _Step(some, Draw(), self.transitions.after_cards("dealer", hand, _NO_CONTEXT))
            elif turn is Turn.DEALER_MOVE:
                yield from self._decisions(hand, some)
            else:
                yield _Step(some, None, ())

    def _decisions(self, hand: Hand, against: Flags) -> Iterator[_Step]:
        after = [self.transitions.after_move("dealer", hand, _NO_CONTEXT, move)[0] for move in STAND_OR_HIT]
        if self.dealer:
            asked = len(self.dealer.answers)
            for answer, some in self._ask(hand, against).items():
                yield self._following(answer, some, after)
            self.rows.count_towards_limit(len(self.dealer.answers) - asked)
        elif self.options.open_dealer:
            for place in np.flatnonzero(against).tolist():
                yield _Step(np.arange(len(against)) == place, DealerChoice(self._state(place, hand)), after)
        else:
            yield _Step(against, DealerChoice(), after)

    def _following(self, answer: Answer, against: Flags, after: list[Hand]) -> _Step:
        if isinstance(answer, InputError):
            return _Step(against, Fault(answer), ())
        if not (answer[STAND] and answer[HIT]):
            return _Step(against, None, [after[HIT if answer[HIT] else STAND]])
        if answer[HIT] != 0.5:  # this is dealt as several fair coins, each a state
            self.rows.count_towards_limit(8 * int(against.sum()))
        return _Step(against, Coin(answer[HIT] / (answer[STAND] + answer[HIT])), after)

    def _numbered(
        self, steps: dict[Hand, list[_Step]], reached: dict[Hand, Flags]
    ) -> dict[Hand | None, Numbers]:
        """For each of the dealer's hands, the number of its state against each final hand."""
        rows, numbers = self.rows, dict[Hand | None, Numbers]()
        if any(None in step.successors for each in steps.values() for step in each):
            numbers[None] = np.full(len(self._final_hands), rows.add(Impossible()), np.int32)
        for hand in reversed(steps):
            own = np.empty(len(self._final_hands), np.int32)
            for against, label, successors in steps[hand]:
                for earlier in filter(
                    None, filterfalse(numbers.__contains__, successors)
                ):  # it closes a cycle
                    numbers[earlier] = np.empty_like(own)
                    numbers[earlier][reached[earlier]] = rows.add_returns(int(reached[earlier].sum()))
                if label and successors:
                    columns = np.array([numbers[each] for each in successors])[:, against]
                    own[against] = rows.add_all(rows.labels[label], columns, self._merges)
                elif label:
                    own[against] = rows.add(label)
                elif successors:
                    np.copyto(own, numbers[successors[0]], where=against)
                else:
                    own[against] = self._endings(hand, against.nonzero()[0])
            if hand in numbers:
                rows.lead_back(numbers[hand][reached[hand]], own[reached[hand]])
            numbers[hand] = own
        return numbers

    def _endings(self, hand: Hand, places: NDArray[np.intp]) -> Numbers:
        """Final hands of one class end alike if they are all below the dealer's total, level, or above."""
        totals = self._totals[places]
        alike = 3 * self._class_of[places] + np.sign(totals - hand.total) + 1
        examples = np.full(3 * len(self._one_of_each_class), NOWHERE)
        examples[alike] = places
        ended = np.array(
            [self._ending(self._state(at, hand)) if at != NOWHERE else (0,) * 4 for at in examples.tolist()]
        )
        labels, records_own_total, *recorded = ended[alike].T
        recorded[0] = np.where(records_own_total, totals, recorded[0])
        numbers = self.rows.add_all(labels, np.array(recorded), self._merges)
        # In a shoe the hole card is dealt even when nothing depends on it.
        for _ in range(cards_owed(self.rules, hand) if self.options.in_shoe else 0):
            any_card = np.array([numbers] * len(self.rules.deck.values))
            numbers = self.rows.add_all(self.rows.labels[Draw()], any_card)
        return numbers

    def _ending(self, state: State) -> tuple[int, bool, int, int]:
        """Its label's number, whether the player's total is recorded as it stands, and both totals."""
        *totals, payoff = machine.ending(self.rules, state)
        keeps_totals = self.options.keeps_totals
        player, dealer = (NOWHERE if each is None or not keeps_totals else int(each) for each in totals)
        peeked = not self.options.in_shoe and machine.ends_at_the_peek(self.rules, state)
        label = End(payoff, peeked, state if state.context.hands > 1 else None)
        return self.rows.labels[label], player == state.player.total, player, dealer

    def _state(self, place: int, hand: Hand) -> State:
        player, context = self._final_hands[place]
        return State(player, hand, context)


def _by_turn(class_of: NDArray[np.intp], turns: tuple[Turn, ...]) -> list[tuple[Turn, Flags | None]]:
    """From each class's turn: each turn, with the final hands that have it, or None if all do."""
    if len(set(turns)) == 1:
        return [(turns[0], None)]
    return [(turn, (np.array(turns) == turn)[class_of]) for turn in dict.fromkeys(turns)]
