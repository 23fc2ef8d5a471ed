"""A ramp, which is a bet for each level of a count, and the ways in which sim can work one out."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from sim import limits
from sim.errors import InputError

BEST = "best"  # the bets with the highest SCORE, whatever the bankroll
SHARES_OF_KELLY = {"kelly": 1.0, "half-kelly": 0.5}
SIZINGS = BEST, *SHARES_OF_KELLY

_STEP = re.compile(r"([+-]?\d{1,4})[:=]([+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?)")


class Spread(NamedTuple):
    """A player's smallest and largest bet."""

    smallest: int
    largest: int


@dataclass(frozen=True)
class Sizing:
    """Asks for a ramp to be worked out, within a spread."""

    name: str  # one of SIZINGS
    spread: Spread


@dataclass(frozen=True)
class Ramp:
    steps: tuple[tuple[int, float], ...]  # a level and the bet from there up, lowest first

    def bet(self, level: int) -> float:
        """The bet at this level of the count. The first step's bet holds below that step too."""
        return next((bet for start, bet in reversed(self.steps) if level >= start), self.steps[0][1])

    @property
    def smallest(self) -> float:
        """0 if it ever sits out."""
        return min(bet for _, bet in self.steps)

    @property
    def smallest_placed(self) -> float:
        return min(bet for _, bet in self.steps if bet)

    @property
    def largest(self) -> float:
        return max(bet for _, bet in self.steps)

    def __str__(self) -> str:
        return ",".join(f"{level}:{bet:.12g}" for level, bet in self.steps)


def ramp_of(bets: Mapping[int, float]) -> Ramp:
    """The ramp with the fewest steps that makes these bets, which are for consecutive levels."""
    first, *others = ([*run] for _, run in groupby(bets.items(), lambda step: step[1]))
    return Ramp((first[-1] if others else (0, first[0][1]), *(run[0] for run in others)))


def read_ramp(given: str | Mapping[int, float]) -> Ramp:
    """From `0:1,1:2,2:4`, or a mapping."""
    text = ",".join(f"{level}:{bet}" for level, bet in given.items()) if isinstance(given, Mapping) else given
    parts = re.findall(r"[^,;\s]+", re.sub(r"\s*([:=])\s*", r"\1", text.replace("\u2212", "-")))
    matches = [match for part in parts if (match := _STEP.fullmatch(part))]
    if not parts or len(matches) < len(parts):
        raise InputError(f"The bet {text!r:.60} is not a ramp; write COUNT:BET pairs, as in 0:1,1:2,2:4,3:8.")
    bets: dict[int, float] = {}
    for level, bet in ((int(match[1]), float(match[2])) for match in matches):
        if not 0 <= bet <= limits.MONEY:
            fault = "a negative bet" if bet < 0 else f"a bet past the limit of {limits.MONEY:,}"
            raise InputError(f"The ramp has {fault} at a count of {level}; bet 0 to sit out, or some amount.")
        if level in bets:
            raise InputError(f"The ramp has two bets at a count of {level}; keep just one.")
        bets[level] = bet + 0.0
    if not any(bets.values()):
        raise InputError("The ramp sits every game out; bet something at some count.")
    return Ramp(tuple(sorted(bets.items())))
