"""`sim chart`: a strategy's chart, the value of every cell, or the value of each move on one hand."""

from dataclasses import replace
from typing import Annotated

from typer import Option

from sim.cli import options as opt
from sim.cli.output import Output
from sim.cli.streams import remark, working
from sim.errors import InputError
from sim.planning.request import Request, chart_request


def chart(
    rules: opt.Rules = None,
    settings: opt.Settings = None,
    strategy: opt.Players = None,
    dealer: opt.Dealers = None,
    count: Annotated[
        list[str] | None,
        Option(
            metavar="NAME|FILE",
            help="Print a card for the table: how to keep this count, and the moves that change with it. "
            "The rules are then casino by default.",
            autocompletion=opt.count_names,
        ),
    ] = None,
    seen: opt.Seen = None,
    hand: Annotated[
        str | None, Option(metavar="4,5,7", help="Show what each move is worth with these cards.")
    ] = None,
    upcard: Annotated[
        str | None,
        Option(metavar="CARD", help="The dealer's face-up card, for --hand; or both, where both are shown."),
    ] = None,
    values: Annotated[
        bool,
        Option(
            "--values",
            help="Show what each move is worth for every hand. --out q.npy saves that as a Q-table.",
        ),
    ] = False,
    form: opt.Format = None,
    out: opt.Out = None,
    plot: opt.Plot = None,
) -> None:
    """Show a strategy as a chart, or what each move is worth on a hand.

    --strategy optimal shows the best play. A chart saved with --out mine.csv can be edited, and given
    back as --strategy mine.csv.

    With --hand or --values, the moves after the first follow --strategy, which is then optimal by default.
    Don't repeat the cards of --hand and --upcard in --seen: they are taken out of the shoe already.
    """
    if count and (values or hand is not None or upcard is not None):
        raise InputError(
            "--count prints a whole card, with no values; for a move's worth part-way through a shoe, "
            "give --seen in its place."
        )
    request = chart_request(
        Request(strategy, rules, dealer, settings, count=count or None, seen=seen or None)
    )
    is_array = values and out and out.suffix.lower() == ".npy"
    if is_array and form:
        raise InputError(f"{out} is an array, which has no format; leave out --format.")
    output = Output(form, out, plot, binary=".npy" if values else "")
    if count:
        _show_card(request, output)
    elif values:
        if hand is not None or upcard is not None:
            raise InputError("--values is for every hand; leave out --hand and --upcard, or else --values.")
        _show_values(replace(request, default_player="optimal"), output, bool(is_array))
    elif hand is not None:
        _value_hand(replace(request, default_player="optimal"), hand, upcard, output)
    elif upcard is None:
        _show_grid(request, output)
    else:
        raise InputError("An upcard is given without a hand; add the player's cards, as in --hand 4,5,7.")


def _show_grid(request: Request, output: Output) -> None:
    from sim.analyses.chart import chart_of
    from sim.reports.sheets.chart import blocks, edges_in_words, varying_cells
    from sim.reports.sheets.seen import footer

    with working():
        grid = chart_of(request.single())
    rows = [*grid.chart_rows(), *footer(grid.matchup.rules)] if output.format == "csv" else grid.rows()
    output.show(rows, blocks(grid))
    if output.format == "csv" and grid.exceptions:
        remark(f"{varying_cells(grid)} {edges_in_words(grid)}")
    output.draw([grid])


def _show_card(request: Request, output: Output) -> None:
    from sim.analyses.strategy_card import strategy_card
    from sim.reports.sheets.strategy_card import blocks, csv_rows

    with working():
        card = strategy_card(request.single())
    output.show(csv_rows(card) if output.format == "csv" else card.rows(), blocks(card))
    output.draw([card])


def _show_values(request: Request, output: Output, as_array: bool) -> None:
    from sim.analyses.values import values_of
    from sim.reports.export import as_npy
    from sim.reports.sheets.values import cell_blocks

    with working():
        values = values_of(request.single())
    if as_array:
        output.write(as_npy(values.q_table()))
    else:
        output.show(values.rows(), cell_blocks(values))
    output.draw([values])


def _value_hand(request: Request, hand: str, upcard: str | None, output: Output) -> None:
    from sim.analyses.hand import advise
    from sim.reports.sheets.values import hand_blocks

    with working():
        advice = advise(request.single(), hand, upcard)
    output.show([advice.row()], hand_blocks(advice))
    output.draw([advice])
