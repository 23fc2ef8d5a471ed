"""Auditing a class: building each program, sharing the cores among their games, and marking them."""

import random
import tempfile
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from sim import limits, strategies
from sim.analyses.gradebook import Mark, ranked
from sim.auditing import marking
from sim.auditing.assignments import Assignment, assignment_for
from sim.auditing.fairness import opens_alike
from sim.auditing.playing import play, style_for
from sim.auditing.processes import Host
from sim.auditing.programs import Java, Plan, Program, built, find_java, plan_for
from sim.auditing.submissions import Submission
from sim.errors import InputError
from sim.feedback import log, progress, tracked
from sim.inputs.numbers import Amount, read_count
from sim.inputs.sampling import read_sampling
from sim.planning.request import Request
from sim.policy.strategy import Matchup, Strategy, stand_at

USUAL_GAMES = 300
_MORE_GAMES, _MOST_GAMES = 100, 1_500  # at a time and in all, for a program that needs more
_TRIES = 5  # games in which a program may fail to deal before it is given up
_THREADS_FOR_A_CORE, _MOST_THREADS = 8, 64  # a program that sleeps needs a thread, but no core
_NO_JAVA = "There is no javac to compile Java with; install a JDK, and put its bin folder on the PATH."

Job = Callable[[], None]


@dataclass
class _Student:
    mark: Mark
    plan: Plan | None = None
    program: Program | None = None  # None once there is nothing more to play
    games: dict[int, marking.Game] = field(default_factory=dict)
    prompts: set[str] = field(default_factory=set)

    @property
    def played(self) -> list[marking.Game]:
        return [self.games[number] for number in sorted(self.games)]

    def fail(self, error: InputError | OSError) -> None:
        cause = str(error) if isinstance(error, InputError) else f"It could not be started: {error}."
        self.mark, self.program = self.mark._replace(error=cause), None


def audit(
    submissions: Sequence[Submission],
    command: str | None,
    request: Request,
    games: Amount | None = None,
    seed: int | str | None = None,
    threads: int | str | None = None,
) -> list[Mark]:
    """A mark for each student, in the order of the submissions."""
    to_play = (
        USUAL_GAMES if games is None else read_count(games, "number of games", most=limits.AUDITED_GAMES)
    )
    sampling, matchup = read_sampling(seed=seed, threads=threads), request.single()
    assignment = assignment_for(matchup.rules, matchup.dealer, request.dealer is not None)
    students = [_planned(each, command, assignment, matchup) for each in submissions]
    # A file that others import, as a class's shared cards.py, is no student's.
    shared = {source.path for each in students if each.plan for source in each.plan.sources[1:]}
    students = [
        each for each, (_, path) in zip(students, submissions, strict=True) if path not in shared
    ] or students
    java = _java_for([each.plan for each in students if each.plan])
    if students[1:]:
        log.warning("The students' programs run with your permissions, and not in a sandbox.")

    with _hosting(sampling.threads) as host:
        runner = _Runner(assignment, host, java, sampling.seed, sampling.threads)
        runner.run("Building", [partial(runner.begin, each, to_play) for each in students], len(students))
        runner.play_up_to(to_play, students, "Playing")
        runner.try_later(students)
        while (
            games is None
            and to_play < _MOST_GAMES
            and (in_doubt := _needing_more_games(assignment, students))
        ):
            runner.play_up_to(to_play := to_play + _MORE_GAMES, in_doubt, "Playing on")
    return ranked([_marked(assignment, matchup, each) for each in tracked("Marking", students)])


def _planned(
    submission: Submission, command: str | None, assignment: Assignment, matchup: Matchup
) -> _Student:
    student = _Student(Mark(submission.name, matchup))
    try:
        student.plan = plan_for(submission, command, assignment.main_file)
        student.mark = student.mark._replace(program=student.plan.label)
    except (InputError, OSError) as error:
        student.fail(error)
    return student


def _java_for(plans: Sequence[Plan]) -> Java | None:
    if not any(each.is_java for each in plans):
        return None
    if not (java := find_java()):
        if all(each.is_java for each in plans):
            raise InputError(_NO_JAVA)
        log.warning(_NO_JAVA)
    return java


