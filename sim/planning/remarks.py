"""Warnings about a game and its strategies, given before they play. A plain mismatch is refused."""

from collections.abc import Iterable, Iterator

from sim.errors import InputError
from sim.feedback import log
from sim.game.rules import Rules
from sim.inputs.rule_files import idle_keys
from sim.inputs.sweeps import has_no_effect
from sim.planning.loading import DEFAULT_PLAYER
from sim.policy.asking import never_stands
from sim.policy.backwards import refuse_if_backwards
from sim.policy.strategy import Strategy
from sim.prose import listed, printable, set_off
from sim.stats.results import grouped

MOST_REMARKS, MOST_NAMED = 12, 3


def skipped(barred: Iterable[tuple[Rules, Strategy]]) -> Iterator[str]:
    """A sentence for each game that hides the upcard from players who need it."""
    for pairs in grouped(barred, lambda pair: pair[0].label):
        names = [set_off(player.name) for _, player in pairs]
        who = listed(names if len(names) <= MOST_NAMED else [*names[:2], f"{len(names) - 2:,} others"])
        needs = "need" if names[1:] else "needs"
        what = (
            "more of the dealer's cards than it shows"
            if pairs[0][0].cards_shown
            else "the upcard that it hides"
        )
        yield f"Skipped {set_off(pairs[0][0].label)} for {who}, which {needs} {what}."


def remarks_on(
    rules: Rules, players: list[Strategy], dealers: list[Strategy], rules_were_named: bool
) -> Iterator[str]:
    # A stored rule file has to open in every release, so this is no refusal.
    yield from (has_no_effect(rules, key) for key in idle_keys(rules))
    for player in players:
        refuse_if_backwards(player, "player", rules)
        if player.threshold == DEFAULT_PLAYER.threshold and (player.threshold or 0) > rules.target:
            yield _never_stands(rules, player, "player", "--strategy, such as optimal")
    for dealer in dealers:
        refuse_if_backwards(dealer, "dealer", rules)
        if never_stands(rules, dealer):
            yield _never_stands(rules, dealer, "dealer", "--dealer, or with dealer in the rule file")
    for strategy in players + dealers:
        yield from strategy.notes_on(rules) if strategy.notes_on else ()
        if strategy.drew_as_it_loaded:
            yield (
                f"{strategy.name} used a random generator as it loaded, and any such draw stays the same in "
                "every game; to flip a coin in each, draw inside the function."
            )
        if misfit := strategy.misfit and strategy.misfit(rules):
            if not rules_were_named:
                raise InputError(
                    f"{strategy.name} {misfit}; say which game it is for, as in --rules gymnasium."
                )
            yield f"{strategy.name} {misfit}."


def _never_stands(rules: Rules, strategy: Strategy, seat: str, how_to_choose: str) -> str:
    return (
        f"In {rules.label}, the {seat}'s strategy {strategy.name} can never stand, since the target is "
        f"{rules.target}; choose another with {how_to_choose}."
    )


def warn(remarks: Iterable[str]) -> None:
    """Log the first few different remarks, and how many more there are."""
    different = list(dict.fromkeys(remarks))
    for remark in different[:MOST_REMARKS]:
        log.warning(printable(remark))
    if len(different) > MOST_REMARKS:
        log.warning(f"And {len(different) - MOST_REMARKS:,} more notes.")
