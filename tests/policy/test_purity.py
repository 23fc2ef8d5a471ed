import itertools
import os
import random
import secrets
import sys
import threading
import time
from contextlib import contextmanager
from functools import partial
from types import SimpleNamespace

import numpy as np
import pytest
from conftest import write

import sim

THRESHOLD_EDGE = 0.096140971486  # exercise with stand-at-17
NEVER = 1e-12  # so that only watching the generator can tell
GLOBAL = np.random.default_rng(1)


def edge(strategy):
    return sim.solve(strategy, "exercise").dealer_edge[0]


def exploring(draw, epsilon=NEVER):
    return lambda total: (total < 17) != (draw() < epsilon)


class Agent:
    def __init__(self, generator, epsilon=NEVER):
        self.parts, self.epsilon = SimpleNamespace(generators=[{"mine": generator}]), epsilon

    def __call__(self, player_sum):
        explores = self.epsilon > 0 and self.parts.generators[0]["mine"].random() < self.epsilon
        return (player_sum < 17) != explores


class Slotted:
    __slots__ = ("generator",)
    shared = random.Random(1)

    def __init__(self):
        self.generator = random.Random(1)

    def own(self):
        return self.generator.random()

    @property
    def of_the_class(self):
        return self.shared.random()


def helper():
    return GLOBAL.random()


def importing():
    from numpy.random import default_rng

    return default_rng().random()


@contextmanager
def another_thread(work):
    stop = threading.Event()

    def repeat():
        while not stop.is_set():
            work()

    thread = threading.Thread(target=repeat)
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-4)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()
        sys.setswitchinterval(interval)


@pytest.mark.parametrize(
    "make",
    [
        lambda: lambda total: random.random() < 0.5,
        lambda: lambda total: total < 17 and random.random() > 1e-12,
        lambda: lambda total: total < 17 and np.random.rand() > 1e-12,
        lambda: lambda rng=np.random.default_rng(1): rng.random() < 0.95,  # noqa: B008
        lambda: lambda total, calls=itertools.count(): next(calls) % 2 == 0,  # noqa: B008
    ],
)
def test_random_and_stateful_strategies_are_refused(make):
    with pytest.raises(sim.InputError, match="return the chance of hitting"):
        edge(make())


def test_a_strategy_that_learns_between_calls_is_asked_again():
    limit = {"total": 17}

    def agent(total):
        return total < limit["total"]

    first = sim.simulate(agent, "lab", games=10).exact_edge[0]
    limit["total"] = 16
    assert (first, sim.simulate(agent, "lab", games=10).exact_edge[0]) == pytest.approx(
        (0.067194292003, 0.112891134168)
    )


DRAWS = {
    "a method": lambda: random.Random(1).random,
    "RandomState": lambda: np.random.RandomState(1).rand,
    "a normal deviate": lambda: lambda old=np.random.RandomState(1): abs(old.randn()),  # noqa: B008
    "a BitGenerator": lambda: np.random.Philox(1).random_raw,
    "spawning": lambda: lambda: GLOBAL.spawn(1)[0].random(),
    "a helper's global": lambda: lambda: helper(),
    "a comprehension's global": lambda: lambda: max(GLOBAL.random() for _ in range(2)),
    "a partial": lambda: partial(random.Random.random, random.Random(1)),
    "a slot": lambda: Slotted().own,
    "a class": lambda: lambda: Slotted().of_the_class,
    "an iterator": lambda: partial(next, (each.random() for each in itertools.repeat(random.Random(1)))),
    "SystemRandom": lambda: random.SystemRandom().random,
    "secrets": lambda: lambda: secrets.randbits(60),
    "a secret below": lambda: lambda: secrets.randbelow(2**60),
    "urandom": lambda: lambda: int.from_bytes(os.urandom(8)),
    "a fresh Random": lambda: lambda: random.Random().random(),
    "a fresh Generator": lambda: lambda: np.random.default_rng().random(),
    "an import": lambda: importing,
}


@pytest.mark.parametrize("kind", DRAWS)
def test_every_generator_in_reach_is_watched(kind):
    with pytest.raises(sim.InputError, match="draws random numbers"):
        edge(exploring(DRAWS[kind]()))
    assert sys.getprofile() is None


@pytest.mark.parametrize("make", [random.Random, np.random.default_rng, np.random.RandomState])
def test_an_agent_is_refused_only_if_it_draws(make):
    with pytest.raises(sim.InputError, match="draws random numbers"):
        edge(Agent(make(1)))
    assert edge(Agent(make(1), epsilon=0)) == pytest.approx(THRESHOLD_EDGE)


@pytest.mark.parametrize("make", [random.Random, np.random.default_rng])
def test_a_generator_that_is_seeded_in_each_call_is_pure(make):
    assert edge(exploring(lambda: make(1).random())) == pytest.approx(THRESHOLD_EDGE)


def test_a_neighbours_generator_is_watched(cli):
    write("noise.py", "import random\nSOURCE = random.Random(1)")
    write("mine.py", "import noise\ndef f(total): return total != 12 or noise.SOURCE.random() > 1e-12")
    assert "draws random numbers" in cli("solve --strategy mine.py").refusal()


def test_a_large_q_table_hides_no_generator():
    agent = Agent(random.Random(1))
    agent.q = {state: [0.0, 0.0] for state in range(100_000)}
    with pytest.raises(sim.InputError, match="draws random numbers"):
        edge(agent)


@pytest.mark.parametrize("generator", [random, np.random, random.Random(1), GLOBAL], ids=range(4))
@pytest.mark.parametrize("waits", [False, True])
def test_another_threads_draws_never_count(generator, waits):
    agent = Agent(generator, epsilon=0)

    def pure(total):
        if waits:
            time.sleep(1e-5)  # the other thread draws during every call
        return agent(total)

    with another_thread(generator.random):
        assert edge(pure) == pytest.approx(THRESHOLD_EDGE)


def test_a_draw_is_seen_beside_an_idle_thread():
    with another_thread(partial(time.sleep, 0.01)), pytest.raises(sim.InputError, match="draws random"):
        edge(Agent(np.random.default_rng(1)))


@pytest.mark.parametrize("generator", [random, GLOBAL], ids=range(2))
def test_exploring_is_refused_while_another_thread_shares_the_generator(generator):
    with (
        another_thread(generator.random),
        pytest.raises(sim.InputError, match="return the chance of hitting"),
    ):
        edge(Agent(generator, epsilon=0.05))
