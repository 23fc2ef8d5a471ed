"""The tables and verdict of `sim count`: what to bet at each count, what that earns, and what it risks."""

import math
from collections.abc import Iterator, Sequence

from sim.analyses.count import CountingResult
from sim.analyses.removal import correlation
from sim.policy.ramps import BEST, SHARES_OF_KELLY, Ramp, Sizing
from sim.policy.strategy import Matchup
from sim.prose import counted, listed, set_off
from sim.reports.labels import label, names, naming_columns, shared_title, varying
from sim.reports.money import COUNTS_IN_WORDS, bet_range, level_in_figures, money, ramp_in_words, told_apart
from sim.reports.sentences import percent, points
from sim.reports.sheet import Block, Sheet
from sim.reports.sheets.odds import games_dealt, ran_dry
from sim.stats.betting import by_level
from sim.stats.results import grouped

MOST_LEVEL_SHEETS = 3
FEWEST_SHOES = 1000  # for a verdict, since a few rich shoes make most of the win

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


def by_run(results: Sequence[CountingResult]) -> list[list[CountingResult]]:
    """The results, grouped so that those in a group differ only in their bets."""
    return grouped(results, lambda each: id(each.run))


def count_name(result: CountingResult) -> str:
    return "the best tags" if result.count.effects else set_off(result.count.name)


def share_in_favour(result: CountingResult) -> float:
    """Of the games, those at levels that surely favour the player."""
    return sum(each.share for each in by_level(result.run.tally) if each.dealer_edge < -1.5 * each.margin)


def level_name(result: CountingResult) -> str:
    return f"{result.count.by} count"


def swept_key(matchups: Sequence[Matchup]) -> str | None:
    """The rule that is set to the most different numbers, if any is set to several."""
    keys = [key for key in matchups[0].rules.overridden if all(key in names(each) for each in matchups)]
    values = {key: {getattr(each.rules, key) for each in matchups} for key in keys}
    swept = [key for key in keys if len(values[key]) > 1 and {*map(type, values[key])} <= {int, float}]
    return max(swept, key=lambda key: len(values[key]), default=None)


def bet_names(results: Sequence[CountingResult]) -> list[str]:
    """Such as `kelly ($25 to $300)`. Rows that were asked to bet alike have the same name."""
    agents_own = [each.ramp for each in results if not each.sizing]
    asked = dict.fromkeys([*results[0].staking.bets, *agents_own])
    named = []
    for bet in asked:
        ramp = bet if isinstance(bet, Ramp) else Ramp(tuple(enumerate(bet.spread)))
        kind = bet.name if isinstance(bet, Sizing) else "flat" if ramp.smallest == ramp.largest else "yours"
        named.append(f"{kind} ({bet_range(ramp, results[0].staking.currency)})")
    name_of = dict(zip(asked, told_apart(named), strict=True))
    return [name_of[each.sizing or each.ramp] for each in results]


def is_in_units(results: Sequence[CountingResult]) -> bool:
    """Whether bets start from 1 of no currency, so that 1 stands for whatever a player's smallest bet is."""
    return not results[0].staking.currency and any(each.ramp.smallest_placed <= 1 for each in results)


def best_of(results: Sequence[CountingResult]) -> CountingResult:
    return max(results, key=lambda each: (each.earnings.score or 0, each.earnings.mean))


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
    bankroll = _amount(results[0].staking.bankroll, results)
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
    staking, shows_risk = results[0].staking, _shows_risk(results)
    rows = [
        [
            name,
            money(each.win_per_hour, staking.currency, 2, signed=True),
            money(each.deviation_per_hour, staking.currency, 1 if is_in_units(results) else 0),
            money(rounded_up(needed), staking.currency) if (needed := each.bankroll_for_risk) else "none",
            *([_risk(each.risk_of_ruin)] if shows_risk else []),
        ]
        for name, each in zip(_row_names(results), results, strict=True)
    ]
    columns = ["with", "win an hour", "standard deviation", f"bankroll for {100 * staking.risk:g}% risk"]
    columns += [f"risk with {money(staking.bankroll, staking.currency)}"] if shows_risk else []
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


