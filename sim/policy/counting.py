"""A player who keeps a count: the strategy's move at each reading, and the index plays on top of it."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from functools import partial

from sim.errors import InputError
from sim.game.machine import State, moves
from sim.game.moves import HIT, SPLIT, STAND, STAND_OR_HIT, SURRENDER, Move, Moves
from sim.game.rules import Rules
from sim.policy.asking import Answer
from sim.policy.counts import CardCount, Index, Play, Reading
from sim.policy.sights import COUNT_SIGHTS
from sim.policy.strategy import Matchup, cell_of

# A strategy's answers when only these moves are allowed: one for each reading, or one for them all.
AskAll = Callable[[State, Moves], Sequence[Answer]]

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


def indices_for(count: CardCount, rules: Rules, state: State) -> tuple[list[Index], list[Index]]:
    """Those for the hand as a pair and as a total whose moves are allowed, the first to apply first."""
    cell, allowed = cell_of(rules, state), moves(rules, state, "player")

    def of(play: Play) -> list[Index]:
        indices = count.plays.get(play) or count.plays.get(play._replace(upcard=None), ())
        return [index for move in _PRECEDENCE for index in indices if index.move is move and move in allowed]

    total = Play("soft" if cell.soft else "hard", cell.total, cell.upcard)
    return of(Play("pair", cell.pair, cell.upcard)), of(total)


def counter(
    count: CardCount | None, rules: Rules, readings: Sequence[Reading], ask: AskAll
) -> Callable[[State], Sequence[Answer]]:
    """What the player answers in a state: for each reading, or once for them all."""
    if count and count.plays:
        return partial(_with_indices, count, rules, readings, ask)
    return lambda state: ask(state, moves(rules, state, "player"))


def _with_indices(
    count: CardCount, rules: Rules, readings: Sequence[Reading], ask: AskAll, state: State
) -> Sequence[Answer]:
    allowed = moves(rules, state, "player")
    of_pair, of_total = indices_for(count, rules, state)
    usual = ask(state, allowed)
    if not (of_pair or of_total):
        return usual
    made: dict[Hashable, Answer] = {}

    def overruled(number: int, level: int) -> Answer:
        barred = frozenset(index.move for index in of_pair + of_total if not index.holds(level))
        answer = usual[number % len(usual)]
        if isinstance(answer, tuple) and any(answer[move] for move in barred - {*STAND_OR_HIT}):
            others = ask(state, tuple(move for move in allowed if move in STAND_OR_HIT or move not in barred))
            answer = others[number % len(others)]
        if (key := (answer, barred)) not in made:
            made[key] = _overruled(answer, allowed, barred, _due(of_pair, level), _due(of_total, level))
        return made[key]

    return [overruled(number, reading.level) for number, reading in enumerate(readings)]


def _due(indices: list[Index], level: int) -> Move | None:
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
