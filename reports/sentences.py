"""Figures and verdicts in plain words, which the sheets and plots of several commands share."""

from collections.abc import Sequence
from dataclasses import replace

from sim.policy.strategy import Matchup, Strategy
from sim.prose import counted, set_off
from sim.reports.labels import Results, label, varying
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
        return f"{when_playing(matchup)} {verdict}."
    equals, columns = sum(known_edge(each) - edge < ROUNDING for each in results), varying(results)
    game = "the game" if "rules" in columns else f"the game {set_off(_shared_game(matchup, columns))}"
    if equals == len(results):
        return f"In all {equals:,} rows, {game} {verdict}."
    tied = f" (tied with {counted(equals - 1, 'other row')})" if equals > 1 else ""
    return f"The player does best with {label(matchup, columns)}{tied}: {game} then {verdict}."


def when_playing(matchup: Matchup) -> str:
    """The start of a verdict, which says which name is the player's strategy and which the game."""
    return f"When the player plays {set_off(matchup.player_name)}, the game {set_off(matchup.game)}"


def _shared_game(matchup: Matchup, varied: Sequence[str]) -> str:
    """The game's name, with only those changes to it that all the rows have."""
    fixed = tuple(key for key in matchup.rules.overridden if key not in varied)
    rules = replace(matchup.rules, overridden=fixed)
    return rules.label if "dealer" in varied else matchup._replace(rules=rules).game


def sample_size(sizes: Sequence[int], noun: str, seed: int, is_partial: bool) -> str:
    size = (
        counted(max(sizes), noun) if min(sizes) == max(sizes) else f"{min(sizes):,} to {max(sizes):,} {noun}s"
    )
    return f"{'PARTIAL: interrupted after ' if is_partial else ''}{size} for each row, from seed {seed}."


def dealer_in_words(dealer: Strategy) -> str:
    return DEALERS_IN_WORDS.get(dealer.known_as, f"the dealer plays {set_off(dealer.name)}")
