"""A solved game. Chances are pushed forward through its positions, and values come back by induction.

A position is a state together with the cards drawn so far. A leaf is one with no choice to come.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from sim.exact.links import Kinds, Links
from sim.exact.playouts import chances_of_endings, fill_in_means
from sim.exact.positions import Positions
from sim.exact.splits import SplitHands, scale_of, split_hands_of
from sim.exact.unfolding import counts_of
from sim.game.deck import Deck
from sim.game.machine import Ending
from sim.game.moves import Move
from sim.jit import compiled
from sim.model.labels import COIN, DEALER_CHOICE, DRAW, END, HEADS, PLAYER_CHOICE, SPLITTING, TAILS
from sim.model.table import NOWHERE, Floats, Indices, Table, choices_among, extended
from sim.stats.results import ROUNDING, Exact, exact_from


@dataclass(frozen=True, eq=False)
class Leaves:
    """What a game's leaves are worth with one deck. That is the same however its choices are made."""

    table: Table
    links: Links
    deck: Deck

    @cached_property
    def positions(self) -> Positions:
        return self.links.positions._replace(counts=counts_of(self.deck))

    @cached_property
    def split_hands(self) -> SplitHands | None:
        return (
            split_hands_of(self.links.split_parts, self.positions, self.deck)
            if self.table.has_splits
            else None
        )

    @cached_property
    def worth(self) -> Floats:
        """The player's mean payoff from each leaf, and 0 at other positions."""
        worth = self.means(self.table.payoffs)
        if self.split_hands:
            self.split_hands.fill_in_worth(worth, self.table, self.positions)
        return worth

    def means(self, amounts: NDArray[np.generic]) -> Floats:
        """From each leaf before any split, of an amount that goes with each END."""
        means = np.zeros(len(self.links.kinds))
        fill_in_means(means, self.links.playouts, self.table, self.positions, amounts)
        return means


@dataclass(frozen=True, eq=False)
class Solution:
    """A game's positions, and a policy: how each open choice is made."""

    leaves: Leaves
    kinds: Kinds  # [position], with END for every leaf
    policy: Floats  # [choice, column]: the chance of each move

    @property
    def table(self) -> Table:
        return self.leaves.table

    @property
    def positions(self) -> Positions:
        return self.leaves.positions

    @property
    def split_hands(self) -> SplitHands | None:
        return self.leaves.split_hands

    @property
    def size_in_bytes(self) -> int:
        own = self.policy.nbytes + 8 * len(self.kinds)
        return self.table.size_in_bytes + self.leaves.links.size_in_bytes + own

    @cached_property
    def choices(self) -> NDArray[np.intp]:
        return choices_among(self.kinds)

    def reach(self) -> Floats:
        """The chance that a game passes through each position."""
        reach = np.zeros(len(self.kinds))
        reach[0] = 1
        if len(reach) > 1:  # which spares most first runs from compiling it
            self._push_forward(reach)
        return reach

    def exact(self) -> Exact:
        """One split hand gives the mean of a game's results, but not their distribution."""
        if self.split_hands:
            return Exact(-float(self.values()[0]), None)
        chances = chances_of_endings(self.leaves.links.playouts, self.table, self.positions, self.reach())
        ends = np.flatnonzero(chances)[::-1]
        odds: dict[Ending, float] = {}
        for ending, chance in zip(self.table.endings(ends), chances[ends].tolist(), strict=True):
            assert ending
            odds[ending] = odds.get(ending, 0) + chance
        return exact_from(odds)

    def values(self, worth: NDArray[np.generic] | None = None) -> Floats:
        """The mean worth of the leaf that each position leads to: by default, the player's payoff."""
        values = self.leaves.worth.copy() if worth is None else worth.astype(float)
        self._back_up(self.policy, False, values)
        return values

    def means(self, amounts: NDArray[np.generic]) -> Floats:
        """From each position of a game without splits, of an amount that goes with each END."""
        assert not self.split_hands
        return self.values(self.leaves.means(amounts))

    def played_best(self) -> "Solution":
        """The same game with each open choice made as is best for its seat."""
        policy = self.policy.copy()
        self._back_up(policy, True, self.leaves.worth.copy())
        return replace(self, policy=policy)

    def with_choices_made(self, reach: Floats | None = None) -> Table:
        """A table in which each open choice is made as it is here, for the positions that are reached."""
        rows, origins, start = self._merged(self.reach() if reach is None else reach)
        # A card that is never drawn may lead anywhere, and the first state is an END.
        return extended(self.table, origins, np.maximum(rows, 1) - 1, start)

    def with_choices_made_for_shoe(self, table: Table) -> Table:
        """The same for a shoe's table. After a card that this deck has run out of, choices go by state."""
        rows, origins, start = self._merged(self.reach())
        open_states = choices_among(table.kinds)
        moves, settled = np.zeros(len(table), np.intp), np.append(np.arange(len(table)), NOWHERE)
        moves[self.positions.state[self.choices]] = self.policy.argmax(axis=1)
        settled[open_states] = table.next[open_states, moves[open_states]]
        by_state = replace(table, next=settled[table.next].astype(np.int32))
        by_position = np.where(rows > 0, rows.astype(np.intp) - 1, by_state.next[origins])
        return extended(by_state, origins, by_position, start)

    def _push_forward(self, reach: Floats) -> None:
        _push_forward(self.kinds, self.table.chances, *self.positions, self.policy, reach)

    def _back_up(self, policy: Floats, choose: bool, values: Floats) -> None:
        _back_up(self.kinds, self.table.chances, *self.positions, policy, choose, values)

    def _merged(self, reach: Floats) -> tuple[Indices, Indices, int]:
        """Rows to follow the table's own, numbered from 1; the state that each copies; and the start."""
        state, _, successors, *_ = self.positions
        rows, origins = np.zeros(successors.shape, np.uint32), np.empty_like(state)
        moves = self.policy.argmax(axis=1)
        count, start = _merge_rows(
            self.kinds,
            state,
            successors,
            moves,
            reach,
            len(self.table),
            np.zeros_like(state),
            rows,
            origins,
        )
        return rows[:count], origins[:count], start - 1


