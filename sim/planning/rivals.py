"""Choosing the dealers, players and presets that a matchup is compared with, when none is named."""

from dataclasses import replace
from typing import TYPE_CHECKING

from sim import strategies
from sim.errors import InputError
from sim.game.rules import Rules
from sim.inputs.rule_files import PRESETS, preset
from sim.policy.strategy import BASIC, OPTIMAL, Matchup, Strategy, can_deal, stand_at, usual_threshold

if TYPE_CHECKING:
    from sim.analyses.nearby import Alternatives


def own_dealer(rules: Rules) -> Strategy:
    """The dealer that the rules name. It is never a file, so that reading rules never runs code."""
    if "." in rules.dealer:
        raise InputError(f"The rule dealer takes a name, not {rules.dealer!r}; give a file with --dealer.")
    return strategies.named(rules.dealer, "dealer")


def rival_dealers(rules: Rules, near: int = 0) -> list[Strategy]:
    """The rules' own dealer, and each built-in one that plays differently under them."""
    from sim.analyses.compare import distinct_dealers

    able = [each for each in strategies.dealer_policies(rules, near) if can_deal(rules, each)]
    return distinct_dealers(replace(rules, penetration=0), [own_dealer(rules), *able])


def other_dealers(matchup: Matchup) -> list[Strategy]:
    """The dealers that `balance` may swap in. A user's own dealer is the point of the game, and stays."""
    return rival_dealers(matchup.rules, near=2) if matchup.dealer.known_as else []


def alternatives_to(matchup: Matchup) -> "Alternatives":
    """The players, dealers and presets that a program meant for this matchup might really play."""
    from sim.analyses.nearby import Alternatives

    rules, threshold = matchup.rules, matchup.player.threshold
    near = usual_threshold(rules) if threshold is None else threshold
    players = [
        *(stand_at(total) for total in range(max(1, near - 2), near + 3)),
        *(strategies.named(name, "player") for name in ("never-bust", "random")),
        BASIC if rules.options else OPTIMAL,
    ]
    # Whoever wrote a program knows which moves it offers, and adds no special hand or lower bust by mistake.
    plain = [each for each in map(preset, PRESETS) if not (each.special_hands or each.bust_below)]
    presets = [each for each in plain if each != rules and each.moves == rules.moves]
    return Alternatives(
        [player for player in players if player != matchup.player],
        [dealer for dealer in rival_dealers(rules, near=1) if dealer != matchup.dealer],
        [Matchup(each, matchup.player, own_dealer(each)) for each in presets],
    )
