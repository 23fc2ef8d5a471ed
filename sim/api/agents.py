"""Library functions for training agents: values, Q-tables, single games and Gymnasium environments."""

from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING, overload

from pandas import DataFrame, Series

from sim import limits
from sim.analyses import games as single_games
from sim.analyses.values import values_of
from sim.api.frames import drawable, titled
from sim.errors import InputError
from sim.inputs.numbers import Amount, read_count
from sim.inputs.sampling import read_sampling
from sim.inputs.seen import SeenCards
from sim.inputs.sweeps import Settings
from sim.model.table import Floats
from sim.planning.counting import SomeCounts
from sim.planning.request import Request, SomeRules, SomeStrategies
from sim.stats.results import shoe_row

if TYPE_CHECKING:
    from sim.api.environments import Environment, Environments


def values(
    strategy: SomeStrategies = None,
    rules: SomeRules = None,
    *,
    dealer: SomeStrategies = None,
    set: Settings | None = None,
    seen: SeenCards | None = None,
) -> DataFrame:
    """What each move is worth in each cell, playing on by the strategy, which is `optimal` by default."""
    valued = values_of(
        Request(strategy, rules, dealer, set, default_player="optimal", solves=True, seen=seen).single()
    )
    return drawable(DataFrame(valued.rows()), valued)


def q_table(
    strategy: SomeStrategies = None,
    rules: SomeRules = None,
    *,
    dealer: SomeStrategies = None,
    set: Settings | None = None,
    seen: SeenCards | None = None,
) -> Floats:
    """`values` as an array indexed by total, upcard, usable ace and action. It is itself a strategy."""
    return values_of(
        Request(strategy, rules, dealer, set, default_player="optimal", solves=True, seen=seen).single()
    ).q_table()


def endings(
    strategy: SomeStrategies = None,
    rules: SomeRules = None,
    *,
    dealer: SomeStrategies = None,
    set: Settings | None = None,
) -> DataFrame:
    """The exact chance of each way that a game can end. Every bust reads as one past the target."""
    matchup = Request(strategy, rules, dealer, set, solves=True).single()
    return titled(DataFrame(single_games.endings(matchup)).assign(**shoe_row(matchup.rules)), matchup)


def games(
    strategy: SomeStrategies = None,
    rules: SomeRules = None,
    *,
    dealer: SomeStrategies = None,
    set: Settings | None = None,
    count: SomeCounts = None,
    games: Amount = 1000,
    seed: int | None = None,
) -> DataFrame:
    """A row for each game dealt, with its cards and moves. Through a shoe, they are in the order dealt."""
    number = read_count(games, "number of games", most=limits.LISTED_GAMES)
    matchup = Request(strategy, rules, dealer, set, count=count).single()
    columns = single_games.dealt_games(matchup, number, read_sampling(seed=seed).seed)
    # Without its dtype, pandas takes several times a column's memory to find out what it holds.
    series = {name: Series(column, dtype=column.dtype, copy=False) for name, column in columns.items()}
    return titled(DataFrame(series, copy=False), matchup)


@overload
def env(
    rules: SomeRules = None,
    num_envs: None = None,
    *,
    dealer: SomeStrategies = None,
    set: Settings | None = None,
    count: SomeCounts = None,
    bets: Iterable[float] | None = None,
    render_mode: str | None = None,
) -> "Environment": ...
@overload
def env(
    rules: SomeRules,
    num_envs: int,
    *,
    dealer: SomeStrategies = None,
    set: Settings | None = None,
    count: SomeCounts = None,
    bets: Iterable[float] | None = None,
    render_mode: str | None = None,
) -> "Environments": ...
def env(
    rules: SomeRules = None,
    num_envs: int | None = None,
    *,
    dealer: SomeStrategies = None,
    set: Settings | None = None,
    count: SomeCounts = None,
    bets: Iterable[float] | None = None,
    render_mode: str | None = None,
) -> "Environment | Environments":
    """The game as a Gymnasium `Env`, or with `num_envs` as a `VectorEnv`. See docs/environments.md."""
    try:
        from sim.api.environments import Environment, Environments
    except ImportError:
        raise InputError(
            'An environment needs the gymnasium extra; run pip install ".[gymnasium]" in the clone.'
        ) from None
    make = Environment if num_envs is None else partial(Environments, num_envs=num_envs)
    return make(rules, dealer=dealer, set=set, count=count, bets=bets, render_mode=render_mode)
