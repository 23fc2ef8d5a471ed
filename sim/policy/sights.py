"""What a strategy may look at."""

from collections.abc import Callable

from sim.game.machine import Hand, Seat, is_bust
from sim.game.rules import Rules

Sight = Callable[[Rules, Hand, Hand], object]

# What each parameter sees, from the rules, the seat's own hand and the other seat's.
_BOTH_SEE: dict[str, Sight] = {
    "total": lambda rules, own, other: own.total,
    "soft": lambda rules, own, other: own.soft,
    "cards": lambda rules, own, other: tuple(sorted(own.cards)),
    "hits": lambda rules, own, other: own.size - rules.opening_cards,
    "target": lambda rules, own, other: rules.target,
    "highest_card": lambda rules, own, other: rules.cards[-1],
}
SIGHTS: dict[Seat, dict[str, Sight]] = {
    "player": {
        **_BOTH_SEE,
        "upcard": lambda rules, own, other: other.cards[0],
        "moves": lambda rules, own, other: frozenset({"stand", "hit"}),
        "pair": lambda rules, own, other: 0,
        "after_split": lambda rules, own, other: False,
        "double_after_split": lambda rules, own, other: False,
    },
    "dealer": {
        **_BOTH_SEE,
        "player_total": lambda rules, own, other: 0 if is_bust(rules, other) else other.total,
        "player_cards": lambda rules, own, other: tuple(sorted(other.cards)),
    },
}
