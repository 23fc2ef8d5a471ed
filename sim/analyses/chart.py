"""What does a strategy do with each hand? Its hit/stand chart."""

from dataclasses import dataclass

import numpy as np

from sim.analyses.decisions import Decisions, decisions_of
from sim.model.table import Floats
from sim.policy.strategy import Cell, Matchup
from sim.stats.results import Rates, Row, base_row, rates_of

_MOST_IMPROVEMENTS = 20


@dataclass(frozen=True)
class Chart:
    matchup: Matchup
    rates: Rates  # of the strategy itself
    moves: dict[Cell, float]  # the chance of hitting
    varies: frozenset[Cell]  # where the cards in hand change the move

    @property
    def hands(self) -> list[tuple[bool, int]]:
        """The rows: softness and total."""
        return sorted({(cell.soft, cell.total) for cell in self.moves})

    @property
    def upcards(self) -> list[int | None]:
        """The columns, with an ace last."""
        aces = self.matchup.rules.has_aces
        return sorted({cell.upcard for cell in self.moves}, key=lambda upcard: (aces and upcard == 1, upcard))

    def heading(self, upcard: int | None) -> str:
        if upcard is None:
            return "move"
        return "A" if upcard == 1 and self.matchup.rules.has_aces else str(upcard)

    def move(self, cell: Cell) -> str:
        """H, S or the chance of hitting; nothing where the hand can't arise."""
        chance = self.moves.get(cell)
        return "" if chance is None else {1.0: "H", 0.0: "S"}.get(chance, repr(chance))

    def chart_rows(self) -> list[Row]:
        """Hands down and upcards across, which loads back as a strategy."""
        return [
            {"hand": str(Cell(total, soft, None))}
            | {self.heading(upcard): self.move(Cell(total, soft, upcard)) for upcard in self.upcards}
            for soft, total in self.hands
        ]

    def rows(self) -> list[Row]:
        """One for each cell."""
        game = base_row(self.matchup, self.rates)
        return [
            game | cell._asdict() | {"move": self.move(cell), "depends_on_cards": cell in self.varies}
            for cell in sorted(self.moves, key=lambda cell: (cell.soft, cell))
        ]


def chart_of(matchup: Matchup) -> Chart:
    decisions = decisions_of(matchup)
    chances, cells = decisions.chances, decisions.cells
    varies = decisions.varies(chances)
    moves = np.full(len(cells), np.nan)
    np.fmax.at(moves, decisions.cell_of, chances)
    if varies.any():
        moves[varies] = (_best_by_total if matchup.player.decide is None else _commonest)(decisions)[varies]
    return Chart(
        matchup,
        rates_of(decisions.hitting(chances).odds()),
        {cell: move for cell, move in zip(cells, moves.tolist(), strict=True) if not np.isnan(move)},
        frozenset(cells[index] for index in np.flatnonzero(varies)),
    )


def _best_by_total(decisions: Decisions) -> Floats:
    """The best move in each cell for a player who can't tell its hands apart, by policy iteration."""
    chances = decisions.chances
    for _ in range(_MOST_IMPROVEMENTS):
        gains = decisions.gains(decisions.hitting(chances))
        moves = (decisions.per_cell(gains * _frequencies(decisions, chances)) > 0).astype(float)
        if np.array_equal(moves[decisions.cell_of], chances):
            break
        chances = moves[decisions.cell_of]
    return moves


def _commonest(decisions: Decisions) -> Floats:
    leaning = np.nan_to_num(decisions.chances - 0.5) * _frequencies(decisions, decisions.chances)
    return (decisions.per_cell(leaning) > 0).astype(float)


def _frequencies(decisions: Decisions, chances: Floats) -> Floats:
    """How often each decision comes up. A rare slip of the hand gives weight to those that never would."""
    return decisions.hitting(np.fmax(chances, 1e-9)).reach()[decisions.at]
