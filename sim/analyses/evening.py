"""How does an evening end? Dealt, with the exact chances beside them wherever those can be had."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from sim.analyses.runs import Ready, made_ready
from sim.dealing.chunks import Job
from sim.dealing.evenings.launch import Plan, evening_function, marked_every, payoffs_in
from sim.dealing.prepare import Prepared
from sim.dealing.workers import growing_counts
from sim.errors import Interrupted, TooLargeError
from sim.exact.evenings import solve_evening
from sim.feedback import progress, tracked
from sim.inputs.sampling import Sampling
from sim.inputs.stakes import Evening
from sim.model.wagers import Terms, has_reached_goal, in_python, is_ruined, terms_of
from sim.policy.bets import CENTS, Bettor, System
from sim.policy.strategy import Matchup
from sim.stats.evenings import QUANTILES, SHARES, Array, Finals
from sim.stats.results import Z95, Odds, Row, names_row, wilson_interval

HANDS_IN_A_CHUNK, FEWEST_IN_A_CHUNK, MOST_IN_A_CHUNK = 2**23, 512, 2**17
MOST_PATHS = 2048
_EVERY_LEVEL = -(2**15), 2**15


@dataclass(frozen=True, eq=False)
class Evenings:
    matchup: Matchup
    system: System
    evening: Evening
    terms: Terms
    dealer_edge: float | None  # exact, of one game
    dealt: Finals
    exact: Finals | None
    paths: Array  # [evening, mark]: bankrolls in units, of the first evenings
    seed: int
    seconds: float
    partial: bool = False

    @property
    def marks(self) -> Array:
        """The hands played by each column of `paths`."""
        return np.minimum(np.arange(self.paths.shape[1]) * marked_every(self.terms), self.evening.hands)

    @property
    def known(self) -> Row:
        """The exact figures if there are any, and else the dealt ones."""
        return self.figures(self.exact or self.dealt)

    def figures(self, finals: Finals) -> Row:
        terms, ends = self.terms, finals.bankrolls
        kinds = ends > terms.bankroll, ends == terms.bankroll, ends < terms.bankroll
        stops = (in_python(rule)(terms, ends) for rule in (is_ruined, has_reached_goal))
        shares = [float(finals.weights @ each) / finals.total for each in (*kinds, *stops)]
        return dict(zip(SHARES, shares, strict=True)) | {
            **({} if self.evening.goal else {"reached_goal": None}),
            "mean_final": finals.mean / terms.unit,
            "mean_hands": finals.hands / finals.total,
            "mean_staked": finals.staked / finals.total / CENTS,
        }

    def row(self) -> Row:
        dealt, unit, figures = self.dealt, self.terms.unit, self.figures(self.dealt)
        evenings = round(dealt.total)
        row = names_row(self.matchup) | {"bet": self.system.name, "evenings": evenings}
        row |= self.evening._asdict() | figures
        row["quantiles"] = {str(share): dealt.quantile(share) / unit for share in QUANTILES}
        for name in SHARES:
            share = figures[name]
            interval = (None, None) if share is None else wilson_interval(round(share * evenings), evenings)
            row[f"{name}_low"], row[f"{name}_high"] = interval
        margin = Z95 * dealt.deviation / unit / (evenings - 1) ** 0.5 if evenings > 1 else None
        for name, side in ("low", -1), ("high", 1):
            row[f"mean_final_{name}"] = None if margin is None else figures["mean_final"] + side * margin
        exact = self.figures(self.exact) if self.exact else dict.fromkeys(figures)
        return (
            row
            | {f"exact_{name}": figure for name, figure in exact.items()}
            | {
                "dealer_edge": self.dealer_edge,
                "seed": self.seed,
                "seconds": self.seconds,
                "partial": self.partial,
            }
        )


def evenings(asked: Sequence[tuple[Matchup, System]], evening: Evening, sampling: Sampling) -> list[Evenings]:
    """`sampling.games` evenings of each. One seed deals every system the same cards."""
    games = {matchup: made_ready(matchup, _EVERY_LEVEL) for matchup in tracked("Solving", list(dict(asked)))}
    results: dict[int, Evenings] = {}
    try:
        for row, (matchup, system) in enumerate(asked):
            for result in _growing(matchup, games[matchup], system, evening, sampling):
                results[row] = result
                progress("Playing", (row + result.dealt.total / sampling.games) / len(asked))
    except KeyboardInterrupt:
        raise Interrupted([replace(each, partial=True) for each in results.values()]) from None
    return list(results.values())


def payoff_odds(odds: Odds) -> dict[float, float]:
    """The chance of each payoff."""
    weights: dict[float, float] = defaultdict(float)
    for ending, weight in odds.items():
        weights[ending.payoff] += weight / sum(odds.values())
    return dict(weights)


def _growing(
    matchup: Matchup, game: Ready, system: System, evening: Evening, sampling: Sampling
) -> Iterator[Evenings]:
    """The result so far, each time that more evenings are over."""
    plan = Plan(game.layout, terms_of(*evening, payoffs_in(game.layout)), Bettor(system))
    solved = game.exact if isinstance(game, Prepared) else None
    chunk = min(max(HANDS_IN_A_CHUNK // evening.hands, FEWEST_IN_A_CHUNK), MOST_IN_A_CHUNK)
    # The first are played here: their paths are kept, and they teach a cluster the usual bets.
    firsts = min(sampling.games, MOST_PATHS, chunk // 2)
    first = evening_function(plan, keeps_paths=True)(np.random.SeedSequence(sampling.seed), firsts)
    plan.bettor.check_purity()
    exact = _solved(plan, solved.odds) if solved and solved.odds else None
    assert first.paths is not None
    edge, paths = solved.dealer_edge if solved else None, first.paths / plan.terms.unit
    result = Evenings(
        matchup, system, evening, plan.terms, edge, first.finals, exact, paths, sampling.seed, 0.0
    )
    yield result

    here, redealt, made_up = evening_function(plan), 0, first.finals
    job = Job(sampling.games - firsts, sampling.seed, chunk)
    for rest, seconds in growing_counts(partial(evening_function, plan), job, sampling):
        for seed, number in rest.left[redealt:]:
            made_up, redealt = made_up + here(seed, number).finals, redealt + 1
        yield replace(result, dealt=made_up + rest.finals, seconds=seconds)
    plan.bettor.check_purity()


def _solved(plan: Plan, odds: Odds) -> Finals | None:
    try:
        return solve_evening(
            plan.terms, Bettor(plan.bettor.system, dict(plan.bettor.bets)), payoff_odds(odds)
        )
    except TooLargeError:
        return None
