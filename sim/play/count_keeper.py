"""Telling a person at the table the count, and any index play: a move that changes with the count."""

from functools import cached_property

from sim.errors import InputError
from sim.game.moves import Move
from sim.game.view import player_view
from sim.play.scenes import Scene
from sim.play.shoe import Shoe
from sim.play.words import signed
from sim.policy.asking import Asker
from sim.policy.counting import from_fresh_shoe, indices_for, with_index_plays
from sim.policy.counts import CardCount, Reading
from sim.policy.strategy import BASIC, Matchup

_NO_COUNT = "Count: none, as the shoe ran out of cards and was shuffled in this game."


class CountKeeper:
    def __init__(self, matchup: Matchup, count: CardCount, shoe: Shoe) -> None:
        self.matchup, self.rules, self.count, self.shoe = matchup, matchup.rules, count, shoe

    def before_the_deal(self) -> list[str]:
        return [self._in_words(self._reading([]))]

    def on_moves(self, scene: Scene) -> list[str]:
        if self.shoe.ran_dry:
            return [_NO_COUNT]
        reading, view = self._reading(scene.seen), player_view(self.rules, scene.state)
        of_pair, of_total = indices_for(self.count, self.rules, view)
        if not (indices := of_pair + of_total):
            return [self._in_words(reading)]
        # This is the player whom `sim run` deals with the same count.
        ask = with_index_plays(self._basic.ask_player, self.count, self.rules, [reading])
        if isinstance(decision := ask(scene.state, view.moves).at(0), InputError):
            raise decision
        move = Move(decision.index(1))
        due = [index.move for index in indices if index.holds(reading.level)]
        calls = ", ".join(map(str, indices))
        overruled = f", but basic strategy's {move} comes first" if due and move not in due else ""
        return [self._in_words(reading), f"Index play: {calls}{overruled}, so {move}."]

    def on_insurance(self, scene: Scene) -> list[str]:
        if self.shoe.ran_dry:
            return [_NO_COUNT]
        reading, level = self._reading(scene.seen), self.count.insure_from
        if level is None:
            return [self._in_words(reading)]
        answer = "insure" if self.count.insures(reading) else "do not insure"
        return [self._in_words(reading), f"Index play: insure from {signed(level)}, so {answer}."]

    @cached_property
    def _basic(self) -> Asker:
        from sim.exact.basic import with_basic_solved  # the solver is slow to load

        fresh = with_basic_solved(from_fresh_shoe(self.matchup)._replace(player=BASIC))
        return Asker(self.rules, "player", fresh.player)

    def _reading(self, seen: list[int]) -> Reading:
        return self.count.after(self.rules, self.shoe.earlier + seen)

    def _in_words(self, reading: Reading) -> str:
        true = f", true count {signed(reading.true_count)}" if self.count.by == "true" else ""
        return f"Count: running count {signed(reading.running_count)}{true}."
