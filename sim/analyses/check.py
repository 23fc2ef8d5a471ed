"""Someone's own program got these counts: is that a bug, or noise?"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from sim.analyses.nearby import Alternatives, Expected, NearbyGame, OddsCache
from sim.game.keys import spelled
from sim.inputs.numbers import Amount, read_count
from sim.policy.strategy import Matchup, Strategy
from sim.stats.fit import SIGNIFICANCE, Outcomes, games_to_tell, p_value
from sim.stats.results import Rates, Row, base_row

ORDINARY_BUG = 0.05  # the share of games whose result it changes
# Where pairs are split, the rates are dealt: from this many games for each of the user's, within bounds.
DEALT_FOR_EACH, FEWEST_DEALT, MOST_DEALT = 10, 10**7, 10**9


class Variant(NamedTuple):
    """A game that differs a little from the one that was meant, and how well the counts fit it."""

    player: Strategy
    dealer: Strategy
    change: dict[str, Any]  # at most one rule
    rates: Rates
    p_value: float
    changes: int  # of player, dealer and rule

    @property
    def setting(self) -> str:
        return "".join(f"{key}={spelled(value)}" for key, value in self.change.items())

    def row(self) -> Row:
        names = {"strategy": self.player.name, "dealer": self.dealer.name, "set": self.setting}
        return names | self.rates._asdict() | {"p_value": self.p_value}


@dataclass(frozen=True)
class Check:
    matchup: Matchup
    outcomes: Outcomes
    expected: Expected
    p_value: float
    fitting: list[Variant]  # other games that the counts fit, with the fewest changes first
    games_needed: int | None  # to tell apart all that fit, if some differ
    fitting_presets: list[str]
    name: str | None = None  # of the program, in a class's table

    @property
    def consistent(self) -> bool | None:
        """None if the counts fit, but are too few to have shown an ordinary bug."""
        if self.p_value < SIGNIFICANCE:
            return False
        return True if sum(self.outcomes) >= self.games_to_catch_a_bug else None

    @property
    def games_to_catch_a_bug(self) -> int:
        rates = self.expected.rates
        moved = math.copysign(ORDINARY_BUG, rates.loss - rates.win)
        return games_to_tell(rates._replace(win=rates.win + moved, loss=rates.loss - moved), rates)

    @property
    def hidden_bug(self) -> float:
        """The share of games that a bug could turn from wins to losses, or back, and still be missed."""
        return min(1.0, ORDINARY_BUG * math.sqrt(self.games_to_catch_a_bug / sum(self.outcomes)))

    @property
    def fits_swapped(self) -> bool:
        """Whether the counts would fit had they been kept from the dealer's side."""
        wins, ties, losses = self.outcomes
        return p_value(Outcomes(losses, ties, wins), *self.expected) >= SIGNIFICANCE

    def row(self) -> Row:
        variants, fits = [variant.row() for variant in self.fitting], self.consistent is not False
        named = {"name": self.name, "error": None} if self.name else {}
        return {
            **named,
            **base_row(self.matchup, self.expected.rates),
            "games": sum(self.outcomes),
            **self.outcomes._asdict(),
            "p_value": self.p_value,
            "consistent": self.consistent,
            "hidden_bug": self.hidden_bug if fits else None,
            "games_needed": self.games_needed,
            "fits_swapped": self.fits_swapped,
            "fitting_presets": self.fitting_presets,
            "explanations": [] if fits else variants,
            "also_fit": variants if fits else [],
            "dealt_games": self.expected.dealt,
        }


def read_outcomes(wins: Amount, ties: Amount, losses: Amount) -> Outcomes:
    given = zip((wins, ties, losses), Outcomes._fields, strict=True)
    outcomes = Outcomes(*(read_count(count, f"number of {name}", least=0) for count, name in given))
    read_count(sum(outcomes), "sum of wins, ties and losses")
    return outcomes


def check(matchup: Matchup, outcomes: Outcomes, alternatives: Alternatives, odds_cache: OddsCache) -> Check:
    """The counts tested against the matchup, the presets, and the games that are a change or two away."""
    matchup, games = odds_cache.with_fixed_chart(matchup), _games_to_deal(outcomes)
    expected = odds_cache.expected(matchup, games)
    fit, rates = p_value(outcomes, *expected), expected.rates
    # Dealing each variant takes a while, so it is done only to explain counts that don't fit.
    most_changes = 2 if not expected.dealt else int(fit < SIGNIFICANCE)
    nearby = odds_cache.worth_solving(matchup, alternatives, most_changes, outcomes)
    fitting = [
        each for each in _fitting(outcomes, matchup, nearby, odds_cache) if not _same(each.rates, rates)
    ]
    fitting.sort(key=lambda variant: (variant.changes, -round(variant.p_value, 6)))
    likeliest = rates if fit >= SIGNIFICANCE or not fitting else fitting[0].rates
    needed = [
        games_to_tell(likeliest, variant.rates) for variant in fitting if not _same(variant.rates, likeliest)
    ]
    # A variant can survive by luck a sample that should have been enough.
    games_needed = max(*needed, 2 * sum(outcomes)) if needed else None
    presets = zip(alternatives.presets, odds_cache.if_playable(alternatives.presets, games), strict=True)
    names = [each.rules.name for each, odds in presets if odds and p_value(outcomes, *odds) >= SIGNIFICANCE]
    return Check(matchup, outcomes, expected, fit, fitting, games_needed, names)


def _fitting(
    outcomes: Outcomes, matchup: Matchup, nearby: Sequence[NearbyGame], odds_cache: OddsCache
) -> list[Variant]:
    """The nearby games that the counts fit, except those whose change of rule has no effect."""
    games = _games_to_deal(outcomes)
    expected = odds_cache.if_playable([each.matchup for each in nearby], games)
    fits = [
        Variant(game.player, game.dealer, change, odds.rates, fit, changes)
        for (game, change, changes), odds in zip(nearby, expected, strict=True)
        if odds and (fit := p_value(outcomes, *odds)) >= SIGNIFICANCE
    ]
    unchanged = odds_cache.if_playable(
        [matchup._replace(player=each.player, dealer=each.dealer) for each in fits], games
    )
    return [
        each
        for each, odds in zip(fits, unchanged, strict=True)
        if not (each.change and odds and _same(each.rates, odds.rates))
    ]


def _games_to_deal(outcomes: Outcomes) -> int:
    """How many games to deal for rates that can't be solved: a power of ten, so that checks share runs."""
    return int(
        min(max(FEWEST_DEALT, 10 ** math.ceil(math.log10(DEALT_FOR_EACH * sum(outcomes)) - 1e-6)), MOST_DEALT)
    )


def _same(rates: Rates, other: Rates) -> bool:
    """Whether no number of games within the limit could tell the two apart."""
    return math.dist(rates.shares, other.shares) < 1e-9
