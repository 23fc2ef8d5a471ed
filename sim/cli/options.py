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
        help="A built-in game from sim list, or a TOML rule file. Repeat it for several. "
        "Default: lab and exercise, or just lab if the command is about one game.",
        autocompletion=lambda: list(PRESETS),
    ),
]
Settings = Annotated[
    list[str] | None,
    Option(
        "--set",
        metavar="KEY=VALUE",
        help="Change one rule, as in target=25. To try several values, write ties=push,dealer or "
        "target=17..25. Repeat it for more rules.",
        autocompletion=lambda: [f"{key}=" for key in KEYS],
    ),
]
Players = Annotated[
    list[str] | None,
    Option(
        "--strategy",
        metavar="S",
        help="How the player plays: a name from sim list, mine.py:function, a chart file, or a folder or "
        "pattern of such files. Repeat it for several. Default: stand-at-17, or basic if the player may "
        "double, split or surrender.",
        autocompletion=_strategies,
    ),
]
Dealers = Annotated[
    list[str] | None,
    Option(
        "--dealer",
        metavar="S",
        help="How the dealer plays: a name, a function or a folder, as for --strategy. Repeat it for "
        "several. Default: the dealer that the rules name.",
        autocompletion=_strategies,
    ),
]
Counts = Annotated[
    list[str] | None,
    Option(
        "--count",
        metavar="NAME|FILE",
        help="Have the player count cards, with hi-lo-18, best or mine.toml, for example. Repeat it for "
        "several. The default game is then casino, and unless the rules give a penetration, 75% of the shoe "
        "is dealt before a shuffle.",
        autocompletion=count_names,
    ),
]
Seen = Annotated[
    list[str] | None,
    Option(
        "--seen",
        metavar="5,5,10x12",
        help="Cards that have already left the shoe; 10x12 is twelve tens. The answer is exact for the "
        "cards that are left. The default game is then casino.",
    ),
]
Games = Annotated[
    str | None,
    Option(
        "--games",
        metavar="N",
        help="How many games to deal for each row of results, such as 1e6 or 100M. Default: 10M, or 200k "
        "for a function that draws random numbers.",
    ),
]
Precision = Annotated[
    str | None,
    Option(
        "--precision",
        metavar="X",
        help="Instead of --games: deal enough to know the edge to within X, such as 0.01%, "
        "with 95% confidence.",
    ),
]
Seed = Annotated[
    str | None,
    Option(
        "--seed",
        metavar="N",
        help="The same seed deals the same cards. Default: a new one, which is printed.",
    ),
]
Threads = Annotated[
    str | None, Option("--threads", metavar="N", help="How many threads deal. Default: one for each core.")
]
Cluster = Annotated[
    str | None,
    Option(
        "--cluster", metavar="ADDRESS", help="Deal on the Dask cluster whose scheduler is at this address."
    ),
]
Format = Annotated[
    FormatName | None,
    Option(
        "--format",
        case_sensitive=False,
        help="Default: table, unless the file given to --out ends in .json or .csv.",
    ),
]
Out = Annotated[
    Path | None, Option("--out", metavar="PATH", help="Write the result here instead of to stdout.")
]
Plot = Annotated[
    Path | None, Option("--plot", metavar="FILE", help="Also draw the result, as PNG, SVG or PDF.")
]
