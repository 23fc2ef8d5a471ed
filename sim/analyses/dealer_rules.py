"""The simplest rules of thumb that explain a dealer's decisions: a small decision tree.

Each leaf is a *case*, such as "on totals from 12 to 16", with one chance of hitting. A case is split in two
only where the decisions are likelier for it, after allowing for all the splits that could have been tried.
"""

import math
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from sim.game.moves import HIT, Move

_DEEPEST = 5
_FAR = 10**9


class Situation(NamedTuple):
    """What a dealer may be going by."""

    total: int
    lead: int  # over the player
    hits: int
    player_total: int


MoveCounts = Counter[tuple[Situation, Move]]
Bounds = tuple[range, ...]  # for each field of a Situation


class Case(NamedTuple):
    bounds: Bounds
    hits: int
    stands: int

    @property
    def chance(self) -> float:
        return self.hits / (self.hits + self.stands)

    @property
    def wavers(self) -> bool:
        return bool(self.hits and self.stands)

    def covers(self, situation: Situation) -> bool:
        return all(value in allowed for value, allowed in zip(situation, self.bounds, strict=True))

    def goes_by(self, name: str) -> bool:
        return self.bounds[Situation._fields.index(name)] != _ANY


class Tree(NamedTuple):
    cases: list[Case]
    evidence: float  # the log-likelihood of the decisions, less a penalty for each split


_ANY = range(-_FAR, _FAR)
_EVERYWHERE = (_ANY,) * len(Situation._fields)


def tree_for(tally: MoveCounts, bounds: Bounds = _EVERYWHERE, depth: int = 0) -> Tree:
    hits = sum(count for (_, move), count in tally.items() if move is HIT)
    whole = Case(bounds, hits, tally.total() - hits)
    leaf = Tree([whole], _evidence(whole.hits, whole.stands))
    if not whole.wavers or depth == _DEEPEST or not (split := _best_split(tally, whole)):
        return leaf
    field, cut, cost = split
    parts = []
    for side in range(bounds[field].start, cut), range(cut, bounds[field].stop):
        part = Counter({key: count for key, count in tally.items() if key[0][field] in side})
        parts.append(tree_for(part, (*bounds[:field], side, *bounds[field + 1 :]), depth + 1))
    both = Tree(parts[0].cases + parts[1].cases, parts[0].evidence + parts[1].evidence - cost)
    return both if both.evidence > leaf.evidence else leaf


def in_words(tree: Tree) -> str:
    """Such as "hits on 11 or less; hits 48% of the time on 12 to 16; stands on 17 or more"."""
    return "; ".join(" ".join([_habit(case), *_conditions(case)]) for case in tree.cases)


def _evidence(hits: int, stands: int) -> float:
    """People write dealers that always hit, always stand or flip a fair coin. Any other chance is rarer."""
    any_chance = math.lgamma(hits + 1) + math.lgamma(stands + 1) - math.lgamma(hits + stands + 2)
    terms = [math.log(0.35) + any_chance, math.log(0.15) - (hits + stands) * math.log(2)]
    terms += [math.log(0.25)] * (not hits or not stands)
    return max(terms) + math.log(sum(math.exp(term - max(terms)) for term in terms))


def _best_split(tally: MoveCounts, whole: Case) -> tuple[int, int, float] | None:
    """The field, the value at which the upper part starts, and what choosing it costs in evidence."""
    splits = {}
    for field in range(len(Situation._fields)):
        counts: Mapping[bool, Counter[int]] = {True: Counter(), False: Counter()}
        for (situation, move), count in tally.items():
            counts[move is HIT][situation[field]] += count
        values = sorted(counts[True] + counts[False])
        hits = stands = 0
        for value in values[:-1]:
            hits, stands = hits + counts[True][value], stands + counts[False][value]
            cost = math.log(len(values)) + 2 + (field > 0)  # most dealers go by their own total
            evidence = _evidence(hits, stands) + _evidence(whole.hits - hits, whole.stands - stands)
            splits[field, value + 1, cost] = evidence - cost
    return max(splits, key=splits.__getitem__, default=None)


def _habit(case: Case) -> str:
    return "stands" if not case.hits else "hits" if not case.stands else f"hits {case.chance:.0%} of the time"


def _conditions(case: Case) -> list[str]:
    total, lead, hits, player_total = case.bounds
    words = {
        "total": f"on {_span(total)}",
        "lead": _LEADS.get((lead.start, lead.stop), f"with a lead of {_span(lead)}"),
        "hits": "before its first hit"
        if hits.stop == 1
        else "after a hit"
        if hits == range(1, _FAR)
        else f"after {_span(hits)} hits",
        "player_total": f"against {_span(player_total)}",
    }
    return [text for name, text in words.items() if case.goes_by(name)]


_LEADS = {
    (-_FAR, 0): "when behind",
    (-_FAR, 1): "when not ahead",
    (0, 1): "when level",
    (0, _FAR): "when not behind",
    (1, _FAR): "when ahead",
}


def _span(values: range) -> str:
    if values.start == -_FAR:
        return f"{values[-1]} or less"
    if values.stop == _FAR:
        return f"{values[0]} or more"
    return f"{values[0]} to {values[-1]}" if values[1:] else str(values[0])
