"""What does a strategy do with each hand? Its chart."""

from dataclasses import dataclass

import numpy as np

from sim.analyses.odds import solve_one
from sim.exact.basic import PREFERENCES, best_picks, highest_scoring, moves_by, worked_out
from sim.exact.decisions import Decisions, decisions_of, made
from sim.game.moves import DOUBLE, HIT, SPLIT, STAND, SURRENDER, Move, Moves
from sim.model.table import Flags, Floats
from sim.policy.strategy import Cell, Kind, Matchup
from sim.stats.results import Exact, Row, base_row

Play = dict[Moves, float]  # the chance of each order of preference

_LETTERS = {STAND: "S", HIT: "H", DOUBLE: "D", SPLIT: "P", SURRENDER: "R"}


@dataclass(frozen=True)
class Chart:
    matchup: Matchup
    exact: Exact  # of the strategy itself
    plays: dict[Cell, Play]
    varies: frozenset[Cell]  # where the cards in hand change the move

    @property
    def hands(self) -> list[Cell]:
        """The rows, without an upcard: hard totals, soft totals, and then pairs, with aces last."""
        return sorted({cell._replace(upcard=None) for cell in self.plays}, key=_place)

    @property
    def upcards(self) -> list[int | None]:
        """The columns, with an ace last."""
        aces = self.matchup.rules.has_aces
        return sorted({cell.upcard for cell in self.plays}, key=lambda upcard: (aces and upcard == 1, upcard))

    def heading(self, upcard: int | None) -> str:
        return "move" if upcard is None else self.matchup.rules.card_name(upcard)

    def move(self, cell: Cell) -> str:
        """A code such as H or Dh, or the chance of hitting; nothing where the hand can't arise."""
        play = self.plays.get(cell, {})
        if play.keys() == {(STAND,), (HIT,)}:
            return repr(play[HIT,])
        if len(play) > 1:
            return " ".join(f"{_in_words(moves)} {chance!r}" for moves, chance in play.items())
        return "".join(code_of(moves) if len(moves) < 3 else _in_words(moves) for moves in play)

    def chart_rows(self) -> list[Row]:
        """Hands down and upcards across, which loads back as a strategy."""
        return [
            {"hand": hand.hand}
            | {self.heading(each): self.move(hand._replace(upcard=each)) for each in self.upcards}
            for hand in self.hands
        ]

    def rows(self) -> list[Row]:
        """One for each cell."""
        game = base_row(self.matchup, self.exact)
        return [
            game | cell._asdict() | {"move": self.move(cell), "depends_on_cards": cell in self.varies}
            for cell in sorted(self.plays, key=_place)
        ]


def chart_of(matchup: Matchup) -> Chart:
    decisions = decisions_of(worked_out(matchup))
    chances, cells = decisions.chances, decisions.cells
    answered = chances.any(axis=1) & (decisions.weights > 0)
    # Where one order of preference gives every move that is made in a cell, this finds it. A trace of each
    # move's worth settles the fallbacks that no hand needs.
    scores = chances + 1e-6 * np.nan_to_num(decisions.worths(decisions.best), neginf=0)
    picks = highest_scoring(decisions, scores, answered.astype(float))
    varies = _differs(decisions, made(moves_by(decisions, picks)), answered)
    mixes = _mixes(decisions, answered, varies)
    varies[list(mixes)] = False
    if varies.any():
        reach = decisions.trembling_reach(chances) * decisions.weights
        is_perfect = matchup.player.kind is Kind.OPTIMAL
        picks[varies] = (best_picks(decisions) if is_perfect else highest_scoring(decisions, scores, reach))[
            varies
        ]
    plays = {
        cells[cell]: mixes.get(cell, {PREFERENCES[picks[cell]]: 1.0})
        for cell in np.flatnonzero(decisions.per_cell(answered)).tolist()
    }
    varies[decisions.cell_of[_resplits_otherwise(decisions)]] = True
    exact = solve_one(matchup).exact if decisions.best.split_hands else decisions.playing(chances).exact()
    return Chart(matchup, exact, plays, frozenset(cells[cell] for cell in np.flatnonzero(varies)))


def _differs(decisions: Decisions, chances: Floats, answered: Flags) -> Flags:
    """For each cell, whether the player ever does otherwise than by these chances."""
    return decisions.per_cell(answered & ~np.isclose(chances, decisions.chances, 0, 1e-12).all(axis=1)) > 0


def _mixes(decisions: Decisions, answered: Flags, unexplained: Flags) -> dict[int, Play]:
    """The cells in which the player mixes moves, and does so alike for every hand."""
    mixes: dict[int, Play] = {}
    is_mixed = answered & (decisions.chances.max(axis=1) < 1)
    for cell in np.flatnonzero(unexplained & (decisions.per_cell(is_mixed) > 0)).tolist():
        here = np.flatnonzero(answered & (decisions.cell_of == cell))
        allowed, chances = decisions.allowed[here], decisions.chances[here]
        widest = chances[allowed.sum(axis=1).argmax()]
        for fallback in HIT, STAND:
            expected = widest * allowed
            expected[:, fallback] += 1 - expected.sum(axis=1)
            if np.allclose(expected, chances, 0, 1e-12):
                mixes[cell] = {
                    (move, fallback) if move in (DOUBLE, SURRENDER) else (move,): float(widest[move])
                    for move in Move
                    if widest[move]
                }
    return mixes


def _resplits_otherwise(decisions: Decisions) -> Flags:
    """The pairs that the player splits with one chance when they are dealt, and another after a split."""
    split = decisions.best.positions.state[decisions.successors[:, SPLIT]]
    has_room = decisions.best.table.by_state(lambda label: label.most_hands > 2, bool)[split]
    first = decisions.chances[:, SPLIT]
    return np.asarray(has_room & (first > 0) & ~np.isclose(decisions.resplits[split], first))


def _place(cell: Cell) -> tuple[object, ...]:
    return cell.pair > 0, cell.soft, cell


def code_of(moves: Moves) -> str:
    """The usual letters: a capital for the move, and a small one for what to do where it isn't allowed."""
    return "".join(_LETTERS[move] for move in moves).capitalize()


def _in_words(moves: Moves) -> str:
    return "/".join(map(str, moves))
