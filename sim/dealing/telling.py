"""Dealing games whose every card and move is written down."""

import numpy as np

from sim.dealing.drawing import Words
from sim.dealing.layout import Array
from sim.dealing.stepping import ABOUT, KIND, NEXT, Story, draw, ending_at, pass_through
from sim.jit import compiled
from sim.model.labels import DRAW, END, MOVED

DEALERS, PLAYERS, MOVES = range(3)
_ROOM = 2**20


def tell(story: Story, deck: Array, words: Words, games: int) -> tuple[list[Array], Array, Array]:
    """Each kind of event for all the games in turn, how many each game has of each, and its ending."""
    lengths, endings, parts = np.zeros((3, games), np.intp), np.empty(games, np.intp), []
    done, longest = 0, len(story.states)
    while done < games:
        events, used = np.empty((3, _ROOM + longest), np.uint8), np.zeros(3, np.intp)
        done = _tell(story, deck, words, done, events, used, lengths, endings)
        parts.append([events[kind, : used[kind]] for kind in range(3)])
    return [np.concatenate(each) for each in zip(*parts, strict=True)], lengths, endings


@compiled
def _tell(
    story: Story,
    deck: Array,
    words: Words,
    first: int,
    events: Array,
    used: Array,
    lengths: Array,
    endings: Array,
) -> int:
    """Go on until the room for events runs short, and give the number of games done."""
    states = story.states
    for game in range(first, len(endings)):
        if max(used[0], used[1], used[2]) >= _ROOM:
            return game
        state, register, gone = np.uint32(len(states) - 1), np.uint64(0), 0
        while states[state, KIND] != END:
            kind, about = states[state, KIND], np.int64(states[state, ABOUT])
            row, event = np.int64(MOVES), about
            if kind == DRAW:
                row, event = about, np.int64(draw(story, deck, gone, words))
                state, gone = states[state, NEXT + event], gone + 1
            else:
                state, register = pass_through(story, state, register, words)
            if kind in (DRAW, MOVED):
                events[row, used[row]] = event
                used[row], lengths[row, game] = used[row] + 1, lengths[row, game] + 1
        endings[game] = ending_at(story, state, register)
    return len(endings)
