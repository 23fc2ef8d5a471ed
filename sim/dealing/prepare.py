"""From a matchup to what is dealt and solved, refusing games that can't be played."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np

from sim import limits
from sim.errors import TooLargeError, UnplayableError
from sim.exact.positions import RAN_OUT, Positions, unfold
from sim.exact.solver import Solution, solve
from sim.game.machine import Ending, Seat
from sim.model.table import DRAW, END, Table
from sim.model.walk import tabulate
from sim.policy.asking import Asker
from sim.policy.strategy import Matchup, Strategy


@dataclass(frozen=True)
class Game:
    """A table that is ready to deal, and its exact odds unless it is too large to solve."""

    table: Table
    odds: dict[Ending, float] | None


GAMES_KEPT = 8
_recent: dict[Hashable, Game] = {}


def solve_matchup(matchup: Matchup, open_player: bool = False) -> Solution:
    return _solve(matchup, tabulate(matchup, open_player))


def prepare(matchup: Matchup) -> Game:
    """A recent game is used again if the strategies still answer alike: an agent may have learnt since."""
    seats: dict[Seat, Strategy] = {"player": matchup.player, "dealer": matchup.dealer}
    key = matchup.rules, *((each.name, each.looks_at, each.decide is None) for each in seats.values())
    game = _recent.pop(key, None)
    if game is None or not all(
        Asker(matchup.rules, seat, each).repeats(game.table.answers[seat]) for seat, each in seats.items()
    ):
        game = _prepare(matchup)
    _recent[key] = game
    for oldest in list(_recent)[:-GAMES_KEPT]:
        _recent.pop(oldest, None)
    return game


def _prepare(matchup: Matchup) -> Game:
    table = tabulate(matchup)
    try:
        solution = _solve(matchup, table)
    except TooLargeError:
        if table.has_choices:
            raise
        _raise_any_fault(table, range(len(table.labels)))
        if _might_run_out(matchup, table):
            raise _runs_out(matchup) from None
        return Game(table, None)
    return Game(solution.closed_table() if table.has_choices else table, solution.odds())


def _solve(matchup: Matchup, table: Table) -> Solution:
    positions = unfold(table)
    if isinstance(positions, Positions):
        _raise_any_fault(table, positions.state[positions.ends(table)].tolist())
        return solve(table, positions)
    if positions == RAN_OUT:
        raise _runs_out(matchup)
    raise TooLargeError(
        f"{matchup.label} is too large to solve, past the limit of {limits.POSITIONS:,} positions; "
        "lower the target, or set replace=true."
    )


def _raise_any_fault(table: Table, states: list[int] | range) -> None:
    for state in states:
        if fault := table.labels[state].fault:
            raise fault


def _might_run_out(matchup: Matchup, table: Table) -> bool:
    """Whether any way through the table takes cards worth as much as the whole deck."""
    rules = matchup.rules
    cards = np.array(list(rules.deck))
    most = np.zeros(len(table.labels), np.int64)  # that is taken from each state on, before the last card
    for state, label in enumerate(table.labels):
        if label.kind == DRAW:
            successors = table.next[state, : len(cards)]
            going_on = table.kinds[successors] != END
            most[state] = (cards + most[successors]).max(where=going_on, initial=label.reserved * cards[-1])
        elif label.kind != END:
            most[state] = most[table.next[state, :2]].max()
    return bool(most[-1] >= sum(rules.deck.elements()))


def _runs_out(matchup: Matchup) -> UnplayableError:
    return UnplayableError(
        f"The deck of {matchup.rules.deck.total():,} cards could run out in {matchup.label}; "
        "add copies, lower the target, or set replace=true."
    )
