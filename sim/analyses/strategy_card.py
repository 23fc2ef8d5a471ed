"""A card to take to the table: the chart of a player who counts, with the index plays in their cells.

The card is not made from the count's file. The player whom `sim count` deals is asked about every hand at
every level of the count, and each cell sums up the answers, so the two can't disagree.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sim.analyses.chart import code_of
from sim.errors import InputError
from sim.exact.basic import with_basic_solved
from sim.game import machine
from sim.game.hands import Hand
from sim.game.hole_card import start_with_hole_card_last
from sim.game.machine import State
from sim.game.moves import DOUBLE, IN_ORDER_OF_THOUGHT, PREFERENCES, SURRENDER, Move, Moves
from sim.game.sights import COUNT_SIGHTS
from sim.game.variants import offers_insurance
from sim.game.view import Cell, Column, cell_of, player_view
from sim.model.readings import readings_of
from sim.policy.asking import AnswersByCount, Asker
from sim.policy.counting import from_fresh_shoe, with_index_plays
from sim.policy.counts import CardCount, Index
from sim.policy.strategy import Kind, Matchup
from sim.policy.written_cells import WrittenCell
from sim.stats.results import Row, grouped, names_row

# What a cell says: make the first of these moves that is allowed, and whose index holds if it has one.
CellPlay = tuple[Index | Move, ...]

_MOST_STEPS = 10  # in a cell: an index for each move as a pair, and another as a total


class _Choice(NamedTuple):
    """The move that the player made with some hand, at one level of the count."""

    allowed: Moves
    level: int
    move: Move


@dataclass(frozen=True)
class StrategyCard:
    matchup: Matchup
    count: CardCount
    plays: dict[WrittenCell, dict[Column, CellPlay]]  # for each row, in order

    @property
    def columns(self) -> list[Column]:
        columns = {column for row in self.plays.values() for column in row}
        return sorted(columns, key=lambda each: each.place(self.matchup.rules))

    @property
    def insure_from(self) -> int | None:
        return self.count.insure_from if offers_insurance(self.matchup.rules) else None

    @property
    def start(self) -> float:
        """The running count after a shuffle."""
        return self.count.after(self.matchup.rules, []).running_count

    def heading(self, column: Column) -> str:
        return column.name(self.matchup.rules) or "move"

    def chart_rows(self) -> list[Row]:
        """Hands down and the dealer's cards across."""
        return [
            {"hand": row_name(row)}
            | {self.heading(each): spelled_play(plays.get(each, ())) for each in self.columns}
            for row, plays in self.plays.items()
        ]

    def count_row(self) -> Row:
        """All that the card says besides its cells."""
        count, rules = self.count, self.matchup.rules
        by_true_count = {"rounding": count.rounding, "decks": count.decks} if count.by == "true" else {}
        return names_row(self.matchup) | {
            "tags": {rules.card_name(card): float(tag) for card, tag in count.tags.items()},
            "start": self.start,
            "by": count.by,
            **by_true_count,
            "insure_from": self.insure_from,
        }

    def rows(self) -> list[Row]:
        """A row of JSON for each cell."""
        game, rules = self.count_row(), self.matchup.rules
        return [
            game
            | {"hand": row_name(row)}
            | row.cell._replace(column=column).fields(rules)
            | {"move": spelled_play(plays[column]), "plays": list(map(str, plays[column]))}
            for row, plays in self.plays.items()
            for column in self.columns
            if column in plays
        ]


def strategy_card(matchup: Matchup) -> StrategyCard:
    assert matchup.card_count
    counter = _CardCounter(matchup, matchup.card_count)
    plays = defaultdict[WrittenCell, dict[Column, CellPlay]](dict)
    hands = counter.hands()
    for alike in grouped(hands, lambda hand: (hand.cell.general, hand.cell.doubled)):
        for row, states in _rows_for(counter, {hand: hands[hand] for hand in alike}).items():
            plays[row._replace(cell=row.cell.row)][row.cell.column] = counter.play_with_fallback(states)
    return StrategyCard(matchup, matchup.card_count, {row: plays[row] for row in sorted(plays, key=_place)})


def row_name(row: WrittenCell) -> str:
    """As a chart's file has it: `hard 16`, `hard 16 with 3+ cards` or `10,6`."""
    cell = row.cell
    if row.cards:
        total = Cell(cell.total, cell.soft).hand
        return cell.hand.replace(total, ",".join(map(str, reversed(row.cards))))
    return cell.hand.replace(f"with {cell.size} card", f"with {cell.size}+ card")


