"""Environments that deal through a shoe, and the agents that are trained in them."""

import json
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from gymnasium.spaces import flatten_space, unflatten
from gymnasium.utils.env_checker import check_env

import sim

UNSPLIT = {"split_hands": 1}  # which is far quicker to lay out
FULL_SHOE = np.array([24] * 9 + [96])
HI_LO = np.array([-1, 1, 1, 1, 1, 1, 0, 0, 0, -1])


def casino(num_envs=None, **more):
    return sim.env("casino", num_envs, **{"set": UNSPLIT, "count": "hi-lo"} | more)


def cards_shown(environment):
    lines = [line for line in environment.render().splitlines() if line.startswith(("Dealer", "Player"))]
    names = [name for line in lines for name in line.partition("(")[0].split()[1:] if name != "?"]
    return Counter(1 if name == "A" else int(name) for name in names)


def test_gymnasiums_own_checker():
    check_env(casino(bets=[1, 2]), skip_render_check=True)


@pytest.mark.parametrize("more", [{}, {"dealer_shows_card": False}, {"split_hands": 2}])
def test_the_count_and_the_unseen_cards_follow_those_on_the_table(more):
    environment = casino(set=UNSPLIT | more, bets=[1, 3], render_mode="ansi")
    environment.action_space.seed(1)
    (seen, info), before, shuffles = environment.reset(seed=1), FULL_SHOE, 0
    for _ in range(1000):
        assert environment.observation_space.contains(seen)
        seen, _, is_over, _, info = environment.step(environment.action_space.sample())
        shown = cards_shown(environment)
        unseen = before - [shown[card] for card in range(1, 11)]
        assert info["unseen"].tolist() == unseen.tolist()
        assert seen[-1] == (FULL_SHOE - unseen) @ HI_LO * 52 // unseen.sum()
        if is_over:
            seen, info = environment.reset()
            before, shuffles = unseen if unseen.sum() > 78 else FULL_SHOE, shuffles + (unseen.sum() <= 78)
            assert info["unseen"].tolist() == before.tolist()
            assert not any(seen[:-1])
    assert shuffles > 3
    assert environment.reset(seed=2)[1]["unseen"].tolist() == FULL_SHOE.tolist()


def test_a_count_that_goes_by_the_running_count_is_observed_so():
    seen, info = casino(count="ko").reset(seed=1)
    assert seen[-1] == -20 + (FULL_SHOE - info["unseen"]) @ [-1, 1, 1, 1, 1, 1, 1, 0, 0, -1]


def test_a_shoe_that_runs_dry_is_replaced():
    environments = sim.env("lab", 200, count="hi-lo", set="penetration=99%")
    seen, info = environments.reset(seed=1)
    full = environments.rules.deck.counts
    for _ in range(300):
        seen, _, _, _, info = environments.step(seen[0] < 17)
        assert environments.observation_space.contains(seen)
        assert ((info["unseen"] >= 0) & (info["unseen"] <= full)).all()


def test_the_bet_scales_the_same_games_and_must_be_one_of_those_offered():
    small, large = casino(50, bets=[1, 2.5]), casino(50, bets=[1, 2.5])
    seen, _ = small.reset(seed=1)
    large.reset(seed=1)
    with pytest.raises(sim.InputError, match=r"0 \(bet 1\) or 1 \(bet 2.5\)"):
        small.step(np.full(50, 2))
    for _ in range(30):
        hits, is_betting = (seen[0] > 0) & (seen[0] < 15), seen[0] == 0
        seen, rewards, *_ = small.step(hits)
        _, larger, _, _, info = large.step(hits | is_betting)
        assert (larger == 2.5 * rewards).all()
        assert (info["bet"] == 2.5 * (seen[0] > 0)).all()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"count": None, "bets": [1, 2]}, "without a count"),
        ({"count": "hi-lo-18"}, "index plays"),
        ({"set": {"replace": True}}, "nothing to count"),
        *(({"bets": bets}, "list of amounts") for bets in ([], [0], [1, -1], "1,2", 4, [1, np.nan])),
        ({"bets": range(200)}, "limit of 100"),
    ],
)
def test_what_is_refused(arguments, cause):
    with pytest.raises(sim.InputError, match=cause):
        casino(**arguments)


def test_no_start_can_be_chosen_in_a_shoe():
    with pytest.raises(sim.InputError, match="whatever cards come next"):
        casino().reset(options={"observation": (16, 10, 0, 1, 0, 0, 0)})


def action_at(observation):
    """It plays by the count so strongly that a wrong count would show."""
    total, _, _, may_double, _, _, count = observation
    move = np.where(may_double & (total == 11) & (count >= 0), 2, total < np.where(count >= 1, 13, 18))
    return np.where(total == 0, (count >= -1) * 1 + (count >= 2), move)


