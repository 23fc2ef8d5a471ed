"""From a matchup to the table that is dealt, and the exact figures that go beside it."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from sim import cache
from sim.dealing.layout import Layout, lay_out
from sim.errors import TooLargeError
from sim.exact.basic import exact_of, with_basic_solved
from sim.exact.perfect import perfect_play
from sim.exact.solving import runs_out, solve_matchup
from sim.game.deck import Deck
from sim.game.machine import deck_surely_lasts
from sim.model.labels import END, Draw
from sim.model.options import Options
from sim.model.table import NOWHERE, Table
from sim.model.tabulate import tabulate
from sim.policy.strategy import Kind, Matchup
from sim.stats.results import Exact


@dataclass(frozen=True)
class Prepared:
    layout: Layout
    exact: Exact | None  # None if the game is too large to solve


def prepare(matchup: Matchup) -> Prepared:
    exact = exact_of(matchup) if matchup.player.kind is Kind.BASIC and matchup.rules.options else None
    matchup = with_basic_solved(matchup)
    table = tabulate(matchup, Options(every_hand=bool(exact)))
    key = "prepared", table.identity, matchup.rules.deck
    return cache.cached(
        key, partial(_prepare, matchup, table, exact), lambda game: 4 * game.layout.steps.nbytes
    )


def _prepare(matchup: Matchup, table: Table, exact: Exact | None) -> Prepared:
    rules = matchup.rules
    can_spare = deck_surely_lasts(rules, spare=rules.split_hands)
    if exact and not table.has_choices:
        return Prepared(lay_out(table, rules.deck, rules.split_hands, can_spare), exact)
    try:
        solution = solve_matchup(matchup)
    except TooLargeError:
        if table.has_choices:
            raise
        solution = None
    if table.has_splits:
        best = perfect_play(matchup) if table.has_choices else None
        table = tabulate(matchup, Options(every_hand=True, perfect_play=best))
    elif solution and table.has_choices:
        table = solution.with_choices_made()
    if not solution:
        table.raise_any_fault()
        if might_run_out(table, rules.deck):
            raise runs_out(matchup)
    layout = lay_out(table, rules.deck, rules.split_hands, can_spare)
    return Prepared(layout, solution.exact() if solution else None)


def might_run_out(table: Table, deck: Deck) -> bool:
    """Whether any way through the table takes cards worth as much as the whole deck."""
    cards = np.array(deck.values)
    most = np.zeros(len(table), np.int64)  # that is taken from each state on, before the last card
    for state, label in enumerate(table.labels):
        successors = table.next[state][table.next[state] != NOWHERE]
        if isinstance(label, Draw):
            going_on = table.kinds[successors] != END
            most[state] = (cards + most[successors]).max(where=going_on, initial=label.owed * cards[-1])
        elif label.kind != END:
            most[state] = most[successors].max()
    return not deck.replace and bool(most[-1] >= sum(deck.cards))
