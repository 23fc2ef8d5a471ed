"""A table as every kernel reads it. Its states are sorted by kind, so that a comparison tells the kind."""

from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.dealing.netting import netting_of
from sim.game.machine import Ending
from sim.model import labels
from sim.model.table import NOWHERE, Table

Array = NDArray[Any]

DETAIL, NEXT = range(2)  # the columns of `StepTable.rows`. From NEXT on they are the table's own


class StepTable(NamedTuple):
    """The kinds of state, in their order:

    | from            | what happens there                        | DETAIL                              |
    |-----------------|-------------------------------------------|-------------------------------------|
    | 0               | the count decides between two moves       | where its part of `heads_at` starts |
    | `first_aside`   | a finished split hand is set aside        | the hand's class                    |
    | `first_netting` | the hands that were set aside are settled | its row of `shares` and `netted`    |
    | `first_coin`    | a strategy leaves its move to chance      |                                     |
    | `first_payment` | a move needs more money                   |                                     |
    | `first_move`    | a move has been made, and can be recorded | the move                            |
    | `first_choice`  | the player's move is left to an agent     |                                     |
    | `first_draw`    | a card is dealt                           | 1 if it is recorded as the player's |
    | `idle`          | nothing: this one state holds no game     |                                     |
    | `idle` + 1      | the game is over: a state for each ending |                                     |

    The states below `first_draw` are called pauses, since they take no card.
    """

    rows: Array  # [state, column], for those below `idle`
    start: int
    first_aside: int
    first_netting: int
    first_coin: int
    first_payment: int
    first_move: int
    first_choice: int
    first_draw: int
    idle: int
    heads_at: Array  # 1 or 0 for each reading of the count
    heads_below: Array  # [coin]: a random word below this is heads
    costs: Array  # [payment]: in opening bets
    shares: Array  # as in `Netting`
    plus: Array  # likewise
    netted: Array  # [netting, net]: the ending's state


class Ordered(NamedTuple):
    table: StepTable
    origins: Array  # [state]: its number in the table that it came from
    endings: list[Ending]  # of the states past `idle`, lowest payoff first


def in_order(table: Table, most_hands: int, reach: Array | None = None) -> Ordered:
    """With each state's chance of being reached, the likeliest come first, and so share the cache."""
    netting = netting_of(table, most_hands)
    states = np.arange(len(table)) if reach is None else np.argsort(-reach, kind="stable")

    def of_kind(kind: int) -> Array:
        return np.compress(table.kinds[states] == kind, states)

    by_count, asides, coins = of_kind(labels.BY_COUNT), of_kind(labels.SETTING_ASIDE), of_kind(labels.COIN)
    payments, nettings = of_kind(labels.PAYING), np.array(list(table.shares), np.intp)
    moves, choices, draws = of_kind(labels.MOVED), of_kind(labels.PLAYER_CHOICE), of_kind(labels.DRAW)
    groups = by_count, asides, nettings, coins, payments, moves, choices, draws
    origins = np.concatenate(groups)
    idle = len(origins)

    ends = np.setdiff1d(of_kind(labels.END), nettings)
    unsplit = table.endings(ends)
    endings = sorted(dict.fromkeys(filter(None, unsplit + netting.endings)), key=lambda each: each.payoff)
    state_of: dict[Ending | None, int] = {ending: idle + 1 + at for at, ending in enumerate(endings)}
    # What no game can reach leads to `idle`: a move that isn't allowed, or an end that is impossible.
    number = np.full(len(table), idle, np.uint32)
    number[origins], number[ends] = np.arange(idle), [state_of.get(ending, idle) for ending in unsplit]
    number = number[table.past_returns()]
    successors = np.where(table.next[origins] == NOWHERE, idle, number[table.next[origins]])

    decided = [table.label(state, labels.ByCount).heads_at for state in by_count]
    starts = {heads_at: at * len(heads_at) for at, heads_at in enumerate(dict.fromkeys(decided))}
    details = np.zeros(len(table), np.uint32)
    details[by_count] = [starts[heads_at] for heads_at in decided]
    details[asides] = [netting.classes[table.label(state, labels.SettingAside).hand] for state in asides]
    details[nettings] = np.arange(len(nettings))
    details[moves] = [table.label(state, labels.Moved).move for state in moves]
    details[draws] = table.by_state(labels.Draw, bool, lambda draw: draw.to_player)[draws]

    first_aside, first_netting, first_coin, first_payment, first_move, first_choice, first_draw, _ = (
        accumulate(map(len, groups))
    )
    step_table = StepTable(
        np.column_stack([details[origins], successors]).astype(np.uint32),
        int(number[-1]),
        first_aside,
        first_netting,
        first_coin,
        first_payment,
        first_move,
        first_choice,
        first_draw,
        idle,
        np.frombuffer(b"".join(starts), np.uint8).copy(),
        np.minimum(table.chances[coins] * 2**64, np.nextafter(2.0**64, 0)).astype(np.uint64),
        np.array([table.label(state, labels.Paying).cost for state in payments], float),
        netting.shares,
        netting.plus,
        np.array([state_of[ending] for ending in netting.endings], np.uint32).reshape(-1, len(netting.plus)),
    )
    return Ordered(step_table, origins, endings)
