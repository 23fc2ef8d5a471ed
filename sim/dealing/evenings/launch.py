"""Joining a kernel that deals to the one that bets, and asking the system about each new situation."""

import math
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sim.dealing.chunks import give_up_if_stopped
from sim.dealing.drawing import aligned, room_for_lanes
from sim.dealing.evenings import kernel
from sim.dealing.evenings.memo import WORDS, Memo
from sim.dealing.launch import Deal, games_in_order, logged_endings
from sim.dealing.layout import Array, Layout
from sim.dealing.shoes.launch import BLANKS, shoes_from
from sim.dealing.shoes.layout import ShoeLayout
from sim.dealing.vectors import LANES
from sim.errors import TooLargeError
from sim.model.wagers import Terms, gains_of
from sim.policy.bets import BET_SIGHTS, CENTS, Bettor, UnaskableError
from sim.stats.evenings import Finals, finals_of

Seed = np.random.SeedSequence
Logs = Iterator[tuple[Array, Array]]  # the codes, and the rounds at which deals end

MOST_MARKS = 200  # along a path
_BASE = 2**20  # more than the levels of any count


class Plan(NamedTuple):
    layout: Layout | ShoeLayout
    terms: Terms
    bettor: Bettor


@dataclass(frozen=True)
class Played:
    finals: Finals
    # Chunks that met a situation which only the user's code can answer.
    left: tuple[tuple[Seed, int], ...] = ()
    paths: Array | None = None  # [evening, mark]

    def __add__(self, other: "Played") -> "Played":
        return Played(self.finals + other.finals, self.left + other.left)


def marked_every(terms: Terms) -> int:
    return math.ceil(terms.hands / MOST_MARKS)


def payoffs_in(layout: Layout | ShoeLayout) -> list[float]:
    return (
        layout.payoffs if isinstance(layout, ShoeLayout) else [each.payoff for each in layout.endings if each]
    )


def evening_function(plan: Plan, keeps_paths: bool = False) -> Deal[Played]:
    """A function that plays so many evenings from a seed."""
    layout, terms, bettor = plan
    logs, payoffs, levels = _games(layout)
    kinds, kind_of = np.unique(
        np.column_stack([payoffs, levels])[~np.isnan(payoffs)], axis=0, return_inverse=True
    )
    game_of = np.full(len(payoffs), kernel.NO_GAME, np.uint16)
    game_of[~np.isnan(payoffs)] = kind_of.ravel()
    # In the third word of a key, the streak, the last result and the level are digits. Each is 0 if unseen.
    looks_at, results = bettor.system.looks_at, list(dict.fromkeys([0.0, *kinds[:, 0].tolist()]))
    as_level = (kinds[:, 1] + _BASE // 2) * any(name.endswith("_count") for name in looks_at)
    as_result = np.array([*map(results.index, kinds[:, 0])]) * _BASE * ("last_result" in looks_at)
    games = np.column_stack([gains_of(terms, kinds[:, 0]), as_level, as_result]).T.copy()
    seen = (
        float("bankroll" in looks_at),
        float("last_bet" in looks_at),
        float("streak" in looks_at) * _BASE * len(results),
    )
    marks, local = 1 + math.ceil(terms.hands / marked_every(terms)), threading.local()

    def learn(memo: Memo, unknown: Array) -> None:
        keys = np.array(list(dict.fromkeys(map(tuple, unknown.tolist()))))
        rest, level = divmod(keys[:, 2], _BASE)
        streak, result = divmod(rest, len(results))
        values = keys[:, 0] / terms.unit, keys[:, 1] / CENTS, np.take(results, result.astype(int)), streak
        named = dict(zip(BET_SIGHTS, (*values, level - _BASE // 2, level - _BASE // 2), strict=True))
        situations = np.reshape([named[name] for name in looks_at], (len(looks_at), len(keys))).T
        memo.add(np.column_stack([keys, bettor.wanted(map(tuple, situations.tolist()))]))

    def deal(seed: Seed, evenings: int) -> Played:
        memo = vars(local).setdefault("memo", Memo())
        floor = kernel.Floor(
            terms,
            isinstance(layout, ShoeLayout),
            game_of,
            games,
            seen,
            aligned(np.zeros(kernel.ROWS_END)),
            np.full(LANES, kernel.NO_GAME, np.uint16),
            np.zeros(5, np.int64),
            np.empty(evenings),
            np.empty(evenings),
            np.full((evenings * keeps_paths, marks), terms.bankroll),
            marked_every(terms),
            np.empty(LANES, np.uint16),
            room_for_lanes(),
            np.empty((LANES, WORDS)),
        )
        try:
            for codes, ends in logs(seed):
                while unknown := kernel.bet_through(floor, memo.slots.ravel(), codes, ends):
                    learn(memo, floor.unknown[:unknown])
                    give_up_if_stopped()
                if floor.progress[kernel.FINISHED] == evenings:
                    break
                give_up_if_stopped()
        except UnaskableError:
            return Played(finals_of(np.zeros(0), np.zeros(0), 0, 0), ((seed, evenings),))
        if not (abs(floor.finals) < 1e100).all():
            raise TooLargeError(f"With {bettor.system.name}, a bankroll grows past counting; set a --goal.")
        hands, staked = int(floor.progress[kernel.ALL_HANDS]), int(floor.stakes.sum())
        return Played(finals_of(floor.finals, np.ones(evenings), hands, staked), paths=floor.paths)

    return deal


def _games(layout: Layout | ShoeLayout) -> tuple[Callable[[Seed], Logs], Array, Array]:
    """Their logs from a seed; and for each code in those, the payoff or else NaN, and the count's level."""
    if isinstance(layout, ShoeLayout):
        payoffs = np.append(np.tile(layout.payoffs, len(layout.levels)), [np.nan] * BLANKS)
        levels = np.pad(np.repeat(layout.levels, len(layout.payoffs)), (0, BLANKS))
        return lambda seed: ((log.codes, log.ends) for log, _ in shoes_from(layout, seed)), payoffs, levels
    in_order = games_in_order(layout)
    payoffs = np.array([each.payoff if each else np.nan for each in logged_endings(layout)])
    return (
        lambda seed: ((log, np.array([len(log)])) for log in in_order(seed)),
        payoffs,
        np.zeros_like(payoffs),
    )
