"""Compiling rules and strategies to a table, by driving the state machine through every state of a game.

The player's turn is walked here, a state at a time. Whatever follows it is left to `DealersTurn`.
"""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import filterfalse

import numpy as np

from sim.errors import InputError
from sim.game import machine
from sim.game.forgetting import Recall, forget
from sim.game.hands import Hand, hard_total
from sim.game.hole_card import cards_owed, with_hole_card_for_peek
from sim.game.machine import Context, Seat, State
from sim.game.moves import MOVES, SPLIT, STAND, Move, Moves
from sim.game.rules import Rules
from sim.game.settling import INSURANCE_STAKE
from sim.game.split_hands import as_only_hand, one_split_hand
from sim.game.view import face_down
from sim.model import labels
from sim.model.dealers_turn import DealersTurn
from sim.model.labels import Label
from sim.model.options import Options
from sim.model.rows import Rows
from sim.model.table import NOWHERE, Numbers, Table
from sim.model.transitions import Transitions
from sim.policy.asking import Answer, Asker, AskPlayer


@dataclass(eq=False, slots=True)
class _Row:
    """A row of the table to be. Its successors are nodes, or None for a move that isn't allowed."""

    label: Label
    successors: tuple[Hashable, ...] = ()


class _Dealt:
    """The state after a card. It is made once, and known by identity, which is far quicker to look up."""

    __slots__ = ("state",)

    def __init__(self, state: State) -> None:
        self.state = state


class _AfterCard(dict[int, "Node"]):
    """The node after a card, by the number of the hand that it makes. Each is made when first wanted."""

    def __init__(self, make: Callable[[int], "Node"]) -> None:
        self.make = make

    def __missing__(self, number: int) -> "Node":
        node = self[number] = self.make(number)
        return node


Node = State | _Dealt | _Row
_IMPOSSIBLE = _Row(labels.Impossible())


