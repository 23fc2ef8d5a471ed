"""Someone's own program got these counts: is that a bug, or noise?"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import product
from statistics import fmean
from typing import Any, NamedTuple

from sim.analyses.odds import simulate, solve_one
from sim.analyses.sharing import is_ours, side_by_side
from sim.errors import InputError
from sim.exact.basic import worked_out
from sim.exact.solving import solve_matchup
from sim.feedback import tracked
from sim.game.keys import spelled
from sim.game.rules import KEYS
from sim.game.variants import nearby_values
from sim.inputs.numbers import Amount, read_count
from sim.inputs.sampling import read_sampling
from sim.policy.strategy import Kind, Matchup, Strategy
from sim.stats.fit import SIGNIFICANCE, Outcomes, games_to_tell, p_value
from sim.stats.results import Rates, Row, base_row

ORDINARY_BUG = 0.05  # the share of games whose result it changes
# Where pairs are split, the rates are dealt: from this many games for each of the user's, within bounds.
DEALT_FOR_EACH, FEWEST_DEALT, MOST_DEALT = 10, 10**7, 10**9
_OWN_SEED = 2**100  # so that a verdict can be repeated, and is unlikely to share its cards with a user's run
# Putting cards back moves a rate by less than this, times the share of the deck that makes a full hand. A
# close choice can flip, too. Both leave four times the room that any game tried has needed.
LEEWAY, LEEWAY_FOR_PERFECT_PLAY = 0.75, 0.01

Change = tuple[tuple[str, Any], ...]  # of at most one rule


class Suspects(NamedTuple):
    """What a program might play in place of the matchup's own."""

    players: Sequence[Strategy]
    dealers: Sequence[Strategy]
    presets: Sequence[Matchup]


class Expected(NamedTuple):
    rates: Rates
    dealt: int | None  # the games that they were dealt from, if they aren't exact


class Variant(NamedTuple):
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
    def fits_swapped(self) -> bool:
        """Whether the counts would fit had they been kept from the dealer's side."""
        wins, ties, losses = self.outcomes
        return p_value(Outcomes(losses, ties, wins), *self.expected) >= SIGNIFICANCE

    def row(self) -> Row:
        variants, fits = [variant.row() for variant in self.fitting], self.consistent is not False
        named = {"name": self.name, "error": None} if self.name else {}
        return (
            named
            | base_row(self.matchup, self.expected.rates)
            | {
                "games": sum(self.outcomes),
                **self.outcomes._asdict(),
                "p_value": self.p_value,
                "consistent": self.consistent,
                "games_needed": self.games_needed,
                "fits_swapped": self.fits_swapped,
                "fitting_presets": self.fitting_presets,
                "explanations": [] if fits else variants,
                "also_fit": variants if fits else [],
                "dealt_games": self.expected.dealt,
            }
        )


class Nearby(NamedTuple):
    """A game that a program might play by mistake."""

    seated: Matchup  # with the rules unchanged
    change: Change
    changes: int  # of player, dealer and rule


class Known:
    """The games that are solved so far, so that a whole class's counts need each just once."""

    def __init__(self) -> None:
        self.fixed = cache(worked_out)  # a program's chart stays as it is when a rule is mistaken
        self._solved = cache(lambda matchup: solve_one(matchup).exact)
        self._dealt = cache(
            lambda matchup, games: simulate([matchup], read_sampling(games, seed=_OWN_SEED))[0]
        )
        self._changed = cache(lambda rules, change: replace(rules, **dict(change)))
        self._roughly = cache(self._with_cards_put_back)

    def expected(self, matchup: Matchup, games: int) -> Expected:
        exact = self._solved(matchup)
        if exact.rates:
            return Expected(exact.rates, None)
        return Expected(self._dealt(matchup, games).rates._replace(dealer_edge=exact.dealer_edge), games)

    def if_playable(self, matchup: Matchup, games: int, change: Change = ()) -> Expected | None:
        try:
            return self.expected(matchup._replace(rules=self._changed(matchup.rules, change)), games)
        except InputError:
            return None

    def might_fit(self, outcomes: Outcomes, nearby: Nearby) -> bool:
        """Whether the counts fit once the rough rates are moved towards them by their leeway."""
        if not (rough := self._roughly(nearby.seated, nearby.change)):
            return True
        rates, leeway = rough
        gaps = [count / sum(outcomes) - share for count, share in zip(outcomes, rates.shares, strict=True)]
        part = leeway / max(leeway, *map(abs, gaps))
        win, tie, loss = (share + part * gap for share, gap in zip(rates.shares, gaps, strict=True))
        return p_value(outcomes, rates._replace(win=win, tie=tie, loss=loss)) >= SIGNIFICANCE

    def fitting(self, outcomes: Outcomes, games: int, nearby: Nearby) -> Variant | None:
        """The game, if the counts fit it and its change of rule has any effect."""
        seated, change, changes = nearby
        odds = self.if_playable(seated, games, change)
        if not odds or (fit := p_value(outcomes, *odds)) < SIGNIFICANCE:
            return None
        unchanged = self.if_playable(seated, games) if change else None
        if unchanged and _same(odds.rates, unchanged.rates):
            return None
        return Variant(seated.player, seated.dealer, dict(change), odds.rates, fit, changes)

    def _with_cards_put_back(self, seated: Matchup, change: Change) -> tuple[Rates, float] | None:
        """Rates that are far quicker to solve than a finite deck's, and how far from those they may lie."""
        try:
            rules = self._changed(seated.rules, change)
            if rules.replace or rules.split_hands > 1 or seated.player.kind is Kind.BASIC:
                return None
            rates = (
                solve_matchup(seated._replace(rules=rules), deck=rules.deck._replace(replace=True))
                .exact()
                .rates
            )
        except InputError:
            return None
        leeway = LEEWAY * rules.target / fmean(rules.cards) / rules.deck.size
        is_perfect = Kind.OPTIMAL in (seated.player.kind, seated.dealer.kind)
        return (rates, leeway + LEEWAY_FOR_PERFECT_PLAY * is_perfect) if rates else None


