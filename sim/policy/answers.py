"""What a strategy may return, read as a decision."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum
from fractions import Fraction
from typing import Any

from sim.game.moves import Decision, Move, Moves, surely
from sim.policy.vocabulary import move_named
from sim.prose import listed

_NO_OTHER_MOVE = (0.0,) * (len(Move) - 2)


class AnswerError(Exception):
    """An answer can't be read as a decision. The message tells the user what to change."""


def read_decision(answer: Any, allowed: Moves) -> Decision:
    """From the chance of hitting, a move, moves in order of preference, or a chance for each of those."""
    if type(answer) is tuple and answer and type(answer[0]) is Move and answer[0] in allowed:
        return surely(answer[0])  # as charts answer
    if (hit := as_chance(answer)) is not None:
        if Move.STAND in allowed and Move.HIT in allowed:  # the usual answer, so it is read at once
            return (1 - hit, hit, *_NO_OTHER_MOVE)
        answer = {Move.STAND: 1 - hit, Move.HIT: hit}
    if not isinstance(answer, Mapping):
        return surely(_first_allowed(answer, allowed))
    decision = [0.0] * len(Move)
    for preferences, given in answer.items():
        if (chance := as_chance(given)) is None:
            raise AnswerError("give each move a chance from 0 to 1")
        if as_chance(preferences) is not None:  # people number their moves in any order
            raise AnswerError('key the chances by the names of moves, such as "hit"')
        decision[_first_allowed(preferences, allowed if chance else tuple(Move))] += chance
    total = math.fsum(decision)
    if not math.isclose(total, 1, abs_tol=1e-6):  # as near as single precision comes
        raise AnswerError(f"make the chances add up to 1, not {total:.8g}")
    return tuple(chance / total for chance in decision)


def as_plain_data(answer: Any) -> object:
    """An answer that reads the same, made only of Python's own types and sim's."""
    if isinstance(answer, Move) or type(answer) in (bool, str):
        return answer
    if isinstance(answer, Enum):
        return answer.name
    if isinstance(answer, str):
        return str(answer)
    if isinstance(answer, Mapping):
        return {as_plain_data(moves): as_plain_data(chance) for moves, chance in answer.items()}
    if isinstance(answer, tuple | list | set | frozenset):
        return (tuple if isinstance(answer, tuple | list) else frozenset)(map(as_plain_data, answer))
    chance = as_chance(answer)
    return _Unreadable(repr(answer)) if chance is None else chance


@dataclass(frozen=True)
class _Unreadable:
    shown: str = field(compare=False)  # which may hold an address

    def __repr__(self) -> str:
        return self.shown


def as_chance(answer: Any) -> float | None:
    """None unless it is True, False or a number from 0 to 1."""
    if getattr(answer, "shape", None) == () and hasattr(answer, "item"):  # a scalar from NumPy or the like
        answer = answer.item()
    is_number = isinstance(answer, int | float | Fraction) and not isinstance(answer, Enum)
    return float(answer) if is_number and 0 <= answer <= 1 else None


def _first_allowed(preferences: Any, allowed: Moves) -> Move:
    several = isinstance(preferences, tuple | list) and len(preferences) > 0
    wanted = [_move(each) for each in (preferences if several else [preferences])]
    for move in wanted:
        if move in allowed:
            return move
        if move is Move.STAND:  # where the rules make the player draw
            return Move.HIT
    fallback = Move.HIT if Move.HIT in allowed else Move.STAND
    raise AnswerError(
        f"the rules allow only {listed(allowed, 'or')} there, "
        f'so add a fallback, as in ("{wanted[0]}", "{fallback}")'
    )


def _move(answer: Any) -> Move:
    """An enum's member goes by its name, since people number their moves in any order."""
    if isinstance(answer, Move):
        return answer
    name = answer.name if isinstance(answer, Enum) else answer
    if isinstance(name, str) and (move := move_named(name)) is not None:
        return move
    if isinstance(answer, set | frozenset):
        raise AnswerError("put the moves in order of preference, in a tuple")
    if isinstance(answer, Enum):
        raise AnswerError(f"name its members {listed((move.name for move in Move), 'or')}")
    raise AnswerError('return True to hit, False to stand, a chance from 0 to 1, or a move such as "double"')
