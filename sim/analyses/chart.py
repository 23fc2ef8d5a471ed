"""A strategy's chart: its move for each hand against the dealer's cards, and any exceptions."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from sim.exact.basic import best_picks, highest_scoring, moves_by, with_basic_solved
from sim.exact.decisions import Decisions, certain_chances, decisions_of
from sim.game.moves import (
    DOUBLE,
    HIT,
    PREFERENCES,
    SPLIT,
    STAND,
    SURRENDER,
    Move,
    Moves,
    first_allowed,
)
from sim.game.view import Cell, Column, fallbacks, look_up
from sim.model.labels import Splitting
from sim.model.table import Flags
from sim.policy.strategy import Kind, Matchup
from sim.stats.results import Exact, Row, base_row, grouped

CellMoves = dict[Moves, float]  # what a cell says: a chance for each order of moves, such as (double, hit)

_LETTERS = {STAND: "S", HIT: "H", DOUBLE: "D", SPLIT: "P", SURRENDER: "R"}


class CellException(NamedTuple):
    """A hand with which the strategy doesn't do as its cell says."""

    hand: str  # its cards, as `4,5,7`, or else whatever sets it apart, as `3 cards`
    move: str


@dataclass(frozen=True)
class Chart:
    matchup: Matchup
    plays: dict[Cell, CellMoves]
    exceptions: dict[Cell, list[CellException]]  # commonest first
    exact: Exact  # of playing by the chart alone
    strategy_exact: Exact  # of the strategy itself, exceptions and all

    @property
    def hands(self) -> list[Cell]:
        """The hands that head the rows, in order."""
        return sorted({cell.row for cell in self.plays}, key=Cell.place)

    @property
    def columns(self) -> list[Column]:
        return sorted({cell.column for cell in self.plays}, key=lambda each: each.place(self.matchup.rules))

    def heading(self, column: Column) -> str:
        return column.name(self.matchup.rules) or "move"

    def move(self, cell: Cell) -> str:
        """A code such as H or Dh, or the chance of hitting; nothing where the hand can't arise."""
        play = self.plays.get(cell, {})
        if play.keys() == {(STAND,), (HIT,)}:
            return repr(play[HIT,])
        if len(play) > 1:
            return " ".join(f"{_in_words(moves)} {chance!r}" for moves, chance in play.items())
        return "".join(code_of(moves) if len(moves) < 3 else _in_words(moves) for moves in play)

    def chart_rows(self) -> list[Row]:
        """Hands down and the dealer's cards across, which loads back as a strategy."""
        return [
            {"hand": row.hand}
            | {self.heading(each): self.move(row._replace(column=each)) for each in self.columns}
            for row in self.hands
        ]

    def rows(self) -> list[Row]:
        """A row of JSON for each cell."""
        rules = self.matchup.rules
        game = base_row(self.matchup, self.exact) | {"strategy_edge": self.strategy_exact.dealer_edge}
        return [
            game
            | cell.fields(rules)
            | {"move": self.move(cell), "depends_on_cards": cell in self.exceptions}
            | {"exceptions": [each._asdict() for each in self.exceptions.get(cell, ())]}
            for cell in sorted(self.plays, key=Cell.place)
        ]


def chart_of(matchup: Matchup) -> Chart:
    decisions = decisions_of(with_basic_solved(matchup))
    has_move = decisions.chances.any(axis=1) & (decisions.weights > 0)
    plays = _plays(decisions, has_move)

    def decide(cell: Cell) -> dict[Moves, float]:
        return {(*moves, STAND): chance for moves, chance in (look_up(plays, cell) or {(): 1.0}).items()}

    player = replace(matchup.player, kind=Kind.CHART, decide=decide, looks_at=("cell",), built_in=True)
    by_chart = replace(decisions, matchup=matchup._replace(player=player))
    exceptions = _exceptions(decisions, by_chart, has_move)
    exact = _exact(decisions)
    plays, exceptions = _with_rows_merged(decisions, plays, exceptions)
    return Chart(matchup, plays, exceptions, _exact(by_chart) if exceptions else exact, exact)


def _exact(decisions: Decisions) -> Exact:
    decisions = decisions.with_players_resplits()
    return decisions.playing(decisions.chances).exact()


def _plays(decisions: Decisions, has_move: Flags) -> dict[Cell, CellMoves]:
    """What each cell says. Where its hands are played differently, that is the commonest move, or for
    `optimal` the best one for the cell as a whole.
    """
    chances = decisions.chances
    # Where one order of preference gives every move that is made in a cell, this finds it.
    scores = decisions.scores_from(chances)
    picks = highest_scoring(decisions, scores, has_move.astype(float))
    differs = has_move & ~np.isclose(certain_chances(moves_by(decisions, picks)), chances, 0, 1e-12).all(
        axis=1
    )
    varies = decisions.per_cell(differs) > 0
    mixes = _mixes(decisions, has_move, varies)
    varies[list(mixes)] = False
    if varies.any() and decisions.matchup.player.kind is Kind.OPTIMAL:
        picks[varies] = best_picks(decisions)[varies]
    elif varies.any():
        reach = decisions.reach_trying_every_move(chances) * decisions.weights
        picks[varies] = highest_scoring(decisions, scores, reach)[varies]
    return {
        decisions.cells[cell]: mixes.get(cell, {PREFERENCES[picks[cell]]: 1.0})
        for cell in np.flatnonzero(decisions.per_cell(has_move)).tolist()
    }


