"""Asking a strategy for its moves, and refusing answers that can't be trusted."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import repeat
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from sim.errors import InputError, UnplayableError
from sim.game.hands import Hand
from sim.game.machine import Context, Seat, State, moves
from sim.game.moves import HIT, SPLIT, STAND_OR_HIT, Decision, Move, Moves, surely
from sim.game.rules import Rules
from sim.game.sights import COUNT_SIGHTS, OF_PLAYERS_HAND, OWN_SIGHTS, SIGHTS, is_offered
from sim.game.view import PlayerView, View, dealer_view, player_view, usual_fallback, view_of
from sim.policy.answers import AnswerError, read_decision
from sim.policy.counts import Reading
from sim.policy.purity import changed_its_move, draws_random_numbers, flips_coins
from sim.policy.strategy import Strategy, why_unplayable
from sim.policy.timeouts import TimeLimitError, time_limit
from sim.policy.tracebacks import error_and_line

if TYPE_CHECKING:
    import numpy as np

Flags: TypeAlias = "np.typing.NDArray[np.bool_]"
Situation = tuple[Moves, tuple[object, ...]]  # the moves that are allowed, and the value of each sight
Answer = Decision | InputError  # a failure is kept, not raised, since it matters only if the hand is dealt


class AnswersByCount(NamedTuple):
    """A player's answers to one hand, at every reading of a count. With no count there is just one."""

    answers: tuple[Answer, ...]  # each different from the others
    # If there are several: for each reading, the number of its answer as a character, which is quick to hash.
    chosen: str = ""

    def at(self, reading: int) -> Answer:
        return self.answers[ord(self.chosen[reading]) if self.chosen else 0]


# A player's answers in a state, as if only these moves were allowed.
AskPlayer = Callable[[State, Moves], AnswersByCount]


def by_count(answers: Sequence[Answer]) -> AnswersByCount:
    """From an answer for each reading."""
    numbers = {answer: chr(number) for number, answer in enumerate(dict.fromkeys(answers))}
    chosen = "".join(map(numbers.__getitem__, answers)) if len(numbers) > 1 else ""
    return AnswersByCount(tuple(numbers), chosen)


