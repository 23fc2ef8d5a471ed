"""From the names, files and functions that a user gives to matchups. Commands and library both start here."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, product
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

from sim import limits, strategies
from sim.errors import InputError, UnplayableError
from sim.game.keys import spelled
from sim.game.machine import Seat
from sim.game.rules import Rules
from sim.inputs.rule_files import dealer_of, load_rules, preset
from sim.inputs.sweeps import (
    Settings,
    Sweep,
    check_effect,
    check_rows,
    count_variants,
    read_sweep,
    spread,
    variants,
)
from sim.planning.arguments import check_sources, checked_settings
from sim.planning.counting import SomeCounts, with_a_shoe, with_counts
from sim.planning.entries import entries_in, load_entries
from sim.planning.remarks import remarks_on, skipped, tell
from sim.planning.rivals import own_dealer, rival_dealers
from sim.policy.strategy import Matchup, Strategy, why_unplayable
from sim.stats.results import Failure

if TYPE_CHECKING:
    from gymnasium import Env
    from gymnasium.vector import VectorEnv

RulesSource: TypeAlias = "Rules | str | os.PathLike[str] | Env[Any, Any] | VectorEnv[Any, Any, Any]"
SomeRules: TypeAlias = "RulesSource | Sequence[RulesSource] | None"
SomeStrategies: TypeAlias = "strategies.Source | Sequence[strategies.Source] | None"
Named = TypeVar("Named", Rules, Strategy)

BOTH_GAMES = ("lab", "exercise")
ONE_GAME = BOTH_GAMES[:1]
DEFAULT_PLAYERS = ("stand-at-17",)
COMPARED_PLAYERS = (*DEFAULT_PLAYERS, "optimal")
REPORTED_PLAYERS = (*COMPARED_PLAYERS, "never-bust", "random")


@dataclass(frozen=True)
class Request:
    """What was asked for, with None wherever the default applies."""

    strategy: SomeStrategies = None
    rules: SomeRules = None
    dealer: SomeStrategies = None
    settings: Settings | None = None
    default_rules: Sequence[str] = BOTH_GAMES
    count: SomeCounts = None
    always_counts: bool = False  # with the usual count for the rules, if none is named
    default_player: str | None = None  # in place of the usual one for the rules
    tries_charts: bool = True  # that are entries, before they play

    def __post_init__(self) -> None:
        for argument in "strategy", "rules", "dealer", "count":
            check_sources(argument, getattr(self, argument), _each(getattr(self, argument)))

    def matchups(self) -> list[Matchup]:
        """One for each set of rules, player, dealer and count."""
        seating = self._seated(() if self._players else DEFAULT_PLAYERS, len(self._dealers) or 1)
        matchups = [
            Matchup(rules, player, dealer)
            for rules, players in seating
            for player in players
            for dealer in self._dealers_of(rules)
        ]
        return self._with_counts(matchups)

    def single(self) -> Matchup:
        """The one matchup, for a question about one game."""
        request = replace(self, default_rules=ONE_GAME)
        first, *others = request.matchups()
        if others or request.failures:
            raise InputError("This is about one game at a time; give one of each option, and no sweep.")
        return first

    def contest(self) -> list[Matchup]:
        """Players against dealers. A seat with no built-in named keeps its defaults, as a yardstick."""
        players = () if any(player.built_in for player in self._players) else COMPARED_PLAYERS
        with_rivals = not any(dealer.built_in for dealer in self._dealers)
        # Players who are entries meet only the dealers who are named, or else the rules' own.
        fields = self._fields(
            players, with_rivals=with_rivals and not any(each.is_entry for each in self._players)
        )
        return self._with_counts([matchup for field in fields for matchup in field])

    def studies(self) -> list[list[Matchup]]:
        """For each game of a report that the user's players can play, its matchups, the main one first."""
        if self._count_games() > limits.PANELS:
            raise InputError(f"The report is past the limit of {limits.PANELS} games; narrow the sweep.")
        fields = [
            # No one entry of a folder is what the report is about.
            sorted(field, key=lambda each: each.player.is_entry or each.dealer.is_entry)
            for field in self._fields(REPORTED_PLAYERS, with_rivals=True)
            if not self._players or field[0].player in self._players
        ]
        if not fields:
            raise UnplayableError(why_unplayable(*self._barred[0]))
        tell(f"Left out: {failure.error}" for failure in self.failures)
        return [
            [*(with_counts([main], []) if main.rules.penetration else [main]), *rest]
            for main, *rest in fields
        ]

    def left_out(self) -> list[str]:
        """A sentence for each strategy that was given, but doesn't play some game."""
        return [*skipped(self._barred), *(f"Left out: {failure.error}" for failure in self.failures)]

    def options(self) -> list[str]:
        """The command-line options that ask for the same. What only Python can give stands by its type."""
        words = []
        for flag, given in ("--rules", self.rules), ("--strategy", self.strategy), ("--dealer", self.dealer):
            for each in _each(given):
                is_text = isinstance(each, str | os.PathLike)
                words += [flag, os.fspath(each) if is_text else f"<{type(each).__name__}>"]
        for key, values in self._sweep.items():
            for value in values:
                words += ["--set", f"{key}={spelled(value)}"]
        return words

    def _with_counts(self, matchups: list[Matchup]) -> list[Matchup]:
        return with_counts(matchups, self._counts) if self._is_counted else matchups

    def _fields(self, yardsticks: Sequence[str], *, with_rivals: bool) -> list[list[Matchup]]:
        """For each set of rules, every player against every dealer."""
        rivals = len(strategies.dealer_policies(preset(BOTH_GAMES[0]))) if with_rivals else 0
        fields = []
        for rules, players in self._seated(yardsticks, dealers=len(self._dealers) + rivals or 1):
            dealers = (
                _told_apart(self._dealers + rival_dealers(rules)) if with_rivals else self._dealers_of(rules)
            )
            wanted = list(product(self._players or players[:1], self._dealers or dealers[:1]))
            fields.append(
                [Matchup(rules, *seats, optional=seats not in wanted) for seats in product(players, dealers)]
            )
        return fields

    def _seated(self, yardsticks: Sequence[str], dealers: int) -> list[tuple[Rules, list[Strategy]]]:
        """Each set of rules, with those of the players and these built-in ones that can play it."""
        check_rows(
            self._count_games() * (len(self._players) + len(yardsticks)) * dealers * (len(self._counts) or 1)
        )
        # Where there is more to do than hit and stand, `basic` leads. A sweep's rows share their player.
        with_options = {rules.name for rules in self._games if rules.options}
        seated = []
        for rules in self._games:
            names = _led_by_basic(yardsticks) if rules.name in with_options else yardsticks
            players = _told_apart(self._players + [strategies.named(name, "player") for name in names])
            if able := [player for player in players if _can_play(player, rules)]:
                seated.append((rules, able))
        if self._barred and (self.rules or not seated):
            raise UnplayableError(why_unplayable(*self._barred[0]))
        remarks = (
            remarks_on(rules, able, self._dealers_of(rules), bool(self.rules)) for rules, able in seated
        )
        tell(chain(skipped(self._barred), *remarks))
        return seated

    def _dealers_of(self, rules: Rules) -> list[Strategy]:
        return self._dealers or [own_dealer(rules)]

    @cached_property
    def _barred(self) -> list[tuple[Rules, Strategy]]:
        return [
            (rules, each) for rules, each in product(self._games, self._players) if not _can_play(each, rules)
        ]

    @cached_property
    def _games(self) -> list[Rules]:
        check_rows(self._count_games())
        if self.dealer is not None and "dealer" in self._sweep:
            raise InputError("The dealer is given both as a rule to set and as a strategy; give just one.")
        sources = [load_rules(each) for each in self._rules]
        check_effect(sources, self._sweep)
        games = [rules for source in _told_apart(sources) for rules in variants(source, self._sweep)]
        return (
            list(map(with_a_shoe, games)) if self._is_counted and "penetration" not in self._sweep else games
        )

    def _count_games(self) -> int:
        return len(self._rules) * count_variants(self._sweep)

    @property
    def _rules(self) -> Sequence[RulesSource]:
        return _each(self.rules) or (["casino"] if self._is_counted else self.default_rules)

    @property
    def _is_counted(self) -> bool:
        return self.always_counts or self.count is not None

    @cached_property
    def _sweep(self) -> Sweep:
        return read_sweep(checked_settings(self.settings))

    @cached_property
    def _counts(self) -> list[str]:
        return [os.fspath(each) for each in _each(self.count)]

    @property
    def failures(self) -> list[Failure]:
        """The entries that can't be played."""
        return [each for each in (*self._loaded_players, *self._loaded_dealers) if isinstance(each, Failure)]

    @cached_property
    def _players(self) -> list[Strategy]:
        return _playable(self._loaded_players)

    @cached_property
    def _dealers(self) -> list[Strategy]:
        return _playable(self._loaded_dealers)

    @cached_property
    def _loaded_players(self) -> list[Strategy | Failure]:
        return self._load(self.default_player if self.strategy is None else self.strategy, "player")

    @cached_property
    def _loaded_dealers(self) -> list[Strategy | Failure]:
        return self._load(self._environments_dealer() if self.dealer is None else self.dealer, "dealer")

    def _environments_dealer(self) -> Strategy | None:
        """One that was given to a `sim.env` which stands for the rules, and that those don't name."""
        dealers = [dealer_of(each) for each in self._rules]
        if any(dealers) and dealers[1:]:
            raise InputError("An environment with a dealer of its own can't share a call; give it alone.")
        return None if "dealer" in self._sweep else dealers[0]

    def _load(self, given: SomeStrategies, seat: Seat) -> list[Strategy | Failure]:
        sources: list[Any] = []
        for source in _each(given):
            sources += spread(source) if isinstance(source, str) else [source]
            check_rows(len(sources))
        loaded: list[Strategy | Failure] = []
        for source in {each if isinstance(each, str) else id(each): each for each in sources}.values():
            entries = entries_in(source)
            loaded += (
                load_entries(entries, seat, self._games, self.tries_charts)
                if entries
                else [strategies.load(source, seat)]
            )
        return loaded


