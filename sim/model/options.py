"""The ways in which a game can be laid out as a table. The defaults are what the solver needs."""

from collections.abc import Callable
from typing import NamedTuple

from sim.game.machine import State
from sim.policy.asking import AskPlayer
from sim.policy.counts import Reading


class SolvedPlayer(NamedTuple):
    """The moves that the solver has found for `optimal`, to be dealt."""

    ask: AskPlayer
    cards_matter: Callable[[State], bool]  # whether the cards in hand may still change one of them


class Options(NamedTuple):
    # A seat's moves are left open, as those of `optimal` are, even though it has a strategy to ask.
    open_player: bool = False
    open_dealer: bool = False
    # Every hand of a split is played in turn, as at a table. The solver needs only one.
    every_hand: bool = False
    # Every card of a game is really dealt, in an order that suits a count. This implies `every_hand`.
    in_shoe: bool = False
    # In a shoe: the table also says who gets each card, which moves are made, and the final totals.
    records_play: bool = False
    # Each move that needs more money is a `Paying` state.
    checks_money: bool = False
    start: State | None = None  # the game is taken up from here
    readings: tuple[Reading, ...] = ()  # in a shoe: each that the matchup's count can show
    perfect_play: SolvedPlayer | None = None  # in place of the player's strategy

    @property
    def keeps_totals(self) -> bool:
        """Without them a table is smaller."""
        return self.records_play or not self.in_shoe
