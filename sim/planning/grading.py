"""Grading each player that a request names, or else each dealer, against perfect play."""

from collections.abc import Hashable
from dataclasses import replace

from sim.analyses.compare import opponent
from sim.analyses.grade import Grade, PerfectPlay, grade, grade_dealer
from sim.errors import InputError
from sim.feedback import tracked
from sim.game.machine import Seat
from sim.planning.request import ONE_GAME, Request
from sim.stats.results import Failure


def grades(request: Request, seat: Seat | None = None) -> tuple[list[Grade], list[Failure]]:
    """The grades, and the entries of a folder that couldn't be graded."""
    if seat not in (None, "player", "dealer"):
        raise InputError(f'The seat must be "player" or "dealer", not {seat!r:.40}.')
    seat = seat or ("dealer" if request.strategy is None else "player")
    if (request.strategy if seat == "player" else request.dealer) is None:
        raise InputError("There is nobody to grade; give a strategy, as in sim grade mine.py, or a --dealer.")
    request = replace(request, default_rules=ONE_GAME, tries_charts=False, solves=True)
    matchups = request.matchups()
    if len({(each.rules.label, opponent(each, seat)) for each in matchups}) > 1:
        raise InputError("Grading is about one game at a time; give one set of rules and one opponent.")
    graded, failures, solved_games = [], request.failures, dict[Hashable, PerfectPlay]()
    for matchup in tracked("Grading", matchups):
        try:
            graded.append(grade(matchup, solved_games) if seat == "player" else grade_dealer(matchup))
        except InputError as error:
            strategy = matchup.player if seat == "player" else matchup.dealer
            if not strategy.is_entry or (not graded and matchup is matchups[-1]):
                raise
            failures.append(
                Failure({"strategy" if seat == "player" else "dealer": strategy.name}, str(error))
            )
    return graded, failures
