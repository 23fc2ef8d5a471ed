import copy
import pickle
import subprocess
import sys
from collections import Counter

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env
from gymnasium.vector import SyncVectorEnv
from gymnasium.wrappers import FlattenObservation, RecordEpisodeStatistics, vector
from real_blackjack import real_blackjack
from scipy.stats import chi2_contingency

import sim
import sim.envs
from sim import cache
from sim.inputs.rule_files import PRESETS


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


SMALL_CASINO = {"cards": [1, 2, 3, 4], "target": 9, "ace_bonus": 4, "dealer": "stand-at-7", "copies": 12}
KINDS = [
    {"rules": "gymnasium"},
    {"rules": "lab"},
    {"rules": "exercise", "dealer": "random"},
    {"rules": "casino", "set": SMALL_CASINO},
    {"rules": "casino", "set": SMALL_CASINO, "count": "best", "bets": [1, 2, 3, 4, 5, 6]},
]


@pytest.mark.parametrize(
    "make", [lambda: sim.env("gymnasium"), lambda: gymnasium.make("Blackjack-v1").unwrapped]
)
def test_every_card_comes_from_np_random_as_in_the_real_blackjack(make):
    (environment := make()).reset(seed=0)

    def after_a_hit(seed):
        twin = copy.deepcopy(environment)
        twin.np_random = np.random.default_rng(seed)
        return twin.step(1)[0]

    assert len(set(map(after_a_hit, range(200)))) == 10
    assert list(map(after_a_hit, range(9))) == list(map(after_a_hit, range(9)))
    saved, dealt = environment.np_random.bit_generator.state, [environment.reset()[0] for _ in range(9)]
    environment.np_random.bit_generator.state = saved
    assert [environment.reset()[0] for _ in range(9)] == dealt


def test_copies_of_a_vector_follow_the_generators_that_they_are_given():
    (environments := sim.env("lab", 50)).reset(seed=1)

    def after_a_hit(seed):
        twin = copy.deepcopy(environments)
        twin.np_random = np.random.default_rng(seed)
        return twin.step(np.ones(50, int))[0][0].tolist()

    assert after_a_hit(1) == after_a_hit(1) != after_a_hit(2)


@pytest.mark.parametrize("kind", KINDS)
def test_a_vector_is_just_like_gymnasiums_vector_of_single_ones(kind):
    ours, theirs = sim.env(num_envs=4, **kind), SyncVectorEnv([lambda: sim.env(**kind)] * 4)
    assert (ours.observation_space, ours.action_space.nvec.tolist()) == (
        theirs.observation_space,
        theirs.action_space.nvec.tolist(),
    )
    ours.action_space.seed(1)
    rng = np.random.default_rng(1)
    np.testing.assert_equal(ours.reset(seed=[7, 7, 2**70, 0]), theirs.reset(seed=[7, 7, 2**70, 0]))
    for step in range(300):
        actions = ours.action_space.sample()
        np.testing.assert_equal(ours.step(actions), theirs.step(actions))
        if step % 7 == 0:
            mask = np.append(True, rng.random(3) < 0.5)[rng.permutation(4)]
            seeds = [step, None, 3, None] if step % 2 else None
            one, other = (each.reset(seed=seeds, options={"reset_mask": mask})[0] for each in (ours, theirs))
            np.testing.assert_equal(one, other)


def test_one_seed_gives_a_vector_games_that_no_other_seed_shares():
    environments = sim.env("gymnasium", 100)
    first, second = (np.array(environments.reset(seed=seed)[0]) for seed in (0, 1))
    assert (first[:, 1:] == second[:, :-1]).all(axis=0).mean() < 0.2


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"options": {"reset_mask": np.array([0, 1, 1])}}, "True or False"),
        ({"options": {"reset_mask": np.array([True])}}, "each of the 3"),
        ({"options": {"observations": (13, 2, 1)}}, "no option 'observations'"),
        ({"options": (13, 2, 1)}, "must be a dict"),
        ({"options": {"observation": (13, 2)}}, "3 whole-number parts"),
        ({"options": {"observation": (13.5, 2, 0)}}, "3 whole-number parts"),
        ({"options": {"observation": (25, 2, 0)}}, "never has a move"),
        ({"seed": [1, 2]}, "each of the 3"),
        ({"seed": [1, -2, 3]}, "0 or more"),
    ],
)
def test_a_reset_that_is_refused_changes_nothing(arguments, cause):
    (environments := sim.env("gymnasium", 3)).reset(seed=1)
    twin = copy.deepcopy(environments)
    with pytest.raises(sim.InputError, match=cause):
        environments.reset(**arguments)
    np.testing.assert_equal(environments.step([1, 1, 1]), twin.step([1, 1, 1]))