def by_name(total, true_count, moves):
    if "double" in moves and total == 11 and true_count >= 0:
        return "double"
    return total < (13 if true_count >= 1 else 18)


def counted(strategy, rules, **more):
    return sim.count(strategy, rules, games="20k", seed=1, **more)


def policy_for(environment):
    """Indexed by observations just as they are, so that negative counts are at the end."""
    *index, counts = np.indices([part.n for part in environment.observation_space], np.int8)
    return action_at([*index, np.where(counts > counts.max() // 2, counts - counts.max() - 1, counts)])


def test_every_form_of_agent_is_counted_as_the_function_that_it_stands_for():
    environment = casino(bets=[1, 2, 6])
    expected = counted(by_name, "casino", set=UNSPLIT, count="hi-lo", bet="-2:1,-1:2,2:6")
    policy = policy_for(environment)
    q = np.eye(5, dtype=np.float32)[policy] - 2
    np.save("q.npy", q)
    states = [(*hand, count) for hand in [(0,) * 6, *environment.starts] for count in range(-52, 53)]
    Path("q.json").write_text(json.dumps({str(state): q[state].tolist() for state in states}))
    for agent in "q.npy", "q.json", {state: int(policy[state]) for state in states}:
        found = counted(agent, environment)
        assert (found.bet[0], found.wins[0], len(found)) == (expected.bet[0], expected.wins[0], 1)
        assert found.win_per_100[0] == pytest.approx(expected.win_per_100[0])


def test_functions_and_agents_with_predict_observe_the_count_too():
    environment = sim.env("lab", count="hi-lo", bets=[1, 5])

    def act(observation):
        total, *_, count = observation
        return int(count > 0 if total == 0 else total < 16 + count)

    class Flattened:
        observation_space = flatten_space(environment.observation_space)

        def predict(self, observation):
            return act(unflatten(environment.observation_space, observation)), None

    expected = counted(lambda total, true_count: total < 16 + true_count, "lab", count="hi-lo", bet="0:1,1:5")
    for found in counted(act, environment), counted(Flattened(), environment):
        assert (found.bet[0], found.wins[0]) == (expected.bet[0], expected.wins[0])


def test_an_agent_makes_its_own_bets_in_an_evening_and_they_can_be_plotted():
    environment = sim.env("lab", count="hi-lo", bets=[1, 5])

    def act(observation):
        total, *_, count = observation
        return int(count > 0 if total == 0 else total < 17)

    visit = {"hands": 20, "evenings": 200, "seed": 1}
    expected = sim.evening("stand-at-17", "lab", count="hi-lo", bet="0:1,1:5", **visit).iloc[0]
    own = sim.evening(act, environment, **visit).iloc[0]
    assert (own.bet, own.mean_final) == ("0:1,1:5", expected.mean_final)
    assert sim.evening(act, environment, bet="flat", **visit).mean_staked[0] == 20
    assert sim.plot(counted(act, environment)).axes


def test_an_array_may_also_start_at_the_lowest_count():
    environment = casino(bets=[1, 2, 6])
    policy = policy_for(environment)
    policy[..., 40:-40] = 0  # training never comes to such counts
    shifted = np.roll(policy, -environment.observation_space[-1].start, axis=-1)
    one, other = counted(policy, environment), counted(shifted, environment)
    assert (one.bet[0], one.wins[0]) == (other.bet[0], other.wins[0])


def test_an_agent_wins_in_its_environment_what_count_says():
    environments, won, games = casino(4000, bets=[1, 2, 6]), 0, np.zeros(4000, int)
    seen, _ = environments.reset(seed=1)
    while games.min() < 430:  # about ten shoes
        seen, rewards, are_over, _, _ = environments.step(action_at(seen))
        won, games = won + rewards @ (games < 430), games + are_over
    expected = sim.count(policy_for(casino()), environments, games="5M", seed=1).win_per_100[0]
    assert 100 * won / 430 / 4000 == pytest.approx(expected, abs=0.8)


def test_what_an_agent_needs_to_be_told(caplog):
    environment = casino(bets=[1, 2, 6])
    policy = policy_for(environment)
    with pytest.raises(sim.InputError, match="doesn't say which"):
        counted(policy, "casino", set=UNSPLIT)
    with pytest.raises(sim.InputError, match="not indexed by this game's"):
        counted(policy[..., :21], environment)
    counted(policy, "casino", set=UNSPLIT, count="hi-lo")
    assert "chooses its bets by number" in caplog.text
    assert counted(policy, environment, bet="flat").bet.tolist() == ["0:1"]
    graded = sim.grade(policy, environment)
    assert graded.strategy[0] == "ndarray at count 0"
    assert graded.regret[0] == pytest.approx(sim.grade(policy[..., 0], "casino", set=UNSPLIT).regret[0])
