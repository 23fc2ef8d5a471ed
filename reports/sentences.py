"""Figures and verdicts in plain words, which the sheets and plots of several commands share."""

from collections.abc import Sequence

from sim.policy.strategy import Strategy
from sim.prose import counted, set_off
from sim.reports.labels import Results
from sim.stats.results import ROUNDING, Run, known_edge

DEALERS_IN_WORDS = {
    "chase": "the dealer hits until ahead of the player",
    "match": "the dealer hits until level with the player",
    "optimal": "the dealer sees both hands and plays perfectly",
}


def percent(fraction: float, digits: int = 2) -> str:
    return f"{fraction:z.{digits}%}"


def points(fraction: float, digits: int = 2) -> str:
    """A difference between percentages, in signed percentage points."""
    return f"{100 * fraction:+z.{digits}f}"


def favours(edge: float) -> str:
    if abs(edge) < ROUNDING:
        return "is exactly fair"
    size = percent(abs(edge)) if abs(edge) >= 5e-5 else "under 0.01%"
    return f"favours the {'dealer' if edge > 0 else 'player'} by {size}"


def rate_or_blank(fraction: float | None, digits: int = 2) -> str:
    return "" if fraction is None else percent(fraction, digits)


def who_is_favoured(results: Results) -> str:
    """A sentence on which seat a game favours. Of several results, it is about the player's best."""
    best = min(results, key=known_edge)
    matchup, edge = best.matchup, known_edge(best)
    verdict = favours(edge) if abs(edge) < ROUNDING else f"{favours(edge)} of the stake"
    if isinstance(best, Run) and not best.exact:
        low, high = best.edge_interval
        verdict = "is too close to call" if low <= 0 <= high else verdict.replace(" by ", " by about ")
    if len(results) == 1:
        return f"With {set_off(matchup.player_name)}, {set_off(matchup.game)} {verdict}."
    equals = sum(known_edge(each) - edge < ROUNDING for each in results)
    if equals == len(results):
        return f"In all {equals:,} rows alike, {set_off(matchup.rules.name)} {verdict}."
    seats = f"{set_off(matchup.player_name)} against {set_off(matchup.dealer_name)}"
    seats += f", level with {counted(equals - 1, 'other row')}" if equals > 1 else ""
    is_one_dealer = all(each.matchup.dealer == matchup.dealer for each in results)
    game = matchup.game if is_one_dealer else matchup.rules.label
    return f"At its best for the player ({seats}), {set_off(game)} {verdict}."


def sample_size(sizes: Sequence[int], noun: str, seed: int, is_partial: bool) -> str:
    size = (
        counted(max(sizes), noun) if min(sizes) == max(sizes) else f"{min(sizes):,} to {max(sizes):,} {noun}s"
    )
    return f"{'PARTIAL: interrupted after ' if is_partial else ''}{size} a row, seed {seed}."


def dealer_in_words(dealer: Strategy) -> str:
    return DEALERS_IN_WORDS.get(dealer.known_as, f"the dealer plays {set_off(dealer.name)}")
