"""From a matchup to its solution, refusing games that can't be played."""

from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from sim import limits
from sim.errors import TooLargeError, UnplayableError
from sim.exact.positions import RAN_OUT, Positions, unfold
from sim.exact.solver import Solution, solve
from sim.exact.splits import solve_splits
from sim.game.deck import Deck
from sim.game.machine import State, deck_surely_lasts
from sim.model.table import BY_COUNT, COIN, END, MOVED, Floats, Table
from sim.model.tabulate import tabulate, tabulate_open_dealer
from sim.policy.strategy import Matchup


class Midgame(NamedTuple):
    """A game that is under way."""

    state: State
    deck: Deck  # the cards that nobody has seen


def solve_matchup(
    matchup: Matchup,
    open_player: bool = False,
    midgame: Midgame | None = None,
    resplits: Floats | None = None,
    deck: Deck | None = None,
) -> Solution:
    """`deck` stands in for the rules' own, of which it is a part."""
    table = tabulate(matchup, open_player=open_player, start=midgame.state if midgame else None)
    if table.has_splits and not midgame and not deck_surely_lasts(matchup.rules):
        every_hand = tabulate(matchup, open_player=open_player, every_hand=True)
        if not isinstance(unfold(every_hand, matchup.rules.deck), Positions):
            raise runs_out(matchup)
    deck = midgame.deck if midgame else deck or matchup.rules.deck
    solution = _kept(table, deck) if table.has_splits and resplits is None else _solve(table, deck, resplits)
    return _unless_refused(solution, matchup)


def solve_open_dealer(matchup: Matchup) -> Solution:
    return _unless_refused(_solve(tabulate_open_dealer(matchup), matchup.rules.deck), matchup)


def with_best_dealer(table: Table, matchup: Matchup) -> Table:
    """A shoe's table, with the dealer's choices made as from a fresh one. The count is nothing to those."""
    coins = [
        each._replace(kind=COIN, chance=0.5 * (each.kind == BY_COUNT))
        if each.kind in (BY_COUNT, MOVED)
        else each
        for each in table.labels
    ]
    solution = _solve(replace(table, labels=coins), matchup.rules.deck)
    return _unless_refused(solution, matchup).closed_for_any_cards(table)


def _unless_refused(solution: Solution | int, matchup: Matchup) -> Solution:
    if isinstance(solution, Solution):
        return solution
    if solution == RAN_OUT:
        raise runs_out(matchup)
    raise TooLargeError(
        f"{matchup.label} is too large to solve, past the limit of {limits.POSITIONS:,} positions; "
        "lower the target, or set replace=true."
    )


def raise_any_fault(table: Table, states: Iterable[int]) -> None:
    for state in states:
        if fault := table.labels[state].fault:
            raise fault


def runs_out(matchup: Matchup) -> UnplayableError:
    return UnplayableError(
        f"The deck of {matchup.rules.deck.size:,} cards could run out in {matchup.label}; "
        "add copies, lower the target, or set replace=true."
    )


def _solve(table: Table, deck: Deck, resplits: Floats | None = None) -> Solution | int:
    positions = unfold(table, deck)
    if not isinstance(positions, Positions):
        return positions
    if any(label.fault for label in table.labels):
        raise_any_fault(table, positions.state[np.flatnonzero(table.kinds[positions.state] == END)].tolist())
    return solve_splits(table, positions, deck, resplits) if table.has_splits else solve(table, positions)


# One command asks several questions of a game with splits, whose solution is slow to find and small to keep.
_kept = lru_cache(maxsize=2)(_solve)
