"""A Q-table or a policy that is indexed by just what an environment of these rules observes.

Unlike a chart, it needs no interpreting: an observation is looked up as it is, and so it may be large, and
may hold a count. A table of the three parts that Gymnasium's Blackjack has is read as a chart, since people
lay those out in many ways.
"""

import io
import json
import os
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from numbers import Integral, Real
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim import limits
from sim.errors import InputError
from sim.game.moves import Move
from sim.game.observations import UPCARD, Observation, observation_sizes, q_index
from sim.game.rules import Rules
from sim.game.view import Cell
from sim.inputs.files import read_bytes, read_text
from sim.policy.agents import AGENT_SIGHTS, as_action
from sim.policy.strategy import Kind, Strategy

_GYMNASIUMS_PARTS = 3
_ACTIONS = frozenset(range(limits.BETS))


@dataclass(frozen=True, eq=False)
class _Table:
    name: str
    rows: NDArray[Any]  # [state, action]: values. For a policy, [state]: actions
    places: NDArray[np.intp] | dict[Observation, int]  # the row of each observation
    parts: int  # of an observation

    @cached_property
    def has_preference(self) -> Any:
        """[state]. Where a table was never updated, it has none."""
        if self.rows.ndim == 1:
            return np.not_equal(self.rows, 0)
        return np.greater(np.fmax.reduce(self.rows, axis=1), np.fmin.reduce(self.rows, axis=1))

    @cached_property
    def holds_chances(self) -> bool:
        sums = np.nansum(self.rows[np.nan_to_num(self.rows).any(axis=1)], axis=1)
        return bool(len(sums) and not (self.rows < 0).any() and (abs(sums - 1) < 0.011).all())

    @cached_property
    def observations(self) -> NDArray[np.intp]:
        """[state, part]: those at which it has a preference, other than for a bet."""
        if isinstance(self.places, dict):
            found = np.array(list(self.places))[self.has_preference]
        else:
            found = np.argwhere(self.has_preference.reshape(self.places.shape))
        return np.compress(found[:, :-1].any(axis=1), found, axis=0)

    @cached_property
    def starts_at_lowest_count(self) -> bool:
        """Whether an array's index 0 is for the lowest count, which never comes up, and not for 0."""
        counts = self.observations[:, -1]
        return not isinstance(self.places, dict) and len(counts) > 0 and bool(counts.all())

    def place_of(self, observation: Observation) -> int | None:
        return (
            self.places.get(observation) if isinstance(self.places, dict) else int(self.places[observation])
        )

    def decide(
        self, observation: Observation, observation_ranges: tuple[range, ...], action_mask: tuple[bool, ...]
    ) -> object:
        """The best allowed action. Of equals that is the first, as with argmax."""
        place = self.place_of(self._as_index(observation, observation_ranges))
        allowed = [action for action, is_allowed in enumerate(action_mask) if is_allowed]
        if place is None or not self.rows[place].any():  # it has learnt nothing there
            return as_action(allowed[0])
        if self.rows.ndim == 1:
            if (action := int(self.rows[place])) not in allowed:
                raise InputError(
                    f"{self.name} takes the action {action} at {observation}, where it isn't allowed; "
                    "choose among those in the action_mask, or give the Q-table itself."
                )
            return as_action(action)
        values = {action: value for action, value in enumerate(self.rows[place].tolist()) if value == value}
        best = max(allowed, key=lambda action: values.get(action, -np.inf))
        if not (self.holds_chances and any(values.values())):
            return as_action(best)
        chances = {as_action(action): values.get(action, 0) / sum(values.values()) for action in allowed}
        chances[as_action(best)] += 1 - sum(chances.values())  # the chance of the forbidden actions
        chances = {action: min(1, chance) for action, chance in chances.items() if chance > 0}
        return chances if len(chances) > 1 else as_action(best)

    def is_undecided(self, rules: Rules, cell: Cell) -> bool:
        """Whichever moves it is told are allowed, and at a count of 0."""
        index, sizes = q_index(rules, cell), observation_sizes(rules)
        count = (0,) * (self.parts - len(sizes))
        flags = product((0, 1), repeat=len(sizes) - len(index))
        places = (self.place_of(index + each + count) for each in flags)
        return not any(place is not None and self.has_preference[place] for place in places)

    def _as_index(self, observation: Observation, ranges: tuple[range, ...]) -> Observation:
        """An empty range is that of a count that isn't in use."""
        sizes = tuple(map(len, ranges))
        shape = sizes[: self.parts] if isinstance(self.places, dict) else self.places.shape
        if len(sizes) != self.parts or any(
            size not in (0, own) for size, own in zip(sizes, shape, strict=True)
        ):
            raise InputError(
                f"{self.name} is not indexed by this game's observations, whose parts have {sizes} values; "
                "give its environment as the rules, or wrap it in a function of observation."
            )
        if ranges[-1].start < 0 and self.starts_at_lowest_count:
            return *observation[:-1], observation[-1] - ranges[-1].start
        if not ranges[-1] and self.starts_at_lowest_count:
            raise InputError(
                f"{self.name} has no values at a count of 0; pass it to sim.count with its count."
            )
        return observation


