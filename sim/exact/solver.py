"""Exact odds: probability is pushed forward through the positions, and values come back by induction."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.exact.positions import Positions
from sim.game.machine import Ending
from sim.jit import compiled
from sim.model.table import (
    COIN,
    DEALER_CHOICE,
    DRAW,
    END,
    HEADS,
    NOWHERE,
    PLAYER_CHOICE,
    SPLITTING,
    TAILS,
    Floats,
    Indices,
    Table,
)
from sim.stats.results import ROUNDING, Exact, exact_from

Kinds = NDArray[np.int8]


class SplitHands(NamedTuple):
    """For each position of a game with splits, which hand it is part of."""

    card: NDArray[np.int32]  # that was split, or 0
    paired: NDArray[np.bool_]  # whether the hand's second card was the same again
    weight: Floats  # how many hands are here for each time that it is reached


@dataclass(frozen=True, eq=False)
class Solution:
    """A game's positions, and how each choice among them is made."""

    table: Table
    positions: Positions
    kinds: Kinds  # [position]
    worth: Floats  # [position]: the player's payoff at each END
    policy: Floats  # [fork, column]: the chance of each move
    split_hands: SplitHands | None = None

    @cached_property
    def forks(self) -> NDArray[np.intp]:
        return forks_among(self.kinds)

    def reach(self) -> Floats:
        """The chance that a game passes through each position."""
        reach = np.zeros(len(self.kinds))
        _push_forward(self.kinds, self.table.chances, *self.positions, self.policy, reach)
        return reach

    def exact(self) -> Exact:
        """One split hand gives the mean of a game's results, but not their distribution."""
        if self.split_hands:
            return Exact(-float(self.values()[0]), None)
        ends = np.flatnonzero(self.kinds == END)
        chances = zip(self.positions.state[ends].tolist(), self.reach()[ends].tolist(), strict=True)
        odds: dict[Ending, float] = {}
        for state, chance in chances:
            if chance > 0:
                odds[self.table.endings[state]] = odds.get(self.table.endings[state], 0) + chance
        return exact_from(odds)

    def values(self, worth: NDArray[np.generic] | None = None) -> Floats:
        """The mean worth of the END that each position leads to: by default, the player's payoff."""
        values = (self.worth if worth is None else worth).astype(float)
        _back_up(self.kinds, self.table.chances, *self.positions, self.policy, False, values)
        return values

    def played_best(self) -> "Solution":
        """The same game with each open choice made as is best for its seat."""
        policy = self.policy.copy()
        _back_up(self.kinds, self.table.chances, *self.positions, policy, True, self.worth.copy())
        return replace(self, policy=policy)

    def closed_table(self) -> Table:
        """A table with no open choices, in which each is made as it is here."""
        rows, origins = self._merged()
        labels = [self.table.labels[state] for state in origins.tolist()]
        return replace(self.table, labels=labels, next=(np.maximum(rows, 1) - 1).astype(np.int32))

    def closed_for_any_cards(self, table: Table) -> Table:
        """The same for a table of this shape. Cards that this deck lacks lead to choices by state alone."""
        rows, origins = self._merged()
        states, choices = len(table.labels), forks_among(table.kinds)
        moves, settled = np.zeros(states, np.intp), np.append(np.arange(states), NOWHERE)
        moves[self.positions.state[self.forks]] = self.policy.argmax(axis=1)
        settled[choices] = table.next[choices, moves[choices]]
        by_state = settled[table.next]
        by_position = np.where(rows > 0, rows.astype(np.intp) - 1 + states, by_state[origins])
        labels = table.labels + [table.labels[state] for state in origins.tolist()]
        return replace(table, labels=labels, next=np.vstack([by_state, by_position]).astype(np.int32))

    def _merged(self) -> tuple[Indices, Indices]:
        """Rows of successors, numbered from 1, and the state that each comes from."""
        state, _, successors, _ = self.positions
        rows, origins = np.zeros_like(successors), np.empty_like(state)
        count = _close(self.kinds, state, successors, self.policy.argmax(axis=1), self.reach(), rows, origins)
        return rows[:count], origins[:count]


