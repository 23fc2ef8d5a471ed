"""Other ways to play these games. Each function plays for a moment, and gives its games a second."""

import random
import subprocess
import tempfile
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from benchmarks.measuring import seconds


def hard_coded_c(rules: str) -> float:
    return float(subprocess.check_output([Path(_built().name, "baseline"), rules, "5000000"]).split()[1])


@cache
def _built() -> tempfile.TemporaryDirectory[str]:
    folder = tempfile.TemporaryDirectory()
    source = Path(__file__).with_name("baseline.c")
    subprocess.run(["cc", "-O3", "-march=native", source, "-o", Path(folder.name, "baseline")], check=True)
    return folder


def python_loop(games: int = 100_000) -> float:
    """Of exercise."""

    def final_total() -> int:
        total = 0
        while total < 17:
            total += random.randint(2, 11)
        return total

    def wins() -> bool:
        player = final_total()
        return player <= 21 and not player <= final_total() <= 21

    return games / seconds(lambda: sum(wins() for _ in range(games)))


def plain_numpy(games: int = 500_000) -> float:
    """Of exercise."""
    generator = np.random.default_rng()

    def draw() -> NDArray[np.int8]:
        return generator.integers(2, 12, (2, games), np.int8)

    def wins() -> object:
        totals = draw()
        while (hitting := totals < 17).any():
            totals += draw() * hitting
        player, dealer = totals
        return ((player <= 21) & ((dealer > 21) | (player > dealer))).sum()

    return games / seconds(wins)


def gymnasium(games: int = 5_000) -> float:
    import gymnasium

    environment = gymnasium.make("Blackjack-v1")

    def play() -> None:
        for _ in range(games):
            state, over = environment.reset()[0], False
            while not over:
                state, _, over, _, _ = environment.step(int(state[0] < 17))

    return games / seconds(play)


def envpool(steps: int = 200) -> float:
    import envpool

    environments = envpool.make_gymnasium("Blackjack-v1", num_envs=1024, num_threads=1)
    finished = []

    def play() -> None:
        states = environments.reset()[0]
        for _ in range(steps):
            states, _, over, _, _ = environments.step((states[:, 0] < 17).astype(np.int32))
            finished.append(int(over.sum()))

    elapsed = seconds(play)
    return sum(finished) / elapsed
