"""Hints before each choice, and a review after each game."""

import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from typing import NamedTuple

from sim.analyses.hand import worth_of
from sim.errors import InputError, TooLargeError, UnplayableError
from sim.game.moves import Move
from sim.game.settling import insurance_gains
from sim.play.scenes import Scene
from sim.play.words import DOING, in_spoken_order, with_softness
from sim.policy.strategy import Matchup
from sim.prose import counted, listed
from sim.stats.results import ROUNDING


class Misplay(NamedTuple):
    """An answer that isn't the best, in words, and what it costs as a share of the stake."""

    choice: str
    cost: float


class Hint(NamedTuple):
    words: str
    # For each answer but the best: a move, or whether to insure. None if the choice couldn't be valued.
    misplays: dict[Move | bool, Misplay] | None


class Coach:
    """Values the player's choices. It is shown only the cards that are face up, as the player is."""

    def __init__(self, matchup: Matchup) -> None:
        self.matchup, self.rules = matchup, matchup.rules
        self.misplays: list[Misplay] = []
        self.unvalued = 0

    def on_moves(self, scene: Scene, earlier: Sequence[int] = ()) -> Hint:
        try:
            with redirect_stdout(sys.stderr):  # whatever a user's dealer prints
                worth = worth_of(self.matchup, scene.state, [*earlier, *scene.seen])
        except TooLargeError:
            return Hint("No hint yet: this hand can still go too many ways to solve.", None)
        except InputError as error:
            if earlier and isinstance(error, UnplayableError):
                return Hint("No hint: the shoe could run out of cards in this game.", None)
            return Hint(f"No hint. {error}", None)
        moves = in_spoken_order(tuple(worth.values))
        # Where stakes or payouts differ, or ties tip the balance, the chance of winning would mislead.
        if self.rules.options or worth.wins[worth.best] < max(worth.wins.values()) - ROUNDING:
            words = f"on average, {listed(f'{move} {worth.values[move]:+z.3f}' for move in moves)}"
        else:
            words = f"you win {listed(f'{worth.wins[move]:.2%} by {DOING[move]}' for move in moves)}"
        if worth.before_the_peek:
            words += ", if the dealer has no natural; only surrender saves half the bet against one"
        hand = with_softness(scene.player)
        misplays: dict[Move | bool, Misplay] = {
            move: Misplay(f"{DOING[move].title()} on {hand}", cost)
            for move, cost in worth.costs.items()
            if cost
        }
        return Hint(f"Hint: {words}. Best: {worth.best}.", misplays)

    def on_insurance(self, scene: Scene, earlier: Sequence[int] = ()) -> Hint:
        gains = insurance_gains(self.rules, self.rules.deck.without([*earlier, *scene.seen]))
        value, chance = sum(gains) / len(gains), sum(gain > 0 for gain in gains) / len(gains)
        misplay = Misplay("Declining insurance" if value > 0 else "Insurance", abs(value))
        return Hint(
            f"Hint: insurance wins {chance:.2%} of the time, and on average {value:+z.3f}. "
            f"Best: {'yes' if value > 0 else 'no'}.",
            {value < 0: misplay} if value else {},
        )

    def record(self, hint: Hint, answer: Move | bool) -> None:
        if hint.misplays is None:
            self.unvalued += 1
        elif answer in hint.misplays:
            self.misplays.append(hint.misplays[answer])

    def review(self) -> list[str]:
        """What the choices since the last review cost."""
        misplays, unvalued = self.misplays, self.unvalued
        self.misplays, self.unvalued = [], 0
        total = f"{sum(misplay.cost for misplay in misplays):.2%} of the stake" if misplays else "nothing"
        apart = f", leaving out {counted(unvalued, 'choice')} with no hint" if unvalued else ""
        return [
            f"Coach: your choices cost {total} against perfect play{apart}.",
            *(f"  {choice} cost {cost:.2%}." for choice, cost in misplays),
        ]
