"""Only a single game can be solved, so a command that solves answers for the first game of a shoe."""

from dataclasses import replace

from sim.errors import InputError
from sim.game.rules import Rules
from sim.inputs.sweeps import Sweep
from sim.planning.remarks import warn


def without_penetration(games: list[Rules], sweep: Sweep) -> list[Rules]:
    """The games with a shuffle before each. A note names those that asked for a shoe."""
    if len(sweep.get("penetration", ())) > 1:
        raise InputError(
            "This answers for one game, which the penetration doesn't change, so every row of the sweep "
            "would be the same; sweep penetration with sim run or sim count, which deal whole shoes."
        )
    warn(note for rules in games if rules.penetration and (note := _note(rules)))
    return [_set_aside(rules) if rules.penetration else rules for rules in games]


def _set_aside(rules: Rules) -> Rules:
    overridden = tuple(key for key in rules.overridden if key != "penetration")
    return replace(rules, penetration=0, overridden=overridden, unused_penetration=rules.penetration)


def _note(rules: Rules) -> str:
    if not rules.cards_gone:
        return (
            f"This answer is for a fresh shoe. {rules.name} deals {100 * rules.penetration:g}% of the shoe "
            "before a shuffle, which sim run and sim count allow for."
        )
    if len(rules.cards_gone) >= rules.cut_card:
        return (
            f"{rules.name} shuffles once {rules.cut_card:,} cards are gone, so it would start no game "
            "from the cards that are left. This answer is for those cards all the same."
        )
    return ""