@dataclass(eq=False)
class Walk:
    rules: Rules
    recall: Recall
    options: Options
    transitions: Transitions
    player: AskPlayer | None  # None leaves the seat's choices open
    dealer: Asker | None
    insures: list[bool]  # at each reading of the count
    # Hands are numbered, since a number is quicker to look up.
    _hands: list[Hand | None] = field(default_factory=list)
    _hand_numbers: dict[Hand | None, int] = field(default_factory=dict)
    _hands_after: dict[tuple[Seat, Hand, int], list[int]] = field(default_factory=dict)
    _nodes_after: dict[tuple[Seat, Hand, Context], _AfterCard] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._follows_one_hand = not (self.options.every_hand or self.options.in_shoe)
        self._players_draw = cache(self._draw_against)
        self._heads_at = cache(lambda chosen, number: bytes(ord(each) == number for each in chosen))

    def from_state(self, start: State, game: str) -> Table:
        """One row for each set of states that have the same future."""
        rows = Rows(len(self.rules.deck.values), game)
        in_order, turn_is_over = self._players_turn(start, rows)
        numbers: dict[Hashable, int] = {None: NOWHERE}
        if turn_is_over:
            dealers_turn = DealersTurn(
                self.rules, self.recall, self.options, self.transitions, self.dealer, rows
            )
            numbers |= zip(turn_is_over, dealers_turn.add_rows(list(turn_is_over.values())), strict=True)
        returns: dict[Hashable, Numbers] = {}
        for node, row in in_order.items():
            for earlier in filterfalse(numbers.__contains__, row.successors):  # it closes a cycle
                returns[earlier] = rows.add_returns(1)
                numbers[earlier] = returns[earlier].item()
            numbers[node] = rows.add(row.label, list(map(numbers.__getitem__, row.successors)))
            if node in returns:
                rows.lead_back(returns[node], np.array([numbers[node]]))
        return rows.table()

    def _players_turn(self, start: State, rows: Rows) -> tuple[dict[Hashable, _Row], dict[Hashable, State]]:
        """Each node's row, after those that it leads to; and the nodes at which the turn is over."""
        in_order, turn_is_over, seen = {}, {}, set[Hashable]([None])
        pending: list[tuple[Hashable, _Row | None]] = [(start, None)]
        while pending:
            node, row = pending.pop()
            if row:
                in_order[node] = row
            elif node not in seen:
                seen.add(node)
                if isinstance(found := self._expand(node), State):
                    rows.count_towards_limit(1)
                    turn_is_over[node] = found
                else:
                    rows.count_towards_limit(_cost_in_states(node, found.label))
                    pending.append((node, found))
                    pending += [(each, None) for each in found.successors if each not in seen]
        return in_order, turn_is_over

    def _expand(self, node: Hashable) -> _Row | State:
        """The node's row, or its state if the player's turn is over there."""
        if type(node) is _Row:
            return node
        state = node.state if type(node) is _Dealt else node
        assert isinstance(state, State)
        if self.options.in_shoe:
            state = with_hole_card_for_peek(self.rules, state)
        turn = machine.turn(self.rules, state)
        if turn is machine.PLAYER_MOVE:
            return self._expand(self._decision(state))
        if turn is machine.INSURANCE:
            return self._expand(self._insurance(state))
        if state.context.hands > 1 and self._follows_one_hand:
            return self._expand(as_only_hand(state))
        if machine.players_turn_is_over(state, turn):
            return state
        if turn is machine.SET_ASIDE:
            after = forget(self.rules, self.recall, machine.after_setting_aside(self.rules, state))
            return _Row(labels.SettingAside(state.player), (after,))
        return self._draw("player" if turn is machine.PLAYER_CARD else "dealer", state)

    def _draw(self, seat: Seat, state: State) -> _Row:
        player, dealer, context = state
        own, other = (player, dealer) if seat == "player" else (dealer, player)
        if (numbers := self._hands_after.get(key := (seat, own, context.hands))) is None:
            hands = self.transitions.after_cards(
                seat, own, Context(context.dealer_first, hands=context.hands)
            )
            numbers = self._hands_after[key] = list(map(self._number_of, hands))
        if (nodes := self._nodes_after.get(rest := (seat, other, context))) is None:
            nodes = self._nodes_after[rest] = _AfterCard(partial(_holding, self._hands, *rest))
        label = self._players_draw(dealer) if seat == "player" else labels.Draw()
        return _Row(label, tuple(map(nodes.__getitem__, numbers)))

    def _draw_against(self, dealer: Hand) -> labels.Draw:
        hidden = face_down(self.rules, dealer) if self.options.in_shoe else ()
        return labels.Draw(cards_owed(self.rules, dealer), hidden, self.options.records_play)

    def _number_of(self, hand: Hand | None) -> int:
        if self._hand_numbers.setdefault(hand, len(self._hands)) == len(self._hands):
            self._hands.append(hand)
        return self._hand_numbers[hand]

    def _decision(self, state: State) -> Node:
        allowed = machine.moves(self.rules, state, "player")
        if self.player:
            return self._asked(state, allowed)
        followed = self._followed(state, allowed)
        successors = [self._after(state, move) if move in followed else None for move in MOVES]
        return _Row(labels.PlayerChoice(state), tuple(successors))

    def _followed(self, state: State, allowed: Moves) -> Moves:
        """Where one hand of a split is followed, its `Splitting` has accounted for splitting again."""
        if state.context.hands > 1 and self._follows_one_hand:
            return tuple(move for move in allowed if move is not SPLIT)
        return allowed

    def _asked(self, state: State, allowed: Moves) -> Node:
        assert self.player
        if len(allowed) == 1:
            return self._after(state, allowed[0])
        answers, chosen = self.player(state, allowed)
        return self._by_count(state, chosen, [self._following(state, allowed, each) for each in answers])

    def _insurance(self, state: State) -> Node:
        declined = machine.after_insurance(state, False)
        taken: Node = machine.after_insurance(state, True)
        if self.options.checks_money:
            taken = _Row(labels.Paying(INSURANCE_STAKE), (declined, taken))
        return self._by_count(state, "".join(map(chr, self.insures)), [declined, taken])

    def _by_count(self, state: State, chosen: str, nodes: list[Node]) -> Node:
        """One of the nodes, as `chosen` says for each reading. They are told apart one at a time."""
        node = nodes[0]
        for number in range(1, len(nodes)):
            label = labels.ByCount(self._heads_at(chosen, number), face_down(self.rules, state.dealer))
            node = _Row(label, (node, nodes[number]))
        return node

    def _following(self, state: State, allowed: Moves, answer: Answer) -> Node:
        if isinstance(answer, InputError):
            return _Row(labels.Fault(answer))
        nodes = {move: self._after(state, move) for move in self._followed(state, allowed) if answer[move]}
        if not self.options.checks_money:
            return _at_random(nodes, answer)
        costs = {move: machine.extra_stake(state.player, move) for move in allowed}
        if not (cost := max(costs[move] for move in nodes)):
            return _at_random(nodes, answer)
        for move in [move for move in nodes if costs[move] < cost]:
            nodes[move] = _Row(labels.Paying(costs[move] - cost), (nodes[move], nodes[move]))
        next_choice = self._asked(state, tuple(move for move in allowed if costs[move] < cost))
        return _Row(labels.Paying(cost), (next_choice, _at_random(nodes, answer)))

    def _after(self, state: State, move: Move) -> Node:
        if move is SPLIT and self._follows_one_hand:
            return self._split(state)
        if self.recall.cards_matter:
            after = forget(self.rules, self.recall, machine.after_move(self.rules, state, "player", move))
        else:
            player, context = self.transitions.after_move("player", state.player, state.context, move)
            after = State(player, state.dealer, context)
        # Whoever makes an open choice knows what it was.
        return _Row(labels.Moved(move), (after,)) if self.options.records_play and self.player else after

    def _split(self, state: State) -> _Row:
        """The opening pair is split, and one of its hands is followed."""
        rules, card = self.rules, state.player.pair
        split = forget(rules, self.recall, machine.after_move(rules, state, "player", SPLIT))
        at_limit, can_resplit = (one_split_hand(rules, split, each) for each in (False, True))
        hands = self.transitions.after_cards("player", can_resplit.player, can_resplit.context)
        paired = can_resplit._replace(player=hands[rules.deck.values.index(card)] or machine.NO_HAND)
        allowed, most_hands = machine.moves(rules, paired, "player"), machine.most_hands(rules, card)
        if SPLIT not in allowed:
            label = labels.Splitting(card, most_hands=2)
        elif self.player is None:
            label = labels.Splitting(card, most_hands, resplit=paired)
        else:
            answer = self.player(paired, allowed).at(0)
            label = labels.Splitting(
                card, most_hands, 0.0 if isinstance(answer, InputError) else answer[SPLIT]
            )
        return _Row(
            label,
            (
                self._second_card(at_limit, pairs=False),
                self._second_card(at_limit, pairs=True),
                self._second_card(can_resplit, pairs=True) if label.resplit or label.chance < 1 else None,
                self._after(state, STAND) if rules.dealer_peeks else None,
            ),
        )

    def _second_card(self, state: State, pairs: bool) -> _Row:
        """A split hand's second card, counting only the deals that make a pair, or only the others."""
        draw, first = self._draw("player", state), hard_total(self.rules, state.player)
        dealt = zip(self.rules.deck.values, draw.successors, strict=True)
        return _Row(
            draw.label, tuple(after if (card == first) == pairs else _IMPOSSIBLE for card, after in dealt)
        )


def _holding(hands: list[Hand | None], seat: Seat, other: Hand, context: Context, number: int) -> Node:
    """The node in which the seat holds the hand of this number."""
    if (hand := hands[number]) is None:
        return _IMPOSSIBLE
    return _Dealt(State(hand, other, context) if seat == "player" else State(other, hand, context))


def _at_random(nodes: dict[Move, Node], chances: tuple[float, ...]) -> Node:
    """One move's node, as a chain of coins picks it."""
    (first, node), *others = nodes.items()
    so_far = chances[first]
    for move, other in others:
        so_far += chances[move]
        node = _Row(labels.Coin(chances[move] / so_far), (node, other))
    return node


def _cost_in_states(node: Hashable, label: Label) -> int:
    """Remembered cards take memory, and an unfair coin is dealt as a chain of fair ones."""
    cards = len(node.state.player.cards) if type(node) is _Dealt else 0
    return 1 + (cards // 8) ** 3 + (8 if type(label) is labels.Coin and label.chance != 0.5 else 0)
