"""What a report says about one game: its findings, and then a section for each question."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import pandas as pd

from sim.analyses.bias import Bias
from sim.analyses.chart import Chart
from sim.analyses.compare import Placing, by_opponent
from sim.analyses.count import CountingResult
from sim.analyses.study import Study, chances_ahead
from sim.prose import counted, set_off
from sim.reports import sentences
from sim.reports.labels import HasMatchup, matchup_title
from sim.reports.page import introductions
from sim.reports.plots import Plot
from sim.reports.plots.counts import edges_by_count
from sim.reports.plots.evenings import chance_ahead
from sim.reports.plots.games import heat_map, tie_readings, waterfall
from sim.reports.plots.hands import final_totals, move_grid
from sim.reports.plots.rankings import adjustment_bars
from sim.reports.plots.rates import convergence, outcome_bars
from sim.reports.plots.sweeps import threshold_curve
from sim.reports.sentences import percent, rate_or_blank
from sim.reports.sheet import Block, Sheet
from sim.reports.sheets import balance, chart, compare, count, odds
from sim.reports.sheets import bias as bias_sheets
from sim.stats.results import Row, Run, Solved, base_row, known_edge, known_rates, names_row

COLUMNS_TO_A_SHEET = 10  # which fit on a phone


class Section(NamedTuple):
    name: str  # of its anchor and its files
    heading: str
    introduction: str
    plot: Plot | None
    blocks: Sequence[Block]
    rows: Sequence[Row]  # for its CSV file
    more_rows: Mapping[str, Sequence[Row]] = {}  # for further ones, by name


def findings(study: Study) -> list[str]:
    """The answer, and then the figures behind it."""
    run = study.run
    win, tie, loss, _ = (percent(rate, 1) for rate in known_rates(run) or run.rates)
    source = "Solved exactly" if run.exact and run.exact.rates else f"In {counted(run.games, 'dealt game')}"
    found = [f"{source}, the player wins {win} of games, ties {tie} and loses {loss}."]
    if study.grid:
        found.append(
            f"With perfect play, the game {sentences.favours(study.grid.strategy_exact.dealer_edge)}."
        )
    if study.counting:
        found += ["All of that is from a fresh shoe.", count.verdict([study.counting])]
    return [bias_sheets.main_cause(study.bias), " ".join(found)]


def sections(study: Study) -> Iterator[Section]:
    yield _about_the_game(study)
    yield _about_players(study.players)
    yield _about_thresholds(study.thresholds)
    yield _about_bias(study.bias)
    if chances := chances_ahead(study.bias):
        yield _about_staying_ahead(study.bias, chances)
    yield _about_fairness(study)
    yield _about_dealers(study)
    if study.grid:
        yield _about_perfect_play(study.grid)
    if study.counting:
        yield _about_counting(study.counting)
    yield _about_endings(study.run)
    yield _about_convergence(study.convergence)
    if study.other_ties:
        yield _about_ties(study.bias, study.other_ties)


def _about_the_game(study: Study) -> Section:
    rules = introductions.rules_sheet(study.matchup)
    blocks = [
        rules,
        introductions.strategies_sheet(study, "player"),
        introductions.strategies_sheet(study, "dealer"),
    ]
    rows = [{"rule": key, "value": value} for _, key, value in rules.rows]
    heading = f"How {_game(study)} is played"
    return Section("rules", heading, introductions.game_in_a_line(study.matchup), None, blocks, rows)


def _about_players(runs: list[Run]) -> Section:
    introduction = "These games were dealt, so their rates may differ a little from the exact ones."
    heading = f"Wins, ties and losses in {_game(runs[0])}"
    return Section(
        "rates", heading, introduction, outcome_bars(runs), _dealt(runs), _rows_without_seconds(runs)
    )


def _about_thresholds(runs: list[Run]) -> Section:
    best = min(runs, key=known_edge)
    introduction = (
        "Each of these players hits below one total, and otherwise stands. The dealer's edge is smallest "
        f"against {set_off(best.matchup.player.name)}, at {percent(known_edge(best))}."
    )
    heading = f"When to stand in {_game(best)}"
    return Section(
        "thresholds", heading, introduction, threshold_curve(runs), _dealt(runs), _rows_without_seconds(runs)
    )


def _dealt(runs: list[Run]) -> list[Block]:
    sheet = odds.runs_sheet(runs)
    return [replace(sheet, title=f"Dealt games of {sheet.title}"), odds.method(runs)]


def _about_bias(bias: Bias) -> Section:
    shares = [*bias.causes, ("total", bias.exact.dealer_edge, None)]
    game = names_row(bias.matchup)
    rows = [game | {"cause": key, "share": share, "edge_without": rest} for key, share, rest in shares]
    edges = [
        game | {"strategy": player, "dealer_edge": edge} for player, edge in bias_sheets.edges_against(bias)
    ]
    introduction = (
        "If both seats played alike under the same rules, the game would be exactly fair. "
        "Each way in which it differs from that is a cause, with a share of the dealer's edge. "
    )
    introduction += bias_sheets.details(bias)
    blocks: list[Block] = [bias_sheets.causes_sheet(bias), bias_sheets.SHARES, bias_sheets.edges_sheet(bias)]
    heading = f"Where the bias of {_game(bias)} comes from"
    return Section("bias", heading, introduction.strip(), waterfall(bias), blocks, rows, {"edges": edges})


def _about_staying_ahead(bias: Bias, chances: dict[int, float]) -> Section:
    source = "Exact" if bias.exact.odds else "From the results of ten million dealt games"
    figures = [[f"{hands:,}", percent(chance)] for hands, chance in chances.items()]
    sheet = Sheet(f"{source}, with flat bets and no end to the bankroll", ["hands", "ahead"], figures, 0)
    rows = [names_row(bias.matchup) | {"hands": hands, "ahead": chance} for hands, chance in chances.items()]
    introduction = f"Luck hides an edge at first. {bias_sheets.hands_to_notice(bias)}".strip()
    plot = chance_ahead(bias.matchup.game, chances)
    heading = f"The chance of being ahead in {_game(bias)}"
    return Section("ahead", heading, introduction, plot, [sheet], rows)


def _about_fairness(study: Study) -> Section:
    found = study.adjustments
    introduction = (
        f"The game was solved for {set_off(found[0].before.player.name)} with one or two rules changed."
    )
    rows = [each.row() for each in found]
    heading = f"What would make {_game(study.run)} fair"
    return Section("fair", heading, introduction, adjustment_bars(found), list(balance.blocks(found)), rows)


def _about_dealers(study: Study) -> Section:
    placings = study.placings
    introduction = compare.toughest_dealer(by_opponent(placings)[0])
    if study.matchup.rules.split_hands > 1:
        introduction += " Splits are slow to solve, so the other players meet only the first dealer."
    blocks: list[Block] = [compare.sheet(by_opponent(placings)[:1]), compare.legend(placings)]
    heading = f"Players against dealers in {set_off(study.run.matchup.rules.label)}"
    return Section(
        "dealers", heading, introduction, heat_map(placings), blocks, _rows_without_seconds(placings)
    )


def _about_perfect_play(grid: Chart) -> Section:
    introduction = (
        f"The best move for each hand. The game then {sentences.favours(grid.strategy_exact.dealer_edge)}."
    )
    blocks: list[Block] = [*chart.narrow_grids(grid, COLUMNS_TO_A_SHEET, merged=True), chart.legend(grid)]
    blocks += [chart.exceptions_sheet(grid), chart.edges_in_words(grid)] if grid.exceptions else []
    heading = f"Perfect play in {_game(grid)}"
    return Section("optimal", heading, introduction, move_grid(grid), blocks, grid.chart_rows())


def _about_counting(result: CountingResult) -> Section:
    row = _rows_without_seconds([result])[0]
    levels = [names_row(result.run.matchup) | level for level in row.pop("by_count")]
    (plot,) = edges_by_count([result])
    introduction = (
        "A counter adds up a tag for each card that is seen, and bets more when the rest favour "
        "the player. The true count is that sum for each deck unseen."
    )
    blocks = list(count.blocks([result]))
    heading = f"Counting cards in {_game(result.run)}"
    return Section("counting", heading, introduction, plot, blocks, levels, {"winnings": [row]})


def _about_endings(run: Run) -> Section:
    games = _games_by_final_total(run)
    shares = games / run.games
    table = games.add_suffix("_games").join(shares).reset_index(names="total")
    rows = [dict(zip(table.columns, row, strict=True)) for row in table.itertuples(index=False)]
    figures = [[str(row["total"]), percent(row["player"]), percent(row["dealer"])] for row in rows]
    sheet = Sheet(
        f"Share of dealt games, {matchup_title(run.matchup)}", ["final total", "player", "dealer"], figures
    )
    rules = run.matchup.rules
    introduction = (
        "The total on which each seat finishes. The dealer's hand isn't played once the game is decided."
    )
    if (has_splits := rules.split_hands > 1) or rules.dealer_peeks:
        introduction += " The player has no one total after a split, or when the dealer's peek ends the game."
    plot = final_totals(run.matchup.game, shares, has_splits)
    heading = f"How games of {_game(run)} end"
    return Section("endings", heading, introduction, plot, [sheet], rows)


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
    names = {bust: "bust", unplayed: "no total" if run.matchup.rules.split_hands > 1 else "not played"}
    return games.reindex(order).fillna(0).astype(int).rename(index=names)


def _about_convergence(runs: Sequence[Run]) -> Section:
    figures = [
        [f"{run.games:,}", *(percent(edge, 3) for edge in (run.rates.dealer_edge, *run.edge_interval))]
        for run in runs
    ]
    sheet = Sheet("The dealt edge and its 95% interval", ["games", "estimate", "low", "high"], figures, 0)
    introduction = "The more games are dealt, the nearer their edge comes to the exact one."
    heading = f"How many games of {_game(runs[0])} it takes"
    return Section(
        "convergence", heading, introduction, convergence(runs), [sheet], _rows_without_seconds(runs)
    )


def _about_ties(bias: Bias, other: Solved) -> Section:
    readings = {each.matchup.rules.ties: each for each in (bias, other)}
    rows = [base_row(each.matchup, each.exact) | {"rule_ties": ties} for ties, each in readings.items()]
    shown = slice(0 if bias.exact.rates else -1, None)  # where pairs are split, only the edge is solved
    figures = [[ties, *map(rate_or_blank, each.exact.figures[shown])] for ties, each in readings.items()]
    sheet = Sheet("Exact odds", ["ties", *odds.RATES[shown]], figures)
    introduction = (
        "Rules often leave open who wins when the totals are equal. Here is the game read either way."
    )
    heading = f"The other reading of ties in {_game(bias)}"
    return Section("ties", heading, introduction, tie_readings(bias, other), [sheet], rows)


def _rows_without_seconds(results: Iterable[Run | Placing | CountingResult]) -> list[Row]:
    """Rows without the time taken, so that one seed always writes the same file."""
    return [{key: value for key, value in each.row().items() if key != "seconds"} for each in results]


def _game(result: HasMatchup) -> str:
    return set_off(result.matchup.game)
