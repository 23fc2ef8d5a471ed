import inspect
from pathlib import Path

import gymnasium
import numpy as np
import pandas as pd
import pytest

import sim

FUNCTIONS = [each for name in sim.__all__ if inspect.isfunction(each := getattr(sim, name))]
REQUIRED = {"strategy": "optimal", "cards": [4, 5], "upcard": 3, "wins": 5, "ties": 0, "losses": 5}
REQUIRED["result"] = pd.DataFrame({"regret": [0.1]})
FIT_NOTHING = [object(), b"17", 1j, {-3}, [None], {1: -2}, gymnasium.make("CartPole-v1"), "a\0b.csv"]


@pytest.mark.parametrize(
    ("function", "argument"),
    [(function, argument) for function in FUNCTIONS for argument in inspect.signature(function).parameters],
)
def test_every_argument_of_every_function_refuses_a_wrong_type(function, argument):
    parameters = inspect.signature(function).parameters
    required = {name: value for name, value in REQUIRED.items() if name in parameters}
    for wrong in FIT_NOTHING:
        with pytest.raises(sim.InputError):
            function(**required | {argument: wrong})
    assert not list(Path().iterdir())


@pytest.mark.parametrize(
    ("arguments", "mend"),
    [
        ({"rules": {"target": 25}}, "sim.Rules(**keys), or give it as set="),
        ({"rules": {}}, "sim.Rules(**keys)"),
        ({"rules": ["lab", gymnasium.make("CartPole-v1")]}, "give Blackjack-v1"),
        ({"rules": 21}, "rules can't be of type int; give a preset's name"),
        ({"rules": []}, "rules is an empty list"),
        ({"strategy": []}, "strategy is an empty list"),
        ({"strategy": sim.Rules(cards=[1, 2])}, "give it as rules="),
        ({"dealer": 17}, "dealer can't be of type int; give a name"),
        ({"set": 0}, "set can't be of type int"),
        ({"set": zip(["target"], [25], strict=True)}, "set can't hold ('target', 25)"),
        ({"set": {"target": b"17"}}, "target can't be set to b'17'"),
        ({"set": {"target": {17: 25}}}, "target can't be set to {17: 25}"),
        ({"client": "tcp://127.0.0.1:1"}, "give a distributed.Client"),
    ],
)
def test_a_refusal_says_what_to_give(arguments, mend):
    with pytest.raises(sim.InputError) as refusal:
        sim.simulate(**arguments)
    assert mend in str(refusal.value)


@pytest.mark.parametrize(
    "settings",
    [
        {"target": np.array([21, 25])},
        {"target": range(21, 26, 4)},
        {"target": {21: "a", 25: "b"}.keys()},
        iter(["target=21", "target=25"]),
    ],
)
def test_settings_come_in_any_collection(settings):
    assert list(sim.solve(rules="exercise", set=settings).rule_target) == [21, 25]