def before_choosing(table: Table, links: Links, deck: Deck) -> Solution:
    """The open choices have yet to be made."""
    leaves, kinds = Leaves(table, links, deck), links.kinds_with(deck)
    allowed = table.next[table.kinds == PLAYER_CHOICE] != NOWHERE
    moves = len(Move) if table.has_splits else int(np.flatnonzero(allowed.any(axis=0)).max(initial=1)) + 1
    choices = choices_among(kinds)
    policy = np.zeros((len(choices), moves))
    for part in links.split_parts:
        policy[np.searchsorted(choices, part.splits), part.column] = scale_of(part, leaves.positions)
    return Solution(leaves, kinds, policy)


@compiled
def _push_forward(
    kinds: Kinds,
    heads: Floats,
    state: Indices,
    removal: Indices,
    successors: Indices,
    gone: NDArray[np.int16],
    counts: NDArray[np.int16],
    policy: Floats,
    reach: Floats,
) -> None:
    columns, choice = len(counts) - 1, 0
    for position in range(len(state)):
        chance, kind = reach[position], kinds[position]
        if kind == DRAW:
            if chance > 0:
                cards = removal[position]
                per_card = chance / (counts[columns] - gone[cards, columns])
                for column in range(columns):
                    reach[successors[position, column]] += per_card * (counts[column] - gone[cards, column])
        elif kind == COIN:
            reach[successors[position, TAILS]] += chance * (1 - heads[state[position]])
            reach[successors[position, HEADS]] += chance * heads[state[position]]
        elif kind != END:
            for move in range(policy.shape[1]):
                reach[successors[position, move]] += chance * policy[choice, move]
            choice += 1


@compiled
def _back_up(
    kinds: Kinds,
    heads: Floats,
    state: Indices,
    removal: Indices,
    successors: Indices,
    gone: NDArray[np.int16],
    counts: NDArray[np.int16],
    policy: Floats,
    choose: bool,
    value: Floats,
) -> None:
    columns, choice = len(counts) - 1, len(policy)
    for position in range(len(state) - 1, -1, -1):
        kind, total = kinds[position], 0.0
        if kind == DRAW:
            cards = removal[position]
            for column in range(columns):
                total += (counts[column] - gone[cards, column]) * value[successors[position, column]]
            value[position] = total / (counts[columns] - gone[cards, columns])
        elif kind == COIN:
            tails = value[successors[position, TAILS]]
            value[position] = tails + heads[state[position]] * (value[successors[position, HEADS]] - tails)
        elif kind != END:
            choice -= 1
            if choose and kind != SPLITTING:
                best, side = 0, -1 if kind == DEALER_CHOICE else 1
                for move in range(1, policy.shape[1]):
                    gain = value[successors[position, move]] - value[successors[position, best]]
                    if successors[position, move] and (
                        side * gain > ROUNDING or not successors[position, best]
                    ):
                        best = move
                for move in range(policy.shape[1]):
                    policy[choice, move] = move == best
            for move in range(policy.shape[1]):
                total += policy[choice, move] * value[successors[position, move]]
            value[position] = total


@compiled
def _merge_rows(
    kinds: Kinds,
    state: Indices,
    successors: Indices,
    moves: NDArray[np.intp],
    reach: Floats,
    states: int,
    number: Indices,
    rows: Indices,
    origins: Indices,
) -> tuple[int, int]:
    """Give each position that is reached a row, shared with others of its state wherever they agree.

    Rows are numbered from 1 here, so that 0 can stand for a card that is never drawn and agrees with any.
    """
    count, first, choice = 0, 0, len(moves)
    for position in range(len(state) - 1, -1, -1):
        if position + 1 < len(state) and state[position] != state[position + 1]:
            first = count
        if PLAYER_CHOICE <= kinds[position] <= DEALER_CHOICE:
            choice -= 1
            number[position] = number[successors[position, moves[choice]]] if reach[position] else 0
            continue
        if reach[position] == 0:
            continue
        if kinds[position] == END:  # a leaf goes on by the table's own rows
            number[position] = state[position] + 1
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
        number[position], origins[row], count = states + row + 1, state[position], max(count, row + 1)
    return count, number[0]
