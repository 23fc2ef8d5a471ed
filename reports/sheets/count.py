"""The tables of `sim count`: what to bet at each count, what that earns, and what it risks."""

import math
from collections.abc import Iterator, Sequence

from sim.analyses.count import CountingResult
from sim.analyses.removal import correlation
from sim.policy.ramps import BEST, SHARES_OF_KELLY
from sim.prose import counted, set_off
from sim.reports.counting import (
    amount_in_words,
    bet_names,
    by_run,
    is_in_units,
    level_name,
    risk_in_figures,
    rounded_up,
    shows_risk,
)
from sim.reports.labels import label, naming_columns, shared_title, varying
from sim.reports.money import COUNTS_IN_WORDS, level_in_figures, money, ramp_in_words, told_apart
from sim.reports.sentences import percent, points
from sim.reports.sheet import Block, Sheet
from sim.reports.sheets.count_verdict import verdict
from sim.reports.sheets.odds import games_dealt, ran_dry
from sim.stats.betting import by_level

MOST_LEVEL_SHEETS = 3

_SIZINGS = {
    BEST: "The best bets are those with the highest SCORE, whatever the bankroll.",
    "kelly": "Kelly bets are those that make a bankroll of {} grow fastest.",
    "half-kelly": "Half-Kelly bets are half of those that make a bankroll of {} grow fastest.",
}


def blocks(results: Sequence[CountingResult]) -> Iterator[Block]:
    runs = by_run(results)
    if len(runs) <= MOST_LEVEL_SHEETS:
        for count in {id(each.count): each for each in results if each.count.effects}.values():
            yield from _tags(count)
        for each in {id(each.count): each for each in results if each.count.indices_are_worked_out}.values():
            yield _indices_sheet(each)
        yield from map(levels_sheet, runs)
    else:
        yield _bets_sheet(results)
    yield _about_bets(results)
    yield from (_wins_sheet(results), _about_wins(results))
    yield from (_money_sheet(results), _about_money(results))
    yield from (method(results), verdict(results))


def levels_sheet(results: Sequence[CountingResult]) -> Sheet:
    run, ends, currency = results[0].run, results[0].run.tally.levels, results[0].staking.currency
    beyond = {ends[0]: " or less", ends[-1]: " or more"}
    rows = [
        [
            level_in_figures(level) + beyond.get(level, ""),
            percent(share) if share >= 5e-5 else "<0.01%",
            _edge(edge, margin),
            *(money(each.ramp.bet(level), currency) for each in results),
        ]
        for level, share, edge, margin, _ in by_level(run.tally)
    ]
    rows.append(
        [
            "average",
            "",
            _edge(run.rates.dealer_edge, run.edge_interval.margin),
            *(money(each.earnings.average_bet, currency, 2) for each in results),
        ]
    )
    bets = ["bet"]
    if results[1:]:
        bets = told_apart([name.partition(" ")[0] for name in bet_names(results)])
    return Sheet(shared_title([run], []), [level_name(results[0]), "games", "dealer edge", *bets], rows)


def _bets_sheet(results: Sequence[CountingResult]) -> Sheet:
    """In place of a sheet of levels for each of many games."""
    rows = [
        [name, ramp_in_words(each.ramp, each.staking.currency, level_name(each))]
        for name, each in zip(_row_names(results), results, strict=True)
    ]
    return Sheet("The bets", ["with", "bet"], rows, text_columns=2)


def _about_bets(results: Sequence[CountingResult]) -> str:
    sentences = [COUNTS_IN_WORDS[by] for by in dict.fromkeys(each.count.by for each in results)]
    if len(by_run(results)) <= MOST_LEVEL_SHEETS:
        sentences.append("Where the dealer's edge is negative, the player has the advantage.")
    bankroll = amount_in_words(results[0].staking.bankroll, results)
    sizings = dict.fromkeys(each.sizing.name for each in results if each.sizing)
    sentences += [_SIZINGS[name].format(bankroll) for name in sizings]
    if sizings.keys() & SHARES_OF_KELLY:
        sentences.append("They are rounded to multiples of the smallest bet, and kept within the spread.")
    if is_in_units(results):
        sentences.append("Amounts are in units: if you bet $25 where this says 1, a unit is $25.")
    elif not results[0].staking.currency:
        sentences.append("Every amount is in the same money as the bets.")
    elif sizings and not results[0].staking.states_spread:
        sentences.append("No spread was given, so sim chose one; for your table's, add one such as 25-300.")
    return " ".join(sentences)


