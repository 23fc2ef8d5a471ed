"""The tables and verdicts of `sim solve` and `sim run`."""

import math
from collections.abc import Iterator, Sequence
from typing import TypeVar

from sim.reports.labels import Results, label, names, shared_title, varying
from sim.reports.sentences import (
    favours,
    percent,
    rate_or_blank,
    sample_size,
    who_is_favoured,
)
from sim.reports.sheet import Block, Sheet
from sim.reports.sheets.seen import seen_blocks
from sim.stats.results import ROUNDING, LiveRun, Run, Solved, grouped, known_edge, rates_of
from sim.stats.shoes import ShoeRun

Result = TypeVar("Result", Run, Solved)

RATES = ["win", "tie", "loss", "dealer edge"]
NAME_ROOM = 30  # characters, which is what the figures leave of a line of 80


def solved_blocks(results: Sequence[Solved]) -> Iterator[Block]:
    yield from map(_solved_sheet, _parts(results))
    the_rest = "" if results[0].matchup.rules.cards_gone else "; sim run deals games to find the other rates"
    only_edges = f" In a game with splitting, only the edge can be solved{the_rest}."
    yield "These odds are exact." + ("" if all(result.exact.odds for result in results) else only_edges)
    yield from seen_blocks([result.matchup for result in results])
    yield _verdicts(results)


def run_blocks(runs: Sequence[Run]) -> Iterator[Block]:
    yield from map(runs_sheet, _parts(runs))
    yield from (method(runs), _verdicts(runs))


def runs_sheet(runs: Sequence[Run]) -> Sheet:
    digits = decimals(runs)
    figures = [
        [*(percent(rate, digits) for rate in run.rates.shares), *edges(run, digits, digits)] for run in runs
    ]
    return _named_sheet(runs, [*RATES, exact_heading(runs)], figures)


def method(runs: Sequence[Run]) -> str:
    """How many games were dealt, from which seed, and how sure the rates are."""
    margin = 100 * max(interval.margin for run in runs for interval in run.rate_intervals)
    lines = [
        games_dealt(runs),
        f"The ± is a 95% interval. For win, tie and loss it is at most ±{margin:.{decimals(runs)}f}.",
    ]
    shoes = [run for run in runs if isinstance(run, ShoeRun)]
    if shoes:
        raw_edges = [percent(rates_of(run.counts).dealer_edge, decimals(runs)) for run in runs]
        lines.append(_luck_taken_out(raw_edges))
        lines.append(
            'A whole shoe can\'t be solved. "Fresh" is the exact edge of the first game after a shuffle, '
            "without counting."
        )
    lines += ran_dry(shoes)
    if any(isinstance(run, LiveRun) for run in runs):
        lines.append(
            "A function that draws random numbers has no exact edge, and is called in every game. "
            "To get one, have it return its chance of hitting instead, such as 0.5."
        )
    if not all(run.exact or isinstance(run, ShoeRun | LiveRun) for run in runs):
        lines.append("Where no exact edge is given, the game is too large to solve.")
    return "\n".join(lines)


def games_dealt(runs: Sequence[Run]) -> str:
    return sample_size([run.games for run in runs], "game", runs[0].seed, runs[0].partial)


def _luck_taken_out(raw_edges: Sequence[str]) -> str:
    """The label for edges that come from shoes. For a single row it gives the plain mean too."""
    plain = f" With it left in, the edge was {raw_edges[0]}." if len(raw_edges) == 1 else ""
    return f"The luck of the cards is taken out of a shoe's edge, which makes it more precise.{plain}"


def ran_dry(runs: Sequence[ShoeRun]) -> list[str]:
    """A sentence on how many shoes ran out of cards during a game, if any did."""
    shares = {run.tally.ran_dry / run.tally.shoes for run in runs}
    if not any(shares):
        return []
    share = f"{'Up to ' * (len(shares) > 1)}{100 * max(shares):.3g}%"
    return [f"{share} of the shoes ran out of cards during a game, which was finished from a fresh shoe."]


def decimals(runs: Sequence[Run]) -> int:
    """The decimal places of a percentage that so many games can support."""
    return min(6, max(2, (int(math.log10(max(run.games for run in runs))) - 3) // 2))


def edges(run: Run, digits: int, exact_digits: int) -> list[str]:
    """The dealt edge with its margin, and the exact one."""
    digits += isinstance(run, ShoeRun)  # with the luck taken out, it is about ten times as precise
    dealt = f"{percent(run.rates.dealer_edge, digits)} ±{100 * run.edge_interval.margin:.{digits}f}"
    solved = run.exact.dealer_edge if run.exact else None
    return [dealt, rate_or_blank(run.fresh_edge if isinstance(run, ShoeRun) else solved, exact_digits)]


def exact_heading(runs: Sequence[Run]) -> str:
    return "fresh" if any(isinstance(run, ShoeRun) for run in runs) else "exact"


def _solved_sheet(results: Sequence[Solved]) -> Sheet:
    return _named_sheet(
        results, RATES, [[rate_or_blank(rate, 4) for rate in result.exact.figures] for result in results]
    )


def _parts(results: Sequence[Result]) -> list[list[Result]]:
    """All results in one table if their names fit, or else a table for each game."""
    named = [names(result.matchup) for result in results]
    widths = [max(len(row.get(column, "")) for row in named) for column in varying(results)]
    if sum(widths) + 2 * len(widths) <= NAME_ROOM:
        return [list(results)]
    return _by_rules(results)


def _named_sheet(results: Results, headings: list[str], figures: list[list[str]]) -> Sheet:
    shown = varying(results) or ["strategy"]
    rows = [
        [*(names(result.matchup).get(column, "") for column in shown), *row]
        for result, row in zip(results, figures, strict=True)
    ]
    return Sheet(shared_title(results, shown), [*shown, *headings], rows, len(shown))


def _by_rules(results: Sequence[Result]) -> list[list[Result]]:
    return grouped(results, lambda result: result.matchup.rules.name)


def _verdicts(results: Sequence[Result]) -> str:
    return "\n".join(
        f"{who_is_favoured(game)} {_worst_and_fairest(game)}".strip() for game in _by_rules(results)
    )


def _worst_and_fairest(results: Results) -> str:
    """Sentences on a sweep's worst row for the player and its fairest, unless all rows are alike."""
    best, worst = min(results, key=known_edge), max(results, key=known_edge)
    fairest, columns = min(results, key=lambda result: abs(known_edge(result))), varying(results)
    if known_edge(worst) - known_edge(best) < ROUNDING:
        return ""
    dealt = [each for each in (best, worst) if isinstance(each, LiveRun)]
    if known_edge(worst) - known_edge(best) < math.hypot(*(each.edge_interval.margin for each in dealt)):
        return "The differences between the rows could be chance."
    other_end = (
        f"The player does worst with {label(worst.matchup, columns)}: it then {favours(known_edge(worst))}."
    )
    verdict = "" if fairest is best or fairest is worst else f": it then {favours(known_edge(fairest))}"
    return f"{other_end} The game is fairest with {label(fairest.matchup, columns)}{verdict}."
