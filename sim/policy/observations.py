"""What an agent observes, as Gymnasium's Blackjack has it, and the action with which it answers."""

import inspect
from collections.abc import Callable
from typing import Any

from sim.errors import InputError
from sim.game.machine import State, moves
from sim.game.moves import DOUBLE, SPLIT, SURRENDER, Move
from sim.game.rules import Rules

Observation = tuple[int, ...]
_OPTIONS = DOUBLE, SPLIT, SURRENDER


def observe(rules: Rules, state: State) -> Observation:
    """The total, the upcard or 0, and whether it is soft. With more moves, also which are allowed."""
    hand, upcard = state.player, state.dealer.cards[0] if rules.has_upcard else 0
    allowed = [int(move in moves(rules, state, "player")) for move in _OPTIONS] if rules.options else []
    return hand.total, upcard, int(hand.soft), *allowed


def observation_sizes(target: int, highest_card: int, has_options: bool) -> tuple[int, ...]:
    return (
        max(target, highest_card) + highest_card + 1,
        highest_card + 1,
        2,
        *[2] * (len(_OPTIONS) * has_options),
    )


def as_action(answer: Any) -> Any:
    """A number from 2 up is a move too, where the function goes by an observation."""
    if getattr(answer, "shape", None) in ((), (1,)) and hasattr(answer, "item"):
        answer = answer.item()
    return Move(answer) if type(answer) is int and 0 <= answer < len(Move) else answer


def predicting(agent: Any) -> Callable[..., object]:
    """A function for an agent with `predict`, such as one of Stable-Baselines3's."""
    import numpy as np

    takes = inspect.signature(agent.predict).parameters
    options = (
        {"deterministic": True}
        if "deterministic" in takes or any(each.kind is each.VAR_KEYWORD for each in takes.values())
        else {}
    )
    shape = getattr(getattr(agent, "observation_space", None), "shape", None)

    def predict(observation: Observation, moves: frozenset[str], target: int, highest_card: int) -> object:
        given: Any = observation
        sizes = observation_sizes(target, highest_card, len(observation) > 3)
        if shape == (len(sizes),):
            given = np.array(observation, agent.observation_space.dtype)
        elif shape == (sum(sizes),):  # as FlattenObservation has it
            given = np.concatenate(
                [np.arange(size) == each for each, size in zip(observation, sizes, strict=True)]
            )
            given = given.astype(agent.observation_space.dtype)
        elif shape is not None:
            raise InputError(
                f"The agent observes arrays of shape {shape}, but this game's have {len(sizes)} numbers, or "
                f"{sum(sizes)} when flattened; name its rules, or wrap it in a function of observation."
            )
        mask = np.array([str(move) in moves for move in Move][: len(Move) if len(sizes) > 3 else 2])
        answer = agent.predict(
            given, **options, **({"action_masks": mask} if "action_masks" in takes else {})
        )
        return answer[0] if isinstance(answer, tuple) and not isinstance(answer[0], str) else answer

    return predict
