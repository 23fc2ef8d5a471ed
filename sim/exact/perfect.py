"""Perfect play in a form to deal: the usual move for each cell, and the hands that are exceptions to it.

A table that remembered every card of every split hand would have hundreds of thousands of states. This way
cards are remembered only while they can still lead to an exception.
"""

from dataclasses import replace

import numpy as np

from sim.exact.basic import chart_from, highest_scoring, moves_by
from sim.exact.decisions import Decisions, certain_chances, decisions_of
from sim.exact.solver import Solution
from sim.game.machine import State
from sim.game.moves import SPLIT, Move, Moves, first_allowed, surely
from sim.game.view import CardsSeen, cards_seen, cell_of, look_up, player_view
from sim.model.labels import END
from sim.model.options import SolvedPlayer
from sim.model.table import Flags
from sim.policy.asking import AnswersByCount
from sim.policy.strategy import Matchup


def perfect_play(matchup: Matchup, may_stray: bool = False) -> SolvedPlayer:
    """With `may_stray`, also for the hands that only other moves lead to, as an index play's do."""
    rules, decisions = matchup.rules, decisions_of(matchup)
    playing = decisions.playing(decisions.allowed / 1.0) if may_stray else decisions.best
    is_reached = decisions.reach(playing) * decisions.weights > 0
    # Each hand counts once, however rare it is, so that the exceptions are few.
    picks = highest_scoring(
        decisions, decisions.scores_from(certain_chances(decisions.best_moves)), is_reached / 1.0
    )
    usual = chart_from(decisions, picks)
    exceptions = is_reached & (moves_by(decisions, picks) != decisions.best_moves)
    remembered = _on_the_way_to(decisions, playing, exceptions) if exceptions.any() else {}

    def ask(state: State, allowed: Moves) -> AnswersByCount:
        view = player_view(rules, state, allowed)
        again = (SPLIT,) if view.split_card else ()  # perfect play splits again whenever it may
        preferences = (
            *again,
            *remembered.get(cards_seen(view), ()),
            *(look_up(usual, cell_of(rules, view)) or ()),
        )
        return AnswersByCount((surely(first_allowed(preferences, allowed)),))

    return SolvedPlayer(ask, lambda state: cards_seen(player_view(rules, state)) in remembered)


def _on_the_way_to(decisions: Decisions, best: Solution, exceptions: Flags) -> dict[CardsSeen, Moves]:
    """The best move at the exceptions, and at each decision that can lead to one."""
    # Stop at each exception, and give nothing else any worth.
    is_exception = np.zeros(len(best.kinds), bool)
    is_exception[decisions.at[exceptions]] = True
    kinds, policy = np.where(is_exception, np.int8(END), best.kinds), best.policy[~is_exception[best.choices]]
    leads_there = replace(best, kinds=kinds, policy=policy).values(is_exception)[decisions.at] > 0
    remembered: dict[CardsSeen, Moves] = {}
    for decision in np.flatnonzero(leads_there & (decisions.reach(best) > 0)).tolist():
        shown = decisions.view_at(decision).dealer
        of_split = int(decisions.split_cards[decision]), bool(decisions.are_paired[decision])
        seen = CardsSeen(shown.cards, decisions.cards_at(decision), *of_split)
        remembered[seen] = (Move(decisions.best_moves[decision]),)
    return remembered
