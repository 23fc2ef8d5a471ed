"""Any game as a Gymnasium environment. It steps through the game's table, and holds no rule of its own."""

from functools import partial
from typing import Any, cast

import numpy as np
from gymnasium import Env, spaces
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from sim import cache
from sim.dealing import episodes
from sim.dealing.drawing import words_from
from sim.dealing.ordering import Array
from sim.dealing.stepping import cards_of
from sim.errors import InputError
from sim.exact.solving import solve_matchup
from sim.game.machine import deck_surely_lasts
from sim.game.moves import Move
from sim.game.observations import action_count, observation_sizes
from sim.jit import specialised
from sim.model.options import Options
from sim.model.tabulate import tabulate
from sim.policy.strategy import Kind, Matchup
from sim.prose import listed

Info = dict[str, Any]


def _env_tables(matchup: Matchup) -> episodes.EnvTables:
    """Trainers make many environments, and a casino's takes seconds, so it is kept."""
    table = tabulate(matchup, Options(open_player=True, in_shoe=True, records_play=True))
    key = "environment", table.identity, matchup.rules.replace
    return cache.cached(
        key, partial(episodes.env_tables, table, matchup.rules), lambda _: 2 * table.next.nbytes
    )


class _Games:
    """What a single environment and a vector of them share."""

    def __init__(self, matchup: Matchup, number: int) -> None:
        rules = matchup.rules
        if rules.penetration:
            raise InputError("An environment shuffles for every episode; set penetration=0.")
        if matchup.dealer.kind is Kind.OPTIMAL:
            raise InputError(
                "An environment needs a dealer with a fixed policy; use match in place of optimal."
            )
        if not (matchup.dealer.built_in and deck_surely_lasts(rules)):
            solve_matchup(matchup)  # which refuses a game that could fail, however it is played
        self.rules, self.tables = rules, _env_tables(matchup)
        self.sizes = observation_sizes(rules)
        self.actions = action_count(rules)
        self.masks = np.unpackbits(
            np.arange(32, dtype=np.uint8)[:, None], axis=1, count=5, bitorder="little"
        ).view(np.int8)
        self.games, self.generator = np.zeros((number, episodes.IS_FINISHED + 1), np.uint64), cast(Any, None)

    def space(self) -> Any:
        return spaces.Tuple([spaces.Discrete(size) for size in self.sizes])

    def restart(self, generator: Any, which: Any = slice(None)) -> tuple[Array, Array, Array]:
        """Gymnasium makes a new generator for each seed, and the cards come from that."""
        if generator is not self.generator:
            self.generator = generator
            self.words = words_from(np.random.SeedSequence(generator.integers(2**63, size=2)))
            if isinstance(which, slice):
                self.decks = np.tile(cards_of(self.rules.deck), (len(self.games), 1))
        self.games[which, episodes.IS_FINISHED] = True
        return self.step(np.zeros(len(self.games), np.int64), only_restarts=True)

    def step(self, actions: Array, only_restarts: bool = False) -> tuple[Array, Array, Array]:
        if self.generator is None:
            raise ResetNeeded("There is no game yet; call reset first.")
        number = len(actions)
        results = np.empty((len(self.sizes) + 1, number), np.int64), np.empty(number), np.empty(number, bool)
        arguments = self.tables, self.words, self.games, self.decks, actions, only_restarts, *results
        if (game := _step_for(arguments)(*arguments)) >= 0:
            allowed = np.flatnonzero(self.masks[self.tables.allowed[self.games[game, episodes.STATE]]])
            where = f" in environment {game}" if number > 1 else ""
            raise InputError(
                f"The action {actions[game]} isn't allowed{where} now; "
                f"choose {listed((f'{each} ({Move(int(each))})' for each in allowed), 'or')}."
            )
        return results


_steps: list[Any] = []


def _step_for(arguments: tuple[Any, ...]) -> Any:
    """Every environment's arguments are of the same kinds, so they need looking at only once."""
    if not _steps:
        _steps.append(specialised(episodes.step, *arguments))
    return _steps[0]


