"""The report's two sections on counting cards: all that the counter does, and then what that wins."""

import math
from collections.abc import Iterator

from sim.analyses.count import CountingResult
from sim.analyses.strategy_card import StrategyCard, row_name
from sim.policy.counts import Index
from sim.prose import counted, set_off
from sim.reports.counting import level_name, rounded_up
from sim.reports.money import money, ramp_in_words
from sim.reports.page.grids import card_grids
from sim.reports.page.section import Section, rows_without_seconds
from sim.reports.plots.counts import edges_by_count
from sim.reports.sheet import Block, Sheet
from sim.reports.sheets import count
from sim.reports.sheets.count_verdict import margin_for_a_verdict, verdict
from sim.reports.sheets.odds import ran_dry
from sim.reports.sheets.strategy_card import facts, notes_on_rows, play_in_words
from sim.stats.results import names_row

GLOSSARY = {
    "shoe": "The stack of cards that games are dealt from, one after another, until it is shuffled.",
    "unit": "The smallest bet. If that is $10, a win of 2 units is $20.",
    "bankroll": "The money that is set aside to play with.",
    "risk of ruin": "The chance of ever losing the whole bankroll, however long one plays.",
}


def finding(result: CountingResult) -> str:
    return (
        "All of that is for a game dealt just after a shuffle. Counting the cards between shuffles was "
        f"simulated, with money in units of the smallest bet. {verdict([result])}"
    )


def sections(result: CountingResult, card: StrategyCard) -> Iterator[Section]:
    yield _how_to_count(result, card)
    yield _what_it_wins(result)


def _how_to_count(result: CountingResult, card: StrategyCard) -> Section:
    rules, game = card.matchup.rules, set_off(card.matchup.game)
    introduction = (
        f"The shoe is the stack of {counted(rules.deck.size, 'card')} that games are dealt from. It is "
        f"shuffled only once {100 * rules.penetration:g}% of it has gone (the penetration), so the cards "
        "already seen say something about those to come. A counter gives each card a small number, its tag, "
        "adds up the tags, and bets more when that count is high. Money is in units, and a unit is the "
        "smallest bet: if yours is $10, then 12 units are $120. The win in the next section assumes every "
        "step here."
    )
    steps, index_plays = _steps(result, card), _index_plays(card)
    title = f"The steps of the count {set_off(card.count.name)} in {game}"
    blocks: list[Block] = [Sheet(title, ["step", "what to do"], steps, text_columns=2), *card_grids(card)]
    if index_plays:
        columns = ["hand", f"move, by the {level_name(result)}"]
        blocks.append(Sheet(f"The index plays in {game}", columns, index_plays, text_columns=2))
        blocks.append("Make the first move that fits the count and that the rules allow.")
    names = names_row(card.matchup)
    rows = [names | {"step": step, "what_to_do": words} for step, words in steps]
    cells = {"moves": card.rows()} if card.plays else {}
    return Section("card", f"How to count cards in {game}", introduction, None, blocks, rows, cells)


def _steps(result: CountingResult, card: StrategyCard) -> list[list[str]]:
    said, bets = facts(card), ramp_in_words(result.ramp, "", level_name(result))
    example = " A sum of +6 divided by 3 is a true count of +2." if card.count.by == "true" else ""
    steps = {
        "Tags": f"learn each card's tag: {said['Tags']}",
        "Count": said["Count"] + example,
        "Bet": f"before each game, bet this many units: {bets}.",
        "Play": _how_to_play(card),
        "Insurance": f"this is a side bet against an ace; {said['Insurance']}" if "Insurance" in said else "",
        "Bankroll": _bankroll(result),
    }
    return [[step, words[0].upper() + words[1:]] for step, words in steps.items() if words]


def _how_to_play(card: StrategyCard) -> str:
    player = set_off(card.matchup.player.name)
    if not card.plays:
        indices = f", with the index plays of {set_off(card.count.name)}" if card.count.plays else ""
        return f"follow the strategy {player}{indices}. It has no chart with one move for each hand."
    changes = "No move changes with the count."
    if _index_plays(card):
        changes = (
            "A cell with a * is an index play: a move that changes with the count, listed after the chart."
        )
    return " ".join([f"follow the chart, which is the strategy {player}.", changes, *notes_on_rows(card)])


def _bankroll(result: CountingResult) -> str:
    if abs(result.earnings.mean) <= margin_for_a_verdict(result):
        return "too few games were dealt to tell whether these bets win, or how much money they need."
    if not (needed := result.bankroll_for_risk):
        return "these bets lose on average, so no amount of money would be enough to keep playing."
    return (
        f"set aside {money(rounded_up(needed), '')} units to play with. The chance of ever losing "
        f"it all, called the risk of ruin, is then {100 * result.staking.risk:g}%."
    )


def _index_plays(card: StrategyCard) -> list[list[str]]:
    """A row for each cell of the chart whose move changes with the count."""
    shows_cards = card.matchup.rules.cards_shown > 0
    return [
        [row_name(row) + f" against {card.heading(column)}" * shows_cards, play_in_words(plays[column])]
        for row, plays in card.plays.items()
        for column in card.columns
        if any(isinstance(step, Index) for step in plays.get(column, ()))
    ]


def _what_it_wins(result: CountingResult) -> Section:
    run, game = result.run, set_off(result.run.matchup.game)
    (row,) = rows_without_seconds([result])
    rows = [names_row(run.matchup) | level for level in row.pop("by_count")]
    levels = count.levels_sheet([result])
    columns = [levels.columns[0], "share of games", "dealer edge", "units to bet"]
    method = (
        f"These figures are from {counted(run.games, 'dealt game')}, and each ± is a 95% interval. Most of "
        "the luck in the cards can be measured, and has been taken out of the win and the edges to make them "
        "more precise. The bets were chosen on other shoes than these."
    )
    blocks: list[Block] = [
        Sheet(f"The counter's result in {game}", ["figure", "units"], _winnings(result)),
        " ".join([method, *ran_dry([run])]),
        Sheet(f"The edge and the bet at each count in {game}", columns, levels.rows),
        "Where the dealer's edge is below zero, the player has the advantage.",
    ]
    (plot,) = edges_by_count([result])
    heading = f"What counting cards wins in {game}"
    return Section("counting", heading, verdict([result]), plot, blocks, rows, {"winnings": [row]})


def _winnings(result: CountingResult) -> list[list[str]]:
    earned = result.earnings
    margin = f" ±{100 * earned.margin:.2f}" if math.isfinite(earned.margin) else ""
    return [
        ["the average bet", f"{earned.average_bet:.2f}"],
        ["the average win in 100 games", f"{100 * earned.mean:+z.2f}{margin}"],
        [f"the average win in an hour of {result.staking.per_hour:,} games", f"{result.win_per_hour:+z.2f}"],
        [
            "the swing: about seven hours in ten end this near to that average",
            f"{result.deviation_per_hour:.0f}",
        ],
    ]
