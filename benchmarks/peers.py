"""Other ways to play these games. Each function plays for a moment, and gives its games a second."""

import random
import subprocess
import tempfile
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from benchmarks.measuring import seconds


def hard_coded_c(game: str) -> float:
    program, arguments, field = _BASELINES[game]
    return float(subprocess.check_output([Path(_built().name, program), *arguments.split()]).split()[field])


_BASELINES = {
    "lab": ("baseline", "lab 5000000", 1),
    "exercise": ("baseline", "exercise 5000000", 1),
    "casino": ("shoe", "5e6 0 basic", 0),
    "shoe": ("shoe", "5e6 0.75 indices", 0),
    "shoe, no count": ("shoe", "5e6 0.75 basic", 0),
}


@cache
def _built() -> tempfile.TemporaryDirectory[str]:
    folder = tempfile.TemporaryDirectory()
    for program in "baseline", "shoe":
        source = Path(__file__).with_name(f"{program}.c")
        subprocess.run(
            ["cc", "-O3", "-march=native", source, "-o", Path(folder.name, program), "-lm"], check=True
        )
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


def gymnasium() -> float:
    import gymnasium

    return stepping(gymnasium.make("Blackjack-v1"))


def stepping(environment: Any, games: int = 5_000) -> float:
    def play() -> None:
        for _ in range(games):
            state, over = environment.reset()[0], False
            while not over:
                state, _, over, _, _ = environment.step(int(state[0] < 17))

    return games / seconds(play)


def stepping_many(environments: Any, steps: int = 500) -> float:
    finished = []

    def play() -> None:
        seen = environments.reset()[0]
        for _ in range(steps):
            seen, _, over, _, _ = environments.step(seen[0] < 17)
            finished.append(np.count_nonzero(over))

    elapsed = seconds(play)
    return float(sum(finished) / elapsed)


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
