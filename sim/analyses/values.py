"""What is each move worth in each cell, to a player who goes on by a given strategy? One solve gives all."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sim.exact.basic import worked_out
from sim.exact.decisions import Decisions, decisions_of
from sim.game import machine
from sim.game.forgetting import naturals_from
from sim.game.moves import HIT, STAND, Move
from sim.model.table import Flags, Floats
from sim.policy.observations import observation_sizes
from sim.policy.strategy import Cell, Matchup
from sim.stats.results import Row, names_row


class Valued(NamedTuple):
    """Over the hands in one cell, as often as play comes to each. Split hands are left out."""

    cell: Cell
    value: float | None  # None where the strategy has no move, and never needs one
    reach: float  # times in a game
    moves: dict[Move, float]


@dataclass(frozen=True)
class Values:
    matchup: Matchup
    cells: list[Valued]

    @property
    def moves(self) -> list[Move]:
        """Those that any cell has, as people list them."""
        return list(
            dict.fromkeys([HIT, STAND, *sorted({move for each in self.cells for move in each.moves})])
        )

    def rows(self) -> list[Row]:
        game, moves = names_row(self.matchup), self.moves
        return [
            game
            | cell._asdict()
            | {"value": value, "reach": reach}
            | {f"{move}_value": worths.get(move) for move in moves}
            for cell, value, reach, worths in self.cells
        ]

    def q_table(self) -> Floats:
        """`[total, upcard, soft, action]`. Where a move isn't allowed it has NaN, or for the first two 0."""
        rules = self.matchup.rules
        table = np.zeros(
            (*observation_sizes(rules.target, rules.cards[-1], False), len(Move) if rules.options else 2)
        )
        table[..., 2:] = np.nan
        # A pair gives its total's cell the value of splitting, and any other that no hand there has.
        for cell, _, _, moves in sorted(self.cells, key=lambda each: not each.cell.pair):
            values = table[cell.total, cell.upcard or 0, int(cell.soft)]
            values[list(moves)] = list(moves.values())
            values[STAND] = moves.get(STAND, min(moves.values()) - 1)  # so that it is never the best
        return table


def values_of(matchup: Matchup) -> Values:
    decisions = decisions_of(worked_out(matchup)).with_own_resplits()
    chances, splits = decisions.chances, decisions.best.split_hands
    played, is_whole = decisions.playing(chances), splits.card[decisions.at] == 0 if splits else True
    peeks, peek_values = _peeks(decisions)
    # Values are given that the dealer has no natural, as published tables are.
    worths = np.where(decisions.allowed, decisions.worths(played) - peek_values, 0) / np.maximum(
        1 - peeks, 1e-300
    )
    goes_on = is_whole * (1 - peeks[:, HIT])
    reach = decisions.reach(played) * goes_on
    # Where play never comes, each hand counts as often as a slip would lead to it.
    weights = np.where(
        decisions.per_cell(reach)[decisions.cell_of] > 0, reach, decisions.trembling_reach(chances) * goes_on
    )

    def means(amounts: Floats, among: Floats | Flags) -> list[float]:
        sums, totals = decisions.per_cell(amounts * weights * among), decisions.per_cell(weights * among)
        return list(np.divide(sums, totals, out=np.full(len(sums), np.nan), where=totals > 0).tolist())

    by_move = {move: means(worths[:, move], decisions.allowed[:, move]) for move in Move}
    values = means((worths * chances).sum(axis=1), chances.sum(axis=1))
    reached = decisions.per_cell(reach).tolist()
    cells = [
        Valued(
            cell,
            None if np.isnan(values[at]) else values[at],
            reached[at],
            {move: worth[at] for move, worth in by_move.items() if not np.isnan(worth[at])},
        )
        for at, cell in enumerate(decisions.cells)
    ]
    return Values(
        matchup,
        sorted(
            (each for each in cells if each.moves),
            key=lambda each: (each.cell.pair > 0, each.cell.soft, each.cell),
        ),
    )


def _peeks(decisions: Decisions) -> tuple[Floats, Floats]:
    """For each decision and move: the chance that the dealer's peek undoes it, and that times the payoff."""
    rules, positions = decisions.matchup.rules, decisions.best.positions
    chances, values = np.zeros((2, len(decisions.at), len(Move)))
    for number, state in enumerate(decisions.states if rules.dealer_peeks else ()):
        rows = np.flatnonzero(decisions.state_of == number)
        left = positions.left(decisions.at[rows]).astype(float)
        for dealer, cards in naturals_from(rules, state.dealer):
            chance = np.ones(len(rows))
            for drawn, card in enumerate(cards):
                gone = (cards[:drawn].count(card), drawn) if not rules.replace else (0, 0)
                chance *= (left[:, rules.deck.values.index(card)] - gone[0]) / (left[:, -1] - gone[1])
            for move in machine.moves(rules, state, "player"):
                ended = machine.after_move(rules, state, "player", move)._replace(dealer=dealer)
                if machine.ends_at_the_peek(rules, ended):
                    chances[rows, move] += chance
                    values[rows, move] += chance * machine.payoff(rules, ended)
    return chances, values
