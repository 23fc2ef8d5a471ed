"""Dealing games whose every card and move is written down."""

from typing import NamedTuple

import numpy as np

from sim.dealing.drawing import Words, words_from
from sim.dealing.ordering import DETAIL, NEXT, Array, StepTable
from sim.dealing.stepping import cards_of, draw, past_pause
from sim.game.deck import Deck
from sim.jit import compiled

DEALER_CARDS, PLAYER_CARDS, MOVES = range(3)  # the kinds of event
_BATCH = 2**20  # events of one kind, after which the kernel returns for more room


class Record(NamedTuple):
    lengths: Array  # [kind of event, game]: how many the game has
    endings: Array  # [game]: the number of its ending


def record_games(table: StepTable, deck: Deck, seed: int, games: int) -> tuple[list[Array], Record]:
    """For each kind of event, those of all the games, one game after another."""
    cards, words = cards_of(deck), words_from(np.random.SeedSequence(seed))
    record, done, batches = Record(np.zeros((3, games), np.intp), np.empty(games, np.intp)), 0, []
    while done < games:
        # No game has more events than the table has states, or with cycles anything like a batch of them.
        events, used = np.empty((3, 2 * _BATCH + table.idle), np.uint8), np.zeros(3, np.intp)
        done = _record_batch(table, cards, deck.replace, words, done, events, used, record)
        batches.append([events[kind, : used[kind]] for kind in range(3)])
    return [np.concatenate(each) for each in zip(*batches, strict=True)], record


@compiled
def _record_batch(
    table: StepTable,
    cards: Array,
    replace: bool,
    words: Words,
    first_game: int,
    events: Array,  # [kind of event, place]: the result
    used: Array,  # [kind of event]: the places that are filled
    record: Record,
) -> int:
    """Go on until the room for events runs short, and give the number of games done."""
    for game in range(first_game, len(record.endings)):
        if max(used[0], used[1], used[2]) >= _BATCH:
            return game
        state, set_aside, gone = np.uint32(table.start), np.uint64(0), 0
        while state < table.idle:
            detail, is_event = np.int64(table.rows[state, DETAIL]), state >= table.first_move
            if state >= table.first_draw:
                kind, event = detail, np.int64(draw(cards, gone, replace, words))
                state, gone = table.rows[state, NEXT + event], gone + 1
            else:
                kind, event = np.int64(MOVES), detail
                state, set_aside = past_pause(table, state, set_aside, words)
            if is_event:
                events[kind, used[kind]] = event
                used[kind] += 1
                record.lengths[kind, game] += 1
        record.endings[game] = state - table.idle - 1
    return len(record.endings)
