"""From the names, files and functions that a user gives to matchups. Commands and library both start here."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeAlias

from sim import limits
from sim.errors import InputError, UnplayableError
from sim.game import Seat
from sim.interview import hidden_upcard
from sim.notes import log
from sim.rule_files import load_rules
from sim.rules import Rules, spelled
from sim.siblings import ours
from sim.strategy import Matchup, Strategy
from sim.sweeps import Settings, check_rows, count_variants, read_sweep, spread, variants

if TYPE_CHECKING:
    import strategies
else:
    strategies = ours("strategies")

catalogue = strategies.catalogue

RulesSource: TypeAlias = "Rules | str | os.PathLike[str]"
SomeRules: TypeAlias = "RulesSource | Sequence[RulesSource] | None"
SomeStrategies: TypeAlias = "strategies.Source | Sequence[strategies.Source] | None"

BOTH_GAMES = ("lab", "exercise")
DEFAULT_PLAYER = "stand-at-17"
COMPARED_PLAYERS = (DEFAULT_PLAYER, "optimal")
REPORTED_PLAYERS = (*COMPARED_PLAYERS, "never-bust", "random")


@dataclass(frozen=True)
class Request:
    """What was asked for, with None wherever the default applies."""

    strategy: SomeStrategies = None
    rules: SomeRules = None
    dealer: SomeStrategies = None
    settings: Settings | None = None

    def matchups(self) -> list[Matchup]:
        """One for each set of rules, player and dealer."""
        players = self._players or _load(DEFAULT_PLAYER, "player")
        return [
            Matchup(rules, player, dealer)
            for rules, seated in self._seated(players, max(1, len(self._dealers)))
            for player in seated
            for dealer in self._dealers or [own_dealer(rules)]
        ]

    def single(self) -> Matchup:
        """The one matchup, for a question about one game."""
        found = replace(self, rules=_each(self.rules) or BOTH_GAMES[0]).matchups()
        if len(found) > 1:
            raise InputError(
                f"This takes one game, but {len(found)} were given; give one of each option, and no sweep."
            )
        return found[0]

    def contest(self) -> list[Matchup]:
        """Players against dealers. A seat with no built-in named keeps its defaults, as a yardstick."""
        players = _joined(self._players, _load(COMPARED_PLAYERS, "player"), _has_built_in(self._players))
        return [matchup for field in self._fields(players, _has_built_in(self._dealers)) for matchup in field]

    def studies(self) -> list[list[Matchup]]:
        """For each game of a report, its matchups, with the main one first."""
        fields = self._fields(_joined(self._players, _load(REPORTED_PLAYERS, "player"), False), False)
        if len(fields) > limits.PANELS:
            raise InputError(
                f"A report on {len(fields)} games is past the limit of {limits.PANELS}; narrow the sweep."
            )
        return fields

    def options(self) -> list[str]:
        """The command-line options that ask for the same. What only Python can give stands by its type."""
        given = {"--rules": self.rules, "--strategy": self.strategy, "--dealer": self.dealer}
        options = [
            (flag, os.fspath(each) if isinstance(each, str | os.PathLike) else f"<{type(each).__name__}>")
            for flag, values in given.items()
            for each in _each(values)
        ]
        sweep = read_sweep(self.settings or ())
        options += [("--set", f"{key}={spelled(value)}") for key, values in sweep.items() for value in values]
        return [word for option in options for word in option]

    def _fields(self, players: list[Strategy], only_named_dealers: bool) -> list[list[Matchup]]:
        fields = []
        for rules, seated in self._seated(players, len(self._dealers) + (0 if only_named_dealers else 8)):
            dealers = (
                self._dealers if only_named_dealers else _joined(self._dealers, rival_dealers(rules), False)
            )
            fields.append(
                [
                    Matchup(
                        rules,
                        player,
                        dealer,
                        optional=player not in self._players or dealer not in self._dealers,
                    )
                    for player in seated
                    for dealer in dealers
                ]
            )
        return fields

    def _seated(self, players: list[Strategy], dealers: int) -> list[tuple[Rules, list[Strategy]]]:
        """Each set of rules, with the players that can play it."""
        sweep, named = read_sweep(self.settings or ()), _each(self.rules)
        check_rows(len(named or BOTH_GAMES) * count_variants(sweep) * len(players) * dealers)
        sources = [each if isinstance(each, Rules) else load_rules(each) for each in named or BOTH_GAMES]
        games = [rules for source in _told_apart(sources) for rules in variants(source, sweep)]
        seated = [
            (rules, [each for each in players if rules.has_upcard or not each.needs_upcard])
            for rules in games
        ]
        barred = [(rules, player) for rules, able in seated for player in players if player not in able]
        if barred and (named or not any(able for _, able in seated)):
            raise UnplayableError(hidden_upcard(*barred[0]))
        for rules, player in barred:
            log.warning(
                "Skipped %s for %s, which needs the upcard that those rules hide.", rules.label, player.name
            )
        return [(rules, able) for rules, able in seated if able]

    @cached_property
    def _players(self) -> list[Strategy]:
        return _load(self.strategy, "player")

    @cached_property
    def _dealers(self) -> list[Strategy]:
        return _load(self.dealer, "dealer")


def own_dealer(rules: Rules) -> Strategy:
    """The dealer that the rules name. It is never a file, so that reading rules never runs code."""
    if "." in rules.dealer:
        raise InputError(
            f"The rule dealer takes a name, not {rules.dealer!r}; give a file with --dealer instead."
        )
    return strategies.named(rules.dealer, "dealer")


def rival_dealers(rules: Rules, near: int = 0) -> list[Strategy]:
    """The rules' own dealer, and each built-in one that plays differently under them."""
    from sim.analyses.compare import distinct_dealers

    return distinct_dealers(rules, [own_dealer(rules), *strategies.dealer_policies(rules, near)])


def suspects(matchup: Matchup) -> list[Strategy]:
    """The dealers that someone's program might really have."""
    return _joined([matchup.dealer], rival_dealers(matchup.rules, near=1), False)


def _each(given: Any) -> list[Any]:
    if given is None:
        return []
    # Nested lists of numbers are one array.
    several = isinstance(given, list | tuple) and not any(isinstance(item, list) for item in given)
    return list(given) if several else [given]


def _load(given: SomeStrategies, seat: Seat) -> list[Strategy]:
    sources: list[Any] = []
    for source in _each(given):
        sources += spread(source) if isinstance(source, str) else [source]
        check_rows(len(sources))
    once_each = {source if isinstance(source, str) else id(source): source for source in sources}
    return _told_apart([strategies.load(source, seat) for source in once_each.values()])


def _told_apart(things: list[Any]) -> list[Any]:
    """Rules or strategies without repeats, and numbered where different ones share a name, as lambdas do."""
    kept: dict[str, Any] = {}
    for thing in things:
        if thing.name not in kept:
            kept[thing.name] = thing
        elif kept[thing.name] != thing:
            name = f"{thing.name} #{len(kept) + 1}"
            kept[name] = replace(thing, name=name)
    return list(kept.values())


def _has_built_in(named: list[Strategy]) -> bool:
    return any(strategy.built_in for strategy in named)


def _joined(named: list[Strategy], defaults: list[Strategy], only_named: bool) -> list[Strategy]:
    return named if only_named else _told_apart(named + defaults)