def spelled_play(play: CellPlay) -> str:
    """A chart's usual code, such as `Dh`; or with an index, as `S4+/H` for standing from +4 up."""
    if play in PREFERENCES:
        return code_of(tuple(each for each in play if isinstance(each, Move)))
    return "/".join(
        code_of((each,))
        if isinstance(each, Move)
        else code_of((each.move,)) + (f"<{each.level}" if each.below else f"{each.level}+")
        for each in play
    )


class _CardCounter:
    """The player whom `sim count` deals: the strategy, with the count's index plays on top."""

    def __init__(self, matchup: Matchup, count: CardCount) -> None:
        self.rules, self.player, self.count = matchup.rules, matchup.player, count
        if self.player.kind is Kind.OPTIMAL:
            raise self.no_card("goes by every card in the hand")
        if other := (COUNT_SIGHTS.keys() & self.player.looks_at) - {f"{count.by}_count"}:
            raise self.no_card(f"looks at {other.pop()}, while {count.name} goes by the {count.by} count")
        if self.player.kind is Kind.BASIC:
            self.player = with_basic_solved(from_fresh_shoe(matchup)).player
        self.readings = readings_of(matchup).each
        self.asker = Asker(self.rules, "player", self.player, self.readings)
        self.ask = with_index_plays(self.asker.ask_player, count, self.rules, self.readings)
        self._plays: dict[frozenset[tuple[Moves, AnswersByCount]], CellPlay | None] = {}

    def no_card(self, cause: str) -> InputError:
        return InputError(
            f"A card can't show how {self.player.name} plays, since it {cause}; "
            "use basic, or a chart with one move in each cell."
        )

    def hands(self) -> dict[WrittenCell, list[State]]:
        """Each kind of hand that has a choice, with a state for each way in which it can arise."""
        hands = defaultdict[WrittenCell, list[State]](list)
        for state in self._decisions():
            view = player_view(self.rules, state)
            cell, hand = cell_of(self.rules, view), self._as_told_apart(view.hand)
            cards = hand.cards if hand.size == 2 and not (cell.pair or cell.soft or hand.pair) else ()
            hands[WrittenCell(cell._replace(size=0 if cell.pair else hand.size), cards=cards)].append(state)
        self.asker.check_purity()
        return hands

    def play(self, states: Sequence[State], also: Sequence[Moves] = ()) -> CellPlay | None:
        """A play that gives the player's move in all these states, and in the first with `also` allowed."""
        asked = [(state, machine.moves(self.rules, state, "player")) for state in states]
        asked += [(states[0], allowed) for allowed in also]
        answers = frozenset((allowed, self.ask(state, allowed)) for state, allowed in asked)
        if answers not in self._plays:
            self._plays[answers] = _play_making({each for pair in answers for each in self._choices(*pair)})
        return self._plays[answers]

    def play_with_fallback(self, states: Sequence[State]) -> CellPlay:
        """Charts name a second choice after a double or a surrender, even where that is always allowed."""
        play, fewer = self.play(states), [machine.moves(self.rules, states[0], "player")]
        assert play
        for option in SURRENDER, DOUBLE:
            if play[-1] is option and option in fewer[-1]:
                fewer.append(tuple(move for move in fewer[-1] if move is not option))
                play = self.play(states, fewer) or play
        return play

    def _choices(self, allowed: Moves, answers: AnswersByCount) -> Iterator[_Choice]:
        for number, reading in enumerate(self.readings):
            if isinstance(answer := answers.at(number), InputError):
                continue  # in a hand that is never played, or `_decisions` would have raised it
            if 1 not in answer:
                raise self.no_card("leaves moves to chance")
            yield _Choice(allowed, reading.level, Move(answer.index(1)))

    def _decisions(self) -> Iterator[State]:
        """The states with a choice: those that play comes to, then those that only other moves lead to."""
        rules, visited = self.rules, set[object]()
        played, unplayed = [start_with_hole_card_last(rules)], list[State]()
        while played or unplayed:
            is_played = bool(played)
            waiting = played if is_played else unplayed
            state = waiting.pop()
            key = self._as_told_apart(state.player), tuple(sorted(state.dealer.cards)), state.context.hands
            if key in visited:
                continue
            visited.add(key)
            turn = machine.turn(rules, state)
            if turn is machine.PLAYER_MOVE:
                allowed = machine.moves(rules, state, "player")
                answers = self.ask(state, allowed).answers
                faults = [each for each in answers if isinstance(each, InputError)]
                if faults and is_played:
                    raise faults[0]
                if not faults:
                    yield state
                for move in allowed:
                    is_made = any(each[move] for each in answers if isinstance(each, tuple))
                    (waiting if is_made else unplayed).append(
                        machine.after_move(rules, state, "player", move)
                    )
            elif turn is machine.PLAYER_CARD:
                waiting += [machine.after_card(rules, state, "player", card) for card in rules.deck.values]
            elif state.dealer.size < rules.cards_shown:
                waiting += [machine.after_card(rules, state, "dealer", card) for card in rules.deck.values]

    def _as_told_apart(self, hand: Hand) -> Hand:
        """The hand with only as much of its cards and their number as the rules or the player go by."""
        sights = (*self.player.looks_at, *self.count.looks_at)
        keeps_cards = "cards" in self.player.looks_at or ("cards" in sights and hand.size <= 2)
        most = hand.size if keeps_cards or "hits" in sights else max(3, self.rules.most_cards_that_matter)
        return hand._replace(
            size=min(hand.size, most),
            cards=tuple(sorted(hand.cards)) if keeps_cards else (),
            pair=hand.pair if hand.size == 2 else 0,
        )


