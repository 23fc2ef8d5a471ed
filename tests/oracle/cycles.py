"""Games whose cards subtract, which have no longest length and so can't be played out in full.

Their values are found by going over every hand again and again, until nothing changes. Cards go back, there
are no aces, peeks or splits, and no rule tells more than four cards apart or looks at which they are.
"""

from collections import defaultdict
from itertools import product
from statistics import fmean

from .rules import Hand, Rules


def best_values(keys, dealer_stands_at):
    """The player's mean result with perfect play, and a function for each move's with a hand and upcard."""
    rules = Rules(keys)
    openings = list(product(rules.opening_deck or rules.cards, repeat=rules.opening_cards))
    dealers = defaultdict(list)
    for cards in openings:
        dealers[cards[: rules.dealer_shows_card]].append(cards)

    def with_card(cards, card):
        return sum(cards) + card, *[0] * min(len(cards), 3)

    def standing(hand):
        def step(cards, value):
            is_forced = rules.dealer_must_draw and len(cards) == rules.opening_cards
            is_done = rules.total(cards) >= rules.bust or rules.stops(Hand(cards), "dealer")
            if is_done or (rules.total(cards) >= dealer_stands_at and not is_forced):
                return rules.payoff(hand, rules.dealer_end(cards)) / rules.bet
            return fmean(value(with_card(cards, card)) for card in rules.cards)

        if hand not in stood:
            stood[hand] = settled(step, openings)
        return stood[hand]

    def worths(hand, shown, value):
        def drawing(doubled):
            return fmean(
                value((Hand(with_card(hand.cards, card), 0, doubled), shown)) for card in rules.cards
            )

        ways = {
            "stand": lambda: fmean(standing(hand)[cards] for cards in dealers[shown]),
            "hit": lambda: drawing(hand.doubled),
            "double": lambda: drawing(True),
            "surrender": lambda: -1 if hand.doubled else -0.5,
        }
        return {move: ways[move]() for move in rules.moves(hand, 1)}

    stood, starts = (
        {},
        [(Hand(cards), dealer[: rules.dealer_shows_card]) for cards in openings for dealer in openings],
    )
    values = settled(lambda state, value: max(worths(*state, value).values()), starts)
    return fmean(values[start] for start in starts), lambda cards, shown: worths(
        Hand(cards), shown, values.get
    )


def settled(step, starts):
    """The values at which `step` changes nothing. It is given a state, and a function for others' values."""
    values, change = dict.fromkeys(starts, 0.0), 1
    while change > 1e-15:
        before = dict(values)
        for state in before:
            values[state] = step(state, lambda other: values.setdefault(other, 0.0))
        change = max(abs(values[state] - before.get(state, 1e9)) for state in values)
    return values
