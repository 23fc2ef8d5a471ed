"""The tables of `sim chart --values` and `--hand`: what each move is worth in each cell, or on one hand."""

from collections.abc import Iterator

from sim.analyses.hand import HandAdvice
from sim.analyses.values import Values
from sim.game.moves import HIT, STAND
from sim.game.rules import Rules
from sim.policy.strategy import Kind
from sim.prose import listed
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
        values.matchup.label, ["hand", "up", "reach", "value", *map(str, moves)], rows, text_columns=2
    )
    yield (
        f"A value is the exact expected payoff with {values.matchup.player.name} from then on, over the "
        f"hands that come to that cell. Reach is how often one does in a game.{_after_the_peek(rules)}"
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
    playing_on = "perfect play" if player.kind is Kind.OPTIMAL else player.name
    meaning = f"The value is the expected payoff on a stake of 1, with {playing_on} from then on."
    yield meaning + _after_the_peek(rules)
    yield from seen_blocks([matchup], dealt=advice.cards + advice.shown)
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


def _after_the_peek(rules: Rules) -> str:
    """A sentence to say that a value assumes no dealer's natural, if the dealer peeks."""
    return " It is given that the dealer has no natural." if rules.peeks_at_hole_card else ""
