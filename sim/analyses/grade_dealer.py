"""How far is a dealer from the best one, against a given player? Costs add up as a player's do."""

from dataclasses import replace

import numpy as np

from sim.analyses.grade import DealerMistake, Grade
from sim.errors import InputError
from sim.exact.basic import exact_of, worked_out
from sim.exact.solving import solve_matchup
from sim.game.moves import HIT, STAND, Move
from sim.game.view import dealer_view
from sim.model.labels import DEALER_CHOICE, DealerChoice
from sim.model.tabulate import check_dealer
from sim.policy.asking import Asker
from sim.policy.strategy import OPTIMAL, Kind, Matchup
from sim.stats.results import ROUNDING


def grade_dealer(matchup: Matchup) -> Grade:
    rules = matchup.rules
    if matchup.player.kind is Kind.OPTIMAL:
        raise InputError(
            "A dealer is graded against a player who stays the same; use basic in place of optimal."
        )
    check_dealer(matchup._replace(dealer=OPTIMAL))
    exact, best = exact_of(matchup), solve_matchup(worked_out(matchup), open_dealer=True)
    at = np.flatnonzero(best.kinds == DEALER_CHOICE)
    numbers, state_of = np.unique(best.positions.state[at], return_inverse=True)
    states = [state for number in numbers if (state := best.table.label(number, DealerChoice).state)]
    chances = best.policy
    if matchup.dealer.kind is not Kind.OPTIMAL:
        # It has just been solved, so it fails only where it never comes.
        answers = map(Asker(rules, "dealer", matchup.dealer).ask, states)
        chances = np.reshape([each[:2] if isinstance(each, tuple) else (1, 0) for each in answers], (-1, 2))[
            state_of
        ]
    made = replace(best, policy=chances).reach()[at, None] * chances
    values = best.values()
    gaps = values[best.positions.next[at, :2]] - values[at, None]

    views = (dealer_view(rules, state) for state in states)
    cells = [(view.hand.total, view.hand.soft, view.player_total) for view in views]
    found: dict[tuple[object, ...], list[float]] = {}
    for row, move in np.argwhere((gaps > ROUNDING) & (made > 0)).tolist():
        sums = found.setdefault((*cells[state_of[row]], Move(move)), [0.0, 0.0])
        sums[:] = sums[0] + made[row, move], sums[1] + made[row, move] * gaps[row, move]
    mistakes = [
        DealerMistake._make([*cell, str(move), str(HIT if move is STAND else STAND), *map(float, sums)])
        for (*cell, move), sums in found.items()
    ]
    mistakes.sort(key=lambda mistake: -mistake.cost)
    return Grade(matchup, exact, best.exact(), None, mistakes, len(set(cells)), None, seat="dealer")
