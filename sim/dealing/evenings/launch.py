"""Joining a kernel that deals to the one that bets, and asking the system about each new situation."""

import math
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from sim.dealing.chunks import Deal, Seed, give_up_if_stopped, on_main_thread
from sim.dealing.drawing import aligned, child_seed, room_for_lanes, words_from
from sim.dealing.evenings import lanes
from sim.dealing.evenings.kernel import bet_through
from sim.dealing.evenings.lanes import NO_GAME, EveningState
from sim.dealing.evenings.memo import WORDS, Memo
from sim.dealing.evenings.prepare import ShortLayout
from sim.dealing.evenings.short_of_money import DRY_DECKS, UNPAID_MOVES, ShortGames
from sim.dealing.launch import games_in_order
from sim.dealing.layout import Layout
from sim.dealing.ordering import Array
from sim.dealing.shoes.kernel import Log
from sim.dealing.shoes.launch import BLANKS, shoes_from
from sim.dealing.shoes.layout import ShoeLayout
from sim.dealing.shoes.stepping import CURSOR_SIZE
from sim.dealing.stepping import cards_of
from sim.dealing.vectors import LANES
from sim.errors import TooLargeError, UnplayableError
from sim.jit import specialised
from sim.model.wagers import Terms, gains_of
from sim.policy.bets import BET_SIGHTS, CENTS, Bettor, Situation, UnaskableError
from sim.stats.evenings import DealtFinals, merged

MOST_MARKS = 200  # along a path
_LEVELS = 2**20  # more than any count has
_NO_EVENINGS = DealtFinals(np.zeros(0), np.zeros(0), 0, 0, math.inf, -math.inf, 0)


class Plan(NamedTuple):
    layout: Layout | ShoeLayout
    short: ShortLayout | None  # None if no move costs more money
    terms: Terms
    bettor: Bettor


@dataclass(frozen=True)
class Played:
    finals: DealtFinals
    # The seeds and sizes of chunks that met a situation which only the user's code can answer.
    unplayed: tuple[tuple[Seed, int], ...] = ()
    paths: Array | None = None  # [evening, mark]

    def __add__(self, other: "Played") -> "Played":
        return Played(self.finals + other.finals, self.unplayed + other.unplayed)


def marked_every(terms: Terms) -> int:
    return math.ceil(terms.hands / MOST_MARKS)


def payoffs_in(layout: Layout | ShoeLayout, short: ShortLayout | None) -> list[float]:
    """Every one that a game can have."""
    payoffs = layout.payoffs if isinstance(layout, ShoeLayout) else [each.payoff for each in layout.endings]
    return sorted({*payoffs, *(short.layout.payoffs if short else ())})


def evening_function(plan: Plan, keeps_paths: bool = False) -> Deal[Played]:
    """A function that plays so many evenings from a seed."""
    games, logs, local = _Games(plan), _log_function(plan), threading.local()

    def play(seed: Seed, number: int) -> Played:
        memo = vars(local).setdefault("memo", Memo())
        evenings = _new_evenings(plan, games, number, keeps_paths)
        short = _new_short_games(plan.short, games, seed) if plan.short else None
        kernel = None
        try:
            for log in logs(seed):
                kernel = kernel or specialised(bet_through, evenings, short, log, memo.slots.ravel())
                while unknown := kernel(evenings, short, log, memo.slots.ravel()):
                    keys = np.array(list(dict.fromkeys(map(tuple, evenings.unknown[:unknown].tolist()))))
                    memo.add(np.column_stack([keys, _bets(plan.bettor, games.situations(keys))]))
                    give_up_if_stopped()
                if evenings.progress[lanes.FINISHED] == number:
                    break
                give_up_if_stopped()
        except UnaskableError:
            return Played(_NO_EVENINGS, ((seed, number),))
        return Played(_finals(plan, evenings, short), paths=evenings.paths)

    return play


