"""What is the smallest change that makes a game fair? Every figure that is given is solved exactly."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any

from sim.analyses.odds import exact_or_why_not
from sim.errors import InputError
from sim.exact.basic import exact_of
from sim.game.keys import spelled
from sim.game.rules import KEYS
from sim.game.variants import changed, nearby_values
from sim.parallel import for_each_matchup
from sim.policy.strategy import Matchup, Strategy
from sim.stats.results import ROUNDING, Exact, Row, base_row

Changes = dict[str, Any]  # a dealer's is a strategy

NEAR_ENOUGH = 0.005  # and at most half as far from the aim as the game was
PAIRS_TRIED, PAIRS_TRIED_WITH_SPLITS = 60, 8
MOST_LISTED = 8  # of single changes, and of pairs
PAIR_MUST_BEAT = 0.8  # a pair's distance from the aim, as a share of that of its better change alone
NEARLY_BEST = 1.25  # if nothing is near enough, this many times the best distance is still listed
ESTIMATE_ERROR = 0.5  # how far off an estimate of an effect may be, as a share of it


@dataclass(frozen=True)
class Adjustment:
    """Up to two changes to a game, and its odds after them. `aim` is the dealer's edge that is wanted."""

    before: Matchup
    edge_before: float
    aim: float
    changes: Changes
    matchup: Matchup
    exact: Exact

    @property
    def miss(self) -> float:
        return abs(self.exact.dealer_edge - self.aim)

    @property
    def effect(self) -> float:
        return self.exact.dealer_edge - self.edge_before

    @property
    def is_near_enough(self) -> bool:
        return self.miss <= max(ROUNDING, min(NEAR_ENOUGH, abs(self.edge_before - self.aim) / 2))

    @property
    def as_typed(self) -> dict[str, str]:
        return {key: spelled(getattr(self.matchup.rules, key)) for key in self.changes}

    @property
    def settings(self) -> str:
        """As `--set` takes them, except for a list of special hands, which is too long for a label."""
        changes = self.as_typed.items()
        return " ".join(key if key == "special_hands" else f"{key}={value}" for key, value in changes)

    def row(self) -> Row:
        return base_row(self.before._replace(dealer=self.matchup.dealer), self.exact) | {
            "changes": self.as_typed,
            "edge_before": self.edge_before,
            "aim": self.aim,
            "near_enough": self.is_near_enough,
        }


def balance(
    matchup: Matchup, dealers: Sequence[Strategy], aim: float = 0, quickly: bool = False
) -> list[Adjustment]:
    """The changes that bring the edge near enough to `aim`, or else nearest: fewest first, then nearest.

    `quickly` tries fewer pairs, and where splits make solving slow, only changes to moves and payouts.
    """
    exact, has_splits = exact_of(matchup), matchup.rules.split_hands > 1
    unchanged = Adjustment(matchup, exact.dealer_edge, aim, {}, matchup, exact)
    if unchanged.is_near_enough:
        return [unchanged]
    keys = [
        key for key, rule in KEYS.items() if not (quickly and has_splits) or rule.is_option or rule.is_payout
    ]
    changes: list[Changes] = [{key: value} for key in keys for value in nearby_values(matchup.rules, key)]
    changes += [
        {"dealer": dealer} for dealer in dealers if dealer != matchup.dealer and not (quickly and has_splits)
    ]
    far_off = _clearly_no_nearer(unchanged, changes) if has_splits and not matchup.rules.replace else []
    rest = [each for each in changes if each not in [estimate.changes for estimate in far_off]]
    singles = [each for each in _solved(unchanged, rest) if abs(each.effect) > ROUNDING]

    # Effects roughly add up, which tells which of the many pairs are worth solving.
    to_pair = sorted([*singles, *far_off], key=lambda each: changes.index(each.changes))
    pairs = [pair for pair in combinations(to_pair, 2) if pair[0].changes.keys() != pair[1].changes.keys()]
    pairs.sort(key=lambda pair: abs(sum(each.exact.dealer_edge for each in pair) - exact.dealer_edge - aim))
    pairs = pairs[: (PAIRS_TRIED_WITH_SPLITS if has_splits else PAIRS_TRIED) // (4 if quickly else 1)]
    alone = {change: each.miss for each in to_pair for change in each.as_typed.items()}
    doubles = [
        each
        for each in _solved(unchanged, [first.changes | second.changes for first, second in pairs])
        if each.miss + ROUNDING < PAIR_MUST_BEAT * min(alone[change] for change in each.as_typed.items())
    ]
    found = sorted([*singles, *doubles], key=lambda each: each.miss)
    near = [each for each in found if each.is_near_enough]
    if not near:  # then the nearest of each size, as long as that is an improvement
        near = [each for each in found if each.miss <= min(NEARLY_BEST * found[0].miss, unchanged.miss)] or [
            unchanged
        ]
    return [
        each
        for size in range(3)
        for each in [each for each in near if len(each.changes) == size][:MOST_LISTED]
    ]


def _clearly_no_nearer(start: Adjustment, candidates: Sequence[Changes]) -> list[Adjustment]:
    """Those that needn't be solved, with estimates for their edges. No estimate is ever shown.

    A change has much the same effect when cards go back, and that game is far quicker to solve.
    """
    endless = start.before._replace(rules=changed(start.before.rules, replace=True))
    if isinstance(odds := exact_or_why_not(endless), InputError):
        return []
    estimates = [
        replace(each, edge_before=start.edge_before, exact=Exact(start.edge_before + each.effect, None))
        for each in _solved(replace(start, before=endless, edge_before=odds.dealer_edge), candidates)
    ]
    return [
        each for each in estimates if each.miss > start.miss + ESTIMATE_ERROR * abs(each.effect) + ROUNDING
    ]


def _solved(start: Adjustment, candidates: Sequence[Changes]) -> list[Adjustment]:
    """An adjustment for each of the candidates that can be played."""
    games = [(changes, game) for changes in candidates if (game := _changed_matchup(start.before, changes))]
    solved = for_each_matchup("Trying changes", exact_or_why_not, [game for _, game in games])
    return [
        replace(start, changes=changes, matchup=game, exact=exact)
        for (changes, game), exact in zip(games, solved, strict=True)
        if isinstance(exact, Exact)
    ]


def _changed_matchup(matchup: Matchup, changes: Changes) -> Matchup | None:
    try:
        rules = changed(
            matchup.rules, **{key: getattr(value, "known_as", value) for key, value in changes.items()}
        )
    except InputError:  # they contradict another key
        return None
    return Matchup(rules, matchup.player, changes.get("dealer", matchup.dealer))
