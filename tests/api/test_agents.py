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


@pytest.mark.parametrize(
    ("rules", "changes"),
    [("casino", {"split_hands": 1}), ("pontoon", {"split_hands": 1, "replace": True}), ("exercise", {})],
)
def test_any_table_that_an_environments_observations_index_is_graded(rules, changes):
    environment = sim.env(rules, set=changes)
    sizes, actions = [part.n for part in environment.observation_space], environment.action_space.n
    q = np.random.default_rng(1).normal(size=(*sizes, actions))
    names, policy = ["stand", "hit", "double", "split", "surrender"], np.zeros(sizes, int)

    def greedy(observation, moves):
        policy[observation] = max(map(names.index, moves), key=q[observation].__getitem__)
        return names[policy[observation]]

    expected, states = edge(greedy, environment), environment.starts
    tables = [q, policy, {state: q[state] for state in states}]
    tables += [{(state, action): q[state][action] for state in states for action in range(actions)}]
    if actions > 2:
        tables += [{state: policy[state] for state in states}]
    assert sim.grade(tables, environment).dealer_edge.tolist() == pytest.approx([expected] * len(tables))
    if actions > 2:
        with pytest.raises(sim.InputError, match="where it isn't allowed"):
            edge(q.argmax(axis=-1), environment)


def test_a_table_by_observation_may_hold_chances_and_nan():
    environment = sim.env("gymnasium", set="card_trick=4")
    table = np.zeros([*(part.n for part in environment.observation_space), 2])
    table[:15], table[15:18], table[18:] = [0.25, 0.75], [0.5, 0.5], [1, 0]
    by_chance = edge(lambda total: 0.75 if total < 15 else 0.5 if total < 18 else 0, environment)
    assert edge(table, environment) == pytest.approx(by_chance)
    table[:17], table[17:] = [np.nan, -1], [-1, np.nan]
    assert edge(table, environment) == pytest.approx(edge("stand-at-17", environment))
