"""Which dealer made these decisions, and what is its edge?

It takes only the decisions, so they may come from a program, a function or anywhere else.
"""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from sim import cache
from sim.analyses.dealer_rules import Case, MoveCounts, Situation, Tree, in_words, tree_for
from sim.analyses.hand import best_for_dealer
from sim.exact.basic import exact_of
from sim.game.machine import State
from sim.game.moves import HIT, STAND, Move
from sim.game.rules import Rules
from sim.game.view import dealer_view
from sim.policy.asking import Asker
from sim.policy.strategy import OPTIMAL, Kind, Matchup, Strategy
from sim.stats.results import ROUNDING, Interval, wilson_interval

MovesMade = Sequence[tuple[State, Move]]  # each state in which the dealer had a choice, and what it chose
Group = tuple[int, int | None]  # of decisions: a case's number, and one total within it or None for all

_BENEFIT_OF_DOUBT = 1.0  # in evidence, for a known dealer that flips coins


class Recognised(NamedTuple):
    name: str  # of a known dealer, or else a description
    edge: float  # exact for the dealer that is named or described
    interval: Interval  # 95%, for the dealer that really decided, which may differ where few games led
    has_name: bool
    is_certain: bool  # it has a name, and no known dealer with another edge fits too

    @property
    def span(self) -> Interval:
        """The range of edges by which it is ranked."""
        return Interval(self.edge, self.edge) if self.is_certain else self.interval


def recognised(matchup: Matchup, decisions: MovesMade, known: Iterable[Strategy]) -> Recognised | None:
    """The dealer, and its edge against the matchup's player. If known dealers fit alike, it is the first."""
    if not decisions:
        return None
    tally = Counter((_situation(matchup.rules, state), move) for state, move in decisions)
    tree = tree_for(tally)
    interval = _interval(matchup, tree, tally)
    fitting = _fitting(matchup, decisions, known, tree)
    edges = [_edge_of(matchup._replace(dealer=dealer)) for dealer in fitting]
    if not fitting:
        edges = [_edge(matchup, tree.cases, {})]
    return Recognised(
        fitting[0].name if fitting else in_words(tree),
        edges[0],
        Interval(min(interval.low, *edges), max(interval.high, *edges)),
        has_name=bool(fitting),
        is_certain=bool(fitting) and max(edges) - min(edges) < ROUNDING,
    )


def _situation(rules: Rules, state: State) -> Situation:
    hand, player_total, *_ = dealer_view(rules, state)
    return Situation(hand.total, hand.total - player_total, hand.size - rules.opening_cards, player_total)


def _fitting(matchup: Matchup, decisions: MovesMade, known: Iterable[Strategy], tree: Tree) -> list[Strategy]:
    """The known dealers most likely to decide so, unless the tree explains them better."""
    best: list[Strategy] = []
    most = tree.evidence - _BENEFIT_OF_DOUBT
    for dealer in known:
        if dealer.kind is Kind.OPTIMAL:  # which is slow to ask
            evidence = 0.0 if not best and _is_optimal(matchup, decisions) else -math.inf
        else:
            evidence = _log_chance(Asker(matchup.rules, "dealer", dealer), decisions)
        if evidence >= most:
            best, most = [*best, dealer] if evidence == most else [dealer], evidence
    return best


def _log_chance(asker: Asker, decisions: MovesMade) -> float:
    total = 0.0
    for state, move in decisions:
        if not isinstance(answer := asker.ask(state), tuple) or not answer[move]:
            return -math.inf
        total += math.log(answer[move])
    return total


def _is_optimal(matchup: Matchup, decisions: MovesMade) -> bool:
    deck = matchup.rules.deck
    optimal = matchup._replace(dealer=OPTIMAL)
    distinct = {(state.player.total, state.dealer.total, move): state for state, move in decisions}
    return all(
        set(cards := state.player.cards + state.dealer.cards) <= set(deck.values)
        and best_for_dealer(optimal, state, cards) is move
        for (*_, move), state in distinct.items()
    )


def _interval(matchup: Matchup, tree: Tree, tally: MoveCounts) -> Interval:
    """From a Wilson interval for the chance of hitting in each group, whose effects add in quadrature.

    Where the dealer wavers, each total is a group, so the tree needn't be right about which are alike.
    A total that never came up adds its whole effect. A case in which the dealer never wavered is one group.
    """
    rules, counts = matchup.rules, Counter[tuple[Group, Move]]()
    for (situation, move), count in tally.items():
        counts[_group_of(tree.cases, situation), move] += count
    totals = range(rules.opening_cards * rules.cards[0], rules.target + 1)
    chances: dict[Group, float] = {}
    intervals: dict[Group, Interval] = {}
    for number, case in enumerate(tree.cases):
        for total in [each for each in totals if each in case.bounds[0]] if case.wavers else [None]:
            group = number, total
            hits, seen = counts[group, HIT], counts[group, HIT] + counts[group, STAND]
            chances[group] = hits / seen if seen else case.chance
            if seen:
                intervals[group] = wilson_interval(hits, seen)

    edge = _edge(matchup, tree.cases, chances)
    effects = {}
    for group, chance in chances.items():
        # One solve is enough: totals only rise, so the edge is linear in the chance on any one of them.
        ends = intervals.get(group, Interval(0, 1))
        far = max(ends, key=lambda end: abs(end - chance))
        slope = (_edge(matchup, tree.cases, chances | {group: far}) - edge) / (far - chance)
        effects[group] = sorted(slope * (end - chance) for end in ends)
    down, up = (
        math.hypot(*(effects[group][side] for group in intervals))
        + sum(abs(each[side]) for group, each in effects.items() if group not in intervals)
        for side in (0, 1)
    )
    return Interval(max(-1.0, edge - down), min(1.0, edge + up))


def _group_of(cases: Sequence[Case], situation: Situation) -> Group:
    number = next(number for number, case in enumerate(cases) if case.covers(situation))
    return number, situation.total if cases[number].wavers else None


def _edge(matchup: Matchup, cases: Sequence[Case], chances: Mapping[Group, float]) -> float:
    """The edge of a dealer that hits with these chances, and in other groups with the case's chance."""
    solve = partial(_solved, matchup, cases, chances)
    if matchup.player.runs_users_code:  # which may have changed since it was last asked
        return solve()
    # In a class, many dealers play just alike.
    key = "seen dealer", matchup, tuple((case.bounds, case.chance) for case in cases), tuple(chances.items())
    return cache.cached(key, solve, lambda _: 100 * len(chances))


def _solved(matchup: Matchup, cases: Sequence[Case], chances: Mapping[Group, float]) -> float:
    def decide(total: int, hits: int = 0, player_total: int = 0) -> float:
        group = _group_of(cases, Situation(total, total - player_total, hits, player_total))
        return chances.get(group, cases[group[0]].chance)

    needs = {"hits": ["hits"], "player_total": ["lead", "player_total"]}
    looks_at = [sight for sight, names in needs.items() if any(c.goes_by(n) for c in cases for n in names)]
    dealer = Strategy(
        "the dealer that was seen", Kind.FUNCTION, decide, ("total", *looks_at), is_known_pure=True
    )
    return _edge_of(matchup._replace(dealer=dealer))


def _edge_of(matchup: Matchup) -> float:
    return exact_of(matchup).dealer_edge
