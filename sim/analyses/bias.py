"""How far does a game favour the dealer, and which rule is to blame?

A game in which both seats stand at the same total and nobody has a special rule is exactly fair. Each way in
which the real game differs is a cause, and its Shapley share is what it adds to the edge, averaged over every
order in which the causes could be brought in. The player's strategy comes in after the rules and the dealer,
and last of all come the moves that only a strategy can make use of.
"""

import math
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from sim.analyses.odds import simulate, solved_once
from sim.errors import InputError, UnplayableError
from sim.exact.basic import exact_of, with_basic_solved
from sim.exact.decisions import Decisions, decisions_of
from sim.feedback import log, tracked
from sim.game.moves import HIT
from sim.game.rules import KEYS
from sim.game.variants import changed, keys_for_the_player, unfair_keys
from sim.inputs.sampling import read_sampling
from sim.policy.strategy import Matchup, stand_at, usual_threshold
from sim.stats.results import ROUNDING, Z95, Exact, Odds, Row, base_row, payoff_variance

DEALT_GAMES = 10**7  # for the deviation, where it isn't solved

Solve = Callable[[Sequence[Matchup]], list[Exact | InputError]]


class Cause(NamedTuple):
    key: str  # a rule key, "dealer" or "strategy"
    share: float
    edge_without: float | None  # the edge if this alone were made fair, unless the player can't play that


class BestPlay(NamedTuple):
    """The dealer's edge against the best stand-at-N, and against perfect play."""

    best_threshold: int
    best_threshold_edge: float
    optimal_edge: float


@dataclass(frozen=True)
class Bias:
    matchup: Matchup
    exact: Exact
    threshold: int  # at which both seats stand in the fair game
    causes: list[Cause]  # the rules and the dealer, most in the dealer's favour first; then the player's
    best_play: BestPlay | None  # None if perfect play is too large to solve
    results: Odds  # of one game: exact, or else dealt, where pairs are split

    @property
    def hands_to_notice(self) -> int | None:
        """The number of games after which a 95% test tells this game from a fair one, four times in five."""
        if abs(self.exact.dealer_edge) < ROUNDING:
            return None
        errors = Z95 + NormalDist().inv_cdf(0.8)
        return max(1, math.ceil(errors**2 * payoff_variance(self.results) / self.exact.dealer_edge**2))

    def share_misleads(self, cause: Cause) -> bool:
        """Whether the cause helps one side on average, but the other side in this very game."""
        effect = 0 if cause.edge_without is None else self.exact.dealer_edge - cause.edge_without
        return min(abs(effect), abs(cause.share)) > ROUNDING and (effect > 0) != (cause.share > 0)

    def row(self) -> Row:
        return base_row(self.matchup, self.exact) | {
            **(self.best_play._asdict() if self.best_play else dict.fromkeys(BestPlay._fields)),
            "hands_to_notice": self.hands_to_notice,
            "dealt_games": None if self.exact.odds else DEALT_GAMES,
            "fair_threshold": self.threshold,
            "causes": {cause.key: cause.share for cause in self.causes},
            "edge_without": {cause.key: cause.edge_without for cause in self.causes},
        }


def bias_of(matchup: Matchup) -> Bias:
    """The matchup's edge, divided among its causes."""
    exact, own, best_play = exact_of(matchup), matchup.player.threshold, None
    try:
        decisions = decisions_of(with_basic_solved(matchup))
    except UnplayableError as error:
        if own is None:
            raise
        log.warning("Perfect play is left out: %s", error)
        threshold = own
    else:
        best_play, own = _best_play(decisions), _threshold_played(decisions) if own is None else own
        threshold = _nearest_threshold(matchup, best_play) if own is None else own

    mirror = matchup._replace(player=stand_at(threshold))
    solve = partial(solved_once, "Weighing causes", known={matchup: exact})
    keys = unfair_keys(matchup.rules) + ([] if matchup.dealer == mirror.player else ["dealer"])
    players_keys = ["strategy", *keys_for_the_player(matchup.rules)] if own is None else []
    # Solving all that will be wanted at once keeps every core busy. The slowest come first.
    slowest = [made_fair(matchup, [key], threshold) for key in keys + players_keys]
    slowest += _with_each_subset_fair(matchup, players_keys[1:], threshold).values()
    solve([*slowest, *_with_each_subset_fair(mirror, keys, threshold).values()])
    shares = _shapley_shares(mirror, keys, threshold, solve)
    if own is None:
        gap = exact.dealer_edge - math.fsum(shares.values())
        shares |= _players_shares(matchup, gap, threshold, solve)
    without = solve([made_fair(matchup, [key], threshold) for key in shares])
    causes = [
        Cause(key, shares[key], None if isinstance(odds, InputError) else odds.dealer_edge)
        for key, odds in zip(shares, without, strict=True)
    ]
    results = exact.odds or simulate([matchup], read_sampling(DEALT_GAMES, seed=0))[0].counts
    return Bias(matchup, exact, threshold, causes, best_play, results)


