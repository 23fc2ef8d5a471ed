"""What a hand is worth, which moves it has, and what it wins."""

from fractions import Fraction
from functools import cache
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
    "special_hands": [],
    "double_up_to": 2,
    "hit_after_double": False,
    "double_rescue": False,
    "bust_below": 0,
    "opening_deck": [],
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
    rank: int = 0  # as a special hand
    wins_at_once: bool = False


class Rules:
    def __init__(self, keys):
        vars(self).update(DEFAULTS | keys)
        self.bust = self.target + 1
        payouts = [Fraction(str(pays)) for pays in (self.natural_pays, self.win_pays, self.card_trick_pays)]
        # Money is in chips, with so many to the bet that every payout, and half a bet, is a whole number.
        special = [Fraction(str(each.get("pays", 1))) for each in self.special_hands]
        self.bet = lcm(2, *(pays.denominator for pays in payouts + special))
        self.natural_chips, self.win_chips, self.trick_chips = (int(pays * self.bet) for pays in payouts)
        for question in "total", "specials", "dealer_end", "stops", "moves", "waits_for_dealer", "payoff":
            setattr(self, question, cache(getattr(self, question)))

    def total(self, cards):
        """One that is too low reads as a high bust, and a special hand's that is too high as the target."""
        if any(sorted(each.get("cards", [None])) == sorted(cards) for each in self.special_hands):
            return min(self.sum_of(cards), self.target)
        return 999 if cards and self.sum_of(cards) < self.bust_below else self.sum_of(cards)

    def sum_of(self, cards):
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

    def specials(self, hand, seat, field=None):
        """The listed special hands that it is; or else what each of those has in one field, if anything."""
        total, size = self.total(hand.cards), len(hand.cards)
        found = [
            each
            for each in self.special_hands
            if total < self.bust
            and each.get("seat", "player") in (seat, "both")
            and sorted(each.get("cards", hand.cards)) == sorted(hand.cards)
            and each.get("total", total) == total
            and (each.get("size", size) == size or (each.get("or_more") and size > each["size"]))
            and (each.get("after_split", True) or not hand.split_from)
            and (each.get("after_double", True) or not hand.doubled)
        ]
        return [each[field] for each in found if each.get(field)] if field else found

    def dealer_end(self, cards):
        ranks, wins = (self.specials(Hand(cards), "dealer", field) for field in ("rank", "wins_at_once"))
        return DealerEnd(self.total(cards), self.is_natural(cards), max(ranks, default=0), any(wins))

    def stops(self, hand, seat):
        return any(self.specials(hand, seat, "stands") + self.specials(hand, seat, "wins_at_once"))

    def wins_at_once(self, hand):
        if self.specials(hand, "player", "wins_at_once"):
            return True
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
        if total >= self.bust or self.stops(hand, "player") or self.wins_at_once(hand):
            return ["stand"]
        if self.player_stands_on_target and total == self.target:
            return ["stand"]
        two_cards = self.opening_cards == len(hand.cards) == 2
        split_ace = self.is_ace(hand.split_from)
        may_draw = (self.hit_split_aces or not split_ace) and (self.hit_after_double or not hand.doubled)
        allowed = {
            "stand": total >= self.player_must_reach or not may_draw or self.specials(hand, "player"),
            "hit": may_draw,
            "double": self.opening_cards == 2 <= len(hand.cards) <= self.double_up_to
            and not hand.doubled
            and may_draw
            and self.may_double_on(total)
            and (self.double_after_split or not hand.split_from),
            "split": two_cards
            and hand.pair
            and hands < self.split_hands
            and (self.resplit_aces or not split_ace),
            "surrender": self.double_rescue
            if hand.doubled
            else two_cards and self.surrender != "none" and not hand.split_from,
        }
        return [move for move in allowed if allowed[move]]

    def waits_for_dealer(self, hand, dealer_cards):
        if self.total(hand.cards) >= self.bust:
            return self.double_bust == "push"
        rank = max([self.natural_priority in ("player", "both"), *self.specials(hand, "player", "rank")])
        rivals = [
            each.get("rank", 0) >= rank or each.get("wins_at_once")
            for each in self.special_hands
            if each.get("seat", "player") != "player"
            and (each.get("size"), each.get("total"), each.get("or_more")) != (2, self.target, None)
        ]
        natural_has_won = (
            (self.dealer_peeks or self.player_stands_on_target)
            and rank > 0
            and not any(rivals)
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
        if dealer.wins_at_once or (self.dealer_wins_on_target and dealer.total == self.target):
            return "dealer"
        ours, theirs = max(self.specials(hand, "player", "rank"), default=0), dealer.rank
        if natural and not dealer.natural and self.natural_priority in ("player", "both"):
            ours = max(ours, 1)
        if dealer.natural and not natural and self.natural_priority in ("dealer", "both"):
            theirs = max(theirs, 1)
        if ours == theirs == 0:
            ours, theirs = total, dealer.total
        return self.ties if ours == theirs else "player" if ours > theirs else "dealer"

    def payoff(self, hand, dealer):
        wins = [int(Fraction(str(pays)) * self.bet) for pays in self.specials(hand, "player", "pays")]
        if self.is_trick(hand):
            wins.append(self.trick_chips)
        elif self.is_natural(hand.cards, hand.split_from):
            wins.append(self.natural_chips)
        win = max(wins, default=self.win_chips)
        stake = 2 if hand.doubled else 1
        return stake * {"player": win, "push": 0, "dealer": -self.bet}[self.winner(hand, dealer)]
