"""Questioning each Python entry in a process of its own, so that it can't stall or sway another.

This is no sandbox: an entry can do whatever its user can.
"""

import multiprocessing
import os
import pickle
import signal
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from multiprocessing.connection import Connection, wait
from typing import Any, NamedTuple

from sim import limits, strategies
from sim.errors import InputError
from sim.game.machine import Seat
from sim.game.rules import Rules
from sim.game.sights import is_offered
from sim.inputs.sampling import usable_cores
from sim.model.tabulate import tabulate
from sim.policy.asking import Answer, Situation
from sim.policy.descriptions import described
from sim.policy.strategy import OPTIMAL, Matchup, Strategy, stand_at, usual_threshold, why_unplayable


class Transcript(NamedTuple):
    """All that an entry said."""

    looks_at: tuple[str, ...]
    needs_dealers_cards: bool
    description: str
    answers: dict[tuple[tuple[str, ...], Situation], Answer]  # by the names that it was given, too


def answers_in(strategy: Strategy, seat: Seat, rules: Rules) -> dict[Situation, Answer]:
    """To whatever any opponent can lead to. A failure among them is raised."""
    list(strategy.notes_on(rules) if strategy.notes_on else ())
    dealer = strategy if seat == "dealer" else stand_at(usual_threshold(rules))
    table = tabulate(
        Matchup(replace(rules, penetration=0), strategy if seat == "player" else OPTIMAL, dealer)
    )
    table.raise_any_fault()
    return table.answers[seat]


def vetted(
    sources: Sequence[str], seat: Seat, games: Sequence[Rules]
) -> Iterator[tuple[str, Transcript | str]]:
    """Each entry with its transcript or the cause of its failure, as it finishes."""
    # A fresh interpreter has no threads and no script of the user's, so it can start the others cheaply.
    command = [sys.executable, "-P", "-c", f"from {__name__} import _marshal; _marshal()"]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as marshal:
        assert marshal.stdin and marshal.stdout
        try:
            pickle.dump((sources, seat, games, limits.ENTRY_SECONDS * len(games)), marshal.stdin)
            marshal.stdin.close()
            for _ in sources:
                yield pickle.load(marshal.stdout)
        finally:
            marshal.terminate()


def _marshal() -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    sources, seat, games, seconds = pickle.load(sys.stdin.buffer)
    results = os.fdopen(os.dup(1), "wb", buffering=0)
    os.dup2(2, 1)  # so that whatever an entry prints goes nowhere
    context: Any = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    waiting, running = list(reversed(sources)), dict[Any, tuple[str, Any, float]]()
    try:
        while waiting or running:
            while waiting and len(running) < usable_cores():
                source, (ours, theirs) = waiting.pop(), context.Pipe(duplex=False)
                child = context.Process(target=_question, args=(source, seat, games, theirs))
                child.start()
                theirs.close()
                running[ours] = source, child, time.monotonic() + seconds
            ready = wait(running, timeout=0.1)
            for pipe, (source, child, deadline) in list(running.items()):
                if pipe in ready or time.monotonic() > deadline:
                    late = (
                        f"{source} took more than the limit of {seconds:g} seconds; look for an endless loop."
                    )
                    results.write(pickle.dumps((source, _received(pipe, source) if pipe in ready else late)))
                    child.kill()
                    child.join()
                    del running[pipe]
    finally:
        for _, child, _ in running.values():
            child.kill()


def _received(pipe: Connection, source: str) -> object:
    try:
        return pipe.recv()
    except (EOFError, OSError):
        return f"{source} ended its process; have it return a move instead."


def _question(source: str, seat: Seat, games: Sequence[Rules], pipe: Connection) -> None:
    try:
        strategy = replace(strategies.load(source, seat), seconds=None)
        answers: dict[tuple[tuple[str, ...], Situation], Answer] = {}
        for rules in (each for each in games if not why_unplayable(each, strategy)):
            names = tuple(name for name in strategy.looks_at if is_offered(rules, name))
            answers |= {(names, key): answer for key, answer in answers_in(strategy, seat, rules).items()}
        pipe.send(Transcript(strategy.looks_at, strategy.needs_dealers_cards, described(strategy), answers))
    except InputError as error:
        pipe.send(str(error))
