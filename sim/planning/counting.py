"""Giving each matchup the counts that were asked for."""

import os
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import TypeAlias

from sim.errors import InputError
from sim.game.rules import KEYS, Rules
from sim.game.values import hyphenated
from sim.game.variants import changed
from sim.inputs.rule_files import preset
from sim.planning.remarks import warn
from sim.policy.counting import from_fresh_shoe
from sim.policy.counts import CardCount
from sim.policy.strategy import OPTIMAL, Matchup
from sim.strategies.counts import BEST, FITTED, fitted, load_count

SomeCounts: TypeAlias = "str | os.PathLike[str] | Sequence[str | os.PathLike[str]] | None"

USUAL_PENETRATION = 0.75
# House rules that leave the Illustrious 18 as they are, and others under which Hi-Lo is still the count.
_SAME_INDICES = {
    *("penetration", "insurance", "natural_pays", "player_stands_on_target"),
    *("double", "double_after_split", "split_hands", "resplit_aces", "hit_split_aces"),
}
_OTHER_INDICES = {
    *("copies", "dealer", "dealer_peeks", "surrender", "natural_priority", "win_pays", "dealer_pushes_on")
}


def with_counts(matchups: Sequence[Matchup], sources: Sequence[str]) -> list[Matchup]:
    """Each matchup with each count. With none given, each has the usual one for its rules."""
    if rules := next((each.rules for each in matchups if each.rules.replace), None):
        raise InputError(
            f"{rules.label} puts each card back, so there is nothing to count; set replace=false and copies."
        )
    if not any(matchup.rules.penetration for matchup in matchups):
        raise InputError(
            f"{matchups[0].rules.name} has penetration=0, so every game has a fresh shoe; "
            "to count, give a share such as 75%."
        )
    loaded, best, refitted = cache(load_count), cache(_best_count), cache(_fitted_count)

    def count_for(matchup: Matchup, source: str) -> CardCount:
        if hyphenated(source) == BEST:
            return best(from_fresh_shoe(Matchup(matchup.rules, OPTIMAL, matchup.dealer)))
        if hyphenated(source) == FITTED:
            return refitted(Matchup(matchup.rules, OPTIMAL, matchup.dealer))
        return fitted(loaded(source), matchup.rules)

    counted = [
        matchup._replace(card_count=count_for(matchup, source))
        for matchup in matchups
        for source in dict.fromkeys(sources or [_usual_count(matchup)])
    ]
    warn(each.card_count.note for each in counted if each.card_count and each.card_count.note)
    return counted


def with_a_shoe(rules: Rules) -> Rules:
    keeps_its_own = rules.states_penetration or rules.replace
    return rules if keeps_its_own else changed(rules, penetration=USUAL_PENETRATION)


def _usual_count(matchup: Matchup) -> str:
    """Published indices are only for the game that they were made for."""
    rules, casino = matchup.rules, preset("casino")
    differing = {key for key in KEYS if getattr(rules, key) != getattr(casino, key)}
    if not rules.options or not differing <= _SAME_INDICES | _OTHER_INDICES:
        return BEST
    is_usual = 4 <= rules.copies <= 8 and rules.surrender != "early" and matchup.dealer.threshold == 17
    return (
        "hi-lo-18" if is_usual and differing - {"copies", "surrender", "dealer"} <= _SAME_INDICES else FITTED
    )


def _fitted_count(matchup: Matchup) -> CardCount:
    from sim.analyses.indices import with_indices_worked_out

    count = fitted(replace(load_count("hi-lo-18"), name=FITTED), matchup.rules)
    return with_indices_worked_out(count, matchup)


def _best_count(matchup: Matchup) -> CardCount:
    from sim.analyses.removal import best_count, effects_of_removal

    return best_count(matchup.rules, effects_of_removal(matchup))