def _mixes(decisions: Decisions, has_move: Flags, unexplained: Flags) -> dict[int, CellMoves]:
    """The cells in which the player mixes moves, and does so alike for every hand."""
    mixes: dict[int, CellMoves] = {}
    is_mixed = has_move & (decisions.chances.max(axis=1) < 1)
    for cell in np.flatnonzero(unexplained & (decisions.per_cell(is_mixed) > 0)).tolist():
        here = np.flatnonzero(has_move & (decisions.cell_of == cell))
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


def _exceptions(
    decisions: Decisions, by_chart: Decisions, has_move: Flags
) -> dict[Cell, list[CellException]]:
    chances, found = decisions.chances, defaultdict[Cell, dict[CellException, None]](dict)

    def add(decision: int, hand: str, move: str) -> None:
        found[decisions.cells[decisions.cell_of[decision]]][CellException(hand, move)] = None

    differ = np.flatnonzero(has_move & ~np.isclose(by_chart.chances, chances, 0, 1e-12).all(axis=1))
    frequency = decisions.reach_trying_every_move(chances) * decisions.weights if len(differ) else np.zeros(0)
    for decision in differ[np.argsort(-frequency[differ], kind="stable")].tolist():
        moves = " or ".join(str(move) for move in Move if chances[decision, move])
        add(decision, _hand_at(decisions, decision), moves)
    # Whether to split again is decided within the worth of a split, and not at a decision of its own.
    split = decisions.best.positions.state[decisions.successors[:, SPLIT]]
    has_room = decisions.best.table.by_state(Splitting, bool, lambda each: each.most_hands > 2)[split]
    again, first = decisions.resplits[split], chances[:, SPLIT]
    for decision in np.flatnonzero(has_room & (first > 0) & ~np.isclose(again, first)).tolist():
        move = f"split {again[decision]:.0%} of the time" if again[decision] else "don't split"
        add(decision, "the pair after a split", move)
    return {cell: list(exceptions) for cell, exceptions in found.items()}


def _hand_at(decisions: Decisions, decision: int) -> str:
    """The hand at a decision in words, such as `4,5,7` or `3 or more cards`."""
    matchup = decisions.matchup
    hand = decisions.view_at(decision).hand
    size_is_known = (
        "hits" in matchup.player.looks_at
        or hand.size <= 2
        or hand.size < matchup.rules.most_cards_that_matter
    )
    cards = ",".join(map(matchup.rules.card_name, decisions.cards_at(decision)))
    # Only perfect play and a function of the cards can tell one hand of three cards from another.
    if not (cards and (matchup.player.kind is Kind.OPTIMAL or "cards" in matchup.player.looks_at)):
        cards = f"{hand.size}{'' if size_is_known else ' or more'} cards"
    card = int(decisions.split_cards[decision])
    return f"{cards} after splitting {matchup.rules.card_name(card)}s" if card else cards


def _with_rows_merged(
    decisions: Decisions, plays: dict[Cell, CellMoves], exceptions: dict[Cell, list[CellException]]
) -> tuple[dict[Cell, CellMoves], dict[Cell, list[CellException]]]:
    """A total's row holds its hands of fewest cards. Others get a row of their own only if they differ."""
    allowed = defaultdict[Cell, set[Moves]](set)
    for state, cell in set(zip(decisions.state_of.tolist(), decisions.cell_of.tolist(), strict=True)):
        allowed[decisions.cells[cell]].add(decisions.views[state].moves)
    in_order = sorted(plays, key=lambda cell: cell.detail)
    # Doubled hands have other moves, and so have rows for their totals apart.
    shown = {cell.general._replace(doubled=cell.doubled): plays[cell] for cell in reversed(in_order)}
    for row in grouped(in_order, lambda cell: cell.row):
        if any(_played(plays[c], allowed[c]) != _played(look_up(shown, c) or {}, allowed[c]) for c in row):
            shown |= {cell: plays[cell] for cell in row}

    def shown_as(cell: Cell) -> Cell:
        return next(each for each in fallbacks(cell) if each in shown)

    merged = {
        shown_as(cells[0]): [each for cell in cells for each in exceptions[cell]]
        for cells in grouped(exceptions, shown_as)
    }
    return shown, merged


def _played(play: CellMoves, sets_of_moves: Iterable[Moves]) -> list[set[tuple[Move, float]]]:
    """What an play comes to when each of these sets of moves is allowed."""
    return [
        {(first_allowed(moves, allowed), chance) for moves, chance in play.items()}
        for allowed in sets_of_moves
    ]


def code_of(moves: Moves) -> str:
    """The usual letters: a capital for the move, and a small one for what to do where it isn't allowed."""
    return "".join(_LETTERS[move] for move in moves).capitalize()


def _in_words(moves: Moves) -> str:
    return "/".join(map(str, moves))
