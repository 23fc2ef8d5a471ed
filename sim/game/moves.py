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


@cache
def names_of(moves: Moves) -> frozenset[str]:
    return frozenset(map(str, moves))


@cache
def surely(move: Move) -> Decision:
    return tuple(float(each is move) for each in Move)
