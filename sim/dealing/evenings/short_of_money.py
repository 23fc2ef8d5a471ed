"""The games of a player who is short of money: who might not be able to pay for a double or a split.

The log's games were dealt before any bet was known, as if every move could be paid for. So a lane that is
short ignores its logged game, and plays one here, card by card, on a table that checks the money. Whether
it does depends only on its bankroll and its bet, and never on the logged game, so there is no bias.

In a shoe, such a game takes other cards than the logged one did. The lane therefore takes up its shoe from
where that game began, and deals the rest of that shoe here too.

Where no move costs money, `short` is None, and none of this is compiled.
"""

from typing import NamedTuple

import numpy as np

from sim.dealing.drawing import Words, lanes_below
from sim.dealing.evenings import lanes as at
from sim.dealing.evenings.lanes import NO_GAME, NOT_PLAYING, EveningState
from sim.dealing.ordering import NEXT, Array, StepTable
from sim.dealing.shoes import stepping
from sim.dealing.shoes.kernel import Log
from sim.dealing.shoes.layout import CountedShoe
from sim.dealing.stepping import past_pause
from sim.dealing.vectors import LANES
from sim.jit import inlined
from sim.model.wagers import can_pay, placed

# The elements of `ShortGames.events`.
UNPAID_MOVES, DRY_DECKS = range(2)


class ShortGames(NamedTuple):
    table: StepTable
    shoe: CountedShoe  # or a fresh deck, which is a shoe that is shuffled for every game
    replace: bool
    most_extra: float  # the opening bets that the moves of one game can cost
    game_of: Array  # as in `EveningState`, for this table's codes
    words: Words
    follows_log: Array  # [lane]: 1, or 0 once it has a shoe of its own
    cards: Array  # [lane, card]: those shoes. Fresh decks all use the first
    cursors: Array  # [lane, element]: likewise
    left: Array  # [card value]: room to count cards
    events: Array  # how many times each has happened


@inlined
def offer_own_shoes(evenings: EveningState, short: ShortGames | None) -> int:
    """Say which lanes have a game to come in a shoe of their own, and at what count. Gives how many do."""
    if short is None:
        return 0
    games = 0
    for number in range(lanes_below(short.follows_log, 1, evenings.listed) if evenings.in_shoes else 0):
        lane = evenings.listed[number]
        cursor = short.cursors[lane]
        if evenings.is_free[lane] or stepping.is_past_cut_card(short.shoe, cursor):
            evenings.played[lane] = NO_GAME
        else:  # any payoff will do until it is played
            evenings.played[lane] = short.game_of[short.shoe.level_codes[cursor[stepping.PLACE]]]
            games += 1
    return games


@inlined
def leave_own_shoes(short: ShortGames | None) -> None:
    if short is not None:
        for lane in range(LANES):
            short.follows_log[lane] = 1


@inlined
def play_short_games(evenings: EveningState, short: ShortGames | None, log: Log, deal: int, row: int) -> None:
    """Replace this round's game in each lane that is short, or that has a shoe of its own."""
    if short is None:
        return
    terms, lanes, keeps_its_game = evenings.terms, evenings.lanes, evenings.flags
    for lane in range(LANES):
        bankroll, wanted = lanes[at.BANKROLL + lane], lanes[at.WANTED + lane]
        has_enough = can_pay(terms, bankroll, placed(terms, bankroll, wanted), short.most_extra)
        keeps_its_game[lane] = (wanted == NOT_PLAYING) | (has_enough & (short.follows_log[lane] == 1))
    for number in range(lanes_below(keeps_its_game, 1, evenings.listed)):
        lane = evenings.listed[number]
        own = lane * evenings.in_shoes
        cards, cursor = short.cards[own], short.cursors[own]
        if not evenings.in_shoes:
            stepping.start_shoe(short.shoe, cursor)
        elif short.follows_log[lane]:
            depth = _depth_before(evenings, log, deal, row, lane, short.shoe.span)
            stepping.take_up_shoe(short.shoe, cards, cursor, log.cards[deal, :depth, lane], short.left)
            short.follows_log[lane] = 0
        game = short.game_of[_play(evenings, short, lane, cards, cursor)]
        lanes[at.GAIN + lane] = evenings.games[at.GAINS, game]
        lanes[at.RESULT + lane] = evenings.games[at.AS_RESULT, game]
        short.events[DRY_DECKS] += cursor[stepping.RAN_DRY] * (not evenings.in_shoes)


@inlined
def _depth_before(evenings: EveningState, log: Log, deal: int, row: int, lane: int, span: int) -> int:
    """The cards that had left the lane's shoe when the game that ends in this row began."""
    for earlier in range(row - 1, (log.ends[deal - 1] if deal else 0) - 1, -1):
        if evenings.game_of[log.codes[earlier, lane]] != NO_GAME:
            return int(log.starts[earlier, lane] // span)
    return 0


@inlined
def _play(evenings: EveningState, short: ShortGames, lane: int, cards: Array, cursor: Array) -> int:
    """One game, with the lane's money. Gives the number of its payoff."""
    table, terms, bankroll = short.table, evenings.terms, evenings.lanes[at.BANKROLL + lane]
    bet = placed(terms, bankroll, evenings.lanes[at.WANTED + lane])
    state, set_aside, extra = np.uint32(table.start), np.uint64(0), 0.0
    while state < table.idle:
        if state >= table.first_draw:
            card = stepping.draw_from_shoe(short.shoe, cards, cursor, short.replace, state, short.words)
            state = table.rows[state, NEXT + card]
        elif state >= table.first_payment:
            cost = table.costs[state - table.first_payment]
            pays = can_pay(terms, bankroll, bet, extra + cost)
            state, extra = table.rows[state, NEXT + pays], extra + cost * pays
            short.events[UNPAID_MOVES] += not pays
        elif state < table.first_aside:
            state = stepping.past_count(table, short.shoe, state, cursor[stepping.PLACE])
        else:
            state, set_aside = past_pause(table, state, set_aside, short.words)
    return int(state - table.idle - 1)
