"""Refusing special hands that can never apply, and games with cycles that can't be solved."""

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache

from sim.game.forgetting import Recall, forget_hand
from sim.game.hands import Hand, Origin, special_hands_in, take
from sim.game.keys import spelled
from sim.game.machine import Context, dealer_moves, player_moves
from sim.game.moves import HIT
from sim.game.rules import Rules, Seat
from sim.game.special_hands import SpecialHand
from sim.prose import listed


@lru_cache(maxsize=256)  # an analysis makes the same rules many times
def fault_of(rules: Rules) -> str | None:
    for fault in _deck_faults(rules) if rules.opening_deck or rules.cards[0] < 1 else ():
        return fault
    for entry in rules.special_hands:
        for fault in _faults_of(rules, entry):
            return f"The special hand {entry.called!r} {fault}."
    return None


def _deck_faults(rules: Rules) -> Iterator[str]:
    """Of cards that subtract, and of an opening deck."""
    deck, opening = rules.deck, Counter(rules.opening_deck)
    if 0 in deck.values:
        yield "A card worth 0 leaves a hand as it is, so a game might never end; leave it out of cards."
    if strays := sorted(opening.keys() - deck.values):
        yield f"The opening_deck has {strays[0]}, which cards lacks; choose its values from those of cards."
    if len({Fraction(times, deck.holds(card)) for card, times in opening.items()}) > 1:
        alike = spelled(tuple(card for card in rules.cards if card in opening))
        yield f"An opening_deck must hold its values in the same proportions as cards; write {alike:.60}."
    if rules.cards[0] < 0:
        if not rules.bust_below:
            yield "With cards that subtract and no lower bust, a game might never end; set bust_below=1."
        if rules.has_aces:
            yield "Aces can't be solved together with cards that subtract; set ace_bonus=0."
        if rules.cards_shown and rules.opening_values[0] < 0:
            yield "A card that the dealer shows can't subtract; give an opening_deck of cards that add."
    cause = "cards that subtract" if rules.cards[0] < 0 else "an opening_deck"
    if not rules.replace:
        yield f"A game with {cause} can be solved only if drawn cards go back; set replace=true."
    if rules.split_hands > 1:
        yield f"Splitting can't be solved in a game with {cause}; set split_hands=1."


def _faults_of(rules: Rules, entry: SpecialHand) -> Iterator[str]:
    for card, times in Counter(entry.cards).items():
        if not rules.deck.holds(card):
            yield f"can never apply, as the deck has no {card}; use {listed(rules.deck.values, 'or')}"
        if times > rules.deck.holds(card) and not rules.replace:
            yield f"can never apply, as the deck has too few of the card {card}; use fewer"
    is_for_every_hand = entry.seat == "both" and entry.after_split and entry.after_double
    if sum(entry.cards) > rules.target and not (is_for_every_hand and entry.ends_turn):
        yield f'is bust; to count it as {rules.target} in any hand, give it seat = "both" and stands = true'
    if entry.cards and entry.seat != "player" and rules.cards_shown > 1:
        yield "can't go by the dealer's cards where both are shown; give its size and total instead"
    if not rules.replace and sum(rules.deck.cards[: entry.size]) > (entry.total or rules.target):
        yield f"can never apply, as the deck's {entry.size} lowest cards come to too much; lower its size"
    rivals = None
    for seat in (seat for seat, entries in rules.special_hands_of.items() if entry in entries):
        for hand in _hands_of(rules, seat):
            if entry in (held := special_hands_in(rules, hand, seat)):
                held.remove(entry)
                if _adds_to(entry, rivals := held, seat):
                    return
    if rivals:
        others = listed(repr(each.called) for each in rivals)
        yield f"can never apply, as {others} gives the same hands as much; raise it, or leave it out"
    yield "can never apply, as no hand in play can become it; change its cards, size or total"


def _adds_to(entry: SpecialHand, others: list[SpecialHand], seat: Seat) -> bool:
    """Whether it gives a hand more than these do."""
    effects = ["rank", "ends_turn", "wins_at_once", *(["pays"] if seat == "player" else [])]
    return any(
        getattr(entry, effect) > max((getattr(each, effect) for each in others), default=0)
        for effect in effects
    )


def _hands_of(rules: Rules, seat: Seat) -> Iterator[Hand]:
    """Every hand that the seat can hold once it is dealt. The player's may have been split or doubled."""
    starts = [Hand(), Hand(origin=Origin.SPLIT)] if seat == "player" else [Hand()]
    seen, waiting = set(starts), starts
    while waiting:
        hand = waiting.pop()
        is_dealt = hand.size >= rules.opening_cards
        if is_dealt:
            yield from [hand, hand._replace(stake=2)] if seat == "player" else [hand]
        allowed = player_moves(rules, hand, 1) if seat == "player" else dealer_moves(rules, hand)
        if HIT in allowed or not is_dealt:
            hand = forget_hand(rules, Recall(), hand, seat, Context(0)) if is_dealt else hand
            after = {take(rules, hand, card)._replace(cards=(), pair=0) for card in rules.deck.values} - seen
            seen |= after
            waiting += after
