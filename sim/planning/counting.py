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
from sim.inputs.stakes import USUAL_SPREAD
from sim.planning.remarks import warn
from sim.policy.counting import from_fresh_shoe
from sim.policy.counts import CardCount
from sim.policy.strategy import BASIC, Kind, Matchup
from sim.strategies.counts import BEST, FITTED, fitted, load_count

SomeCounts: TypeAlias = "str | os.PathLike[str] | Sequence[str | os.PathLike[str]] | None"

USUAL_PENETRATION = 0.75
PLAYS_IN_A_FITTED_COUNT = 22  # as many as hi-lo-18 has, with its insurance and surrenders
# House rules that leave the Illustrious 18 as they are, and others under which Hi-Lo is still the count.
_SAME_INDICES = {
    *("penetration", "insurance", "natural_pays", "player_stands_on_target"),
    *("double", "double_after_split", "split_hands", "resplit_aces", "hit_split_aces"),
}
_OTHER_INDICES = {
    *("copies", "dealer", "dealer_peeks", "surrender", "natural_priority", "win_pays", "dealer_pushes_on")
}


def with_counts(
    matchups: Sequence[Matchup], sources: Sequence[str], tags_only: bool = False
) -> list[Matchup]:
    """Each matchup with each count. With none given, each has the usual one for its rules."""
    if rules := next((each.rules for each in matchups if each.rules.replace), None):
        raise InputError(f"{rules.label} puts each card back, so there is nothing to count; {_mend(rules)}.")
    if not any(matchup.rules.penetration for matchup in matchups):
        raise InputError(
            f"{matchups[0].rules.name} has penetration=0, so every game has a fresh shoe; "
            "to count, give a share such as 75%."
        )
    loaded, best = cache(load_count), cache(_best_count)

    @cache
    def count_for(game: Matchup, source: str) -> CardCount:
        name = hyphenated(source)
        if name == BEST:
            return best(from_fresh_shoe(game))
        if name in FITTED:
            tags = count_for(game, FITTED[name])
            if tags_only:
                return tags
            return with_derived_indices(game._replace(card_count=replace(tags, name=name)))
        count = loaded(source)
        return fitted(_without_indices(count) if tags_only else count, game.rules)

    counted = [
        matchup._replace(card_count=count_for(Matchup(matchup.rules, BASIC, matchup.dealer), source))
        for matchup in matchups
        for source in dict.fromkeys(sources or [_usual_count(matchup, tags_only)])
    ]
    warn(each.card_count.note for each in counted if each.card_count and each.card_count.note)
    return counted


def with_a_shoe(rules: Rules) -> Rules:
    keeps_its_own = rules.states_penetration or rules.replace
    return rules if keeps_its_own else changed(rules, penetration=USUAL_PENETRATION)


def with_derived_indices(matchup: Matchup) -> CardCount:
    """The matchup's count, with the index plays that add most to its strategy in place of its own."""
    from sim.analyses.indices.choosing import index_plays

    return index_plays(matchup, USUAL_SPREAD, PLAYS_IN_A_FITTED_COUNT).count


def _without_indices(count: CardCount) -> CardCount:
    if count.labelled_plays or count.insure_from is not None:
        warn([f"The index plays of {count.name} are set aside, and new ones are worked out for its tags."])
    return replace(count, labelled_plays={}, insure_from=None)


def _mend(rules: Rules) -> str:
    if rules.cards[0] < 0:
        return "choose other rules, as cards that subtract have to go back"
    if rules.opening_deck:
        return "choose other rules, as with an opening_deck they have to go back"
    return "set replace=false and copies"


def _usual_count(matchup: Matchup, tags_only: bool) -> str:
    """Published indices are only for the game that they were made for."""
    rules, casino = matchup.rules, preset("casino")
    differing = {key for key in KEYS if getattr(rules, key) != getattr(casino, key)}
    if not rules.options or not differing <= _SAME_INDICES | _OTHER_INDICES:
        # A game's plays are worked out to go with basic, and any other strategy is left as it was given.
        return "best-fitted" if matchup.player.kind is Kind.BASIC else BEST
    is_usual = 4 <= rules.copies <= 8 and rules.surrender != "early" and matchup.dealer.threshold == 17
    is_published = is_usual and differing - {"copies", "surrender", "dealer"} <= _SAME_INDICES
    return "hi-lo-18" if is_published and not tags_only else "hi-lo-fitted"


def _best_count(matchup: Matchup) -> CardCount:
    from sim.analyses.removal import best_count, effects_of_removal

    return best_count(matchup.rules, effects_of_removal(matchup))
