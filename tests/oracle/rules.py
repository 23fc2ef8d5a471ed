"""What a hand is worth, which moves it has, and what it wins."""

from fractions import Fraction
from math import lcm
from typing import NamedTuple

DEFAULTS = {
    "copies": 1,
    "replace": True,
    "target": 21,
    "opening_cards": 2,
    "dealer_shows_card": False,
    "ace_bonus": 0,
    "ties": "push",
    "double_bust": "dealer",
    "player_wins_on_target": False,
    "dealer_wins_on_target": False,
    "dealer_must_draw": False,
    "natural_priority": "none",
    "natural_pays": 1,
    "player_stands_on_target": False,
    "dealer_peeks": False,
    "double": "none",
    "double_after_split": True,
    "split_hands": 1,
    "resplit_aces": False,
    "hit_split_aces": False,
    "surrender": "none",
    "insurance": False,
    "card_trick": 0,
    "card_trick_pays": 1,
    "win_pays": 1,
    "player_must_reach": 0,
    "dealer_pushes_on": 0,
    "dealer_shows_both": False,
    "player_natural_wins": False,
}


class Hand(NamedTuple):
    cards: tuple
    split_from: int = 0  # the pair's card, or 0 for a hand that came from no split
    doubled: bool = False

    @property
    def pair(self):
        return self.cards[0] if len(self.cards) == 2 and self.cards[0] == self.cards[1] else 0


class DealerEnd(NamedTuple):
    total: int
    natural: bool


class Rules:
    def __init__(self, keys):
        vars(self).update(DEFAULTS | keys)
        self.bust = self.target + 1
        payouts = [Fraction(str(pays)) for pays in (self.natural_pays, self.win_pays, self.card_trick_pays)]
        # Money is in chips, with so many to the bet that every payout, and half a bet, is a whole number.
        self.bet = lcm(2, *(pays.denominator for pays in payouts))
        self.natural_chips, self.win_chips, self.trick_chips = (int(pays * self.bet) for pays in payouts)

    def total(self, cards):
        high = sum(cards) + self.ace_bonus
        return high if 1 in cards and high <= self.target else sum(cards)

    def is_ace(self, card):
        return card == 1 and self.ace_bonus > 0

    def is_natural(self, cards, split_from=0):
        return self.opening_cards == len(cards) == 2 and self.total(cards) == self.target and not split_from

    def is_opening(self, hand):
        return len(hand.cards) == self.opening_cards and not hand.split_from

    def is_trick(self, hand):
        return 0 < self.card_trick <= len(hand.cards) and self.total(hand.cards) < self.bust

    def wins_at_once(self, hand):
        if self.player_natural_wins and self.is_natural(hand.cards, hand.split_from):
            return True
        return self.is_trick(hand) or (self.player_wins_on_target and self.total(hand.cards) == self.target)

    def may_double_on(self, total):
        if self.double in ("none", "any"):
            return self.double == "any"
        ends = [int(end) for end in self.double.split("-")]
        return ends[0] <= total <= ends[-1]

    def moves(self, hand, hands):
        """The allowed moves, in the order that breaks ties. A hand that is over can only stand."""
        total = self.total(hand.cards)
        if total >= self.bust or hand.doubled or self.wins_at_once(hand):
            return ["stand"]
        if self.player_stands_on_target and total == self.target:
            return ["stand"]
        two_cards = self.opening_cards == len(hand.cards) == 2
        split_ace = self.is_ace(hand.split_from)
        may_draw = self.hit_split_aces or not split_ace
        allowed = {
            "stand": total >= self.player_must_reach or not may_draw,
            "hit": may_draw,
            "double": two_cards
            and may_draw
            and self.may_double_on(total)
            and (self.double_after_split or not hand.split_from),
            "split": two_cards
            and hand.pair
            and hands < self.split_hands
            and (self.resplit_aces or not split_ace),
            "surrender": two_cards and self.surrender != "none" and not hand.split_from,
        }
        return [move for move in allowed if allowed[move]]

    def waits_for_dealer(self, hand, dealer_cards):
        if self.total(hand.cards) >= self.bust:
            return self.double_bust == "push"
        natural_has_won = (
            (self.dealer_peeks or self.player_stands_on_target)
            and self.natural_priority in ("player", "both")
            and not self.dealer_wins_on_target
            and self.is_natural(hand.cards, hand.split_from)
            and not self.is_natural(dealer_cards)
        )
        return not (natural_has_won or self.wins_at_once(hand))

    def winner(self, hand, dealer):
        """`dealer` is None if the dealer had no turn."""
        total, natural = self.total(hand.cards), self.is_natural(hand.cards, hand.split_from)
        if total >= self.bust:
            return "push" if self.double_bust == "push" and dealer.total >= self.bust else "dealer"
        if self.wins_at_once(hand) or dealer is None:
            return "player"
        if dealer.total >= self.bust:
            return "push" if dealer.total == self.dealer_pushes_on and not natural else "player"
        if self.dealer_wins_on_target and dealer.total == self.target:
            return "dealer"
        if natural and not dealer.natural and self.natural_priority in ("player", "both"):
            return "player"
        if dealer.natural and not natural and self.natural_priority in ("dealer", "both"):
            return "dealer"
        if total == dealer.total:
            return self.ties
        return "player" if total > dealer.total else "dealer"

    def payoff(self, hand, dealer):
        if self.is_trick(hand):
            win = self.trick_chips
        else:
            win = self.natural_chips if self.is_natural(hand.cards, hand.split_from) else self.win_chips
        stake = 2 if hand.doubled else 1
        return stake * {"player": win, "push": 0, "dealer": -self.bet}[self.winner(hand, dealer)]
