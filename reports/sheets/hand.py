"""What each move is worth on one hand."""

from collections.abc import Iterator

from sim.analyses.hand import Advice
from sim.prose import listed
from sim.reports.sentences import percent
from sim.reports.sheet import Block, Sheet


def blocks(advice: Advice) -> Iterator[Block]:
    worth, (rules, _, dealer, _) = advice.worth, advice.matchup
    hand = listed(advice.cards) or "nothing"
    if advice.upcard:
        hand += f" against {advice.upcard}"
    rows = [
        ["hit", f"{worth.hit_value:+z.6f}", percent(worth.hit_win, 4)],
        ["stand", f"{worth.stand_value:+z.6f}", percent(worth.stand_win, 4)],
    ]
    yield Sheet(f"{rules.label}, dealer {dealer.name}: holding {hand}", ["move", "value", "win chance"], rows)
    yield "The value is the expected payoff on a stake of 1, with perfect play from then on."
    gap = max(worth.cost(hit=True), worth.cost(hit=False))
    yield f"{worth.best.title()}: it is better by {gap:.6f}." if gap else "Both moves are worth the same."
