"""Which plots show a result. Commands and the library both ask here."""

from collections.abc import Sequence
from typing import Any

from sim.analyses.balance import Adjustment
from sim.analyses.bias import Bias
from sim.analyses.chart import Chart
from sim.analyses.compare import Placing, by_game, entered_seat
from sim.analyses.count import CountingResult
from sim.analyses.evening import Evenings
from sim.analyses.grade import Grade
from sim.analyses.gradebook import Mark
from sim.analyses.hand import HandAdvice
from sim.analyses.indices.choosing import IndexPlays
from sim.analyses.strategy_card import StrategyCard
from sim.analyses.values import Values
from sim.reports.plots import (
    audits,
    counts,
    evenings,
    games,
    hands,
    indices,
    rankings,
    singles,
    surfaces,
    sweeps,
)
from sim.reports.plots.canvas import Plot
from sim.reports.plots.strategy_card import card_page
from sim.stats.results import Run, Solved


def plots_of(results: Sequence[Any]) -> list[Plot]:
    """The plots for results that are all of one kind."""
    match results[0]:
        case Run() | Solved():
            return sweeps.sweep(results)
        case Placing():
            seat = entered_seat(each.run.matchup for each in results)
            return [
                rankings.tournament_plot(game, seat) if seat else games.heat_map(game)
                for game in by_game(results)
            ]
        case Bias():
            return list(map(games.waterfall, results))
        case Chart():
            return list(map(hands.move_grid, results))
        case StrategyCard():
            return list(map(card_page, results))
        case Values():
            return surfaces.value_surfaces(results[0])
        case CountingResult():
            return counts.counting_plots(results)
        case IndexPlays():
            return [indices.gain_bars(results[0])]
        case Evenings():
            return list(map(evenings.bankrolls, results))
        case Adjustment():
            return [rankings.adjustment_bars(results)]
        case Grade():
            return [rankings.regrets(results) if results[1:] else rankings.costs(results[0])]
        case Mark():
            return audits.audit_plots(results)
        case HandAdvice():
            return list(map(singles.move_bars, results))
    return [singles.check_errors(results)]
