"""`sim play`: setting up the shoe, the dealer and any coach or window for a person to play."""

import random
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated

from typer import Option

from sim.cli import options as opt
from sim.cli.streams import emit, working
from sim.errors import InputError
from sim.game.rules import Rules
from sim.inputs.cards import read_dealable_cards
from sim.inputs.numbers import read_count
from sim.inputs.sampling import read_seed
from sim.planning.request import Request
from sim.play.count_keeper import CountKeeper
from sim.play.dealers import check_playable, dealer_for
from sim.play.session import Session
from sim.play.shoe import Shoe
from sim.play.voices import Voice, voice_for
from sim.policy.counting import from_fresh_shoe

if TYPE_CHECKING:
    from sim.play.window import Window


def play(
    rules: opt.Rules = None,
    settings: opt.Settings = None,
    dealer: opt.Dealers = None,
    count: opt.Counts = None,
    seed: opt.Seed = None,
    cards: Annotated[
        str,
        Option(
            metavar="8,1,4,4,8",
            help="Deal these cards first: your opening cards, the dealer's, then each draw.",
        ),
    ] = "",
    hint: Annotated[
        bool, Option("--hint", help="Show what each move is worth, and what your choices cost.")
    ] = False,
    hands: Annotated[str | None, Option(metavar="N", help="Play several hands, and keep the score.")] = None,
    gui: Annotated[bool, Option("--gui", help="Open a table window.")] = False,
) -> None:
    """Play a hand yourself."""
    rounds = 1 if hands is None else read_count(hands, "number of hands")
    generator = random.Random(None if seed is None else read_seed(seed))
    with working():
        matchup = Request("optimal", rules, dealer, settings, count=count).single()
        decks = rounds * (2 if matchup.rules.penetration else 1)  # a shoe may run dry
        shoe = Shoe(matchup.rules, read_dealable_cards(matchup.rules, cards, decks), generator)
        check_playable(fresh := from_fresh_shoe(matchup))
    voice, coach = voice_for(matchup.rules), None
    if hint:
        from sim.play.coach import Coach  # it brings the solver, which is slow to load

        coach = Coach(fresh)
    session = Session(
        matchup.rules,
        shoe,
        dealer_for(fresh, generator),
        voice,
        _say,
        coach,
        _window(matchup.rules, voice) if gui else None,
        CountKeeper(matchup, matchup.card_count, shoe) if matchup.card_count else None,
    )
    with suppress(EOFError):
        session.play(rounds, keeps_score=hands is not None)


def _window(rules: Rules, voice: Voice) -> "Window":
    try:
        from sim.play.window import Window
    except ImportError:
        raise InputError(
            "This Python lacks Tkinter, which the window needs; install it, or play without --gui."
        ) from None
    return Window(rules, voice)


def _say(lines: list[str]) -> None:
    if not emit("".join(f"{line}\n" for line in lines)):
        raise EOFError
