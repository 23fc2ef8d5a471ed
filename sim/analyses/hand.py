"""What is each move worth on one hand? The game is solved from there on."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from sim.errors import InputError
from sim.exact.basic import worked_out
from sim.exact.decisions import Decisions, decisions_of
from sim.exact.solving import Midgame, solve_matchup
from sim.game import machine
from sim.game.forgetting import Recall, as_player_sees, start_unseen
from sim.game.machine import State
from sim.game.moves import HIT, SPLIT, STAND, SURRENDER, Move
from sim.inputs.cards import Cards, dealable
from sim.model.table import Flags, Floats
from sim.policy.strategy import OPTIMAL, Matchup
from sim.prose import listed
from sim.stats.results import ROUNDING, Row, names_row


class Worth(NamedTuple):
    """The expected payoff after each allowed move, given that a dealer who peeks has found no natural."""

    values: dict[Move, float]
    wins: dict[Move, float]  # the chance of winning, except after a split
    costs: dict[Move, float]  # what each gives up against the best, as things stand when it is chosen
    before_the_peek: bool  # an early surrender also escapes the dealer's natural, which `values` leave out

    @property
    def best(self) -> Move:
        return next(move for move, cost in self.costs.items() if not cost)


@dataclass(frozen=True)
class Advice:
    matchup: Matchup
    cards: list[int]
    upcard: int | None
    worth: Worth

    def row(self) -> Row:
        values, wins = self.worth.values, self.worth.wins
        return (
            names_row(self.matchup)
            | {"hand": ",".join(map(str, self.cards)), "upcard": self.upcard}
            | {f"{move}_value": values.get(move) for move in (HIT, STAND, *values)}
            | {"hit_win": wins.get(HIT), "stand_win": wins.get(STAND), "best": str(self.worth.best)}
        )


def advise(matchup: Matchup, hand: Cards, upcard: int | str | None) -> Advice:
    rules = matchup.rules
    if rules.has_upcard and upcard is None:
        raise InputError(f"In {rules.label} the player sees one of the dealer's cards; give the upcard too.")
    if upcard is not None and not rules.has_upcard:
        raise InputError(
            f"In {rules.label} the player sees none of the dealer's cards; leave out the upcard."
        )
    cards, upcards = dealable(rules, hand), dealable(rules, [] if upcard is None else [upcard])
    dealable(rules, cards + upcards)  # together, too
    state = _holding(matchup, cards, upcards)
    return Advice(matchup, cards, next(iter(upcards), None), worth_of(matchup, state, cards + upcards))


def worth_of(matchup: Matchup, state: State, seen: Iterable[int]) -> Worth:
    """To a player who has `seen` these cards leave the deck, and plays on by the matchup's strategy."""
    rules, alone = as_player_sees(matchup.rules, state)
    matchup, midgame = worked_out(matchup), Midgame(alone, matchup.rules.deck.without(seen))
    # If a pair has just one move besides splitting, the unsplit game has no choice here, and starts after it.
    first, *others = (move for move in machine.moves(rules, alone, "player") if move is not SPLIT)
    start = alone if others else machine.after_move(rules, alone, "player", first)
    unsplit = decisions_of(
        matchup._replace(rules=replace(rules, split_hands=1)), midgame._replace(state=start)
    )
    played = unsplit.playing(unsplit.chances)
    payoffs = unsplit.best.table.payoffs
    peeked = unsplit.best.table.peeked
    ahead = {move: unsplit.successors[0, move] if others else 0 for move in (first, *others)}

    def by_move(amounts: Floats | Flags) -> dict[Move, float]:
        means = played.means(amounts)[list(ahead.values())] if amounts.any() else np.zeros(len(ahead))
        return dict(zip(ahead, means.tolist(), strict=True))

    values, wins, peeks = by_move(payoffs), by_move(payoffs > 0), by_move(peeked)
    peek_values, peek_wins = by_move(payoffs * peeked), by_move((payoffs > 0) & peeked)
    if peeks[first] > 1 - ROUNDING:
        raise InputError(f"The dealer is sure to have a natural in {matchup.rules.label}; give another hand.")
    if rules.split_hands > 1:
        values[SPLIT] = _split_value(decisions_of(matchup._replace(rules=rules), midgame))
        peeks[SPLIT], peek_values[SPLIT] = peeks[first], peek_values[first]
    gaps = {move: max(values.values()) - values[move] for move in sorted(values)}
    before_the_peek = SURRENDER in values and peeks[SURRENDER] < peeks[first]
    unpeeked = 1 if before_the_peek else 1 - peeks[first]
    return Worth(
        {move: (values[move] - peek_values[move]) / (1 - peeks[move]) for move in gaps},
        {move: (wins[move] - peek_wins[move]) / (1 - peeks[move]) for move in wins},
        {move: gap / unpeeked if gap > ROUNDING else 0.0 for move, gap in gaps.items()},
        before_the_peek,
    )


def best_for_dealer(matchup: Matchup, state: State, seen: Iterable[int]) -> Move:
    """The move of the optimal dealer."""
    midgame = Midgame(state, matchup.rules.deck.without(seen))
    solution = solve_matchup(matchup._replace(player=OPTIMAL), midgame=midgame)
    return Move(int(np.argmax(solution.policy[0])))


def _split_value(decisions: Decisions) -> float:
    decisions = decisions.with_own_resplits()
    return float(decisions.worths(decisions.playing(decisions.chances))[0, SPLIT])


def _holding(matchup: Matchup, cards: list[int], upcards: list[int]) -> State:
    """The game once the player has been dealt these cards, and has hit for any past the opening ones."""
    rules = matchup.rules
    state = start_unseen(rules, Recall(upcard=True))
    for card in upcards:
        state = machine.after_card(rules, state, "dealer", card)
    for card in cards:
        if machine.turn(rules, state) is machine.PLAYER_MOVE:
            state = machine.after_move(rules, state, "player", HIT)
        if machine.turn(rules, state) is not machine.PLAYER_CARD:
            break
        state = machine.after_card(rules, state, "player", card)
    if state.player.size < len(cards) or machine.turn(rules, state) is not machine.PLAYER_MOVE:
        raise InputError(
            f"A player who holds {listed(cards) or 'no cards'} has no choice to make in "
            f"{rules.label}; give a hand that is dealt in full and still in play."
        )
    return state
