"""A player who keeps a count: the strategy's move at each reading, and the index plays on top of it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import combinations

from sim.errors import InputError
from sim.game.machine import State
from sim.game.moves import HIT, IN_ORDER_OF_THOUGHT, OPTIONS, SPLIT, STAND, SURRENDER, Move, Moves
from sim.game.rules import Rules
from sim.game.sights import COUNT_SIGHTS
from sim.game.view import Cell, PlayerView, cell_of, player_view
from sim.policy.asking import Answer, AnswersByCount, AskPlayer, by_count
from sim.policy.counts import CardCount, Index, Indices, Reading
from sim.policy.strategy import Matchup
from sim.policy.written_cells import WrittenCell, narrowest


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


def indices_for(count: CardCount, rules: Rules, view: PlayerView) -> tuple[Indices, Indices]:
    """The indices for this hand as a pair, and as a total: those with allowed moves, by priority."""

    def of(cell: Cell) -> Indices:
        plays = {each: indices for each, indices in count.plays.items() if each.cell.doubled == cell.doubled}
        indices = narrowest(plays, WrittenCell(cell, cards=tuple(sorted(view.hand.cards)))) or ()
        moves = [move for move in IN_ORDER_OF_THOUGHT if move in view.moves]
        return tuple(index for move in moves for index in indices if index.move is move)

    cell = cell_of(rules, view)._replace(size=view.hand.size)
    return of(cell) if cell.pair else (), of(cell._replace(pair=0))


def with_index_plays(
    ask: AskPlayer, count: CardCount | None, rules: Rules, readings: Sequence[Reading]
) -> AskPlayer:
    """The player who answers as `ask` does, except where one of the count's indices says otherwise."""
    if not (count and count.plays):
        return ask
    indices_at = cache(partial(indices_for, count, rules))
    at_each_reading = cache(partial(_at_each, readings))

    def answer(state: State, allowed: Moves) -> AnswersByCount:
        of_pair, of_total = indices_at(player_view(rules, state, allowed))
        if not (of_pair or of_total):
            return ask(state, allowed)
        # `double from +3` forbids doubling below +3, so the strategy is asked what else it would do.
        options = {index.move for index in of_pair + of_total if index.move in OPTIONS}
        without = tuple(
            (frozenset(barred), ask(state, tuple(each for each in allowed if each not in barred)))
            for size in range(len(options) + 1)
            for barred in combinations(options, size)
        )
        return at_each_reading(of_pair, of_total, allowed, without)

    return answer


def _at_each(
    readings: Sequence[Reading],
    of_pair: Indices,
    of_total: Indices,
    allowed: Moves,
    strategy_without: tuple[tuple[frozenset[Move], AnswersByCount], ...],
) -> AnswersByCount:
    """The move at each reading. `strategy_without` has the strategy's answers with some moves forbidden."""
    without, answers = dict(strategy_without), []
    for number, (_, _, level) in enumerate(readings):
        barred = frozenset(index.move for index in of_pair + of_total if not index.holds(level))
        answer, barred_options = without[frozenset()].at(number), barred.intersection(OPTIONS)
        if isinstance(answer, tuple) and any(answer[move] for move in barred_options):
            answer = without[barred_options].at(number)
        answers.append(_overruled(answer, allowed, barred, _due(of_pair, level), _due(of_total, level)))
    return by_count(answers)


def _due(indices: Sequence[Index], level: int) -> Move | None:
    """The move that an index calls for at this level, if any does."""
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
