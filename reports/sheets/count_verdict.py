"""The last paragraph of `sim count`: whether the game can be beaten, and with what bankroll."""

import math
from collections.abc import Sequence

from sim.analyses.count import CountingResult
from sim.prose import listed, set_off
from sim.reports.counting import (
    amount_in_words,
    best_of,
    count_name,
    is_kelly,
    risk_in_figures,
    rounded_up,
    share_in_favour,
    shows_risk,
)
from sim.reports.labels import label, varying
from sim.reports.money import bet_range
from sim.reports.sentences import percent

FEWEST_SHOES = 1000  # for a verdict, since a few rich shoes make most of the win


def margin_for_a_verdict(result: CountingResult) -> float:
    """How far from zero the win must be to say whether the bets win or lose."""
    return result.earnings.margin if result.run.tally.shoes >= FEWEST_SHOES else math.inf


def verdict(results: Sequence[CountingResult]) -> str:
    """Whether the game can be beaten, and with what bankroll, by the row that does best."""
    best = best_of(results)
    earned, matchup, ramp = best.earnings, best.run.matchup, best.ramp
    bets = f"{'of' if ramp.smallest == ramp.largest else 'from'} {bet_range(ramp, best.staking.currency)}"
    way = [
        count_name(best),
        f"{best.sizing.name + ' ' if is_kelly(best) and best.sizing else ''}bets {bets}",
    ]
    if "strategy" in varying([each.run for each in results]):
        way.insert(0, label(matchup, ["strategy"]))
    opening = f"With {listed(way)}"
    if results[1:]:
        opening += f" (the row {'with the highest SCORE' if earned.score else 'that loses least'})"
    game, hourly = set_off(matchup.game), amount_in_words(abs(best.win_per_hour), results, 2)
    margin = margin_for_a_verdict(best)
    if earned.mean > margin:
        assert earned.n0
        games = float(f"{earned.n0:.2g}")
        hours = float(f"{earned.n0 / best.staking.per_hour:.2g}")
        return (
            f"{opening}, {game} can be beaten: a counter wins {hourly} an hour, but needs about {games:,.0f} "
            f"games, or {hours:,.12g} hours, to be ahead five times in six. {_bankroll_advice(best, results)}"
        )
    if earned.mean < -margin:
        good = share_in_favour(best)
        hope = (
            f" The count favours the player in {percent(good, 1)} of games, so try betting more in those, "
            "or sitting out the others."
        )
        loss = f"a counter still loses {hourly} an hour."
        return f"{opening}, {game} can't be beaten: {loss}{hope if good > 5e-4 else ''}"
    return f"{opening}, it is too close to call whether {game} can be beaten; deal more games."


def _bankroll_advice(result: CountingResult, results: Sequence[CountingResult]) -> str:
    staking, needed = result.staking, result.bankroll_for_risk
    assert needed
    risk = f"{100 * staking.risk:g}%"
    enough = amount_in_words(rounded_up(needed), results)
    advice = f"These bets need a bankroll of {enough} for a {risk} risk of ruin."
    if not shows_risk(results):
        return advice
    theirs = (
        f"{amount_in_words(staking.bankroll, results)}, the risk is {risk_in_figures(result.risk_of_ruin)}"
    )
    room = staking.bankroll / needed
    if room < 1:
        return f"{advice} With only {theirs}, so bring more or bet less."
    if room < 2:
        return f"{advice} With {theirs}."
    larger = "twice" if room < 3 else f"{int(room):,} times"
    return f"{advice} With {theirs}, and every bet could be {larger} as large before it passed {risk}."
