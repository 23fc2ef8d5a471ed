"""`sim city`, the lab's first exercise."""

import sys
from typing import Annotated

import typer

from sim.cli.streams import emit
from sim.errors import InputError


def city(
    digits: Annotated[str | None, typer.Argument(metavar="[DIGITS]", help="Each building's height.")] = None,
) -> None:
    """Draw a skyline from digits: the lab's City Builder."""
    if digits is None:
        emit("Please enter city plan string: ")
        digits = sys.stdin.readline()
        if not (digits and sys.stdin.isatty()):  # nothing echoed the end of the line
            emit("\n")
        if not digits:
            return
    emit("\n".join(["City blueprint:", *blueprint(digits.strip())]) + "\n")


def blueprint(digits: str) -> list[str]:
    """The rows of the picture, from the top floor down."""
    if not (digits.isascii() and digits.isdigit()):
        raise InputError(f"The city plan {digits!r:.40} is not a row of digits; use 0 to 9, as in 245203157.")
    floors = range(int(max(digits)), 0, -1)
    return ["".join("*" if int(height) >= floor else " " for height in digits).rstrip() for floor in floors]
