"""Opening the rules and strategies that a request names."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias, TypeGuard, TypeVar

from sim import strategies
from sim.errors import InputError
from sim.game.machine import Seat
from sim.game.rules import Rules
from sim.inputs.rule_files import dealer_of
from sim.inputs.sweeps import Sweep, check_effect, check_rows, count_variants, expand_range, variants
from sim.planning.arguments import as_list
from sim.planning.folders import SUFFIXES, entries_in
from sim.policy.strategy import Strategy, stand_at
from sim.stats.results import Failure

if TYPE_CHECKING:
    from gymnasium import Env
    from gymnasium.vector import VectorEnv

RulesSource: TypeAlias = "Rules | str | os.PathLike[str] | Env[Any, Any] | VectorEnv[Any, Any, Any]"
SomeRules: TypeAlias = "RulesSource | Sequence[RulesSource] | None"
SomeStrategies: TypeAlias = "strategies.Source | Sequence[strategies.Source] | None"
Named = TypeVar("Named", Rules, Strategy)

DEFAULT_PLAYER = stand_at(17)
_TABLE_FILES = ".npy", ".json"
# As in {"q": values, "visits": counts}, or a chart in parts.
_KEYS_OF_ONE_TABLE = {"q", "q_table", "qtable", "q_values", "policy", "strategy", "chart", "hard", "soft"}


class Lineup(NamedTuple):
    """The games of a request, and the players and dealers that it names, if any."""

    games: list[Rules]
    players: list[Strategy]
    dealers: list[Strategy]
    failures: list[Failure]  # the entries that can't be played
    rules_were_named: bool
    sweep: Sweep
    counts: int  # how many card counts are named


def games_of(loaded: list[Rules], sweep: Sweep) -> list[Rules]:
    """Each set of rules with each combination of the sweep's values."""
    check_rows(len(loaded) * count_variants(sweep))
    check_effect(loaded, sweep)
    return [rules for each in with_unique_names(loaded) for rules in variants(each, sweep)]


def load_seat(
    given: SomeStrategies,
    seat: Seat,
    games: list[Rules],
    players: list[Strategy],
    tries_charts: bool,
    may_flip_coins: bool,
    is_counted: bool,
) -> tuple[list[Strategy], list[Failure]]:
    """The strategies for one seat, and the entries that fail. A dealer entry is tried against `players`."""
    loaded: list[Strategy | Failure] = []
    load = partial(_load, seat=seat, games=games, is_counted=is_counted)
    for source in _distinct_sources(given):
        if entries := entries_in(source):
            from sim.planning.entries import load_entries

            loaded += load_entries(
                entries, seat, games, players or [DEFAULT_PLAYER], tries_charts, may_flip_coins, load
            )
        elif _is_by_name(source):
            loaded += [replace(load(each), name=str(name)) for name, each in source.items()]
        else:
            loaded.append(load(source))
    failures = [each for each in loaded if isinstance(each, Failure)]
    if failures and len(failures) == len(loaded):
        raise InputError(f"No entry can be played, and the first fails so: {failures[0].error}")
    playing = [
        each if each.built_in else replace(each, may_flip_coins=may_flip_coins)
        for each in loaded
        if isinstance(each, Strategy)
    ]
    return with_unique_names(playing), failures


def _load(source: Any, seat: Seat, games: list[Rules], is_counted: bool) -> Strategy:
    is_file = isinstance(source, str | os.PathLike) and os.fspath(source).strip().lower().endswith(
        _TABLE_FILES
    )
    if seat == "player" and (is_file or isinstance(source, Mapping) or hasattr(source, "ndim")):
        from sim.strategies.agent_tables import load_agent_table  # NumPy is slow to load

        if table := load_agent_table(source, games, is_counted):
            return table
    return strategies.load(source, seat)


def _is_by_name(source: object) -> TypeGuard[Mapping[Any, Any]]:
    """Whether it is a dict of whole strategies, such as {"early": q1, "late": q2}, and not itself a chart."""
    if not (isinstance(source, Mapping) and source) or _KEYS_OF_ONE_TABLE & {
        str(key).lower() for key in source
    }:
        return False
    return all(map(_is_a_whole_strategy, source.values()))


def _is_a_whole_strategy(given: Any) -> bool:
    if isinstance(given, str):
        return strategies.has_name(given) or given.lower().endswith(SUFFIXES) or ".py:" in given
    if isinstance(given, Mapping):
        return all(isinstance(key, tuple) for key in given) and bool(given)
    is_table = getattr(given, "ndim", 0) >= 3 or hasattr(given, "to_csv")
    return is_table or callable(given) or hasattr(given, "predict") or isinstance(given, os.PathLike)


def dealer_of_environment(sources: Sequence[RulesSource], sweep: Sweep) -> Strategy | None:
    """The dealer of a `sim.env` that is given as the rules, if it isn't the one that those rules name."""
    dealers = [dealer_of(each) for each in sources]
    if any(dealers) and dealers[1:]:
        raise InputError("An environment with a dealer of its own can't share a call; give it alone.")
    return None if "dealer" in sweep else dealers[0]


def with_unique_names(things: list[Named]) -> list[Named]:
    """Rules or strategies without repeats, and numbered where different ones share a name, as lambdas do."""
    kept: dict[str, Named] = {}
    for thing in things:
        if thing.name not in kept:
            kept[thing.name] = thing
        elif kept[thing.name] != thing:
            name = f"{thing.name} #{len(kept) + 1}"
            kept[name] = replace(thing, name=name)
    return list(kept.values())


def _distinct_sources(given: SomeStrategies) -> list[Any]:
    """The sources without repeats, and with a range such as stand-at-12..21 spelled out."""
    sources: list[Any] = []
    for source in as_list(given):
        sources += expand_range(source) if isinstance(source, str) else [source]
        check_rows(len(sources))
    return list({each if isinstance(each, str) else id(each): each for each in sources}.values())
