"""Naming and wording the results of `sim count`, alike in its tables, its plots and the report."""

import math
from collections.abc import Sequence

from sim.analyses.count import CountingResult
from sim.policy.ramps import SHARES_OF_KELLY, Ramp, Sizing
from sim.policy.strategy import Matchup
from sim.prose import set_off
from sim.reports.labels import names
from sim.reports.money import bet_range, money, told_apart
from sim.reports.sentences import percent
from sim.stats.betting import by_level
from sim.stats.results import grouped


def by_run(results: Sequence[CountingResult]) -> list[list[CountingResult]]:
    """The results, grouped so that those in a group differ only in their bets."""
    return grouped(results, lambda each: id(each.run))


def count_name(result: CountingResult) -> str:
    return "the best tags" if result.count.effects else set_off(result.count.name)


def share_in_favour(result: CountingResult) -> float:
    """Of the games, those at levels that surely favour the player."""
    return sum(each.share for each in by_level(result.run.tally) if each.dealer_edge < -1.5 * each.margin)


def level_name(result: CountingResult) -> str:
    return f"{result.count.by} count"


def swept_key(matchups: Sequence[Matchup]) -> str | None:
    """The rule that is set to the most different numbers, if any is set to several."""
    keys = [key for key in matchups[0].rules.overridden if all(key in names(each) for each in matchups)]
    values = {key: {getattr(each.rules, key) for each in matchups} for key in keys}
    swept = [key for key in keys if len(values[key]) > 1 and {*map(type, values[key])} <= {int, float}]
    return max(swept, key=lambda key: len(values[key]), default=None)


def bet_names(results: Sequence[CountingResult]) -> list[str]:
    """Such as `kelly ($25 to $300)`. Rows that were asked to bet alike have the same name."""
    agents_own = [each.ramp for each in results if not each.sizing]
    asked = dict.fromkeys([*results[0].staking.bets, *agents_own])
    named = []
    for bet in asked:
        ramp = bet if isinstance(bet, Ramp) else Ramp(tuple(enumerate(bet.spread)))
        kind = bet.name if isinstance(bet, Sizing) else "flat" if ramp.smallest == ramp.largest else "yours"
        named.append(f"{kind} ({bet_range(ramp, results[0].staking.currency)})")
    name_of = dict(zip(asked, told_apart(named), strict=True))
    return [name_of[each.sizing or each.ramp] for each in results]


def is_in_units(results: Sequence[CountingResult]) -> bool:
    """Whether bets start from 1 of no currency, so that 1 stands for whatever a player's smallest bet is."""
    return not results[0].staking.currency and any(each.ramp.smallest_placed <= 1 for each in results)


def best_of(results: Sequence[CountingResult]) -> CountingResult:
    return max(results, key=lambda each: (each.earnings.score or 0, each.earnings.mean))


def is_kelly(result: CountingResult) -> bool:
    return bool(result.sizing and result.sizing.name in SHARES_OF_KELLY)


def shows_risk(results: Sequence[CountingResult]) -> bool:
    return results[0].staking.states_bankroll or any(map(is_kelly, results))


def amount_in_words(amount: float, results: Sequence[CountingResult], decimals: int | None = None) -> str:
    """As a sentence has it."""
    figure = money(amount, results[0].staking.currency, decimals)
    return f"{figure} unit{'' if figure == '1' else 's'}" if is_in_units(results) else figure


def rounded_up(bankroll: float) -> int:
    """To three figures, which is more than the dealt games can vouch for."""
    step: int = 10 ** max(0, len(str(int(bankroll))) - 3)
    return step * math.ceil(bankroll / step)


def risk_in_figures(risk: float) -> str:
    return percent(risk, 1) if risk >= 0.001 else "under 0.1%"
