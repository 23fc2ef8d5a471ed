"""What a seat can do with a hand."""

from enum import IntEnum
from functools import cache


class Move(IntEnum):
    """Numbered as Gymnasium numbers its actions. Of moves that are worth the same, the lowest is made."""

    STAND = 0
    HIT = 1
    DOUBLE = 2
    SPLIT = 3
    SURRENDER = 4

    def __str__(self) -> str:
        return self.name.lower()


Moves = tuple[Move, ...]
Decision = tuple[float, ...]  # a chance for each move, indexed by `Move`

STAND, HIT, DOUBLE, SPLIT, SURRENDER = MOVES = tuple(Move)  # quicker to go through than the enum
STAND_OR_HIT: Moves = STAND, HIT
OPTIONS: Moves = DOUBLE, SPLIT, SURRENDER  # which only some rules allow
# A player thinks of surrendering first, and of hitting last.
IN_ORDER_OF_THOUGHT: Moves = SURRENDER, SPLIT, DOUBLE, STAND, HIT

_WITHOUT_SURRENDER: list[Moves] = [(STAND,), (HIT,), (DOUBLE, STAND), (DOUBLE, HIT), (SPLIT,)]
# All that a chart's cell can say, simplest first. `(DOUBLE, HIT)` is "double if allowed, or else hit".
PREFERENCES: list[Moves] = [*_WITHOUT_SURRENDER, *((SURRENDER, *moves) for moves in _WITHOUT_SURRENDER)]


def first_allowed(preferences: Moves, allowed: Moves) -> Move:
    """The first allowed move of those preferred. Failing that stand, or hit where the rules force it."""
    return next((move for move in (*preferences, STAND) if move in allowed), HIT)


@cache
def names_of(moves: Moves) -> frozenset[str]:
    return frozenset(map(str, moves))


@cache
def surely(move: Move) -> Decision:
    """The decision that always makes this move."""
    return tuple(float(each is move) for each in Move)
