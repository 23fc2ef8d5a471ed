"""How evenings end."""

from collections.abc import Iterator, Sequence

from sim.analyses.evening import Evenings
from sim.policy.ramps import SIZINGS
from sim.prose import counted, listed
from sim.reports.labels import label, naming_columns, shared_title, varying
from sim.reports.money import COUNTS_IN_WORDS, bet_range, money, ramp_in_words, told_apart
from sim.reports.sentences import percent, sample_size
from sim.reports.sheet import Block, Sheet
from sim.stats.results import ROUNDING, Row, grouped

MOST_SENTENCES = 6


def blocks(results: Sequence[Evenings]) -> Iterator[Block]:
    yield from (_sheet(results), _about_the_sheet(results))
    games = grouped(results, lambda each: each.matchup)
    if len(results) <= MOST_SENTENCES and (
        ramps := [line for each in games for line in _ramps(each, results)]
    ):
        yield "\n".join(ramps)
    yield _method(results)
    if len(results) <= MOST_SENTENCES:
        yield "\n".join(outcome(each, results) for each in results)
        yield from filter(None, (_lesson(each, results) for each in games))


def terms_in_words(result: Evenings) -> str:
    evening = result.evening
    terms = [f"a bankroll of {_money(evening.bankroll, result)}"]
    terms += [f"a goal of {_money(evening.goal, result)}"] if evening.goal else []
    if evening.max_bet:
        lowest = f"from {_money(evening.min_bet, result)}" if evening.min_bet else "up"
        terms.append(f"bets {lowest} to {_money(evening.max_bet, result)}")
    return f"{counted(evening.hands, 'hand')} with {listed(terms)}"


def outcome(result: Evenings, results: Sequence[Evenings] = ()) -> str:
    """One row of the results, as a sentence."""
    known = result.known
    goal = f", reach the goal on {_often(known['reached_goal'])}," if result.evening.goal else ""
    return (
        f"With {_bets_and_game(result, results)}, you end ahead on {_often(known['ahead'])} of evenings"
        f"{goal} and are ruined on {_often(known['ruined'])}. {_on_average(result)}."
    )


def _bets(result: Evenings, results: Sequence[Evenings]) -> str:
    """A name for the row's way of betting that reads in a sentence, such as `flat bets of $25`."""
    alike = [each for each in results if each.matchup == result.matchup] or [result]
    return told_apart(list(map(_way_of_betting, alike)))[alike.index(result)]


def _way_of_betting(result: Evenings) -> str:
    system, currency = result.system, result.evening.currency
    if system.name in SIZINGS and system.ramp:
        return f"{system.name} bets"
    if system.ramp and system.ramp.smallest < system.ramp.largest:
        return f"bets from {bet_range(system.ramp, currency)}"
    if system.ramp or (system.built_in and system.name == "flat"):
        return f"flat bets of {money(system.ramp.largest if system.ramp else system.unit, currency)}"
    return system.name


def _bets_and_game(result: Evenings, results: Sequence[Evenings]) -> str:
    game = label(result.matchup, naming_columns(results))
    return f"{_bets(result, results)} ({game})" if game else _bets(result, results)


def _ramps(one_game: Sequence[Evenings], results: Sequence[Evenings]) -> Iterator[str]:
    """What each way of betting by the count stakes at each count."""
    for each in one_game:
        if each.system.ramp and each.system.looks_at:
            count = each.system.looks_at[0].replace("_", " ")
            bets = ramp_in_words(each.system.ramp, each.evening.currency, count)
            yield f"With {_bets_and_game(each, results)}, you bet {bets}."


def _money(amount: float, result: Evenings, decimals: int | None = None) -> str:
    return money(amount, result.evening.currency, decimals)


