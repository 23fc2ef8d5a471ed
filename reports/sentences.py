"""Findings in plain words. Every figure in them comes from a result."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from sim.game.rules import spelled
from sim.prose import listed
from sim.stats.results import ROUNDING, Run, Solved, best_known

if TYPE_CHECKING:
    from sim.analyses.bias import Bias
    from sim.analyses.compare import Standing


def percent(fraction: float, digits: int = 2) -> str:
    return f"{fraction:z.{digits}%}"


def points(fraction: float, digits: int = 2) -> str:
    """A difference between percentages."""
    return f"{100 * fraction:+z.{digits}f}"


def favours(edge: float) -> str:
    if abs(edge) < ROUNDING:
        return "is exactly fair"
    size = percent(abs(edge)) if abs(edge) >= 5e-5 else "under 0.01%"
    return f"favours the {'dealer' if edge > 0 else 'player'} by {size}"


def who_is_favoured(results: Sequence[Run | Solved]) -> str:
    """About one game's results; of several, about the one that is best for the player."""
    best = min(results, key=lambda result: best_known(result).dealer_edge)
    rules, player, dealer, _ = best.matchup
    edge = best_known(best).dealer_edge
    verdict = favours(edge) if abs(edge) < ROUNDING else f"{favours(edge)} of the stake"
    if isinstance(best, Run) and not best.exact:
        low, high = best.edge_interval
        verdict = "is too close to call" if low <= 0 <= high else verdict.replace(" by ", " by about ")
    if len(results) == 1:
        return f"With {player.name}, {rules.label} {verdict}."
    return f"At its best for the player ({player.name} against {dealer.name}), {rules.label} {verdict}."


def cause_in_words(why: "Bias", key: str) -> str:
    rules, player, dealer, _ = why.matchup
    dealers = {
        "chase": "the dealer chases the player's total",
        "match": "the dealer draws up to the player's total",
        "optimal": "the dealer sees both hands and plays perfectly",
    }
    naturals = {"both": "either seat's", "player": "the player's", "dealer": "the dealer's"}
    return {
        "dealer": dealers.get(dealer.name, f"the dealer plays {dealer.name}, not stand-at-{why.threshold}"),
        "strategy": f"the player plays {player.name}, not stand-at-{why.threshold}",
        "ties": f"ties go to the {rules.ties}",
        "double_bust": "a bust player loses even if the dealer would bust",
        "player_wins_on_target": f"the player wins at once on {rules.target}",
        "dealer_wins_on_target": f"the dealer wins on {rules.target}",
        "dealer_must_draw": "the dealer must take a card",
        "natural_priority": f"{naturals.get(rules.natural_priority)} natural beats any other {rules.target}",
        "natural_pays": f"a natural pays {spelled(rules.natural_pays)}",
    }.get(key, key)


def main_cause(why: "Bias") -> str:
    """The game's lean, and the cause that does most to bring it about."""
    edge = why.rates.dealer_edge
    lean = f"With {why.matchup.player.name}, {why.matchup.rules.label} {favours(edge)}"
    if abs(edge) < ROUNDING:
        return f"{lean}."
    cause = max(why.causes, key=lambda cause: cause.share * edge)
    extent = "all because" if abs(cause.share - edge) < ROUNDING else "above all because"
    return f"{lean}, {extent} {cause_in_words(why, cause.key)}."


def toughest_dealer(field: Sequence["Standing"]) -> str:
    """About dealers that met one player."""
    first = [standing for standing in field if standing.rank == 1]
    names = listed(standing.run.matchup.dealer.name for standing in first)
    player = first[0].run.matchup.player.name
    if len(first) > 1 and any(standing.too_close_to_call for standing in first):
        return f"Against {player}, the toughest dealer is too close to call between {names}."
    subject = f"dealer is {names}" if len(first) == 1 else f"dealers are {names}"
    edge = percent(best_known(first[0].run).dealer_edge)
    return f"Against {player}, the toughest {subject}, with an edge of {edge}."


def cost_of_ties(why: "Bias", other: Solved) -> str:
    reading = (
        "Giving ties to the dealer" if other.matchup.rules.ties == "dealer" else "Calling equal totals a tie"
    )
    edges = f"from {percent(why.rates.dealer_edge)} to {percent(other.rates.dealer_edge)}"
    return f"{reading} would move the dealer's edge in {why.matchup.rules.label} {edges}."
