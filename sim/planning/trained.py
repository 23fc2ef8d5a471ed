"""Agents that were trained in a shoe: they observe its count, and may choose their bets by it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sim import limits
from sim.errors import InputError
from sim.game.rules import Rules
from sim.inputs.rule_files import unwrapped
from sim.planning.remarks import warn
from sim.policy.agents import at_count_zero, observing_count, ramp_chosen_by
from sim.policy.strategy import Matchup, Strategy


@dataclass(frozen=True)
class Training:
    """What an environment adds to its rules."""

    count: str | None = None  # its name or its path
    bets: tuple[float, ...] = ()


def training_in(sources: Sequence[object]) -> Training:
    """That of a `sim.env` which is given as the rules."""
    found = {getattr(unwrapped(source), "training", Training()) for source in sources}
    if len(found) > 1:
        raise InputError("An environment with a count can't share a call with other rules; give it alone.")
    return found.pop() if found else Training()


def with_count_observed(matchup: Matchup, training: Training, count_is_named: bool, may_bet: bool) -> Matchup:
    """The player observes the count if it is a table with a part for one, or a function of the observations
    of an environment that has one."""
    player, count = matchup.player, matchup.card_count
    is_a_function = "observation" in player.looks_at and player.runs_users_code
    if not (player.observes_count or (training.count and is_a_function)):
        return matchup
    if count is None:
        warn([f"{player.name} goes by a count, but none is in use, so it plays as it does at a count of 0."])
        return matchup._replace(player=at_count_zero(player))
    if not count_is_named:
        raise InputError(
            f"{player.name} goes by a count, but doesn't say which; give its environment as the rules, "
            'or name the count, as in count="hi-lo".'
        )
    from sim.model.readings import readings_of

    levels = readings_of(matchup).observed_levels
    ramp = ramp_chosen_by(player, matchup.rules, levels, training.bets) if may_bet and training.bets else None
    if may_bet and not training.bets and _varies_its_bet(player, matchup.rules, levels):
        warn([f"{player.name} chooses its bets by number; to use them, give its environment as the rules."])
    return matchup._replace(
        player=replace(observing_count(player, count, levels, len(training.bets)), ramp=ramp)
    )


def _varies_its_bet(player: Strategy, rules: Rules, levels: range) -> bool:
    ramp = ramp_chosen_by(player, rules, levels, range(limits.BETS)) if player.observes_count else None
    return ramp is not None and len(ramp.steps) > 1
