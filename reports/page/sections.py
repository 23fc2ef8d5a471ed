"""What a report says about one game: its findings, and then a section for each question."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import pandas as pd

from sim.analyses.bias import Bias
from sim.analyses.chart import Chart
from sim.analyses.compare import by_opponent
from sim.analyses.study import Study, chances_ahead
from sim.game.view import Cell, column_heading
from sim.policy.strategy import OPTIMAL
from sim.prose import counted, listed, set_off
from sim.reports import sentences
from sim.reports.labels import HasMatchup, matchup_title
from sim.reports.page import counting, grids, introductions
from sim.reports.page.section import Section, rows_without_seconds
from sim.reports.plots.evenings import chance_ahead
from sim.reports.plots.games import dealer_bars, heat_map, tie_readings, waterfall
from sim.reports.plots.hands import final_totals, move_grid
from sim.reports.plots.rankings import adjustment_bars
from sim.reports.plots.rates import convergence, outcome_bars
from sim.reports.plots.sweeps import threshold_curve
from sim.reports.sentences import percent, rate_or_blank
from sim.reports.sheet import Block, Sheet
from sim.reports.sheets import balance, chart, compare, odds
from sim.reports.sheets import bias as bias_sheets
from sim.stats.results import Run, Solved, base_row, known_edge, known_rates, names_row


def findings(study: Study) -> list[str]:
    """The answer, and then the figures behind it. Each says whether it is exact or dealt."""
    run, edge = study.run, study.bias.exact.dealer_edge
    win, tie, loss, _ = (percent(rate, 1) for rate in known_rates(run) or run.rates)
    rates = f"the player wins {win} of games, ties {tie} and loses {loss}."
    found = []
    if abs(edge) >= 5e-5:
        result = f"{'loses' if edge > 0 else 'gains'} {100 * abs(edge):.2f}"
        found.append(f"That is, the player on average {result} for every 100 staked.")
    compares = study.grid and run.matchup.player != OPTIMAL
    if study.grid and compares:
        found.append(
            f"With perfect play, the game {sentences.favours(study.grid.strategy_exact.dealer_edge)}."
        )
    if run.exact and run.exact.rates:
        found.append(f"Playing {_player(run)}, {rates} These figures are exact.")
    else:
        found.append("Both figures are exact." if compares else "That figure is exact.")
        found.append(f"In {counted(run.games, 'simulated game')} with {_player(run)}, {rates}")
    paragraphs = [bias_sheets.main_cause(study.bias), " ".join(found)]
    return [*paragraphs, counting.finding(study.counting)] if study.counting else paragraphs


def sections(study: Study) -> Iterator[Section]:
    yield _about_the_game(study)
    yield _about_players(study.players)
    yield _about_thresholds(study.thresholds, study.bias)
    yield _about_bias(study.bias)
    if chances := chances_ahead(study.bias):
        yield _about_staying_ahead(study.bias, chances)
    yield _about_fairness(study)
    yield _about_dealers(study)
    if study.grid:
        yield _about_perfect_play(study.grid)
    if study.counting and study.card:
        yield from counting.sections(study.counting, study.card)
    yield _about_endings(study.run)
    yield _about_convergence(study.convergence)
    if study.other_ties:
        yield _about_ties(study.bias, study.other_ties)


def _about_the_game(study: Study) -> Section:
    rules, game = introductions.rules_sheet(study.matchup), names_row(study.matchup)
    rows = [{"rule": key, "value": value, "in_words": words} | game for words, key, value in rules.rows]
    seats = (
        f"Where no others are named, the player's strategy is {_player(study)}, "
        f"and the dealer's is {set_off(study.matchup.dealer_name)}."
    )
    introduction = f"{introductions.game_in_brief(study.matchup)} {seats}"
    blocks = [rules, introductions.strategies_sheet(study)]
    return Section("rules", f"How {_game(study)} is played", introduction, None, blocks, rows)


def _about_players(runs: list[Run]) -> Section:
    introduction = (
        "Each of these strategies took the player's seat for a run of simulated games, dealt card by card. "
        "The dealer's edge is what the player loses on average, as a share of the bet. Luck moves the "
        "dealt edge a little, so the exact one is beside it."
    )
    heading = f"Wins, ties and losses in {_game(runs[0])}"
    blocks = _dealt(runs, "How each player fares")
    return Section("rates", heading, introduction, outcome_bars(runs), blocks, rows_without_seconds(runs))


def _about_thresholds(runs: list[Run], bias: Bias) -> Section:
    # Where several are as good, this names the one that the section on the bias does.
    named = [
        run
        for run in runs
        if bias.best_play and run.matchup.player.threshold == bias.best_play.best_threshold
    ]
    best = min(named or runs, key=known_edge)
    introduction = (
        "The simplest strategy is to hit below one total, called the threshold, and otherwise to stand. "
        f"The best threshold for the player is {best.matchup.player.threshold}, "
        f"where the game {sentences.favours(known_edge(best))}."
    )
    most_wins = max(runs, key=lambda run: run.rates.win)
    if most_wins.rates.win > best.rates.win:
        introduction += (
            f" Standing at {most_wins.matchup.player.threshold} won more of the dealt games, "
            "but the edge is the better guide, since it counts the losses too."
        )
    heading, blocks = f"When to stand in {_game(best)}", _dealt(runs, "How each threshold fares")
    plot = threshold_curve(runs, best)
    return Section("thresholds", heading, introduction, plot, blocks, rows_without_seconds(runs))


def _dealt(runs: list[Run], subject: str) -> list[Block]:
    """A table of the runs of several players against one dealer, and how sure its figures are."""
    sheet, matchup = odds.runs_sheet(runs), runs[0].matchup
    title = f"{subject} in {set_off(matchup.rules.label)}, against the dealer {set_off(matchup.dealer_name)}"
    rows = [[set_off(player), *figures] for player, *figures in sheet.rows]
    columns = ["player", "wins", "ties", "losses", "dealt edge", "exact edge"]
    return [Sheet(title, columns, rows), _how_sure(runs)]


def _how_sure(runs: Sequence[Run]) -> str:
    fewest, most = (f"{end(run.games for run in runs):,}" for end in (min, max))
    games = counted(runs[0].games, "game") if fewest == most else f"{fewest} to {most} games"
    unsolved = "" if all(run.exact for run in runs) else " Where the exact edge is blank, it can't be solved."
    return (
        f"Each row is from {games}. The ± says how far luck may have moved the dealt edge, in percentage "
        f"points: the exact edge lies within that range 95 times in 100.{unsolved}"
    )


def _about_bias(bias: Bias) -> Section:
    game, causes = names_row(bias.matchup), bias_sheets.causes_sheet(bias)
    shares = [*bias.causes, ("total", bias.exact.dealer_edge, None)]
    rows = [
        game | {"cause": key, "share": share, "edge_without": rest, "in_words": words}
        for (key, share, rest), (_, words, *_) in zip(shares, causes.rows, strict=True)
    ]
    edges = [
        game | {"strategy": player, "dealer_edge": edge} for player, edge in bias_sheets.edges_against(bias)
    ]
    introduction = (
        f"If the player and the dealer both stood at {bias.threshold}, and the rules treated them alike, the "
        "game would be exactly fair. Each way in which the real game differs from that is a cause of its "
        f"bias, and has a share of the dealer's edge. {bias_sheets.details(bias)}"
    )
    # The causes go by the plot's names for them, in place of their keys.
    topics = [*map(bias_sheets.topic_of, bias.causes), "total"]
    causes = replace(causes, rows=[[topic, *row[1:]] for topic, row in zip(topics, causes.rows, strict=True)])
    against = replace(bias_sheets.edges_sheet(bias), columns=["against the player", "exact edge"])
    blocks: list[Block] = [causes, bias_sheets.SHARES, against]
    heading = f"Where the bias of {_game(bias)} comes from"
    return Section("bias", heading, introduction.strip(), waterfall(bias), blocks, rows, {"edges": edges})


def _about_staying_ahead(bias: Bias, chances: dict[int, float]) -> Section:
    figures = [[f"{hands:,}", percent(chance)] for hands, chance in chances.items()]
    title = f"The chance of being ahead: {matchup_title(bias.matchup)}"
    sheet = Sheet(title, ["after this many games", "chance"], figures, 0)
    source = "exact" if bias.exact.odds else "worked out from the results of ten million dealt games"
    note = f"These chances are {source}. They are for a player who never runs out of money."
    rows = [names_row(bias.matchup) | {"hands": hands, "ahead": chance} for hands, chance in chances.items()]
    introduction = (
        "Suppose that the player bets the same amount on every game. To be ahead is to have more money than "
        f"at the start, and over a few games that is mostly luck. {bias_sheets.hands_to_notice(bias)}"
    )
    plot = chance_ahead(bias.matchup.game, chances)
    heading = f"The chance of being ahead in {_game(bias)}"
    return Section("ahead", heading, introduction.strip(), plot, [sheet, note], rows)


def _about_fairness(study: Study) -> Section:
    found = study.adjustments
    before = found[0].before
    introduction = (
        "A fair game has an edge of 0%. To look for one, the game was solved again with one or two rules "
        f"changed at a time, for a player who plays {set_off(before.player.name)}"
    )
    if before.player != study.matchup.player:
        introduction += ", since a game is fair only if its best player can't beat it"
    introduction += f". {balance.finding(found)}"
    rows = [each.row() | {"in_words": balance.changes_in_words(each)} for each in found]
    blocks = [block for block in balance.blocks(found) if isinstance(block, Sheet)]
    heading = f"What would make {_game(study.run)} fair"
    return Section("fair", heading, introduction, adjustment_bars(found), blocks, rows)


def _about_dealers(study: Study) -> Section:
    ranking, rules = by_opponent(study.placings)[0], study.run.matchup.rules
    runs, digits = [each.run for each in ranking], odds.decimals([each.run for each in ranking])
    rows = [
        [
            set_off(each.run.matchup.dealer_name) + " (the rules' own)" * each.official,
            compare.rank_label(each),
            *odds.edges(each.run, digits, digits + 1),
        ]
        for each in ranking
    ]
    title = f"The dealers of {set_off(rules.label)}, toughest first, against the player {_player(runs[0])}"
    blocks: list[Block] = [
        Sheet(title, ["dealer", "rank", "dealt edge", "exact edge"], rows),
        _how_sure(runs),
    ]
    if any(each.too_close_to_call for each in ranking):
        blocks.append("A rank with a ? is too close to call.")
    introduction = (
        "The dealer could follow another strategy too. The larger the edge, the tougher the dealer. "
        f"{compare.toughest_dealer(ranking)}"
    )
    # Where pairs are split only one player meets every dealer, which would leave a heat map mostly empty.
    plot = dealer_bars(ranking) if rules.split_hands > 1 else heat_map(study.placings)
    heading = f"Other dealers for {set_off(rules.label)}"
    return Section("dealers", heading, introduction, plot, blocks, rows_without_seconds(study.placings))


def _about_perfect_play(grid: Chart) -> Section:
    rules = grid.matchup.rules
    across = f", and {column_heading(rules)} along the top" if rules.cards_shown else ""
    reading = f"Find your hand on the left{across}. {chart.notes_on_rows(grid)}"
    introduction = (
        "Perfect play is making the move that gains most on average, every time. The game then "
        f"{sentences.favours(grid.strategy_exact.dealer_edge)}. "
        f"{reading.strip() if grid.plays else chart.legend(grid)}"
    )
    blocks: list[Block] = [*grids.chart_grids(grid)]
    blocks += [chart.exceptions_sheet(grid), chart.edges_in_words(grid)] if grid.exceptions else []
    rows = [
        row | {"game": grid.matchup.game, "exceptions": _exceptions_in_words(grid, hand)}
        for hand, row in zip(grid.hands, grid.chart_rows(), strict=True)
    ]
    return Section("optimal", f"Perfect play in {_game(grid)}", introduction, move_grid(grid), blocks, rows)


def _exceptions_in_words(grid: Chart, hand: Cell) -> str:
    """What the stars in one row of the chart stand for. The CSV file's cells hold only moves."""
    in_row = {cell: hands for cell, hands in grid.exceptions.items() if cell.row == hand}
    lines = chart.exceptions_sheet(replace(grid, exceptions=in_row)).rows
    return " ".join(f"On {cell}, {move} with {hands}." for cell, move, hands in lines)


