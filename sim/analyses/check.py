"""Someone's own program got these counts: is that a bug, or noise?"""

import math
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple, get_args

from scipy.special import betainc, chdtrc, chdtri, chndtrinc

from sim.analyses.odds import solve_one
from sim.errors import InputError
from sim.feedback import tracked
from sim.game.rules import KEYS, Rules, spelled
from sim.inputs.numbers import Count, read_count
from sim.policy.strategy import Matchup, Strategy
from sim.stats.results import Rates, Row, base_row

# A whole class can check correct programs without anyone being sent to look for a bug.
SIGNIFICANCE = 0.001
# The chance that the games we advise do tell two variants apart.
POWER = 0.9
# Below this expected count, the chi-square distribution is too rough at our significance.
FEW = 100


class Outcomes(NamedTuple):
    wins: int
    ties: int
    losses: int


class Variant(NamedTuple):
    dealer: str
    change: dict[str, Any]  # at most one rule
    rates: Rates
    p_value: float

    @property
    def setting(self) -> str:
        return "".join(f"{key}={spelled(value)}" for key, value in self.change.items())

    def row(self) -> Row:
        return {"dealer": self.dealer, "set": self.setting, **self.rates._asdict(), "p_value": self.p_value}


@dataclass(frozen=True)
class Check:
    matchup: Matchup
    outcomes: Outcomes
    rates: Rates
    p_value: float
    fitting: list[Variant]  # other games that the counts fit, best first
    games_needed: int | None  # to tell apart all that fit, if some differ
    fitting_presets: list[str]

    @property
    def consistent(self) -> bool:
        return self.p_value >= SIGNIFICANCE

    @property
    def fits_swapped(self) -> bool:
        """Whether the counts would fit had they been kept from the dealer's side."""
        wins, ties, losses = self.outcomes
        return p_value(Outcomes(losses, ties, wins), self.rates) >= SIGNIFICANCE

    def row(self) -> Row:
        variants = [variant.row() for variant in self.fitting]
        return base_row(self.matchup, self.rates) | {
            "games": sum(self.outcomes),
            **self.outcomes._asdict(),
            "p_value": self.p_value,
            "consistent": self.consistent,
            "games_needed": self.games_needed,
            "fits_swapped": self.fits_swapped,
            "fitting_presets": self.fitting_presets,
            "explanations": [] if self.consistent else variants,
            "also_fit": variants if self.consistent else [],
        }


def read_outcomes(wins: Count, ties: Count, losses: Count) -> Outcomes:
    given = zip((wins, ties, losses), Outcomes._fields, strict=True)
    outcomes = Outcomes(*(read_count(count, f"number of {name}", least=0) for count, name in given))
    read_count(sum(outcomes), "sum of wins, ties and losses")
    return outcomes


def check(
    matchup: Matchup, outcomes: Outcomes, dealers: Sequence[Strategy], presets: Sequence[Matchup]
) -> Check:
    """The counts tested against the matchup, the presets, and each dealer with at most one rule changed."""
    rates = solve_one(matchup).rates
    fit = p_value(outcomes, rates)
    fitting = [
        variant
        for variant in _variants(matchup, outcomes, dealers)
        if variant.p_value >= SIGNIFICANCE and not _same(variant.rates, rates)
    ]
    fitting.sort(key=lambda variant: (-round(variant.p_value, 6), len(variant.change)))
    likeliest = rates if fit >= SIGNIFICANCE or not fitting else fitting[0].rates
    needed = [
        games_to_tell(likeliest, variant.rates) for variant in fitting if not _same(variant.rates, likeliest)
    ]
    # A variant can survive by luck a sample that should have been enough.
    games_needed = max(*needed, 2 * sum(outcomes)) if needed else None
    preset_rates = {other.rules.name: _rates_if_playable(other, {}) for other in presets}
    names = [name for name, odds in preset_rates.items() if odds and p_value(outcomes, odds) >= SIGNIFICANCE]
    return Check(matchup, outcomes, rates, fit, fitting, games_needed, names)


def p_value(outcomes: Outcomes, rates: Rates) -> float:
    """The chance of counts at least this far from the odds: Pearson's test, or exact ones for few games."""
    games = sum(outcomes)
    cells = sorted(zip(rates[:3], outcomes, strict=True))
    if any(count and not chance for chance, count in cells):
        return 0.0
    cells = [(chance, count) for chance, count in cells if chance]
    if len(cells) == 1:
        return 1.0
    if cells[0][0] * games >= FEW:
        distance = sum((count - chance * games) ** 2 / (chance * games) for chance, count in cells)
        return float(chdtrc(len(cells) - 1, distance))
    # Each outcome against those that remain, with Bonferroni's correction.
    tests = [_binomial_p_value(cells[first:]) for first in range(len(cells) - 1)]
    return min(1.0, len(tests) * min(tests))


def _binomial_p_value(cells: list[tuple[float, int]]) -> float:
    chances, counts = zip(*cells, strict=True)
    chance, count, rest = chances[0] / sum(chances), counts[0], sum(counts[1:])
    at_least = betainc(count, rest + 1, chance) if count else 1
    at_most = betainc(rest, count + 1, 1 - chance) if rest else 1
    return 2 * float(min(at_least, at_most))


def games_to_tell(true: Rates, other: Rates) -> int:
    """About how many games of `true` it takes to rule out `other`."""
    pairs = list(zip(true[:3], other[:3], strict=True))
    if impossible := sum(p for p, q in pairs if not q):
        return math.ceil(-math.log(1 - POWER) / impossible)
    freedom = max(1, sum(q > 0 for _, q in pairs) - 1)
    distance = chndtrinc(chdtri(freedom, SIGNIFICANCE), freedom, 1 - POWER)
    return math.ceil(float(distance) / sum((p - q) ** 2 / q for p, q in pairs if q))


def _variants(matchup: Matchup, outcomes: Outcomes, dealers: Sequence[Strategy]) -> Iterator[Variant]:
    changes = [{}, *_changes(matchup.rules)]
    with ThreadPoolExecutor(2) as pool:  # while one thread walks a table, the other solves without the GIL
        for dealer in tracked("Trying variants", dealers):
            solved = list(pool.map(partial(_rates_if_playable, matchup._replace(dealer=dealer)), changes))
            for change, rates in zip(changes, solved, strict=True):
                changes_nothing = change and rates and solved[0] and _same(rates, solved[0])
                if rates and not changes_nothing:
                    yield Variant(dealer.name, change, rates, p_value(outcomes, rates))


def _rates_if_playable(matchup: Matchup, change: dict[str, Any]) -> Rates | None:
    try:
        return solve_one(matchup._replace(rules=replace(matchup.rules, **change))).rates
    except InputError:
        return None


def _changes(rules: Rules) -> list[dict[str, Any]]:
    """The slips that a program might make with one rule."""
    cards = rules.cards
    slips: dict[str, Sequence[Any]] = {
        key: [not getattr(rules, key)] if (kind := get_args(hint)[0]) is bool else get_args(kind)
        for key, hint in KEYS.items()
    } | {
        "cards": [cards[1:], cards[:-1], (cards[0] - 1, *cards), (*cards, cards[-1] + 1), tuple(rules.deck)],
        "target": [rules.target - 1, rules.target + 1],
        "opening_cards": [0, 1, 2],
        "ace_bonus": [0, 10],
    }
    return [{key: value} for key, values in slips.items() for value in values if value != getattr(rules, key)]


def _same(rates: Rates, other: Rates) -> bool:
    """Whether no number of games within the limit could tell the two apart."""
    return math.dist(rates[:3], other[:3]) < 1e-9