def _can_play(player: Strategy, rules: Rules) -> bool:
    return not why_unplayable(rules, player)


def _led_by_basic(yardsticks: Sequence[str]) -> Sequence[str]:
    if yardsticks == DEFAULT_PLAYERS:
        return ["basic"]
    return ["basic", *yardsticks] if yardsticks else []


def _each(given: Any) -> list[Any]:
    if given is None:
        return []
    # Nested lists of numbers are one array.
    several = isinstance(given, list | tuple) and not any(isinstance(item, list) for item in given)
    return list(given) if several else [given]


def _playable(loaded: list[Strategy | Failure]) -> list[Strategy]:
    playable = [each for each in loaded if isinstance(each, Strategy)]
    if loaded and not playable and isinstance(first := loaded[0], Failure):
        raise InputError(f"No entry can be played, and the first fails so: {first.error}")
    return _told_apart(playable)


def _told_apart(things: list[Named]) -> list[Named]:
    """Rules or strategies without repeats, and numbered where different ones share a name, as lambdas do."""
    kept: dict[str, Named] = {}
    for thing in things:
        if thing.name not in kept:
            kept[thing.name] = thing
        elif kept[thing.name] != thing:
            name = f"{thing.name} #{len(kept) + 1}"
            kept[name] = replace(thing, name=name)
    return list(kept.values())
