"""Whether a chart is plausible, and whether it fits the rules that it is to play."""

from collections.abc import Iterator
from itertools import chain, groupby
from pathlib import Path
from statistics import fmean

from sim.errors import InputError
from sim.game.machine import Seat
from sim.game.observations import observation_sizes, q_shape
from sim.game.rules import Rules
from sim.game.view import Cell, column_heading
from sim.policy.hand_labels import ACE_AS_ELEVEN
from sim.prose import listed
from sim.strategies.charts.gathering import WrittenChart
from sim.strategies.charts.records import ChartError
from sim.strategies.charts.words import Mix


def notes(chart: WrittenChart, seat: Seat, rules: Rules) -> Iterator[str]:
    """Notes on how the chart plays these rules, where that may surprise. One that can't fit is refused."""
    allowed = set(map(str, rules.moves)) if seat == "player" else set()
    for fault in chain(
        _observation_faults(chart, rules),
        _keying_faults(chart, rules),
        _column_faults(chart, rules),
        _numbering_faults(chart, rules),
        _pair_faults(chart, rules) if "split" in allowed else [],
    ):
        raise InputError(fault.sentence(chart.name))
    if forbidden := sorted(chart.moves & {"double", "split", "surrender"} - allowed):
        pairs = ", and its pair rows are not used" if "split" in forbidden and not chart.is_q_table else ""
        moves = (
            "the best allowed action is played" if chart.is_q_table else "such cells play their next choice"
        )
        yield f"{chart.name}: the {seat} may not {listed(forbidden, 'or')} in this game, so {moves}{pairs}."
    if "split" in allowed - chart.moves:
        yield f"{chart.name} has no pair rows, so it never splits."
    if rules.has_aces and not chart.tells_softness:
        yield f"{chart.name} has no soft hands, so each is played like the hard hand with the same total."
    tells_dealers_softness = chart.further_parts or any(column.soft for column in chart.columns)
    if rules.has_aces and rules.cards_shown > 1 and chart.goes_by_dealer and not tells_dealers_softness:
        yield f"{chart.name} has no columns for a soft dealer, so those for hard totals are used."
    if chart.starts_at_12:
        yield f"{chart.name} starts at a total of 12, so it hits below that."
    elif chart.is_q_table and (lowest := chart.lowest_total) > rules.target // 2:
        yield (
            f"{chart.name} has no values below a total of {lowest}, so it stands there; "
            "add values for those totals if it should hit."
        )


def misfit(chart: WrittenChart, rules: Rules) -> str | None:
    """A sign that the chart was made for a game with aces, or with other cards."""
    if rules.has_aces:
        return None
    if any(written.cell.soft for written in chart.decided):
        return f"has soft hands, which {rules.name} lacks"
    if chart.moves - {"hit", "stand"} and not rules.options:
        return f"has casino moves, which {rules.name} lacks"
    impossible = {written.cell.column.upcard for written in chart.decided} - {0, 1, *rules.cards}
    if impossible and rules.cards_shown == 1:
        return f"has an upcard of {max(impossible)}, which {rules.name} lacks"
    return None


def _observation_faults(chart: WrittenChart, rules: Rules) -> Iterator[ChartError]:
    parts = 3 + chart.further_parts
    if chart.further_parts and parts not in (len(q_shape(rules)), len(observation_sizes(rules))):
        cause = f"has states of {parts} parts, but in {rules.label} an observation has"
        yield ChartError(f"{cause} {len(observation_sizes(rules))}", "name the rules that it was made for")


def _column_faults(chart: WrittenChart, rules: Rules) -> Iterator[ChartError]:
    """Signs that it was made for a game that shows the player more or fewer of the dealer's cards."""
    if not (chart.goes_by_dealer and rules.cards_shown):
        return
    bare = {written.cell.column.upcard for written in chart.decided} - {0}
    is_past_the_cards = max(bare, default=0) > max(ACE_AS_ELEVEN, rules.cards[-1])
    names_totals = any(column.total for column in chart.columns)
    if rules.cards_shown == 1:  # some charts number the court cards on from 10, but those have a 2 as well
        is_for_other_rules = names_totals or (is_past_the_cards and bare.isdisjoint(rules.deck.values[:2]))
    else:
        is_for_other_rules = bool(bare) and not (
            names_totals or is_past_the_cards or 2 * rules.cards[-1] in bare
        )
    if is_for_other_rules:
        written = "the dealer's total" if rules.cards_shown == 1 else "one upcard"
        cause = f"goes by {written}, but in {rules.label} a chart goes by {column_heading(rules)}"
        yield ChartError(cause, "use a chart made for these rules, or give the rules that it was made for")


