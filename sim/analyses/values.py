"""What is each move worth in each cell, to a player who goes on by a given strategy? One solve gives all."""

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sim.exact.basic import with_basic_solved
from sim.exact.decisions import Decisions, decisions_of
from sim.exact.peek import Undone, undone
from sim.game.moves import HIT, STAND, Move
from sim.game.observations import action_count, q_index, q_shape
from sim.game.view import Cell
from sim.model.table import Flags, Floats
from sim.policy.strategy import Matchup
from sim.stats.results import Row, names_row


class CellValues(NamedTuple):
    """One cell's values, averaged over its hands as often as play comes to each.

    Split hands are left out, except from cells of their own.
    """

    cell: Cell
    value: float | None  # None where the strategy has no move, and never needs one
    reach: float  # times in a game
    moves: dict[Move, float]


@dataclass(frozen=True)
class Values:
    matchup: Matchup
    cells: list[CellValues]
    of_split_hands: dict[Cell, dict[Move, float]]  # for the moves that no other hand in the cell may make

    @property
    def moves(self) -> list[Move]:
        """The moves that any cell allows, with hit and stand first."""
        return list(
            dict.fromkeys([HIT, STAND, *sorted({move for each in self.cells for move in each.moves})])
        )

    def rows(self) -> list[Row]:
        game, moves = names_row(self.matchup), self.moves
        return [
            game
            | cell.fields(self.matchup.rules)
            | {"value": value, "reach": reach}
            | {f"{move}_value": worths.get(move) for move in moves}
            for cell, value, reach, worths in self.cells
        ]

    def q_table(self) -> Floats:
        """Indexed by `q_index` and action. A move that isn't allowed has NaN, or for the first two 0."""
        rules = self.matchup.rules
        table = np.zeros((*q_shape(rules), action_count(rules)))
        table[..., 2:] = np.nan
        for cell, moves in self.of_split_hands.items():
            table[q_index(rules, cell)][list(moves)] = list(moves.values())
        # A pair shares its total's entry. Pairs go first, so that other hands overwrite all but the split.
        for cell, _, _, moves in sorted(
            self.cells, key=lambda each: not (each.cell.pair or each.cell.natural)
        ):
            values = table[q_index(rules, cell)]
            values[list(moves)] = list(moves.values())
            values[STAND] = moves.get(STAND, min(moves.values()) - 1)  # so that it is never the best
        return table


def values_of(matchup: Matchup) -> Values:
    decisions = decisions_of(with_basic_solved(matchup)).with_players_resplits()
    chances, is_whole = decisions.chances, decisions.split_cards == 0
    played, peeks = decisions.playing(chances), _undone(decisions)
    # A split hand's worth is that of all the hands that it stands for, and has no part that a peek undoes.
    hands = np.maximum(decisions.weights, np.finfo(float).tiny)[:, None]
    worths = np.where(decisions.allowed, decisions.worths(played), 0) / hands
    worths = peeks.without(worths, peeks.payoff * is_whole[:, None])
    is_apart = np.array([cell.after_split for cell in decisions.cells], bool)[decisions.cell_of]
    goes_on = (is_whole | is_apart) * decisions.weights * (1 - peeks.chance[:, HIT])
    reach = decisions.reach(played) * goes_on
    # Where play never comes, each hand counts as often as a wrong move would lead to it.
    trying = decisions.reach_trying_every_move(chances)
    usual = np.where(decisions.per_cell(reach)[decisions.cell_of] > 0, reach, trying * goes_on)

    def means(amounts: Floats, among: Floats | Flags, weights: Floats = usual) -> list[float]:
        sums, totals = decisions.per_cell(amounts * weights * among), decisions.per_cell(weights * among)
        return list(np.divide(sums, totals, out=np.full(len(sums), np.nan), where=totals > 0).tolist())

    by_move = {move: means(worths[:, move], decisions.allowed[:, move]) for move in Move}
    values = means((worths * chances).sum(axis=1), chances.sum(axis=1))
    reached = decisions.per_cell(reach).tolist()
    cells = [
        CellValues(
            cell,
            None if np.isnan(values[at]) else values[at],
            reached[at],
            {move: worth[at] for move, worth in by_move.items() if not np.isnan(worth[at])},
        )
        for at, cell in enumerate(decisions.cells)
    ]
    cells.sort(key=lambda each: each.cell.place())
    of_split_hands = defaultdict[Cell, dict[Move, float]](dict)
    for move in Move if decisions.best.split_hands else ():
        of_any_hand = means(worths[:, move], decisions.allowed[:, move], trying * decisions.weights)
        for at in np.flatnonzero(np.isnan(by_move[move]) & ~np.isnan(of_any_hand)):
            of_split_hands[decisions.cells[at]][move] = of_any_hand[at]
    return Values(matchup, [each for each in cells if each.moves], of_split_hands)


def _undone(decisions: Decisions) -> Undone:
    rules, positions = decisions.matchup.rules, decisions.best.positions
    found = np.zeros((len(Undone._fields), len(decisions.at), len(Move)))
    for number, state in enumerate(decisions.states if rules.dealer_peeks else ()):
        rows = np.flatnonzero(decisions.state_of == number)
        found[:, rows] = undone(rules, state, positions.left(decisions.at[rows]))
    return Undone(*found)
