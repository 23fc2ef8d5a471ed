"""Reading the options for dealing: how many games, from which seed, and on how many threads."""

import os
import secrets
import sys
from dataclasses import dataclass
from typing import TYPE_CHECKING

from sim import limits
from sim.errors import InputError
from sim.inputs.numbers import Amount, read_count, read_number

if TYPE_CHECKING:
    from distributed import Client

DEFAULT_GAMES = 10**7
DEFAULT_LIVE_GAMES = 200_000  # with a function that flips its own coins, which is called in each


@dataclass(frozen=True)
class Sampling:
    games: int  # for each row
    precision: float | None  # if given, it decides the games instead
    seed: int
    threads: int
    client: "Client | None" = None
    is_default: bool = False  # the number of games wasn't asked for
    by_totals: bool = False  # count games by their final totals as well as their payoffs, which is slower


def read_sampling(
    games: Amount | None = None,
    precision: float | str | None = None,
    seed: int | str | None = None,
    threads: int | str | None = None,
    client: "Client | None" = None,
) -> Sampling:
    """The sampling that was asked for, with defaults filled in and a fresh seed if none was given."""
    distributed = sys.modules.get("distributed")  # whoever has a client has imported it
    if client is not None and not (distributed and isinstance(client, distributed.Client)):
        raise InputError(
            f"The argument client can't be of type {type(client).__name__}; give a distributed.Client."
        )
    if games is not None and precision is not None:
        raise InputError("Both the games and the precision are given; give just one.")
    return Sampling(
        DEFAULT_GAMES if games is None else read_count(games, "number of games"),
        None if precision is None else _read_precision(precision),
        secrets.randbelow(10**9) if seed is None else read_seed(seed),
        usable_cores() if threads is None else read_count(threads, "number of threads", most=limits.THREADS),
        client,
        is_default=games is None,
    )


def _read_precision(given: float | str) -> float:
    precision = read_number(str(given))
    if precision is None or not 0 < precision < 1:
        raise InputError(
            f"The precision must be between 0 and 1, such as 0.0001 or 0.01%, not {given!r:.40}."
        )
    return precision


def read_seed(seed: int | str) -> int:
    return read_count(seed, "seed", least=0, most=2**128)


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
