from collections import Counter

import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env
from gymnasium.wrappers import FlattenObservation, RecordEpisodeStatistics, vector
from real_blackjack import real_blackjack
from scipy.stats import chi2_contingency

import sim


@pytest.mark.parametrize("rules", ["lab", "exercise", "gymnasium", "casino"])
def test_gymnasiums_own_checker(rules):
    environment = sim.env(rules)
    for seed in range(20):
        environment.reset(seed=seed)
        check_env(environment, skip_render_check=True)


def steps_of(environment, games):
    steps = Counter()
    for _ in range(games):
        seen, over = environment.reset()[0], False
        steps["start", *seen] += 1
        while not over:
            seen, reward, over, *_ = environment.step(int(seen[0] < 18))
        steps["end", seen[0], seen[2], reward] += 1
    return steps


def test_episodes_cant_be_told_from_the_real_blackjacks():
    (environment := sim.env("gymnasium")).reset(seed=1)
    ours, theirs = steps_of(environment, 100_000), steps_of(real_blackjack(), 40_000)
    assert set(theirs) == set(ours)
    for kind in "start", "end":
        assert chi2_contingency([[ours[key], theirs[key]] for key in ours if key[0] == kind]).pvalue > 0.001


def keen(obs):
    total, _, _, *allowed = obs
    hits = (total < 17) * 1
    return np.where(allowed[1], 3, np.where(allowed[0] & (total == 11), 2, hits)) if allowed else hits


@pytest.mark.parametrize(("rules", "dealer"), [("lab", None), ("exercise", "random"), ("casino", None)])
def test_the_mean_return_fits_the_solver(rules, dealer):
    environments, won, games = sim.env(rules, 1000, dealer=dealer), 0, np.zeros(1000, int)
    seen, _ = environments.reset(seed=1)
    while games.min() < 2000:  # so that long games count as often as short ones
        assert environments.observation_space.contains(seen) if not games.any() else True
        seen, rewards, are_over, _, _ = environments.step(keen(seen))
        won, games = won + rewards @ (games < 2000), games + are_over
    assert -won / 2e6 == pytest.approx(sim.solve(keen, rules, dealer=dealer).dealer_edge[0], abs=0.003)


def test_a_finished_game_starts_afresh_on_the_next_step():
    environments = vector.RecordEpisodeStatistics(sim.env("gymnasium", num_envs=50))
    first, _ = environments.reset(seed=3)
    _, rewards, are_over, _, info = environments.step(np.zeros(50, int))
    assert are_over.all()
    assert (info["episode"]["r"] == rewards).all()
    _, rewards, are_over, _, _ = environments.step(np.ones(50, int))
    assert not (are_over.any() or rewards.any())
    assert np.array_equal(environments.reset(seed=3)[0], first)


def test_what_is_forbidden_is_an_error_and_changes_nothing():
    environment = sim.env("casino")
    with pytest.raises(ResetNeeded):
        environment.step(0)
    _, info = environment.reset(seed=1)
    assert list(info["action_mask"][:2]) == [1, 1]
    for action in 4, 5, 9, -1, 0.5, "hit":
        with pytest.raises(sim.InputError, match="0"):
            environment.step(action)
    assert environment.step(0)[2]
    with pytest.raises(ResetNeeded):
        environment.step(0)


def test_random_play_under_wrappers_keeps_to_the_mask():
    environment, actions = (
        RecordEpisodeStatistics(FlattenObservation(sim.env("casino", set="surrender=late"))),
        set(),
    )
    environment.reset(seed=1)
    environment.action_space.seed(1)
    for _ in range(500):
        actions.add(action := environment.action_space.sample())
        if environment.step(action)[2]:
            environment.reset()
    assert actions == {0, 1, 2, 3, 4}


@pytest.mark.parametrize("dealer", ["never-bust", lambda total: total < 11])
@pytest.mark.parametrize("num_envs", [None, 2])
def test_an_environment_that_stands_for_the_rules_brings_its_dealer(dealer, num_envs):
    environment = sim.env("exercise", num_envs, dealer=dealer)
    assert sim.solve(rules=environment).dealer_edge[0] == pytest.approx(-0.200627, abs=1e-6)
    assert sim.solve(rules=environment, dealer="stand-at-17").dealer_edge[0] == pytest.approx(
        0.096141, abs=1e-6
    )
    with pytest.raises(sim.InputError, match="give it alone"):
        sim.solve(rules=[environment, "lab"])
