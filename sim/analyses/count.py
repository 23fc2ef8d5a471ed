"""What does counting cards earn?"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from sim.analyses.odds import deal
from sim.dealing.first_run import start_compiling
from sim.dealing.shoes.prepare import prepare_shoe
from sim.errors import Interrupted
from sim.feedback import tracked
from sim.inputs.sampling import Sampling
from sim.inputs.stakes import Staking
from sim.policy.counts import CardCount
from sim.policy.ramps import Ramp
from sim.policy.strategy import Matchup
from sim.stats.betting import Earnings, best_ramp, by_level, difference, earnings
from sim.stats.results import Row, Run
from sim.stats.shoes import ShoeRun

# The best ramp and the number of games are chosen on trial shoes, so that they can't flatter the scored ones.
_OTHER_SHOES = 2**130
_TRIAL_SHARE, _FEWEST_TRIAL_GAMES = 20, 2 * 10**6
_USUAL_MARGIN = 0.03 / 100  # of the win, in units a game
_MOST_PLANNED_GAMES = 10**9  # very large bets would need more


@dataclass(frozen=True)
class CountingResult:
    """What one count earns with one ramp, which is the bet at each level of the count."""

    run: ShoeRun
    ramp: Ramp
    spread: int | None  # if the ramp is the best from 1 to that
    bankroll: float
    first: "CountingResult | None" = None  # the row that the others are compared with

    @property
    def count(self) -> CardCount:
        assert self.run.matchup.card_count
        return self.run.matchup.card_count

    @cached_property
    def earnings(self) -> Earnings:
        return earnings(self.run.tally, self.ramp)

    @property
    def gain_over_first(self) -> tuple[float, float] | None:
        """How much more this earns in a game than the first row does, and the 95% margin of that."""
        return difference(self.earnings, self.first.earnings) if self.first else None

    def row(self) -> Row:
        earned, count = self.earnings, self.count
        return self.run.row() | {
            **_per_100("win_per_100", (earned.mean, earned.margin)),
            "raw_win_per_100": 100 * earned.raw_mean,
            "deviation": earned.deviation,
            "average_bet": earned.average_bet,
            "bet": str(self.ramp),
            "bets": dict(self.ramp.steps),
            "n0": earned.n0,
            "score": earned.score,
            "bankroll": self.bankroll,
            "risk_of_ruin": earned.risk_of_ruin(self.bankroll),
            **_per_100("difference", self.gain_over_first),
            "tags": {
                card: int(tag) if tag.denominator == 1 else float(tag) for card, tag in count.tags.items()
            },
            "effects": count.effects and dict(count.effects),
            "by_count": [
                each._asdict() | {"bet": self.ramp.bet(each.true_count)} for each in by_level(self.run.tally)
            ],
        }


def count(matchups: Sequence[Matchup], staking: Staking, sampling: Sampling) -> list[CountingResult]:
    """Each matchup with each ramp. One seed deals them all the same shoes."""
    levels = [level for ramp in staking.ramps for level, _ in ramp.steps]
    start_compiling(for_shoes=True)
    ready = [(matchup, prepare_shoe(matchup, levels)) for matchup in tracked("Solving", matchups)]
    games = max(_FEWEST_TRIAL_GAMES, sampling.games // _TRIAL_SHARE)
    trial = replace(sampling, games=games, precision=None, seed=sampling.seed + _OTHER_SHOES)
    plans_games = sampling.is_default and sampling.precision is None
    needs_trials = staking.spreads or plans_games
    try:
        trials = _of_shoes(deal(ready, len(ready), trial, "Trying bets")) if needs_trials else []
    except Interrupted:
        raise KeyboardInterrupt from None  # the trials are no result

    def scored(runs: Sequence[Run]) -> list[CountingResult]:
        results = []
        for row, run in enumerate(_of_shoes(runs)):
            ramps: list[tuple[Ramp, int | None]] = [(ramp, None) for ramp in staking.ramps]
            ramps += [(best_ramp(trials[row].tally, spread), spread) for spread in staking.spreads]
            results += [CountingResult(run, ramp, spread, staking.bankroll) for ramp, spread in ramps]
        return results[:1] + [replace(each, first=results[0]) for each in results[1:]]

    if plans_games:  # every row gets the same games, so that they share all their shoes
        needed = max(each.run.games_for(_USUAL_MARGIN, each.earnings.margin) for each in scored(trials))
        sampling = replace(sampling, games=math.ceil(min(max(needed, games), _MOST_PLANNED_GAMES)))
    try:
        return scored(deal(ready, len(ready), sampling))
    except Interrupted as stop:
        raise Interrupted(scored(stop.results)) from None


def _of_shoes(runs: Sequence[Run]) -> list[ShoeRun]:
    return [run for run in runs if isinstance(run, ShoeRun)]


def _per_100(name: str, figure: tuple[float, float] | None) -> Row:
    """Columns for a mean and its interval, per 100 games. One shoe gives no interval."""
    mean, margin = figure or (math.nan, math.nan)
    figures = {name: mean, f"{name}_low": mean - margin, f"{name}_high": mean + margin}
    return {key: 100 * each if math.isfinite(each) else None for key, each in figures.items()}
