"""The options that commands share. Each is defined once, so it means the same everywhere."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Option

from sim import strategies
from sim.game.rules import KEYS
from sim.inputs.rule_files import PRESETS


class FormatName(StrEnum):
    table = "table"
    json = "json"
    csv = "csv"


def _strategies() -> list[str]:
    return [listing.name.replace("-N", "-17") for listing in strategies.catalogue()]


def count_names() -> list[str]:
    from sim.strategies.counts import COUNTS, WORKED_OUT

    return [*COUNTS, *WORKED_OUT]


Rules = Annotated[
    list[str] | None,
    Option(
        "--rules",
        metavar="NAME|FILE",
        help="A preset or a TOML file. Repeatable. Default: lab and exercise; for one game, lab.",
        autocompletion=lambda: list(PRESETS),
    ),
]
Settings = Annotated[
    list[str] | None,
    Option(
        "--set",
        metavar="KEY=VALUE",
        help="Override a rule. Repeatable. ties=push,dealer and target=17..25 sweep.",
        autocompletion=lambda: [f"{key}=" for key in KEYS],
    ),
]
Players = Annotated[
    list[str] | None,
    Option(
        "--strategy",
        metavar="S",
        help="The player: a name, mine.py:function, a chart file, or a folder or glob of files. Repeatable. "
        "Default: stand-at-17, or basic where the rules allow more moves.",
        autocompletion=_strategies,
    ),
]
Dealers = Annotated[
    list[str] | None,
    Option(
        "--dealer",
        metavar="S",
        help="The dealer, given as the player is. Repeatable. Default: the rules' own.",
        autocompletion=_strategies,
    ),
]
Counts = Annotated[
    list[str] | None,
    Option(
        "--count",
        metavar="NAME|FILE",
        help="Keep a card count, such as hi-lo-18, best or mine.toml. Repeatable. "
        "The rules are then casino by default, and 75% is dealt unless they say otherwise.",
        autocompletion=count_names,
    ),
]
Seen = Annotated[
    list[str] | None,
    Option(
        "--seen",
        metavar="5,5,10x12",
        help="Cards that have already left the shoe; 10x12 is twelve tens. The answer is exact for the rest. "
        "The rules are then casino by default.",
    ),
]
Games = Annotated[
    str | None,
    Option(
        "--games",
        metavar="N",
        help="Games a row, such as 1e6 or 100M. Default: 10M, or 200k if a function flips coins.",
    ),
]
Precision = Annotated[
    str | None,
    Option(
        "--precision", metavar="X", help="Instead of --games: enough for a 95% interval of +/-X on the edge."
    ),
]
Seed = Annotated[str | None, Option("--seed", metavar="N", help="Repeat a deal. Default: a fresh seed.")]
Threads = Annotated[str | None, Option("--threads", metavar="N", help="Default: the cores that sim may use.")]
Cluster = Annotated[str | None, Option("--cluster", metavar="ADDRESS", help="Deal on this Dask scheduler.")]
Format = Annotated[
    FormatName | None,
    Option("--format", case_sensitive=False, help="Default: table, or what the name given to --out ends in."),
]
Out = Annotated[
    Path | None, Option("--out", metavar="PATH", help="Write the result here instead of to stdout.")
]
Plot = Annotated[
    Path | None, Option("--plot", metavar="FILE", help="Also draw the result, as PNG, SVG or PDF.")
]
