"""Tables and sentences about games: their odds, their dealers and their bias."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, TypeVar

from sim.analyses.compare import Standing, by_game, by_player, grouped, surely_higher, too_close
from sim.errors import listed
from sim.results import Run, Solved, names_row
from sim.rules import spelled
from sim.strategy import Matchup

from . import sentences
from .sentences import counted, percent, points
from .sheet import Block, Sheet

if TYPE_CHECKING:
    from sim.analyses.bias import Bias

Result = TypeVar("Result", Run, Solved)

NAME_ROOM = 30  # the columns that 80 leave beside the figures


def of_solved(results: Sequence[Solved]) -> list[Block]:
    sheets = [
        _named_sheet(
            part,
            ["win", "tie", "loss", "dealer edge"],
            [[percent(rate, 4) for rate in each.rates] for each in part],
        )
        for part in _parts(results)
    ]
    return [*sheets, "These odds are exact.", _verdicts(results)]


def of_runs(runs: Sequence[Run]) -> list[Block]:
    return [*map(runs_sheet, _parts(runs)), method(runs), _verdicts(runs)]


def runs_sheet(runs: Sequence[Run]) -> Sheet:
    digits = _digits(runs)
    rows = [[*(percent(rate, digits) for rate in run.rates[:3]), *_edges(run, digits)] for run in runs]
    return _named_sheet(runs, ["win", "tie", "loss", "dealer edge", "exact"], rows)


def method(runs: Sequence[Run]) -> str:
    """How many games were dealt, from which seed, and how sure the rates are."""
    fewest, most = min(run.games for run in runs), max(run.games for run in runs)
    games = counted(most, "game") if fewest == most else f"{fewest:,} to {most:,} games"
    margin = 100 * max(interval.margin for run in runs for interval in run.rate_intervals)
    text = f"{games} a row, seed {runs[0].seed}.\n"
    text += f"The ± is a 95% interval. For win, tie and loss it is at most ±{margin:.{_digits(runs)}f}."
    if not all(run.exact for run in runs):
        text += "\nA game with no exact value is too large to solve."
    return f"PARTIAL: interrupted after {text}" if runs[0].partial else text


def of_standings(standings: Sequence[Standing]) -> list[Block]:
    blocks: list[Block] = []
    for game in by_game(standings):
        fields = by_player(game)
        blocks += contest_sheets(fields)
        blocks.append(" ".join([*map(sentences.toughest_dealer, fields[:2]), *_best_player(game)]))
    return [*blocks, contest_legend(standings), method([standing.run for standing in standings])]


def contest_sheets(fields: Sequence[Sequence[Standing]]) -> list[Sheet]:
    """Dealers down and players across, two to a sheet."""
    digits, sheets = _digits([standing.run for field in fields for standing in field]), []
    for first in range(0, len(fields), 2):
        shown = fields[first : first + 2]
        cells = [
            {dealer_label(each): [_rank(each), *_edges(each.run, digits)] for each in field}
            for field in shown
        ]
        dealers = dict.fromkeys(dealer for column in cells for dealer in column)
        rows = [
            [dealer, *(cell for column in cells for cell in column.get(dealer, ["", "", ""]))]
            for dealer in dealers
        ]
        headings = [
            heading for field in shown for heading in ("#", f"v {field[0].run.matchup.player.name}", "exact")
        ]
        sheets.append(
            Sheet(f"{shown[0][0].run.matchup.rules.label}: the dealer's edge", ["dealer", *headings], rows)
        )
    return sheets


def dealer_label(standing: Standing) -> str:
    marks = "*" * standing.official + "^" * standing.run.matchup.dealer.sees_player
    return f"{standing.run.matchup.dealer.name} {marks}".strip()


def contest_legend(standings: Sequence[Standing]) -> str:
    legend = "* the official dealer of these rules.  ^ looks at the player's cards.  # rank."
    return legend + "  ? too close to call." * any(standing.too_close_to_call for standing in standings)


def of_biases(biases: Sequence["Bias"]) -> list[Block]:
    blocks = [
        block for why in biases for block in (edges_sheet(why), causes_sheet(why), sentences.main_cause(why))
    ]
    return [*blocks, SHARES]


SHARES = (
    "All figures are exact. Shares are Shapley values, in points of edge: they add up to the edge, whatever "
    'the order of the causes. "Without" is the edge that would be left if that cause alone were removed.'
)


def edges_sheet(why: "Bias") -> Sheet:
    rules, player, dealer, _ = why.matchup
    rows = [[player.name, percent(why.rates.dealer_edge, 4)]]
    if why.ceiling:
        rows.append(
            [
                f"the best threshold, stand-at-{why.ceiling.best_threshold}",
                percent(why.ceiling.best_threshold_edge, 4),
            ]
        )
        rows.append(["perfect play", percent(why.ceiling.optimal_edge, 4)])
    return Sheet(
        f"{rules.label}: the edge of the dealer, who plays {dealer.name}", ["against", "dealer edge"], rows
    )


def causes_sheet(why: "Bias") -> Sheet:
    rows = [
        [
            cause.key,
            sentences.cause_in_words(why, cause.key),
            points(cause.share, 4),
            percent(cause.edge_without, 4),
        ]
        for cause in why.causes
    ]
    rows.append(["total", "", points(why.rates.dealer_edge, 4), ""])
    title = f"Why, starting from a fair game in which both seats stand at {why.threshold}"
    return Sheet(title, ["cause", "in words", "share", "without"], rows, text_columns=2)


def names(matchup: Matchup) -> dict[str, str]:
    """What tells one row from another, by column heading."""
    return {
        column.replace("rule_dealer", "dealer").removeprefix("rule_"): value
        if isinstance(value, str)
        else spelled(value)
        for column, value in names_row(matchup).items()
    }


def varying(results: Sequence[Run | Solved]) -> list[str]:
    """The headings under which the results differ."""
    rows = [names(result.matchup) for result in results]
    return [column for column in rows[0] if len({row.get(column) for row in rows}) > 1]


def shared_title(results: Sequence[Run | Solved], shown: Sequence[str]) -> str:
    """What the results have in common, apart from the columns that are shown."""
    shared = {column: name for column, name in names(results[0].matchup).items() if column not in shown}
    forms = {"rules": "{}", "strategy": "player {}", "dealer": "dealer {}"}
    return ", ".join(forms.get(column, f"{column}={{}}").format(name) for column, name in shared.items())


def _parts(results: Sequence[Result]) -> list[list[Result]]:
    """All results in one table if their names fit, or else a table for each game."""
    named = [names(result.matchup) for result in results]
    widths = [max(len(row.get(column, "")) for row in named) for column in varying(results)]
    if sum(widths) + 2 * len(widths) <= NAME_ROOM:
        return [list(results)]
    return grouped(results, lambda result: result.matchup.rules.name)


def _named_sheet(results: Sequence[Run | Solved], headings: list[str], figures: list[list[str]]) -> Sheet:
    shown = varying(results) or ["strategy"]
    rows = [
        [*(names(result.matchup).get(column, "") for column in shown), *row]
        for result, row in zip(results, figures, strict=True)
    ]
    return Sheet(shared_title(results, shown), [*shown, *headings], rows, len(shown))


def _verdicts(results: Sequence[Run | Solved]) -> str:
    return "\n".join(
        map(sentences.who_is_favoured, grouped(results, lambda result: result.matchup.rules.name))
    )


def _digits(runs: Sequence[Run]) -> int:
    """As many decimals as the games can support."""
    return min(6, max(2, (int(math.log10(max(run.games for run in runs))) - 3) // 2))


def _edges(run: Run, digits: int) -> list[str]:
    dealt = f"{percent(run.rates.dealer_edge, digits)} ±{100 * run.edge_interval.margin:.{digits}f}"
    return [dealt, percent(run.exact.dealer_edge, digits) if run.exact else ""]


def _rank(standing: Standing) -> str:
    return f"{standing.rank}{'?' * standing.too_close_to_call}"


def _best_player(game: Sequence[Standing]) -> list[str]:
    dealer = next((standing for standing in game if standing.official), game[0]).run.matchup.dealer
    runs = [standing.run for standing in game if standing.run.matchup.dealer == dealer]
    best = [run for run in runs if not any(surely_higher(run, other) for other in runs)]
    players = listed(run.matchup.player.name for run in best)
    if len(best) == 1:
        return [f"The best player against {dealer.name} is {players}."] * (len(runs) > 1)
    if any(too_close(best[0], other) for other in best[1:]):
        return [f"The best player against {dealer.name} is too close to call between {players}."]
    return [f"The best players against {dealer.name} are {players}."]
