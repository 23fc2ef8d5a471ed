"""What a report says about one game: its findings, then a chart and a table for each question."""

from collections.abc import Hashable, Iterator, Sequence
from typing import Any, NamedTuple

import pandas as pd

from sim.analyses.bias import Bias
from sim.analyses.compare import by_player
from sim.analyses.study import Study
from sim.results import Row, Run, Solved, base_row, names_row

from . import charts, reviews, sentences, tables
from .sentences import percent
from .sheet import Block, Sheet


class Section(NamedTuple):
    name: str  # of its files
    heading: str
    chart: charts.Chart
    blocks: Sequence[Block]
    rows: Sequence[Row]  # for its CSV file


def findings(study: Study) -> str:
    why, run = study.bias, study.run
    win, tie, loss, _ = (percent(rate, 1) for rate in sentences.best_known(run))
    found = [
        sentences.main_cause(why),
        f"The player wins {win} of games, ties {tie} and loses {loss}.",
        f"With perfect play, the game {sentences.favours(study.grid.rates.dealer_edge)}.",
        sentences.toughest_dealer(by_player(study.standings)[0]),
    ]
    return " ".join(found)


def sections(study: Study) -> Iterator[Section]:
    why, standings, grid = study.bias, study.standings, study.grid
    yield _about_runs(
        "rates", "Win, tie and loss by strategy", charts.outcome_bars(study.players), study.players
    )
    yield _about_runs(
        "thresholds", "When to stand", charts.threshold_curve(study.thresholds), study.thresholds
    )

    causes = [
        names_row(why.matchup) | {"cause": key, "share": share, "edge_without": rest}
        for key, share, rest in why.causes
    ]
    blocks: list[Block] = [tables.causes_sheet(why), tables.SHARES, tables.edges_sheet(why)]
    causes.append(
        names_row(why.matchup) | {"cause": "total", "share": why.rates.dealer_edge, "edge_without": None}
    )
    yield Section("bias", "Where the bias comes from", charts.waterfall(why), blocks, causes)

    blocks = [*tables.contest_sheets(by_player(standings)[:1]), tables.contest_legend(standings)]
    yield Section(
        "dealers",
        "Players against dealers",
        charts.heat_map(standings),
        blocks,
        [_timeless(each.row()) for each in standings],
    )

    blocks = [reviews.grid_legend(grid)]
    yield Section("optimal", "Perfect play", charts.hit_or_stand(grid), blocks, grid.chart_rows())

    yield _about_endings(study.run)
    yield _about_convergence(study.convergence)
    if study.other_ties:
        yield _about_ties(why, study.other_ties)


def _about_ties(why: Bias, other: Solved) -> Section:
    readings = {each.matchup.rules.ties: each for each in (why, other)}
    rows = [base_row(each.matchup, each.rates) | {"rule_ties": ties} for ties, each in readings.items()]
    figures = [[ties, *map(percent, each.rates)] for ties, each in readings.items()]
    sheet = Sheet("Exact odds", ["ties", "win", "tie", "loss", "dealer edge"], figures)
    return Section("ties", "The other reading of ties", charts.tie_readings(why, other), [sheet], rows)


def _about_runs(name: str, heading: str, chart: charts.Chart, runs: Sequence[Run]) -> Section:
    return Section(
        name,
        heading,
        chart,
        [tables.runs_sheet(runs), tables.method(runs)],
        [_timeless(run.row()) for run in runs],
    )


def _about_endings(run: Run) -> Section:
    games = _games_by_final_total(run)
    shares = games / run.games
    rows: list[dict[Hashable, Any]] = (
        games.add_suffix("_games").join(shares).reset_index(names="total").to_dict("records")
    )
    figures = [[str(row["total"]), percent(row["player"]), percent(row["dealer"])] for row in rows]
    sheet = Sheet(f"Share of games, {run.matchup.label}", ["final total", "player", "dealer"], figures)
    named = [{str(column): value for column, value in row.items()} for row in rows]
    return Section("endings", "How games end", charts.final_totals(shares), [sheet], named)


def _games_by_final_total(run: Run) -> pd.DataFrame:
    bust = run.matchup.rules.target + 1
    endings = pd.DataFrame(
        [
            (player, bust + 1 if dealer is None else dealer, games)
            for (player, dealer, _), games in run.counts.items()
        ],
        columns=["player", "dealer", "games"],
    )
    games = pd.DataFrame({seat: endings.groupby(seat)["games"].sum() for seat in ("player", "dealer")})
    games = games.reindex(range(min(games.index.min(), bust), bust + 2)).fillna(0).astype(int)
    return games.rename(index={bust: "bust", bust + 1: "not played"})


def _about_convergence(runs: Sequence[Run]) -> Section:
    figures = [
        [f"{run.games:,}", *(percent(edge, 3) for edge in (run.rates.dealer_edge, *run.edge_interval))]
        for run in runs
    ]
    sheet = Sheet(
        "The dealer's edge and its 95% interval",
        ["games", "estimate", "low", "high"],
        figures,
        text_columns=0,
    )
    return Section(
        "convergence",
        "Convergence",
        charts.convergence(runs),
        [sheet],
        [_timeless(run.row()) for run in runs],
    )


def _timeless(row: Row) -> Row:
    """Without the time taken, so that one seed always writes the same file."""
    return {column: value for column, value in row.items() if column not in ("seconds", "partial")}
