"""What is each card worth to the player? The effects of removal, and the tags that follow them best."""

from collections.abc import Mapping
from fractions import Fraction
from itertools import combinations_with_replacement

import numpy as np

from sim import cache
from sim.errors import InputError
from sim.exact.solving import solve_matchup
from sim.game.rules import Rules
from sim.model.tabulate import tabulate
from sim.parallel import map_in_parallel
from sim.policy.counting import from_fresh_shoe
from sim.policy.counts import CardCount
from sim.policy.strategy import OPTIMAL, Matchup
from sim.stats.results import ROUNDING


def effects_of_removal(matchup: Matchup) -> dict[int, float]:
    """What taking one such card from a fresh shoe adds to the result of perfect play."""
    fresh = from_fresh_shoe(matchup._replace(player=OPTIMAL))
    if not fresh.dealer.built_in:  # a user's own may yet change
        return _effects_in(fresh)
    return dict(cache.cached(("effects of removal", fresh), lambda: _effects_in(fresh)))


def _effects_in(fresh: Matchup) -> dict[int, float]:
    deck = fresh.rules.deck
    decks = [deck, *(deck.without([card]) for card in deck.values)]
    tabulate(fresh)  # once, for all the threads
    solved = map_in_parallel(
        "Removing cards",
        lambda each: solve_matchup(fresh, deck=each).exact(),
        decks,
        only_here=fresh.dealer.runs_users_code,
    )
    edges = [each.dealer_edge for each in solved]
    return {card: edges[0] - edge for card, edge in zip(deck.values, edges[1:], strict=True)}


def best_count(rules: Rules, effects: Mapping[int, float]) -> CardCount:
    """+1 for the cards that the player is best rid of, and -1 for the worst. Balanced, if that can be."""
    cards = sorted(effects, key=lambda card: -effects[card])
    if effects[cards[0]] - effects[cards[-1]] < ROUNDING:
        raise InputError(f"No card matters more than another in {rules.label}, so there is nothing to count.")
    candidates = [
        {card: Fraction((place < plus) - (place >= minus)) for place, card in enumerate(cards)}
        for plus, minus in combinations_with_replacement(range(1, len(cards)), 2)
    ]
    balanced = [tags for tags in candidates if not sum(tags[card] * rules.deck.holds(card) for card in cards)]
    tags = max(balanced or candidates, key=lambda tags: correlation(rules, tags, effects))
    return CardCount(
        "best", dict(sorted(tags.items())), by="true" if balanced else "running", effects=effects
    )


def correlation(rules: Rules, tags: Mapping[int, Fraction], effects: Mapping[int, float]) -> float:
    """Between tags and effects, over the cards of the shoe: the betting correlation."""
    pairs = [(float(tags[card]), effects[card]) for card in rules.deck.values]
    (of_tags, shared), (_, of_effects) = np.cov(pairs, rowvar=False, fweights=rules.deck.counts)
    return float(shared / np.sqrt(of_tags * of_effects)) if of_tags * of_effects else 0.0
