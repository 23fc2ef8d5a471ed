"""The inputs that got no result."""

from collections.abc import Iterator, Sequence

from sim.reports.sheet import Block, Sheet
from sim.stats.results import Failure


def blocks(failures: Sequence[Failure]) -> Iterator[Block]:
    if failures:
        rows = [[", ".join(map(str, each.names.values())), each.error] for each in failures]
        yield Sheet(f"{len(failures):,} failed", ["name", "cause"], rows, text_columns=2)