def _rows_for(counter: _CardCounter, hands: dict[WrittenCell, list[State]]) -> dict[WrittenCell, list[State]]:
    """The hands of one total against one column, in as few rows as will say how each is played.

    The plainest hands come first, and take the total's row. Any that are played otherwise start a new one.
    """
    rows, met = dict[WrittenCell, list[State]](), set[Cell]()
    named = {each.cards for each in counter.count.plays if each.cards}
    for hand in sorted(hands, key=lambda each: (each.cell.detail, bool(each.cards), each.cards in named)):
        states, any_size = hands[hand], hand.cell._replace(size=0)
        if not counter.play(states):
            raise counter.no_card(
                f"has no move or index that fits in the cell for {hand.cell.general.name(counter.rules)}"
            )
        row = max((each for each in rows if _fits(each, hand)), key=_place, default=None)
        if row and counter.play(rows[row] + states):
            rows[row] += states
        elif not rows:
            rows[WrittenCell(hand.cell.general._replace(doubled=hand.cell.doubled))] = states
        elif any_size not in met:
            rows[WrittenCell(any_size)] = states
        elif hand.cards:
            rows[WrittenCell(any_size, cards=hand.cards)] = states
        else:
            rows[WrittenCell(hand.cell, or_more=True)] = states
        met.add(any_size)
    return rows


def _place(row: WrittenCell) -> tuple[object, ...]:
    """To sort by, so that of the rows that fit a hand, the last is the one to use."""
    return row.cell._replace(size=0).place(), row.cards, row.cell.size


def _fits(row: WrittenCell, hand: WrittenCell) -> bool:
    """Whether all that the row's name says is true of a hand with that total."""
    return (
        row.cards in ((), hand.cards)
        and row.cell.holding in ((), hand.cell.holding)
        and row.cell.size <= hand.cell.size
        and row.cell.natural <= hand.cell.natural
        and row.cell.after_split <= hand.cell.after_split
    )


def _play_making(choices: Collection[_Choice]) -> CellPlay | None:
    """The play that makes all these choices, if there is one. Each step takes out those that it explains."""
    play: list[Index | Move] = []
    while choices:
        step = next((each for move in IN_ORDER_OF_THOUGHT for each in _safe_steps(move, choices)), None)
        if step is None or len(play) == _MOST_STEPS:
            return None
        play.append(step)
        choices = [each for each in choices if not _applies(step, each)]
    return tuple(play)


def _safe_steps(move: Move, choices: Collection[_Choice]) -> Iterator[Index | Move]:
    """The ways to name the move next that explain some of the choices, and contradict none."""
    made = {each.level for each in choices if each.move is move}
    passed_over = {each.level for each in choices if each.move is not move and move in each.allowed}
    if made and not passed_over:
        yield move
    elif made:
        if higher := [level for level in made if level > max(passed_over)]:
            yield Index(move, min(higher))
        if min(made) < min(passed_over):
            yield Index(move, min(passed_over), below=True)


def _applies(step: Index | Move, choice: _Choice) -> bool:
    if isinstance(step, Move):
        return step in choice.allowed
    return step.move in choice.allowed and step.holds(choice.level)
