"""Every decision that a player can face in a game, with the exact worth of each move."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.engine.prepare import solve_matchup
from sim.engine.solver import ROUNDING, Solution
from sim.engine.table import DRAW, END, HIT, PLAYER_CHOICE, STAND, Floats
from sim.errors import InputError, listed
from sim.game import Hand
from sim.interview import Interview
from sim.reading import Cards, read_cards
from sim.results import Rates, Row, base_row, rates_of
from sim.rules import check_dealable
from sim.strategy import OPTIMAL, Cell, Matchup


class Worth(NamedTuple):
    """The player's expected payoff and chance of winning after each move, with perfect play from then on."""

    hit_value: float
    stand_value: float
    hit_win: float
    stand_win: float

    @property
    def best(self) -> str:
        return "hit" if self.hit_value - self.stand_value > ROUNDING else "stand"

    def cost(self, hit: bool) -> float:
        """What a move gives up against the better one."""
        loss = max(self.hit_value, self.stand_value) - (self.hit_value if hit else self.stand_value)
        return loss if loss > ROUNDING else 0.0


@dataclass(frozen=True)
class Advice:
    matchup: Matchup
    rates: Rates  # of the whole game, with perfect play
    cards: list[int]
    upcard: int | None
    worth: Worth

    def row(self) -> Row:
        hand = {"hand": ",".join(map(str, self.cards)), "upcard": self.upcard}
        return base_row(self.matchup, self.rates) | hand | self.worth._asdict() | {"best": self.worth.best}


@dataclass(frozen=True, eq=False)
class Decisions:
    """Arrays here have an element for each position at which the player decides."""

    matchup: Matchup
    best: Solution
    at: NDArray[np.intp]  # the position
    hands: list[tuple[Hand, Hand]]
    hand_of: NDArray[np.intp]  # an index into `hands`
    cells: list[Cell]
    cell_of: NDArray[np.intp]  # an index into `cells`

    def hitting(self, chances: NDArray[np.generic]) -> Solution:
        """The game as played with these chances of hitting."""
        hit = self.best.hit.copy()
        hit[self.at] = np.nan_to_num(chances)
        return replace(self.best, hit=hit)

    def gains(self, solution: Solution) -> Floats:
        """How much more hitting is worth than standing, when play goes on as in `solution`."""
        values = solution.values()[solution.positions.next[self.at, :2]]
        gains = values[:, HIT] - values[:, STAND]
        return np.where(abs(gains) > ROUNDING, gains, 0.0)

    def per_cell(self, amounts: NDArray[np.generic]) -> Floats:
        return np.bincount(self.cell_of, amounts.astype(float), len(self.cells)).astype(float)

    def varies(self, chances: Floats) -> NDArray[np.bool_]:
        """For each cell, whether the chance of hitting depends on more than the cell shows."""
        least, most = np.full((2, len(self.cells)), np.nan)
        np.fmin.at(least, self.cell_of, chances)
        np.fmax.at(most, self.cell_of, chances)
        return np.asarray(least < most)

    @cached_property
    def totals(self) -> NDArray[np.intp]:
        return np.array([cell.total for cell in self.cells], np.intp)[self.cell_of]

    @cached_property
    def chances(self) -> Floats:
        """The matchup's player's chances of hitting: NaN where it has no move and never needs one."""
        if self.matchup.player.decide is None:
            return self.best.hit[self.at]
        interview = Interview(self.matchup.rules, "player", self.matchup.player)
        answers = [interview.ask(*hands) for hands in self.hands]
        interview.check_purity()
        chances = np.array([np.nan if isinstance(answer, InputError) else answer for answer in answers])[
            self.hand_of
        ]
        for hand in self.hand_of[np.isnan(chances) & (self.hitting(chances).reach()[self.at] > 0)]:
            if isinstance(fault := answers[hand], InputError):
                raise fault
        return chances

    def worth(self, cards: list[int], upcard: int | None) -> Worth:
        """The worth of each move to a player who holds `cards`."""
        position = self._follow(0, [upcard, *cards] if upcard else cards)
        if self._kind(position) != PLAYER_CHOICE:
            raise InputError(
                f"A player who holds {listed(cards) or 'no cards'} has no choice to make in "
                f"{self.matchup.rules.label}; give a hand that is dealt in full and still in play."
            )
        moves = self.best.positions.next[position, [HIT, STAND]]
        return Worth(*self._values[moves].tolist(), *self._wins[moves].tolist())

    def dealer_hits(self, player: Hand, dealer: Hand) -> bool:
        """The move of the optimal dealer."""
        shown = int(self.matchup.rules.has_upcard)
        position = self._follow(0, dealer.cards[:shown] + player.cards)
        if self._kind(position) == PLAYER_CHOICE:
            position = self.best.positions.next[position, STAND]
        return bool(self.best.hit[self._follow(position, dealer.cards[shown:])])

    def _follow(self, position: int, cards: Iterable[int]) -> int:
        """The position after taking each card, hitting wherever there is a choice."""
        successors, columns = self.best.positions.next, list(self.matchup.rules.deck)
        for card in cards:
            if self._kind(position) not in (DRAW, END):
                position = successors[position, HIT]
            if self._kind(position) == DRAW:
                position = successors[position, columns.index(card)]
        return position

    def _kind(self, position: int) -> int:
        return int(self.best.table.kinds[self.best.positions.state[position]])

    @cached_property
    def _values(self) -> Floats:
        return self.best.values()

    @cached_property
    def _wins(self) -> Floats:
        return self.best.values(wins_only=True)


def decisions_of(matchup: Matchup) -> Decisions:
    best = solve_matchup(matchup, open_player=True)
    at = np.flatnonzero(best.table.kinds[best.positions.state] == PLAYER_CHOICE)
    states, hand_of = np.unique(best.positions.state[at], return_inverse=True)
    hands = [hands for state in states if (hands := best.table.labels[state].hands)]
    numbers: dict[Cell, int] = {}
    cell_of_hand = [
        numbers.setdefault(Cell(player.total, player.soft, next(iter(dealer.cards), None)), len(numbers))
        for player, dealer in hands
    ]
    return Decisions(
        matchup, best, at, hands, hand_of, list(numbers), np.array(cell_of_hand, np.intp)[hand_of]
    )


def advise(matchup: Matchup, hand: Cards, shown: int | str | None) -> Advice:
    """What each move is worth on one hand."""
    rules, cards, upcards = matchup.rules, read_cards(hand), read_cards([] if shown is None else [shown])
    if rules.has_upcard and not upcards:
        raise InputError(f"In {rules.label} the player sees one of the dealer's cards; give the upcard too.")
    if upcards and not rules.has_upcard:
        raise InputError(
            f"In {rules.label} the player sees none of the dealer's cards; leave out the upcard."
        )
    check_dealable(rules, cards + upcards)
    matchup, upcard = matchup._replace(player=OPTIMAL), next(iter(upcards), None)
    decisions = decisions_of(matchup)
    return Advice(matchup, rates_of(decisions.best.odds()), cards, upcard, decisions.worth(cards, upcard))
