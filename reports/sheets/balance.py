"""The table and verdict of `sim balance`, and its best change as a rule file."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import fields

from sim.analyses.balance import Adjustment
from sim.game.keys import spelled
from sim.game.rules import KEYS, Rules
from sim.game.variants import in_words, switched_off_by
from sim.prose import listed, printable, set_off
from sim.reports.labels import matchup_title
from sim.reports.sentences import dealer_in_words, favours, percent
from sim.reports.sheet import Block, Sheet


def blocks(found: Sequence[Adjustment]) -> Iterator[Block]:
    if found[0].changes:
        rows = [[each.settings, changes_in_words(each), percent(each.exact.dealer_edge, 4)] for each in found]
        title = f"{matchup_title(found[0].before)}: an edge of {percent(found[0].edge_before, 4)} now"
        yield Sheet(title, ["change", "in words", "dealer edge"], rows, text_columns=2)
    yield finding(found)


def finding(found: Sequence[Adjustment]) -> str:
    best, before = found[0], found[0].before
    aim = f"an edge of {percent(best.aim)}" if best.aim else "a fair game"
    result = f"{favours(best.exact.dealer_edge)} when the player plays {set_off(before.player.name)}"
    if not best.changes:
        return f"{set_off(before.game)} {result}, " + (
            "so it needs no change."
            if best.is_near_enough
            else f"and no small change brings it nearer to {aim}."
        )
    caveat = "" if best.is_near_enough else f"Neither one small change nor two come close to {aim}. "
    return f"{caveat}If {changes_in_words(best)}, then {set_off(before.game)} {result}."


def rule_file(adjustment: Adjustment) -> str:
    """The changed game, with each key that differs from its default and has an effect."""
    rules, dealer = adjustment.matchup.rules, adjustment.matchup.dealer
    values = {
        each.name: getattr(rules, each.name)
        for each in fields(Rules)
        if each.name in KEYS
        and getattr(rules, each.name) != each.default
        and not switched_off_by(rules, each.name)
    }
    if rules.unused_penetration and not rules.replace:  # the file still describes the whole table
        values["penetration"] = rules.unused_penetration
    values |= {"dealer": dealer.known_as} if dealer.known_as else {}
    comments = [finding([adjustment])]
    if not dealer.known_as:
        comments.append(f"A rule file can't name {dealer.name}; give it with --dealer.")
    lines = [
        *(f"# {printable(each)}" for each in comments),
        *(
            f"{key} = {spelled(value) if key == 'special_hands' else json.dumps(value)}"
            for key, value in values.items()
        ),
    ]
    return "\n".join(lines) + "\n"


def changes_in_words(adjustment: Adjustment) -> str:
    matchup, before = adjustment.matchup, adjustment.before.rules.special_hands
    altered = [each for each in matchup.rules.special_hands if each not in before]
    own = {
        "dealer": dealer_in_words(matchup.dealer),
        "special_hands": listed(each.in_words for each in altered),
    }
    return ", and ".join(own.get(key) or in_words(matchup.rules, key) for key in adjustment.changes)
