"""All of an environment that never changes: its game, and the tables that it steps through."""

import gc
import math
import pickle
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import islice
from numbers import Real
from typing import Any

from sim import cache, limits, strategies
from sim.dealing.env_tables import env_shoe, lay_out_environment, offers_of
from sim.errors import InputError
from sim.exact.solving import solve_matchup
from sim.game.machine import deck_surely_lasts
from sim.game.moves import MOVES
from sim.game.observations import observation_sizes
from sim.inputs.sweeps import Settings
from sim.model.options import Options
from sim.model.readings import readings_of
from sim.model.tabulate import tabulate
from sim.planning.counting import SomeCounts
from sim.planning.request import Request, SomeRules, SomeStrategies
from sim.planning.trained import Training
from sim.policy.asking import Answer, Situation
from sim.policy.counting import from_fresh_shoe
from sim.policy.strategy import Kind, Matchup, Strategy
from sim.version import __version__

_OPEN_PLAYER = Options(open_player=True, in_shoe=True, records_play=True)


@contextmanager
def _without_collecting_garbage() -> Iterator[None]:
    """A walk makes a million objects and no garbage. Looking for some would take a third of the time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


class Setup:
    """Copies of an environment share one. A pickle holds only what it takes to make it again."""

    @_without_collecting_garbage()
    def __init__(self, matchup: Matchup, training: Training) -> None:
        self.matchup, self.training, self.rules = matchup, training, matchup.rules
        rules, is_counted = matchup.rules, matchup.card_count is not None
        # Trainers make many environments, and a casino's takes seconds. So both of these are kept.
        walked = tabulate(matchup._replace(card_count=None), _OPEN_PLAYER)
        if rules.penetration:  # then any hand can come up
            walked.raise_any_fault()
        self._dealers_answers, self._bytes = walked.answers["dealer"], 2 * walked.next.nbytes
        self.tables, origins, self.starts = cache.cached(
            ("environment", walked.identity),
            partial(lay_out_environment, walked, rules),
            lambda _: self._bytes,
        )
        readings = readings_of(matchup)
        self.shoe = env_shoe(walked, origins, rules, readings, is_counted)
        self.offers = offers_of(rules, training.bets)
        self.ranges = [*map(range, observation_sizes(rules)), *[readings.observed_levels] * is_counted]
        self.has_masks = bool(rules.options or training.bets)

    def __deepcopy__(self, _: object) -> "Setup":
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        cache.keep(("unpickled", self._recipe), self, self._bytes)
        return _unpickled, (self._recipe,)

    @cached_property
    def _recipe(self) -> bytes:
        """A user's function may be one that can't be pickled, so its answers go in its place."""
        rules, _, dealer, _, count = self.matchup
        played = dealer.known_as or replace(
            Strategy(dealer.name, Kind.FUNCTION, looks_at=dealer.looks_at, is_known_pure=True),
            decide=_Answered(dealer.looks_at, self._dealers_answers),
        )
        return pickle.dumps((self._checksum, rules, played, count, self.training))

    @property
    def _checksum(self) -> int:
        """A game in play is a state's number, which means nothing in any other table."""
        return zlib.crc32(self.tables.table.rows.tobytes(), zlib.crc32(__version__.encode()))


def set_up(
    rules: SomeRules, dealer: SomeStrategies, settings: Settings | None, count: SomeCounts, bets: object
) -> Setup:
    """From the arguments of `sim.env`."""
    request = Request("optimal", rules, dealer, settings, count=count)
    matchup = request.single()
    if matchup.dealer.kind is Kind.OPTIMAL:
        raise InputError("An environment needs a dealer with a fixed policy; use match in place of optimal.")
    if matchup.card_count and matchup.card_count.has_indices:
        raise InputError(
            f"{matchup.card_count.name} has index plays, but in an environment the agent makes every move; "
            'give a count with only tags, such as "hi-lo".'
        )
    training = Training(next(iter(request.counts), None), _read_bets(bets) or request.training.bets)
    if training.bets and not training.count:
        raise InputError('An agent has nothing to choose its bet by without a count; add count="hi-lo".')
    if not (matchup.dealer.built_in and deck_surely_lasts(matchup.rules)):
        solve_matchup(from_fresh_shoe(matchup))  # which refuses a game that could fail, however it is played
    setup = Setup(matchup, training)
    if training.bets and not all(map(any, setup.starts.numbers)):
        raise InputError(
            f"In {matchup.rules.label} a hand can be observed as all zeros, just as a bet is; "
            "set opening_cards=1, or leave out bets."
        )
    return setup


def _read_bets(given: Any) -> tuple[float, ...]:
    if given is None:
        return ()
    is_a_list = isinstance(given, Iterable) and not isinstance(given, str | bytes | Mapping | set)
    bets = list(islice(given, limits.BETS + 1)) if is_a_list else []
    are_amounts = all(isinstance(bet, Real) for bet in bets) and all(0 <= bet <= limits.MONEY for bet in bets)
    if not (are_amounts and math.fsum(bets)):
        raise InputError(
            f"The bets must be a list of amounts from 0 to {limits.MONEY:,} that aren't all 0, "
            f"such as [1, 2, 4, 8], not {given!r:.40}."
        )
    if len(bets) > limits.BETS:
        raise InputError(f"The bets are past the limit of {limits.BETS}; give fewer to choose from.")
    return tuple(map(float, bets))


def _unpickled(recipe: bytes) -> Setup:
    def make() -> Setup:
        checksum, rules, dealer, count, training = pickle.loads(recipe)
        dealer = strategies.named(dealer, "dealer") if isinstance(dealer, str) else dealer
        setup = Setup(
            Matchup(rules, strategies.named("optimal", "player"), dealer, card_count=count), training
        )
        if setup._checksum != checksum:
            raise InputError("The environment was pickled by another version of sim; make it again.")
        return setup

    return cache.cached(("unpickled", recipe), make, lambda setup: setup._bytes)


@dataclass(frozen=True, eq=False)
class _Answered:
    """A dealer who answers as a user's function did."""

    sights: tuple[str, ...]
    answers: dict[Situation, Answer]

    def __call__(self, **seen: object) -> object:
        answer = self.answers.get((MOVES[:2], tuple(seen[sight] for sight in self.sights)))
        if not isinstance(answer, tuple):
            raise InputError("A pickled environment's dealer knows only its own game; give the dealer again.")
        return {move: chance for move, chance in zip(MOVES, answer, strict=True) if chance}
