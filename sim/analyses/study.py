"""Running every analysis that a report needs for one game."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sim.analyses.balance import Adjustment, balance
from sim.analyses.bias import Bias, bias_of
from sim.analyses.chart import Chart, chart_of
from sim.analyses.compare import Placing, compare
from sim.analyses.count import CountingResult, count
from sim.analyses.odds import simulate, solve_one
from sim.analyses.strategy_card import StrategyCard, strategy_card
from sim.dealing.first_run import start_compiling
from sim.errors import InputError
from sim.exact.evenings import chance_ahead, payoff_odds
from sim.inputs.sampling import Sampling
from sim.inputs.stakes import read_staking
from sim.policy.counting import from_fresh_shoe
from sim.policy.strategy import OPTIMAL, Matchup, stand_at
from sim.prose import listed, set_off
from sim.stats.results import ROUNDING, Run, Solved, known_edge

THRESHOLDS = 10


@dataclass(frozen=True)
class Study:
    matchup: Matchup  # as it was asked for. All but `counting` are from a fresh shoe
    run: Run  # of the first player against the first dealer, which the rest is about
    bias: Bias
    placings: list[Placing]
    thresholds: list[Run]
    grid: Chart | None  # of perfect play, unless that is too large to solve
    convergence: list[Run]
    other_ties: Solved | None  # with ties given to the dealer, or pushed; None if that changes nothing
    counting: CountingResult | None  # where the rules have a penetration
    card: StrategyCard | None  # how that counter plays
    adjustments: list[Adjustment]
    left_out: list[str]  # a sentence for each part that is missing

    @property
    def players(self) -> list[Run]:
        """Each player against the first dealer, best first."""
        runs = [each.run for each in self.placings if each.run.matchup.dealer == self.run.matchup.dealer]
        return sorted(runs, key=known_edge)


def study(matchups: Sequence[Matchup], sampling: Sampling) -> Study:
    """A study of matchups that share their rules."""
    asked, matchups = matchups[0], list(map(from_fresh_shoe, matchups))
    main = matchups[0]._replace(optional=False)
    start_compiling(for_shoes=asked.card_count is not None)
    bias = bias_of(main)
    grid = chart_of(main._replace(player=OPTIMAL)) if bias.best_play else None
    if main.rules.split_hands > 1:  # these are slow to solve, so each meets only the main opponent
        matchups = [each for each in matchups if each.player == main.player or each.dealer == main.dealer]
    placings = compare(matchups, sampling)
    (run,) = simulate([main], replace(sampling, by_totals=True))
    shorter = [replace(sampling, games=games, precision=None) for games in _lengths(run.games)]
    dealers = [each.dealer for each in matchups if each.dealer.known_as and main.dealer.known_as]
    to_balance = main if main.rules.options or not grid else main._replace(player=OPTIMAL)
    return Study(
        matchup=asked,
        run=run,
        bias=bias,
        placings=placings,
        thresholds=simulate(_threshold_matchups(bias), sampling),
        grid=grid,
        convergence=[*(simulate([main], each)[0] for each in shorter), run],
        adjustments=balance(to_balance, list(dict.fromkeys(dealers)), quickly=True),
        counting=count([asked], read_staking(), sampling)[0] if asked.card_count else None,
        card=_card(asked) if asked.card_count else None,
        other_ties=_other_ties(main, bias),
        left_out=_left_out(matchups, placings, bias),
    )


def chances_ahead(bias: Bias) -> dict[int, float]:
    """The chance of being ahead after 1, 3, 10 and so on flat bets, until well after the edge shows."""
    most, odds = max(1000, min(3 * (bias.hands_to_notice or 0), 10**7)), payoff_odds(bias.results)
    chances = {hands: chance_ahead(odds, hands) for hands in _lengths(most + 1, first_power=0)}
    return {hands: chance for hands, chance in chances.items() if chance is not None}


def _card(matchup: Matchup) -> StrategyCard:
    """The counter's card. It has no cells if no chart can show how the player plays."""
    assert matchup.card_count
    try:
        return strategy_card(matchup)
    except InputError:
        return StrategyCard(matchup, matchup.card_count, {})


def _left_out(matchups: Sequence[Matchup], placings: Sequence[Placing], bias: Bias) -> list[str]:
    played = {each.run.matchup for each in placings}
    missing = [
        f"{set_off(each.player.name)} against {set_off(each.dealer_name)}"
        for each in matchups
        if each not in played
    ]
    missing += [] if bias.best_play else ["the chart of perfect play"]
    cause = "too large to solve, or could run the deck out"
    sentence = f"In {set_off(bias.matchup.rules.label)}, these are left out as {cause}: {listed(missing)}."
    return [sentence] if missing else []


def _threshold_matchups(bias: Bias) -> list[Matchup]:
    """The same game for each stand-at-N around the best."""
    best = bias.best_play.best_threshold if bias.best_play else bias.threshold
    last = min(best + THRESHOLDS // 2, max(best, bias.matchup.rules.target))
    totals = range(max(0, last + 1 - THRESHOLDS), last + 1)
    return [bias.matchup._replace(player=stand_at(each), optional=each != bias.threshold) for each in totals]


def _lengths(games: int, first_power: int = 2) -> list[int]:
    """100, 300, 1,000 and so on, short of `games`."""
    lengths = [digit * 10**power for power in range(first_power, len(str(games))) for digit in (1, 3)]
    return [length for length in lengths if length < games]


def _other_ties(main: Matchup, bias: Bias) -> Solved | None:
    """The game with ties pushed if they go to a seat, or else given to the dealer; None if no different."""
    rules = replace(main.rules, ties="dealer" if main.rules.ties == "push" else "push")
    other = solve_one(main._replace(rules=rules))
    return None if abs(other.exact.dealer_edge - bias.exact.dealer_edge) < ROUNDING else other
