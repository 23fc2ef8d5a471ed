"""The dealer whom a person plays against. The solver is slow to load, so it is imported only if needed."""

import random
import sys
from contextlib import redirect_stdout

from sim.errors import InputError
from sim.game.hands import Hand
from sim.game.machine import Context, State, deck_surely_lasts
from sim.game.moves import HIT, STAND, Move
from sim.play.driver import Dealer
from sim.policy.asking import Asker
from sim.policy.strategy import OPTIMAL, Kind, Matchup, can_deal


def check_playable(matchup: Matchup) -> None:
    """Refuse before the deal a game that could fail after it. Solving it tries every way that it can go."""
    rules, dealer = matchup.rules, matchup.dealer
    is_safe = dealer.built_in and can_deal(rules, dealer) and deck_surely_lasts(rules)
    if is_safe and dealer.kind is not Kind.OPTIMAL:
        return
    from sim.exact.solving import Midgame, solve_matchup

    # The optimal dealer can still find a turn too large to solve, and none is larger than this one.
    turn = State(Hand(rules.target - 1, move=STAND), Hand(), Context(dealer_first=0, insured=False))
    solve_matchup(matchup._replace(player=OPTIMAL), midgame=Midgame(turn, rules.deck) if is_safe else None)


def dealer_for(matchup: Matchup, generator: random.Random) -> Dealer:
    if matchup.dealer.kind is Kind.OPTIMAL:
        from sim.analyses.hand import best_for_dealer

        return lambda state: best_for_dealer(matchup, state, state.player.cards + state.dealer.cards)
    asker = Asker(matchup.rules, "dealer", matchup.dealer)

    def move(state: State) -> Move:
        with redirect_stdout(sys.stderr):  # whatever a user's dealer prints
            decision = asker.ask(state)
        if isinstance(decision, InputError):
            raise decision
        return HIT if generator.random() < decision[HIT] else STAND

    return move
