"""Betting on each lane's games in the order in which they were dealt."""

from typing import NamedTuple

import numpy as np

from sim.dealing.drawing import lanes_below
from sim.dealing.evenings.memo import BET, EMPTY, WORDS, slot_for
from sim.dealing.kernel import BUSY_LANES
from sim.dealing.layout import Array
from sim.dealing.vectors import LANES, astype, gather, load, store, strips
from sim.jit import compiled, inlined
from sim.model.wagers import Terms, has_reached_goal, is_ruined, placed, streak_after

ROW = LANES + 8  # or rows would be a power of two apart, and compete for the same lines of the cache
# Where each row of `Floor.seats` starts. With one flat array, LLVM can tell that they don't overlap.
BANKROLL, LAST_BET, LAST_RESULT, STREAK, HANDS, STAKED, DUE, EVENING, WANTED, GAIN, RESULT, KEYS = range(
    0, 12 * ROW, ROW
)
ROWS_END = KEYS + WORDS * ROW
# The rows of `Floor.games`. The last two are the game's part in the third word of a key.
GAINS, AS_LEVEL, AS_RESULT = range(3)
# The elements of `Floor.progress`.
ROUND, DEAL, STARTED, FINISHED, ALL_HANDS = range(5)
NO_GAME = 2**16 - 1
_SITTING_IDLE = -1.0  # in place of a wanted bet


class Floor(NamedTuple):
    """Some evenings, with a seat in each lane."""

    terms: Terms
    in_shoes: bool  # then an evening waits for a fresh one
    game_of: Array  # [code]: a column of `games`, or NO_GAME
    games: Array
    seen: tuple[float, float, float]  # factors for the bankroll, the last bet and the streak in a key
    seats: Array
    is_free: Array  # [lane]: NO_GAME, or 0 while it has an evening
    progress: Array
    finals: Array  # [evening]: its last bankroll
    stakes: Array  # [evening]
    paths: Array  # [evening, mark]: the bankroll after every so many hands
    marked_every: int
    # Room for one round:
    played: Array  # [lane]: its game
    listed: Array
    unknown: Array  # [lane, word]: keys that the memo lacks


@compiled
def bet_through(floor: Floor, slots: Array, codes: Array, ends: Array) -> int:
    """Go on through a log, whose deals end at these rounds. Stops with the number of unknown keys, if any."""
    progress = floor.progress
    for deal in range(progress[DEAL], len(ends)):
        is_new = progress[ROUND] == (ends[deal - 1] if deal else 0)
        for lane in range(is_new * (LANES if floor.in_shoes else BUSY_LANES)):
            if floor.is_free[lane]:
                _seat(floor, lane)
        for row in range(progress[ROUND], ends[deal]):
            for strip in range(strips()):
                games = gather(floor.game_of, astype(load(codes, row, strip), np.uint32))
                store(floor.played, 0, strip, games | load(floor.is_free, 0, strip))
            unknown = _look_up(floor, slots)
            if unknown > 0:
                progress[ROUND], progress[DEAL] = row, deal
                return unknown
            _bet(floor.terms, floor.seats, floor.played)
            for number in range(lanes_below(floor.played, 1, floor.listed)):
                _see_to(floor, floor.listed[number])
            if progress[FINISHED] == len(floor.finals):
                return 0
        progress[ROUND] = ends[deal]
    progress[ROUND] = progress[DEAL] = 0
    return 0


@inlined
def _look_up(floor: Floor, slots: Array) -> int:
    """Fill in the wanted bet and the game of each lane that plays."""
    seats, unknown, (sees_bankroll, sees_bet, streak_digit) = floor.seats, 0, floor.seen
    for lane in range(LANES):
        bankroll, bet = seats[BANKROLL + lane] * sees_bankroll, seats[LAST_BET + lane] * sees_bet
        rest = seats[STREAK + lane] * streak_digit + seats[LAST_RESULT + lane]
        seats[KEYS + lane], seats[KEYS + ROW + lane], seats[KEYS + 2 * ROW + lane] = bankroll, bet, rest
        seats[WANTED + lane] = _SITTING_IDLE
    gains, levels, results = floor.games[GAINS], floor.games[AS_LEVEL], floor.games[AS_RESULT]
    for number in range(lanes_below(floor.played, NO_GAME, floor.listed)):
        lane = floor.listed[number]
        game = floor.played[lane]
        key = seats[KEYS + lane], seats[KEYS + ROW + lane], seats[KEYS + 2 * ROW + lane] + levels[game]
        wanted = slots[slot_for(slots, key[0], key[1], key[2]) + BET]
        seats[WANTED + lane], seats[GAIN + lane], seats[RESULT + lane] = wanted, gains[game], results[game]
        if wanted == EMPTY:
            floor.unknown[unknown, 0], floor.unknown[unknown, 1], floor.unknown[unknown, 2] = key
            unknown += 1
    return unknown


@inlined
def _bet(terms: Terms, seats: Array, goes_on: Array) -> None:
    """Settle a round in every lane at once, and say of each whether it goes on without being seen to."""
    for lane in range(LANES):
        wanted, plays = seats[WANTED + lane], seats[WANTED + lane] != _SITTING_IDLE
        bet, gain = placed(terms, seats[BANKROLL + lane], wanted) * plays, seats[GAIN + lane] * plays
        bankroll, hands = seats[BANKROLL + lane] + bet * gain, seats[HANDS + lane] + plays
        seats[BANKROLL + lane], seats[HANDS + lane] = bankroll, hands
        seats[STAKED + lane] += bet
        seats[STREAK + lane] = streak_after(seats[STREAK + lane], gain)
        seats[LAST_BET + lane] = seats[LAST_BET + lane] * (not plays) + bet
        seats[LAST_RESULT + lane] += (seats[RESULT + lane] - seats[LAST_RESULT + lane]) * plays
        is_due = is_ruined(terms, bankroll) | has_reached_goal(terms, bankroll) | (hands == seats[DUE + lane])
        goes_on[lane] = not (plays & is_due)


@inlined
def _see_to(floor: Floor, lane: int) -> None:
    """Mark a lane's path, or end its evening."""
    terms, seats = floor.terms, floor.seats
    evening, bankroll, hands = int(seats[EVENING + lane]), seats[BANKROLL + lane], int(seats[HANDS + lane])
    is_over = is_ruined(terms, bankroll) or has_reached_goal(terms, bankroll) or hands == terms.hands
    if evening < len(floor.paths):
        mark = -(-hands // floor.marked_every)
        for later in range(mark, floor.paths.shape[1] if is_over else mark + 1):
            floor.paths[evening, later] = bankroll
        seats[DUE + lane] = min(terms.hands, hands + floor.marked_every)
    if is_over:
        floor.finals[evening] = bankroll
        floor.stakes[evening] = seats[STAKED + lane]
        floor.is_free[lane] = NO_GAME
        floor.progress[FINISHED] += 1
        floor.progress[ALL_HANDS] += hands
        if not floor.in_shoes:
            _seat(floor, lane)


@inlined
def _seat(floor: Floor, lane: int) -> None:
    """Start the next evening, if there is one. Every one that starts is finished, so none is favoured."""
    seats, evening = floor.seats, floor.progress[STARTED]
    if evening < len(floor.finals):
        for row in LAST_BET, LAST_RESULT, STREAK, HANDS, STAKED:
            seats[row + lane] = 0
        seats[BANKROLL + lane], seats[EVENING + lane], floor.is_free[lane] = floor.terms.bankroll, evening, 0
        seats[DUE + lane] = floor.marked_every if evening < len(floor.paths) else floor.terms.hands
        floor.progress[STARTED] += 1
