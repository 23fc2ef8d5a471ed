"""From a matchup to its solution, refusing games that can't be played."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from sim import limits
from sim.errors import TooLargeError, UnplayableError
from sim.exact.positions import Unfolding
from sim.exact.removals import borrowed
from sim.exact.solver import Solution, solve
from sim.exact.splits import solve_splits
from sim.exact.unfolding import RanOutError, TooManyError, graph_of, room_for, unfold
from sim.game.deck import Deck
from sim.game.machine import State, deck_surely_lasts
from sim.model.table import BY_COUNT, COIN, MOVED, Floats, Table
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
        _check_deck_lasts(tabulate(matchup, open_player=open_player, every_hand=True), matchup)
    deck = midgame.deck if midgame else deck or matchup.rules.deck
    with _refusing(matchup):
        return _kept(table, deck) if table.has_splits and resplits is None else _solve(table, deck, resplits)


def solve_open_dealer(matchup: Matchup) -> Solution:
    with _refusing(matchup):
        return _solve(tabulate_open_dealer(matchup), matchup.rules.deck)


def with_best_dealer(table: Table, matchup: Matchup) -> Table:
    """A shoe's table, with the dealer's choices made as from a fresh one. The count is nothing to those."""
    coins = [
        each._replace(kind=COIN, chance=0.5 * (each.kind == BY_COUNT))
        if each.kind in (BY_COUNT, MOVED)
        else each
        for each in table.distinct_labels
    ]
    with _refusing(matchup):
        return _solve(replace(table, distinct_labels=coins), matchup.rules.deck).closed_for_any_cards(table)


@contextmanager
def _refusing(matchup: Matchup) -> Iterator[None]:
    try:
        yield
    except RanOutError:
        raise runs_out(matchup) from None
    except TooManyError:
        raise TooLargeError(
            f"{matchup.label} is too large to solve, past the limit of {limits.POSITIONS:,} positions "
            f"before the last choice or {limits.PLAYOUT_POSITIONS:,} after it; "
            "lower the target, or set replace=true."
        ) from None


def _check_deck_lasts(table: Table, matchup: Matchup) -> None:
    deck, graph = matchup.rules.deck, graph_of(table)
    try:
        with borrowed(len(deck.values), deck.replace) as removals:
            unfold(graph, deck, removals, (np.array([len(table) - 1]), np.array([0])), room_for(graph))
    except (RanOutError, TooManyError):
        raise runs_out(matchup) from None


def runs_out(matchup: Matchup) -> UnplayableError:
    return UnplayableError(
        f"The deck of {matchup.rules.deck.size:,} cards could run out in {matchup.label}; "
        "add copies, lower the target, or set replace=true."
    )


def _solve(table: Table, deck: Deck, resplits: Floats | None = None) -> Solution:
    with borrowed(len(deck.values), deck.replace) as removals:
        unfolding = Unfolding(table, deck, removals)
        return solve_splits(unfolding, resplits) if table.has_splits else solve(unfolding)


# One command asks several questions of a game with splits, whose solution is slow to find and small to keep.
_kept = lru_cache(maxsize=2)(_solve)
