"""What a user asked for, as names, files and functions. Commands and the library both start here."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

from sim.errors import InputError
from sim.inputs.rule_files import load_rules
from sim.inputs.seen import SeenCards, read_seen, without_seen
from sim.inputs.sweeps import Settings, read_sweep
from sim.planning import loading, seating
from sim.planning.arguments import as_list, check_seen, check_sources, checked_settings
from sim.planning.counting import SomeCounts, with_a_shoe, with_counts
from sim.planning.fresh_shoes import without_penetration
from sim.planning.loading import Lineup, SomeRules, SomeStrategies
from sim.planning.trained import Training, training_in, with_count_observed
from sim.policy.strategy import Matchup
from sim.stats.results import Failure

__all__ = ["ONE_GAME", "Request", "SomeRules", "SomeStrategies", "chart_request"]

BOTH_GAMES = ("lab", "exercise")  # the presets of the two course assignments
ONE_GAME = BOTH_GAMES[:1]


@dataclass(frozen=True)
class Request:
    """Each of `strategy`, `rules`, `dealer` and `count` is one thing, a list, or None for the default.

    `loading` opens what they name, and `seating` pairs each player with each dealer and set of rules.
    """

    strategy: SomeStrategies = None
    rules: SomeRules = None
    dealer: SomeStrategies = None
    settings: Settings | None = None
    default_rules: Sequence[str] = BOTH_GAMES
    count: SomeCounts = None  # ways of counting cards, such as hi-lo
    always_counts: bool = False  # with the usual count for the rules, if none is named
    tags_only: bool = False  # a count comes without its index plays, as others are to be worked out
    default_player: str | None = None  # in place of the usual one for the rules
    tries_charts: bool = True  # whether a chart from a folder is tried out on loading, to fail alone
    may_flip_coins: bool = False  # whether a function may draw random numbers, as no odds are solved
    solves: bool = False  # the answer is for one game, from a fresh shoe whatever the penetration
    seen: SeenCards | None = None  # the cards that have already left the shoe
    agents_bet: bool = False  # whether a trained agent chooses its own bets

    def __post_init__(self) -> None:
        for argument in "strategy", "rules", "dealer", "count":
            check_sources(argument, getattr(self, argument))
        check_seen(self.seen)

    def matchups(self) -> list[Matchup]:
        """One for each set of rules, player, dealer and count."""
        return self._with_counts(seating.matchups(self.lineup))

    def single(self) -> Matchup:
        """The one matchup, for a question about one game."""
        request = replace(self, default_rules=ONE_GAME)
        first, *others = request.matchups()
        if others or request.failures:
            raise InputError("This is about one game at a time; give one of each option, and no sweep.")
        return first

    def contest(self) -> list[Matchup]:
        """The matchups that `compare` ranks."""
        return self._with_counts(seating.contest(self.lineup))

    @property
    def failures(self) -> list[Failure]:
        """The files in a folder that can't be played."""
        return list(self.lineup.failures)

    @cached_property
    def lineup(self) -> Lineup:
        is_about_a_shoe = self._is_counted or self.seen is not None
        rules = as_list(self.rules) or (["casino"] if is_about_a_shoe else self.default_rules)
        loaded = [load_rules(each) for each in rules]
        sweep = read_sweep(checked_settings(self.settings), loaded[0])
        if self.dealer is not None and "dealer" in sweep:
            raise InputError("The dealer is given both as a rule to set and as a strategy; give just one.")
        games = loading.games_of(loaded, sweep)
        if self.seen is not None:
            seen = read_seen(self.seen)
            games = [without_seen(each, seen) for each in games]
        if self.solves:
            games = without_penetration(games, sweep)
        if self._is_counted and "penetration" not in sweep:
            games = list(map(with_a_shoe, games))
        player = self.default_player if self.strategy is None else self.strategy
        # A Gymnasium environment that stands for the rules may bring a dealer of its own.
        dealer = loading.dealer_of_environment(rules, sweep) if self.dealer is None else self.dealer
        load = partial(
            loading.load_seat,
            tries_charts=self.tries_charts,
            may_flip_coins=self.may_flip_coins,
            is_counted=self._is_counted,
        )
        players, bad_players = load(player, "player", games, [])
        dealers, bad_dealers = load(dealer, "dealer", games, players)
        failures, counts = bad_players + bad_dealers, len(as_list(self.count))
        return Lineup(games, players, dealers, failures, bool(self.rules), sweep, counts)

    @cached_property
    def training(self) -> Training:
        return training_in(as_list(self.rules))

    @cached_property
    def counts(self) -> list[str]:
        """Those that are named, or else that of an environment that stands for the rules and is dealt."""
        if self.count is None and self.training.count and not self.solves:
            return [self.training.count]
        return [os.fspath(each) for each in as_list(self.count)]

    @property
    def _is_counted(self) -> bool:
        return self.always_counts or bool(self.counts)

    def _with_counts(self, matchups: list[Matchup]) -> list[Matchup]:
        counted = with_counts(matchups, self.counts, self.tags_only) if self._is_counted else matchups
        return [
            with_count_observed(each, self.training, bool(self.counts), self.agents_bet) for each in counted
        ]


def chart_request(request: Request) -> Request:
    """A chart is for one game, unless it shows a count's plays, which are for a whole shoe."""
    if request.count is not None and request.seen is not None:
        raise InputError(
            "A count's card is for a whole shoe, and seen cards are for one moment in it; give just one."
        )
    return replace(request, solves=request.count is None)
