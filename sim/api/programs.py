"""The function that runs students' programs."""

import os
from collections.abc import Sequence
from pathlib import Path

from pandas import DataFrame

from sim.api.frames import frame_of, with_progress_bar
from sim.inputs.guard import guarding_inputs
from sim.inputs.numbers import Amount
from sim.inputs.sweeps import Settings
from sim.planning.arguments import as_list, check_command, check_path, check_sources
from sim.planning.request import Request, SomeRules, SomeStrategies

Place = str | os.PathLike[str]


@with_progress_bar
def audit(
    programs: Place | Sequence[Place] | None = None,
    rules: SomeRules = None,
    *,
    command: str | None = None,
    games: Amount | None = None,
    feedback: Place | None = None,
    strategy: SomeStrategies = None,
    dealer: SomeStrategies = None,
    set: Settings | None = None,
    seed: int | None = None,
    threads: int | None = None,
) -> DataFrame:
    """Each student's faults and dealer, from playing their program. It runs their code, with no sandbox."""
    from sim.auditing import auditor
    from sim.auditing.submissions import submissions_in
    from sim.reports.feedback import check_feedback, save_feedback

    check_sources("programs", programs)
    check_command(command)
    with guarding_inputs():
        submissions = submissions_in([os.fspath(each) for each in as_list(programs)], command)
        if feedback is not None:
            check_path("feedback", feedback)
            check_feedback(Path(feedback), [each.name for each in submissions])
        marks = auditor.audit(
            submissions, command, Request(strategy, rules, dealer, set), games, seed, threads
        )
        if feedback is not None:
            save_feedback(Path(feedback), marks)
    return frame_of(marks)