def _pair_faults(chart: WrittenChart, rules: Rules) -> Iterator[ChartError]:
    highest = max(chart.pairs, default=0)
    if highest > max(ACE_AS_ELEVEN, rules.cards[-1]):
        yield ChartError(
            f"has a pair of {highest}, which is no card", "label each pair by its cards, as in 8,8"
        )
    yield from chart.pair_faults
    is_mixed = any(len(mix) > 1 for mix in chart.assumed.values())
    if not (chart.is_q_table or is_mixed) and any(cell.pair for cell in chart.assumed):
        yield ChartError("has pair rows of 0 and 1, which may or may not mean to split", "write P, H or S")


def _keying_faults(chart: WrittenChart, rules: Rules) -> Iterator[ChartError]:
    """Signs that its keys are not a total and an upcard, in that order."""
    highest_column = max(ACE_AS_ELEVEN, q_shape(rules)[1] - 1)
    furthest = 2 * rules.target + max(ACE_AS_ELEVEN, rules.cards[-1])
    cells = [written.cell for written in chart.decided]
    impossible = [cell for cell in cells if cell.total > furthest or cell.column.upcard > highest_column]
    # A row such as 17+ covers impossible totals too, but with one move. Numbered states keep changing theirs.
    changes = len(list(groupby(chart.assumed.get(cell) for cell in impossible if not cell.column.upcard)))
    if changes > 4 or (chart.is_q_table and not chart.further_parts and len(impossible) > len(cells) / 4):
        yield ChartError("is full of states that can't arise", "key it by (total, upcard, usable ace)")


def _numbering_faults(chart: WrittenChart, rules: Rules) -> Iterator[ChartError]:
    """Signs that bare numbers aren't the moves that we take them for."""
    # Cells share their mixes, so a large Q-table has only a few.
    mixes = {id(mix): mix for mix in chart.assumed.values()}
    chances = {key: _chance_of_hitting(mix) for key, mix in mixes.items()}
    hits = {cell: chances[id(mix)] for cell, mix in chart.assumed.items() if not cell.pair}
    is_mixed = not chart.is_q_table and any(0 < hit < 1 for hit in hits.values())
    if is_mixed and chart.origin == "lines":  # chances under headings, as sim itself has written them
        return
    if not chart.is_q_table and _softness_is_an_action(hits):
        yield ChartError("has an action as the third part of each state", "put the usable ace before it")
    # Any sensible player hits on the safe hands, and none does on the risky ones.
    safe_hard, safe_soft = rules.target - rules.cards[-1], rules.target - 5
    safe = [hit for cell, hit in hits.items() if cell.total <= (safe_soft if cell.soft else safe_hard)]
    risky = [hit for cell, hit in hits.items() if not cell.soft and 0 <= rules.target - cell.total <= 2]
    if len(safe) < 8 or len(risky) < 3:
        return
    is_file = bool(Path(chart.name).suffix)
    example = f"{chart.name}:hit,stand" if is_file else '{"actions": ["hit", "stand"], "q": table}'
    mend = f"say what 0 and 1 mean, as in {example}"
    if is_mixed and fmean(risky) > max(0.6, fmean(safe) + 0.25):
        cause = "rises with the total, so it seems to hold the values of states, not chances of hitting"
        yield ChartError(cause, f"give a value for each action, or {mend}")
    if fmean(safe) <= 0.2 and fmean(risky) >= 0.8:
        yield ChartError("plays exactly backwards if 0 stands and 1 hits", mend)


def _chance_of_hitting(mix: Mix) -> float:
    """Where there are only hitting and standing to choose from."""
    firsts = {each: next((move for move in each if move in ("hit", "stand")), "") for each in mix}
    return sum(chance for each, chance in mix.items() if firsts[each] == "hit")


def _softness_is_an_action(hits: dict[Cell, float]) -> bool:
    """Whether each soft hand's number and its hard twin's add up to 1, as two actions' chances do."""
    twins = {(hit, hits.get(cell._replace(soft=False), 0)) for cell, hit in hits.items() if cell.soft}
    twins.discard((0, 0))
    leans_both_ways = {soft > hard for soft, hard in twins} == {True, False}
    return leans_both_ways and all(abs(soft + hard - 1) < 1e-6 for soft, hard in twins)
