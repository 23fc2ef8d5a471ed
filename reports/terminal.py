"""Laying out tables and paragraphs as text for a terminal. Nothing in them is ever read as markup."""

import io
from collections.abc import Iterable

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from sim.prose import printable
from sim.reports.sheet import Block, MoveSheet, Sheet

# Colours that colour-blind eyes tell apart; the letter says the same without colour.
_MOVE_STYLES = {
    "H": "black on color(215)",
    "S": "black on color(117)",
    "D": "bright_white on color(29)",
    "P": "black on color(227)",
    "R": "bright_white on color(126)",
    "": "",
}


def render(blocks: Iterable[Block], width: int = 80, colour: bool = False, encoding: str = "utf-8") -> str:
    screen = io.TextIOWrapper(io.BytesIO(), encoding)
    console = Console(file=screen, width=width, color_system="256" if colour else None, force_terminal=colour)
    with console.capture() as captured:
        for block in blocks:
            if isinstance(block, str):
                console.print(Text("\n".join(_text(line, console).plain for line in block.splitlines())))
            else:
                console.print(_text(block.title, console, "bold"))
                console.print(_table(block, console))
            console.line()
    return "\n".join(line.rstrip() for line in captured.get().strip("\n").split("\n")) + "\n"


def _table(sheet: Sheet, console: Console) -> Table:
    lines = box.Box("    \n    \n -- \n    \n    \n    \n    \n    \n", ascii=True)
    table = Table(box=lines, show_edge=False, pad_edge=False, padding=(0, 0, 0, 1), header_style="")
    rows = [[_text(cell, console) for cell in row] for row in sheet.rows]
    for number, heading in enumerate(sheet.columns):
        if number < sheet.text_columns:
            # A long rule key may wrap between its words.
            table.add_column(
                _text(heading.replace("_", " ") if heading.count("_") > 1 else heading, console),
                overflow="fold",
            )
        else:
            # A long heading may wrap, but a figure never does.
            widest = max([len(row[number]) for row in rows] + [min(len(heading), 13)])
            table.add_column(_text(heading, console), justify="right", overflow="fold", width=widest)
    if isinstance(sheet, MoveSheet):
        table.padding = 0
        for number, column in enumerate(table.columns[1:], 1):
            column.width, column.justify = max([4, *(len(row[number]) for row in rows)]), "center"
        for cell in (cell for row in rows for cell in row[1:]):
            cell.style = _MOVE_STYLES.get(cell.plain[:1], "black on color(252)")
    for row in rows:
        table.add_row(*row)
    return table


def _text(text: str, console: Console, style: str = "") -> Text:
    return Text(
        printable(text).replace("±", "+/-") if console.encoding == "ascii" else printable(text), style
    )
