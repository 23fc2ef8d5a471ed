"""The dealers and games that take part without being asked for by name."""

from sim import strategies
from sim.errors import InputError
from sim.game.rules import Rules
from sim.inputs.rule_files import PRESETS, preset
from sim.policy.strategy import Matchup, Strategy


def own_dealer(rules: Rules) -> Strategy:
    """The dealer that the rules name. It is never a file, so that reading rules never runs code."""
    if "." in rules.dealer:
        raise InputError(f"The rule dealer takes a name, not {rules.dealer!r}; give a file with --dealer.")
    return strategies.named(rules.dealer, "dealer")


def rival_dealers(rules: Rules, near: int = 0) -> list[Strategy]:
    """The rules' own dealer, and each built-in one that plays differently under them."""
    from sim.analyses.compare import distinct_dealers

    return distinct_dealers(rules, [own_dealer(rules), *strategies.dealer_policies(rules, near)])


def suspect_dealers(matchup: Matchup) -> list[Strategy]:
    """The dealers that someone's program might really have."""
    return list(dict.fromkeys([matchup.dealer, *rival_dealers(matchup.rules, near=1)]))


def other_presets(matchup: Matchup) -> list[Matchup]:
    """The games that someone's program might really play."""
    others = [rules for rules in map(preset, PRESETS) if rules != matchup.rules]
    return [Matchup(rules, matchup.player, own_dealer(rules)) for rules in others]
