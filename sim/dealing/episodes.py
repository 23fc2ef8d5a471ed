"""Games that wait for an agent's moves, many at a time."""

from typing import NamedTuple

import numpy as np

from sim.dealing.drawing import Words
from sim.dealing.layout import Array
from sim.dealing.stepping import ABOUT, KIND, NEXT, Story, draw, ending_at, pass_through, story_of
from sim.game.hands import Hand, take
from sim.game.moves import SPLIT, STAND_OR_HIT, Move
from sim.game.rules import Rules
from sim.jit import compiled
from sim.model.table import DRAW, END, NOWHERE, PLAYER_CHOICE, Table
from sim.policy.observations import observe

# The columns of a game.
STATE, GONE, REGISTER, HAND, UPCARD, PHASE = range(6)
PLAYING, FINISHED = range(2)
# The columns of `Arena.hands`, before the hand that each card makes of it.
TOTAL, SOFT, AFTER = range(3)
_SPLIT = int(SPLIT)


class Arena(NamedTuple):
    """A story, with what an agent sees of it. The table forgets a finished hand, so that is kept here."""

    story: Story
    payoffs: Array  # [ending]
    allowed: Array  # [state]: a bit for each move
    seen: Array  # [state, part of an observation], at a choice
    hand_at: Array  # [state], at a choice
    hands: Array  # [hand, column]. Each has a twin in the second half, which no card changes
    upcards: Array  # [card]: as it is observed


def arena_of(table: Table, rules: Rules) -> Arena:
    story, endings = story_of(table, rules)
    hands, numbers = [Hand()], {(0, False): 0}
    rows = []
    for hand in hands:  # which grows
        after = [
            hand if hand.total > max(rules.target, rules.cards[-1]) else take(rules, hand, card)
            for card in rules.deck.values
        ]
        for each in after:
            if numbers.setdefault((each.total, each.soft), len(numbers)) == len(hands):
                hands.append(each)
        rows.append([hand.total, hand.soft, *(numbers[each.total, each.soft] for each in after)])
    twins = [
        [*row[:AFTER], *[len(rows) + number] * len(rules.deck.values)] for number, row in enumerate(rows)
    ]

    seen = np.zeros((len(table), 6 if rules.options else 3), np.int32)
    hand_at = np.zeros(len(table), np.uint32)
    for state, label in enumerate(table.labels):
        if label.kind == PLAYER_CHOICE and label.state:
            seen[state], hand_at[state] = observe(rules, label.state), numbers[label.state.player[:2]]
    # A game that is over at the deal is ended by hitting or standing.
    moves = np.where(
        table.kinds[:, None] == END,
        [move in STAND_OR_HIT for move in Move],
        table.next[:, : len(Move)] != NOWHERE,
    )
    return Arena(
        story,
        np.array([ending.payoff for ending in endings]),
        np.packbits(moves, axis=1, bitorder="little").ravel(),
        seen,
        hand_at,
        np.array(rows + twins, np.uint32),
        np.array(rules.deck.values, np.uint32) * rules.has_upcard,
    )


@compiled
def step(
    arena: Arena,
    words: Words,
    games: Array,  # [game, column]
    decks: Array,  # [game, card]
    actions: Array,  # [game]. A finished game starts afresh whatever its action
    skips: bool,  # the games that are in play, which are only observed
    seen: Array,  # [part, game]: the result, and last a bit for each allowed move
    rewards: Array,
    are_over: Array,
) -> int:
    """Gives -1, or else the first game whose action is forbidden, having changed nothing."""
    story, states, hands = arena.story, arena.story.states, arena.hands
    for game in range(len(games) * (not skips)):
        is_allowed = (np.uint64(actions[game]) < 8) & (
            arena.allowed[games[game, STATE]] >> (actions[game] & 7)
        )
        if not (is_allowed | games[game, PHASE]) & 1:
            return game
    for game in range(len(games)):
        state = np.uint32(games[game, STATE])
        gone = int(np.int64(games[game, GONE]))
        register = games[game, REGISTER]
        hand = np.uint32(games[game, HAND])
        upcard, is_new = games[game, UPCARD], games[game, PHASE] == FINISHED
        if is_new:
            state, gone, register, hand = np.uint32(len(states) - 1), 0, np.uint64(0), np.uint32(0)
        elif not skips and states[state, KIND] == PLAYER_CHOICE:
            state = states[state, NEXT + actions[game]]
            hand = np.uint32(hand + (actions[game] == _SPLIT) * (len(hands) // 2))
        while states[state, KIND] != END and states[state, KIND] != PLAYER_CHOICE:
            if states[state, KIND] == DRAW:
                card = draw(story, decks[game], gone, words)
                upcard = upcard if gone else np.uint64(arena.upcards[card])
                hand = hands[hand, AFTER + card] if states[state, ABOUT] else hand
                state, gone = states[state, NEXT + card], gone + 1
            else:
                state, register = pass_through(story, state, register, words)
                hand = np.uint32(hand % (len(hands) // 2) + len(hands) // 2) if register else hand
        is_end = states[state, KIND] == END
        hand, is_over = hand if is_end else arena.hand_at[state], is_end and not (is_new or skips)
        for part in range(3, len(seen) - 1):
            seen[part, game] = arena.seen[state, part]
        seen[0, game], seen[1, game], seen[2, game] = hands[hand, TOTAL], upcard, hands[hand, SOFT]
        seen[-1, game], are_over[game] = arena.allowed[state], is_over
        rewards[game] = arena.payoffs[ending_at(story, state, register)] if is_over else 0.0
        games[game, STATE], games[game, GONE], games[game, REGISTER] = state, gone, register
        games[game, HAND], games[game, UPCARD], games[game, PHASE] = hand, upcard, is_over
    return -1
