"""Any game as a Gymnasium environment. It steps through the game's table, and holds no rule of its own."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from gymnasium import Env, spaces
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from sim import envs as envs  # which registers the presets
from sim import limits
from sim.api.env_games import GamesInPlay, run_kernel
from sim.api.env_setup import set_up
from sim.dealing import streams
from sim.dealing.ordering import Array
from sim.errors import InputError
from sim.game.observations import Observation
from sim.game.rules import Rules
from sim.inputs.numbers import read_count
from sim.inputs.sweeps import Settings
from sim.planning.counting import SomeCounts
from sim.planning.request import SomeRules, SomeStrategies
from sim.planning.trained import Training
from sim.policy.strategy import Strategy
from sim.prose import listed

Info = dict[str, Any]

_RENDERING = {"render_modes": ["ansi"], "render_fps": 4}
_STAND_OR_HIT = np.array([0], np.int64), np.array([1], np.int64)
_NO_GAME = "No game is in play; call reset first."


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


class _AboutTheGame:
    """What an environment and a vector of them both tell. With these, either can stand for its rules."""

    _games: GamesInPlay

    @property
    def rules(self) -> Rules:
        return self._games.setup.rules

    @property
    def dealer(self) -> Strategy:
        return self._games.setup.matchup.dealer

    @property
    def training(self) -> Training:
        return self._games.setup.training

    @property
    def starts(self) -> list[Observation]:
        """Each observation at which the player has a move to make, without any count."""
        return sorted(self._games.setup.starts.numbers)

    def _spaces(self) -> tuple[Any, int]:
        """One game's observations, and the number of its actions."""
        setup = self._games.setup
        parts = [spaces.Discrete(len(values), start=values.start) for values in setup.ranges]
        return spaces.Tuple(parts), setup.offers.masks.shape[1]

    def _wanted_starts(self, options: Info) -> Array | None:
        return self._games.starts_at(options["observation"]) if "observation" in options else None


class Environment(_AboutTheGame, Env[Observation, Any]):
    """One game at a time. Every card comes from `np_random`."""

    metadata = _RENDERING

    def __init__(
        self,
        rules: SomeRules = None,
        *,
        dealer: SomeStrategies = None,
        set: Settings | None = None,
        count: SomeCounts = None,
        bets: Iterable[float] | None = None,
        render_mode: str | None = None,
    ) -> None:
        self.render_mode = _checked_mode(render_mode)
        self._games = GamesInPlay(set_up(rules, dealer, set, count, bets), 1, bool(render_mode))
        self.observation_space, actions = self._spaces()
        self.action_space = self._allowed = _Allowed(actions)
        self._has_game = self._is_in_play = False

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Observation, Info]:
        wanted = None if options is None else self._wanted_starts(_checked_options(options, ["observation"]))
        super().reset(seed=seed)
        if seed is not None:
            self._games.shuffle_next(0)
        self._has_game = self._is_in_play = False  # in case the start can't be dealt
        seen, _, _, infos = self._games.restart(self._games.all, self._word(), wanted)
        self._has_game = self._is_in_play = True
        return self._observed(seen, infos)

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, Info]:
        if not self._is_in_play:
            raise ResetNeeded(_NO_GAME)
        if type(action) is int and 0 <= action < 2 and self._allowed.now is None:  # both are allowed
            actions = _STAND_OR_HIT[action]
        else:
            self._games.check(actions := _whole(action, ()))
        seen, rewards, are_over, infos = self._games.step(actions, self._word())
        observation, info = self._observed(seen, infos)
        self._is_in_play = not are_over.item()
        return observation, rewards.item(), not self._is_in_play, False, info

    def render(self) -> Any:
        """The cards as text, if `render_mode` is "ansi"."""
        if self.render_mode and not self._has_game:
            raise ResetNeeded(_NO_GAME)
        return self._games.texts()[0] if self.render_mode else None

    def action_masks(self) -> Array:
        """As Stable-Baselines3's maskable agents ask for it."""
        now = self._allowed.now
        return np.ones(self._allowed.n, bool) if now is None else now.astype(bool)

    def _word(self) -> Array:
        return self.np_random.bit_generator.random_raw(1)

    def _observed(self, seen: Array, infos: Info) -> tuple[Observation, Info]:
        info = {key: rows[0] for key, rows in infos.items()} if infos else {}
        if "action_mask" in info:
            self._allowed.now = info["action_mask"].copy()
        return tuple(seen.ravel().tolist()), info