def _wins_sheet(results: Sequence[CountingResult]) -> Sheet:
    runs, several = [each.run for each in results], len(results) > 1
    rows = []
    for name, each in zip(_row_names(results), results, strict=True):
        earned, gain = each.earnings, each.gain_over_first
        rows.append(
            [
                name,
                _per_100(earned.mean, earned.margin, results),
                *([_per_100(*gain, results) if gain else ""] if several else []),
                f"{earned.n0:,.0f}" if earned.n0 and earned.score else "",
                f"{earned.score:.1f}" if earned.score else "",
            ]
        )
    columns = ["with", "win in 100 games", *(["more than the first row"] if several else []), "N0", "SCORE"]
    shared = shared_title(runs, varying(runs)) if len(by_run(results)) > MOST_LEVEL_SHEETS else ""
    return Sheet(f"The win: {shared}" if shared else "The win", columns, rows)


def _about_wins(results: Sequence[CountingResult]) -> str:
    blank = "" if all(each.earnings.score for each in results) else " Bets that lose have neither."
    return (
        "N0 is how many games it takes to be ahead five times in six. SCORE ranks games and bets, and higher "
        f"is better: it is the win in 100 games when the bets are scaled to suit a bankroll of 10,000.{blank}"
    )


def _money_sheet(results: Sequence[CountingResult]) -> Sheet:
    staking, has_risk = results[0].staking, shows_risk(results)
    rows = [
        [
            name,
            money(each.win_per_hour, staking.currency, 2, signed=True),
            money(each.deviation_per_hour, staking.currency, 1 if is_in_units(results) else 0),
            money(rounded_up(needed), staking.currency) if (needed := each.bankroll_for_risk) else "none",
            *([risk_in_figures(each.risk_of_ruin)] if has_risk else []),
        ]
        for name, each in zip(_row_names(results), results, strict=True)
    ]
    columns = ["with", "win an hour", "standard deviation", f"bankroll for {100 * staking.risk:g}% risk"]
    columns += [f"risk with {money(staking.bankroll, staking.currency)}"] if has_risk else []
    return Sheet(f"The money, at {counted(staking.per_hour, 'game')} an hour", columns, rows)


def _about_money(results: Sequence[CountingResult]) -> str:
    losing = (
        ""
        if all(each.bankroll_for_risk for each in results)
        else " No bankroll is enough for bets that lose."
    )
    return (
        "Roughly seven hours in ten end within one standard deviation of the win. The "
        f"risk of ruin is the chance of ever losing the whole bankroll, if the bets never change.{losing}"
    )


def method(results: Sequence[CountingResult]) -> str:
    runs = [each.run for each in results]
    raw = _per_100(results[0].earnings.raw_mean, math.inf, results)
    lines = [
        f"{games_dealt(runs)} The ± is a 95% interval.",
        "The luck of the cards is taken out of edges and wins, which makes them more precise."
        + ("" if results[1:] else f" With it left in, the win was {raw} in 100 games."),
    ]
    if any(each.sizing for each in results):
        lines.append("Bets were worked out on other shoes than those that scored them.")
    return "\n".join([*lines, *ran_dry(runs)])


def _indices_sheet(result: CountingResult) -> Sheet:
    count, rules = result.count, result.run.matchup.rules
    rows = [
        [written.cell.name(rules), ", ".join(map(str, indices))] for written, indices in count.plays.items()
    ]
    if rules.insurance and count.insure_from is not None:
        rows.append(["any against A", f"insure from {count.insure_from:+d}"])
    return Sheet(f"Index plays worked out for {set_off(rules.label)}", ["hand", "play"], rows, text_columns=2)


def _tags(result: CountingResult) -> Iterator[Block]:
    count, rules = result.count, result.run.matchup.rules
    assert count.effects
    rows = [
        [rules.card_name(card), points(count.effects[card], 4), f"{int(tag):+d}" if tag else "0"]
        for card, tag in count.tags.items()
    ]
    yield Sheet(
        f"The best tags for {set_off(result.run.matchup.game)}", ["card", "effect of removal", "tag"], rows
    )
    yield (
        "A card's effect of removal is what a perfect player gains, as a percentage of the bet, when one "
        "such card leaves the deck. Its tag is what a counter adds on seeing it. The tags follow the effects "
        f"with a correlation of {correlation(rules, count.tags, count.effects):.2f}, where 1 is perfect."
    )


def _row_names(results: Sequence[CountingResult]) -> list[str]:
    """What sets each row apart. Its bets are named if they differ, or if nothing else does."""
    shown = naming_columns([each.run for each in results])
    games = [label(each.run.matchup, shown) for each in results]
    if shown and len(results[0].staking.bets) == 1:
        return games
    return [", ".join(filter(None, parts)) for parts in zip(games, bet_names(results), strict=True)]


def _edge(edge: float, margin: float) -> str:
    return f"{percent(edge, 3)} ±{100 * margin:.3f}"


def _per_100(mean: float, margin: float, results: Sequence[CountingResult]) -> str:
    decimals = 3 if is_in_units(results) else 2
    figure = money(100 * mean, results[0].staking.currency, decimals, signed=True)
    return f"{figure} ±{100 * margin:,.{decimals}f}" if math.isfinite(margin) else figure
