"""Every decision that a player can face in a game, with the exact worth of each move."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from sim.errors import InputError
from sim.exact.solver import Solution
from sim.exact.solving import Midgame, solve_matchup
from sim.exact.splits import Part
from sim.game.machine import State
from sim.game.moves import HIT, SPLIT, STAND, Move
from sim.game.view import Cell, PlayerView, cell_of, player_view
from sim.model.labels import PLAYER_CHOICE, UNPAIRED, PlayerChoice, Splitting
from sim.model.table import Flags, Floats
from sim.policy.asking import Asker, Situation
from sim.policy.strategy import Kind, Matchup

_RARELY = 1e-9  # a chance that is too small to change any figure


@dataclass(frozen=True, eq=False)
class Decisions:
    """A decision is a position, so a state with the cards drawn, at which the player has a choice.

    Arrays here have a row for each decision, and a column for each move.
    """

    matchup: Matchup
    midgame: Midgame | None
    best: Solution  # with perfect play
    at: NDArray[np.intp]  # the position
    states: list[State]
    views: list[PlayerView]  # of each of those
    state_of: NDArray[np.intp]  # an index into `states`
    cells: list[Cell]
    cell_of: NDArray[np.intp]  # an index into `cells`
    # For each set of sights, the situations and which each state is. Other players can share these.
    situations: dict[tuple[str, ...], tuple[list[Situation], list[int]]] = field(default_factory=dict)

    @cached_property
    def successors(self) -> NDArray[np.uint32]:
        return self.best.positions.next[self.at, : len(Move)]

    @cached_property
    def allowed(self) -> Flags:
        return self.successors > 0

    @cached_property
    def totals(self) -> NDArray[np.intp]:
        return np.array([cell.total for cell in self.cells], np.intp)[self.cell_of]

    @cached_property
    def best_moves(self) -> NDArray[np.intp]:
        return np.asarray(self.best.policy[self._rows].argmax(axis=1))

    def playing(self, chances: Floats) -> Solution:
        """The game as played with these chances of each move."""
        policy = self.best.policy.copy()
        policy[self._rows] = chances[:, : policy.shape[1]]
        return replace(self.best, policy=policy)

    def worths(self, solution: Solution) -> Floats:
        """What each move is worth when play goes on as in `solution`, or minus infinity if forbidden."""
        return np.where(self.allowed, solution.values()[self.successors], -np.inf)

    @cached_property
    def best_worths(self) -> Floats:
        """With perfect play after the move."""
        return self.worths(self.best)

    def scores_from(self, chances: Floats) -> Floats:
        """Chances as scores. A trace of each move's worth picks a good fallback where no hand needs one."""
        return chances + 1e-6 * np.nan_to_num(self.best_worths, neginf=0)

    def reach(self, solution: Solution) -> Floats:
        """The chance of coming to each decision. For a split hand, multiply by `weights` to get how often."""
        return solution.reach()[self.at]

    def reach_trying_every_move(self, chances: Floats) -> Floats:
        """With every move made now and then, so that decisions which play never comes to count a little."""
        return self.reach(self.playing(np.maximum(chances, _RARELY * self.allowed)))

    @cached_property
    def weights(self) -> Floats:
        """The solver follows one hand of a split, which stands for this many. Worths include this factor."""
        hands = self.best.split_hands
        return hands.weight(self.best.positions)[self.at] if hands else np.ones(len(self.at))

    @cached_property
    def split_cards(self) -> NDArray[np.intp]:
        """The card that was split, or 0."""
        return self._by_part(lambda part: self.best.leaves.deck.values[part.pair])

    @cached_property
    def are_paired(self) -> Flags:
        """Whether a split hand's second card was the same again."""
        return self._by_part(lambda part: part.column != UNPAIRED) > 0

    def _by_part(self, read: Callable[[Part], int]) -> NDArray[np.intp]:
        parts = self.best.leaves.links.split_parts
        number = np.searchsorted([part.own.start for part in parts], self.at, side="right")
        return np.array([0, *map(read, parts)])[number]

    def view_at(self, decision: int) -> PlayerView:
        return self.views[int(self.state_of[decision])]

    def cards_at(self, decision: int) -> tuple[int, ...]:
        """The player's, lowest first. Where cards go back, they are known only if a seat looks at them."""
        view, deck, positions = (
            self.view_at(decision),
            self.matchup.rules.deck,
            self.best.positions,
        )
        if deck.replace:
            return view.hand.cards
        gone = positions.gone[positions.removal[self.at[decision]]].tolist()
        shown = view.dealer.cards
        return tuple(
            card
            for card, times in zip(deck.values, gone, strict=False)
            for _ in range(times - shown.count(card))
        )

    def per_cell(self, amounts: NDArray[np.generic]) -> Floats:
        return np.bincount(self.cell_of, amounts.astype(float), len(self.cells)).astype(float)

    def standing_at(self, threshold: int) -> Floats:
        return certain_chances(
            np.where((self.totals < threshold) & self.allowed[:, HIT] | ~self.allowed[:, STAND], HIT, STAND)
        )

    @cached_property
    def chances(self) -> Floats:
        """The player's chance of each move. All are 0 where it has no answer and never needs one."""
        if self.matchup.player.kind is Kind.OPTIMAL:
            return certain_chances(self.best_moves)
        asker = Asker(self.matchup.rules, "player", self.matchup.player)
        if (sights := tuple(asker.names)) not in self.situations:
            numbers: dict[Situation, int] = {}
            of_state = [numbers.setdefault(asker.situation(view), len(numbers)) for view in self.views]
            self.situations[sights] = list(numbers), of_state
        situations, of_state = self.situations[sights]
        answers, asked = list(map(asker.answer_to, situations)), np.array(of_state, np.intp)[self.state_of]
        asker.check_purity()
        failed = np.array([isinstance(answer, InputError) for answer in answers], bool)
        chances = np.zeros((len(answers), len(Move)))
        chances[~failed] = np.reshape([each for each in answers if isinstance(each, tuple)], (-1, len(Move)))
        chances = chances[asked] * self.allowed  # a pair that is kept isn't split again
        chances /= np.maximum(chances.sum(axis=1, keepdims=True), np.finfo(float).tiny)
        if self.midgame:  # every move is tried from there
            chances[0], failed[asked[0]] = self.allowed[0], False
        if failed.any():
            is_reached = self.reach(self.playing(chances)) * self.weights > 0
            for situation in asked[failed[asked] & is_reached]:
                if isinstance(fault := answers[situation], InputError):
                    raise fault
        return chances

    @cached_property
    def resplits(self) -> Floats:
        """For each state that splits a pair, the player's chance of splitting it again."""
        table, player = self.best.table, self.matchup.player
        asker, chances = Asker(self.matchup.rules, "player", player), table.chances.copy()
        for state, split in table.labels_of(Splitting).items():
            if split.resplit and player.kind is not Kind.OPTIMAL:
                answer = asker.ask(split.resplit)
                chances[state] = 0 if isinstance(answer, InputError) else answer[SPLIT]
        return chances

    def with_players_resplits(self) -> "Decisions":
        """Perfect play always splits again. Here that is left to the player, and the rest is perfect."""
        splits = self.successors[self.chances[:, SPLIT] > 0, SPLIT]
        if (self.resplits[self.best.positions.state[splits]] == 1).all():
            return self
        return decisions_of(self.matchup, self.midgame, self.resplits)

    @cached_property
    def _rows(self) -> NDArray[np.intp]:
        return np.searchsorted(self.best.choices, self.at)


