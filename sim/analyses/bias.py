"""How far does a game favour the dealer, and which rule is to blame?

A game in which both seats stand at the same total and nobody has a special rule is exactly fair. Each way in
which the real game differs is a cause, and its Shapley share is what it adds to the edge, averaged over every
order in which the causes could be brought in.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any, NamedTuple

from sim.analyses.decisions import Decisions, decisions_of
from sim.analyses.odds import solve_one
from sim.errors import UnplayableError
from sim.feedback import log, tracked
from sim.policy.strategy import Matchup, stand_at
from sim.stats.results import ROUNDING, Rates, Row, base_row, rates_of

FAIR: dict[str, Any] = {
    "ties": "push",
    "double_bust": "push",
    "player_wins_on_target": False,
    "dealer_wins_on_target": False,
    "dealer_must_draw": False,
    "natural_priority": "none",
    "natural_pays": 1.0,
}


class Cause(NamedTuple):
    key: str  # a rule key, "dealer" or "strategy"
    share: float
    edge_without: float  # the edge if this alone were made fair


class Ceiling(NamedTuple):
    """The best that a player can do."""

    best_threshold: int
    best_threshold_edge: float
    optimal_edge: float


@dataclass(frozen=True)
class Bias:
    matchup: Matchup
    rates: Rates
    threshold: int  # at which both seats stand in the fair game
    causes: list[Cause]  # most in the dealer's favour first, then the strategy's
    ceiling: Ceiling | None  # None if perfect play is too large to solve

    def row(self) -> Row:
        return base_row(self.matchup, self.rates) | {
            **(self.ceiling._asdict() if self.ceiling else dict.fromkeys(Ceiling._fields)),
            "fair_threshold": self.threshold,
            "causes": {cause.key: cause.share for cause in self.causes},
            "edge_without": {cause.key: cause.edge_without for cause in self.causes},
        }


def bias(matchup: Matchup) -> Bias:
    rates, threshold = solve_one(matchup).rates, matchup.player.threshold
    try:
        decisions = decisions_of(matchup)
    except UnplayableError as error:
        if threshold is None:
            raise
        log.warning("Perfect play is left out: %s", error)
        return Bias(matchup, rates, threshold, _causes(matchup, threshold), None)
    ceiling = _ceiling(decisions)
    threshold = _threshold_played(decisions) if threshold is None else threshold
    if threshold is not None:
        return Bias(matchup, rates, threshold, _causes(matchup, threshold), ceiling)
    threshold, edge = ceiling.best_threshold, ceiling.best_threshold_edge
    causes = [*_causes(matchup, threshold), Cause("strategy", rates.dealer_edge - edge, edge)]
    return Bias(matchup, rates, threshold, causes, ceiling)


def _ceiling(decisions: Decisions) -> Ceiling:
    totals = sorted({cell.total for cell in decisions.cells}) or [0]
    edges = {
        threshold: -float(decisions.hitting(decisions.totals < threshold).values()[0])
        for threshold in tracked("Trying thresholds", [*totals, totals[-1] + 1])
    }
    lowest = min(edges.values())
    best = next(threshold for threshold, edge in edges.items() if edge <= lowest + ROUNDING)
    return Ceiling(best, edges[best], rates_of(decisions.best.odds()).dealer_edge)


def _threshold_played(decisions: Decisions) -> int | None:
    """The N for which the player does just as stand-at-N does, if there is one."""
    reached = decisions.hitting(decisions.chances).reach()[decisions.at] > 0
    totals, chances = decisions.totals[reached], decisions.chances[reached]
    threshold = int(totals[chances > 0].max(initial=-1)) + 1
    return threshold if (chances == (totals < threshold)).all() else None


def _causes(real: Matchup, threshold: int) -> list[Cause]:
    mirror = stand_at(threshold)
    keys = [key for key, fair in FAIR.items() if getattr(real.rules, key) != fair]
    if real.dealer != mirror:
        keys.append("dealer")

    def edge_with(kept: frozenset[str]) -> float:
        undone = {key: FAIR[key] for key in keys if key in FAIR and key not in kept}
        rules = replace(
            real.rules, overridden=tuple(dict.fromkeys([*real.rules.overridden, *undone])), **undone
        )
        return solve_one(
            Matchup(rules, mirror, real.dealer if "dealer" in kept else mirror)
        ).rates.dealer_edge

    subsets = [frozenset(kept) for size in range(len(keys) + 1) for kept in combinations(keys, size)]
    edges = {kept: edge_with(kept) for kept in tracked("Weighing causes", subsets)}
    causes = [Cause(key, _shapley_share(key, edges), edges[subsets[-1] - {key}]) for key in keys]
    return sorted(causes, key=lambda cause: -cause.share)


def _shapley_share(key: str, edges: Mapping[frozenset[str], float]) -> float:
    causes = max(map(len, edges))
    return math.fsum(
        (edges[others | {key}] - edge) / (causes * math.comb(causes - 1, len(others)))
        for others, edge in edges.items()
        if key not in others
    )
