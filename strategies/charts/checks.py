"""Whether a chart is plausible, and whether it fits the rules that it is to play."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from statistics import fmean

from sim.errors import InputError
from sim.game.machine import Seat
from sim.game.rules import Rules
from sim.prose import listed
from sim.strategies.charts.chart import Chart
from sim.strategies.charts.entries import ChartError, Square
from sim.strategies.charts.words import Play

_ACE_AS_ELEVEN = 11


def notes(chart: Chart, seat: Seat, rules: Rules) -> Iterator[str]:
    """How the chart plays these rules, where that may surprise. One that can only be misread is refused."""
    allowed = _casino_moves(rules) if seat == "player" else set()
    faults = [*_pair_faults(chart, rules)] if "split" in allowed else []
    if faults := [*_keying_faults(chart, rules), *_numbering_faults(chart, rules), *faults]:
        raise InputError(faults[0].sentence(chart.name))
    if barred := sorted(chart.choices & {"double", "split", "surrender"} - allowed):
        pairs = ", and pair rows are passed over" if "split" in barred and not chart.is_q_table else ""
        moves = "the best allowed action is played" if chart.is_q_table else "casino codes fall back"
        yield f"{chart.name}: with no {listed(barred, 'or')}, {moves}{pairs}."
    if "split" in allowed - chart.choices:
        yield f"{chart.name} has no pair rows, so it never splits."
    if rules.has_aces and not chart.tells_softness:
        yield f"{chart.name} has no soft hands, so they are played by their totals as hard ones are."
    lowest = min((square.number for square in chart.decided), default=0)
    if chart.starts_at_12:
        yield f"{chart.name} starts at a total of 12, so it hits below that."
    elif chart.is_q_table and lowest > rules.target // 2:
        yield f"{chart.name} has no values below a total of {lowest}, so it stands there; add any hits."


def misfit(chart: Chart, rules: Rules) -> str | None:
    """A sign that the chart was made for a game with aces, or with other cards."""
    if rules.has_aces:
        return None
    if any(square.kind == "soft" for square in chart.decided):
        return f"has soft hands, which {rules.name} lacks"
    if chart.choices - {"hit", "stand"} and not rules.options:
        return f"has casino moves, which {rules.name} lacks"
    strays = {square.upcard or 1 for square in chart.decided} - {1, *rules.cards}
    return (
        f"has an upcard of {max(strays)}, which {rules.name} lacks" if strays and rules.cards_shown else None
    )


def _casino_moves(rules: Rules) -> set[str]:
    return set(map(str, rules.moves)) - {"hit", "stand"}


def _pair_faults(chart: Chart, rules: Rules) -> Iterator[ChartError]:
    highest = max(chart.rows["pair"], default=0)
    if highest > max(_ACE_AS_ELEVEN, rules.cards[-1]):
        yield ChartError(f"has a pair of {highest}, which is no card", "label each pair by its card, as 8,8")
    yield from chart.pair_faults
    is_mixed = any(len(play) > 1 for play in chart.assumed.values())
    if not (chart.is_q_table or is_mixed) and any(square.kind == "pair" for square in chart.assumed):
        yield ChartError("has pair rows of 0 and 1, which may or may not mean to split", "write P, H or S")


def _keying_faults(chart: Chart, rules: Rules) -> Iterator[ChartError]:
    highest = max(_ACE_AS_ELEVEN, rules.cards[-1])
    furthest = 2 * rules.target + highest
    strays = {at for at in chart.decided if at.number > furthest or (at.upcard or 0) > highest}
    # A row such as 17+ covers strays too, but a list of numbered states keeps changing its move among them.
    changes = len(list(groupby(play for at, play in chart.assumed.items() if at in strays and not at.upcard)))
    if changes > 4 or (chart.is_q_table and len(strays) > len(chart.decided) / 4):
        yield ChartError("is full of states that can't arise", "key it by (total, upcard, usable ace)")


def _numbering_faults(chart: Chart, rules: Rules) -> Iterator[ChartError]:
    """Signs that bare numbers aren't the moves that we take them for."""
    # Squares share their plays, so a large Q-table has only a few.
    plays = {id(play): play for play in chart.assumed.values()}
    chances = {key: _chance_of_hitting(play) for key, play in plays.items()}
    hits = {square: chances[id(play)] for square, play in chart.assumed.items()}
    is_mixed = not chart.is_q_table and any(0 < hit < 1 for hit in hits.values())
    if is_mixed and chart.origin == "lines":  # chances under headings, as sim itself has written them
        return
    if not chart.is_q_table and _softness_is_an_action(hits):
        yield ChartError("has an action as the third part of each state", "put the usable ace before it")
    # On the first hands any sensible player hits, and on the second none does.
    safe_up_to = {"hard": rules.target - rules.cards[-1], "soft": rules.target - 5, "pair": 0}
    safe = [hit for at, hit in hits.items() if at.number <= safe_up_to[at.kind]]
    risky = [hit for at, hit in hits.items() if at.kind == "hard" and 0 <= rules.target - at.number <= 2]
    if len(safe) < 8 or len(risky) < 3:
        return
    is_file = bool(Path(chart.name).suffix)
    example = f"{chart.name}:hit,stand" if is_file else '{"actions": ["hit", "stand"], "q": table}'
    mend = f"say what 0 and 1 mean, as in {example}"
    if is_mixed and fmean(risky) > max(0.6, fmean(safe) + 0.25):
        cause = "rises with the total, as values of states do, and those name no move"
        yield ChartError(cause, f"give a value for each action, or {mend}")
    if fmean(safe) <= 0.2 and fmean(risky) >= 0.8:
        yield ChartError("plays exactly backwards if 0 stands and 1 hits", mend)


def _chance_of_hitting(play: Play) -> float:
    """Where there are only hitting and standing to choose from."""
    firsts = {each: next((move for move in each if move in ("hit", "stand")), "") for each in play}
    return sum(chance for each, chance in play.items() if firsts[each] == "hit")


def _softness_is_an_action(hits: dict[Square, float]) -> bool:
    """Whether each soft hand's number and its hard twin's add up to 1, as two actions' chances do."""
    twins = {(hit, hits.get(at._replace(kind="hard"), 0)) for at, hit in hits.items() if at.kind == "soft"}
    twins.discard((0, 0))
    leans_both_ways = {soft > hard for soft, hard in twins} == {True, False}
    return leans_both_ways and all(abs(soft + hard - 1) < 1e-6 for soft, hard in twins)
