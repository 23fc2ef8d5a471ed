"""Auditing the programs of students.py without starting a process, which takes a millisecond a game."""

import random
from functools import cache

import students

from sim.analyses.gradebook import Mark
from sim.auditing import marking
from sim.auditing.assignments import assignment_for
from sim.auditing.playing import play, style_for
from sim.planning.request import Request


class Generated:
    """Stands in for a running process."""

    def __init__(self, program, rng, switches):
        self.output, self.status = "", None
        self.game = program(self.say, rng, *switches)
        self.type(None)

    def say(self, text, end="\n"):
        self.output += text + end

    def type(self, answer):
        try:
            self.game.send(answer)
        except StopIteration:
            self.status = 0

    def wait(self, *_):
        return True

    def take_output(self):
        text, self.output = self.output, ""
        return text


@cache
def set_up(name, settings=None):
    matchup = Request(rules=name, settings=settings).single()
    return assignment_for(matchup.rules, matchup.dealer, False), matchup


def games_of(line, games, seed=0, settings=None):
    """`line` is an assignment and its switches, as in "lab skips_draw"."""
    name, *switches = line.split()
    assignment, rng = set_up(name, settings)[0], random.Random(seed)
    runs = (Generated(getattr(students, name), rng, switches) for _ in range(games))
    return [
        marking.game_from(assignment, play(assignment, run, style_for(assignment, rng), set()))
        for run in runs
    ]


def mark_of(line, games, seed=0, settings=None):
    assignment, matchup = set_up(line.split()[0], settings)
    return marking.mark(assignment, Mark(line, matchup), games_of(line, games, seed, settings))