def decisions_of(
    matchup: Matchup, midgame: Midgame | None = None, resplits: Floats | None = None
) -> Decisions:
    best = solve_matchup(matchup, True, midgame, resplits)
    at = np.flatnonzero(best.kinds == PLAYER_CHOICE)
    numbers, state_of = np.unique(best.positions.state[at], return_inverse=True)
    states = [best.table.label(number, PlayerChoice).state for number in numbers]
    views = [player_view(matchup.rules, state) for state in states]
    cell_of_state = [cell_of(matchup.rules, view) for view in views]
    # A natural shares its total's cell wherever perfect play stands on both, as it does in any usual game.
    plays_on = best.policy[np.searchsorted(best.choices, at), STAND] == 0
    played_on = {cell_of_state[state].general for state in np.unique(state_of[plays_on]).tolist()}
    cell_of_state = [
        cell._replace(natural=False) if cell.natural and cell.general not in played_on else cell
        for cell in cell_of_state
    ]
    cells = {cell: number for number, cell in enumerate(dict.fromkeys(cell_of_state))}
    cell_of_each = np.array([cells[cell] for cell in cell_of_state], np.intp)[state_of]
    return Decisions(matchup, midgame, best, at, states, views, state_of, list(cells), cell_of_each)


def certain_chances(moves: NDArray[np.intp]) -> Floats:
    """The chances of a player who surely makes these moves."""
    return np.eye(len(Move))[moves]
