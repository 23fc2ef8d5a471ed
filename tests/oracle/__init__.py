"""A naive blackjack, on lists of cards and exact fractions. It shares no code with the packages.

It deals in the table's real order, face-down cards included, and tries every card that could come.

A policy is "optimal", or a function of a dict of all that its seat sees. The function returns the chance of
hitting, or a dict from allowed moves to their chances.
"""

from collections import Counter
from fractions import Fraction
from functools import cache

from .deck import Deck, RanOutError, Shoe
from .play import Game, chances, mean
from .rules import DEFAULTS, Hand, Rules

__all__ = ["DEFAULTS", "RanOutError", "endings", "move_values", "shoe", "value"]


def endings(keys, player_policy, dealer_policy):
    """The chance of each (player's total, dealer's total, net payoff), from a fresh deck. Nobody insures."""
    rules = Rules(keys)
    game = Game(rules, Deck(rules), player_policy, dealer_policy)
    odds = Counter()
    for (player_total, dealer, net, _), chance in chances(game.deal(Shoe())):
        dealer_total = None if dealer is None else min(dealer.total, rules.bust)
        odds[player_total, dealer_total, net / rules.bet] += chance
    return odds


def move_values(keys, dealer_policy):
    """A function for what each move is worth, given that a peek finds no natural. None if it must."""
    rules = Rules(keys)
    game = Game(rules, Deck(rules), "optimal", dealer_policy)

    def values(cards, shown, split_from, doubled=False):
        hand, hands = Hand(tuple(sorted(cards)), split_from, doubled), 2 if split_from else 1
        deals = game.possible_deals(hand, tuple(sorted(shown)), hands)
        deals = [(p, table, left) for p, table, left in deals if not game.peek_finds_natural(table)]
        whole = sum(p for p, *_ in deals) * rules.bet
        moves = rules.moves(hand, hands) if deals else ()
        worths = {
            move: sum(p * mean(game.carry_out(move, hand, *rest)) for p, *rest in deals) for move in moves
        }
        return {move: float(worth / whole) for move, worth in worths.items()} or None

    return values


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