class Asker:
    """One strategy's answers in one game. It is asked once about each situation."""

    def __init__(
        self, rules: Rules, seat: Seat, strategy: Strategy, readings: Sequence[Reading] = ()
    ) -> None:
        if seat == "player" and (reason := why_unplayable(rules, strategy)):
            raise UnplayableError(reason)
        self.rules, self.seat, self.strategy = rules, seat, strategy
        self.names = [name for name in strategy.looks_at if is_offered(rules, name)]
        self.sights = [SIGHTS[seat].get(name) or OWN_SIGHTS[name] for name in self.names]
        self.answers: dict[Situation, Answer] = {}
        count_sights = [name for name in self.names if name in COUNT_SIGHTS]
        if count_sights and not readings:
            raise InputError(no_count(strategy.name, count_sights[0]))
        self.counts = [
            {name: getattr(each, name) for name in count_sights} for each in readings if count_sights
        ]
        self._by_situation: dict[Situation, AnswersByCount] = {}

    def ask(self, state: State) -> Answer:
        return self.answer_to(self.situation(view_of(self.rules, state, self.seat)))

    def situation(self, view: View) -> Situation:
        return view.moves, tuple([sight(self.rules, view) for sight in self.sights])

    def answer_to(self, situation: Situation) -> Answer:
        if situation not in self.answers:
            self.answers[situation] = self._answer(situation)
        return self.answers[situation]

    def ask_player(self, state: State, allowed: Moves) -> AnswersByCount:
        """An `AskPlayer`. An index play or a lack of money may leave fewer moves than the rules allow."""
        view = player_view(self.rules, state, allowed)
        found = self._at_every_reading(view)
        if all(type(answer) is tuple for answer in found.answers):
            return found
        by_the_rules = moves(self.rules, state, "player")
        if allowed == by_the_rules:
            return found
        # It may have failed only because it has no second choice.
        usual = self._at_every_reading(view._replace(moves=by_the_rules))
        readings = range(len(self.counts) or 1)
        return by_count([self._next_choice(view, found.at(each), usual.at(each)) for each in readings])

    def ask_dealer(self, players: Sequence[Hand]) -> Callable[[Hand, Flags], dict[Answer, Flags]]:
        """A function that asks about one hand of the dealer's against many final hands of the player's.

        It takes a flag for each of `players`, and sorts the flagged hands by the answer that each gets.
        """
        import numpy as np

        views = [dealer_view(self.rules, State(player, Hand(), Context(0))) for player in players]
        of_players = {
            at: np.fromiter((self.sights[at](self.rules, view) for view in views), object)
            for at, name in enumerate(self.names)
            if name in OF_PLAYERS_HAND
        }

        def ask(hand: Hand, among: Flags) -> dict[Answer, Flags]:
            view = dealer_view(self.rules, State(players[0], hand, Context(0)))
            allowed, own = situation = self.situation(view)
            if not of_players:
                return {self.answer_to(situation): among}
            columns = [
                of_players[at][among].tolist() if at in of_players else repeat(each)
                for at, each in enumerate(own)
            ]
            if self.strategy.built_in:  # it is pure, so its many answers needn't be kept
                assert self.strategy.decide
                said = list(map(self.strategy.decide, *columns))
                chances = np.full(len(among), np.nan)
                chances[among] = said
                return {read_decision(each, allowed): chances == each for each in sorted(set(said), key=str)}
            found: dict[Answer, Flags] = defaultdict(lambda: np.zeros_like(among))
            answers = self._answers_to(allowed, list(zip(*columns, strict=False)))
            for place, answer in zip(among.nonzero()[0].tolist(), answers, strict=True):
                found[answer][place] = True
            return found

        return ask

    def repeats(self, earlier: dict[Situation, Answer]) -> bool:
        """Whether the strategy gives just the answers that were given before."""
        self.answers = {situation: self._answer(situation) for situation in earlier}
        self.check_purity()
        return self.answers == earlier

    def check_purity(self) -> None:
        """Ask again in other orders. Answers are kept, which is right only if they never change."""
        situations = [situation for situation, answer in self.answers.items() if isinstance(answer, tuple)]
        if self.strategy.entry:
            flips = self.strategy.entry.flips_coins()
        elif self.strategy.runs_users_code and situations:
            flips = draws_random_numbers(self.strategy.decide, situations, self._ask_again)
        else:
            return
        if flips:
            raise flips_coins(self.strategy.name, self.seat)

    def ask_afresh(self, situation: Situation) -> Answer:
        """Call the strategy, with no time limit and whether or not it was asked before."""
        assert self.strategy.decide
        try:
            move = self.strategy.decide(**dict(zip(self.names, situation[1], strict=True)))
        except (Exception, SystemExit) as error:
            return self._failure(error, situation)
        return self._read(move, situation)

    def _answers_to(self, allowed: Moves, questions: list[tuple[object, ...]]) -> list[Answer]:
        """An entry's process is asked them all at once, which is several times quicker."""
        if not self.strategy.entry:
            return [self.answer_to((allowed, values)) for values in questions]
        situations = [(allowed, values) for values in questions]
        said = self.strategy.entry.answers_to(tuple(self.names), questions)
        answers = [
            self._failure(move, situation) if isinstance(move, Exception) else self._read(move, situation)
            for move, situation in zip(said, situations, strict=True)
        ]
        self.answers.update(zip(situations, answers, strict=True))
        return answers

    def _at_every_reading(self, view: View) -> AnswersByCount:
        situation = self.situation(view)
        if (found := self._by_situation.get(situation)) is None:
            answers = list(self._as_the_count_changes(situation)) or [self.answer_to(situation)]
            found = self._by_situation[situation] = by_count(answers)
        return found

    def _as_the_count_changes(self, situation: Situation) -> Iterator[Answer]:
        """There can be thousands of readings, so an answer is read only where it changes."""
        assert self.strategy.decide
        allowed, values = situation
        seen, last, answer = dict(zip(self.names, values, strict=True)), object(), None
        for counts in self.counts:
            seen |= counts
            try:
                with time_limit(self.strategy.seconds):
                    move = self.strategy.decide(**seen)
            except (Exception, SystemExit, TimeLimitError):
                move = object()  # `answer_to` asks again below, and reports the failure
            if answer is None or move is not last:
                last, answer = move, self.answer_to((allowed, tuple(seen.values())))
            yield answer

    def _next_choice(self, view: PlayerView, answer: Answer, usual: Answer) -> Answer:
        """With fewer moves than usual. A function that names no second choice falls back as a chart does."""
        if isinstance(answer, tuple) or isinstance(usual, InputError):
            return answer if isinstance(answer, tuple) else usual
        if usual[SPLIT] and SPLIT not in view.moves:
            return InputError(
                f"The strategy {self.strategy.name} can only split{self._where(self.situation(view))}, "
                'which an index play or a lack of money can forbid; add a fallback, as in ("split", "hit").'
            )
        decision = [0.0] * len(Move)
        for move in Move:
            decision[move if move in view.moves else usual_fallback(self.rules, view, move)] += usual[move]
        return tuple(decision)

    def _ask_again(self, situation: Situation) -> None:
        if self._answer(situation) != self.answers[situation]:
            raise changed_its_move(self.strategy.name, self._where(situation))

    def _answer(self, situation: Situation) -> Answer:
        try:
            with time_limit(self.strategy.seconds):
                return self.ask_afresh(situation)
        except TimeLimitError:
            raise InputError(
                f"The strategy {self.strategy.name} gave no answer in {self.strategy.seconds} seconds"
                f"{self._where(situation)}; look for an endless loop."
            ) from None

    def _failure(self, error: BaseException, situation: Situation) -> InputError:
        if isinstance(error, InputError):
            return error
        cause = error_and_line(error)
        return InputError(
            f"The strategy {self.strategy.name} raised {cause}{self._where(situation)}; fix it."
        )

    def _read(self, move: object, situation: Situation) -> Answer:
        if type(move) is bool and situation[0] == STAND_OR_HIT:  # the usual answer, so it is read at once
            return surely(STAND_OR_HIT[move])
        try:
            return read_decision(move, situation[0])
        except AnswerError as mend:
            return InputError(
                f"The strategy {self.strategy.name} returned {move!r:.60}{self._where(situation)}; {mend}."
            )

    def _where(self, situation: Situation) -> str:
        """Such as ` on the hand total=16, upcard=10`, to end a sentence."""
        seen = ", ".join(
            f"{name}={sorted(value) if isinstance(value, frozenset) else value}"
            for name, value in zip(self.names, situation[1], strict=True)
            if name not in OWN_SIGHTS
        )
        return f" on the hand {seen}" if seen else ""


def never_stands(rules: Rules, dealer: Strategy) -> bool:
    """Whether a built-in dealer draws to every total that isn't bust."""
    if not (dealer.built_in and dealer.looks_at and {*dealer.looks_at} <= {"total", "soft"}):
        return False
    on_target = State(Hand(), Hand(rules.target, size=rules.opening_cards + 1), Context(0))
    return Asker(replace(rules, dealer_wins_on_target=False), "dealer", dealer).ask(on_target) == surely(HIT)


def no_count(strategy: str, sight: str) -> str:
    return (
        f"{strategy} looks at {sight}, but no count is in use; "
        "deal it through a shoe with sim count, or with sim run --count hi-lo --set penetration=75%."
    )
