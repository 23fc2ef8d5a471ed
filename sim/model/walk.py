"""Compiling rules and strategies to a table, by walking the states that a game can reach.

The dealer's face-down cards are dealt after the player's turn. Nobody has seen them, so the odds are the
same, and the player's states needn't hold them.
"""

from collections.abc import Callable
from functools import cache

import numpy as np

from sim import limits
from sim.errors import InputError, TooLargeError
from sim.game.machine import Hand, Seat, dealer_plays, decide, ending, is_natural, next_step, take
from sim.model.table import COIN, DEALER_CHOICE, DRAW, END, PLAYER_CHOICE, Label, Table
from sim.policy.asking import Asker
from sim.policy.strategy import Matchup

State = tuple[Hand, Hand]  # the player's hand and the dealer's
Expansion = tuple[Label, list[State]]

IMPOSSIBLE = Hand(total=-1)  # more of one card than the deck holds


def tabulate(matchup: Matchup, open_player: bool = False) -> Table:
    """The game's table. The decisions of `optimal`, and with `open_player` the player's, are left open."""
    walk = _Walk(matchup, open_player)
    rows = _distinct_rows(walk)
    for asker in walk.askers.values():
        asker.check_purity()
    width = max(2, len(matchup.rules.deck))
    successors = np.array([row + (0,) * (width - len(row)) for _, row in rows], np.uint32)
    answers = {seat: asker.answers for seat, asker in walk.askers.items()}
    counts = tuple(matchup.rules.deck.values())
    return Table([label for label, _ in rows], successors, counts, matchup.rules.replace, answers)


def _distinct_rows(walk: "_Walk") -> list[tuple[Label, tuple[int, ...]]]:
    """One row for each set of states that have the same future, successors first."""
    numbers: dict[State, int] = {}
    rows: dict[tuple[Label, tuple[int, ...]], int] = {}
    pending: list[tuple[State, Expansion | None]] = [((Hand(), Hand()), None)]
    budget, cost = float(limits.STATES), max(1, len(walk.rules.deck) / 10)
    while pending:
        state, expansion = pending.pop()
        if expansion:
            label, successors = expansion
            numbers[state] = rows.setdefault((label, tuple([numbers[s] for s in successors])), len(rows))
        elif state not in numbers:
            expansion = walk.expand(*state)
            budget -= cost * _weight(state, expansion[0])
            if budget < 0:
                raise TooLargeError(
                    f"{walk.matchup.label} is past the limit of {limits.STATES:,} states; "
                    "lower the target, or have strategies look at totals rather than cards."
                )
            pending.append((state, expansion))
            pending += [(successor, None) for successor in expansion[1] if successor not in numbers]
    return list(rows)


def _weight(state: State, label: Label) -> int:
    """How many plain states this one costs. Remembered cards take room, and so does an unfair coin."""
    cards = len(state[0].cards) + len(state[1].cards)
    return 1 + cards // 8 + (0 if label.chance in (0, 0.5) else 8)


class _Walk:
    """What follows each state, with hands that keep only what the rules and strategies still need."""

    def __init__(self, matchup: Matchup, open_player: bool) -> None:
        self.matchup, self.rules = matchup, matchup.rules
        player, dealer = matchup.player, matchup.dealer
        self.askers: dict[Seat, Asker] = {
            "player": Asker(self.rules, "player", player),
            "dealer": Asker(self.rules, "dealer", dealer),
        }
        self.open = {"player": open_player or player.decide is None, "dealer": dealer.decide is None}
        self.deals_upcard = self.rules.has_upcard and (self.open["player"] or "upcard" in player.looks_at)
        self.shows_cards = "player_cards" in dealer.looks_at
        self.keeps_cards = {
            "player": "cards" in player.looks_at or self.shows_cards,
            "dealer": "cards" in dealer.looks_at,
        }
        self.keeps_size = {"player": "hits" in player.looks_at, "dealer": "hits" in dealer.looks_at}
        self.draws: Callable[[Seat, Hand], list[Hand]] = cache(self._draws)

    def expand(self, player: Hand, dealer: Hand) -> Expansion:
        rules = self.rules
        if player is IMPOSSIBLE or dealer is IMPOSSIBLE:
            return Label(END), []
        if self.deals_upcard and dealer.size == 0:
            return Label(DRAW), [(player, take(rules, dealer, card)) for card in rules.deck]
        step = next_step(rules, "player", player)
        if step == "draw":
            face_down = rules.opening_cards - dealer.size
            return Label(DRAW, face_down), [(hand, dealer) for hand in self.draws("player", player)]
        if step == "decide":
            moves = [(self._finished(player), dealer), (decide(player, True), dealer)]
            return self._decision("player", player, dealer, moves)
        step = next_step(rules, "dealer", dealer) if dealer_plays(rules, player) else "done"
        if step == "draw":
            return Label(DRAW), [(player, hand) for hand in self.draws("dealer", dealer)]
        if step == "decide":
            moves = [(player, decide(dealer, False)), (player, decide(dealer, True))]
            return self._decision("dealer", dealer, player, moves)
        return Label(END, ending=ending(rules, player, dealer)), []

    def _decision(self, seat: Seat, own: Hand, other: Hand, moves: list[State]) -> Expansion:
        if self.open[seat]:
            label = Label(PLAYER_CHOICE, hands=(own, other)) if seat == "player" else Label(DEALER_CHOICE)
            return label, moves
        chance = self.askers[seat].ask(own, other)
        if isinstance(chance, InputError):
            return Label(END, fault=chance), []
        return self.expand(*moves[int(chance)]) if chance in (0, 1) else (Label(COIN, chance=chance), moves)

    def _draws(self, seat: Seat, hand: Hand) -> list[Hand]:
        """What the hand becomes with each card value."""
        size = hand.size if self.keeps_size[seat] else min(hand.size, self.rules.opening_cards)
        if (alike := Hand(hand.total, hand.soft, size, hand.cards)) != hand:
            return self.draws(seat, alike)
        return [self._reduced(seat, take(self.rules, hand, card)) for card in self.rules.deck]

    def _reduced(self, seat: Seat, hand: Hand) -> Hand:
        rules, card = self.rules, hand.cards[-1]
        if not rules.replace and hand.cards.count(card) > rules.deck[card]:
            return IMPOSSIBLE
        size = hand.size if self.keeps_size[seat] else min(hand.size, rules.opening_cards + 1)
        cards = tuple(sorted(hand.cards)) if self.keeps_cards[seat] else ()
        hand = Hand(min(hand.total, rules.target + 1), hand.soft, size, cards)
        if next_step(rules, seat, hand) != "done":
            return hand
        return self._finished(hand) if seat == "player" else Hand(hand.total, hand.soft, hand.size)

    def _finished(self, player: Hand) -> Hand:
        """What still matters of the player's hand once its turn is over."""
        size = self.rules.opening_cards + (not is_natural(self.rules, player))
        return Hand(player.total, False, size, player.cards if self.shows_cards else (), hitting=False)
