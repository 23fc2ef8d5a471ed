"""The tables and verdict of `sim count`: the edge at each level of a count, and what each ramp earns."""

import math
from collections.abc import Iterator, Sequence

from sim.analyses.count import CountingResult
from sim.analyses.removal import correlation
from sim.game.keys import spelled
from sim.prose import set_off
from sim.reports.labels import label, names, shared_title, varying
from sim.reports.sentences import percent, points
from sim.reports.sheet import Block, Sheet
from sim.reports.sheets.odds import games_dealt, luck_taken_out, ran_dry
from sim.stats.betting import by_level
from sim.stats.results import grouped

MOST_LEVEL_SHEETS = 3
FEWEST_SHOES = 1000  # for a verdict, since a few rich shoes make most of the win


def blocks(results: Sequence[CountingResult]) -> Iterator[Block]:
    runs = by_run(results)
    for count in {id(each.count): each for each in results if each.count.effects}.values():
        yield from _tags(count)
    for each in {id(each.count): each for each in results if each.count.indices_are_worked_out}.values():
        yield _indices_sheet(each)
    if len(runs) <= MOST_LEVEL_SHEETS:
        yield from map(levels_sheet, runs)
    yield from (earnings_sheet(results), method(results), verdict(results))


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


def levels_sheet(results: Sequence[CountingResult]) -> Sheet:
    run, ends = results[0].run, results[0].run.tally.levels
    beyond = {ends[0]: " or less", ends[-1]: " or more"}
    rows = [
        [
            f"{level:+d}".replace("+0", "0") + beyond.get(level, ""),
            percent(share) if share >= 5e-5 else "<0.01%",
            _edge(edge, margin),
            *(spelled(each.ramp.bet(level)) for each in results),
        ]
        for level, share, edge, margin, _ in by_level(run.tally)
    ]
    rows.append(
        [
            "all",
            "",
            _edge(run.rates.dealer_edge, run.edge_interval.margin),
            *(f"{each.earnings.average_bet:.2f}" for each in results),
        ]
    )
    bets = [f"bet {number}" for number in range(1, len(results) + 1)] if results[1:] else ["bet"]
    return Sheet(shared_title([run], []), [level_name(results[0]), "share", "dealer edge", *bets], rows)


def earnings_sheet(results: Sequence[CountingResult]) -> Sheet:
    runs, several = [each.run for each in results], len(results) > 1
    shown = varying(runs)
    rows = []
    for each in results:
        earned = each.earnings
        rows.append(
            [
                ", ".join([*(_named(each, column) for column in shown), _bets(each)]),
                _per_100(earned.mean, earned.margin),
                *([_per_100(*each.gain_over_first) if each.gain_over_first else ""] if several else []),
                f"{earned.n0:,.0f}" if earned.n0 and earned.score else "",
                f"{earned.score:.1f}" if earned.score else "",
                percent(earned.risk_of_ruin(each.bankroll), 1),
            ]
        )
    columns = ["with", "win per 100", *(["over the first"] if several else []), "N0", "SCORE", "ruin"]
    return Sheet(f"Units won: {shared_title(runs, shown)}" if several else "Units won", columns, rows)


def method(results: Sequence[CountingResult]) -> str:
    runs = [each.run for each in results]
    lines = [
        f"{games_dealt(runs)} The ± is a 95% interval.",
        luck_taken_out("edges and wins", "win", [_per_100(each.earnings.raw_mean) for each in results]),
        "N0 is the games after which the mean win equals one standard deviation, and SCORE is a million over "
        f"N0. Ruin is the risk of ever losing {results[0].bankroll:,} units.",
    ]
    if any(each.spread for each in results):
        lines.append("The best bets were chosen on other shoes than these.")
    return "\n".join([*lines, *ran_dry(runs)])


def verdict(results: Sequence[CountingResult]) -> str:
    """Whether the game can be beaten, by the row that does best."""
    best = max(results, key=lambda each: (each.earnings.score or 0, each.earnings.mean))
    earned, matchup = best.earnings, best.run.matchup
    way = f"{count_name(best)} and bets {_range(best)}"
    way = f"At best, with {way}" if results[1:] else f"With {way}"
    if (others := varying([each.run for each in results])) and "strategy" in others:
        way += f", playing {label(matchup, ['strategy'])}"
    game, amount = set_off(matchup.game), f"{abs(100 * earned.mean):.2f} units in 100 games"
    margin = earned.margin if best.run.tally.shoes >= FEWEST_SHOES else math.inf
    if earned.mean > margin:
        return (
            f"{way}, {game} can be beaten: a counter wins {amount}, "
            f"but needs about {float(f'{earned.n0:.2g}'):,.0f} games to be ahead five times in six."
        )
    if earned.mean < -margin:
        good = share_in_favour(best)
        hope = f" The count favours the player in {percent(good, 1)} of games, so bet more then, or sit out."
        return f"{way}, {game} can't be beaten: a counter still loses {amount}.{hope if good > 5e-4 else ''}"
    return f"{way}, it is too close to call whether {game} can be beaten; deal more games."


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
        "An effect is what removing one such card adds to the result of perfect play, in points. "
        f"The tags' correlation with the effects is {correlation(rules, count.tags, count.effects):.2f}."
    )


def _named(result: CountingResult, column: str) -> str:
    name = names(result.run.matchup).get(column, "")
    return name if column == "count" else label(result.run.matchup, [column])


def _bets(result: CountingResult) -> str:
    return f"best bets to {result.spread}" if result.spread else f"bets {str(result.ramp).replace(',', ', ')}"


def _range(result: CountingResult) -> str:
    low, high = (spelled(end(bet for _, bet in result.ramp.steps)) for end in (min, max))
    return f"of {low}" if low == high else f"from {low} to {high}"


def _edge(edge: float, margin: float) -> str:
    return f"{percent(edge, 3)} ±{100 * margin:.3f}"


def _per_100(mean: float, margin: float = math.inf) -> str:
    return f"{100 * mean:+z.3f}" + (f" ±{100 * margin:.3f}" if math.isfinite(margin) else "")
