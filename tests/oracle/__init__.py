"""A naive blackjack, on lists of cards and exact fractions. It shares no code with the packages.

It deals in the table's real order, face-down cards included, and tries every card that could come.

A policy is "optimal", or a function of a dict of all that its seat sees. The function returns the chance of
hitting, or a dict from allowed moves to their chances.
"""

from collections import Counter
from fractions import Fraction
from functools import cache

from .deck import Deck, RanOutError, Shoe
from .play import Game, chances
from .rules import DEFAULTS, Rules

__all__ = ["DEFAULTS", "RanOutError", "endings", "shoe", "value"]


def endings(keys, player_policy, dealer_policy):
    """The chance of each (player's total, dealer's total, net payoff), from a fresh deck. Nobody insures."""
    rules = Rules(keys)
    game = Game(rules, Deck(rules), player_policy, dealer_policy)
    odds = Counter()
    for (player_total, dealer, net, _), chance in chances(game.deal(Shoe())):
        dealer_total = None if dealer is None else min(dealer.total, rules.bust)
        odds[player_total, dealer_total, net / rules.bet] += chance
    return odds


def shoe(keys, penetration, player_policy, dealer_policy, tags=None, insure_from=None):
    """The expected number of games in one shoe, for each (true count before the deal, net payoff)."""
    rules = Rules(keys)
    if rules.replace or "optimal" in (player_policy, dealer_policy):
        raise ValueError("A shoe needs replace=False, and policies that are functions.")
    deck = Deck(rules, is_shoe=True, tags=tags)
    game = Game(rules, deck, player_policy, dealer_policy, insure_from)
    cut_card = round(penetration * deck.size)

    @cache
    def games_from(before):
        games, afters = Counter(), Counter()
        for (_, _, net, after), chance in chances(game.deal(before)):
            games[deck.true_count(before), net / rules.bet] += chance
            if not after.ran_dry and len(after.gone) < cut_card:
                afters[after] += chance
        for after, chance in afters.items():
            for kind, number in games_from(after).items():
                games[kind] += chance * number
        return games

    return games_from(Shoe())


def value(odds):
    return sum(Fraction(str(payoff)) * chance for (_, _, payoff), chance in odds.items())
