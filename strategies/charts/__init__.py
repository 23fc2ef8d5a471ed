"""Charts and Q-tables as strategies.

A file or an object (`containers`) is read into entries, each a move with its labels (`lines`, `nested`,
`arrays`). Those are gathered into cells (`gathering`), checked against the rules (`checks`) and played.
"""

from collections.abc import Sequence

from sim.errors import InputError
from sim.game.machine import Seat
from sim.policy.strategy import Strategy
from sim.strategies.charts.containers import entries_of
from sim.strategies.charts.entries import ChartError
from sim.strategies.charts.gathering import gather
from sim.strategies.charts.playing import as_strategy
from sim.strategies.charts.words import read_order


def load(source: object, seat: Seat, name: str, options: Sequence[str] = ()) -> Strategy:
    """From a path or an object. An option names a sheet, or the moves in the order of their numbers."""
    orders = [order for option in options if (order := read_order(option.split(",")))]
    sheets = [option for option in options if not read_order(option.split(","))]
    try:
        return as_strategy(gather(name, entries_of(source, sheets), orders), seat)
    except ChartError as error:
        raise InputError(error.sentence(name)) from None
