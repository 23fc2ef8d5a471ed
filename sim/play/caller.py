"""Keeping the count aloud, and calling its index plays."""

from sim.game.machine import moves
from sim.game.moves import SPLIT
from sim.game.rules import Rules
from sim.play.scenes import Scene
from sim.play.shoe import Shoe
from sim.play.words import signed
from sim.policy.counting import indices_for
from sim.policy.counts import CardCount, Index, Reading
from sim.policy.strategy import cell_of

_LOST = "Count: none, as the shoe has run dry."


class Caller:
    def __init__(self, rules: Rules, count: CardCount, shoe: Shoe) -> None:
        self.rules, self.count, self.shoe = rules, count, shoe

    def before_the_deal(self) -> list[str]:
        return [self._in_words(self._reading([]))]

    def on_moves(self, scene: Scene) -> list[str]:
        if self.shoe.ran_dry:
            return [_LOST]
        reading = self._reading(scene.seen)
        allowed = moves(self.rules, scene.state, "player")
        of_pair, of_total = indices_for(self.count, cell_of(self.rules, scene.state), allowed)
        # A pair that should be split is, whatever the index for its total.
        unless = "unless you split, " if SPLIT in allowed else ""
        calls = [_called(index, reading) for index in of_pair]
        calls += [f"{unless}{_called(index, reading)}" for index in of_total]
        return [self._in_words(reading), *(f"Index play: {call}" for call in calls)]

    def on_insurance(self, scene: Scene) -> list[str]:
        if self.shoe.ran_dry:
            return [_LOST]
        reading, level = self._reading(scene.seen), self.count.insure_from
        if level is None:
            return [self._in_words(reading)]
        answer = "insure" if reading.level >= level else "do not insure"
        return [self._in_words(reading), f"Index play: insure from {signed(level)}, so {answer}."]

    def _reading(self, seen: list[int]) -> Reading:
        return self.count.after(self.rules, self.shoe.earlier + seen)

    def _in_words(self, reading: Reading) -> str:
        true = f", true count {signed(reading.true_count)}" if self.count.by == "true" else ""
        return f"Count: running count {signed(reading.running_count)}{true}."


def _called(index: Index, reading: Reading) -> str:
    rule = f"{index.move} {'below' if index.below else 'from'} {signed(index.level)}"
    return f"{rule}, so {'' if index.holds(reading.level) else 'do not '}{index.move}."