def solve(table: Table, positions: Positions) -> Solution:
    """For a table without splits."""
    kinds = table.kinds[positions.state]
    choices = table.next[forks_among(table.kinds)] != NOWHERE
    moves = int(np.flatnonzero(choices.any(axis=0)).max(initial=1)) + 1
    policy = np.zeros((len(forks_among(kinds)), moves))
    solution = Solution(table, positions, kinds, table.payoffs[positions.state], policy)
    return solution.played_best() if table.has_choices else solution


def forks_among(kinds: Kinds) -> NDArray[np.intp]:
    """The choices and splits, each of which has a row of the policy."""
    return np.flatnonzero((kinds >= PLAYER_CHOICE) & (kinds <= SPLITTING))


@compiled
def _push_forward(
    kinds: Kinds,
    heads: Floats,
    state: Indices,
    deck: Indices,
    successors: Indices,
    left: NDArray[np.int16],
    policy: Floats,
    reach: Floats,
) -> None:
    columns, fork = left.shape[1] - 1, 0
    reach[0] = 1
    for position in range(len(state)):
        chance, kind = reach[position], kinds[position]
        if kind == DRAW:
            if chance > 0:
                cards = deck[position]
                per_card = chance / left[cards, columns]
                for column in range(columns):
                    reach[successors[position, column]] += per_card * left[cards, column]
        elif kind == COIN:
            reach[successors[position, TAILS]] += chance * (1 - heads[state[position]])
            reach[successors[position, HEADS]] += chance * heads[state[position]]
        elif kind != END:
            for move in range(policy.shape[1]):
                reach[successors[position, move]] += chance * policy[fork, move]
            fork += 1


@compiled
def _back_up(
    kinds: Kinds,
    heads: Floats,
    state: Indices,
    deck: Indices,
    successors: Indices,
    left: NDArray[np.int16],
    policy: Floats,
    choose: bool,
    value: Floats,
) -> None:
    columns, fork = left.shape[1] - 1, len(policy)
    for position in range(len(state) - 1, -1, -1):
        kind, total = kinds[position], 0.0
        if kind == DRAW:
            cards = deck[position]
            for column in range(columns):
                total += left[cards, column] * value[successors[position, column]]
            value[position] = total / left[cards, columns]
        elif kind == COIN:
            tails = value[successors[position, TAILS]]
            value[position] = tails + heads[state[position]] * (value[successors[position, HEADS]] - tails)
        elif kind != END:
            fork -= 1
            if choose and kind != SPLITTING:
                best, side = 0, -1 if kind == DEALER_CHOICE else 1
                for move in range(1, policy.shape[1]):
                    gain = value[successors[position, move]] - value[successors[position, best]]
                    if successors[position, move] and (
                        side * gain > ROUNDING or not successors[position, best]
                    ):
                        best = move
                for move in range(policy.shape[1]):
                    policy[fork, move] = move == best
            for move in range(policy.shape[1]):
                total += policy[fork, move] * value[successors[position, move]]
            value[position] = total


@compiled
def _close(
    kinds: Kinds,
    state: Indices,
    successors: Indices,
    moves: NDArray[np.intp],
    reach: Floats,
    rows: Indices,
    origins: Indices,
) -> int:
    """Give each position that is reached a row, shared with others of its state wherever they agree.

    Rows are numbered from 1 here, so that 0 can stand for a card that is never drawn and agrees with any.
    """
    number = np.zeros(len(state), np.uint32)
    count, first, fork = 0, 0, len(moves)
    for position in range(len(state) - 1, -1, -1):
        if position + 1 < len(state) and state[position] != state[position + 1]:
            first = count
        if PLAYER_CHOICE <= kinds[position] <= DEALER_CHOICE:
            fork -= 1
            number[position] = number[successors[position, moves[fork]]] if reach[position] else 0
            continue
        if reach[position] == 0:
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
