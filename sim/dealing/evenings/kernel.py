"""Betting on each lane's games in the order in which they were dealt."""

import numpy as np

from sim.dealing.drawing import lanes_below
from sim.dealing.evenings import lanes as at
from sim.dealing.evenings.lanes import NO_GAME, NOT_PLAYING, EveningState
from sim.dealing.evenings.memo import BET, EMPTY, slot_for
from sim.dealing.evenings.short_of_money import ShortGames, leave_own_shoes, offer_own_shoes, play_short_games
from sim.dealing.kernel import BUSY_LANES
from sim.dealing.ordering import Array
from sim.dealing.shoes.kernel import Log
from sim.dealing.vectors import LANES, astype, full, gather, load, store, strips
from sim.jit import compiled, inlined
from sim.model.wagers import FIRST_LAST_BET, Terms, has_reached_goal, is_ruined, placed, streak_after


@compiled
def bet_through(evenings: EveningState, short: ShortGames | None, log: Log, memo: Array) -> int:
    """Go on through the log. Stops early at situations that the memo lacks, and gives how many they are."""
    progress = evenings.progress
    for deal in range(progress[at.DEAL], len(log.ends)):
        row, last_row = progress[at.ROUND], log.ends[deal]
        if row == (log.ends[deal - 1] if deal else 0):
            for lane in range(LANES if evenings.in_shoes else BUSY_LANES):
                if evenings.is_free[lane]:
                    _start_evening(evenings, lane)
        while True:
            for strip in range(strips()):
                games = full(NO_GAME, np.uint16)
                if row < last_row:
                    games = gather(evenings.game_of, astype(load(log.codes, row, strip), np.uint32))
                store(evenings.played, 0, strip, games | load(evenings.is_free, 0, strip))
            # A lane that has left the log for a shoe of its own may need a few rounds more.
            own_games = offer_own_shoes(evenings, short)
            if row >= last_row and own_games == 0:
                break
            unknown = _look_up_bets(evenings, memo)
            if unknown > 0:
                progress[at.ROUND], progress[at.DEAL] = row, deal
                return unknown
            play_short_games(evenings, short, log, deal, row)
            _settle_bets(evenings.terms, evenings.lanes, evenings.flags)
            for number in range(lanes_below(evenings.flags, 1, evenings.listed)):
                _mark_or_end_evening(evenings, evenings.listed[number])
            if progress[at.FINISHED] == len(evenings.finals):
                return 0
            row += 1
        leave_own_shoes(short)
        progress[at.ROUND] = last_row
    progress[at.ROUND] = progress[at.DEAL] = 0
    return 0


@inlined
def _look_up_bets(evenings: EveningState, memo: Array) -> int:
    """Fill in the wanted bet and the game of each lane that plays. Gives how many bets are unknown."""
    lanes, unknown, (bankroll_factor, bet_factor, streak_factor) = evenings.lanes, 0, evenings.key_factors
    gains, levels = evenings.games[at.GAINS], evenings.games[at.AS_LEVEL]
    results = evenings.games[at.AS_RESULT]
    for number in range(lanes_below(evenings.played, NO_GAME, evenings.listed)):
        lane = evenings.listed[number]
        game = evenings.played[lane]
        key = (
            lanes[at.BANKROLL + lane] * bankroll_factor,
            lanes[at.LAST_BET + lane] * bet_factor,
            lanes[at.STREAK + lane] * streak_factor + lanes[at.LAST_RESULT + lane] + levels[game],
        )
        wanted = memo[slot_for(memo, key[0], key[1], key[2]) + BET]
        lanes[at.WANTED + lane] = wanted
        lanes[at.GAIN + lane], lanes[at.RESULT + lane] = gains[game], results[game]
        if wanted == EMPTY:
            evenings.unknown[unknown, 0], evenings.unknown[unknown, 1], evenings.unknown[unknown, 2] = key
            unknown += 1
    return unknown


@inlined
def _settle_bets(terms: Terms, lanes: Array, goes_on: Array) -> None:
    """Settle a round in every lane at once, and say of each whether it goes on with no mark and no ending."""
    for lane in range(LANES):
        before, wanted = lanes[at.BANKROLL + lane], lanes[at.WANTED + lane]
        plays = wanted != NOT_PLAYING
        bet, gain = placed(terms, before, wanted) * plays, lanes[at.GAIN + lane] * plays
        bankroll, hands = before + bet * gain, lanes[at.HANDS + lane] + plays
        lanes[at.BANKROLL + lane], lanes[at.HANDS + lane] = bankroll, hands
        lanes[at.LOWEST + lane] = min(lanes[at.LOWEST + lane], before - bet * terms.chips)
        lanes[at.HIGHEST + lane] = max(lanes[at.HIGHEST + lane], bankroll)
        lanes[at.STAKED + lane] += bet
        lanes[at.STREAK + lane] = streak_after(lanes[at.STREAK + lane], gain)
        lanes[at.LAST_BET + lane] = lanes[at.LAST_BET + lane] * (not plays) + bet
        lanes[at.LAST_RESULT + lane] += (lanes[at.RESULT + lane] - lanes[at.LAST_RESULT + lane]) * plays
        lanes[at.WANTED + lane] = NOT_PLAYING
        is_over = is_ruined(terms, bankroll) | has_reached_goal(terms, bankroll)
        goes_on[lane] = not (plays & (is_over | (hands == lanes[at.NEXT_MARK + lane])))


@inlined
def _mark_or_end_evening(evenings: EveningState, lane: int) -> None:
    terms, lanes, paths = evenings.terms, evenings.lanes, evenings.paths
    evening, hands = int(lanes[at.EVENING + lane]), int(lanes[at.HANDS + lane])
    bankroll = lanes[at.BANKROLL + lane]
    is_over = is_ruined(terms, bankroll) or has_reached_goal(terms, bankroll) or hands == terms.hands
    if evening < len(paths):
        mark = -(-hands // evenings.marked_every)
        for later in range(mark, paths.shape[1] if is_over else mark + 1):
            paths[evening, later] = bankroll
        lanes[at.NEXT_MARK + lane] = min(terms.hands, hands + evenings.marked_every)
    if is_over:
        evenings.finals[evening] = bankroll
        evenings.is_free[lane] = NO_GAME
        evenings.progress[at.FINISHED] += 1
        evenings.progress[at.ALL_HANDS] += hands
        if not evenings.in_shoes:
            _start_evening(evenings, lane)


@inlined
def _start_evening(evenings: EveningState, lane: int) -> None:
    """Start the next one, if there is one. Every one that starts is finished, so none is favoured."""
    terms, lanes, evening = evenings.terms, evenings.lanes, evenings.progress[at.STARTED]
    if evening < len(evenings.finals):
        for row in at.LAST_RESULT, at.STREAK, at.HANDS:
            lanes[row + lane] = 0
        lanes[at.EVENING + lane], evenings.is_free[lane] = evening, 0
        lanes[at.BANKROLL + lane], lanes[at.LAST_BET + lane] = terms.bankroll, FIRST_LAST_BET
        lanes[at.NEXT_MARK + lane] = evenings.marked_every if evening < len(evenings.paths) else terms.hands
        evenings.progress[at.STARTED] += 1
