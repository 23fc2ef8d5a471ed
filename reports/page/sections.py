"""What a report says about one game: its findings, then a chart and a table for each question."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import pandas as pd

from sim.analyses.bias import Bias
from sim.analyses.compare import Standing, by_player
from sim.analyses.count import Counted
from sim.analyses.study import Study, chances_ahead
from sim.reports import plots, sentences
from sim.reports.sentences import percent, rate_or_blank
from sim.reports.sheet import Block, Sheet
from sim.reports.sheets import balance, bias, chart, compare, count, odds
from sim.stats.results import Row, Run, Solved, base_row, known_rates, names_row


class Section(NamedTuple):
    name: str  # of its files
    heading: str
    plot: plots.Plot
    blocks: Sequence[Block]
    rows: Sequence[Row]  # for its CSV file


def findings(study: Study) -> str:
    win, tie, loss, _ = (percent(rate, 1) for rate in known_rates(study.run) or study.run.rates)
    found = [
        bias.summary(study.bias),
        bias.noticing(study.bias),
        f"The player wins {win} of games, ties {tie} and loses {loss}.",
    ]
    if study.grid:
        found.append(f"With perfect play, the game {sentences.favours(study.grid.exact.dealer_edge)}.")
    found.append(sentences.toughest_dealer(by_player(study.standings)[0]))
    if study.counting:
        found += ["All of that is from a fresh shoe.", count.verdict([study.counting])]
    return " ".join(filter(None, found))


def sections(study: Study) -> Iterator[Section]:
    yield _about_runs("rates", "Win, tie and loss by strategy", plots.outcome_bars, study.players)
    yield _about_runs("thresholds", "When to stand", plots.threshold_curve, study.thresholds)
    yield _about_bias(study.bias)
    if chances := chances_ahead(study.bias):
        yield _about_staying_ahead(study.bias, chances)
    remedies = study.remedies
    yield Section(
        "fair",
        "What would make it fair",
        plots.remedies(remedies),
        list(balance.blocks(remedies)),
        [each.row() for each in remedies],
    )
    yield _about_dealers(study.standings)
    if best := study.grid:
        yield Section(
            "optimal", "Perfect play", plots.move_grid(best), [chart.legend(best)], best.chart_rows()
        )
    if study.counting:
        yield _about_counting(study.counting)
    yield _about_endings(study.run)
    yield _about_convergence(study.convergence)
    if study.other_ties:
        yield _about_ties(study.bias, study.other_ties)


def _about_runs(name: str, heading: str, plot: Callable[[list[Run]], plots.Plot], runs: list[Run]) -> Section:
    return Section(name, heading, plot(runs), [odds.runs_sheet(runs), odds.method(runs)], _timeless(runs))


def _about_bias(why: Bias) -> Section:
    shares = [*why.causes, ("total", why.exact.dealer_edge, None)]
    game = names_row(why.matchup)
    rows = [game | {"cause": key, "share": share, "edge_without": rest} for key, share, rest in shares]
    blocks: list[Block] = [bias.causes_sheet(why), bias.SHARES, bias.edges_sheet(why)]
    return Section("bias", "Where the bias comes from", plots.waterfall(why), blocks, rows)


def _about_staying_ahead(why: Bias, chances: dict[int, float]) -> Section:
    source = "Exact" if why.exact.odds else "From the results of ten million dealt games"
    figures = [[f"{hands:,}", percent(chance)] for hands, chance in chances.items()]
    sheet = Sheet(f"{source}, with flat bets and no end to the bankroll", ["hands", "ahead"], figures, 0)
    rows = [names_row(why.matchup) | {"hands": hands, "ahead": chance} for hands, chance in chances.items()]
    plot = plots.chance_ahead(why.matchup.game, chances)
    return Section("ahead", "The chance of being ahead", plot, [sheet], rows)


def _about_dealers(standings: Sequence[Standing]) -> Section:
    blocks: list[Block] = [compare.sheet(by_player(standings)[:1]), compare.legend(standings)]
    plot = plots.heat_map(standings)
    return Section("dealers", "Players against dealers", plot, blocks, _timeless(standings))


def _about_counting(result: Counted) -> Section:
    rows = [names_row(result.run.matchup) | level for level in result.row()["by_count"]]
    (plot,) = plots.edges_by_count([result])
    return Section("counting", "Counting cards", plot, list(count.blocks([result])), rows)


def _about_endings(run: Run) -> Section:
    games = _games_by_final_total(run)
    shares = games / run.games
    table = games.add_suffix("_games").join(shares).reset_index(names="total")
    rows = [dict(zip(table.columns, row, strict=True)) for row in table.itertuples(index=False)]
    figures = [[str(row["total"]), percent(row["player"]), percent(row["dealer"])] for row in rows]
    sheet = Sheet(f"Share of games, {run.matchup.label}", ["final total", "player", "dealer"], figures)
    rules = run.matchup.rules
    blocks: list[Block] = [sheet]
    if (has_splits := rules.split_hands > 1) or rules.dealer_peeks:
        blocks.append("The player has no one total after a split, or when the dealer's peek ends the game.")
    return Section("endings", "How games end", plots.final_totals(shares, has_splits), blocks, rows)


def _games_by_final_total(run: Run) -> pd.DataFrame:
    """For each seat, from the lowest total to the highest; then busts, and hands that weren't played."""
    bust, unplayed = run.matchup.rules.target + 1, -1
    endings = pd.DataFrame(run.counts.keys()).astype(float).fillna(unplayed).astype(int)
    counts = pd.Series(run.counts.values())
    games = pd.DataFrame(
        {seat: counts.groupby(endings[f"{seat}_total"]).sum() for seat in ("player", "dealer")}
    )
    totals = [total for total in games.index if total not in (bust, unplayed)]
    order = [*range(min(totals, default=0), max(totals, default=-1) + 1), bust, unplayed]
    return (
        games.reindex(order)
        .fillna(0)
        .astype(int)
        .rename(
            index={bust: "bust", unplayed: "no total" if run.matchup.rules.split_hands > 1 else "not played"}
        )
    )


def _about_convergence(runs: Sequence[Run]) -> Section:
    figures = [
        [f"{run.games:,}", *(percent(edge, 3) for edge in (run.rates.dealer_edge, *run.edge_interval))]
        for run in runs
    ]
    sheet = Sheet("The dealer's edge and its 95% interval", ["games", "estimate", "low", "high"], figures, 0)
    return Section("convergence", "Convergence", plots.convergence(runs), [sheet], _timeless(runs))


def _about_ties(why: Bias, other: Solved) -> Section:
    readings = {each.matchup.rules.ties: each for each in (why, other)}
    rows = [base_row(each.matchup, each.exact) | {"rule_ties": ties} for ties, each in readings.items()]
    figures = [[ties, *map(rate_or_blank, each.exact.figures)] for ties, each in readings.items()]
    sheet = Sheet("Exact odds", ["ties", *odds.RATES], figures)
    return Section("ties", "The other reading of ties", plots.tie_readings(why, other), [sheet], rows)


def _timeless(results: Iterable[Run | Standing]) -> list[Row]:
    """Rows without the time taken, so that one seed always writes the same file."""
    return [{key: value for key, value in each.row().items() if key != "seconds"} for each in results]
