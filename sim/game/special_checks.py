"""Finding the special hands that can never apply: no hand can become them, or others give as much."""

from collections import Counter
from collections.abc import Iterator
from itertools import product

from sim.game.deck import Deck
from sim.game.rule_keys import ACE, RuleKeys
from sim.game.special_hands import Cards, Seat, SpecialHand, parts_of
from sim.prose import listed

Overlap = tuple[SpecialHand, ...]  # all the special hands that one hand fits


def special_faults(rules: RuleKeys, deck: Deck, by_seat: dict[Seat, list[SpecialHand]]) -> Iterator[str]:
    """A sentence for each fault in the listed hands. `by_seat` holds those that other keys describe, too."""
    overlaps = {seat: _overlaps(rules, deck, seat, entries) for seat, entries in by_seat.items()}
    for entry in rules.special_hands:
        for fault in *_faults_of(rules, deck, entry), *_why_idle(entry, overlaps):
            yield f"The special hand {entry.called!r} {fault}."


def _faults_of(rules: RuleKeys, deck: Deck, entry: SpecialHand) -> Iterator[str]:
    for card, times in Counter(entry.cards).items():
        if not deck.holds(card):
            yield f"can never apply, as the deck has no {card}; use {listed(deck.values, 'or')}"
        if times > deck.holds(card) and not deck.replace:
            yield f"can never apply, as the deck has too few of the card {card}; use fewer"
    is_for_every_hand = entry.seat == "both" and entry.after_split and entry.after_double
    if sum(entry.cards) > rules.target and not (is_for_every_hand and entry.ends_turn):
        yield f'is bust; to count it as {rules.target} in any hand, give it seat = "both" and stands = true'
    if entry.cards and entry.seat != "player" and rules.dealer_shows_both:
        yield "can't go by the dealer's cards where both are shown; give its size and total instead"
    if not deck.replace and sum(deck.cards[: entry.size]) > rules.target:
        yield f"can never apply, as the deck's {entry.size} lowest cards are bust; lower its size"


def _why_idle(entry: SpecialHand, overlaps: dict[Seat, list[Overlap]]) -> Iterator[str]:
    """A reason, unless some hand gets more from this entry than from all the others that it fits."""
    others: list[SpecialHand] = []
    for seat, each in overlaps.items():
        effects = ["rank", "ends_turn", "wins_at_once", *(["pays"] if seat == "player" else [])]
        for others in (list(overlap) for overlap in each if entry in overlap):
            others.remove(entry)
            if any(
                getattr(entry, effect) > max((getattr(other, effect) for other in others), default=0)
                for effect in effects
            ):
                return
    if others:
        names = listed(repr(other.called) for other in others)
        yield f"can never apply, as its hands get as much from {names}; raise it, or leave it out"
    else:
        yield "can never apply, as no hand in play can become it; change its cards, size or total"


def _overlaps(rules: RuleKeys, deck: Deck, seat: Seat, entries: list[SpecialHand]) -> list[Overlap]:
    """The overlap of each hand that the seat can come to hold, whether split, doubled or neither."""
    parts, wholes = parts_of(entries), {entry.cards for entry in entries}
    largest = 1 + max([2, *(entry.most_cards_that_matter for entry in entries)])
    histories = list(product([False, seat == "player"], repeat=2))
    stops_on_target = (
        rules.player_wins_on_target or rules.player_stands_on_target
        if seat == "player"
        else rules.dealer_wins_on_target and not rules.dealer_must_draw
    )
    # A hand is its sum, whether it has an ace, its size, and its cards while they are part of an entry's.
    waiting: list[tuple[int, bool, int, Cards]] = [(0, False, 0, ())]
    seen, found = set(waiting), dict[Overlap, None]()
    for hard, has_ace, size, cards in waiting:  # a breadth-first search: the list grows as it is read
        total = hard + rules.ace_bonus * (has_ace and hard + rules.ace_bonus <= rules.target)
        total = min(total, rules.target) if cards and cards in wholes else total
        if size >= max(1, rules.opening_cards):
            if not rules.bust_below <= total <= rules.target:
                continue
            held = [
                tuple(each for each in entries if each.fits(total, size, cards, *how)) for how in histories
            ]
            found |= dict.fromkeys(held)
            is_stopped = all(any(each.ends_turn for each in overlap) for overlap in held)
            if is_stopped or (stops_on_target and total == rules.target):
                continue
        for card in deck.values:
            more = tuple(sorted((*cards, card))) if len(cards) == size else ()
            hand = hard + card, has_ace or card == ACE, min(size + 1, largest), more if more in parts else ()
            waiting += [] if hand in seen else [hand]
            seen.add(hand)
    return list(found)
