"""How evenings end."""

from collections.abc import Iterator, Sequence

from sim.analyses.evening import Evenings
from sim.prose import counted, listed
from sim.reports.labels import label, shared_title, varying
from sim.reports.sentences import percent, sample_size
from sim.reports.sheet import Block, Sheet
from sim.stats.results import ROUNDING, Row, grouped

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
    goal = f", reach the goal on {_often(known['reached_goal'])}" if result.evening.goal else ""
    return (
        f"Betting {result.system.name}{game if with_game else ''}, you end ahead on {_often(known['ahead'])} "
        f"of evenings{goal} and are ruined on {_often(known['ruined'])}, "
        f"and {_on_average(result)}."
    )


def _on_average(result: Evenings) -> str:
    gain = _mean_gain(result)
    if gain is None:
        return "it is too close to call whether you win or lose on average"
    if not gain:
        return "on average you break even"
    return (
        f"on average you {'win' if gain > 0 else 'lose'} {'' if result.exact else 'about '}{abs(gain):,.2f}"
    )


def _mean_gain(result: Evenings) -> float | None:
    """What an evening wins on average, or None if the dealt evenings can't show its sign."""
    start = result.evening.bankroll
    gain: float = result.known["mean_final"] - start
    if result.exact or not result.dealt.staked:
        return gain if abs(gain) > ROUNDING * start else 0.0
    low, high = result.mean_interval
    # One interval in twenty misses, and a result on the wrong side of the exact edge is taken to be that one.
    # Only a player who can't pay for every move may lose a game that is in their favour.
    edge, lost_for_want_of_money = result.dealer_edge, gain < 0 and result.dealt.unpaid_moves
    defies_the_edge = edge is not None and gain * edge >= 0 and not lost_for_want_of_money
    return None if result.dealt.total < 2 or low <= start <= high or defies_the_edge else gain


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
    means = [
        abs(row[end] - row["mean_final"])
        for row in rows
        for end in ("mean_final_low", "mean_final_high")
        if row["evenings"] > 1
    ]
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
    matchup, edge = results[0].matchup, results[0].dealer_edge
    staking = [each for each in results if each.known["mean_staked"]]
    if not staking:
        return "Nothing was staked."
    if matchup.card_count or edge is None:
        lesson = f"In {matchup.game}, {listed(map(_share_won, staking))}."
    else:
        lesson = _edge_times_stakes(staking, edge)
    short = [each.system.name for each in staking if each.dealt.unpaid_moves]
    if not short:
        return lesson
    return (
        f"{lesson} Betting {listed(short, 'or')}, you sometimes can't pay for a move and make the "
        "strategy's next choice, which changes the edge."
    )


def _share_won(result: Evenings) -> str:
    gain, betting = _mean_gain(result), f"betting {result.system.name}"
    if gain is None:
        return f"{betting} is too close to call"
    share = percent(abs(gain) / result.known["mean_staked"])
    return f"{betting} {'wins' if gain > 0 else 'loses'} about {share} of what it stakes"


def _edge_times_stakes(results: Sequence[Evenings], edge: float) -> str:
    first, word = results[0], "loss" if edge >= 0 else "win"
    proviso = " and while you can pay for every move" if first.has_extra_stakes else ""
    rule = (
        f"Whatever the system{proviso}, the expected {word} in {first.matchup.game} is the edge, "
        f"{percent(abs(edge))}, times what is staked"
    )
    sums = [
        f"{'' if each.exact else 'about '}{abs(edge) * staked:,.2f} of the {staked:,.1f} "
        f"that {each.system.name} stakes"
        for each in results
        for staked in [each.known["mean_staked"]]
        if not each.dealt.unpaid_moves
    ]
    if not sums:
        return f"{rule}."
    return f"{rule}: {listed(sums)}. A system changes only how much that is, and how the {word} is spread."


def _often(share: float) -> str:
    return "under 0.1%" if 0 < share < 0.001 else "over 99.9%" if 0.999 < share < 1 else percent(share, 1)
