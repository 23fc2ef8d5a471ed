"""Perfect play of a game with splits, as a table to deal: the usual move for each total, and its exceptions.

A table that remembered every card of every split hand would have hundreds of thousands of states.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from sim.exact.basic import PREFERENCES, highest_scoring, moves_by
from sim.exact.decisions import Decisions, decisions_of, made
from sim.game.machine import State, moves
from sim.game.moves import SPLIT, STAND, Decision, Move, surely
from sim.model.table import END, Flags, Table
from sim.model.tabulate import tabulate_moves
from sim.policy.strategy import Matchup, cell_of


class _Known(NamedTuple):
    """All that perfect play knows."""

    upcard: tuple[int, ...]
    cards: tuple[int, ...]
    split_card: int
    paired: bool  # the split hand began as a pair that had no room to split again


def perfect_table(matchup: Matchup) -> Table:
    rules, decisions = matchup.rules, decisions_of(matchup)
    reach = decisions.reach(decisions.best)
    is_reached = reach * decisions.weights > 0
    # Each hand counts once, however rare it is, so that the exceptions are few.
    picks = highest_scoring(decisions, made(decisions.best_moves), is_reached.astype(float))
    usual = dict(zip(decisions.cells, (PREFERENCES[pick] for pick in picks), strict=True))
    exceptions = is_reached & (moves_by(decisions, picks) != decisions.best_moves)
    remembered = {} if rules.replace else _on_the_way_to(decisions, exceptions)

    def ask(state: State) -> Decision:
        allowed = moves(rules, state, "player")
        if SPLIT in allowed and state.player.origin:
            return surely(SPLIT)
        preferences = [remembered.get(_known(state)), *usual.get(cell_of(rules, state), ()), STAND]
        return surely(next(move for move in preferences if move is not None and move in allowed))

    return tabulate_moves(matchup, ask, cards_matter=lambda state: _known(state) in remembered)


def _on_the_way_to(decisions: Decisions, exceptions: Flags) -> dict[_Known, Move]:
    """The best move at the exceptions, and at each decision that can lead to one."""
    best, values = decisions.best, decisions.matchup.rules.deck.values
    assert best.split_hands
    # Stop at each exception, and give nothing else any worth.
    is_exception = np.zeros(len(best.kinds), bool)
    is_exception[decisions.at[exceptions]] = True
    kinds, policy = np.where(is_exception, np.int8(END), best.kinds), best.policy[~is_exception[best.forks]]
    leads_there = replace(best, kinds=kinds, policy=policy).values(is_exception)[decisions.at] > 0
    remembered = {}
    for index in np.flatnonzero(leads_there & (decisions.reach(best) > 0)):
        position, upcard = decisions.at[index], decisions.states[decisions.state_of[index]].dealer.cards
        gone = best.positions.left[0] - best.positions.left[best.positions.deck[position]]
        cards = np.repeat(values, gone[:-1] - np.isin(values, upcard)).tolist()
        split_card, paired = int(best.split_hands.card[position]), bool(best.split_hands.paired[position])
        remembered[_Known(upcard, tuple(cards), split_card, paired)] = Move(decisions.best_moves[index])
    return remembered


def _known(state: State) -> _Known:
    player, dealer, context = state
    return _Known(dealer.cards, player.cards, context.split_card, bool(context.split_card and player.pair))
