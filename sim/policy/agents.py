"""Trained agents as strategies: they are given an observation, and answer with an action's number."""

import inspect
import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from sim.errors import InputError
from sim.game.moves import Move
from sim.game.observations import Observation, action_count, observation_sizes
from sim.game.rules import Rules
from sim.policy.counts import CardCount
from sim.policy.ramps import Ramp, ramp_of
from sim.policy.strategy import Kind, Strategy
from sim.policy.tracebacks import error_and_line

AGENT_SIGHTS = "observation", "observation_ranges", "action_mask"


def as_action(answer: Any) -> Any:
    """A number from 2 up is a move too, where the function goes by an observation."""
    if getattr(answer, "shape", None) in ((), (1,)) and hasattr(answer, "item"):
        answer = answer.item()
    return Move(answer) if type(answer) is int and 0 <= answer < len(Move) else answer


def from_agent(agent: Any, name: str) -> Strategy:
    """For an object with `predict`, such as one of Stable-Baselines3's agents."""
    import numpy as np

    takes = inspect.signature(agent.predict).parameters
    takes_anything = any(each.kind is each.VAR_KEYWORD for each in takes.values())
    shape = getattr(getattr(agent, "observation_space", None), "shape", None)

    def as_it_observes(observation: Observation, ranges: tuple[range, ...]) -> object:
        if shape is None:
            return observation
        if shape == (len(ranges),):
            return np.array(observation, agent.observation_space.dtype)
        if shape == (flat := sum(map(len, ranges)),):  # as FlattenObservation has it
            one_hot = [np.equal(values, each) for each, values in zip(observation, ranges, strict=True)]
            return np.concatenate(one_hot).astype(agent.observation_space.dtype)
        raise InputError(
            f"The agent observes arrays of shape {shape}, but this game's have {len(ranges)} numbers, or "
            f"{flat} when flattened; give its environment as the rules, or wrap it in a function of "
            "observation."
        )

    def predict(
        observation: Observation, observation_ranges: tuple[range, ...], action_mask: tuple[bool, ...]
    ) -> object:
        """A trained agent."""
        options: dict[str, object] = (
            {"deterministic": True} if "deterministic" in takes or takes_anything else {}
        )
        if "action_masks" in takes:
            options["action_masks"] = np.array(action_mask)
        answer = agent.predict(as_it_observes(observation, observation_ranges), **options)
        return as_action(
            answer[0] if isinstance(answer, tuple) and not isinstance(answer[0], str) else answer
        )

    return Strategy(name, Kind.FUNCTION, predict, AGENT_SIGHTS)


def observing_count(agent: Strategy, count: CardCount, levels: range, actions: int) -> Strategy:
    """The agent, with the count at the end of each observation, as its environment has it.

    That has so many `actions`, which may be more than the moves where it also chooses among bets.
    """
    sight = f"{count.by}_count"

    def decide(**seen: Any) -> object:
        level = math.floor(seen[sight] if sight in agent.looks_at else seen.pop(sight))
        return _asked(agent, seen, level, levels, actions)

    return replace(agent, decide=decide, looks_at=tuple(dict.fromkeys([*agent.looks_at, sight])))


def at_count_zero(agent: Strategy) -> Strategy:
    """For a game in which no count is kept."""
    return replace(
        agent, name=f"{agent.name} at count 0", decide=lambda **seen: _asked(agent, seen, 0, range(0), 0)
    )


def ramp_chosen_by(agent: Strategy, rules: Rules, levels: range, bets: Sequence[float]) -> Ramp | None:
    """Before the deal it observes nothing but the count. None for a function that needs more than that."""
    if not set(agent.looks_at) <= set(AGENT_SIGHTS):
        return None
    ranges = tuple(map(range, observation_sizes(rules)))
    offered = dict(zip(AGENT_SIGHTS, [(0,) * len(ranges), ranges, (True,) * len(bets)], strict=True))

    def bet_at(level: int) -> float:
        seen = {sight: offered[sight] for sight in agent.looks_at}
        try:
            action = _asked(agent, seen, level, levels, action_count(rules))
        except InputError:
            raise
        except Exception as error:
            raise InputError(
                f"{agent.name} raised {error_and_line(error)} when asked for its bet at a count of "
                f"{level}; fix it."
            ) from None
        if not (isinstance(action, int) and 0 <= action < len(bets)):
            raise InputError(
                f"{agent.name} answered {action!r:.40} when asked for its bet at a count of {level}; "
                f"where the total is 0, have it choose one action from 0 to {len(bets) - 1}."
            )
        return bets[action]

    return ramp_of({level: bet_at(level) for level in levels})


def _asked(agent: Strategy, seen: dict[str, Any], level: int, levels: range, actions: int) -> object:
    assert agent.decide
    more = (level,), (levels,), (False,) * (actions - len(seen.get("action_mask", ())))
    return agent.decide(
        **seen
        | {sight: seen[sight] + each for sight, each in zip(AGENT_SIGHTS, more, strict=True) if sight in seen}
    )
