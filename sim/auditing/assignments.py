"""The two assignments: what the audit needs to know of each besides its rules."""

import random
from dataclasses import dataclass
from functools import cached_property

from sim.errors import InputError
from sim.game import machine
from sim.game.moves import HIT, STAND, Move, Moves, surely
from sim.game.rules import Rules
from sim.inputs.rule_files import preset
from sim.play.driver import play_game
from sim.play.scenes import Scene
from sim.play.shoe import Shoe
from sim.play.voices import EXERCISE, LAB, Voice, voice_for
from sim.policy.asking import Asker
from sim.policy.strategy import Kind, Strategy

_SAMPLE_GAMES = 300  # enough for `sim play` to say each of its lines


@dataclass(frozen=True)
class Assignment:
    name: str
    rules: Rules
    main_file: str  # what the assignment tells students to call their program
    cards_are_digits: bool  # so that 45 is a 4 and a 5
    dealer: Strategy | None  # that programs must have. None if each student chooses
    tie_readings: tuple[str, ...]  # the values of the rule `ties` that a program may go by

    @property
    def voice(self) -> Voice:
        return voice_for(self.rules)

    def dealers_move(self, state: machine.State) -> Move | None:
        """What a program's dealer must do here. None if it may do either."""
        answer = self._dealers_answers and self._dealers_answers.ask(state)
        if isinstance(answer, InputError):
            raise answer
        return next((move for move in (STAND, HIT) if answer == surely(move)), None)

    @cached_property
    def _dealers_answers(self) -> Asker | None:
        return Asker(self.rules, "dealer", self.dealer) if self.dealer else None

    @cached_property
    def lines(self) -> list[str]:
        """An example of each of its on-screen lines, as `sim play` prints them."""
        return sample_lines(self.rules)

    @cached_property
    def other_lines(self) -> tuple[str, list[str]]:
        """The other assignment's name and lines."""
        other = "exercise" if self.name == "lab" else "lab"
        return other, sample_lines(preset(other))


def assignment_for(rules: Rules, dealer: Strategy, dealer_was_named: bool) -> Assignment:
    voice = voice_for(rules)
    if dealer.kind is Kind.OPTIMAL or dealer.is_entry:
        raise InputError(f"The audit can't require the dealer {dealer.name}; name one such as stand-at-17.")
    if voice is LAB:
        return Assignment("lab", rules, "Lab05_Q2", True, dealer, (rules.ties,))
    if voice is not EXERCISE:
        raise InputError(
            f"Programs can be audited only as lab or exercise, not {rules.label}; "
            "give one of those, and set no rule but ties or dealer."
        )
    # The exercise's text gives ties to the dealer in one place, and calls them ties in another.
    is_settled = "ties" in rules.overridden or rules.ties != preset("exercise").ties
    readings = (rules.ties,) if is_settled else ("push", "dealer")
    is_required = (
        dealer_was_named or "dealer" in rules.overridden or rules.dealer != preset("exercise").dealer
    )
    return Assignment("exercise", rules, "Blackjack", False, dealer if is_required else None, readings)


def sample_lines(rules: Rules) -> list[str]:
    generator, voice = random.Random(0), voice_for(rules)

    class Player:
        def move(self, scene: Scene, allowed: Moves) -> Move:
            return generator.choice(allowed)

        def insures(self, scene: Scene) -> bool:
            return False

    def dealer(state: machine.State) -> Move:
        """In the lab, one that stands behind would bring lines that aren't the assignment's."""
        return HIT if state.dealer.total < state.player.total + (voice is LAB) else STAND

    lines = voice.question((STAND, HIT)).splitlines()
    for _ in range(_SAMPLE_GAMES):
        for scene in play_game(rules, Shoe(rules, (), generator), Player(), dealer):
            lines += voice.lines(rules, scene)
    return list(dict.fromkeys(lines))
