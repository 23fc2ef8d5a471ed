"""From which true count is each index play right, under these rules?

The game is solved for a typical shoe in mid-deal, one rich in high cards and one poor in them. An index is
the count at which its move comes to be worth as much as the best alternative, on a line through those.
"""

from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean

import numpy as np

from sim.exact.decisions import Decisions, certain_chances, decisions_of
from sim.exact.unfolding import Integers, counts_of
from sim.game.moves import IN_ORDER_OF_THOUGHT, Move
from sim.game.rules import ACE, Rules
from sim.game.settling import insurance_gains
from sim.model.table import Floats
from sim.policy.counting import from_fresh_shoe
from sim.policy.counts import CardCount, Index
from sim.policy.strategy import OPTIMAL, Matchup
from sim.policy.written_cells import WrittenCell

HIGHEST_INDEX = 12  # either side of 0. Such counts hardly come, so past it the strategy's own move stands

Point = tuple[float, float]  # a true count, and what a move gains there


def with_indices_worked_out(count: CardCount, matchup: Matchup) -> CardCount:
    """The count with the same plays, each from the true count at which it becomes right in this game."""
    fresh = from_fresh_shoe(matchup._replace(player=OPTIMAL))
    games = _typical_shoes(count, matchup.rules, fresh.rules)
    tags = np.array([float(tag) for tag in count.tags.values()])

    def true_counts(decks: Integers) -> Floats:
        return np.asarray(-(decks[..., :-1] @ tags) / decks[..., -1] * len(matchup.rules.cards))

    solved = [
        (
            each,
            true_counts(each.best.positions.left(each.at)),
            each.reach_trying_every_move(certain_chances(each.best_moves)),
        )
        for each in (decisions_of(fresh._replace(rules=rules)) for rules in games)
    ]

    def gains(written: WrittenCell, move: Move) -> list[Point]:
        return [point for each in solved if (point := _gain(*each, written, move))]

    plays = {
        written: tuple(
            Index(move, level)
            for move, *_ in indices
            if (level := _break_even(gains(written, move))) is not None
        )
        for written, indices in count.plays.items()
    }
    under_an_ace = [rules.deck.without([ACE]) for rules in games]
    insuring = [
        (float(true_counts(counts_of(each))), fmean(insurance_gains(fresh.rules, each)))
        for each in under_an_ace
    ]
    plays = {written: indices for written, indices in plays.items() if indices}
    return replace(count, plays=plays, insure_from=_break_even(insuring), indices_are_worked_out=True)


def _typical_shoes(count: CardCount, rules: Rules, fresh: Rules) -> list[Rules]:
    """Halfway to the cut card: at a low count, at 0 and at a high count."""
    decks = max(1, round(rules.copies * (1 - rules.penetration / 2)))
    held = replace(fresh, copies=decks).deck
    # One card of each rank with a tag, for every two decks, moves the Hi-Lo count by about 5.
    share = max(1, decks // 2) / (4 * decks)
    shoes = [
        [
            card
            for card in held.values
            for _ in range(round(held.holds(card) * (1 - shift * count.tags[card])))
        ]
        for shift in (-share, 0, share)
    ]
    return [replace(fresh, cards=tuple(cards), copies=1) for cards in shoes]


def _gain(
    decisions: Decisions, true_counts: Floats, reach: Floats, written: WrittenCell, move: Move
) -> Point | None:
    """Over the cell's hands in which the move is a question. None if there are none."""
    cell, later = written.cell, list(IN_ORDER_OF_THOUGHT[IN_ORDER_OF_THOUGHT.index(move) + 1 :])
    matches = [
        each.general._replace(total=0 if each.pair else each.total) == cell for each in decisions.cells
    ]
    is_open = decisions.allowed[:, move] & np.isin(decisions.best_moves, [move, *later])
    at = np.flatnonzero(np.array(matches)[decisions.cell_of] & is_open & (decisions.weights == 1))
    if not len(at):
        return None
    worths = decisions.best_worths[at]
    gains = worths[:, move] - worths[:, later].max(axis=1)
    return float(np.average(true_counts[at], weights=reach[at])), float(np.average(gains, weights=reach[at]))


def _break_even(points: Sequence[Point]) -> int | None:
    """The count from which the gain is positive, by the two points that lie nearest to it."""
    if len(points) < 2:
        return None
    (low, low_gain), (high, high_gain) = points[:2] if points[1][1] > 0 else points[-2:]
    if high_gain <= low_gain:
        return None
    level = round(low - low_gain * (high - low) / (high_gain - low_gain))
    return level if abs(level) <= HIGHEST_INDEX else None
