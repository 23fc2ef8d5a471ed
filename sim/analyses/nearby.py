"""The games that a student's program might play by mistake, and their rates, for `check` to try."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import product
from typing import Any, NamedTuple

from sim.analyses.odds import exact_or_why_not, simulate, solved_once
from sim.errors import InputError
from sim.exact.basic import with_basic_solved
from sim.exact.solving import solve_matchup
from sim.game.rules import KEYS, Rules
from sim.game.variants import nearby_values
from sim.inputs.sampling import read_sampling
from sim.parallel import for_each_matchup
from sim.policy.strategy import Kind, Matchup, Strategy
from sim.stats.fit import SIGNIFICANCE, Outcomes, p_value
from sim.stats.results import Exact, Rates

# Putting cards back moves a rate by less than LEEWAY times the share of the deck that one hand uses. Perfect
# play gets more, since a close choice may flip. Each is four times what any game that was tried has needed.
LEEWAY, LEEWAY_FOR_PERFECT_PLAY = 0.75, 0.01
_OWN_SEED = 2**100  # so that a verdict can be repeated, and is unlikely to share its cards with a user's run


class Alternatives(NamedTuple):
    """What a program might play in place of the matchup's own."""

    players: Sequence[Strategy]
    dealers: Sequence[Strategy]
    presets: Sequence[Matchup]


class Expected(NamedTuple):
    rates: Rates
    dealt: int | None  # the games that they were dealt from, if they aren't exact


class NearbyGame(NamedTuple):
    matchup: Matchup
    change: dict[str, Any]  # at most one rule
    changes: int  # of player, dealer and rule


class OddsCache:
    """The games that are solved so far, so that a whole class's counts need each just once."""

    def __init__(self) -> None:
        # A program's chart stays as it is when a rule is mistaken.
        self.with_fixed_chart = cache(with_basic_solved)
        self._dealt = cache(
            lambda matchup, games: simulate([matchup], read_sampling(games, seed=_OWN_SEED))[0]
        )
        self._exact: dict[Matchup, Exact | InputError] = {}
        self._nearby_games: dict[tuple[Matchup, int], list[tuple[NearbyGame, Exact | None]]] = {}

    def expected(self, matchup: Matchup, games: int) -> Expected:
        exact = self._exact[matchup] = self._exact.get(matchup) or exact_or_why_not(matchup)
        if isinstance(exact, InputError):
            raise exact
        if exact.rates:
            return Expected(exact.rates, None)
        return Expected(self._dealt(matchup, games).rates._replace(dealer_edge=exact.dealer_edge), games)

    def if_playable(self, matchups: Sequence[Matchup], games: int) -> list[Expected | None]:
        """Each matchup's expected rates, or None where it can't be played."""
        solved = solved_once("Solving variants", matchups, self._exact)
        return [
            self.expected(each, games) if isinstance(exact, Exact) else None
            for each, exact in zip(matchups, solved, strict=True)
        ]

    def worth_solving(
        self, matchup: Matchup, alternatives: Alternatives, most_changes: int, outcomes: Outcomes
    ) -> list[NearbyGame]:
        """The nearby games that the counts might fit, by a quick solve in which cards are put back."""
        if (key := (matchup, most_changes)) not in self._nearby_games:
            nearby = list(_nearby_games(matchup, alternatives, most_changes))
            games = [each.matchup for each in nearby]
            rough = list(for_each_matchup("Sifting variants", _with_cards_put_back, games))
            self._exact |= {
                game: exact for game, exact in zip(games, rough, strict=True) if exact and game.rules.replace
            }
            self._nearby_games[key] = list(zip(nearby, rough, strict=True))
        return [each for each, rough in self._nearby_games[key] if _might_fit(outcomes, each.matchup, rough)]


def _nearby_games(matchup: Matchup, alternatives: Alternatives, most_changes: int) -> Iterator[NearbyGame]:
    """Each dealer with each other player, and with each rule changed. Games of one rule are adjacent."""
    mistakes = [
        NearbyGame(matchup, {}, 0),
        *(NearbyGame(matchup._replace(player=each), {}, 1) for each in alternatives.players),
    ]
    for change in _likely_rule_errors(matchup.rules):
        with suppress(InputError):  # it contradicts another key
            if (rules := replace(matchup.rules, **change)).moves == matchup.rules.moves:
                mistakes.append(NearbyGame(matchup._replace(rules=rules), change, 1))
    for (game, change, changes), dealer in product(mistakes, [matchup.dealer, *alternatives.dealers]):
        if 0 < (changes := changes + (dealer is not matchup.dealer)) <= most_changes:
            yield NearbyGame(game._replace(dealer=dealer), change, changes)


def _likely_rule_errors(rules: Rules) -> list[dict[str, Any]]:
    """Changes of one rule each. A program may leave an extra rule out, but doesn't add one by mistake."""
    return [
        {key: value}
        for key, rule in KEYS.items()
        if not (rule.is_payout or ((rule.is_extra or rule.is_option) and getattr(rules, key) == rule.fair))
        for value in nearby_values(rules, key)
    ]


def _with_cards_put_back(matchup: Matchup) -> Exact | None:
    if matchup.rules.split_hands > 1 or matchup.player.kind is Kind.BASIC:
        return None
    try:
        return solve_matchup(matchup, deck=matchup.rules.deck._replace(replace=True)).exact()
    except InputError:
        return None


def _might_fit(outcomes: Outcomes, matchup: Matchup, rough: Exact | None) -> bool:
    """Whether the counts fit once the rough rates are moved towards them by the leeway."""
    if not (rough and rough.rates):
        return True
    rules, rates = matchup.rules, rough.rates
    leeway = LEEWAY * rules.cards_in_a_hand / rules.deck.size
    leeway += LEEWAY_FOR_PERFECT_PLAY * (Kind.OPTIMAL in (matchup.player.kind, matchup.dealer.kind))
    gaps = [count / sum(outcomes) - share for count, share in zip(outcomes, rates.shares, strict=True)]
    part = 0 if rules.replace else leeway / max(leeway, *map(abs, gaps))
    win, tie, loss = (share + part * gap for share, gap in zip(rates.shares, gaps, strict=True))
    return p_value(outcomes, rates._replace(win=win, tie=tie, loss=loss)) >= SIGNIFICANCE
