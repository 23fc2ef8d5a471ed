"""How far is a player or a dealer from perfect, and where?

A mistake costs how often the strategy itself comes to it, times what it gives up against perfect play from
there. By the performance difference lemma, these costs add up to the regret exactly.
"""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.errors import InputError
from sim.exact.basic import Picks, best_picks, exact_of, moves_by, with_basic_solved
from sim.exact.decisions import Decisions, certain_chances, decisions_of
from sim.exact.solving import solve_matchup
from sim.game.machine import Seat
from sim.game.moves import HIT, SPLIT, STAND, Move
from sim.game.rules import Rules
from sim.game.sights import recall_for
from sim.game.view import Cell, dealer_view
from sim.model.labels import DEALER_CHOICE, DealerChoice
from sim.model.tabulate import check_dealer
from sim.policy.asking import Asker
from sim.policy.strategy import OPTIMAL, Kind, Matchup
from sim.stats.results import ROUNDING, Exact, Row, base_row


class Mistake(NamedTuple):
    cell: Cell
    move: str
    better: str
    frequency: float  # times that it is made in a game, on average
    cost: float
    depends_on_cards: bool = False  # the better move isn't the same for every hand in the cell
    in_basic: bool = False  # the best chart makes this move too, so no change to a chart would mend it

    def row(self, rules: Rules) -> Row:
        return self.cell.fields(rules) | {name: getattr(self, name) for name in self._fields[1:]}


class DealerMistake(NamedTuple):
    total: int
    soft: bool
    player_total: int
    move: str
    better: str
    frequency: float
    cost: float

    def row(self, _: Rules) -> Row:
        return self._asdict()


@dataclass(frozen=True)
class Grade:
    matchup: Matchup
    exact: Exact
    optimal: Exact
    basic: Exact | None  # for a player
    mistakes: Sequence[Mistake | DealerMistake]  # costliest first
    situations: int
    undecided: int | None  # situations in which a Q-table has equal values or none
    seat: Seat = "player"

    @property
    def name(self) -> str:
        return self.matchup.player.name if self.seat == "player" else self.matchup.dealer_name

    @property
    def regret(self) -> float:
        return max(
            0.0, (self.exact.dealer_edge - self.optimal.dealer_edge) * (1 if self.seat == "player" else -1)
        )

    def row(self) -> Row:
        return base_row(self.matchup, self.exact) | {
            "optimal_edge": self.optimal.dealer_edge,
            "optimal_win": self.optimal.rates.win if self.optimal.rates else None,
            "regret": self.regret,
            "undecided": self.undecided,
            "mistakes": [mistake.row(self.matchup.rules) for mistake in self.mistakes],
            "basic_edge": self.basic.dealer_edge if self.basic else None,
            "seat": self.seat,
        }


class PerfectPlay(NamedTuple):
    """One solved game, against which any player who looks at the same things can be graded."""

    perfect: Decisions
    optimal: Exact
    picks: Picks  # of the best chart
    basic: Exact


def grade(matchup: Matchup, solved_games: dict[Hashable, PerfectPlay]) -> Grade:
    """The player's regret and mistakes. `solved_games` keeps perfect play for the next player."""
    playing = with_basic_solved(matchup)
    recall = recall_for(playing.player.looks_at, playing.dealer.looks_at)._replace(shown_cards=True)
    if (key := (matchup.rules, matchup.dealer, recall)) not in solved_games:
        perfect = decisions_of(playing)
        picks = best_picks(perfect)
        basic = perfect.playing(certain_chances(moves_by(perfect, picks))).exact()
        solved_games[key] = PerfectPlay(perfect, perfect.best.exact(), picks, basic)
    solved, optimal, picks, basic = solved_games[key]
    perfect = replace(solved, matchup=playing)
    own = perfect.with_players_resplits()
    picks = picks[[perfect.cells.index(cell) for cell in own.cells]] if own is not perfect else picks
    mistakes = [*_wrong_moves(own, moves_by(own, picks)), *_missed_resplits(own, perfect)]
    return Grade(
        matchup,
        own.playing(own.chances).exact(),
        optimal,
        basic,
        sorted(mistakes, key=lambda mistake: -mistake.cost),
        len(perfect.cells),
        _undecided(matchup, perfect.cells),
    )