def read_outcomes(wins: Amount, ties: Amount, losses: Amount) -> Outcomes:
    given = zip((wins, ties, losses), Outcomes._fields, strict=True)
    outcomes = Outcomes(*(read_count(count, f"number of {name}", least=0) for count, name in given))
    read_count(sum(outcomes), "sum of wins, ties and losses")
    return outcomes


def check(matchup: Matchup, outcomes: Outcomes, suspects: Suspects, known: Known | None = None) -> Check:
    """The counts tested against the matchup, the presets, and the games that are a change or two away."""
    known = Known() if known is None else known
    matchup, games = known.fixed(matchup), _games_to_deal(outcomes)
    expected = known.expected(matchup, games)
    fit, rates = p_value(outcomes, *expected), expected.rates
    # Dealing each variant takes a while, so it is done only to explain counts that don't fit.
    most_changes = 2 if not expected.dealt else int(fit < SIGNIFICANCE)
    nearby = list(_nearby(matchup, suspects, most_changes))
    nearby = [each for each in tracked("Sifting variants", nearby) if known.might_fit(outcomes, each)]
    shares = all(is_ours(each.seated) for each in nearby) and not expected.dealt
    tried = side_by_side("Trying variants", partial(known.fitting, outcomes, games), nearby, shares)
    fitting = [variant for variant in tried if variant and not _same(variant.rates, rates)]
    fitting.sort(key=lambda variant: (variant.changes, -round(variant.p_value, 6)))
    likeliest = rates if fit >= SIGNIFICANCE or not fitting else fitting[0].rates
    needed = [
        games_to_tell(likeliest, variant.rates) for variant in fitting if not _same(variant.rates, likeliest)
    ]
    # A variant can survive by luck a sample that should have been enough.
    games_needed = max(*needed, 2 * sum(outcomes)) if needed else None
    presets = {other.rules.name: known.if_playable(other, games) for other in suspects.presets}
    names = [name for name, odds in presets.items() if odds and p_value(outcomes, *odds) >= SIGNIFICANCE]
    return Check(matchup, outcomes, expected, fit, fitting, games_needed, names)


def _nearby(matchup: Matchup, suspects: Suspects, most_changes: int) -> Iterator[Nearby]:
    """Each dealer with each other player, and with each rule changed. Like rules come together."""
    dealers = matchup.dealer, *suspects.dealers
    mistakes = [(player, ()) for player in (matchup.player, *suspects.players)]
    for (player, change), dealer in product(
        [*mistakes, *product([matchup.player], _likely_slips(matchup))], dealers
    ):
        changes = (player is not matchup.player) + (dealer is not matchup.dealer) + len(change)
        if 0 < changes <= most_changes:
            yield Nearby(Matchup(matchup.rules, player, dealer), change, changes)


def _likely_slips(matchup: Matchup) -> list[Change]:
    """A program may lack a rule, but gains none of the extras by mistake."""
    rules = matchup.rules
    return [
        ((key, value),)
        for key, about in KEYS.items()
        if not (
            about.is_payout or ((about.is_extra or about.is_option) and getattr(rules, key) == about.fair)
        )
        for value in nearby_values(rules, key)
    ]


def _games_to_deal(outcomes: Outcomes) -> int:
    """A power of ten, so that much the same counts can share one run."""
    return int(
        min(max(FEWEST_DEALT, 10 ** math.ceil(math.log10(DEALT_FOR_EACH * sum(outcomes)) - 1e-6)), MOST_DEALT)
    )


def _same(rates: Rates, other: Rates) -> bool:
    """Whether no number of games within the limit could tell the two apart."""
    return math.dist(rates.shares, other.shares) < 1e-9
