"""From a matchup to its solution, refusing games that can't be played."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

import numpy as np

from sim import cache, limits
from sim.errors import TooLargeError, UnplayableError
from sim.exact.cycles import TooLongError, with_cycles
from sim.exact.links import Links, links_of
from sim.exact.removals import borrowed
from sim.exact.solver import Solution, before_choosing
from sim.exact.unfolding import RanOutError, TooManyError, buffer_for, graph_of, unfold
from sim.game.deck import Deck
from sim.game.machine import State, deck_surely_lasts
from sim.model.labels import ByCount, Coin, Label, Moved, Paying
from sim.model.options import Options
from sim.model.table import Floats, Table
from sim.model.tabulate import tabulate
from sim.policy.strategy import Matchup
from sim.prose import counted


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
    open_dealer: bool = False,
) -> Solution:
    """`deck` stands in for the rules' own. `resplits` gives each split's chance of splitting again."""
    options = Options(open_player, open_dealer, start=midgame.state if midgame else None)
    table = tabulate(matchup, options)
    if (
        table.has_splits
        and (matchup.rules.cards_gone or not midgame)
        and not deck_surely_lasts(matchup.rules)
    ):
        _check_deck_lasts(tabulate(matchup, options._replace(every_hand=True)), matchup, midgame)
    deck = midgame.deck if midgame else deck or matchup.rules.deck
    with _refusing(matchup):
        if resplits is not None:
            return _solve(table, links_of(table, deck, resplits), deck)
        return _solve_with_kept_links(table, deck, matchup.rules.full_deck)


def with_best_dealer(table: Table, matchup: Matchup) -> Table:
    """A shoe's table, with the dealer's choices made as from a fresh one."""

    def as_coin(label: Label) -> Label:
        """The dealer's best move doesn't depend on how the player came by its hand."""
        return (
            Coin(0.5)
            if isinstance(label, ByCount | Paying)
            else Coin(0)
            if isinstance(label, Moved)
            else label
        )

    return solve_table(table.with_labels(as_coin), matchup).with_choices_made_for_shoe(table)


def solve_table(table: Table, matchup: Matchup) -> Solution:
    """A table that was made for this matchup, from a fresh deck."""
    with _refusing(matchup):
        return _solve(table, links_of(table, matchup.rules.deck), matchup.rules.deck)


@contextmanager
def _refusing(matchup: Matchup) -> Iterator[None]:
    try:
        yield
    except RanOutError:
        raise runs_out(matchup) from None
    except TooLongError:
        raise UnplayableError(
            f"A game of {matchup.label} can go on too long to solve, as its totals rise and fall; "
            "lower the target, or have fewer cards subtract."
        ) from None
    except TooManyError:
        raise TooLargeError(
            f"{matchup.label} is too large to solve, as its cards can fall in too many ways: "
            f"past the limit of {limits.POSITIONS:,} positions before the last choice "
            f"or {limits.PLAYOUT_POSITIONS:,} after it; lower the target, or set replace=true."
        ) from None


def _check_deck_lasts(table: Table, matchup: Matchup, midgame: Midgame | None) -> None:
    deck, graph = midgame.deck if midgame else matchup.rules.deck, graph_of(table)
    try:
        with borrowed(len(deck.values), deck.replace) as removals:
            unfold(graph, deck, removals, (np.array([len(table) - 1]), np.array([0])), buffer_for(graph))
    except (RanOutError, TooManyError):
        raise runs_out(matchup) from None


def runs_out(matchup: Matchup) -> UnplayableError:
    if matchup.rules.cards_gone:
        return UnplayableError(
            f"With {counted(matchup.rules.deck.size, 'card')} left, the deck could run out in the middle of "
            f"a game of {matchup.label}, which then has no exact odds; list fewer seen cards."
        )
    return UnplayableError(
        f"The deck of {matchup.rules.deck.size:,} cards could run out in {matchup.label}; "
        "add copies, lower the target, or set replace=true."
    )


def _solve_with_kept_links(table: Table, deck: Deck, full: Deck) -> Solution:
    """`deck` is what is left of `full`."""
    # Of the games that are quick to solve only the latest is kept, since a command may solve hundreds.
    latest: Solution | None = cache.find(key := ("solution", table.has_splits and table.identity))
    latest = latest if latest and latest.table is table else None
    if latest and latest.leaves.deck == deck:
        return latest
    links = latest.leaves.links if latest else None
    # After two remainders there will be more, which the full deck's links all serve. But a strategy may have
    # no move for a hand that only the full deck can make.
    if links and not links.serve(deck) and links.deck != full and not table.faults:
        with suppress(TooManyError, RanOutError):
            links = links_of(table, full) if deck != full else None
    solution = _solve(table, links if links and links.serve(deck) else links_of(table, deck), deck)
    cache.keep(key, solution, solution.size_in_bytes)
    return solution


def _solve(table: Table, links: Links, deck: Deck) -> Solution:
    solution = before_choosing(table, links, deck)
    solution = with_cycles(solution) if table.returns.size else solution
    return solution.played_best() if table.has_choices else solution
