"""How evenings end."""

from collections.abc import Iterator, Sequence

from sim.analyses.evening import Evenings
from sim.prose import counted, listed
from sim.reports.labels import label, shared_title, varying
from sim.reports.sentences import percent, sample_size
from sim.reports.sheet import Block, Sheet
from sim.stats.results import Row, grouped

MOST_SENTENCES = 6


def blocks(results: Sequence[Evenings]) -> Iterator[Block]:
    yield from (_sheet(results), _method(results))
    if len(results) <= MOST_SENTENCES:
        yield "\n".join(outcome(each, with_game=bool(varying(results))) for each in results)
        yield from map(_lesson, grouped(results, lambda each: each.matchup))


def terms_in_words(result: Evenings) -> str:
    hands, bankroll, goal, max_bet = result.evening
    terms = [f"a bankroll of {bankroll:,}", *([f"a goal of {goal:,}"] if goal else [])]
    terms += [f"bets up to {max_bet:,}"] if max_bet else []
    return f"{counted(hands, 'hand')} with {listed(terms)}"


def outcome(result: Evenings, with_game: bool = False) -> str:
    known, game = result.known, f" in {result.matchup.game} with {result.matchup.player_name}"
    loss = result.evening.bankroll - known["mean_final"]
    goal = f", reach the goal on {_often(known['reached_goal'])}" if result.evening.goal else ""
    return (
        f"Betting {result.system.name}{game if with_game else ''}, you end ahead on {_often(known['ahead'])} "
        f"of evenings{goal} and are ruined on {_often(known['ruined'])}, "
        f"and on average you {'lose' if loss >= 0 else 'win'} {abs(loss):,.2f}."
    )


def _sheet(results: Sequence[Evenings]) -> Sheet:
    shown, has_goal = varying(results), bool(results[0].evening.goal)
    shares = ["ahead", "ruined", *(["reached_goal"] if has_goal else [])]

    def cells(figures: Row) -> list[str]:
        means = f"{figures['mean_final']:z,.2f}", f"{figures['mean_staked']:,.1f}"
        return [*(percent(figures[name]) for name in shares), *means]

    rows = []
    for each in results:
        name = ", ".join(filter(None, [label(each.matchup, shown), each.system.name]))
        rows.append([name, "dealt", *cells(each.figures(each.dealt))])
        rows += [["", "exact", *cells(each.figures(each.exact))]] if each.exact else []
    columns = ["bets", "", "ahead", "ruined", *(["at goal"] if has_goal else []), "mean final", "mean staked"]
    return Sheet(
        f"{shared_title(results, shown)}: {terms_in_words(results[0])}", columns, rows, text_columns=2
    )


def _method(results: Sequence[Evenings]) -> str:
    rows = [each.row() for each in results]
    margin = max(row[f"{name}_high"] - row[f"{name}_low"] for row in rows for name in ("ahead", "ruined")) / 2
    means = [row["mean_final_high"] - row["mean_final"] for row in rows if row["evenings"] > 1]
    lines = [
        sample_size([row["evenings"] for row in rows], "evening", results[0].seed, results[0].partial),
        f"At 95%, dealt shares are within ±{100 * margin:.2f}"
        + (f", and mean finals within ±{max(means):,.2f}." if means else "."),
    ]
    if not all(each.exact for each in results):
        lines.append(
            "Exact chances need independent games whose results are all solved, and a modest evening."
        )
    return "\n".join(lines)


def _lesson(results: Sequence[Evenings]) -> str:
    """For one game, what its systems have in common."""
    first = results[0]
    staking = [each for each in results if each.known["mean_staked"]]
    rates = [
        (each.evening.bankroll - each.known["mean_final"]) / each.known["mean_staked"] for each in staking
    ]
    if not staking:
        return "Nothing was staked."
    if first.matchup.card_count or first.dealer_edge is None:
        parts = (
            f"{percent(abs(rate))} {'lost' if rate >= 0 else 'won'} by {each.system.name}"
            for each, rate in zip(staking, rates, strict=True)
        )
        hope = "Only bets that follow a count can change that by much."
        return f"Of what was staked in {first.matchup.game}, there was {listed(parts)}. {hope}"
    edge, word = abs(first.dealer_edge), "loss" if first.dealer_edge >= 0 else "win"
    sums = (
        f"{edge * staked:,.2f} of the {staked:,.1f} that {each.system.name} stakes"
        for each in staking
        for staked in [each.known["mean_staked"]]
    )
    return (
        f"Whatever the system, the expected {word} in {first.matchup.game} is the edge, {percent(edge)}, "
        f"times what is staked: {listed(sums)}. "
        f"A system changes only how much that is, and how the {word} is spread."
    )


def _often(share: float) -> str:
    return "under 0.1%" if 0 < share < 0.001 else "over 99.9%" if 0.999 < share < 1 else percent(share, 1)
