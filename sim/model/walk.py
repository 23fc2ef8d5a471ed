"""Compiling rules and strategies to a table, by driving the state machine through every state of a game."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim import limits
from sim.errors import InputError, TooLargeError
from sim.game import machine
from sim.game.forgetting import Recall, as_only_hand, forget, forget_hand, one_split_hand
from sim.game.hands import Hand, take
from sim.game.machine import Context, Seat, State, Turn
from sim.game.moves import SPLIT, STAND, Move, Moves
from sim.game.rules import Rules
from sim.model.nodes import DRAWS, VOID, AfterCard, Dealt, Expansion, Hands, Mix, Node, SecondCard, Split
from sim.model.table import (
    COIN,
    DEALER_CHOICE,
    END,
    NOWHERE,
    PLAYER_CHOICE,
    SETTING_ASIDE,
    SPLITTING,
    Label,
)
from sim.policy.asking import Answer

Ask = Callable[[State], Answer]


class Walked(NamedTuple):
    labels: list[Label]
    next: NDArray[np.int32]


class Walk:
    """What follows each state. The choices of a seat that has nobody to ask are left open."""

    def __init__(self, rules: Rules, recall: Recall, asks: Mapping[Seat, Ask], every_hand: bool) -> None:
        self.rules, self.recall, self.asks = rules, recall, asks
        self.every_hand = every_hand  # of a split, as a dealer plays them; the solver needs only one
        self.names_dealer_choices = False  # with their states, which keeps apart those that are alike
        self.deck_limits_hands = not rules.replace
        self._drawn: dict[tuple[Seat, Hand, int], list[int]] = {}  # the hand that each card makes
        self._hands, self._dealt = Hands(), dict[tuple[Seat, Hand, Context], AfterCard]()
        self._decided: dict[tuple[Hand, Move], Hand] = {}  # the dealer's

    def from_state(self, start: State, name: str) -> Walked:
        """One row for each set of states that have the same future, successors first."""
        numbers: dict[Node, int] = {None: NOWHERE}
        rows: dict[tuple[Label, tuple[int | None, ...]], int] = {}
        pending: list[tuple[Node, Expansion | None]] = [(start, None)]
        values = len(self.rules.deck.values)
        budget, cost = float(limits.STATES), max(1, values / 10)
        while pending:
            node, expansion = pending.pop()
            if expansion:
                label, successors = expansion
                numbers[node] = rows.setdefault((label, tuple(map(numbers.get, successors))), len(rows))
            elif node not in numbers:
                expansion = self._expand(node)
                budget -= cost * _weight(node, expansion[0])
                if budget < 0:
                    raise TooLargeError(
                        f"{name} is past the limit of {limits.STATES:,} states; "
                        "lower the target, or have strategies look at totals rather than cards."
                    )
                label, successors = expansion
                if None not in (row := tuple(map(numbers.get, successors))):
                    numbers[node] = rows.setdefault((label, row), len(rows))
                    continue
                pending.append((node, expansion))
                pending += [
                    (each, None) for each, number in zip(successors, row, strict=True) if number is None
                ]
        padding = (NOWHERE,) * max(len(Move), values)
        padded = [row + padding[len(row) :] for _, row in rows]
        return Walked([label for label, _ in rows], np.array(padded, np.int32))

    def _expand(self, node: Node) -> Expansion:
        if isinstance(node, Dealt):
            return self._expand_state(node.state)
        if isinstance(node, State):
            return self._expand_state(node)
        if isinstance(node, Mix):
            *others, (weight, last) = node.options
            if not others:
                return self._expand(last)
            rest = others[0][1] if len(others) == 1 else Mix(tuple(others))
            return Label(COIN, chance=weight / sum(weight for weight, _ in node.options)), [rest, last]
        if isinstance(node, Split):
            return self._split(node.state)
        if isinstance(node, SecondCard):
            label, successors = self._draw("player", node.state)
            dealt = zip(self.rules.deck.values, successors, strict=True)
            first = node.state.player.total - self.rules.ace_bonus * node.state.player.soft
            return label, [after if (card == first) == node.pairs else VOID for card, after in dealt]
        return Label(END, fault=node if isinstance(node, InputError) else None), []

    def _expand_state(self, state: State) -> Expansion:
        return self._expand_turn(state, machine.turn(self.rules, state))

    def _expand_turn(self, state: State, turn: Turn) -> Expansion:
        rules = self.rules
        if turn is machine.PLAYER_MOVE or turn is machine.DEALER_MOVE:
            return self._decision("player" if turn is machine.PLAYER_MOVE else "dealer", state)
        if state.context.hands > 1 and not self.every_hand:
            return self._expand_state(as_only_hand(state))
        if turn is machine.PLAYER_CARD or turn is machine.DEALER_CARD:
            return self._draw("player" if turn is machine.PLAYER_CARD else "dealer", state)
        if turn is machine.SET_ASIDE:
            after = forget(rules, self.recall, machine.after_setting_aside(rules, state))
            return Label(SETTING_ASIDE, hand=state.player), [after]
        return Label(
            END,
            state=state if state.context.hands > 1 else None,
            ending=machine.ending(rules, state),
            peeked=machine.ends_at_the_peek(rules, state),
        ), []

    def _draw(self, seat: Seat, state: State) -> Expansion:
        player, dealer, context = state
        own, other = (player, dealer) if seat == "player" else (dealer, player)
        if (numbers := self._drawn.get(key := (seat, own, context.hands))) is None:
            hands = (self._with_card(seat, state, card) for card in self.rules.deck.values)
            numbers = self._drawn[key] = [self._hands.number(hand) for hand in hands]
        if (dealt := self._dealt.get(rest := (seat, other, context))) is None:
            dealt = self._dealt[rest] = AfterCard(self._hands.each, seat, other, context)
        face_down = max(0, self.rules.opening_cards - dealer.size) if seat == "player" else 0
        return DRAWS[face_down], list(map(dealt.__getitem__, numbers))

    def _with_card(self, seat: Seat, state: State, card: int) -> Hand | None:
        """The seat's hand with the card, unless it holds every one of them already."""
        hand, deck = state.player if seat == "player" else state.dealer, self.rules.deck
        keeps_cards = self.recall.player_cards if seat == "player" else self.recall.dealer_cards
        if keeps_cards and self.deck_limits_hands and hand.cards.count(card) >= deck.holds(card):
            return None
        return forget_hand(self.rules, self.recall, take(self.rules, hand, card), seat, state.context)

    def _decision(self, seat: Seat, state: State) -> Expansion:
        allowed = machine.moves(self.rules, state, seat)
        if state.context.hands > 1 and not self.every_hand:  # SPLITTING accounts for splitting again
            allowed = tuple(move for move in allowed if move is not SPLIT)
        if seat not in self.asks:
            is_named = seat == "player" or self.names_dealer_choices
            label = Label(
                PLAYER_CHOICE if seat == "player" else DEALER_CHOICE, state=state if is_named else None
            )
            return label, [self._after(seat, state, move) if move in allowed else None for move in Move]
        return self._expand(self._following(seat, state, allowed, self.asks[seat](state)))

    def _following(self, seat: Seat, state: State, allowed: Moves, answer: Answer) -> Node:
        if isinstance(answer, InputError):
            return answer
        options = [(answer[move], self._after(seat, state, move)) for move in allowed if answer[move]]
        return options[0][1] if len(options) == 1 else Mix(tuple(options))

    def _after(self, seat: Seat, state: State, move: Move) -> Node:
        if move is SPLIT and not self.every_hand:
            return Split(state)
        if seat == "dealer" and (hand := self._decided.get((state.dealer, move))):  # all else stays as it is
            return State(state.player, hand, state.context)
        after = forget(self.rules, self.recall, machine.after_move(self.rules, state, seat, move))
        if seat == "dealer":
            self._decided[state.dealer, move] = after.dealer
        return after

    def _split(self, state: State) -> Expansion:
        rules, card = self.rules, state.player.pair
        split = forget(rules, self.recall, machine.after_move(rules, state, "player", SPLIT))
        full, roomy = (one_split_hand(rules, split, may_split_again) for may_split_again in (False, True))
        label = Label(SPLITTING, chance=1.0, card=card, most_hands=machine.most_hands(rules, card))
        again = roomy._replace(player=self._with_card("player", roomy, card) or machine.NO_HAND)
        kept = None
        if SPLIT not in machine.moves(rules, again, "player"):
            label = label._replace(most_hands=2)
        elif "player" not in self.asks:
            label, kept = label._replace(state=again), SecondCard(roomy, pairs=True)
        else:
            decision = self.asks["player"](again)
            label = label._replace(chance=0.0 if isinstance(decision, InputError) else decision[SPLIT])
            kept = SecondCard(roomy, pairs=True) if label.chance < 1 else None
        undone = self._after("player", state, STAND) if rules.dealer_peeks else None
        return label, [SecondCard(full, pairs=False), SecondCard(full, pairs=True), kept, undone]


def _weight(node: Node, label: Label) -> int:
    """How many plain states this one costs. Remembered cards take room, and so does an unfair coin."""
    cards = len(node.state.player.cards) + len(node.state.dealer.cards) if isinstance(node, Dealt) else 0
    return 1 + cards // 8 + (0 if label.kind != COIN or label.chance == 0.5 else 8)
