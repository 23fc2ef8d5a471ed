"""Games that wait for an agent's moves, many at a time."""

from typing import NamedTuple

import numpy as np

from sim.dealing.drawing import Words
from sim.dealing.layout import Array
from sim.dealing.stepping import ABOUT, KIND, NEXT, Story, draw, ending_at, pass_through, story_of
from sim.game.moves import SPLIT, STAND_OR_HIT, Move
from sim.game.observations import observation_sizes, observe, observed_hands
from sim.game.rules import Rules
from sim.game.view import player_view
from sim.jit import compiled
from sim.model.labels import DRAW, END, PLAYER_CHOICE, PlayerChoice
from sim.model.table import NOWHERE, Table

# The columns of a game.
STATE, GONE, REGISTER, HAND, DEALER, PHASE = range(6)
PLAYING, FINISHED = range(2)
_SPLIT = int(SPLIT)


class Arena(NamedTuple):
    """A story, with what an agent sees of it. The table forgets a finished hand, so that is kept here."""

    story: Story
    payoffs: Array  # [ending]
    allowed: Array  # [state]: a bit for each move
    seen: Array  # [state, part of an observation], at a choice
    hand_at: Array  # [state], at a choice
    # As in `ObservedHands`. Each of the player's hands has a twin in the second half, which no card changes.
    hand_after: Array
    hand_seen: Array
    dealer_after: Array
    dealer_seen: Array


def arena_of(table: Table, rules: Rules) -> Arena:
    story, endings = story_of(table, rules)
    player, dealer = observed_hands(rules, "player"), observed_hands(rules, "dealer")
    twins = [[len(player.after) + number] * len(row) for number, row in enumerate(player.after)]
    seen = np.zeros((len(table), len(observation_sizes(rules))), np.int32)
    hand_at = np.zeros(len(table), np.uint32)
    for state, choice in table.labels_of(PlayerChoice).items():
        view = player_view(rules, choice.state)
        seen[state], hand_at[state] = observe(rules, view), player.number_of(view.hand)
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
        np.array(player.after + twins, np.uint32),
        np.array(player.observed * 2, np.int32),
        np.array(dealer.after, np.uint32),
        np.array(dealer.observed, np.int32),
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
    story, states, hands = arena.story, arena.story.states, arena.hand_after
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
        dealer, is_new = np.uint32(games[game, DEALER]), games[game, PHASE] == FINISHED
        if is_new:
            state, gone, register, hand = np.uint32(len(states) - 1), 0, np.uint64(0), np.uint32(0)
            dealer = np.uint32(0)
        elif not skips and states[state, KIND] == PLAYER_CHOICE:
            state = states[state, NEXT + actions[game]]
            hand = np.uint32(hand + (actions[game] == _SPLIT) * (len(hands) // 2))
        while states[state, KIND] != END and states[state, KIND] != PLAYER_CHOICE:
            if states[state, KIND] == DRAW:
                card = draw(story, decks[game], gone, words)
                dealer = dealer if states[state, ABOUT] else arena.dealer_after[dealer, card]
                hand = hands[hand, card] if states[state, ABOUT] else hand
                state, gone = states[state, NEXT + card], gone + 1
            else:
                state, register = pass_through(story, state, register, words)
                hand = np.uint32(hand % (len(hands) // 2) + len(hands) // 2) if register else hand
        is_end = states[state, KIND] == END
        hand, is_over = hand if is_end else arena.hand_at[state], is_end and not (is_new or skips)
        for part in range(len(seen) - 1):
            at_the_end = arena.hand_seen[hand, part] + arena.dealer_seen[dealer, part]
            seen[part, game] = at_the_end if is_end else arena.seen[state, part]
        seen[-1, game], are_over[game] = arena.allowed[state], is_over
        rewards[game] = arena.payoffs[ending_at(story, state, register)] if is_over else 0.0
        games[game, STATE], games[game, GONE], games[game, REGISTER] = state, gone, register
        games[game, HAND], games[game, DEALER], games[game, PHASE] = hand, dealer, is_over
    return -1
