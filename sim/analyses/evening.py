"""How does an evening end? Dealt, with the exact chances beside them wherever those can be had."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from sim.analyses.count import trial_runs
from sim.analyses.runs import made_ready
from sim.dealing.chunks import Job
from sim.dealing.evenings.launch import Plan, evening_function, marked_every, payoffs_in
from sim.dealing.evenings.prepare import ShortLayout, prepare_short
from sim.dealing.layout import Layout
from sim.dealing.prepare import Prepared
from sim.dealing.shoes.layout import ShoeLayout
from sim.dealing.shoes.prepare import prepare_shoe
from sim.dealing.workers import growing_counts
from sim.errors import Interrupted, TooLargeError
from sim.exact.evenings import PayoffOdds, odds_by_spare, payoff_odds, solve_evening
from sim.feedback import progress, tracked
from sim.inputs.sampling import Sampling
from sim.inputs.stakes import Evening
from sim.model.wagers import Terms, has_reached_goal, in_python, is_ruined, terms_of
from sim.policy.bets import CENTS, Bettor, System, by_ramp
from sim.policy.ramps import Sizing
from sim.policy.strategy import Matchup
from sim.stats.betting import sized_ramp
from sim.stats.evenings import QUANTILES, SHARES, Array, DealtFinals, Finals
from sim.stats.results import Interval, Row, names_row, wilson_interval

HANDS_IN_A_CHUNK, FEWEST_IN_A_CHUNK, MOST_IN_A_CHUNK = 2**23, 512, 2**17
MOST_PATHS = 2048
_EVERY_LEVEL = -(2**15), 2**15  # a bet may go by any count, however rare


@dataclass(frozen=True, eq=False)
class Evenings:
    matchup: Matchup
    system: System
    evening: Evening
    terms: Terms
    dealer_edge: float | None  # exact, of one game in which every move can be paid for
    has_extra_stakes: bool  # whether the strategy ever doubles, splits or insures
    dealt: DealtFinals
    exact: Finals | None
    paths: Array  # [evening, mark]: the bankrolls of the first evenings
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

    @property
    def mean_interval(self) -> Interval:
        """Of the dealt mean final bankroll."""
        return Interval(*(end / self.terms.unit for end in self.dealt.mean_interval))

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
        row |= self.evening._asdict() | {"currency": self.evening.currency or None} | figures
        row["bets"] = dict(self.system.ramp.steps) if self.system.ramp else None
        row["quantiles"] = {str(share): dealt.quantile(share) / unit for share in QUANTILES}
        for name in SHARES:
            share = figures[name]
            interval = (None, None) if share is None else wilson_interval(round(share * evenings), evenings)
            row[f"{name}_low"], row[f"{name}_high"] = interval
        row["mean_final_low"], row["mean_final_high"] = self.mean_interval if evenings > 1 else (None, None)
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


def evenings(
    asked: Sequence[tuple[Matchup, System | Sizing]], evening: Evening, sampling: Sampling
) -> list[Evenings]:
    """`sampling.games` evenings of each. One seed deals every system the same cards."""
    games = {matchup: _game_of(matchup) for matchup in tracked("Solving", list(dict(asked)))}
    results: dict[int, Evenings] = {}
    try:
        for row, (matchup, system) in enumerate(_with_sized_bets(asked, evening, sampling)):
            for result in _growing(matchup, games[matchup], system, evening, sampling):
                results[row] = result
                progress("Playing", (row + result.dealt.total / sampling.games) / len(asked))
    except KeyboardInterrupt:
        raise Interrupted([replace(each, partial=True) for each in results.values()]) from None
    return list(results.values())


def _with_sized_bets(
    asked: Sequence[tuple[Matchup, System | Sizing]], evening: Evening, sampling: Sampling
) -> Iterator[tuple[Matchup, System]]:
    """Bets are sized once, to the bankroll that an evening starts with, just as `sim count` sizes them."""
    trials = {}
    for matchup, bet in asked:
        if isinstance(bet, System):
            yield matchup, bet
            continue
        assert matchup.card_count
        if matchup not in trials:
            (trials[matchup],) = trial_runs([(matchup, prepare_shoe(matchup))], sampling)
        ramp = sized_ramp(trials[matchup].tally, bet, evening.bankroll)
        yield matchup, replace(by_ramp(ramp, f"{matchup.card_count.by}_count"), name=bet.name)


class _Game(NamedTuple):
    """What all the betting systems of one matchup share."""

    layout: Layout | ShoeLayout
    short: ShortLayout | None
    dealer_edge: float | None
    odds: Mapping[float, PayoffOdds] | None  # as `solve_evening` takes them, if they can be solved


def _game_of(matchup: Matchup) -> _Game:
    ready = made_ready(matchup, _EVERY_LEVEL)
    exact, levels = (ready.exact, range(1)) if isinstance(ready, Prepared) else (None, ready.layout.levels)
    table, short = prepare_short(matchup, levels) or (None, None)
    odds = None
    if exact and exact.odds and table and short:
        odds = odds_by_spare(table, matchup, short.most_extra)
    elif exact and exact.odds:
        odds = {0.0: payoff_odds(exact.odds)}
    return _Game(ready.layout, short, exact.dealer_edge if exact else None, odds)


def _growing(
    matchup: Matchup, game: _Game, system: System, evening: Evening, sampling: Sampling
) -> Iterator[Evenings]:
    """The result so far, each time that more evenings are over."""
    payoffs, bettor = payoffs_in(game.layout, game.short), Bettor(system)
    terms = terms_of(evening.hands, evening.bankroll, evening.goal, evening.max_bet, payoffs, evening.unit)
    plan = Plan(game.layout, game.short, terms, bettor)
    chunk = min(max(HANDS_IN_A_CHUNK // evening.hands, FEWEST_IN_A_CHUNK), MOST_IN_A_CHUNK)
    # The first evenings are played in this process. Their paths are kept for the plot, and the bets that
    # they meet are sent to any cluster, which can't call the betting function itself.
    firsts = min(sampling.games, MOST_PATHS, chunk // 2)
    first = evening_function(plan, keeps_paths=True)(np.random.SeedSequence(sampling.seed), firsts)
    bettor.check_purity()
    bettor.check_that_it_opens()
    assert first.paths is not None
    result = Evenings(
        matchup,
        system,
        evening,
        terms,
        game.dealer_edge,
        has_extra_stakes=game.short is not None,
        dealt=first.finals,
        exact=_solved(plan, game),
        paths=first.paths / terms.unit,
        seed=sampling.seed,
        seconds=0.0,
    )
    yield result

    play_here, played_here, caught_up = evening_function(plan), first.finals, 0
    job = Job(sampling.games - firsts, sampling.seed, chunk)
    for rest, seconds in growing_counts(partial(evening_function, plan), job, sampling):
        for seed, number in rest.unplayed[caught_up:]:
            played_here += play_here(seed, number).finals
        caught_up = len(rest.unplayed)
        yield replace(result, dealt=played_here + rest.finals, seconds=seconds)
    bettor.check_purity()


def _solved(plan: Plan, game: _Game) -> Finals | None:
    # With a copy of the bets, so that the solver's many situations aren't sent to a cluster.
    bettor = Bettor(plan.bettor.system, dict(plan.bettor.bets))
    with suppress(TooLargeError):
        return solve_evening(plan.terms, bettor, game.odds) if game.odds else None
    return None
