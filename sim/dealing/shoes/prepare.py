"""From a matchup to the table that is dealt through a shoe."""

import math
from collections.abc import Collection
from dataclasses import dataclass
from functools import partial

import numpy as np

from sim import cache, limits
from sim.dealing.shoes.layout import ShoeLayout, lay_out_shoe
from sim.errors import TooLargeError, UnplayableError
from sim.exact.basic import exact_of, with_basic_solved
from sim.exact.perfect import perfect_play
from sim.exact.solving import with_best_dealer
from sim.model.options import Options
from sim.model.readings import Readings, readings_of
from sim.model.table import Table
from sim.model.tabulate import tabulate
from sim.policy.counting import from_fresh_shoe
from sim.policy.strategy import Kind, Matchup

TRUE_COUNTS = 10  # either side of 0 that are told apart, for tags of 1


@dataclass(frozen=True)
class PreparedShoe:
    layout: ShoeLayout
    fresh_edge: float | None  # exact, unless the game can't be solved from one fresh shoe


def shoe_table(
    matchup: Matchup, readings: Readings, records_play: bool = False, checks_money: bool = False
) -> Table:
    """With no choice left open: `basic` and `optimal` play as they would from a fresh shoe."""
    walk = partial(_walk, matchup, readings, records_play, checks_money)
    if not (matchup.player.built_in and matchup.dealer.built_in):  # a user's own strategy may yet change
        return walk()
    count = matchup.card_count
    plays = count and (tuple(count.plays.items()), count.insure_from)
    game = from_fresh_shoe(matchup), matchup.rules.penetration > 0  # one table serves every penetration
    key = "shoe", game, plays, tuple(readings.each), records_play, checks_money
    return cache.cached(key, walk, lambda table: table.size_in_bytes)


def _walk(matchup: Matchup, readings: Readings, records_play: bool, checks_money: bool) -> Table:
    fresh, best = with_basic_solved(from_fresh_shoe(matchup)), None
    if matchup.player.kind is Kind.OPTIMAL:
        has_index_plays = bool(matchup.card_count and matchup.card_count.plays)
        best = perfect_play(fresh, may_stray=has_index_plays or checks_money)
    options = Options(
        in_shoe=True,
        records_play=records_play,
        checks_money=checks_money,
        readings=tuple(readings.each),
        perfect_play=best,
    )
    player = fresh.player if matchup.player.kind is Kind.BASIC else matchup.player
    table = tabulate(matchup._replace(player=player), options)
    return with_best_dealer(table, matchup) if table.has_choices else table


def prepare_shoe(matchup: Matchup, wanted_levels: Collection[int] = ()) -> PreparedShoe:
    readings = readings_of(matchup)
    levels = _levels(matchup, readings, wanted_levels)
    layout = checked_layout(shoe_table(matchup, readings), matchup, readings, levels)
    return PreparedShoe(layout, _fresh_edge(from_fresh_shoe(matchup)))


def checked_layout(table: Table, matchup: Matchup, readings: Readings, levels: range) -> ShoeLayout:
    """Refuses a table that can't be dealt through a shoe."""
    table.raise_any_fault()
    layout = lay_out_shoe(table, matchup.rules, readings, levels)
    if not layout.round:
        raise UnplayableError(
            f"A game of {matchup.label} may take no card, so its shoe might never end; set opening_cards=1."
        )
    if layout.codes > limits.SHOE_TALLIES:
        raise TooLargeError(
            f"{matchup.label} is past the limit of {limits.SHOE_TALLIES:,} counts times payoffs; "
            "use smaller tags."
        )
    return layout


def _fresh_edge(fresh: Matchup) -> float | None:
    try:
        return exact_of(fresh).dealer_edge
    except UnplayableError:
        return None


def _levels(matchup: Matchup, readings: Readings, wanted: Collection[int]) -> range:
    """Those that get a tally each: all but the rarest, and any that a bet goes by."""
    rules, count = matchup.rules, matchup.card_count
    if count is None:
        return range(1)
    tags = [float(count.tags[card]) for card in rules.deck.cards]
    if count.by == "true":
        reach = math.ceil(TRUE_COUNTS * max(map(abs, tags)))
        ends = [-reach, reach]
    else:  # it drifts, and strays most in the middle of the shoe
        first, stray = count.after(rules, []).level, math.ceil(1.5 * math.hypot(*tags))
        last = first + round(sum(tags) * rules.penetration)
        ends = [min(first, last) - stray, max(first, last) + stray]
    ends += [level + step for level in wanted for step in (-1, 0)]
    low, high = np.clip([min(ends), max(ends)], readings.levels.min(), readings.levels.max())
    return range(low, high + 1)
