"""The best index for each move in each cell, and the plays ranked by what they earn."""

from dataclasses import dataclass, replace
from functools import cache, partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.analyses.indices.advantages import Advantages, Candidate, advantages_of
from sim.analyses.indices.counts_met import CountsMet, counts_met
from sim.errors import InputError
from sim.game.moves import IN_ORDER_OF_THOUGHT
from sim.game.sights import COUNT_SIGHTS
from sim.model.readings import readings_of
from sim.model.table import Floats
from sim.policy.counts import MOST_POINTS, CardCount, Index, hand_and_upcard
from sim.policy.ramps import Ramp, Spread
from sim.policy.strategy import Matchup
from sim.policy.written_cells import WrittenCell
from sim.stats.betting import best_bets
from sim.stats.results import Row, names_row

LEAST_GAIN = 1e-6  # of an average bet, in a game. A play that earns less isn't worth learning
_RARE = 1e-4  # the share of hands, at each end, whose counts are too extreme to be an index
COLUMNS = "hand", "upcard", "play", "level", "gain_per_100"


class IndexPlay(NamedTuple):
    """A move to make from, or below, one level of the count. For insurance, the candidate has no move."""

    candidate: Candidate
    level: int
    below: bool
    gain: float  # units in a game

    @property
    def play(self) -> str:
        move = "insure" if self.candidate.move is None else self.candidate.move
        return f"{move} {'below' if self.below else 'from'} {self.level}"


@dataclass(frozen=True)
class IndexPlays:
    """The index plays for one matchup, with the one that earns most first."""

    matchup: Matchup
    ramp: Ramp
    plays: list[IndexPlay]
    left_out: list[IndexPlay]  # since only the top ones were wanted
    currency: str = ""  # of the bets

    @property
    def count(self) -> CardCount:
        """The matchup's count, with these plays in place of any that it had."""
        assert self.matchup.card_count
        by_cell, insure_from = dict[WrittenCell, list[Index]](), None
        for (written, move, *_), level, below, _ in self.plays:
            if written is None or move is None:
                insure_from = level
            else:
                by_cell.setdefault(written, []).append(Index(move, level, below))
        plays = {
            written: tuple(sorted(indices, key=lambda index: IN_ORDER_OF_THOUGHT.index(index.move)))
            for written, indices in by_cell.items()
        }
        return replace(
            self.matchup.card_count, plays=plays, insure_from=insure_from, indices_are_worked_out=True
        )

    def hand_and_upcard(self, play: IndexPlay) -> tuple[str, str]:
        written = play.candidate.written
        return hand_and_upcard(self.matchup.rules, written) if written else ("insurance", "A")

    def rows(self) -> list[Row]:
        game = names_row(self.matchup) | {"bet": str(self.ramp)}
        return [
            game
            | dict(zip(COLUMNS, (hand, upcard or None, each.play, each.level, 100 * each.gain), strict=True))
            for each in self.plays
            for hand, upcard in [self.hand_and_upcard(each)]
        ]


def index_plays(matchup: Matchup, bets: Ramp | Spread, top: int | None = None) -> IndexPlays:
    """The plays for the tags of the matchup's count, ranked for a ramp or for a spread's best ramp."""
    _check(matchup)
    readings = readings_of(matchup)
    advantages = advantages_of(matchup, readings)
    met = cache(partial(counts_met, matchup.rules, readings))
    before_the_deal = met(0, 0)
    ramp = bets if isinstance(bets, Ramp) else _best_ramp(advantages, before_the_deal, bets)

    @cache
    def stakes(cards_shown: int, points_shown: int) -> Floats:
        levels, at = np.unique(met(cards_shown, points_shown).level_of_bet, return_inverse=True)
        return np.array([ramp.bet(level) for level in levels.tolist()])[at]

    plays = [
        _best_play(each, advantages.mean_points, met(*shown), stakes(*shown))
        for each in advantages.candidates
        for shown in [(each.cards_shown, each.points_shown)]
    ]
    least = LEAST_GAIN * before_the_deal.chance @ stakes(0, 0)
    plays = sorted((each for each in plays if each.gain > least), key=lambda each: -each.gain)
    kept = top or len(plays)
    return IndexPlays(matchup, ramp, plays[:kept], plays[kept:])


def _check(matchup: Matchup) -> None:
    count, player = matchup.card_count, matchup.player
    assert count
    if len(set(count.tags.values())) == 1:
        raise InputError(f"{count.name} gives every card the same tag, so it says nothing of which are left.")
    if sights := COUNT_SIGHTS.keys() & player.looks_at:
        raise InputError(
            f"{player.name} already plays by {min(sights)}; give a strategy that doesn't, such as basic."
        )


def _best_play(candidate: Candidate, mean_points: Floats, met: CountsMet, stakes: Floats) -> IndexPlay:
    """The index is chosen for flat bets, so that it suits any ramp. Its gain is for these stakes."""
    advantages = np.interp(met.mean_points, mean_points, candidate.advantages)
    lowest, places = _common_levels(met)
    # What the move earns if it is made from each level up, and if it is made below each level.
    below_each = np.append(0, np.bincount(places, met.chance * advantages).cumsum())
    from_each = below_each[-1] - below_each
    below = candidate.move is not None and bool(below_each[1:-1].max(initial=-np.inf) > from_each.max())
    place = int((below_each if below else from_each).argmax())

    more_often = ((places < place) == below) - candidate.share_made
    gains = more_often * advantages - candidate.gain_by_choosing
    return IndexPlay(
        candidate, lowest + place, below, float(candidate.frequency * met.chance * stakes @ gains)
    )


def _common_levels(met: CountsMet) -> tuple[int, NDArray[np.intp]]:
    """The lowest level that isn't rare, and each level's place above it. Rarer ones join the two ends."""
    least = met.level.min()
    at_or_below = np.bincount(met.level - least, met.chance).cumsum()
    low, high = (least + np.searchsorted(at_or_below, [_RARE, 1 - _RARE])).clip(-MOST_POINTS, MOST_POINTS - 1)
    return int(low), (met.level.clip(low, high) - low).astype(np.intp)


def _best_ramp(advantages: Advantages, met: CountsMet, spread: Spread) -> Ramp:
    """The best bets for each level's estimated result, taking a game's variance to be the same at all."""
    lowest, places = _common_levels(met)
    results = np.interp(met.mean_points, advantages.mean_points, advantages.results)
    shares, sums = np.bincount(places, met.chance), np.bincount(places, met.chance * results)
    at = np.flatnonzero(shares > 1e-12)
    return best_bets(lowest + at, shares[at], sums[at] / shares[at], np.ones(len(at)), spread)
