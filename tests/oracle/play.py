"""One game, card by card.

Each step returns the odds of the rest of the game: a dict from (player's total, DealerEnd, net chips, shoe
left) to a whole-number weight. A chance is a weight over the sum of the weights, which is as exact as a
Fraction and far quicker.
"""

from collections import Counter, defaultdict
from fractions import Fraction
from functools import cache
from math import isclose, lcm
from typing import NamedTuple

from .deck import Shoe, added
from .rules import Hand


class Table(NamedTuple):
    """All but the hand in play and the shoe."""

    dealer: tuple  # the hole card too
    shown: tuple  # those of them that lie face up
    hands: int = 1
    unplayed: int = 0  # split hands that still have one card
    dealer_needed: bool = False  # by a hand that is already finished
    spare: Fraction | None = None  # the opening bets that the player has left, in an evening

    @property
    def upcard(self):
        return self.shown[0] if len(self.shown) == 1 else None


class Game:
    def __init__(self, rules, deck, player_policy, dealer_policy, insure_from=None):
        self.rules, self.deck, self.insure_from = rules, deck, insure_from
        self.player_policy, self.dealer_policy = player_policy, dealer_policy
        for step in ("player_turn", "carry_out", "next_hand", "best_move", "dealer_turn"):
            setattr(self, step, cache(getattr(self, step)))

    def deal(self, shoe):
        each = self.rules.opening_cards
        openings = self.openings(shoe, ["dealer"] * each + ["player"] * each)
        return mix((p, self.offer_insurance(*opening)) for opening, p in openings.items())

    def openings(self, shoe, seats):
        """The chance of each (hand, table, shoe) once a card has gone to each of `seats` in turn."""
        deals = {((), (), (), shoe): Fraction(1)}
        for seat in seats:
            earlier, deals = deals, Counter()
            for (player, dealer, face_up, before), p in earlier.items():
                both = self.rules.dealer_shows_both and self.rules.opening_cards == 2
                shown = seat == "player" or both or (self.rules.dealer_shows_card and not dealer)
                for q, card, after in self.deck.draws(before, face_down=not shown, is_opening=True):
                    if seat == "player":
                        deals[added(player, card), dealer, face_up, after] += p * q
                    else:
                        deals[
                            player, added(dealer, card), added(face_up, card) if shown else face_up, after
                        ] += p * q
        return {
            (Hand(player), Table(dealer, face_up), after): p
            for (player, dealer, face_up, after), p in deals.items()
        }

    def offer_insurance(self, hand, table, shoe):
        rules, odds = self.rules, self.player_turn(hand, table, shoe)
        offered = rules.insurance and rules.is_ace(table.upcard)
        if not offered or self.insure_from is None or self.deck.true_count(shoe) < self.insure_from:
            return odds
        gain = rules.bet if rules.is_natural(table.dealer) else -rules.bet // 2
        return {
            (total, dealer, net + gain, left): weight for (total, dealer, net, left), weight in odds.items()
        }

    def peek_finds_natural(self, table):
        return self.rules.dealer_peeks and self.rules.is_natural(table.dealer)

    def asked_before_peek(self, hand):
        return self.rules.surrender == "early" and self.rules.is_opening(hand)

    def player_turn(self, hand, table, shoe):
        if self.peek_finds_natural(table) and not self.asked_before_peek(hand):
            return self.settle_openings(hand, table, shoe)
        moves = self.rules.moves(hand, table.hands)
        if len(moves) == 1:
            return self.carry_out(moves[0], hand, table, shoe)
        if self.player_policy == "optimal":
            return self.carry_out(self.best_move(hand, table.shown, table.hands), hand, table, shoe)
        seen = self.sees(hand.cards) | {
            "upcard": table.upcard,
            "dealer_total": self.rules.total(table.shown) if len(table.shown) == 2 else None,
            "moves": set(moves),
            "pair": hand.pair,
            "after_split": bool(hand.split_from),
        }
        if self.deck.tags is not None:
            seen |= {"running_count": self.deck.running_count(shoe), "true_count": self.deck.true_count(shoe)}
        return mix(
            (p, self.carry_out(move, hand, table, shoe)) for move, p in ask(self.player_policy, seen, moves)
        )

    def carry_out(self, move, hand, table, shoe):
        rules = self.rules
        if move == "surrender" and hand.doubled:
            if not hand.split_from:
                return self.end(shoe, rules.total(hand.cards), net=-rules.bet)
            rest = self.next_hand(hand.split_from, table, shoe)
            return {
                (total, dealer, net - rules.bet, left): w for (total, dealer, net, left), w in rest.items()
            }
        if move == "surrender":
            too_late = rules.surrender == "late" and rules.is_natural(table.dealer)
            return self.end(shoe, rules.total(hand.cards), net=-rules.bet if too_late else -rules.bet // 2)
        if self.peek_finds_natural(table):
            return self.settle_openings(hand, table, shoe)
        if move == "stand":
            table = table._replace(
                dealer_needed=table.dealer_needed or rules.waits_for_dealer(hand, table.dealer)
            )
            if hand.split_from:
                return self.settle(hand, self.next_hand(hand.split_from, table, shoe))
            return self.settle(hand, self.after_player(hand, table, shoe))
        if move == "split":
            table = table._replace(hands=table.hands + 1, unplayed=table.unplayed + 1)
            return self.take_card(Hand((hand.pair,), hand.pair), table, shoe)
        return self.take_card(hand._replace(doubled=hand.doubled or move == "double"), table, shoe)

    def take_card(self, hand, table, shoe):
        return mix(
            (p, self.player_turn(Hand(added(hand.cards, card), hand.split_from, hand.doubled), table, after))
            for p, card, after in self.deck.draws(shoe)
        )

    def next_hand(self, pair, table, shoe):
        if table.unplayed:
            return self.take_card(Hand((pair,), pair), table._replace(unplayed=table.unplayed - 1), shoe)
        return self.after_player(None, table, shoe)

    def after_player(self, hand, table, shoe):
        return self.dealer_turn(hand, table.dealer, shoe.turned()) if table.dealer_needed else self.end(shoe)

    def best_move(self, hand, shown, hands):
        """The best move over every hand that the dealer may hold, as far as the player can tell.

        A split hand is weighed alone, with the other pair card gone: unseen draws change none of its odds.
        """
        moves = self.rules.moves(hand, hands)
        if "split" in moves and self.rules.split_hands > 2:
            raise NotImplementedError("The optimal player splits into two hands at most.")
        possible = [
            (p, table, after)
            for p, table, after in self.possible_deals(hand, shown, hands)
            if self.asked_before_peek(hand) or not self.peek_finds_natural(table)
        ]
        return max(
            moves, key=lambda move: sum(p * mean(self.carry_out(move, hand, *rest)) for p, *rest in possible)
        )

    def possible_deals(self, hand, shown, hands):
        """Each (chance, table, shoe) that shows these cards to a player with this hand."""
        shoe = Shoe()
        for card in (*hand.cards, *[hand.split_from] * (hands - 1)):
            shoe = self.deck.without(shoe, card)
        return [
            (p, table._replace(hands=hands), after)
            for (_, table, after), p in self.openings(shoe, ["dealer"] * self.rules.opening_cards).items()
            if table.shown == shown
        ]

    def dealer_turn(self, hand, cards, shoe):
        """`hand` is the player's, or None after a split."""
        rules, total = self.rules, self.rules.total(cards)

        def after(move):
            if move == "stand":
                return self.end(shoe, dealer=rules.dealer_end(cards))
            return mix(
                (p, self.dealer_turn(hand, added(cards, card), left))
                for p, card, left in self.deck.draws(shoe)
            )

        if total >= rules.bust or rules.stops(Hand(cards), "dealer"):
            return after("stand")
        if rules.dealer_must_draw and len(cards) == rules.opening_cards:
            return after("hit")
        if rules.dealer_wins_on_target and total == rules.target:
            return after("stand")
        if self.dealer_policy == "optimal":
            return min(after("stand"), after("hit"), key=lambda odds: mean(self.settle(hand, odds)))
        seen = self.sees(cards)
        if hand is not None:
            player_total = rules.total(hand.cards)
            seen |= {"player_total": player_total * (player_total < rules.bust), "player_cards": hand.cards}
        return mix((p, after(move)) for move, p in ask(self.dealer_policy, seen, ["stand", "hit"]))

    def sees(self, cards):
        return {
            "total": self.rules.total(cards),
            "soft": self.rules.total(cards) > sum(cards),
            "cards": cards,
            "hits": len(cards) - self.rules.opening_cards,
            "target": self.rules.target,
            "highest_card": max(self.rules.cards),
        }

    def settle(self, hand, odds):
        """Add a finished hand's result to each way that the game may go on."""
        total = None if hand.split_from else min(self.rules.total(hand.cards), self.rules.bust)
        return {
            (total, dealer, net + self.rules.payoff(hand, dealer), left): weight
            for (_, dealer, net, left), weight in odds.items()
        }

    def settle_openings(self, hand, table, shoe):
        dealer = self.rules.dealer_end(table.dealer)
        return self.end(shoe, dealer=dealer, net=self.rules.payoff(hand, dealer))

    def end(self, shoe, player_total=None, dealer=None, net=0):
        return {(player_total, dealer, net, shoe.turned() if self.deck.is_shoe else None): 1}


def ask(policy, seen, moves):
    """Each (move, chance) that the policy may make."""
    answer = policy(seen)
    return choices(tuple(answer.items()) if isinstance(answer, dict) else answer, tuple(moves))


@cache
def choices(answer, moves):
    if not isinstance(answer, tuple):
        # Where only one of hitting and standing is allowed, a chance of hitting means that one.
        hit = Fraction(answer) if "hit" in moves and "stand" in moves else "hit" in moves
        answer = ("hit", hit), ("stand", 1 - hit)
    answer = {move: Fraction(p) for move, p in answer if p}
    if not set(answer) <= set(moves) or not isclose(sum(answer.values()), 1):
        raise ValueError(f"{answer} is not a choice among {moves}.")
    return answer.items()


def mix(weighted):
    parts = [(p.numerator, p.denominator * sum(odds.values()), odds) for p, odds in weighted]
    if len(parts) == 1:
        return parts[0][2]
    common = lcm(*(denominator for _, denominator, _ in parts))
    mixed = defaultdict(int)
    for numerator, denominator, odds in parts:
        scale = numerator * (common // denominator)
        for ending, weight in odds.items():
            mixed[ending] += scale * weight
    return mixed


def chances(odds):
    whole = sum(odds.values())
    return [(ending, Fraction(weight, whole)) for ending, weight in odds.items()]


def mean(odds):
    return Fraction(sum(net * weight for (_, _, net, _), weight in odds.items()), sum(odds.values()))
