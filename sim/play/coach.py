"""Hints before each choice, and a review after each hand."""

from typing import TYPE_CHECKING

from sim.play.scenes import Scene

if TYPE_CHECKING:
    from sim.analyses.hand import Adviser, Worth


class Coach:
    """It is shown only scenes, so it knows no more than the player does."""

    def __init__(self, adviser: "Adviser") -> None:
        self.adviser = adviser
        self.slips: list[tuple[str, float]] = []

    def hint(self, scene: Scene) -> str:
        worth = self._worth(scene)
        chances = f"{worth.hit_win:.2%} by hitting and {worth.stand_win:.2%} by standing"
        return f"Hint: you win {chances}. Best: {worth.best}."

    def watch(self, scene: Scene, hit: bool) -> None:
        if cost := self._worth(scene).cost(hit):
            move = f"{'Hitting' if hit else 'Standing'} on {'soft ' * scene.player.soft}{scene.player.total}"
            self.slips.append((move, cost))

    def review(self) -> list[str]:
        """What the choices since the last review cost."""
        slips, self.slips = self.slips, []
        if not slips:
            return ["Coach: your choices cost nothing against perfect play."]
        total = sum(cost for _, cost in slips)
        return [
            f"Coach: your choices cost {total:.2%} of the stake against perfect play.",
            *(f"  {move} cost {cost:.2%}." for move, cost in slips),
        ]

    def _worth(self, scene: Scene) -> "Worth":
        return self.adviser.worth(scene.player.cards, scene.dealer.cards)
