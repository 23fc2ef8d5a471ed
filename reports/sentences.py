"""Findings in plain words. Every figure in them comes from a result."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from sim.game.rules import KEYS, Rules
from sim.game.variants import in_words
from sim.policy.strategy import Strategy, stand_at
from sim.prose import counted, listed, set_off
from sim.reports.labels import label, varying
from sim.stats.results import ROUNDING, Run, Solved, known_edge

if TYPE_CHECKING:
    from sim.analyses.bias import Bias, Cause
    from sim.analyses.compare import Standing

_DEALERS = {
    "chase": "the dealer chases the player's total",
    "match": "the dealer draws up to the player's total",
    "optimal": "the dealer sees both hands and plays perfectly",
}
_TOPICS = {"dealer": "the way the dealer draws", "strategy": "choosing when to stand"}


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


def rate_or_blank(fraction: float | None, digits: int = 2) -> str:
    return "" if fraction is None else percent(fraction, digits)


def source_of(results: Sequence[Run | Solved]) -> str:
    """Completes "the share of ...", for the rates that a table of these results shows."""
    games = {result.games for result in results if isinstance(result, Run)}
    return (
        "all games, exactly"
        if not games
        else counted(max(games), "dealt game")
        if len(games) == 1
        else "dealt games"
    )


def who_is_favoured(results: Sequence[Run | Solved]) -> str:
    """About one game's results; of several, about the one that is best for the player."""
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


def range_of(results: Sequence[Run | Solved]) -> str:
    """The other end of a sweep, and its fairest row."""
    best, worst = min(results, key=known_edge), max(results, key=known_edge)
    fairest, columns = min(results, key=lambda result: abs(known_edge(result))), varying(results)
    if known_edge(worst) - known_edge(best) < ROUNDING:
        return ""
    other_end = f"At its worst ({label(worst.matchup, columns)}), it {favours(known_edge(worst))}."
    lean = "" if fairest is best or fairest is worst else f", which {favours(known_edge(fairest))}"
    return f"{other_end} The fairest is {label(fairest.matchup, columns)}{lean}."


def after_the_peek(rules: Rules) -> str:
    """To follow a sentence about a hand's value."""
    return " It is given that the dealer has no natural." if rules.peeks_at_hole_card else ""


def sample_size(sizes: Sequence[int], noun: str, seed: int, is_partial: bool) -> str:
    size = (
        counted(max(sizes), noun) if min(sizes) == max(sizes) else f"{min(sizes):,} to {max(sizes):,} {noun}s"
    )
    return f"{'PARTIAL: interrupted after ' if is_partial else ''}{size} a row, seed {seed}."


def dealer_in_words(dealer: Strategy) -> str:
    return _DEALERS.get(dealer.known_as, f"the dealer plays {set_off(dealer.name)}")


def cause_in_words(why: "Bias", key: str) -> str:
    matchup, instead = why.matchup, f"not {set_off(stand_at(why.threshold).name)}"
    if key == "strategy":
        return f"the player plays {set_off(matchup.player.name)}, {instead}"
    if key == "dealer":
        return _DEALERS.get(
            matchup.dealer.known_as, f"the dealer plays {set_off(matchup.dealer_name)}, {instead}"
        )
    return in_words(matchup.rules, key)


def main_cause(why: "Bias") -> str:
    """The game's lean, and the cause that does most to bring it about."""
    edge = why.exact.dealer_edge
    lean = f"With {set_off(why.matchup.player.name)}, {set_off(why.matchup.game)} {favours(edge)}"
    if abs(edge) < ROUNDING:
        return f"{lean}."
    causes = [cause for cause in why.causes if cause.share * edge > 0 and not why.share_misleads(cause)]
    if not causes:
        return f"{lean}, through several causes together."
    cause = max(causes, key=lambda cause: abs(cause.share))
    extent = "all because" if abs(cause.share - edge) < ROUNDING else "above all because"
    return f"{lean}, {extent} {cause_in_words(why, cause.key)}."


def give_and_take(why: "Bias") -> str:
    """Where a casino's edge comes from."""
    causes = [cause for cause in why.causes if not why.share_misleads(cause)]
    gains = [cause for cause in causes if cause.share > 5e-5]
    losses = sorted((cause for cause in causes if cause.share < -5e-5), key=lambda cause: cause.share)
    sides = ("In points of edge, the dealer gains", gains), ("The player gets back", losses)
    return " ".join(f"{side} {listed(map(_in_points, causes))}." for side, causes in sides if causes)


def misleading_shares(why: "Bias") -> str:
    """A sentence for each cause whose share points away from what it does in this game."""
    return " ".join(
        f"The share of {_topic(cause)} is {points(cause.share)}, but in this game it helps the "
        f"{'player' if cause.share > 0 else 'dealer'}: without it the edge would be "
        f"{rate_or_blank(cause.edge_without)}."
        for cause in why.causes
        if why.share_misleads(cause)
    )


def _in_points(cause: "Cause") -> str:
    return f"{100 * abs(cause.share):.2f} from {_topic(cause)}"


def _topic(cause: "Cause") -> str:
    return _TOPICS.get(cause.key) or KEYS[cause.key].topic


def toughest_dealer(field: Sequence["Standing"]) -> str:
    """About dealers that met one player."""
    first = [standing for standing in field if standing.rank == 1]
    names = listed(set_off(standing.run.matchup.dealer_name) for standing in first)
    player = set_off(first[0].run.matchup.player_name)
    if len(first) > 1 and any(standing.too_close_to_call for standing in first):
        return f"Against {player}, the toughest dealer is too close to call between {names}."
    subject = f"dealer is {names}" if len(first) == 1 else f"dealers are {names}"
    edge = percent(known_edge(first[0].run))
    return f"Against {player}, the toughest {subject}, with an edge of {edge}."


def cost_of_ties(why: "Bias", other: Solved) -> str:
    reading = (
        "Giving ties to the dealer" if other.matchup.rules.ties == "dealer" else "Calling equal totals a tie"
    )
    edges = f"from {percent(why.exact.dealer_edge)} to {percent(other.exact.dealer_edge)}"
    return f"{reading} would move the dealer's edge in {set_off(why.matchup.game)} {edges}."
