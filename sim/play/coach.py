"""Hints before each choice, and a review after each game."""

import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from typing import NamedTuple

from sim.analyses.hand import worth_of
from sim.errors import InputError, TooLargeError, UnplayableError
from sim.game.hands import take
from sim.game.moves import Move
from sim.game.settling import insurance_gain
from sim.play.scenes import Scene
from sim.play.words import DOING, in_spoken_order, with_softness
from sim.policy.strategy import Matchup
from sim.prose import counted, listed
from sim.stats.results import ROUNDING


class Slip(NamedTuple):
    choice: str
    cost: float


class Hint(NamedTuple):
    words: str
    # For each answer but the best: a move, or whether to insure. None if the choice couldn't be valued.
    slips: dict[Move | bool, Slip] | None


class Coach:
    """It is shown only scenes, so it knows no more than the player does."""

    def __init__(self, matchup: Matchup) -> None:
        self.matchup, self.rules = matchup, matchup.rules
        self.slips: list[Slip] = []
        self.unvalued = 0

    def on_moves(self, scene: Scene, earlier: Sequence[int] = ()) -> Hint:
        try:
            with redirect_stdout(sys.stderr):  # whatever a user's dealer prints
                worth = worth_of(self.matchup, scene.state, [*earlier, *scene.seen])
        except TooLargeError:
            return Hint("No hint yet: this hand can still go too many ways to solve.", None)
        except InputError as error:
            if earlier and isinstance(error, UnplayableError):
                return Hint("No hint: the shoe could run dry in this game.", None)
            return Hint(f"No hint. {error}", None)
        moves = in_spoken_order(tuple(worth.values))
        # Where stakes or payouts differ, or ties tip the balance, the chance of winning would mislead.
        if self.rules.options or worth.wins[worth.best] < max(worth.wins.values()) - ROUNDING:
            words = f"on average, {listed(f'{move} {worth.values[move]:+z.3f}' for move in moves)}"
        else:
            words = f"you win {listed(f'{worth.wins[move]:.2%} by {DOING[move]}' for move in moves)}"
        if worth.before_the_peek:
            words += ", if the dealer has no natural, which only surrender escapes"
        hand = with_softness(scene.player)
        slips: dict[Move | bool, Slip] = {
            move: Slip(f"{DOING[move].title()} on {hand}", cost) for move, cost in worth.costs.items() if cost
        }
        return Hint(f"Hint: {words}. Best: {worth.best}.", slips)

    def on_insurance(self, scene: Scene, earlier: Sequence[int] = ()) -> Hint:
        unseen = self.rules.deck.without([*earlier, *scene.seen])
        gains = [insurance_gain(self.rules, take(self.rules, scene.dealer, card)) for card in unseen.cards]
        value, chance = sum(gains) / len(gains), sum(gain > 0 for gain in gains) / len(gains)
        slip = Slip("Declining insurance" if value > 0 else "Insurance", abs(value))
        return Hint(
            f"Hint: insurance wins {chance:.2%} of the time, and on average {value:+z.3f}. "
            f"Best: {'yes' if value > 0 else 'no'}.",
            {value < 0: slip} if value else {},
        )

    def watch(self, hint: Hint, answer: Move | bool) -> None:
        if hint.slips is None:
            self.unvalued += 1
        elif answer in hint.slips:
            self.slips.append(hint.slips[answer])

    def review(self) -> list[str]:
        """What the choices since the last review cost."""
        slips, unvalued = self.slips, self.unvalued
        self.slips, self.unvalued = [], 0
        total = f"{sum(slip.cost for slip in slips):.2%} of the stake" if slips else "nothing"
        apart = f", leaving out {counted(unvalued, 'choice')} with no hint" if unvalued else ""
        return [
            f"Coach: your choices cost {total} against perfect play{apart}.",
            *(f"  {choice} cost {cost:.2%}." for choice, cost in slips),
        ]