def moves_on(environment):
    seen = []
    for _ in range(40):
        seen.append(outcome := environment.step(int(environment.action_masks().argmax())))
        if outcome[2]:
            environment.reset()
    return seen


@pytest.mark.parametrize(
    "kind", [*KINDS, {"rules": "lab", "dealer": lambda total, player_total: total < player_total}]
)
def test_a_pickle_is_small_and_plays_on_alike(kind):
    (environment := sim.env(**kind)).reset(seed=1)
    pickled = pickle.dumps(environment)
    assert len(pickled) < 20_000
    cache.clear()  # as in another process
    twin = pickle.loads(pickled)
    np.testing.assert_equal(moves_on(twin), moves_on(environment))
    assert sim.solve(rules=twin).dealer_edge[0] == sim.solve(rules=environment).dealer_edge[0]


def test_a_pickle_from_another_version_is_refused(monkeypatch):
    pickled = pickle.dumps(sim.env("lab"))
    cache.clear()
    monkeypatch.setattr("sim.api.env_setup.__version__", "0")
    with pytest.raises(sim.InputError, match="another version"):
        pickle.loads(pickled)


def test_every_preset_is_registered():
    assert all(gymnasium.spec(f"sim/{name}-v0").kwargs == {"rules": name} for name in PRESETS)
    check_env(gymnasium.make("sim/easy21-v0", render_mode="ansi").unwrapped)
    assert gymnasium.make("sim/lab-v0", render_mode=None, set="target=25").unwrapped.rules.target == 25
    assert type(gymnasium.make_vec("sim/lab-v0", 3)) is type(sim.env("lab", 3))
    program = "import gymnasium, sim; print(gymnasium.spec('sim/lab-v0').id)"
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "sim/lab-v0\n"


def test_the_text_shows_the_cards_but_no_hole_card():
    environment = sim.env("gymnasium", render_mode="ansi")
    environment.reset(seed=1, options={"observation": (12, 7, 1)})
    assert environment.render() == "Dealer: 7 ?\nPlayer: A A (soft 12)"
    reward = environment.step(0)[1]
    dealer, _, result = environment.render().splitlines()
    assert dealer.startswith("Dealer: 7 ")
    assert "?" not in dealer
    assert result == f"Result: {reward:+g}"
    with pytest.raises(sim.InputError, match="ansi"):
        sim.env("lab", render_mode="human")


def mean_return(environments, start, first, policy):
    seen, _ = environments.reset(seed=1, options={"observation": start})
    assert (np.transpose(seen) == start).all()
    actions, won, playing = np.full(environments.num_envs, first), 0, True
    while np.any(playing):
        seen, rewards, are_over, _, _ = environments.step(actions)
        won, playing, actions = won + rewards * playing, playing & ~are_over, policy(seen)
    return won.mean()


@pytest.mark.parametrize(
    ("rules", "start", "first"),
    [
        ("gymnasium", (13, 2, 1), 1),
        ("gymnasium", (21, 10, 1), 0),  # which is mostly a natural
        ("lab", (16, 9, 0), 1),
        ("lab", (19, 2, 0), 0),
        ("exercise", (14, 0, 0), 1),
        ("easy21", (15, 3, 0), 1),
    ],
)
def test_a_chosen_start_is_worth_what_the_solver_says(rules, start, first):
    expected = sim.q_table("stand-at-20", rules)[*start, first]
    found = mean_return(sim.env(rules, 60_000), start, first, lambda seen: seen[0] < 20)
    assert found == pytest.approx(expected, abs=0.012)


@pytest.mark.parametrize("more", [{}, {"hit_after_double": True, "card_trick": 4, "split_hands": 2}])
def test_every_start_can_be_had_and_played(more):
    starts = sim.env("casino", set=SMALL_CASINO | more).starts
    environments = sim.env("casino", len(starts), set=SMALL_CASINO | more)
    seen, info = environments.reset(seed=1, options={"observation": np.transpose(starts)})
    assert list(zip(*seen, strict=True)) == starts
    assert (info["action_mask"][:, 2:] == np.array(starts)[:, -3:]).all()
    environments.step(environments.action_space.sample())


def test_a_start_that_the_deck_cant_deal_is_refused():
    environment = sim.env(sim.Rules(cards=range(1, 11), replace=False, target=12, dealer="stand-at-9"))
    with pytest.raises(sim.InputError, match="came to"):
        environment.reset(options={"observation": (2, 0, 0)})  # which takes two aces
    with pytest.raises(ResetNeeded):
        environment.step(0)