def _about_endings(run: Run) -> Section:
    games, rules = _games_by_final_total(run), run.matchup.rules
    shares = games / run.games
    table = games.add_suffix("_games").join(shares).reset_index(names="total")
    # Here `dealer` is a share, so the dealer's name needs another heading.
    game = {
        "dealer_strategy" if key == "dealer" else key: name for key, name in names_row(run.matchup).items()
    }
    rows = [dict(zip(table.columns, row, strict=True)) | game for row in table.itertuples(index=False)]
    figures = [[str(row["total"]), percent(row["player"]), percent(row["dealer"])] for row in rows]
    title = f"The share of dealt games that end on each total: {matchup_title(run.matchup)}"
    sheet = Sheet(title, ["final total", "player", "dealer"], figures)
    introduction = (
        "These are the totals on which the player and the dealer finish. For the dealer, "
        f'"{games.index[-1]}" counts the games that were decided before the dealer had a turn.'
    )
    reasons = ["the player split a pair"] * (rules.split_hands > 1)
    reasons += ["the dealer's peek found a natural"] * rules.dealer_peeks
    if reasons:
        introduction += f" For the player, it counts those in which {listed(reasons, 'or')}."
    plot = final_totals(run.matchup.game, shares, has_splits=rules.split_hands > 1)
    return Section("endings", f"How games of {_game(run)} end", introduction, plot, [sheet], rows)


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
    title = f"The dealt edge and its 95% interval: {matchup_title(runs[0].matchup)}"
    sheet = Sheet(title, ["games", "dealt edge", "from", "to"], figures, 0)
    introduction = (
        "The more games are dealt, the less luck matters, and the nearer their edge tends to come to the "
        f"exact one, {percent(known_edge(runs[-1]))}. The 95% interval is a range that holds the exact edge "
        "95 times in 100. Halving its width takes four times as many games."
    )
    heading = f"How many games it takes to measure the edge of {_game(runs[0])}"
    return Section(
        "convergence", heading, introduction, convergence(runs), [sheet], rows_without_seconds(runs)
    )


def _about_ties(bias: Bias, other: Solved) -> Section:
    readings = {each.matchup.rules.ties: each for each in (bias, other)}
    rows = [base_row(each.matchup, each.exact) | {"rule_ties": ties} for ties, each in readings.items()]
    shown = slice(0 if bias.exact.rates else -1, None)  # where pairs are split, only the edge is solved
    figures = [
        [
            "are a tie" if ties == "push" else f"go to the {ties}",
            *map(rate_or_blank, each.exact.figures[shown]),
        ]
        for ties, each in readings.items()
    ]
    title = f"Exact odds under each rule for ties: {matchup_title(bias.matchup)}"
    sheet = Sheet(title, ["equal totals", *odds.RATES[shown]], figures)
    introduction = (
        "Written rules often forget to say who wins when the totals are equal, yet it matters. "
        f"{bias_sheets.cost_of_ties(bias, other)}"
    )
    heading = f"Another rule for ties in {_game(bias)}"
    return Section("ties", heading, introduction, tie_readings(bias, other), [sheet], rows)


def _player(result: HasMatchup) -> str:
    return set_off(result.matchup.player.name)


def _game(result: HasMatchup) -> str:
    return set_off(result.matchup.game)
