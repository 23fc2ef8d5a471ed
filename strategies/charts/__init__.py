"""Charts and Q-tables as strategies.

A chart goes through these modules in turn:

1. `containers` opens the file, or takes the object.
2. `lines` and `lists` (tables), `nested` (dicts) or `arrays` turn it into `records`. A record is one move
   with its labels, still as text: "h" for "hard 16" against "10".
3. `conventions` and `meanings` work out which cells and moves each record stands for, from the spellings in
   `words`. `gathering` puts them together as a `WrittenChart`.
4. `checks` compares that with the rules in play, and `playing` makes it a strategy.
"""

from collections.abc import Sequence

from sim.errors import InputError
from sim.game.machine import Seat
from sim.policy.strategy import Strategy
from sim.strategies.charts.containers import records_of
from sim.strategies.charts.gathering import gather
from sim.strategies.charts.playing import as_strategy
from sim.strategies.charts.records import ChartError
from sim.strategies.charts.words import read_order


def load(source: object, seat: Seat, name: str, options: Sequence[str] = ()) -> Strategy:
    """From a path or an object. An option is text after the path: `book.xlsx:Sheet`, `q.npy:hit,stand`."""
    orders = [order for option in options if (order := read_order(option.split(",")))]
    sheets = [option for option in options if not read_order(option.split(","))]
    try:
        return as_strategy(gather(name, records_of(source, sheets), orders), seat)
    except ChartError as error:
        raise InputError(error.sentence(name)) from None
