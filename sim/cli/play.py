"""`sim play`."""

import random
import sys
from collections import Counter
from collections.abc import Callable
from contextlib import redirect_stdout, suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

from typer import Option

from sim.cli import options as opt
from sim.cli.streams import emit, working
from sim.errors import InputError
from sim.game.machine import Hand, deck_surely_lasts
from sim.game.rules import Rules
from sim.inputs.cards import dealable
from sim.inputs.numbers import read_count
from sim.inputs.sampling import read_seed
from sim.planning.request import Request
from sim.play.coach import Coach
from sim.play.scenes import Scene, Shoe, play_hand
from sim.play.voices import Voice, voice_for
from sim.policy.asking import Asker
from sim.policy.strategy import Matchup

if TYPE_CHECKING:
    from sim.analyses.hand import Adviser
    from sim.play.window import Window


def play(
    rules: opt.Rules = None,
    settings: opt.Settings = None,
    dealer: opt.Dealers = None,
    seed: opt.Seed = None,
    cards: Annotated[
        str,
        Option(metavar="8,1,4,4,8", help="Stack the deck: your opening cards, the dealer's, then each draw."),
    ] = "",
    hint: Annotated[
        bool, Option("--hint", help="Show the exact chances, and what your choices cost.")
    ] = False,
    hands: Annotated[str | None, Option(metavar="N", help="Play several hands, and keep the score.")] = None,
    gui: Annotated[bool, Option("--gui", help="Open a table window.")] = False,
) -> None:
    """Play a hand yourself."""
    rounds = 1 if hands is None else read_count(hands, "number of hands")
    generator = random.Random(None if seed is None else read_seed(seed))
    with working():
        matchup = Request("optimal", rules, dealer, settings).single()
        shoe = Shoe(matchup.rules, dealable(matchup.rules, cards, decks=rounds), generator)
        adviser = _adviser_if_needed(matchup, hint)
    voice = voice_for(matchup.rules)
    session = Session(
        shoe,
        voice,
        adviser.dealer_hits if adviser and matchup.dealer.decide is None else _policy(matchup, generator),
        Coach(adviser) if adviser and hint else None,
        _window(matchup.rules, voice) if gui else None,
    )
    with suppress(EOFError):
        session.play(rounds, keeps_score=hands is not None)


@dataclass(frozen=True)
class Session:
    shoe: Shoe
    voice: Voice
    dealer_hits: Callable[[Hand, Hand], bool]
    coach: Coach | None
    window: "Window | None"

    def play(self, hands: int, keeps_score: bool) -> None:
        payoffs: Counter[float] = Counter()
        for hand in range(hands):
            if hand:
                _say("")
            for scene in play_hand(self.shoe, self._player_hits, self.dealer_hits):
                if self.window:
                    self.window.show(scene)
                _say(*self.voice.lines(self.shoe.rules, scene))
            payoffs[scene.payoff] += 1
            if self.coach:
                _say(*self.coach.review())
            if keeps_score:
                _say(_score(payoffs))
            if self.window:
                self.window.linger()
                if self.window.closed:
                    return

    def _player_hits(self, scene: Scene) -> bool:
        if self.coach:
            _say(self.coach.hint(scene))
        hit = None
        while hit is None:
            _say(self.voice.question)
            answer = self.window.read_line() if self.window else sys.stdin.readline()
            if not answer:
                raise EOFError
            hit = self.voice.answers.get(answer.strip().lower())
        if self.coach:
            self.coach.watch(scene, hit)
        return hit


def _adviser_if_needed(matchup: Matchup, hint: bool) -> "Adviser | None":
    """The solver is slow to load, so it is called only to advise, to deal, or to vet the game."""
    dealer = matchup.dealer
    if hint or dealer.decide is None or not (dealer.built_in and deck_surely_lasts(matchup.rules)):
        from sim.analyses.hand import Adviser

        return Adviser(matchup)
    return None


def _policy(matchup: Matchup, generator: random.Random) -> Callable[[Hand, Hand], bool]:
    asker = Asker(matchup.rules, "dealer", matchup.dealer)

    def hits(player: Hand, dealer: Hand) -> bool:
        with redirect_stdout(sys.stderr):
            answer = asker.ask(dealer, player)
        if isinstance(answer, InputError):
            raise answer
        return generator.random() < answer

    return hits


def _window(rules: Rules, voice: Voice) -> "Window":
    try:
        from sim.play.window import Window
    except ImportError:
        raise InputError(
            "This Python lacks Tkinter, which the window needs; install it, or play without --gui."
        ) from None
    return Window(rules, voice)


def _score(payoffs: Counter[float]) -> str:
    won = sum(hands for payoff, hands in payoffs.items() if payoff > 0)
    net = sum(payoff * hands for payoff, hands in payoffs.items())
    return f"Score: {won} won, {payoffs[0]} tied, {payoffs[-1]} lost; net {net:+zg}."


def _say(*lines: str) -> None:
    if not emit("".join(f"{line}\n" for line in lines)):
        raise EOFError
