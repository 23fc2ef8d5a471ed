import gymnasium
import numpy as np
import pytest
from gymnasium.spaces import Box, MultiDiscrete, flatten_space, unflatten

import sim

SPACE = gymnasium.make("Blackjack-v1").observation_space


def edge(strategy, rules="gymnasium"):
    return sim.solve(strategy, rules).dealer_edge[0]


def plain(total, upcard, soft):
    return total < (19 if soft else 17 if upcard > 6 else 13)


class Agent:
    def __init__(self, space, read):
        self.observation_space, self.read = space, read

    def predict(self, observation, deterministic=False):
        assert deterministic
        assert self.observation_space.contains(observation)
        return np.array(int(plain(*self.read(observation)))), None


@pytest.mark.parametrize(
    "agent",
    [
        lambda obs: int(plain(*obs)),
        lambda observation: np.array([plain(*observation)], int),
        Agent(SPACE, tuple),
        Agent(MultiDiscrete([32, 11, 2]), tuple),
        Agent(flatten_space(SPACE), lambda flat: unflatten(SPACE, flat)),
    ],
)
def test_an_agent_plays_as_it_is(agent):
    assert edge(agent) == edge(plain)


def test_an_agent_of_another_game_is_refused():
    with pytest.raises(sim.InputError, match="shape"):
        edge(Agent(Box(0, 1, (7,)), tuple))


def test_higher_actions_are_the_other_moves():
    def by_observation(obs):
        total, _, _, may_double, may_split, _ = obs
        return 3 if may_split else 2 if may_double and total == 11 else int(total < 17)

    def by_names(total):
        return (
            "split",
            "double" if total == 11 else "hit" if total < 17 else "stand",
            "hit" if total < 17 else "stand",
            "stand",
        )

    assert edge(by_observation, "casino") == pytest.approx(edge(by_names, "casino"))


@pytest.mark.parametrize(
    ("mode", "settings"),
    [
        ({"natural": True}, []),
        ({"sab": False}, ["natural_priority=none"]),
        ({"sab": False, "natural": True}, ["natural_priority=none", "natural_pays=1.5"]),
    ],
)
def test_an_environment_picks_its_rules(mode, settings):
    assert (
        edge(plain, gymnasium.make("Blackjack-v1", **mode))
        == sim.solve(plain, "gymnasium", set=settings).dealer_edge[0]
    )


def test_our_own_environment_does_too_and_no_other():
    assert edge(plain, sim.env("lab")) == edge(plain, "lab")
    with pytest.raises(sim.InputError, match="CartPoleEnv"):
        edge(plain, gymnasium.make("CartPole-v1"))
