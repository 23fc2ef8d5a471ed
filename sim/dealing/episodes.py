"""Games that wait for an agent's moves, many at a time. Each has a deck or a shoe of its own."""

from typing import Any, NamedTuple

import numpy as np

from sim.dealing.env_tables import EnvShoe, EnvTables, Offers
from sim.dealing.ordering import DETAIL, NEXT, Array, StepTable
from sim.dealing.shoes import stepping
from sim.dealing.shoes.stepping import CURSOR_SIZE, GONE, PLACE, RAN_DRY
from sim.dealing.stepping import draw, past_pause
from sim.dealing.streams import Stream
from sim.game.moves import SPLIT
from sim.jit import compiled, inlined

# A game's row starts with the cursor of its shoe. Then come:
STATE = CURSOR_SIZE  # the table's `idle` while the game waits for a bet
SET_ASIDE = STATE + 1  # its finished split hands
PLAYER_HAND, DEALER_HAND = STATE + 2, STATE + 3  # as `EnvTables` numbers them
FACE_DOWN = STATE + 4  # the dealer's cards that are dealt but unseen: a byte for each, its value's number + 1
BET = STATE + 5  # the action that chose it
LOGGED = STATE + 6  # how many cards it has taken, if it has a log
IS_FINISHED = STATE + 7  # then the next step starts it afresh
COLUMNS = STATE + 8

TO_PLAYER = 128  # added to a card's number in the log
_SPLIT = int(SPLIT)


class Games(NamedTuple):
    rows: Array  # [game, column]
    cards: Array  # [game, card]: its shoe
    left: Array  # [game, card value]: how many that still holds, unless it is fresh for every game
    logs: Array  # [game, place]: its cards in the order dealt. Empty unless they are to be shown


class Results(NamedTuple):
    seen: Array  # [part, game]: the observations
    masks: Array  # [game, action], or empty if it isn't wanted
    rewards: Array
    are_over: Array


def new_games(shoe: EnvShoe, number: int, log_length: int) -> Games:
    """Each has yet to be shuffled and started."""
    rows = np.zeros((number, COLUMNS), np.int64)
    rows[:, RAN_DRY] = rows[:, IS_FINISHED] = True
    cards, left = np.tile(shoe.cards, (number, 1)), np.tile(shoe.counts, (number, 1))
    return Games(rows, cards, left, np.zeros((number, log_length), np.uint8))


@compiled
def first_forbidden(allowed: Array, masks: Array, rows: Array, actions: Array) -> int:
    """The first game whose action isn't allowed, or -1. A finished game takes any action."""
    for game in range(len(rows)):
        is_an_action = np.uint64(actions[game]) < np.uint64(masks.shape[1])
        is_allowed = is_an_action & masks[allowed[rows[game, STATE]], actions[game] * is_an_action]
        if not is_allowed | rows[game, IS_FINISHED]:
            return game
    return -1


@compiled
def step(
    tables: EnvTables,
    shoe: EnvShoe,
    offers: Offers,
    games: Games,
    acts: Array,  # [game]: whether it takes a step. If not, it is just observed
    words: Array,  # [game]: the seed of this step's cards, which is used up
    actions: Array,  # [game]. A finished game starts afresh whatever its action
    results: Results,
) -> None:
    """Here and below, unsigned numbers spare Numba the checks for negative indices."""
    table = tables.table
    for game in range(np.uint32(len(games.rows))):
        if not acts[game]:
            continue
        row, action = games.rows[game], np.uint32(actions[game])
        state, is_new, is_same_hand = np.uint32(row[STATE]), row[IS_FINISHED] != 0, True
        if is_new:
            if stepping.is_past_cut_card(shoe.counted, row):
                shuffle(shoe, games, game)
            begin(row, table.idle if len(offers.bets) else table.start)
        elif state == table.idle:
            row[STATE], row[BET] = table.start, action
        elif state < table.idle:
            row[STATE], is_same_hand = table.rows[state, np.uint32(NEXT + action)], action != _SPLIT
        deal_on(tables, shoe, games, game, Stream(words, game), is_same_hand)
        row[IS_FINISHED] = (row[STATE] > table.idle) & (not is_new)
    _observe(tables, offers, games.rows, results)


@inlined
def shuffle(shoe: EnvShoe, games: Games, game: int) -> None:
    """Cards are picked at random as they are dealt. Starting in order, they owe nothing to earlier games."""
    stepping.start_shoe(shoe.counted, games.rows[game])
    if not shoe.replace:
        copy_into(shoe.cards, games.cards[game])
    if not shoe.is_fresh:
        copy_into(shoe.counts, games.left[game])


@inlined
def copy_into(source: Array, target: Array) -> None:
    for place in range(np.uint32(len(source))):
        target[place] = source[place]


