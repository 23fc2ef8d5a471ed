"""Refusing a function that plainly returns True to stand, where True means hit."""

from dataclasses import replace
from itertools import product
from statistics import fmean

from sim.errors import InputError
from sim.game.hands import Hand, hand_of
from sim.game.machine import Context, Seat, State, moves
from sim.game.moves import HIT, STAND
from sim.game.rules import Rules
from sim.policy.answers import as_chance
from sim.policy.asking import Asker
from sim.policy.counts import Reading
from sim.policy.purity import refuse_if_it_drew_once
from sim.policy.strategy import Kind, Strategy


def refuse_if_backwards(strategy: Strategy, seat: Seat, rules: Rules) -> None:
    """Refuse a function that stands where no card could bust it, and hits within 2 of the target.

    An answer that names its move can't have been misread, and is no evidence.
    """
    if strategy.built_in or strategy.kind is not Kind.FUNCTION or not (decide := strategy.decide):
        return
    only_numbers = replace(strategy, decide=lambda **seen: as_chance(decide(**seen)))

    def chances(lowest: int, highest: int) -> list[float]:
        asker = Asker(rules, seat, only_numbers, [Reading(0, 0, 0)])
        return _chances_of_hitting(asker, range(max(0, lowest), highest + 1))

    def is_backwards(times: int) -> bool:
        highest_safe = rules.target - rules.cards[-1]
        safe = [each for _ in range(times) for each in chances(highest_safe - 3, highest_safe)]
        risky = [each for _ in range(times) for each in chances(rules.target - 2, rules.target)]
        return min(len(safe), len(risky)) >= 4 * times and fmean(safe) <= 0.2 and fmean(risky) >= 0.5

    if strategy.runs_users_code:  # these are the first questions that it gets
        refuse_if_it_drew_once(strategy.name, decide, lambda: chances(rules.target - 13, rules.target))
    if is_backwards(times=1) and is_backwards(times=50):  # one that flips coins may seem so by chance
        raise InputError(
            f"{strategy.name} plays backwards in {rules.label}, standing on low totals and hitting on high "
            "ones; True means hit (or stand, in a function named like should_stand), so reverse its test, "
            'or return "hit" and "stand" if you mean it.'
        )


def _chances_of_hitting(asker: Asker, totals: range) -> list[float]:
    """The chance that it hits on each of these hard totals, against a few of the other seat's hands."""
    rules, own = asker.rules, _hard_hands(asker.rules, totals)
    if asker.seat == "player":
        opening = rules.opening_deck or rules.cards
        middle, highest = opening[len(opening) // 2], opening[-1]
        shown = [hand_of(rules, (card,) * rules.cards_shown) for card in (middle, highest)]
        states = [State(hand, dealer, Context(0)) for hand, dealer in product(own, shown)]
    else:
        players = _hard_hands(rules, range(rules.target - 4, rules.target - 2))
        states = [State(player, hand, Context(0)) for hand, player in product(own, players)]
    answers = [asker.ask(state) for state in states if {HIT, STAND} <= {*moves(rules, state, asker.seat)}]
    return [answer[HIT] for answer in answers if not isinstance(answer, InputError)]


def _hard_hands(rules: Rules, totals: range) -> list[Hand]:
    """For each total, a hand of nearly equal cards, such as 6, 7, 7 for 20, if the deck has them."""
    hands = []
    for total in totals:
        size = max(rules.opening_cards + 1, -(-total // rules.cards[-1]))
        cards = tuple((total + each) // size for each in range(size))
        if {*cards} <= {*rules.cards} and (hand := hand_of(rules, cards)).total == total:
            hands.append(hand)
    return hands
