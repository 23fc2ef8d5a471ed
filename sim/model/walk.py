"""Compiling rules and strategies to a table, by driving the state machine through every state of a game.

The player's turn is walked here, a state at a time. Whatever follows it is left to `DealersTurn`.
"""

from collections.abc import Callable

from sim.errors import InputError
from sim.game import machine
from sim.game.forgetting import Recall, as_only_hand, forget, one_split_hand
from sim.game.hands import Hand, hard_total
from sim.game.machine import Context, Seat, State, Turn
from sim.game.moves import MOVES, SPLIT, STAND, Move, Moves
from sim.game.rules import Rules
from sim.model.dealers_turn import Dealer, DealersTurn
from sim.model.nodes import DRAWS, VOID, AfterCard, Dealt, Expansion, Hands, Mix, Node, SecondCard, Split
from sim.model.rows import Rows
from sim.model.table import COIN, END, NOWHERE, PLAYER_CHOICE, SETTING_ASIDE, SPLITTING, Label, Table
from sim.model.transitions import transitions_for
from sim.policy.asking import Answer

Ask = Callable[[State], Answer]


class Walk:
    """What follows each state. With no `player` to ask, the player's choices are left open."""

    in_shoe = False
    keeps_totals = True

    def __init__(
        self, rules: Rules, recall: Recall, player: Ask | None, dealer: Dealer, every_hand: bool
    ) -> None:
        self.rules, self.recall, self.player, self.dealer = rules, recall, player, dealer
        self.every_hand = every_hand  # of a split, as a dealer plays them; the solver needs only one
        self._drawn: dict[tuple[Seat, Hand, int], list[int]] = {}  # the hand that each card makes
        self._hands, self._dealt = Hands(), dict[tuple[Seat, Hand, Context], AfterCard]()
        self._transitions = transitions_for(rules, recall, self.in_shoe)

    def from_state(self, start: State, game: str) -> Table:
        """One row for each set of states that have the same future."""
        rows = Rows(len(self.rules.deck.values), game)
        expansions, over = self._players_turn(start, rows)
        numbers: dict[Node, int] = {None: NOWHERE}
        if over:
            dealers_turn = DealersTurn(
                self.rules,
                self.recall,
                self.dealer,
                rows,
                self._transitions,
                self.in_shoe,
                self.keeps_totals,
            )
            numbers |= zip(over, dealers_turn.numbers(list(over.values())), strict=True)
        for node, (label, successors) in expansions.items():
            numbers[node] = rows.add(label, list(map(numbers.__getitem__, successors)))
        return rows.table()

    def _players_turn(
        self, start: State, rows: Rows
    ) -> tuple[dict[Node, tuple[Label, list[Node]]], dict[Node, State]]:
        """Each node after those that it leads to; and the states in which the turn is over."""
        expansions, over, seen = {}, {}, set[Node]([None])
        pending: list[tuple[Node, tuple[Label, list[Node]] | None]] = [(start, None)]
        while pending:
            node, expanded = pending.pop()
            if expanded:
                expansions[node] = expanded
            elif node not in seen:
                seen.add(node)
                if isinstance(expansion := self._expand(node), State):
                    rows.spend(1)
                    over[node] = expansion
                else:
                    rows.spend(_weight(node, expansion[0]))
                    pending.append((node, expansion))
                    pending += [(each, None) for each in expansion[1] if each not in seen]
        return expansions, over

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
            first = hard_total(self.rules, node.state.player)
            return label, [after if (card == first) == node.pairs else VOID for card, after in dealt]
        return Label(END, fault=node if isinstance(node, InputError) else None), []

    def _expand_state(self, state: State) -> Expansion:
        return self._expand_turn(state, machine.turn(self.rules, state))

    def _expand_turn(self, state: State, turn: Turn) -> Expansion:
        if turn is machine.PLAYER_MOVE:
            return self._decision(state)
        if state.context.hands > 1 and not self.every_hand:
            return self._expand_state(as_only_hand(state))
        if machine.players_turn_is_over(state, turn):
            return state
        if turn is machine.SET_ASIDE:
            after = forget(self.rules, self.recall, machine.after_setting_aside(self.rules, state))
            return Label(SETTING_ASIDE, hand=state.player), list[Node]([after])
        return self._draw("player" if turn is machine.PLAYER_CARD else "dealer", state)

    def _draw(self, seat: Seat, state: State) -> tuple[Label, list[Node]]:
        player, dealer, context = state
        own, other = (player, dealer) if seat == "player" else (dealer, player)
        if (numbers := self._drawn.get(key := (seat, own, context.hands))) is None:
            hands = self._transitions.after_cards(
                seat, own, Context(context.dealer_first, hands=context.hands)
            )
            numbers = self._drawn[key] = [self._hands.number(hand) for hand in hands]
        if (dealt := self._dealt.get(rest := (seat, other, context))) is None:
            dealt = self._dealt[rest] = AfterCard(self._hands.each, seat, other, context)
        face_down = max(0, self.rules.opening_cards - dealer.size) if seat == "player" else 0
        return DRAWS[face_down], list(map(dealt.__getitem__, numbers))

    def _decision(self, state: State) -> Expansion:
        allowed = machine.moves(self.rules, state, "player")
        if state.context.hands > 1 and not self.every_hand:  # SPLITTING accounts for splitting again
            allowed = tuple(move for move in allowed if move is not SPLIT)
        if self.player is None:
            successors = [self._after(state, move) if move in allowed else None for move in MOVES]
            return Label(PLAYER_CHOICE, state=state), successors
        return self._expand(self._following(state, allowed, self.player(state)))

    def _following(self, state: State, allowed: Moves, answer: Answer) -> Node:
        if isinstance(answer, InputError):
            return answer
        options = [(answer[move], self._after(state, move)) for move in allowed if answer[move]]
        return options[0][1] if len(options) == 1 else Mix(tuple(options))

    def _after(self, state: State, move: Move) -> Node:
        if move is SPLIT and not self.every_hand:
            return Split(state)
        if self.recall.cards_matter:
            return forget(self.rules, self.recall, machine.after_move(self.rules, state, "player", move))
        player, context = self._transitions.after_move("player", state.player, state.context, move)
        return State(player, state.dealer, context)

    def _split(self, state: State) -> Expansion:
        rules, card = self.rules, state.player.pair
        split = forget(rules, self.recall, machine.after_move(rules, state, "player", SPLIT))
        full, roomy = (one_split_hand(rules, split, may_split_again) for may_split_again in (False, True))
        label = Label(SPLITTING, chance=1.0, card=card, most_hands=machine.most_hands(rules, card))
        paired = self._transitions.after_cards("player", roomy.player, roomy.context)[
            rules.deck.values.index(card)
        ]
        again = roomy._replace(player=paired or machine.NO_HAND)
        kept = None
        if SPLIT not in machine.moves(rules, again, "player"):
            label = label._replace(most_hands=2)
        elif self.player is None:
            label, kept = label._replace(state=again), SecondCard(roomy, pairs=True)
        else:
            decision = self.player(again)
            label = label._replace(chance=0.0 if isinstance(decision, InputError) else decision[SPLIT])
            kept = SecondCard(roomy, pairs=True) if label.chance < 1 else None
        undone = self._after(state, STAND) if rules.dealer_peeks else None
        return label, [SecondCard(full, pairs=False), SecondCard(full, pairs=True), kept, undone]


def _weight(node: Node, label: Label) -> int:
    """How many plain states this one costs. Remembered cards take room, and so does an unfair coin."""
    cards = len(node.state.player.cards) if isinstance(node, Dealt) else 0
    return 1 + (cards // 8) ** 3 + (0 if label.kind != COIN or label.chance == 0.5 else 8)
