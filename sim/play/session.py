"""A person at the table: asking for each choice, and keeping the score."""

import sys
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from sim.game.moves import Move, Moves
from sim.game.rules import Rules
from sim.play.count_keeper import CountKeeper
from sim.play.driver import Dealer, play_game
from sim.play.reasons import why_not
from sim.play.scenes import Scene
from sim.play.shoe import Shoe
from sim.play.voices import INSURANCE_QUESTION, YES_OR_NO, Voice

if TYPE_CHECKING:
    from sim.play.coach import Coach
    from sim.play.window import Window


@dataclass(frozen=True)
class Session:
    """One person's games at the terminal or the window. It raises EOFError when they leave."""

    rules: Rules
    shoe: Shoe
    dealer: Dealer
    voice: Voice
    say: Callable[[list[str]], None]
    coach: "Coach | None"
    window: "Window | None"
    count_keeper: CountKeeper | None = None

    def play(self, games: int, keeps_score: bool) -> None:
        payoffs: Counter[float] = Counter()
        for game in range(games):
            if game:
                self.say([""])
            if self.shoe.begin_game() and self.rules.penetration:
                self.say(["The cut card is out, so the dealer shuffles."])
            if self.count_keeper:
                self.say(self.count_keeper.before_the_deal())
            for scene in play_game(self.rules, self.shoe, self, self.dealer):
                if self.window:
                    self.window.show(scene)
                self.say(self.voice.lines(self.rules, scene))
            payoffs[scene.payoff] += 1
            if self.coach:
                self._note(self.coach.review())
            if keeps_score:
                self._note([_score(payoffs)])
            if self.window:
                self.window.linger()
                if self.window.closed:
                    return

    def move(self, scene: Scene, allowed: Moves) -> Move:
        hint = self.coach and self.coach.on_moves(scene, self._remembered)
        count = self.count_keeper.on_moves(scene) if self.count_keeper else []
        self._note([*count, hint.words] if hint else count)
        question, buttons = self.voice.question(allowed), [str(move) for move in allowed]
        while (move := self.voice.answers.get(self._ask(question, buttons))) is None or move not in allowed:
            if move is not None:
                self.say([why_not(self.rules, scene.state, move)])
        if self.coach and hint:
            self.coach.record(hint, move)
        return move

    def insures(self, scene: Scene) -> bool:
        hint = self.coach and self.coach.on_insurance(scene, self._remembered)
        count = self.count_keeper.on_insurance(scene) if self.count_keeper else []
        self._note([*count, hint.words] if hint else count)
        if self.window:
            self.window.announce(INSURANCE_QUESTION)
        taken = None
        while taken is None:
            taken = YES_OR_NO.get(self._ask(INSURANCE_QUESTION, ["yes", "no"]))
        if self.coach and hint:
            self.coach.record(hint, taken)
        if self.window:
            self.window.show(scene)
        return taken

    @property
    def _remembered(self) -> list[int]:
        """The cards of earlier games that hints allow for: none, unless the player keeps a count."""
        return self.shoe.earlier if self.count_keeper else []

    def _ask(self, question: str, buttons: Sequence[str]) -> str:
        self.say([question])
        answer = self.window.read_line(buttons) if self.window else sys.stdin.readline()
        if not answer:
            raise EOFError
        return answer.strip().lower()

    def _note(self, lines: list[str]) -> None:
        self.say(lines)
        if self.window and lines:
            self.window.note(" ".join(line.strip() for line in lines))


def _score(payoffs: Counter[float]) -> str:
    won = sum(games for payoff, games in payoffs.items() if payoff > 0)
    lost = sum(games for payoff, games in payoffs.items() if payoff < 0)
    net = sum(payoff * games for payoff, games in payoffs.items())
    return f"Score: {won} won, {payoffs[0]} tied, {lost} lost; net {net:+zg}."
