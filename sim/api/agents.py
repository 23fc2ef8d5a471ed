"""Library functions for training agents: values, Q-tables, single games and Gymnasium environments."""

from typing import TYPE_CHECKING, overload

from pandas import DataFrame

from sim import limits
from sim.analyses import games as single_games
from sim.analyses.values import values_of
from sim.api.frames import drawable
from sim.errors import InputError
from sim.inputs.numbers import Amount, read_count
from sim.inputs.sampling import read_sampling
from sim.inputs.seen import SeenCards
from sim.inputs.sweeps import Settings
from sim.model.table import Floats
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
    frame = DataFrame(single_games.endings(matchup)).assign(**shoe_row(matchup.rules))
    return drawable(frame, single_games.Payoffs(matchup, dict(frame.groupby("payoff").chance.sum()), None))


def games(
    strategy: SomeStrategies = None,
    rules: SomeRules = None,
    *,
    dealer: SomeStrategies = None,
    set: Settings | None = None,
    games: Amount = 1000,
    seed: int | None = None,
) -> DataFrame:
    """A row for each game dealt, with its cards and moves."""
    number = read_count(games, "number of games", most=limits.LISTED_GAMES)
    matchup = Request(strategy, rules, dealer, set).single()
    if matchup.rules.penetration:
        raise InputError(
            "sim.games shuffles for every game; set penetration=0, or deal shoes with sim.simulate."
        )
    frame = DataFrame(single_games.dealt_games(matchup, number, read_sampling(seed=seed).seed), copy=False)
    return drawable(
        frame, single_games.Payoffs(matchup, dict(frame.payoff.value_counts(normalize=True)), number)
    )


@overload
def env(
    rules: SomeRules = None,
    num_envs: None = None,
    *,
    dealer: SomeStrategies = None,
    set: Settings | None = None,
) -> "Environment": ...
@overload
def env(
    rules: SomeRules, num_envs: int, *, dealer: SomeStrategies = None, set: Settings | None = None
) -> "Environments": ...
def env(
    rules: SomeRules = None,
    num_envs: int | None = None,
    *,
    dealer: SomeStrategies = None,
    set: Settings | None = None,
) -> "Environment | Environments":
    """The game as a Gymnasium `Env`, or with `num_envs` as a `VectorEnv`."""
    try:
        from sim.api.environments import Environment, Environments
    except ImportError:
        raise InputError(
            'An environment needs the gymnasium extra; run pip install ".[gymnasium]" in the clone.'
        ) from None
    matchup = Request("optimal", rules, dealer, set).single()
    if num_envs is None:
        return Environment(matchup)
    return Environments(matchup, read_count(num_envs, "number of environments", most=limits.ENVIRONMENTS))
