"""The tables of `sim chart --values` and `--hand`: what each move is worth in each cell, or on one hand."""

from collections.abc import Iterator

from sim.analyses.hand import HandAdvice
from sim.analyses.values import Values
from sim.game.moves import HIT, STAND
from sim.game.rules import Rules
from sim.policy.strategy import Kind
from sim.prose import listed
from sim.reports.labels import matchup_title
from sim.reports.sentences import percent, rate_or_blank
from sim.reports.sheet import Block, Sheet
from sim.reports.sheets.seen import seen_blocks


def cell_blocks(values: Values) -> Iterator[Block]:
    rules, moves = values.matchup.rules, values.moves
    rows = [
        [
            cell.hand,
            cell.column.name(rules),
            percent(reach),
            *("" if worth is None else f"{worth:+z.4f}" for worth in (value, *map(worths.get, moves))),
        ]
        for cell, value, reach, worths in values.cells
    ]
    yield Sheet(
        matchup_title(values.matchup),
        ["hand", "dealer", "reach", "value", *map(str, moves)],
        rows,
        text_columns=2,
    )
    yield (
        "The figure under a move is the exact expected payoff on a stake of 1, if the player makes that move "
        f"and then follows the strategy {values.matchup.player.name}. The value is for the strategy's own "
        f"move. Reach is how often a game comes to that hand.{_after_the_peek(rules)}"
    )
    yield from seen_blocks([values.matchup])


def hand_blocks(advice: HandAdvice) -> Iterator[Block]:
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
    playing_on = "perfect play" if player.kind is Kind.OPTIMAL else f"the strategy {player.name}"
    meaning = f"The value is the expected payoff on a stake of 1, with {playing_on} after that move."
    yield meaning + _after_the_peek(rules)
    yield from seen_blocks([matchup], dealt=advice.cards + advice.shown)
    if worth.before_the_peek:
        yield "Surrender comes before the dealer peeks, so the advice below allows for a natural too."
    best = [move for move, cost in worth.costs.items() if not cost]
    if len(best) > 1:
        yield (
            "Both moves are worth the same."
            if len(rows) == 2
            else f"To {listed(best, 'or')} is equally good."
        )
    else:
        gap = min((cost for cost in worth.costs.values() if cost), default=0)
        yield f"{str(worth.best).title()}: it is better by {gap:.6f} than the next best move."


def _after_the_peek(rules: Rules) -> str:
    """A sentence to say that a value assumes no dealer's natural, if the dealer peeks."""
    return (
        " Values assume that the dealer has peeked, and has no natural." if rules.peeks_at_hole_card else ""
    )
