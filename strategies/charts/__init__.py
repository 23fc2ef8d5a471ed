"""Charts and Q-tables as strategies: a reader for each container, then one parser."""

from pathlib import Path

from sim.game.machine import Seat
from sim.policy.strategy import Strategy
from sim.strategies.charts.containers import rows_of_file, rows_of_object
from sim.strategies.charts.parser import parse
from sim.strategies.charts.playing import as_strategy


def from_file(path: Path, seat: Seat, name: str) -> Strategy:
    return as_strategy(parse(rows_of_file(path), name), seat)


def from_object(table: object, seat: Seat) -> Strategy:
    name = type(table).__name__
    return as_strategy(parse(rows_of_object(table, name), name), seat)
