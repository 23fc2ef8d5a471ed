"""Dealing games whose every card and move is written down. They come one after another from one shoe."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from sim.dealing.drawing import Words, words_from
from sim.dealing.ordering import DETAIL, NEXT, Array, StepTable
from sim.dealing.shoes import stepping
from sim.dealing.shoes.layout import CountedShoe
from sim.dealing.stepping import cards_of, past_pause
from sim.game.deck import Deck
from sim.jit import compiled

DEALER_CARDS, PLAYER_CARDS, MOVES = range(3)  # the kinds of event
_GAMES_IN_A_BATCH, _EVENTS_IN_A_BATCH = 2**18, 2**20  # at most. The second is of each kind


class Record(NamedTuple):
    """A batch of games."""

    lengths: Array  # [kind of event, game]: how many the game has
    endings: Array  # [game]: the number of its ending
    places: Array  # [game]: how far the shoe had come before it, as in `CountedShoe`
    is_shuffled: Array  # [game]: whether it is the first of its shoe


def record_games(
    table: StepTable, shoe: CountedShoe, deck: Deck, seed: int, games: int
) -> Iterator[tuple[list[Array], Record]]:
    """In batches. Each has, for each kind of event, those of all its games, one game after another."""
    cards, words = cards_of(deck), words_from(np.random.SeedSequence(seed))
    cursor = np.zeros(stepping.CURSOR_SIZE, np.int64)
    cursor[stepping.RAN_DRY] = True  # so that it starts with a shuffle
    while games:
        most = min(games, _GAMES_IN_A_BATCH)
        endings, places = np.empty((2, most), np.intp)
        record = Record(np.zeros((3, most), np.intp), endings, places, np.empty(most, bool))
        # No game has more events than the table has states, or with cycles anything like a batch of them.
        events, used = np.empty((3, 2 * _EVENTS_IN_A_BATCH + table.idle), np.uint8), np.zeros(3, np.intp)
        done = _record_batch(table, shoe, cards, cursor, deck.replace, words, events, used, record)
        yield (
            [events[kind, : used[kind]] for kind in range(3)],
            Record(*(each[..., :done] for each in record)),
        )
        games -= done


@compiled
def _record_batch(
    table: StepTable,
    shoe: CountedShoe,  # or a fresh deck, which is a shoe that is shuffled for every game
    cards: Array,
    cursor: Array,
    replace: bool,
    words: Words,
    events: Array,  # [kind of event, place]: the result
    used: Array,  # [kind of event]: the places that are filled
    record: Record,
) -> int:
    """Go on until the room for events runs short, and give the number of games done."""
    for game in range(len(record.endings)):
        if max(used[0], used[1], used[2]) >= _EVENTS_IN_A_BATCH:
            return game
        record.is_shuffled[game] = stepping.is_past_cut_card(shoe, cursor)
        if record.is_shuffled[game]:
            stepping.start_shoe(shoe, cursor)
        record.places[game] = cursor[stepping.PLACE]
        state, set_aside = np.uint32(table.start), np.uint64(0)
        while state < table.idle:
            detail, is_event = np.int64(table.rows[state, DETAIL]), state >= table.first_move
            kind, event = np.int64(MOVES), detail
            if state >= table.first_draw:
                kind = detail
                event = np.int64(stepping.draw_from_shoe(shoe, cards, cursor, replace, state, words))
                state = table.rows[state, NEXT + event]
            elif state < table.first_aside:
                state = stepping.past_count(table, shoe, state, cursor[stepping.PLACE])
            else:
                state, set_aside = past_pause(table, state, set_aside, words)
            if is_event:
                events[kind, used[kind]] = event
                used[kind] += 1
                record.lengths[kind, game] += 1
        record.endings[game] = state - table.idle - 1
    return len(record.endings)
