"""Trained agents as strategies: they are given an observation, and answer with an action's number."""

import inspect
from typing import Any

from sim.errors import InputError
from sim.game.moves import Move
from sim.game.observations import Observation
from sim.policy.strategy import Kind, Strategy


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

    def as_it_observes(observation: Observation, sizes: tuple[int, ...]) -> object:
        if shape is None:
            return observation
        if shape == (len(sizes),):
            return np.array(observation, agent.observation_space.dtype)
        if shape == (sum(sizes),):  # as FlattenObservation has it
            one_hot = [np.arange(size) == each for each, size in zip(observation, sizes, strict=True)]
            return np.concatenate(one_hot).astype(agent.observation_space.dtype)
        raise InputError(
            f"The agent observes arrays of shape {shape}, but this game's have {len(sizes)} numbers, or "
            f"{sum(sizes)} when flattened; name its rules, or wrap it in a function of observation."
        )

    def predict(
        observation: Observation, observation_sizes: tuple[int, ...], action_count: int, moves: frozenset[str]
    ) -> object:
        """A trained agent."""
        options: dict[str, object] = (
            {"deterministic": True} if "deterministic" in takes or takes_anything else {}
        )
        if "action_masks" in takes:
            options["action_masks"] = np.array([str(move) in moves for move in Move][:action_count])
        answer = agent.predict(as_it_observes(observation, observation_sizes), **options)
        return as_action(
            answer[0] if isinstance(answer, tuple) and not isinstance(answer[0], str) else answer
        )

    return Strategy(name, Kind.FUNCTION, predict, tuple(inspect.signature(predict).parameters))
