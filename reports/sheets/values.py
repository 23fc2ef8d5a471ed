"""The table of `sim chart --values`: what each move is worth in each cell."""

from collections.abc import Iterator

from sim.analyses.values import Values
from sim.reports.sentences import after_the_peek, percent
from sim.reports.sheet import Block, Sheet


def blocks(values: Values) -> Iterator[Block]:
    rules, moves = values.matchup.rules, values.moves
    rows = [
        [
            cell.hand,
            cell.column.name(rules),
            percent(reach),
            *("" if worth is None else f"{worth:+z.4f}" for worth in (value, *map(worths.get, moves))),
        ]
        for cell, value, reach, worths in values.cells
    ]
    yield Sheet(
        values.matchup.label, ["hand", "up", "reach", "value", *map(str, moves)], rows, text_columns=2
    )
    yield (
        f"A value is the exact expected payoff with {values.matchup.player.name} from then on, over the "
        f"hands that come to that cell. Reach is how often one does in a game.{after_the_peek(rules)}"
    )