def _wrong_moves(decisions: Decisions, basic_moves: NDArray[np.intp]) -> Iterator[Mistake]:
    """Each move that the player makes in a cell where another is better, with its frequency and cost."""
    made_here = decisions.reach(decisions.playing(decisions.chances))[:, None] * decisions.chances
    worths, better = decisions.best_worths, decisions.best_moves
    gaps = np.where(made_here > 0, worths.max(axis=1, keepdims=True) - worths, 0)
    at, moves = np.nonzero(gaps > ROUNDING)
    alike = np.column_stack([decisions.cell_of[at], moves, better[at], basic_moves[at] == moves])
    kinds, kind_of = np.unique(alike, axis=0, return_inverse=True)
    frequencies = np.bincount(kind_of.ravel(), made_here[at, moves] * decisions.weights[at])
    costs = np.bincount(kind_of.ravel(), (made_here * gaps)[at, moves])
    # For each cell and move: whether some hand in the cell may make that move, but does better with another.
    is_bettered = decisions.allowed & (decisions.weights > 0)[:, None] & (certain_chances(better) == 0)
    varies = np.array([decisions.per_cell(each) > 0 for each in is_bettered.T]).T.tolist()
    names = [str(move) for move in Move]
    for (cell, move, best, in_basic), frequency, cost in zip(
        kinds.tolist(), frequencies.tolist(), costs.tolist(), strict=True
    ):
        where, depends_on_cards = decisions.cells[cell], varies[cell][best]
        yield Mistake(where, names[move], names[best], frequency, cost, depends_on_cards, bool(in_basic))


def _missed_resplits(own: Decisions, perfect: Decisions) -> Iterator[Mistake]:
    """What it costs not to split again. That is decided within the worth of a split, not at a position."""
    if own is perfect:
        return
    pairs = np.flatnonzero(perfect.allowed[:, SPLIT])  # these come first in both, and in the same order
    reach = own.reach(own.playing(own.chances))[pairs]
    losses = perfect.best_worths[pairs].max(axis=1) - own.best_worths[pairs].max(axis=1)
    for at, frequency, loss in zip(pairs, reach.tolist(), losses.tolist(), strict=True):
        if abs(loss) > ROUNDING and frequency:
            cell = perfect.cells[perfect.cell_of[at]]
            yield Mistake(cell, "split once", "split again", frequency, frequency * loss)


def _undecided(matchup: Matchup, cells: list[Cell]) -> int | None:
    undecided = matchup.player.undecided
    return None if undecided is None else sum(undecided(matchup.rules, cell) for cell in cells)


def grade_dealer(matchup: Matchup) -> Grade:
    """The dealer's regret and mistakes, against a player who stays the same."""
    rules = matchup.rules
    if matchup.player.kind is Kind.OPTIMAL:
        raise InputError(
            "A dealer is graded against a player who stays the same; use basic in place of optimal."
        )
    check_dealer(matchup._replace(dealer=OPTIMAL))
    exact, best = exact_of(matchup), solve_matchup(with_basic_solved(matchup), open_dealer=True)
    at = np.flatnonzero(best.kinds == DEALER_CHOICE)
    numbers, state_of = np.unique(best.positions.state[at], return_inverse=True)
    states = [state for number in numbers if (state := best.table.label(number, DealerChoice).state)]
    chances = best.policy
    if matchup.dealer.kind is not Kind.OPTIMAL:
        # The game has just been solved, so the dealer lacks an answer only in states that it never reaches.
        answers = map(Asker(rules, "dealer", matchup.dealer).ask, states)
        by_state = [each[:2] if isinstance(each, tuple) else (1, 0) for each in answers]
        chances = np.reshape(by_state, (-1, 2))[state_of]
    made_here = replace(best, policy=chances).reach()[at, None] * chances
    values = best.values()
    gaps = values[best.positions.next[at, :2]] - values[at, None]

    views = (dealer_view(rules, state) for state in states)
    cells = [(view.hand.total, view.hand.soft, view.player_total) for view in views]
    found: dict[tuple[object, ...], list[float]] = {}
    for row, move in np.argwhere((gaps > ROUNDING) & (made_here > 0)).tolist():
        sums = found.setdefault((*cells[state_of[row]], Move(move)), [0.0, 0.0])
        sums[:] = sums[0] + made_here[row, move], sums[1] + made_here[row, move] * gaps[row, move]
    mistakes = [
        DealerMistake._make([*cell, str(move), str(HIT if move is STAND else STAND), *map(float, sums)])
        for (*cell, move), sums in found.items()
    ]
    mistakes.sort(key=lambda mistake: -mistake.cost)
    return Grade(matchup, exact, best.exact(), None, mistakes, len(set(cells)), None, seat="dealer")