class _Allowed(spaces.Discrete):  # type: ignore[type-arg, unused-ignore]
    """Actions whose `sample` keeps to those that are allowed now."""

    now: Array | None = None

    def sample(self, mask: Any = None, probability: Any = None) -> Any:
        return super().sample(self.now if mask is None and probability is None else mask, probability)


class _AllAllowed(spaces.MultiDiscrete):
    """The same for a vector of environments."""

    now: Array | None = None

    def sample(self, mask: Any = None, probability: Any = None) -> Any:
        if self.now is None or mask is not None or probability is not None:
            return super().sample(mask, probability)
        return (self.np_random.random(self.now.shape) + self.now).argmax(axis=1)


class Environment(Env[tuple[int, ...], Any]):
    def __init__(self, matchup: Matchup) -> None:
        self._games, self._is_over, self.rules = _Games(matchup, 1), True, matchup.rules
        self.dealer = matchup.dealer
        self.observation_space = self._games.space()
        self.action_space = self._allowed = _Allowed(self._games.actions)
        self._action = np.zeros(1, np.int64)

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[tuple[int, ...], Info]:
        super().reset(seed=seed)
        self._is_over = False
        return self._observed(self._games.restart(self.np_random)[0])

    def step(self, action: Any) -> tuple[tuple[int, ...], float, bool, bool, Info]:
        if self._is_over:
            raise ResetNeeded("No game is in play; call reset first.")
        self._action[0] = action if type(action) is int and 0 <= action < len(Move) else _whole(action, ())
        seen, rewards, are_over = self._games.step(self._action)
        observation, info = self._observed(seen)
        self._is_over = are_over.item()
        return observation, rewards.item(), self._is_over, False, info

    def action_masks(self) -> Array:
        """As Stable-Baselines3's maskable agents ask for it."""
        return np.ones(2, bool) if self._allowed.now is None else self._allowed.now.astype(bool)

    def _observed(self, seen: Array) -> tuple[tuple[int, ...], Info]:
        *observation, allowed = seen.ravel().tolist()
        if not self.rules.options:
            return tuple(observation), {}
        self._allowed.now = self._games.masks[allowed]
        return tuple(observation), {"action_mask": self._allowed.now.copy()}


class Environments(VectorEnv[Any, Any, Any]):
    """A game that has ended starts afresh on the next step, as is Gymnasium's default."""

    def __init__(self, matchup: Matchup, number: int) -> None:
        self._games, self.num_envs, self.rules = _Games(matchup, number), number, matchup.rules
        self.dealer = matchup.dealer
        self.metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP}
        self.single_observation_space = self._games.space()
        self.single_action_space = spaces.Discrete(self._games.actions)
        self.observation_space = batch_space(self.single_observation_space, number)
        self.action_space = self._allowed = _AllAllowed([self._games.actions] * number)

    def reset(self, *, seed: Any = None, options: Info | None = None) -> tuple[Any, Info]:
        if isinstance(seed, list):  # one for each environment, which all share a generator
            seed = int(np.random.SeedSequence(seed).generate_state(1, np.uint64)[0])
        super().reset(seed=seed)
        which = (options or {}).get("reset_mask", slice(None)) if self._games.generator else slice(None)
        return self._observed(self._games.restart(self.np_random, which)[0])

    def step(self, actions: Any) -> tuple[Any, Array, Array, Array, Info]:
        seen, rewards, are_over = self._games.step(_whole(actions, (self.num_envs,)))
        observations, info = self._observed(seen)
        return observations, rewards, are_over, np.zeros(self.num_envs, bool), info

    def _observed(self, seen: Array) -> tuple[Any, Info]:
        if not self.rules.options:
            return tuple(seen[:-1]), {}
        self._allowed.now = self._games.masks.take(seen[-1], axis=0)
        return tuple(seen[:-1]), {
            "action_mask": self._allowed.now,
            "_action_mask": np.ones(self.num_envs, bool),
        }


def _whole(actions: Any, shape: tuple[int, ...]) -> Array:
    array = np.asarray(actions)
    if array.shape != shape or array.dtype.kind not in "iub":
        wanted = f"{shape[0]:,} whole numbers" if shape else "a whole number"
        raise InputError(f"A step takes {wanted}, not {actions!r:.40}; 0 stands and 1 hits.")
    return array.astype(np.int64, order="C")
