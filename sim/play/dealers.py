"""The dealer across the table. The solver is slow to load, so it is imported only where it is needed."""

import random
import sys
from contextlib import redirect_stdout

from sim.errors import InputError
from sim.game.machine import State, deck_surely_lasts
from sim.game.moves import HIT, STAND, Move
from sim.play.driver import Dealer
from sim.policy.asking import Asker
from sim.policy.strategy import OPTIMAL, Kind, Matchup, can_deal


def check_playable(matchup: Matchup) -> None:
    """Refuse before the deal a game that could fail after it. Solving it tries every way that it can go."""
    rules, dealer = matchup.rules, matchup.dealer
    if not (dealer.built_in and can_deal(rules, dealer) and deck_surely_lasts(rules)):
        from sim.exact.solving import solve_matchup

        solve_matchup(matchup._replace(player=OPTIMAL))


def dealer_for(matchup: Matchup, generator: random.Random) -> Dealer:
    return _optimal(matchup) if matchup.dealer.kind is Kind.OPTIMAL else _asked(matchup, generator)


def _optimal(matchup: Matchup) -> Dealer:
    from sim.analyses.hand import best_for_dealer

    return lambda state: best_for_dealer(matchup, state, state.player.cards + state.dealer.cards)


def _asked(matchup: Matchup, generator: random.Random) -> Dealer:
    asker = Asker(matchup.rules, "dealer", matchup.dealer)

    def move(state: State) -> Move:
        with redirect_stdout(sys.stderr):  # whatever a user's dealer prints
            decision = asker.ask(state)
        if isinstance(decision, InputError):
            raise decision
        return HIT if generator.random() < decision[HIT] else STAND

    return move
