import numpy as np
import pytest

import sim


def cell(values, total, upcard, soft=False, pair=0):
    return values.query("total == @total and upcard == @upcard and soft == @soft and pair == @pair").iloc[0]


def test_sutton_and_bartos_example():
    assert cell(sim.values("stand-at-20", "gymnasium"), 13, 2, soft=True).value == pytest.approx(
        -0.277204, abs=5e-7
    )
    assert sim.q_table("stand-at-20", "Blackjack-v1")[13, 2, 1, 1] == pytest.approx(-0.277204, abs=5e-7)


@pytest.mark.parametrize(("rules", "shape"), [("gymnasium", (32, 11, 2, 2)), ("exercise", (33, 12, 2, 2))])
def test_the_true_q_table_plays_perfectly(rules, shape, cli):
    assert cli(f"chart --rules {rules} --values --out q.npy --plot values.png").status == 0
    assert np.load("q.npy").shape == shape
    assert list(sim.grade(["q.npy", sim.q_table("optimal", rules)], rules).regret) == pytest.approx(
        [0, 0], abs=1e-12
    )


def test_casino_values_are_the_published_ones():
    """From Eric Farmer's analyser. Only one hand comes to each of these cells."""
    values = sim.values("optimal", "casino")
    eights = cell(values, 16, 10, pair=8)
    assert (eights.stand_value, eights.hit_value) == pytest.approx((-0.5368532992, -0.5353610384), abs=1e-10)
    assert eights.value == eights.split_value == pytest.approx(-0.47489, abs=1e-4)
    assert cell(values, 18, 2, soft=True).double_value == pytest.approx(0.1209800359, abs=1e-10)
    assert eights.reach == pytest.approx(24 / 312 * 23 / 311 * 96 / 310 * 285 / 309)
    assert sim.grade(sim.q_table("optimal", "casino"), "casino").regret[0] < 3e-4


def test_the_endings_add_up_to_the_edge():
    endings = sim.endings("stand-at-17", "lab")
    assert (endings.chance.sum(), endings.chance @ endings.payoff) == pytest.approx(
        (1, -0.067194284), abs=1e-8
    )
    with pytest.raises(sim.InputError, match="split_hands=1"):
        sim.endings(rules="casino")


def test_a_folder_of_checkpoints_is_a_learning_curve(tmp_path):
    truth, noise = sim.q_table("optimal", "gymnasium"), np.random.default_rng(1).normal(size=(32, 11, 2, 2))
    for step in 1, 2, 10:
        np.save(f"q{step}.npy", truth + (truth != 0) * noise / step**2 / 2)
    grades = sim.grade(tmp_path, "gymnasium")
    assert grades.regret.is_monotonic_decreasing
    assert list(sim.plot(grades).axes[0].lines[0].get_ydata()) == list(grades.regret)
