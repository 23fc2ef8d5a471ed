"""A player who keeps a count: the strategy's move at each reading, and the index plays on top of it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import combinations

from sim.errors import InputError
from sim.game.machine import State
from sim.game.moves import HIT, SPLIT, STAND, STAND_OR_HIT, SURRENDER, Move, Moves
from sim.game.rules import Rules
from sim.policy.asking import Answer, ByCount, by_count
from sim.policy.counts import CardCount, Index, Play, Reading
from sim.policy.sights import COUNT_SIGHTS
from sim.policy.strategy import Cell, Matchup, cell_of

# A strategy's answers when only these moves are allowed.
AskAll = Callable[[State, Moves], ByCount]

_PRECEDENCE = SURRENDER, SPLIT, Move.DOUBLE, STAND, HIT


def from_fresh_shoe(matchup: Matchup) -> Matchup:
    """The matchup with a shuffle before each game, and so with no index plays and the count at its start."""
    rules, player, count = matchup.rules, matchup.player, matchup.card_count
    if count and player.decide and (names := COUNT_SIGHTS.keys() & player.looks_at):
        start = count.after(rules, [])._asdict()
        player = replace(
            player,
            decide=partial(player.decide, **{name: start[name] for name in names}),
            looks_at=tuple(name for name in player.looks_at if name not in names),
        )
    overridden = tuple(key for key in rules.overridden if key != "penetration")
    rules = replace(rules, penetration=0, overridden=overridden) if rules.penetration else rules
    return matchup._replace(rules=rules, player=player, card_count=None)


def indices_for(count: CardCount, cell: Cell, allowed: Moves) -> tuple[list[Index], list[Index]]:
    """Those for the hand as a pair and as a total whose moves are allowed, the first to apply first."""

    def of(play: Play) -> list[Index]:
        indices = count.plays.get(play) or count.plays.get(play._replace(upcard=None), ())
        return [index for move in _PRECEDENCE for index in indices if index.move is move and move in allowed]

    total = Play("soft" if cell.soft else "hard", cell.total, cell.upcard)
    return of(Play("pair", cell.pair, cell.upcard)), of(total)


def counter(
    count: CardCount | None, rules: Rules, readings: Sequence[Reading], ask: AskAll
) -> Callable[[State, Moves], ByCount]:
    """What the player answers in a state."""
    if not (count and count.plays):
        return ask
    indices_at, overruled = cache(partial(indices_for, count)), cache(partial(_overruled_all, readings))

    def answer(state: State, allowed: Moves) -> ByCount:
        of_pair, of_total = indices_at(cell_of(rules, state, allowed), allowed)
        if not (of_pair or of_total):
            return ask(state, allowed)
        # An index that doesn't hold bars its move, and then the strategy is asked what else it would do.
        barrable = [index.move for index in of_pair + of_total if index.move not in STAND_OR_HIT]
        subsets = [
            frozenset(each) for size in range(len(barrable) + 1) for each in combinations(barrable, size)
        ]
        usual = tuple(
            (barred, ask(state, tuple(each for each in allowed if each not in barred))) for barred in subsets
        )
        return overruled(tuple(of_pair), tuple(of_total), allowed, usual)

    return answer


def _overruled_all(
    readings: Sequence[Reading],
    of_pair: tuple[Index, ...],
    of_total: tuple[Index, ...],
    allowed: Moves,
    usual: tuple[tuple[frozenset[Move], ByCount], ...],
) -> ByCount:
    without, answers = dict(usual), []
    for number, (_, _, level) in enumerate(readings):
        barred = frozenset(index.move for index in of_pair + of_total if not index.holds(level))
        answer = without[frozenset()].at(number)
        if isinstance(answer, tuple) and any(answer[move] for move in barred - {*STAND_OR_HIT}):
            answer = without[barred - {*STAND_OR_HIT}].at(number)
        answers.append(_overruled(answer, allowed, barred, _due(of_pair, level), _due(of_total, level)))
    return by_count(answers)


def _due(indices: Sequence[Index], level: int) -> Move | None:
    return next((index.move for index in indices if index.holds(level)), None)


def _overruled(
    answer: Answer, allowed: Moves, barred: frozenset[Move], for_pair: Move | None, for_total: Move | None
) -> Answer:
    """The strategy's surrender comes before any index, and its split before an index for the total."""
    if isinstance(answer, InputError):
        return answer
    decision = [0.0] * len(Move)
    for move in (move for move in Move if answer[move]):
        due = for_pair if for_pair is not None or move is SPLIT else for_total
        other = HIT if move is STAND else STAND
        if move is not SURRENDER and due is not None:
            decision[due] += answer[move]
        else:
            decision[other if move in barred and other in allowed else move] += answer[move]
    return tuple(decision)
