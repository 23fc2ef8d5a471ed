"""Giving each matchup the counts that were asked for."""

import os
from collections.abc import Sequence
from functools import cache
from typing import TypeAlias

from sim.errors import InputError
from sim.game.rules import Rules
from sim.game.values import hyphenated
from sim.game.variants import changed
from sim.inputs.rule_files import preset
from sim.planning.remarks import warn
from sim.policy.counting import from_fresh_shoe
from sim.policy.counts import CardCount
from sim.policy.strategy import OPTIMAL, Matchup

SomeCounts: TypeAlias = "str | os.PathLike[str] | Sequence[str | os.PathLike[str]] | None"

USUAL_PENETRATION = 0.75


def with_counts(matchups: Sequence[Matchup], sources: Sequence[str]) -> list[Matchup]:
    """Each matchup with each count. With none given, each has the usual one for its rules."""
    from sim.strategies.counts import BEST, fitted, load_count

    if rules := next((each.rules for each in matchups if each.rules.replace), None):
        raise InputError(
            f"{rules.label} puts each card back, so there is nothing to count; set replace=false and copies."
        )
    if not any(matchup.rules.penetration for matchup in matchups):
        raise InputError(
            f"{matchups[0].rules.name} has penetration=0, so every game has a fresh shoe; "
            "to count, give a share such as 75%."
        )
    loaded, best = cache(load_count), cache(_best_count)

    def count_for(matchup: Matchup, source: str) -> CardCount:
        if hyphenated(source) == BEST:
            return best(from_fresh_shoe(Matchup(matchup.rules, OPTIMAL, matchup.dealer)))
        return fitted(loaded(source), matchup.rules)

    counted = [
        matchup._replace(card_count=count_for(matchup, source))
        for matchup in matchups
        for source in dict.fromkeys(sources or [_usual_count(matchup.rules)])
    ]
    warn(each.card_count.note for each in counted if each.card_count and each.card_count.note)
    return counted


def with_a_shoe(rules: Rules) -> Rules:
    keeps_its_own = rules.states_penetration or rules.replace
    return rules if keeps_its_own else changed(rules, penetration=USUAL_PENETRATION)


def _usual_count(rules: Rules) -> str:
    """The Illustrious 18 are for the casino's game, give or take its house rules."""
    casino = preset("casino")
    essence = "cards", "target", "ace_bonus", "dealer_shows_card", "ties", "double_bust", "card_trick"
    is_casino = rules.options and all(getattr(rules, key) == getattr(casino, key) for key in essence)
    return "hi-lo-18" if is_casino else "best"


def _best_count(matchup: Matchup) -> CardCount:
    from sim.analyses.removal import best_count, effects_of_removal

    return best_count(matchup.rules, effects_of_removal(matchup))
