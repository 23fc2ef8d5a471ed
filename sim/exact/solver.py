"""Exact odds, by pushing probability through every position."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from sim.exact.positions import Positions
from sim.game.machine import Ending
from sim.jit import compiled
from sim.model.table import DEALER_CHOICE, DRAW, END, HIT, PLAYER_CHOICE, STAND, Floats, Indices, Table
from sim.stats.results import ROUNDING


@dataclass(frozen=True, eq=False)
class Solution:
    """A game's positions, and the chance of hitting at each of them that is a fork."""

    table: Table
    positions: Positions
    hit: Floats

    def reach(self) -> Floats:
        """The chance that a game passes through each position."""
        reach = np.zeros(len(self.hit))
        _push_forward(self.table.kinds, *self.positions, self.hit, reach)
        return reach

    def odds(self) -> dict[Ending, float]:
        """The chance of each ending that can happen."""
        ends = self.positions.ends(self.table)
        chances = zip(self.positions.state[ends].tolist(), self.reach()[ends].tolist(), strict=True)
        return {self.table.endings[state]: chance for state, chance in chances if chance > 0}

    def values(self, wins_only: bool = False) -> Floats:
        """The player's expected payoff from each position, or else the chance of winning."""
        return self._backed_up(wins_only, choose=False)

    def played_best(self) -> "Solution":
        """The same game with each open choice made as is best for its seat."""
        best = replace(self, hit=self.hit.copy())
        best._backed_up(wins_only=False, choose=True)
        return best

    def closed_table(self) -> Table:
        """A table with no open choices, in which each is made as it is here."""
        rows, origins = np.zeros_like(self.positions.next), np.empty_like(self.positions.state)
        count = _close(
            self.table.kinds, self.positions.state, self.positions.next, self.hit, self.reach(), rows, origins
        )
        labels = [self.table.labels[state] for state in origins[:count].tolist()]
        return replace(self.table, labels=labels, next=np.maximum(rows[:count], 1) - 1)

    def _backed_up(self, wins_only: bool, choose: bool) -> Floats:
        payoffs = np.zeros(len(self.table.labels))
        payoffs[list(self.table.endings)] = [ending.payoff for ending in self.table.endings.values()]
        values = np.zeros(len(self.hit))
        worth = (payoffs > 0).astype(float) if wins_only else payoffs
        _back_up(self.table.kinds, *self.positions, self.hit, worth, choose, values)
        return values


def solve(table: Table, positions: Positions) -> Solution:
    solution = Solution(table, positions, table.chances[positions.state])
    return solution.played_best() if table.has_choices else solution


@compiled
def _push_forward(
    kinds: NDArray[np.int8],
    state: Indices,
    deck: Indices,
    successors: Indices,
    left: NDArray[np.int16],
    hit: Floats,
    reach: Floats,
) -> None:
    columns = left.shape[1] - 1
    reach[0] = 1
    for position in range(len(state)):
        chance, kind = reach[position], kinds[state[position]]
        if chance == 0 or kind == END:
            continue
        if kind == DRAW:
            cards = deck[position]
            per_card = chance / left[cards, columns]
            for column in range(columns):
                reach[successors[position, column]] += per_card * left[cards, column]
        else:
            reach[successors[position, STAND]] += chance * (1 - hit[position])
            reach[successors[position, HIT]] += chance * hit[position]


@compiled
def _back_up(
    kinds: NDArray[np.int8],
    state: Indices,
    deck: Indices,
    successors: Indices,
    left: NDArray[np.int16],
    hit: Floats,
    worth: Floats,
    choose: bool,
    value: Floats,
) -> None:
    columns = left.shape[1] - 1
    for position in range(len(state) - 1, -1, -1):
        kind = kinds[state[position]]
        if kind == END:
            value[position] = worth[state[position]]
        elif kind == DRAW:
            cards, total = deck[position], 0.0
            for column in range(columns):
                total += left[cards, column] * value[successors[position, column]]
            value[position] = total / left[cards, columns]
        else:
            standing = value[successors[position, STAND]]
            gain = value[successors[position, HIT]] - standing
            if choose and (kind == PLAYER_CHOICE or kind == DEALER_CHOICE):  # noqa: SIM109
                hit[position] = (gain if kind == PLAYER_CHOICE else -gain) > ROUNDING
            value[position] = standing + hit[position] * gain


@compiled
def _close(
    kinds: NDArray[np.int8],
    state: Indices,
    successors: Indices,
    hit: Floats,
    reach: Floats,
    rows: Indices,
    origins: Indices,
) -> int:
    """Give each position that is reached a row, shared with others of its state wherever they agree.

    Rows are numbered from 1 here, so that 0 can stand for a card that is never drawn and agrees with any.
    """
    number = np.zeros(len(state), np.uint32)
    count = first = 0
    for position in range(len(state) - 1, -1, -1):
        kind = kinds[state[position]]
        if position + 1 < len(state) and state[position] != state[position + 1]:
            first = count
        if reach[position] == 0:
            continue
        if kind == PLAYER_CHOICE or kind == DEALER_CHOICE:  # noqa: SIM109
            number[position] = number[successors[position, HIT if hit[position] else STAND]]
            continue
        row = first
        while row < count:
            for column in range(rows.shape[1]):
                wanted = number[successors[position, column]]
                if wanted and rows[row, column] and wanted != rows[row, column]:
                    break
            else:
                break
            row += 1
        for column in range(rows.shape[1]):
            rows[row, column] = max(rows[row, column], number[successors[position, column]])
        number[position], origins[row], count = row + 1, state[position], max(count, row + 1)
    return count
