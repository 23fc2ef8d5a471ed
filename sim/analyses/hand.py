"""What is each move worth on one hand?"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from sim.dealing.prepare import solve_matchup
from sim.errors import InputError
from sim.game.machine import Hand
from sim.inputs.cards import Cards, dealable
from sim.model.table import DRAW, END, HIT, PLAYER_CHOICE, STAND
from sim.policy.strategy import OPTIMAL, Matchup
from sim.prose import listed
from sim.stats.results import ROUNDING, Rates, Row, base_row, rates_of


class Worth(NamedTuple):
    """The player's expected payoff and chance of winning after each move, with perfect play from then on."""

    hit_value: float
    stand_value: float
    hit_win: float
    stand_win: float

    @property
    def best(self) -> str:
        return "hit" if self.cost(hit=False) else "stand"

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


class Adviser:
    """Finds real hands among the positions of a solved game."""

    def __init__(self, matchup: Matchup) -> None:
        self.matchup = matchup._replace(player=OPTIMAL)
        self.solution = solve_matchup(self.matchup)
        self.values, self.wins = self.solution.values(), self.solution.values(wins_only=True)

    def worth(self, cards: Iterable[int], upcards: Iterable[int]) -> Worth:
        """Of each move, to a player who holds `cards` and sees `upcards`, one or none."""
        position = self._follow(0, [*upcards, *cards])
        if self._kind(position) != PLAYER_CHOICE:
            raise InputError(
                f"A player who holds {listed(cards) or 'no cards'} has no choice to make in "
                f"{self.matchup.rules.label}; give a hand that is dealt in full and still in play."
            )
        moves = self.solution.positions.next[position, [HIT, STAND]]
        return Worth(*self.values[moves].tolist(), *self.wins[moves].tolist())

    def dealer_hits(self, player: Hand, dealer: Hand) -> bool:
        """The move of the optimal dealer."""
        shown = int(self.matchup.rules.has_upcard)
        position = self._follow(0, dealer.cards[:shown] + player.cards)
        if self._kind(position) == PLAYER_CHOICE:
            position = self.solution.positions.next[position, STAND]
        return bool(self.solution.hit[self._follow(position, dealer.cards[shown:])])

    def _follow(self, position: int, cards: Iterable[int]) -> int:
        """The position after taking each card, hitting wherever there is a choice."""
        successors, columns = self.solution.positions.next, list(self.matchup.rules.deck)
        for card in cards:
            if self._kind(position) not in (DRAW, END):
                position = successors[position, HIT]
            if self._kind(position) == DRAW:
                position = successors[position, columns.index(card)]
        return position

    def _kind(self, position: int) -> int:
        return int(self.solution.table.kinds[self.solution.positions.state[position]])


def advise(matchup: Matchup, hand: Cards, upcard: int | str | None) -> Advice:
    rules = matchup.rules
    if rules.has_upcard and upcard is None:
        raise InputError(f"In {rules.label} the player sees one of the dealer's cards; give the upcard too.")
    if upcard is not None and not rules.has_upcard:
        raise InputError(
            f"In {rules.label} the player sees none of the dealer's cards; leave out the upcard."
        )
    cards, upcards = dealable(rules, hand), dealable(rules, [] if upcard is None else [upcard])
    dealable(rules, cards + upcards)  # together, too
    adviser = Adviser(matchup)
    rates = rates_of(adviser.solution.odds())
    return Advice(adviser.matchup, rates, cards, next(iter(upcards), None), adviser.worth(cards, upcards))