class Environments(_AboutTheGame, VectorEnv[Any, Any, Any]):
    """Many games at a time. One that has ended starts afresh on the next step, as is Gymnasium's default.

    Each has a generator of its own, which is seeded from a list of seeds or else from `np_random`.
    """

    def __init__(
        self,
        rules: SomeRules = None,
        num_envs: int = 1,
        *,
        dealer: SomeStrategies = None,
        set: Settings | None = None,
        count: SomeCounts = None,
        bets: Iterable[float] | None = None,
        render_mode: str | None = None,
    ) -> None:
        self.num_envs = number = read_count(num_envs, "number of environments", most=limits.ENVIRONMENTS)
        self.render_mode = _checked_mode(render_mode)
        self.metadata = _RENDERING | {"autoreset_mode": AutoresetMode.NEXT_STEP}
        self._games = GamesInPlay(set_up(rules, dealer, set, count, bets), number, bool(render_mode))
        self.single_observation_space, actions = self._spaces()
        self.single_action_space = spaces.Discrete(actions)
        self.observation_space = batch_space(self.single_observation_space, number)
        self.action_space = self._allowed = _AllAllowed([actions] * number)
        self._generators, self._has_games = np.zeros((number, 4), np.uint64), False
        self._seeded_from: np.random.Generator | None = None

    def reset(self, *, seed: Any = None, options: Info | None = None) -> tuple[Any, Info]:
        options = _checked_options(options, ["observation", "reset_mask"])
        which, wanted = self._checked_mask(options.get("reset_mask")), self._wanted_starts(options)
        if isinstance(seed, list | tuple | range | np.ndarray):
            self._seed_each(list(seed[: self.num_envs + 1]), which)  # one too many is enough to refuse
        elif seed is not None:
            super().reset(seed=seed)
            self._seed_from_np_random(which)
            self._games.shuffle_next(which)
        seen, _, _, infos = self._games.restart(which, self._words(which), wanted)
        self._has_games = True
        return self._observed(seen, infos)

    def step(self, actions: Any) -> tuple[Any, Array, Array, Array, Info]:
        if not self._has_games:
            raise ResetNeeded(_NO_GAME)
        self._games.check(actions := _whole(actions, (self.num_envs,)))
        seen, rewards, are_over, infos = self._games.step(actions, self._words(self._games.all))
        observations, info = self._observed(seen, infos)
        return observations, rewards, are_over, np.zeros(self.num_envs, bool), info

    def render(self) -> Any:
        """Each game's cards as text, if `render_mode` is "ansi"."""
        if self.render_mode and not self._has_games:
            raise ResetNeeded(_NO_GAME)
        return tuple(self._games.texts()) if self.render_mode else None

    def _checked_mask(self, given: Any) -> Array:
        if given is None:
            return self._games.all
        mask = np.array(given, order="C")
        if mask.dtype != bool or mask.shape != (self.num_envs,):
            raise InputError(
                f"The reset_mask must hold True or False for each of the {self.num_envs:,} environments, "
                f"not {given!r:.40}."
            )
        if not (self._has_games or mask.all()):
            raise ResetNeeded(
                "The environments outside the reset_mask have no game yet; reset them all first."
            )
        return mask

    def _seed_each(self, seeds: list[Any], which: Array) -> None:
        """An environment whose seed is None goes on with the generator that it has."""
        are_seeds = all(each is None or (isinstance(each, int | np.integer) and each >= 0) for each in seeds)
        if len(seeds) != self.num_envs or not are_seeds:
            raise InputError(
                f"A list of seeds needs a whole number of 0 or more, or None, for each of the "
                f"{self.num_envs:,} environments, and {seeds!r:.40} doesn't have that."
            )
        self._follow_np_random()
        for game in np.flatnonzero(which).tolist():
            if seeds[game] is not None:
                self._generators[game] = streams.generator_seeded(seeds[game])
                self._games.shuffle_next(game)

    def _seed_from_np_random(self, which: Array) -> None:
        self._seeded_from = self.np_random
        self._generators[which] = streams.generators_drawn(self.np_random, self.num_envs)[which]

    def _follow_np_random(self) -> None:
        """A user may have given it another generator, as to each copy in a rollout."""
        if self.np_random is not self._seeded_from:
            self._seed_from_np_random(self._games.all)

    def _words(self, which: Array) -> Array:
        self._follow_np_random()
        run_kernel(streams.draw_words, self._generators, which, words := np.empty(self.num_envs, np.uint64))
        return words

    def _observed(self, seen: Array, info: Info) -> tuple[Any, Info]:
        self._allowed.now = info.get("action_mask")
        # Gymnasium adds an entry for each, which says that every environment has it.
        return tuple(seen), info | {f"_{key}": self._games.all.copy() for key in info}


def _checked_mode(render_mode: Any) -> str | None:
    if render_mode not in (None, "ansi"):
        raise InputError(
            f'The render_mode must be "ansi", which gives text, or None, not {render_mode!r:.40}.'
        )
    return "ansi" if render_mode else None


def _checked_options(options: Any, known: list[str]) -> Info:
    if options is None:
        return {}
    if not isinstance(options, Mapping):
        raise InputError(
            f'The options must be a dict, as in {{"observation": (13, 2, 1)}}, not {options!r:.40}.'
        )
    if strays := [key for key in options if key not in known]:
        raise InputError(f"There is no option {strays[0]!r:.40} for reset; it takes only {listed(known)}.")
    return dict(options)


def _whole(actions: Any, shape: tuple[int, ...]) -> Array:
    array = np.asarray(actions)
    if array.shape != shape or array.dtype.kind not in "iub":
        wanted = f"{shape[0]:,} whole numbers" if shape else "a whole number"
        raise InputError(f"A step takes {wanted}, not {actions!r:.40}; 0 stands and 1 hits.")
    return array.astype(np.int64).ravel()
