"""How a game is played: whose turn it is, what a card leads to, and who won.

Nothing else in the product knows these rules. The table walks them, and `sim play` steps through them.
"""

from enum import Enum, auto
from typing import Literal, NamedTuple

from sim.game.rules import Rules

Seat = Literal["player", "dealer"]
Step = Literal["draw", "decide", "done"]


class Hand(NamedTuple):
    total: int = 0
    soft: bool = False
    size: int = 0
    cards: tuple[int, ...] = ()
    hitting: bool | None = None  # what the seat has decided about this hand, if anything


class Verdict(Enum):
    """Why a game ended as it did."""

    PLAYER_BUST = auto()
    PLAYER_ON_TARGET = auto()
    DOUBLE_BUST = auto()
    DEALER_BUST = auto()
    DEALER_ON_TARGET = auto()
    PLAYER_NATURAL = auto()
    DEALER_NATURAL = auto()
    PLAYER_HIGHER = auto()
    DEALER_HIGHER = auto()
    LEVEL = auto()


class Ending(NamedTuple):
    """What is recorded of a finished game. Every bust total reads as one past the target."""

    player_total: int
    dealer_total: int | None  # None when the dealer never played
    payoff: float


def take(rules: Rules, hand: Hand, card: int) -> Hand:
    """The hand with one more card."""
    hard = hand.total - rules.ace_bonus * hand.soft + card
    soft = rules.ace_bonus > 0 and (hand.soft or card == 1) and hard + rules.ace_bonus <= rules.target
    return Hand(hard + rules.ace_bonus * soft, soft, hand.size + 1, (*hand.cards, card))


def decide(hand: Hand, hit: bool) -> Hand:
    """The hand once its seat has chosen to hit or to stand."""
    return Hand(hand.total, hand.soft, hand.size, hand.cards, hit)


def is_bust(rules: Rules, hand: Hand) -> bool:
    return hand.total > rules.target


def is_natural(rules: Rules, hand: Hand) -> bool:
    return hand.total == rules.target and hand.size == rules.opening_cards == 2


def next_step(rules: Rules, seat: Seat, hand: Hand) -> Step:
    """What a seat does next in its own turn."""
    if hand.hitting or hand.size < rules.opening_cards:
        return "draw"
    if hand.hitting is False or is_bust(rules, hand):
        return "done"
    if seat == "dealer" and rules.dealer_must_draw and hand.size == rules.opening_cards:
        return "draw"
    return "done" if _wins_on_target(rules, seat, hand) else "decide"


def dealer_plays(rules: Rules, player: Hand) -> bool:
    """Whether the player's finished turn leaves anything for the dealer to do."""
    if is_bust(rules, player):
        return rules.double_bust == "push"
    return not _wins_on_target(rules, "player", player)


def deck_surely_lasts(rules: Rules) -> bool:
    """Whether the deck is worth more than any two hands, each the target and two high cards at most."""
    return rules.replace or sum(rules.deck.elements()) > 2 * (rules.target + 2 * rules.cards[-1])


def verdict(rules: Rules, player: Hand, dealer: Hand) -> Verdict:
    """The first reason that applies to a finished game."""
    if not dealer_plays(rules, player):
        return Verdict.PLAYER_BUST if is_bust(rules, player) else Verdict.PLAYER_ON_TARGET
    if is_bust(rules, dealer):
        return Verdict.DOUBLE_BUST if is_bust(rules, player) else Verdict.DEALER_BUST
    if _wins_on_target(rules, "dealer", dealer):
        return Verdict.DEALER_ON_TARGET
    if is_bust(rules, player):
        return Verdict.PLAYER_BUST
    if player.total != dealer.total:
        return Verdict.PLAYER_HIGHER if player.total > dealer.total else Verdict.DEALER_HIGHER
    naturals = is_natural(rules, player), is_natural(rules, dealer)
    if naturals == (True, False) and rules.natural_priority in ("player", "both"):
        return Verdict.PLAYER_NATURAL
    if naturals == (False, True) and rules.natural_priority in ("dealer", "both"):
        return Verdict.DEALER_NATURAL
    return Verdict.LEVEL


def payoff(rules: Rules, player: Hand, dealer: Hand) -> float:
    """What the player gains on a stake of one."""
    reason = verdict(rules, player, dealer)
    winner = rules.ties if reason is Verdict.LEVEL else _WINNER[reason]
    if winner == "player":
        return rules.natural_pays if is_natural(rules, player) else 1.0
    return -1.0 if winner == "dealer" else 0.0


def ending(rules: Rules, player: Hand, dealer: Hand) -> Ending:
    bust = rules.target + 1
    dealer_total = min(dealer.total, bust) if dealer_plays(rules, player) else None
    return Ending(min(player.total, bust), dealer_total, payoff(rules, player, dealer))


def _wins_on_target(rules: Rules, seat: Seat, hand: Hand) -> bool:
    wins = rules.player_wins_on_target if seat == "player" else rules.dealer_wins_on_target
    return wins and hand.total == rules.target


_WINNER = {
    Verdict.PLAYER_BUST: "dealer",
    Verdict.PLAYER_ON_TARGET: "player",
    Verdict.DOUBLE_BUST: "push",
    Verdict.DEALER_BUST: "player",
    Verdict.DEALER_ON_TARGET: "dealer",
    Verdict.PLAYER_NATURAL: "player",
    Verdict.DEALER_NATURAL: "dealer",
    Verdict.PLAYER_HIGHER: "player",
    Verdict.DEALER_HIGHER: "dealer",
}
