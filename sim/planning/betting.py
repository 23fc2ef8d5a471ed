"""Giving each matchup the betting systems that were asked for."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeAlias

from sim.errors import InputError
from sim.inputs.stakes import one_or_more
from sim.inputs.sweeps import check_rows
from sim.policy.bets import System
from sim.policy.ramps import Ramp
from sim.policy.strategy import Matchup
from sim.strategies.bets import BetSource, by_ramp, load_bet

SomeBets: TypeAlias = "BetSource | Sequence[BetSource] | None"


def with_bets(matchups: Sequence[Matchup], sources: SomeBets) -> list[tuple[Matchup, System]]:
    bets = list(dict.fromkeys(map(load_bet, one_or_more(sources, "bet") or ["flat"])))
    check_rows(len(matchups) * len(bets))
    names = [getattr(bet, "name", None) for bet in bets]
    bets = [
        replace(bet, name=f"{bet.name} #{number + 1}")
        if isinstance(bet, System) and bet.name in names[:number]
        else bet
        for number, bet in enumerate(bets)
    ]
    return [(matchup, _for_matchup(bet, matchup)) for matchup in matchups for bet in bets]


def _for_matchup(bet: System | Ramp, matchup: Matchup) -> System:
    count = matchup.card_count
    kept = f"{count.by if count else 'true'}_count"
    system = by_ramp(bet, kept) if isinstance(bet, Ramp) else bet
    for sight in {"true_count", "running_count"} & {*system.looks_at}:
        if not count:
            raise InputError(
                f"The bet {system.name} goes by the count, but none is in use; add --count hi-lo."
            )
        if sight != kept:
            raise InputError(
                f"The bet {system.name} looks at {sight}, but {count.name} bets by {kept}; name that."
            )
    return system