def made_fair(matchup: Matchup, causes: Collection[str], threshold: int) -> Matchup:
    """The matchup with these causes removed."""
    fair = {key: rule.fair for key, rule in KEYS.items() if key in causes and rule.fair is not None}
    return Matchup(
        changed(matchup.rules, **fair),
        stand_at(threshold) if "strategy" in causes else matchup.player,
        stand_at(threshold) if "dealer" in causes else matchup.dealer,
    )


def _nearest_threshold(matchup: Matchup, best_play: BestPlay) -> int:
    """The N of the fair game, for a player who is no stand-at-N. In a casino that is the dealer's own."""
    if matchup.rules.options:
        return matchup.dealer.threshold or usual_threshold(matchup.rules)
    return best_play.best_threshold


def _players_shares(matchup: Matchup, gap: float, threshold: int, solve: Solve) -> dict[str, float]:
    """The shares of the extra moves and of the strategy in `gap`, the edge that the rules don't explain."""
    try:
        options = _shapley_shares(matchup, keys_for_the_player(matchup.rules), threshold, solve)
    except InputError:  # it has no move for a game without them
        options = {}
    return {"strategy": gap - math.fsum(options.values())} | options


def _shapley_shares(matchup: Matchup, keys: Sequence[str], threshold: int, solve: Solve) -> dict[str, float]:
    """Each key's Shapley share of the edge, most in the dealer's favour first."""
    games, edges = _with_each_subset_fair(matchup, keys, threshold), dict[frozenset[str], float]()
    for removed, odds in zip(games, solve(list(games.values())), strict=True):
        if isinstance(odds, InputError):
            raise odds
        edges[removed] = odds.dealer_edge
    shares = {
        key: math.fsum(
            (edge - edges[removed | {key}]) / (len(keys) * math.comb(len(keys) - 1, len(removed)))
            for removed, edge in edges.items()
            if key not in removed
        )
        for key in keys
    }
    return dict(sorted(shares.items(), key=lambda item: -item[1]))


def _with_each_subset_fair(
    matchup: Matchup, keys: Sequence[str], threshold: int
) -> dict[frozenset[str], Matchup]:
    subsets = (frozenset(removed) for size in range(len(keys) + 1) for removed in combinations(keys, size))
    return {removed: made_fair(matchup, removed, threshold) for removed in subsets}


def _best_play(decisions: Decisions) -> BestPlay:
    totals = sorted({cell.total for cell in decisions.cells}) or [0]
    edges = {
        threshold: -float(decisions.playing(decisions.standing_at(threshold)).values()[0])
        for threshold in tracked("Trying thresholds", [*totals, totals[-1] + 1])
    }
    lowest = min(edges.values())
    best = next(threshold for threshold, edge in edges.items() if edge <= lowest + ROUNDING)
    return BestPlay(best, edges[best], decisions.best.exact().dealer_edge)


def _threshold_played(decisions: Decisions) -> int | None:
    """The N for which the player does just as stand-at-N does, if there is one."""
    chances = decisions.chances
    reached = decisions.reach(decisions.playing(chances)) > 0
    threshold = int(decisions.totals[reached & (chances[:, HIT] > 0)].max(initial=-1)) + 1
    return threshold if np.array_equal(chances[reached], decisions.standing_at(threshold)[reached]) else None
