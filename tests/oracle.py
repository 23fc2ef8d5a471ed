"""A naive blackjack, on lists of cards and exact fractions. It shares no code with the packages.

It deals in the table's real order, face-down cards included, and tries every card that could come.
"""

from collections import Counter
from fractions import Fraction
from functools import cache
from types import SimpleNamespace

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
}


class RanOutError(Exception):
    pass


def endings(keys, player_policy, dealer_policy):
    """The chance of each (player's total, dealer's total, payoff).

    A policy is "optimal", or a function from a dict of all that its seat sees to the chance of hitting.
    """
    rules = SimpleNamespace(**{**DEFAULTS, **keys})
    bust = rules.target + 1

    def total(hand):
        high = sum(hand) + rules.ace_bonus
        return high if 1 in hand and high <= rules.target else sum(hand)

    def natural(hand):
        return rules.opening_cards == 2 and len(hand) == 2 and total(hand) == rules.target

    def sees(hand):
        return {
            "total": total(hand),
            "soft": total(hand) > sum(hand),
            "cards": tuple(sorted(hand)),
            "hits": len(hand) - rules.opening_cards,
            "target": rules.target,
            "highest_card": max(rules.cards),
        }

    def next_cards(*hands):
        deck = list(rules.cards) * rules.copies
        for card in [] if rules.replace else [card for hand in hands for card in hand]:
            deck.remove(card)
        if not deck:
            raise RanOutError
        return [(card, Fraction(deck.count(card), len(deck))) for card in set(deck)]

    def end(player, dealer, winner):
        gain = {"player": rules.natural_pays if natural(player) else 1, "push": 0, "dealer": -1}[winner]
        return {(min(total(player), bust), None if dealer is None else min(total(dealer), bust), gain): 1}

    def showdown(player, dealer):
        if total(player) >= bust:
            return "dealer"
        if natural(player) and not natural(dealer) and rules.natural_priority in ("player", "both"):
            return "player"
        if natural(dealer) and not natural(player) and rules.natural_priority in ("dealer", "both"):
            return "dealer"
        if total(player) == total(dealer):
            return rules.ties
        return "player" if total(player) > total(dealer) else "dealer"

    @cache
    def dealer_turn(player, dealer):
        def hit():
            return mix(
                (p, dealer_turn(player, added(dealer, card))) for card, p in next_cards(player, dealer)
            )

        if total(dealer) >= bust:
            return end(player, dealer, "push" if total(player) >= bust else "player")
        if rules.dealer_must_draw and len(dealer) == rules.opening_cards:
            return hit()
        if rules.dealer_wins_on_target and total(dealer) == rules.target:
            return end(player, dealer, "dealer")
        seen = sees(dealer) | {"player_total": total(player) * (total(player) < bust), "player_cards": player}
        return choose(dealer_policy, seen, -1, hit, lambda: end(player, dealer, showdown(player, dealer)))

    def player_turn(player, upcard, hidden):
        """`hidden` weighs each hand that the dealer may hold, as far as the player can tell."""

        def stand():
            return mix((p, dealer_turn(player, dealer)) for dealer, p in hidden.items())

        def hit():
            after = {}
            for dealer, p in hidden.items():
                for card, q in next_cards(player, dealer):
                    after.setdefault(card, {})[dealer] = p * q
            return mix((1, player_turn(added(player, card), upcard, each)) for card, each in after.items())

        if total(player) >= bust:
            return (
                stand()
                if rules.double_bust == "push"
                else mix([(sum(hidden.values()), end(player, None, "dealer"))])
            )
        if rules.player_wins_on_target and total(player) == rules.target:
            return mix([(sum(hidden.values()), end(player, None, "player"))])
        return choose(player_policy, sees(player) | {"upcard": upcard}, 1, hit, stand)

    deals = [((), Fraction(1))]
    for _ in range(2 * rules.opening_cards):
        deals = [((*cards, card), p * q) for cards, p in deals for card, q in next_cards(cards)]
    openings = {}
    for cards, p in deals:
        player, dealer = cards[: rules.opening_cards], cards[rules.opening_cards :]
        upcard = dealer[0] if dealer and rules.dealer_shows_card else None
        openings.setdefault((tuple(sorted(player)), upcard), Counter())[tuple(sorted(dealer))] += p
    return mix((1, player_turn(player, upcard, hidden)) for (player, upcard), hidden in openings.items())


def choose(policy, seen, sign, hit, stand):
    if policy == "optimal":
        return max(stand(), hit(), key=lambda odds: sign * value(odds))  # the first of equals: it stands
    chance = Fraction(policy(seen))
    return mix((p, move()) for p, move in [(chance, hit), (1 - chance, stand)] if p)


def mix(weighted):
    mixed = Counter()
    for weight, odds in weighted:
        for ending, chance in odds.items():
            mixed[ending] += weight * chance
    return mixed


def value(odds):
    return sum(Fraction(payoff) * chance for (_, _, payoff), chance in odds.items())


def added(hand, card):
    return tuple(sorted((*hand, card)))