@inlined
def begin(row: Array, state: Any) -> None:
    row[STATE] = state
    for column in range(STATE + 1, COLUMNS):
        row[column] = 0


@inlined
def deal_on(
    tables: EnvTables, shoe: EnvShoe, games: Games, game: int, stream: Stream, is_same_hand: bool
) -> None:
    """Until the agent has a choice, or the game is over.

    An ending shows the last hand that the agent acted on, so cards for other split hands don't count.
    """
    table, row, left = tables.table, games.rows[game], games.left[game]
    cards = shoe.cards if shoe.replace else games.cards[game]
    state, set_aside, face_down = np.uint32(row[STATE]), np.uint64(row[SET_ASIDE]), row[FACE_DOWN]
    player, dealer = np.uint32(row[PLAYER_HAND]), np.uint32(row[DEALER_HAND])
    while state < table.idle:
        if state >= table.first_draw:
            gone = row[GONE]
            if shoe.is_fresh:  # so there is nothing to count, and it can't run dry
                card, row[GONE] = draw(cards, gone, shoe.replace, stream), gone + 1
            else:
                card = stepping.draw_from_shoe(shoe.counted, cards, row, False, state, stream)
                left[card] -= 1
                if row[GONE] < gone:  # a new shoe has taken over, and the old one's cards don't count
                    face_down = 0
            if table.rows[state, DETAIL]:
                player = tables.player_after[player, card] if is_same_hand else player
            elif tables.dealer_after[dealer, card] == dealer:  # the player sees no change
                face_down = face_down << 8 | card + 1
            else:
                dealer = tables.dealer_after[dealer, card]
            state = past_card(table, games, game, state, card)
        elif state >= table.first_choice:
            player = tables.hand_at[np.uint32(state - table.first_choice)]
            break
        else:
            state, set_aside = past_pause(table, state, set_aside, stream)
            is_same_hand &= set_aside == 0
    row[STATE], row[SET_ASIDE], row[FACE_DOWN] = state, set_aside, face_down * (state < table.idle)
    row[PLAYER_HAND], row[DEALER_HAND] = player, dealer
    if row[RAN_DRY]:
        left[:] = 0
        for card in cards[: len(cards) - row[GONE]]:
            left[card] += 1


@inlined
def past_card(table: StepTable, games: Games, game: int, state: Any, card: Any) -> Any:
    """The state after it. It goes in any log, unless it can't open a hand and so is put back."""
    row, after = games.rows[game], table.rows[state, np.uint32(NEXT + card)]
    if games.logs.shape[1] and after != state:
        if row[LOGGED] < games.logs.shape[1]:
            games.logs[game, row[LOGGED]] = card + TO_PLAYER * table.rows[state, DETAIL]
        row[LOGGED] += 1
    return after


@inlined
def _observe(tables: EnvTables, offers: Offers, rows: Array, results: Results) -> None:
    packed = results.seen[0]  # which is unpacked last
    for game in range(np.uint32(len(rows))):
        row = rows[game]
        bet = offers.bets[np.uint32(row[BET])] if len(offers.bets) else 1.0
        payoff = tables.payoffs[np.uint32(max(0, row[STATE] - tables.table.idle - 1))]
        results.rewards[game] = bet * payoff * row[IS_FINISHED] + 0.0  # never -0
        results.are_over[game] = row[IS_FINISHED]
        player, dealer = np.uint32(row[PLAYER_HAND]), np.uint32(row[DEALER_HAND])
        packed[game] = tables.player_observed[player] + tables.dealer_observed[dealer]
        if len(results.masks):
            mask = tables.allowed[np.uint32(row[STATE])]
            for action in range(np.uint32(offers.masks.shape[1])):
                results.masks[game, action] = offers.masks[mask, action]
    for part in range(len(tables.first_bits) - 2, -1, -1):
        lowest, above = tables.first_bits[part], tables.first_bits[part + 1]
        observed = results.seen[part]
        for game in range(np.uint32(len(rows))):
            observed[game] = (packed[game] & (1 << above) - 1) >> lowest


@compiled
def observe_shoes(
    shoe: EnvShoe,
    rows: Array,
    unseen: Array,  # a copy of `Games.left`, which becomes the result
    counts: Array,  # [game]: the result, if the shoe has `levels`
) -> None:
    """The face-down cards have left the shoe, but are still unseen. There are at most two."""
    for game in range(np.uint32(len(rows))):
        place = rows[game, PLACE]
        for byte in rows[game, FACE_DOWN] & 255, rows[game, FACE_DOWN] >> 8:
            is_a_card = byte > 0
            card = np.uint32(byte - is_a_card)
            unseen[game, card] += is_a_card
            place -= shoe.counted.card_places[card] * is_a_card
        if len(shoe.levels):
            counts[game] = shoe.levels[np.uint32(min(place, len(shoe.levels) - 1))]