def _on_average(result: Evenings) -> str:
    gain = _mean_gain(result)
    if gain is None:
        return "It is too close to call whether you win or lose on average"
    if not gain:
        return "On average you break even"
    amount = f"{'' if result.exact else 'about '}{_money(abs(gain), result, 2)}"
    return f"On average you {'win' if gain > 0 else 'lose'} {amount}"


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
        means = _money(figures["mean_final"], results[0], 2), _money(figures["mean_staked"], results[0], 2)
        return [*(percent(figures[name]) for name in shares), *means]

    rows = []
    for each in results:
        name = ", ".join(filter(None, [label(each.matchup, naming_columns(results)), _bets(each, results)]))
        rows.append([name, "dealt", *cells(each.figures(each.dealt))])
        rows += [["", "exact", *cells(each.figures(each.exact))]] if each.exact else []
    columns = ["with", "", "ahead", "ruined", *(["at goal"] if has_goal else []), "mean final", "mean staked"]
    return Sheet(
        f"{shared_title(results, shown)}: {terms_in_words(results[0])}", columns, rows, text_columns=2
    )


def _about_the_sheet(results: Sequence[Evenings]) -> str:
    first = results[0]
    sentences = [
        f"You are ahead if you end with more than {_money(first.evening.bankroll, first)}, and ruined once "
        f"you have less than {_money(first.evening.unit, first)}.",
        "Mean final is the money that you go home with, on average, and mean staked is the sum of an "
        "evening's opening bets.",
    ]
    if any(each.system.ramp and "true_count" in each.system.looks_at for each in results):
        sentences.append(COUNTS_IN_WORDS["true"])
    return " ".join(sentences)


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
        f"With 95% confidence, each dealt percentage is right to ±{100 * margin:.2f}"
        + (f", and each mean final to ±{_money(max(means), results[0], 2)}." if means else "."),
    ]
    if not all(each.exact for each in results):
        lines.append("Exact figures need a fresh deck for every hand, no splitting, and a short evening.")
    return "\n".join(lines)


def _lesson(one_game: Sequence[Evenings], results: Sequence[Evenings]) -> str:
    """For one game, how what is won or lost follows from what is staked."""
    matchup, edge = one_game[0].matchup, one_game[0].dealer_edge
    staking = [each for each in one_game if each.known["mean_staked"]]
    if not staking:
        return "Nothing was staked."
    if matchup.card_count or edge is None:
        sentences = [_share_won(each, gain, results) for each in staking if (gain := _mean_gain(each))]
    else:
        sentences = [_edge_times_stakes(staking, edge, results)]
    if short := [_bets_and_game(each, results) for each in staking if each.dealt.unpaid_moves]:
        sentences.append(
            f"With {listed(short, 'or')}, you sometimes can't pay to double, split or insure. You then make "
            "the strategy's next choice, which changes the edge."
        )
    return " ".join(sentences)


def _share_won(result: Evenings, gain: float, results: Sequence[Evenings]) -> str:
    share, verb = percent(abs(gain) / result.known["mean_staked"]), "win" if gain > 0 else "lose"
    return f"With {_bets_and_game(result, results)}, you {verb} about {share} of what you stake."


def _edge_times_stakes(one_game: Sequence[Evenings], edge: float, results: Sequence[Evenings]) -> str:
    first, verb = one_game[0], "lose" if edge >= 0 else "win"
    proviso = ", and while you can pay for every move" if first.has_extra_stakes else ""
    rule = (
        f"However you bet in {first.matchup.game}{proviso}, on average you {verb} {percent(abs(edge))} of "
        f"what you stake, which is the {'dealer' if edge >= 0 else 'player'}'s edge."
    )
    sums = [
        f"{'' if each.exact else 'about '}{_money(abs(edge) * staked, each, 2)} of the "
        f"{_money(staked, each, 2)} staked with {_bets(each, results)}"
        for each in one_game
        for staked in [each.known["mean_staked"]]
        if not each.dealt.unpaid_moves
    ]
    if not sums:
        return rule
    return (
        f"{rule} That is {listed(sums)}. A betting system changes how much you stake and how widely the "
        "results vary, but never the edge."
    )


def _often(share: float) -> str:
    return "under 0.1%" if 0 < share < 0.001 else "over 99.9%" if 0.999 < share < 1 else percent(share, 1)