def margin_for_a_verdict(result: CountingResult) -> float:
    """How far from zero the win must be to say whether the bets win or lose."""
    return result.earnings.margin if result.run.tally.shoes >= FEWEST_SHOES else math.inf


def verdict(results: Sequence[CountingResult]) -> str:
    """Whether the game can be beaten, and with what bankroll, by the row that does best."""
    best = best_of(results)
    earned, matchup, ramp = best.earnings, best.run.matchup, best.ramp
    bets = f"{'of' if ramp.smallest == ramp.largest else 'from'} {bet_range(ramp, best.staking.currency)}"
    way = [
        count_name(best),
        f"{best.sizing.name + ' ' if _is_kelly(best) and best.sizing else ''}bets {bets}",
    ]
    if "strategy" in varying([each.run for each in results]):
        way.insert(0, label(matchup, ["strategy"]))
    opening = f"With {listed(way)}"
    if results[1:]:
        opening += f" (the row {'with the highest SCORE' if earned.score else 'that loses least'})"
    game, hourly = set_off(matchup.game), _amount(abs(best.win_per_hour), results, 2)
    margin = margin_for_a_verdict(best)
    if earned.mean > margin:
        assert earned.n0
        games = float(f"{earned.n0:.2g}")
        hours = float(f"{earned.n0 / best.staking.per_hour:.2g}")
        return (
            f"{opening}, {game} can be beaten: a counter wins {hourly} an hour, but needs about {games:,.0f} "
            f"games, or {hours:,.12g} hours, to be ahead five times in six. {_bankroll_advice(best, results)}"
        )
    if earned.mean < -margin:
        good = share_in_favour(best)
        hope = (
            f" The count favours the player in {percent(good, 1)} of games, so try betting more in those, "
            "or sitting out the others."
        )
        loss = f"a counter still loses {hourly} an hour."
        return f"{opening}, {game} can't be beaten: {loss}{hope if good > 5e-4 else ''}"
    return f"{opening}, it is too close to call whether {game} can be beaten; deal more games."


def _bankroll_advice(result: CountingResult, results: Sequence[CountingResult]) -> str:
    staking, needed = result.staking, result.bankroll_for_risk
    assert needed
    risk = f"{100 * staking.risk:g}%"
    advice = (
        f"These bets need a bankroll of {_amount(rounded_up(needed), results)} for a {risk} risk of ruin."
    )
    if not _shows_risk(results):
        return advice
    theirs = f"{_amount(staking.bankroll, results)}, the risk is {_risk(result.risk_of_ruin)}"
    room = staking.bankroll / needed
    if room < 1:
        return f"{advice} With only {theirs}, so bring more or bet less."
    if room < 2:
        return f"{advice} With {theirs}."
    larger = "twice" if room < 3 else f"{int(room):,} times"
    return f"{advice} With {theirs}, and every bet could be {larger} as large before it passed {risk}."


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


def _is_kelly(result: CountingResult) -> bool:
    return bool(result.sizing and result.sizing.name in SHARES_OF_KELLY)


def _shows_risk(results: Sequence[CountingResult]) -> bool:
    return results[0].staking.states_bankroll or any(map(_is_kelly, results))


def _amount(amount: float, results: Sequence[CountingResult], decimals: int | None = None) -> str:
    """As a sentence has it."""
    figure = money(amount, results[0].staking.currency, decimals)
    return f"{figure} unit{'' if figure == '1' else 's'}" if is_in_units(results) else figure


def rounded_up(bankroll: float) -> int:
    """To three figures, which is more than the dealt games can vouch for."""
    step: int = 10 ** max(0, len(str(int(bankroll))) - 3)
    return step * math.ceil(bankroll / step)


def _risk(risk: float) -> str:
    return percent(risk, 1) if risk >= 0.001 else "under 0.1%"


def _edge(edge: float, margin: float) -> str:
    return f"{percent(edge, 3)} ±{100 * margin:.3f}"


def _per_100(mean: float, margin: float, results: Sequence[CountingResult]) -> str:
    decimals = 3 if is_in_units(results) else 2
    figure = money(100 * mean, results[0].staking.currency, decimals, signed=True)
    return f"{figure} ±{100 * margin:,.{decimals}f}" if math.isfinite(margin) else figure
