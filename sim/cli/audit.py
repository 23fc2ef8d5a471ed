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
            metavar="LINE",
            help="The shell command that starts a program in another language. It is run in a copy of each "
            "student's subfolder, or here if no folder is given.",
        ),
    ] = None,
    games: Annotated[
        str | None,
        Option(metavar="N", help="Games to play against each program. Default: 300, and more if in doubt."),
    ] = None,
    feedback: Annotated[
        Path | None, Option(metavar="FOLDER", help="Write each student's feedback there, as a text file.")
    ] = None,
    settings: Annotated[
        list[str] | None,
        Option(
            "--set",
            metavar="KEY=VALUE",
            help="Require equal totals to be a tie (ties=push) or the dealer's win (ties=dealer). "
            "By default the exercise allows either.",
        ),
    ] = None,
    strategy: Annotated[
        list[str] | None,
        Option(metavar="S", help="The player's strategy for ranking the dealers. Default: stand-at-17."),
    ] = None,
    dealer: Annotated[
        list[str] | None,
        Option(
            metavar="S",
            help="The strategy that every dealer must follow. Default: chase in lab, any in exercise.",
        ),
    ] = None,
    seed: Annotated[
        str | None,
        Option(metavar="N", help="Repeat the audit's choices. The programs still deal their own cards."),
    ] = None,
    threads: opt.Threads = None,
    form: opt.Format = None,
    out: opt.Out = None,
    plot: opt.Plot = None,
) -> None:
    """Mark students' programs by playing against them.

    The programs run with your permissions, and not in a sandbox. The exit status is 1 if any has a fault
    or can't be audited.
    """
    from sim.auditing import auditor
    from sim.auditing.submissions import submissions_in
    from sim.reports.feedback import check_feedback, save_feedback
    from sim.reports.sheets.audit import blocks, summary

    output, submissions = Output(form, out, plot), submissions_in(programs or [], command)
    if feedback:
        check_feedback(feedback, [each.name for each in submissions])
    with working():
        request = Request(strategy, rules, dealer, settings)
        marks = auditor.audit(submissions, command, request, games, seed, threads)
    output.show_results(marks, blocks(marks, with_feedback=not feedback))
    if out:  # the gradebook isn't on the screen
        remark(summary(marks))
    if feedback:
        save_feedback(feedback, marks)
        remark(f"Wrote each student's feedback in {feedback}.")
    output.draw(marks)
    if any(each.verdict != "passes" for each in marks):
        raise Exit(NOT_ALL_PASS)
