"""`sim audit`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from sim.cli import options as opt
from sim.cli.output import Output
from sim.cli.streams import remark, working
from sim.planning.request import Request

NOT_ALL_PASS = 1


def audit(
    programs: Annotated[
        list[str] | None,
        Argument(
            metavar="PROGRAM...",
            help="A .java or .py file, or a folder in which each such file or subfolder is one student's.",
            show_default=False,
        ),
    ] = None,
    rules: Annotated[
        list[str] | None, Option(metavar="lab|exercise", help="The assignment. Default: lab.")
    ] = None,
    command: Annotated[
        str | None,
        Option(
            metavar="LINE", help="Run this instead: in a copy of each subfolder, or with no folder, here."
        ),
    ] = None,
    games: Annotated[
        str | None,
        Option(metavar="N", help="For each program. Default: 300, and more where those leave a doubt."),
    ] = None,
    feedback: Annotated[
        Path | None, Option(metavar="FOLDER", help="Write a text file for each student there.")
    ] = None,
    settings: Annotated[
        list[str] | None,
        Option("--set", metavar="KEY=VALUE", help="Demand one reading of ties: ties=push or ties=dealer."),
    ] = None,
    strategy: Annotated[
        list[str] | None,
        Option(metavar="S", help="The player that each dealer's edge is against. Default: stand-at-17."),
    ] = None,
    dealer: Annotated[
        list[str] | None,
        Option(
            metavar="S", help="The dealer that programs must have. Default: chase in lab, any in exercise."
        ),
    ] = None,
    seed: Annotated[
        str | None,
        Option(metavar="N", help="Repeat the player's ways of playing. Programs deal their own cards."),
    ] = None,
    threads: opt.Threads = None,
    form: opt.Format = None,
    out: opt.Out = None,
    plot: opt.Plot = None,
) -> None:
    """Mark students' programs by playing against them.

    Each program is run as code, as you, and this is no sandbox. The exit status is 1 if any has a fault or
    can't be audited.
    """
    from sim.auditing import auditor
    from sim.auditing.submissions import submissions_in
    from sim.reports.feedback import check_feedback, save_feedback
    from sim.reports.sheets.audit import blocks

    output, submissions = Output(form, out, plot), submissions_in(programs or [], command)
    if feedback:
        check_feedback(feedback, [each.name for each in submissions])
    with working():
        request = Request(strategy, rules, dealer, settings)
        marks = auditor.audit(submissions, command, request, games, seed, threads)
    output.show_results(marks, blocks(marks, with_feedback=not feedback))
    if feedback:
        save_feedback(feedback, marks)
        remark(f"Wrote each student's feedback in {feedback}.")
    output.draw(marks)
    if any(each.verdict != "passes" for each in marks):
        raise Exit(NOT_ALL_PASS)
