"""Choosing what goes into a report: its games, what it leaves out, and the command that repeats it."""

import os
from pathlib import Path

from sim import limits
from sim.errors import InputError, UnplayableError
from sim.game.keys import spelled
from sim.inputs.sampling import Sampling
from sim.planning.arguments import as_list
from sim.planning.counting import with_counts
from sim.planning.remarks import skipped, warn
from sim.planning.request import Request
from sim.planning.seating import COMPARED_PLAYERS, all_pairings, unplayable
from sim.policy.strategy import Matchup, why_unplayable

REPORTED_PLAYERS = (*COMPARED_PLAYERS, "never-bust", "random")


def report_on(request: Request, folder: Path, sampling: Sampling) -> Path:
    """Write the report that was asked for, and give the path of its page."""
    from sim.reports.page.writing import write_report

    games = _matchups_by_game(request)
    left_out = [*skipped(unplayable(request.lineup)), *_failures(request)]
    return write_report(folder, games, sampling, _options(request), left_out)


def _matchups_by_game(request: Request) -> list[list[Matchup]]:
    """For each game that the user's players can play, its matchups, the main one first."""
    lineup = request.lineup
    if len(lineup.games) > limits.PANELS:
        raise InputError(f"The report is past the limit of {limits.PANELS} games; narrow the sweep.")
    by_game = [
        # No one entry of a folder is what the report is about.
        sorted(matchups, key=lambda each: each.player.is_entry or each.dealer.is_entry)
        for matchups in all_pairings(lineup, REPORTED_PLAYERS, with_rivals=True)
        if not lineup.players or matchups[0].player in lineup.players
    ]
    if not by_game:
        raise UnplayableError(why_unplayable(*unplayable(lineup)[0]))
    warn(_failures(request))
    return [
        [*(with_counts([main], []) if main.rules.penetration else [main]), *rest] for main, *rest in by_game
    ]


def _options(request: Request) -> list[str]:
    """The command-line options that ask for the same. What only Python can give stands by its type."""
    words = []
    for option in "rules", "strategy", "dealer":
        for each in as_list(getattr(request, option)):
            is_text = isinstance(each, str | os.PathLike)
            words += [f"--{option}", os.fspath(each) if is_text else f"<{type(each).__name__}>"]
    for key, values in request.lineup.sweep.items():
        for value in values:
            words += ["--set", f"{key}={spelled(value)}"]
    return words


def _failures(request: Request) -> list[str]:
    return [f"Left out: {failure.error}" for failure in request.failures]
