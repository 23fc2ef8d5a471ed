"""Giving each matchup the betting systems that were asked for."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeAlias

from sim.errors import InputError
from sim.inputs.stakes import Evening, check_smallest_bet, one_or_more, sizing_named
from sim.inputs.sweeps import check_rows
from sim.policy.bets import System, by_ramp
from sim.policy.ramps import BEST, Ramp, Sizing
from sim.policy.strategy import Matchup
from sim.strategies.bets import BetSource, load_bet

SomeBets: TypeAlias = "BetSource | Sequence[BetSource] | None"

_USUAL_EVENING = Evening()


def with_bets(
    matchups: Sequence[Matchup], sources: SomeBets, evening: Evening = _USUAL_EVENING
) -> list[tuple[Matchup, System | Sizing]]:
    """With none given, a counter with a spread makes the best bets, and anyone else flat ones.

    A player with a ramp of its own, which is an agent that was trained to bet, keeps to that.
    """
    usual = BEST if evening.min_bet and matchups[0].card_count else "flat"
    bets = list(dict.fromkeys(_loaded(each, evening) for each in one_or_more(sources, "bet") or [usual]))
    check_rows(len(matchups) * len(bets))
    names = [getattr(bet, "name", None) for bet in bets]
    bets = [
        replace(bet, name=f"{bet.name} #{number + 1}")
        if isinstance(bet, System) and bet.name in names[:number]
        else bet
        for number, bet in enumerate(bets)
    ]
    return [
        (matchup, _for_matchup(bet, matchup))
        for matchup in matchups
        for bet in ([matchup.player.ramp] if matchup.player.ramp else bets)
    ]


def _loaded(source: BetSource, evening: Evening) -> System | Ramp | Sizing:
    if name := sizing_named(source):
        return Sizing(name, evening.spread)
    bet = load_bet(source)
    if isinstance(bet, Ramp):
        check_smallest_bet(bet, evening.unit)
    elif bet.ramp:  # an amount, which is money as a ramp is
        check_smallest_bet(bet.ramp, evening.unit)
    else:
        bet = replace(bet, unit=evening.unit)
    return bet


def _for_matchup(bet: System | Ramp | Sizing, matchup: Matchup) -> System | Sizing:
    count = matchup.card_count
    kept = f"{count.by if count else 'true'}_count"
    system = by_ramp(bet, kept) if isinstance(bet, Ramp) else bet
    looks_at = system.looks_at if isinstance(system, System) else [kept]
    for sight in {"true_count", "running_count"} & {*looks_at}:
        if not count:
            raise InputError(
                f"The bet {system.name} goes by the count, but none is in use; add --count hi-lo."
            )
        if sight != kept:
            raise InputError(
                f"The bet {system.name} looks at {sight}, but {count.name} bets by {kept}; name that."
            )
    return system
