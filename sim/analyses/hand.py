"""What is each move worth on one hand? The game is solved from there on."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from sim.errors import InputError
from sim.exact.basic import with_basic_solved
from sim.exact.decisions import Decisions, decisions_of
from sim.exact.peek import undone
from sim.exact.solving import Midgame, solve_matchup
from sim.exact.unfolding import counts_of
from sim.game import machine
from sim.game.hole_card import start_with_hole_card_last
from sim.game.machine import State
from sim.game.moves import HIT, SPLIT, STAND, Move
from sim.game.split_hands import as_own_game
from sim.game.view import Column, column_of, shown_in_words
from sim.inputs.cards import TypedCards, read_cards, read_dealable_cards
from sim.policy.strategy import OPTIMAL, Matchup
from sim.prose import listed
from sim.stats.results import ROUNDING, Row, names_row


class MoveValues(NamedTuple):
    """The expected payoff after each allowed move, given that a dealer who peeks has found no natural."""

    values: dict[Move, float]
    wins: dict[Move, float]  # the chance of winning, except after a split
    costs: dict[Move, float]  # what each gives up against the best, as things stand when it is chosen
    before_the_peek: bool  # an early surrender also escapes the dealer's natural, which `values` leave out

    @property
    def best(self) -> Move:
        return next(move for move, cost in self.costs.items() if not cost)


@dataclass(frozen=True)
class HandAdvice:
    matchup: Matchup
    cards: list[int]
    shown: list[int]  # the dealer's cards that lie face up
    column: Column
    worth: MoveValues

    @property
    def in_words(self) -> str:
        """`10 and 6 against A`."""
        rules = self.matchup.rules
        hand = listed(map(rules.card_name, self.cards)) or "nothing"
        return " against ".join(filter(None, (hand, self.column.name(rules))))

    def row(self) -> Row:
        values, wins = self.worth.values, self.worth.wins
        return (
            names_row(self.matchup)
            | {"hand": ",".join(map(str, self.cards)), **self.column.fields()}
            | {f"{move}_value": values.get(move) for move in (HIT, STAND, *values)}
            | {"hit_win": wins.get(HIT), "stand_win": wins.get(STAND), "best": str(self.worth.best)}
        )


def advise(matchup: Matchup, hand: TypedCards, upcard: TypedCards | int | None) -> HandAdvice:
    """Each move's value on a hand that the user typed."""
    rules = matchup.rules
    given = [] if upcard is None else upcard if isinstance(upcard, Iterable) else [upcard]
    if len(read_cards(given)) != rules.cards_shown:
        mend = ("leave out the upcard", "give it as the upcard", "give both as the upcard, as in 10,6")
        raise InputError(
            f"In {rules.label} the player sees {shown_in_words(rules)}; {mend[rules.cards_shown]}."
        )
    cards, shown = read_dealable_cards(rules, hand), read_dealable_cards(rules, given)
    read_dealable_cards(rules, cards + shown)  # together, too
    if strays := {*cards[: rules.opening_cards], *shown} - {*rules.opening_values}:
        raise InputError(
            f"The opening deck of {rules.label} has no {min(strays)}; list the opening cards first."
        )
    state = _state_holding(matchup, cards, shown)
    return HandAdvice(matchup, cards, shown, column_of(state.dealer), worth_of(matchup, state, cards + shown))


def worth_of(matchup: Matchup, state: State, seen: Iterable[int]) -> MoveValues:
    """Each move's value to a player who has `seen` these cards dealt, and plays on by the strategy."""
    rules, alone = as_own_game(matchup.rules, state)
    matchup, midgame = with_basic_solved(matchup), Midgame(alone, matchup.rules.deck.without(seen))
    allowed = machine.moves(rules, alone, "player")
    # If a pair has just one move besides splitting, the unsplit game has no choice here, and starts after it.
    first, *others = without_split = [move for move in allowed if move is not SPLIT]
    start = alone if others else machine.after_move(rules, alone, "player", first)
    unsplit = decisions_of(
        matchup._replace(rules=replace(rules, split_hands=1)), midgame._replace(state=start)
    )
    played = unsplit.playing(unsplit.chances)
    payoffs = unsplit.best.table.payoffs
    after = unsplit.successors[0, without_split] if others else 0
    means, wins = np.zeros((2, len(Move)))
    means[without_split] = played.means(payoffs)[after]
    wins[without_split] = played.means(payoffs > 0)[after]
    peeks = undone(rules, alone, counts_of(midgame.deck)[None])
    (chances,) = peeks.chance
    if chances[first] > 1 - ROUNDING:
        raise InputError(f"The dealer is sure to have a natural in {matchup.rules.label}; give another hand.")
    if SPLIT in allowed:
        means[SPLIT] = _split_value(decisions_of(matchup._replace(rules=rules), midgame))
    (values,), (wins,) = peeks.without(means, peeks.payoff), peeks.without(wins, peeks.wins)
    # A move that the peek doesn't undo is made before it, so then the natural counts in the choice.
    before_the_peek = bool(chances[list(allowed)].min() < chances[first])
    gaps = (means[list(allowed)].max() - means) / (1 if before_the_peek else 1 - chances[first])
    return MoveValues(
        {move: float(values[move]) for move in allowed},
        {move: float(wins[move]) for move in allowed if move is not SPLIT},
        {move: float(gaps[move]) if gaps[move] > ROUNDING else 0.0 for move in allowed},
        before_the_peek,
    )


def best_for_dealer(matchup: Matchup, state: State, seen: Iterable[int]) -> Move:
    """The move of the optimal dealer."""
    midgame = Midgame(state, matchup.rules.deck.without(seen))
    solution = solve_matchup(matchup._replace(player=OPTIMAL), midgame=midgame)
    return Move(int(np.argmax(solution.policy[0])))


def _split_value(decisions: Decisions) -> float:
    decisions = decisions.with_players_resplits()
    return float(decisions.worths(decisions.playing(decisions.chances))[0, SPLIT])


def _state_holding(matchup: Matchup, cards: list[int], shown: list[int]) -> State:
    """The game once the player has been dealt these cards, and has hit for any past the opening ones."""
    rules = matchup.rules
    state = start_with_hole_card_last(rules)
    for card in shown:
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
