"""Starting an environment's games from chosen observations.

Games are dealt from a fresh deck, with a player who keeps hitting, until one comes to the observation. So the
cards behind it, the dealer's hidden ones too, are each as likely as they are in play.
"""

import numpy as np

from sim.dealing.env_tables import EnvShoe, EnvTables
from sim.dealing.episodes import DEALER_HAND, STATE, Games, begin, copy_into, deal_on, past_card, shuffle
from sim.dealing.ordering import NEXT, Array
from sim.dealing.shoes.stepping import draw_from_shoe, start_shoe
from sim.dealing.streams import Stream, next_word
from sim.game.moves import DOUBLE, HIT, SPLIT
from sim.game.observations import UPCARD
from sim.jit import compiled, inlined

MOST_TRIES = 10**7  # for one game
_TRIES_AT_A_TIME = 10**6  # after which Python gets a turn, and so can hear Ctrl-C
_HIT, _DOUBLE, _SPLIT = int(HIT), int(DOUBLE), int(SPLIT)


@compiled
def start_games(
    tables: EnvTables,
    shoe: EnvShoe,
    games: Games,
    start_at: Array,  # as in `Starts`, like the next two
    moves: Array,
    upcards: Array,
    wanted: Array,  # [game]: the number of its start, or -1 to leave it. Each that is done becomes -1
    words: Array,  # [game]: the seed of its cards
    saved: Array,  # room for one game's row
) -> int:
    """Do some of the games. Gives one whose observation never came, or else -1."""
    tries = 0
    for game in range(len(wanted)):
        if wanted[game] < 0 or tries > _TRIES_AT_A_TIME:
            continue
        row, start = games.rows[game], wanted[game]
        stream, last_try = Stream(words, game), tries + MOST_TRIES
        shuffle(shoe, games, game)
        begin(row, tables.table.start)
        if len(upcards):
            _deal_upcard(tables, shoe, games, game, stream, upcards[start])
        copy_into(row, saved)
        while not _comes_to(tables, shoe, games, game, stream, start_at, start, moves[start]):
            if (tries := tries + 1) > last_try:
                return game
            copy_into(saved, row)
        wanted[game] = -1
    return -1


@inlined
def _deal_upcard(
    tables: EnvTables, shoe: EnvShoe, games: Games, game: int, stream: Stream, upcard: int
) -> None:
    """It comes first, so once it is right every try can go on from there. The deck always has one."""
    row, cards = games.rows[game], games.cards[game]
    while tables.dealer_observed[row[DEALER_HAND]] != upcard << tables.first_bits[UPCARD]:
        start_shoe(shoe.counted, row)
        card = draw_from_shoe(shoe.counted, cards, row, shoe.replace, tables.table.start, stream)
        begin(row, tables.table.start)
        row[STATE] = past_card(tables.table, games, game, row[STATE], card)
        row[DEALER_HAND] = tables.dealer_after[0, card]


@inlined
def _comes_to(
    tables: EnvTables,
    shoe: EnvShoe,
    games: Games,
    game: int,
    stream: Stream,
    start_at: Array,
    start: int,
    moves: int,
) -> bool:
    """Play one game until it comes to the start, or can't go on with these moves."""
    table, row = tables.table, games.rows[game]
    while True:
        deal_on(tables, shoe, games, game, stream, True)
        state = row[STATE]
        if state >= table.idle:
            return False
        if start_at[state - table.first_choice] == start:
            return True
        choices = moves & tables.allowed[state]
        if choices >> _SPLIT & 1:
            move = _SPLIT
        elif choices >> _DOUBLE & 1 and (next_word(stream) & np.uint64(1) or not choices >> _HIT & 1):
            move = _DOUBLE
        elif choices >> _HIT & 1:
            move = _HIT
        else:
            return False
        row[STATE] = table.rows[state, NEXT + move]
