"""The inside of a Python entry's own process: loading it, calling it, and stopping it if it takes too long.

Requests and replies are pickled. Replies are plain data, since unpickling one of the entry's own objects
would run its code in sim's process.
"""

import faulthandler
import os
import pickle
import signal
import sys
import threading
import time
from collections import defaultdict
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple, NoReturn

from sim import strategies
from sim.errors import InputError
from sim.game.machine import Seat
from sim.game.rules import Rules
from sim.inputs.guard import guarding_inputs
from sim.policy.answers import as_plain_data
from sim.policy.asking import Asker
from sim.policy.descriptions import described
from sim.policy.generators import generators_of, seed_generators
from sim.policy.purity import changed_its_move, draws_random_numbers, drew_once
from sim.policy.tracebacks import DescribedError, error_and_line

if TYPE_CHECKING:
    from sim.dealing.live import LiveGame

Names = tuple[str, ...]  # of the sights that an entry is given
Question = tuple[object, ...]  # their values
Answers = defaultdict[Names, dict[Question, object]]  # what it returned or raised


class EntryInfo(NamedTuple):
    """What is known of an entry once it is loaded."""

    looks_at: tuple[str, ...]
    needs_dealers_cards: bool
    description: str
    drew_as_it_loaded: bool


class FileRead(NamedTuple):
    name: str


class Stopped(NamedTuple):
    cause: str


class _Stopwatch:
    """Adds up the time spent in the entry's code, and nothing else."""

    def __init__(self) -> None:
        self.computing = self.elapsed = 0.0
        self._began: tuple[float, float] | None = None

    def timed(self, call: Callable[..., Any], /, *arguments: object, **keywords: object) -> Any:
        self._began = time.process_time(), time.monotonic()
        try:
            return call(*arguments, **keywords)
        finally:
            self._began, (self.computing, self.elapsed) = None, self.read()

    def read(self) -> tuple[float, float]:
        """Seconds on the processor, and on the clock."""
        computing, elapsed, began = self.computing, self.elapsed, self._began
        if began is None:
            return computing, elapsed
        return computing + time.process_time() - began[0], elapsed + time.monotonic() - began[1]


class _LoadedEntry:
    """Each public method is a request that sim can make."""

    def __init__(self) -> None:
        self.stopwatch = _Stopwatch()
        self._unchecked: Answers = defaultdict(dict)

    def load(self, source: str, seat: Seat) -> EntryInfo:
        self._strategy = strategy = self.stopwatch.timed(strategies.load, source, seat, is_timed=False)
        self._first_states = {read: read() for read in generators_of(strategy.decide)[0]}
        return EntryInfo(
            strategy.looks_at, strategy.needs_dealers_cards, described(strategy), strategy.drew_as_it_loaded
        )

    def notes_on(self, rules: Rules) -> list[str]:
        return list(self._strategy.notes_on(rules)) if self._strategy.notes_on else []

    def decide(self, names: Names, questions: list[Question]) -> list[object]:
        answers: list[object] = self.stopwatch.timed(list, (self._answer(names, each) for each in questions))
        self._unchecked[names].update(zip(questions, answers, strict=True))
        return answers

    def flips_coins(self) -> bool:
        """This ends a game, so the time starts again."""
        asked = [
            (names, question)
            for names, answers in self._unchecked.items()
            for question, answer in answers.items()
            if not isinstance(answer, Exception)
        ]
        flips = bool(asked) and draws_random_numbers(self._strategy.decide, asked, self._ask_again)
        if asked and not flips and any(read() != state for read, state in self._first_states.items()):
            raise drew_once(self._strategy.name)
        self.stopwatch, self._unchecked, self._first_states = _Stopwatch(), defaultdict(dict), {}
        return flips

    def seed(self, seed: str) -> None:
        """This begins some live games, so the time starts again."""
        self.stopwatch, self._first_states = _Stopwatch(), {}
        seed_generators(seed)

    def take_game(self, game: "LiveGame") -> None:
        self._game = game

    def deal(self, seed: str, games: int) -> object:
        from sim.dealing.live import deal_live

        self.seed(seed)
        askers = {seat: Asker(self._game.rules, seat, self._strategy) for seat in self._game.seats}
        return self.stopwatch.timed(deal_live, self._game, askers, seed, games)

    def _ask_again(self, asked: tuple[Names, Question]) -> None:
        names, question = asked
        if self.stopwatch.timed(self._answer, names, question) != self._unchecked[names][question]:
            hand = ", ".join(f"{name}={value}" for name, value in zip(names, question, strict=True))
            raise changed_its_move(self._strategy.name, f" on the hand {hand}")

    def _answer(self, names: Names, question: Question) -> object:
        """What the entry returns, or else the error that it raises."""
        assert self._strategy.decide
        try:
            return as_plain_data(self._strategy.decide(**dict(zip(names, question, strict=True))))
        except InputError as error:
            return InputError(str(error))
        except (Exception, SystemExit) as error:
            return DescribedError(error_and_line(error))


def serve(reading: int, writing: int, most_computing: float, most_elapsed: float) -> NoReturn:
    """Reply to each request on one file descriptor through the other, until sim closes them."""
    try:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        requests, replies = os.fdopen(os.dup(reading), "rb"), os.fdopen(os.dup(writing), "wb")
        entry = _LoadedEntry()
        _detach_from_the_terminal()

        def send(reply: object) -> None:
            replies.write(pickle.dumps(reply))
            replies.flush()

        threading.Thread(target=_watch, args=(entry, send, most_computing, most_elapsed), daemon=True).start()
        with guarding_inputs(all_threads=True, on_read=lambda name: send(FileRead(name))):
            while True:
                method, arguments = pickle.load(requests)
                try:
                    send(getattr(entry, method)(*arguments))
                except InputError as error:
                    send(InputError(str(error)))
    finally:
        os._exit(0)


def _detach_from_the_terminal() -> None:
    """What an entry prints goes nowhere, and `input()` fails at once."""
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in 0, 1, 2:
        os.dup2(nowhere, descriptor)
    sys.stdin = os.fdopen(nowhere, closefd=False)
    sys.stdout = sys.stderr = os.fdopen(nowhere, "w", encoding="utf-8", errors="replace", closefd=False)


def _watch(
    entry: _LoadedEntry, send: Callable[[object], None], most_computing: float, most_elapsed: float
) -> None:
    """End the process once the entry is past its limit of processor time, or the looser one on the clock."""
    computing = elapsed = 0.0
    try:
        while computing < most_computing and elapsed < most_elapsed:
            # An entry that keeps the GIL, as 9**9**9 does, holds this thread up. This timer needs no GIL.
            faulthandler.dump_traceback_later(most_elapsed, exit=True)
            time.sleep(0.05)
            computing, elapsed = entry.stopwatch.read()
        if computing >= most_computing:
            cause = f"took more than the limit of {most_computing:g} seconds; look for an endless loop"
        else:
            cause = f"waited past the limit of {most_elapsed:g} seconds; remove any sleep or wait for input"
        send(Stopped(cause))
    finally:
        os._exit(0)