def load_agent_table(source: object, games: Sequence[Rules], is_counted: bool) -> Strategy | None:
    """None unless the source is such a table for one of these games."""
    is_path = isinstance(source, str | os.PathLike)
    name = os.fspath(source).strip() if isinstance(source, str | os.PathLike) else type(source).__name__
    held = _contents(Path(name)) if is_path else source
    for rules in games:
        sizes = observation_sizes(rules)
        if isinstance(held, np.ndarray):
            table = _of_array(name, held, sizes, is_counted)
        else:
            table = _of_mapping(name, held, len(sizes), is_counted) if isinstance(held, Mapping) else None
        if table and _is_for(table, rules):
            return Strategy(
                name,
                Kind.CHART,
                table.decide,
                AGENT_SIGHTS,
                is_known_pure=True,
                undecided=table.is_undecided,
                observes_count=table.parts > len(sizes),
            )
    return None


def _is_for(table: _Table, rules: Rules) -> bool:
    if table.parts == _GYMNASIUMS_PARTS:
        # A chart can't tell that values for upcards which never come up are just those that it started with.
        return not (
            rules.cards_shown or isinstance(table.places, dict) or table.observations[:, UPCARD].all()
        )
    upcards = table.observations[:, UPCARD]
    return not len(upcards) or bool(upcards.any() if rules.cards_shown else not upcards.all())


def _contents(path: Path) -> object:
    """None for any other kind of file. The reader of charts words what is wrong with a damaged one."""
    with suppress(Exception):
        if path.suffix.lower() == ".npy":
            return np.load(io.BytesIO(read_bytes(path)), allow_pickle=False)
        if path.suffix.lower() == ".json":
            return {_key_in(key): value for key, value in json.loads(read_text(path)).items()}
    return None


def _key_in(text: str) -> object:
    """From `(16, 10, False)` or `((16, 10, np.int64(0)), 1)`."""
    plain = re.sub(r"np\.\w+\((\w+|-\d+)\)", r"\1", text).lower().replace("(", "[").replace(")", "]")
    return tuple(tuple(part) if isinstance(part, list) else part for part in json.loads(plain))


def _of_array(name: str, array: NDArray[Any], sizes: tuple[int, ...], is_counted: bool) -> _Table | None:
    """After the observation's own parts may come one for a count, and then one for the action."""
    if array.shape[: len(sizes)] != sizes or array.dtype.kind not in "iubf":
        return None
    rest = array.shape[len(sizes) :]
    # Where no count is in use, a shorter axis is more likely the number of cards in some other game.
    has_count = bool(rest) and rest[0] > (len(Move) if is_counted else limits.SPECIAL_CARDS + 1)
    has_count |= is_counted and len(rest) == 2
    parts = len(sizes) + has_count
    is_policy = array.ndim == parts and array.dtype.kind != "f"
    if not (is_policy or (array.ndim == parts + 1 and array.shape[-1] > 1)):
        return None
    rows = array.reshape(-1) if is_policy else array.reshape(-1, array.shape[-1]).astype(float, copy=False)
    return _Table(name, rows, np.arange(len(rows)).reshape(array.shape[:parts]), parts)


def _of_mapping(name: str, held: Mapping[Any, Any], parts: int, is_counted: bool) -> _Table | None:
    if not (held and all(isinstance(key, tuple) and key for key in held)):
        return None
    if all(isinstance(key[0], tuple) and len(key) == 2 for key in held):
        held = _by_state((*key, value) for key, value in held.items())
    elif all(isinstance(each, Real) for each in held.values()) and not _are_whole(held.values()):
        held = _by_state((key[:-1], key[-1], value) for key, value in held.items())
    lengths = set(map(len, held))
    if not all(map(_are_whole, held)) or lengths not in ({parts}, {parts + 1}):
        return None
    if lengths != {parts} and not (is_counted or any(key[-1] < 0 for key in held)):
        return None
    if (rows := _rows_of(list(held.values()))) is None:
        return None
    if lengths == {parts} and rows.ndim == 1 and rows.max() < 2:  # as a chart, its gaps are checked
        return None
    return _Table(name, rows, {tuple(map(int, key)): place for place, key in enumerate(held)}, lengths.pop())


def _by_state(entries: Any) -> dict[Any, dict[Any, Any]]:
    """From each state, action and value."""
    gathered: dict[Any, dict[Any, Any]] = {}
    for state, action, value in entries:
        gathered.setdefault(state, {})[action] = value
    return gathered


def _rows_of(entries: list[Any]) -> NDArray[Any] | None:
    """None unless each is an action's number, or each has a value for every action. A missing value is 0."""
    if _are_whole(entries):
        return np.array(entries, int)
    if all(isinstance(each, Mapping) and each.keys() <= _ACTIONS for each in entries):
        actions = range(1 + int(max(max(each, default=1) for each in entries)))
        entries = [[each.get(action, 0) for action in actions] for each in entries]
    with suppress(TypeError, ValueError):
        if (rows := np.array(entries, float)).ndim == 2 and rows.shape[1] > 1:
            return rows
    return None


def _are_whole(things: Any) -> bool:
    return all(isinstance(each, Integral | np.bool_) for each in things)
