"""Perfect play in a form to deal: the usual move for each total, and its exceptions.

A table that remembered every card of every split hand would have hundreds of thousands of states.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from sim.exact.basic import PREFERENCES, highest_scoring, moves_by
from sim.exact.decisions import Decisions, decisions_of, made
from sim.exact.solver import Solution
from sim.game.machine import State, moves
from sim.game.moves import SPLIT, Decision, Move, Moves, surely
from sim.game.rules import Rules
from sim.model.table import END, Flags, Table
from sim.model.tabulate import tabulate_moves
from sim.policy.strategy import Matchup, cell_of


class _Known(NamedTuple):
    """All that perfect play knows."""

    upcard: tuple[int, ...]
    cards: tuple[int, ...]
    split_card: int
    paired: bool  # the split hand began as a pair that had no room to split again


class Perfect(NamedTuple):
    ask: Callable[[State, Moves], Decision]  # as if only these moves were allowed
    cards_matter: Callable[[State], bool]


def perfect_table(matchup: Matchup) -> Table:
    ask, cards_matter = perfect_play(matchup)
    return tabulate_moves(
        matchup, lambda state: ask(state, moves(matchup.rules, state, "player")), cards_matter
    )


def perfect_play(matchup: Matchup, may_stray: bool = False) -> Perfect:
    """With `may_stray`, also for the hands that only other moves lead to."""
    rules, decisions = matchup.rules, decisions_of(matchup)
    best = made(decisions.best_moves)
    playing = decisions.playing(decisions.allowed / 1.0) if may_stray else decisions.best
    is_reached = decisions.reach(playing) * decisions.weights > 0
    # Each hand counts once, however rare it is, so that the exceptions are few.
    picks = highest_scoring(decisions, best, is_reached.astype(float))
    usual = dict(zip(decisions.cells, (PREFERENCES[pick] for pick in picks), strict=True))
    exceptions = is_reached & (moves_by(decisions, picks) != decisions.best_moves)
    remembered = {} if rules.replace else _on_the_way_to(decisions, playing, exceptions)

    def ask(state: State, allowed: Moves) -> Decision:
        if SPLIT in allowed and state.player.origin:
            return surely(SPLIT)
        cell = cell_of(rules, state, allowed)
        preferences = [remembered.get(_known(rules, state)), *usual.get(cell, ()), *allowed]
        return surely(next(move for move in preferences if move is not None and move in allowed))

    return Perfect(ask, lambda state: _known(rules, state) in remembered)


def _on_the_way_to(decisions: Decisions, best: Solution, exceptions: Flags) -> dict[_Known, Move]:
    """The best move at the exceptions, and at each decision that can lead to one."""
    values, split = decisions.matchup.rules.deck.values, best.split_hands
    # Stop at each exception, and give nothing else any worth.
    is_exception = np.zeros(len(best.kinds), bool)
    is_exception[decisions.at[exceptions]] = True
    kinds, policy = np.where(is_exception, np.int8(END), best.kinds), best.policy[~is_exception[best.forks]]
    leads_there = replace(best, kinds=kinds, policy=policy).values(is_exception)[decisions.at] > 0
    remembered = {}
    for index in np.flatnonzero(leads_there & (decisions.reach(best) > 0)):
        position, upcard = decisions.at[index], decisions.states[decisions.state_of[index]].dealer.cards
        gone = best.positions.gone[best.positions.removal[position]]
        cards = np.repeat(values, gone[:-1] - np.isin(values, upcard)).tolist()
        split_card, paired = (
            (int(split.card[position]), bool(split.paired[position])) if split else (0, False)
        )
        remembered[_Known(upcard, tuple(cards), split_card, paired)] = Move(decisions.best_moves[index])
    return remembered


def _known(rules: Rules, state: State) -> _Known:
    player, dealer, context = state
    return _Known(
        dealer.cards[: rules.has_upcard],
        player.cards,
        context.split_card,
        bool(context.split_card and player.pair),
    )
