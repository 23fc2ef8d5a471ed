"""The built-in strategies. They are written just as a user's are, and `sim list` shows each docstring."""

from dataclasses import replace

from sim.game.machine import Seat
from sim.game.rules import Rules
from sim.policy.functions import from_function
from sim.policy.strategy import BASIC, OPTIMAL, Decide, Strategy, stand_at, usual_threshold


def random() -> float:
    """Hits on a fair coin, at every decision."""
    return 0.5


def never_bust(total: int, highest_card: int, target: int) -> bool:
    """Hits while the highest card would stay within the target."""
    return total + highest_card <= target


def chase(total: int, player_total: int, target: int) -> bool:
    """Hits until ahead of the player or on the target."""
    return total <= player_total and total < target


def match(total: int, player_total: int) -> bool:
    """Hits until level with the player or ahead."""
    return total < player_total


def hit_soft_17(total: int, soft: bool) -> bool:
    """Hits below 17 and on soft 17."""
    return total < 17 or (total == 17 and soft)


def one_flip(hits: int) -> float:
    """Hits on a fair coin, but only before its first hit."""
    return 0.5 if hits == 0 else 0.0


def _by_name(seat: Seat, *functions: Decide) -> dict[str, Strategy]:
    names = [function.__name__.replace("_", "-") for function in functions]
    made = [from_function(function, seat, name) for function, name in zip(functions, names, strict=True)]
    return {
        strategy.name: replace(strategy, built_in=True, known_as=strategy.name)
        for strategy in [*made, OPTIMAL]
    }


BUILT_IN: dict[Seat, dict[str, Strategy]] = {
    "player": _by_name("player", random, never_bust) | {BASIC.name: BASIC},
    "dealer": _by_name("dealer", random, never_bust, chase, match, hit_soft_17, one_flip),
}


def dealer_policies(rules: Rules, near: int = 0) -> list[Strategy]:
    """Every built-in dealer. Of `stand-at-N`, those with N = 17 or within `near` of the usual threshold."""
    usual = usual_threshold(rules)
    thresholds = dict.fromkeys([17, *range(usual - near, usual + near + 1)])
    return [*(stand_at(total) for total in thresholds if total > 0), *BUILT_IN["dealer"].values()]
