"""What does counting cards earn?"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from sim.analyses.odds import deal
from sim.dealing.first_run import start_compiling
from sim.dealing.shoes.prepare import PreparedShoe, prepare_shoe
from sim.errors import Interrupted
from sim.feedback import tracked
from sim.inputs.sampling import Sampling
from sim.inputs.stakes import Staking
from sim.inputs.sweeps import check_rows
from sim.policy.counts import CardCount
from sim.policy.ramps import Ramp, Sizing
from sim.policy.strategy import Matchup
from sim.stats.betting import Earnings, by_level, difference, earnings, sized_ramp
from sim.stats.results import Row, Run
from sim.stats.shoes import ShoeRun

# Bets and the number of games are chosen on trial shoes, so that they can't flatter the scored ones.
_OTHER_SHOES = 2**130
_TRIAL_SHARE, _FEWEST_TRIAL_GAMES = 20, 2 * 10**6
_USUAL_MARGIN = 0.03 / 100  # of the win in a game, as a share of the smallest bet
_WIDE_SPREAD = 20  # past which that margin grows with the largest bet
_MOST_PLANNED_GAMES = 10**9


@dataclass(frozen=True)
class CountingResult:
    """What one count earns with one ramp, which is the bet at each level of the count."""

    run: ShoeRun
    ramp: Ramp
    sizing: Sizing | None  # if sim worked the ramp out
    staking: Staking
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

    @property
    def win_per_hour(self) -> float:
        return self.earnings.mean * self.staking.per_hour

    @property
    def deviation_per_hour(self) -> float:
        return self.earnings.deviation * math.sqrt(self.staking.per_hour)

    @property
    def risk_of_ruin(self) -> float:
        return self.earnings.risk_of_ruin(self.staking.bankroll)

    @property
    def bankroll_for_risk(self) -> float | None:
        return self.earnings.bankroll_for(self.staking.risk)

    def row(self) -> Row:
        earned, count, staking = self.earnings, self.count, self.staking
        return self.run.row() | {
            **_per_100("win_per_100", (earned.mean, earned.margin)),
            "raw_win_per_100": 100 * earned.raw_mean,
            "deviation": earned.deviation,
            "average_bet": earned.average_bet,
            "bet": str(self.ramp),
            "bets": dict(self.ramp.steps),
            "sizing": self.sizing.name if self.sizing else None,
            "n0": earned.n0,
            "score": earned.score,
            "bankroll": staking.bankroll,
            "risk_of_ruin": self.risk_of_ruin,
            "risk": staking.risk,
            "bankroll_for_risk": self.bankroll_for_risk,
            "per_hour": staking.per_hour,
            "win_per_hour": self.win_per_hour,
            "deviation_per_hour": self.deviation_per_hour,
            "currency": staking.currency or None,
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
    check_rows(len(matchups) * len(staking.bets))
    bets = [*staking.bets, *(each.player.ramp for each in matchups)]  # a trained agent has its own
    levels = [level for bet in bets if isinstance(bet, Ramp) for level, _ in bet.steps]
    start_compiling(for_shoes=True)
    ready = [(matchup, prepare_shoe(matchup, levels)) for matchup in tracked("Solving", matchups)]
    games = max(_FEWEST_TRIAL_GAMES, sampling.games // _TRIAL_SHARE)
    plans_games = sampling.is_default and sampling.precision is None
    needs_trials = plans_games or any(isinstance(bet, Sizing) for bet in staking.bets)
    trials = trial_runs(ready, sampling, games) if needs_trials else []

    def with_bet(run: ShoeRun, row: int, bet: Ramp | Sizing) -> CountingResult:
        if isinstance(bet, Ramp):
            return CountingResult(run, bet, None, staking)
        return CountingResult(run, sized_ramp(trials[row].tally, bet, staking.bankroll), bet, staking)

    def scored(runs: Sequence[Run]) -> list[CountingResult]:
        results = [
            with_bet(run, row, bet)
            for row, run in enumerate(_of_shoes(runs))
            for bet in ([run.matchup.player.ramp] if run.matchup.player.ramp else staking.bets)
        ]
        return results[:1] + [replace(each, first=results[0]) for each in results[1:]]

    if plans_games:  # every row gets the same games, so that they share all their shoes
        needed = max(map(_games_needed, scored(trials)))
        sampling = replace(sampling, games=math.ceil(min(max(needed, games), _MOST_PLANNED_GAMES)))
    try:
        return scored(deal(ready, len(ready), sampling))
    except Interrupted as stop:
        raise Interrupted(scored(stop.results)) from None


def trial_runs(
    ready: Sequence[tuple[Matchup, PreparedShoe]], sampling: Sampling, games: int = _FEWEST_TRIAL_GAMES
) -> list[ShoeRun]:
    """Runs to choose bets by, on other shoes than any that the seed goes on to deal."""
    trial = replace(sampling, games=games, precision=None, seed=sampling.seed + _OTHER_SHOES)
    try:
        return _of_shoes(deal(ready, len(ready), trial, "Trying bets"))
    except Interrupted:
        raise KeyboardInterrupt from None  # the trials are no result


def _games_needed(trial: CountingResult) -> float:
    """The games for the usual margin. That scales with the bets, so 25 to 300 needs no more than 1 to 12."""
    scale = max(1, trial.ramp.smallest_placed, trial.ramp.largest / _WIDE_SPREAD)
    return trial.run.games_for(_USUAL_MARGIN * scale, trial.earnings.margin)


def _of_shoes(runs: Sequence[Run]) -> list[ShoeRun]:
    return [run for run in runs if isinstance(run, ShoeRun)]


def _per_100(name: str, figure: tuple[float, float] | None) -> Row:
    """Columns for a mean and its interval, per 100 games. One shoe gives no interval."""
    mean, margin = figure or (math.nan, math.nan)
    figures = {name: mean, f"{name}_low": mean - margin, f"{name}_high": mean + margin}
    return {key: 100 * each if math.isfinite(each) else None for key, each in figures.items()}