@contextmanager
def _hosting(cores: int) -> Iterator[Host]:
    with tempfile.TemporaryDirectory(prefix="sim-audit-", ignore_cleanup_errors=True) as scratch:
        host = Host(Path(scratch), cores)
        try:
            yield host
        finally:
            host.end_strays()


@dataclass(frozen=True)
class _Runner:
    """Plays games on threads, which spend nearly all their time waiting for the programs."""

    assignment: Assignment
    host: Host
    java: Java | None
    seed: int
    cores: int

    def begin(self, student: _Student, games: int) -> None:
        """Build the program, and play one game at a time until it deals, so that it can hang only once."""
        if not student.plan:
            return
        try:
            student.program = built(student.plan, self.host, self.java)
        except (InputError, OSError) as error:
            student.fail(error)
        for number in range(min(games, _TRIES)):
            self._play(student, number)
            if any(game.has_begun for game in student.played):
                return
        student.program = None

    def play_up_to(self, games: int, students: Sequence[_Student], task: str) -> None:
        """The programs take turns, so that those that pause leave the cores to the others."""
        playing = [(each, len(each.games)) for each in students if each.program]
        jobs = (
            partial(self._play, student, number)
            for number in range(games)
            for student, played in playing
            if number >= played
        )
        self.run(task, jobs, sum(games - played for _, played in playing))

    def try_later(self, students: Sequence[_Student]) -> None:
        """If all a program's games opened alike, play two more a second apart. Its seed may be the time."""
        rules = self.assignment.rules
        if alike := [
            each for each in students if opens_alike(rules, [game.replay.dealt for game in each.played])
        ]:
            for _ in range(2):
                time.sleep(1)
                self.run(
                    "Playing on", [partial(self._play, each, len(each.games)) for each in alike], len(alike)
                )

    def run(self, task: str, jobs: Iterable[Job], total: int) -> None:
        queue, lock, done = iter(jobs), threading.Lock(), 0

        def work() -> None:
            nonlocal done
            while not self.host.cancelled.is_set():
                with lock:
                    job = next(queue, None)
                if not job:
                    return
                job()
                done += 1

        threads = max(self.cores, min(_THREADS_FOR_A_CORE * self.cores, _MOST_THREADS))
        with ThreadPoolExecutor(threads) as pool:
            try:
                working = {pool.submit(work) for _ in range(min(threads, total))}
                while working:
                    finished, working = wait(working, 0.1, FIRST_EXCEPTION)
                    for each in finished:
                        each.result()
                    progress(task, done / total if working else 1)
            except BaseException:
                self.host.cancelled.set()
                raise

    def _play(self, student: _Student, number: int) -> None:
        if not student.program:
            return
        style = style_for(self.assignment, random.Random(f"{self.seed} {number}"))
        with self.host.core() as give_up_core:
            if not (program := student.program):  # it was stopped meanwhile
                return
            try:
                with (
                    program.folder() as folder,
                    self.host.running(program.command, folder, give_up_core) as running,
                ):
                    transcript = play(self.assignment, running, style, student.prompts)
            except OSError as error:
                student.fail(error)
                return
            if transcript.stuck:
                student.program = None
        student.games[number] = marking.game_from(self.assignment, transcript)


def _needing_more_games(assignment: Assignment, students: Sequence[_Student]) -> list[_Student]:
    for each in students:
        if each.program and not marking.needs_more_games(assignment, each.played):
            each.program = None
    return [each for each in students if each.program]


def _marked(assignment: Assignment, matchup: Matchup, student: _Student) -> Mark:
    from sim.analyses.recognition import recognised  # it brings the solver, which is slow to load

    if student.mark.error:
        return student.mark
    mark = marking.mark(assignment, student.mark, student.played)
    decisions = marking.dealers_decisions(student.played) if mark.games else []
    return mark._replace(dealer=recognised(matchup, decisions, known_dealers(matchup)))


def known_dealers(matchup: Matchup) -> list[Strategy]:
    """The dealers that a program's may be recognised as. If several fit equally well, the first is named."""
    rules = matchup.rules
    thresholds = range(rules.opening_cards * rules.cards[0], rules.target + 2)
    *named, optimal = strategies.dealer_policies(rules)
    return [matchup.dealer, *named, *map(stand_at, thresholds), optimal]
