"""Games that wait for an agent's moves, many at a time."""

from typing import NamedTuple

import numpy as np

from sim.dealing.drawing import Words
from sim.dealing.ordering import DETAIL, NEXT, Array, StepTable, in_order
from sim.dealing.stepping import draw, past_pause
from sim.game.moves import SPLIT, STAND_OR_HIT, Move
from sim.game.observations import observation_sizes, observe, observed_hands
from sim.game.rules import Rules
from sim.game.view import player_view
from sim.jit import compiled
from sim.model.labels import PlayerChoice
from sim.model.table import Table

# What is kept of each game between steps:
STATE = 0
GONE = 1  # the cards that it has taken
SET_ASIDE = 2  # its finished split hands
PLAYER_HAND, DEALER_HAND = 3, 4  # as `ObservedHands` numbers them
IS_FINISHED = 5  # then the next step starts it afresh

_SPLIT = int(SPLIT)


class EnvTables(NamedTuple):
    """A table, with what an agent observes of it. Endings forget the hands, so each game keeps its own."""

    table: StepTable
    replace: bool
    payoffs: Array  # [ending]
    allowed: Array  # [state]: a bit for each move
    observations: Array  # [choice, part]
    hand_at: Array  # [choice]: the player's
    # The `after` and `observed` of each seat's `ObservedHands`.
    player_after: Array
    player_observed: Array
    dealer_after: Array
    dealer_observed: Array


def env_tables(walked: Table, rules: Rules) -> EnvTables:
    table, origins, endings = in_order(walked, rules.split_hands)
    player, dealer = observed_hands(rules, "player"), observed_hands(rules, "dealer")
    choices = slice(table.first_choice, table.first_draw)
    views = [player_view(rules, walked.label(state, PlayerChoice).state) for state in origins[choices]]
    # A game that is over at the deal is ended by hitting or standing.
    allowed = np.full(table.idle + 1 + len(endings), _bits(STAND_OR_HIT), np.uint8)
    allowed[choices] = [_bits(view.moves) for view in views]
    return EnvTables(
        table,
        rules.replace,
        np.array([ending.payoff for ending in endings]),
        allowed,
        np.array([observe(rules, view) for view in views], np.int32).reshape(
            -1, len(observation_sizes(rules))
        ),
        np.array([player.number_of(view.hand) for view in views], np.uint32),
        np.array(player.after, np.uint32),
        np.array(player.observed, np.int32),
        np.array(dealer.after, np.uint32),
        np.array(dealer.observed, np.int32),
    )


def _bits(moves: tuple[Move, ...]) -> int:
    return sum(1 << move for move in moves)


@compiled
def step(
    tables: EnvTables,
    words: Words,
    games: Array,  # [game, column]
    decks: Array,  # [game, card]
    actions: Array,  # [game]. A finished game starts afresh whatever its action
    only_restarts: bool,  # then the games that are in play are just observed
    seen: Array,  # [part, game]: the result, and last a bit for each allowed move
    rewards: Array,
    are_over: Array,
) -> int:
    """Gives -1, or else the first game whose action is forbidden, having changed nothing."""
    table = tables.table
    for game in range(0 if only_restarts else len(games)):
        is_a_move = np.uint64(actions[game]) < 8
        is_allowed = is_a_move & (tables.allowed[games[game, STATE]] >> (actions[game] & 7))
        if not (is_allowed | games[game, IS_FINISHED]) & 1:
            return game
    for game in range(len(games)):
        state, gone = np.uint32(games[game, STATE]), int(np.int64(games[game, GONE]))
        player, dealer = np.uint32(games[game, PLAYER_HAND]), np.uint32(games[game, DEALER_HAND])
        set_aside, is_new = games[game, SET_ASIDE], games[game, IS_FINISHED] != 0
        # An ending shows the last hand that the agent acted on, so cards for other split hands don't count.
        is_same_hand = True
        if is_new:
            state, gone, set_aside = np.uint32(table.start), 0, np.uint64(0)
            player = dealer = np.uint32(0)
        elif not only_restarts and state < table.idle:
            state, is_same_hand = table.rows[state, NEXT + actions[game]], actions[game] != _SPLIT
        while state < table.idle:
            if state >= table.first_draw:
                card, is_players = draw(decks[game], gone, tables.replace, words), table.rows[state, DETAIL]
                dealer = dealer if is_players else tables.dealer_after[dealer, card]
                player = tables.player_after[player, card] if is_players and is_same_hand else player
                state, gone = table.rows[state, NEXT + card], gone + 1
            elif state >= table.first_choice:
                break
            else:
                state, set_aside = past_pause(table, state, set_aside, words)
                is_same_hand &= set_aside == 0

        if state < table.idle:
            choice = np.uint32(state - table.first_choice)
            player = tables.hand_at[choice]
            for part in range(len(seen) - 1):
                seen[part, game] = tables.observations[choice, part]
        else:
            for part in range(len(seen) - 1):
                seen[part, game] = tables.player_observed[player, part] + tables.dealer_observed[dealer, part]
        is_over = state > table.idle and not (is_new or only_restarts)
        seen[-1, game], are_over[game] = tables.allowed[state], is_over
        rewards[game] = tables.payoffs[state - table.idle - 1] if is_over else 0.0
        games[game, STATE], games[game, GONE], games[game, SET_ASIDE] = state, gone, set_aside
        games[game, PLAYER_HAND], games[game, DEALER_HAND], games[game, IS_FINISHED] = player, dealer, is_over
    return -1