class _Games:
    """The games as the kernel numbers them, by payoff and level, and how a situation is written as a key.

    A key is three words: the bankroll; the last bet; and one whole number, whose digits are the streak, the
    last result and the level. Whatever the system doesn't look at is 0.
    """

    def __init__(self, plan: Plan) -> None:
        self.terms, self.looks_at = plan.terms, plan.bettor.system.looks_at
        logged = _payoffs_and_levels(plan.layout)
        codes = np.vstack([logged, _payoffs_and_levels(plan.short.layout)]) if plan.short else logged
        is_game = ~np.isnan(codes[:, 0])
        distinct, numbers = np.unique(codes[is_game], axis=0, return_inverse=True)
        game_of = np.full(len(codes), NO_GAME, np.uint16)
        game_of[is_game] = numbers.ravel()
        self.of_logged_code, self.of_short_code = game_of[: len(logged)], game_of[len(logged) :]

        payoffs, levels = distinct.T
        self.results = list(dict.fromkeys([0.0, *payoffs.tolist()]))  # 0 is first, as on the first hand
        as_level = (levels + _LEVELS // 2) * any(name.endswith("_count") for name in self.looks_at)
        as_result = np.array([*map(self.results.index, payoffs)]) * _LEVELS * ("last_result" in self.looks_at)
        self.columns = np.array([gains_of(plan.terms, payoffs), as_level, as_result])
        self.key_factors = (
            float("bankroll" in self.looks_at),
            float("last_bet" in self.looks_at),
            float("streak" in self.looks_at) * _LEVELS * len(self.results),
        )

    def situations(self, keys: Array) -> list[Situation]:
        rest, digit = divmod(keys[:, 2], _LEVELS)
        streak, result = divmod(rest, len(self.results))
        last_result, level = np.take(self.results, result.astype(int)), digit - _LEVELS // 2
        values = keys[:, 0] / self.terms.unit, keys[:, 1] / CENTS, last_result, streak, level, level
        named = dict(zip(BET_SIGHTS, values, strict=True))
        seen = np.reshape([named[name] for name in self.looks_at], (len(self.looks_at), len(keys)))
        return list(map(tuple, seen.T.tolist()))


def _payoffs_and_levels(layout: Layout | ShoeLayout) -> Array:
    """A row for each code in a log. The payoff is NaN where no game has ended."""
    if isinstance(layout, ShoeLayout):
        games = [(payoff, level) for level in layout.levels for payoff in layout.payoffs]
        return np.array(games + [(np.nan, 0)] * BLANKS)
    return np.array([(np.nan, 0)] * (layout.idle + 1) + [(each.payoff, 0) for each in layout.endings])


def _log_function(plan: Plan) -> Callable[[Seed], Iterator[Log]]:
    """From a seed to logs without end. A log of fresh decks is one long deal, with no cards kept."""
    if isinstance(plan.layout, ShoeLayout):
        return partial(shoes_from, plan.layout, in_full=plan.short is not None)
    in_order = games_in_order(plan.layout)
    nothing_kept = np.zeros((0, 0), bool), np.zeros((0, 0, 0), np.int16), np.zeros((0, 0), np.uint32)
    no_luck = np.zeros((0, 0), np.int64)
    return lambda seed: (Log(each, np.array([len(each)]), *nothing_kept, no_luck) for each in in_order(seed))


def _bets(bettor: Bettor, situations: list[Situation]) -> list[float]:
    ask = partial(bettor.wanted, situations)
    return on_main_thread(ask) if bettor.system.seconds else ask()  # only there can a time limit be kept


def _new_evenings(plan: Plan, games: _Games, number: int, keeps_paths: bool) -> EveningState:
    terms = plan.terms
    rows = np.zeros(lanes.ROWS_END)
    for row in lanes.BANKROLL, lanes.LOWEST, lanes.HIGHEST:  # even in a lane that never gets an evening
        rows[row:][:LANES] = terms.bankroll
    rows[lanes.WANTED :][:LANES] = lanes.NOT_PLAYING
    marks = 1 + math.ceil(terms.hands / marked_every(terms))
    return EveningState(
        terms,
        in_shoes=isinstance(plan.layout, ShoeLayout),
        game_of=games.of_logged_code,
        games=games.columns,
        key_factors=games.key_factors,
        lanes=aligned(rows),
        is_free=np.full(LANES, NO_GAME, np.uint16),
        progress=np.zeros(lanes.ALL_HANDS + 1, np.int64),
        finals=np.empty(number),
        paths=np.full((number if keeps_paths else 0, marks), terms.bankroll),
        marked_every=marked_every(terms),
        played=np.empty(LANES, np.uint16),
        flags=np.empty(LANES, np.uint16),
        listed=room_for_lanes(),
        unknown=np.empty((LANES, WORDS)),
    )


def _new_short_games(short: ShortLayout, games: _Games, seed: Seed) -> ShortGames:
    return ShortGames(
        short.layout.table,
        short.layout.shoe,
        short.deck.replace,
        short.most_extra,
        games.of_short_code,
        words_from(child_seed(seed, 0, 2)),  # no chunk, and no shoe, has a seed that ends like this
        follows_log=np.ones(LANES, np.uint16),
        cards=np.tile(cards_of(short.deck), (LANES, 1)),
        cursors=np.zeros((LANES, CURSOR_SIZE), np.int64),
        left=np.empty(len(short.deck.values), np.int64),
        events=np.zeros(2, np.int64),
    )


def _finals(plan: Plan, evenings: EveningState, short: ShortGames | None) -> DealtFinals:
    name = plan.bettor.system.name
    if not (evenings.finals < 1e100).all():
        raise TooLargeError(f"With {name}, a bankroll grows past counting; set a --goal.")
    if short and short.events[DRY_DECKS]:
        raise UnplayableError(f"With {name}, the deck runs out when a move can't be paid for; add copies.")
    return DealtFinals(
        *merged(evenings.finals, np.ones(len(evenings.finals))),
        hands=int(evenings.progress[lanes.ALL_HANDS]),
        staked=int(evenings.lanes[lanes.STAKED :][:LANES].sum()),
        lowest=float(evenings.lanes[lanes.LOWEST :][:LANES].min()),
        highest=float(evenings.lanes[lanes.HIGHEST :][:LANES].max()),
        unpaid_moves=int(short.events[UNPAID_MOVES]) if short else 0,
    )
