"""The table and verdict of `sim chart --hand`: what each move is worth on one hand."""

from collections.abc import Iterator

from sim.analyses.hand import HandAdvice
from sim.game.moves import HIT, STAND
from sim.policy.strategy import Kind
from sim.prose import listed
from sim.reports.sentences import after_the_peek, rate_or_blank
from sim.reports.sheet import Block, Sheet


def blocks(advice: HandAdvice) -> Iterator[Block]:
    worth, matchup = advice.worth, advice.matchup
    rules, player = matchup.rules, matchup.player
    rows = [
        [str(move), f"{worth.values[move]:+z.6f}", rate_or_blank(worth.wins.get(move), 4)]
        for move in dict.fromkeys([HIT, STAND, *worth.values])
        if move in worth.values
    ]
    yield Sheet(
        f"{rules.label}, dealer {matchup.dealer_name}: holding {advice.in_words}",
        ["move", "value", "win chance"],
        rows,
    )
    playing_on = "perfect play" if player.kind is Kind.OPTIMAL else player.name
    meaning = f"The value is the expected payoff on a stake of 1, with {playing_on} from then on."
    yield meaning + after_the_peek(rules)
    if worth.before_the_peek:
        yield "Surrender comes before the peek, so the verdict counts the dealer's natural too."
    best = [move for move, cost in worth.costs.items() if not cost]
    if len(best) > 1:
        yield (
            "Both moves are worth the same."
            if len(rows) == 2
            else f"To {listed(best, 'or')} is equally good."
        )
    else:
        gap = min((cost for cost in worth.costs.values() if cost), default=0)
        yield f"{str(worth.best).title()}: it is better by {gap:.6f}."
