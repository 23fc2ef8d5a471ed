"""`sim indices`: the index plays of a count, for any rules."""

from pathlib import Path
from typing import Annotated

from typer import Option

from sim.cli import options as opt
from sim.cli.output import Output
from sim.cli.streams import working
from sim.planning.request import Request


def indices(
    rules: Annotated[
        list[str] | None, Option(metavar="NAME|FILE", help="A preset or a TOML file. Default: casino.")
    ] = None,
    settings: opt.Settings = None,
    strategy: opt.Players = None,
    dealer: opt.Dealers = None,
    count: Annotated[
        list[str] | None,
        Option(
            metavar="NAME|FILE",
            help="The count whose tags to use, such as ko or mine.toml. Its own plays are replaced. "
            "Default: hi-lo for the casino's game, and best for others.",
            autocompletion=opt.count_names,
        ),
    ] = None,
    bet: Annotated[
        list[str] | None,
        Option(metavar="RAMP", help="Rank the plays for these bets, as 0:1,1:2,2:4, or flat."),
    ] = None,
    spread: Annotated[
        list[str] | None,
        Option(metavar="LOW-HIGH", help="Rank them for the best bets in this range. Default: 1-12."),
    ] = None,
    top: Annotated[
        str | None, Option(metavar="N", help="Keep the N that earn most. Insurance counts as one.")
    ] = None,
    form: opt.Format = None,
    out: Annotated[
        Path | None, Option(metavar="PATH", help="Write the result here, or to a .toml as a count file.")
    ] = None,
    plot: opt.Plot = None,
) -> None:
    """Find the counts at which to change your play.

    An index play is a move that depends on the count, such as standing on 16 against a ten from a count of 0.
    They are worked out for your rules and tags, and ranked by what each earns.
    """
    is_count_file = out is not None and out.suffix.lower() == ".toml"
    output, saving = Output(form, None if is_count_file else out, plot), Output(None, out)
    request = Request(strategy, rules, dealer, settings, count=count, always_counts=True, tags_only=True)
    from sim.planning.indexing import as_count_file, indices_asked_for
    from sim.reports.sheets.indices import blocks

    with working():
        found = indices_asked_for(request, bet, spread, top)
    if is_count_file:
        saving.write(as_count_file(found))
    output.show(found.rows(), blocks(found))
    output.draw([found])
