"""Asking a strategy for its moves, and refusing answers that can't be trusted."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import repeat
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from sim.errors import InputError, UnplayableError
from sim.game.hands import Hand
from sim.game.machine import Context, Seat, State, moves
from sim.game.moves import HIT, Decision, Moves, names_of, surely
from sim.game.rules import Rules
from sim.policy.answers import AnswerError, read_decision
from sim.policy.blame import blame
from sim.policy.counts import Reading
from sim.policy.patience import OverrunError, time_limit
from sim.policy.purity import draws_random_numbers
from sim.policy.sights import COUNT_SIGHTS, SIGHTS
from sim.policy.strategy import Kind, Strategy

if TYPE_CHECKING:
    import numpy as np

Flags: TypeAlias = "np.typing.NDArray[np.bool_]"
Situation = tuple[Moves, tuple[object, ...]]  # the moves that are allowed, and what the strategy sees
Answer = Decision | InputError


class ByCount(NamedTuple):
    """A player's answers at every reading of a count."""

    answers: tuple[Answer, ...]  # each different from the others
    # If there are several, the number of each reading's as a character, which is quick to hash.
    chosen: str = ""

    def at(self, reading: int) -> Answer:
        return self.answers[ord(self.chosen[reading]) if self.chosen else 0]


def by_count(answers: Sequence[Answer]) -> ByCount:
    numbers = {answer: chr(number) for number, answer in enumerate(dict.fromkeys(answers))}
    return ByCount(tuple(numbers), "".join(map(numbers.__getitem__, answers)) if len(numbers) > 1 else "")


class Asker:
    """One strategy's answers in one game: a decision for each situation."""

    def __init__(
        self, rules: Rules, seat: Seat, strategy: Strategy, readings: Sequence[Reading] = ()
    ) -> None:
        if strategy.needs_upcard and not rules.has_upcard:
            raise UnplayableError(hidden_upcard(rules, strategy))
        self.rules, self.seat, self.strategy = rules, seat, strategy
        self.names = [name for name in strategy.looks_at if name != "upcard" or rules.has_upcard]
        self.sights = [SIGHTS[seat][name] for name in self.names]
        self.answers: dict[Situation, Answer] = {}
        counted = [name for name in self.names if name in COUNT_SIGHTS]
        if counted and not readings:
            raise InputError(no_count(strategy.name, counted[0]))
        self.counts = [{name: getattr(each, name) for name in counted} for each in readings if counted]
        self._by_reading: dict[Situation, ByCount] = {}

    def ask(self, state: State) -> Answer:
        """A failure is returned, not raised, since it matters only if the hand can be dealt."""
        return self.answer_to(self.situation(state))

    def situation(self, state: State) -> Situation:
        return moves(self.rules, state, self.seat), tuple([sight(self.rules, state) for sight in self.sights])

    def facing(self, players: Sequence[Hand]) -> Callable[[Hand, Flags], dict[Answer, Flags]]:
        """For a dealer: a function that parts some of these hands by what it answers with one of its own."""
        import numpy as np

        watched = [at for at, name in enumerate(self.names) if name.startswith("player_")]
        states = [State(player, Hand(), Context(0)) for player in players]
        seen = {
            at: np.fromiter((self.sights[at](self.rules, each) for each in states), object) for at in watched
        }

        def ask(hand: Hand, among: Flags) -> dict[Answer, Flags]:
            allowed, own = situation = self.situation(State(players[0], hand, Context(0)))
            if not watched:
                return {self.answer_to(situation): among}
            columns = [
                seen[at][among].tolist() if at in seen else repeat(each) for at, each in enumerate(own)
            ]
            if self.strategy.built_in:  # it is pure, so its many answers needn't be kept
                assert self.strategy.decide
                said = list(map(self.strategy.decide, *columns))
                chances = np.full(len(among), np.nan)
                chances[among] = said
                return {read_decision(each, allowed): chances == each for each in sorted(set(said), key=str)}
            found: dict[Answer, Flags] = defaultdict(lambda: np.zeros_like(among))
            for place, values in zip(among.nonzero()[0].tolist(), zip(*columns, strict=False), strict=True):
                found[self.answer_to((allowed, values))][place] = True
            return found

        return ask

    def ask_all(self, state: State, allowed: Moves) -> ByCount:
        """At every reading of the count, as if only these moves were allowed."""
        seen = {name: sight(self.rules, state) for name, sight in zip(self.names, self.sights, strict=True)}
        if "moves" in seen:
            seen["moves"] = names_of(allowed)
        situation = allowed, tuple(seen.values())
        if not self.counts:
            return ByCount((self.answer_to(situation),))
        if situation not in self._by_reading:
            self._by_reading[situation] = by_count(list(self._at_each_reading(allowed, seen)))
        return self._by_reading[situation]

    def _at_each_reading(self, allowed: Moves, seen: dict[str, object]) -> Iterator[Answer]:
        """There can be thousands of readings, so an answer is read only where it changes."""
        assert self.strategy.decide
        last, answer = object(), None
        for counts in self.counts:
            seen |= counts
            try:
                with time_limit(self.strategy.seconds):
                    move = self.strategy.decide(**seen)
            except (Exception, SystemExit, OverrunError):
                move = object()  # it is asked again below, and blamed
            if answer is None or move is not last:
                last, answer = move, self.answer_to((allowed, tuple(seen.values())))
            yield answer

    def answer_to(self, situation: Situation) -> Answer:
        if situation not in self.answers:
            self.answers[situation] = self._answer(situation)
        return self.answers[situation]

    def repeats(self, earlier: dict[Situation, Answer]) -> bool:
        """Whether the strategy gives just the answers that were given before."""
        self.answers = {situation: self._answer(situation) for situation in earlier}
        self.check_purity()
        return self.answers == earlier

    def check_purity(self) -> None:
        """Ask again in other orders: a random or stateful strategy would be frozen into an arbitrary one."""
        situations = [situation for situation, answer in self.answers.items() if isinstance(answer, tuple)]
        if self.strategy.built_in or self.strategy.is_vetted or not situations:
            return
        assert self.strategy.decide
        if draws_random_numbers(self.strategy.decide, situations, self._ask_again):
            raise self._impure("draws random numbers")

    def _ask_again(self, situation: Situation) -> None:
        if self._answer(situation) != self.answers[situation]:
            raise self._impure(f"is random or keeps state, as it changed its move{self._on(situation)}")

    def _answer(self, situation: Situation) -> Answer:
        assert self.strategy.decide
        allowed, seen = situation
        try:
            with time_limit(self.strategy.seconds):
                move = self.strategy.decide(**dict(zip(self.names, seen, strict=True)))
        except OverrunError:
            raise InputError(
                f"The strategy {self.strategy.name} gave no answer in {self.strategy.seconds} seconds"
                f"{self._on(situation)}; look for an endless loop."
            ) from None
        except InputError as error:
            return error
        except (Exception, SystemExit) as error:
            return InputError(
                f"The strategy {self.strategy.name} raised {blame(error)}{self._on(situation)}; fix it."
            )
        try:
            return read_decision(move, allowed)
        except AnswerError as mend:
            return InputError(
                f"The strategy {self.strategy.name} returned {move!r:.60}{self._on(situation)}; {mend}."
            )

    def _on(self, situation: Situation) -> str:
        _, values = situation
        shown = [sorted(value) if isinstance(value, frozenset) else value for value in values]
        seen = ", ".join(f"{name}={value}" for name, value in zip(self.names, shown, strict=True))
        return f" on the hand {seen}" if seen else ""

    def _impure(self, fault: str) -> InputError:
        return InputError(
            f"The strategy {self.strategy.name} {fault}; "
            "make it a pure function that returns the chance of hitting, such as 0.5."
        )


def never_stands(rules: Rules, dealer: Strategy) -> bool:
    """Whether a built-in dealer draws to every total that isn't bust."""
    if not (
        dealer.built_in and dealer.decide and {*dealer.looks_at} <= {"total", "soft"} and dealer.looks_at
    ):
        return False
    hand = Hand(rules.target, size=rules.opening_cards + 1)
    answer = Asker(replace(rules, dealer_wins_on_target=False), "dealer", dealer).ask(
        State(Hand(), hand, Context(0))
    )
    return answer == surely(HIT)


def no_count(strategy: str, sight: str) -> str:
    return (
        f"{strategy} looks at {sight}, but no count is in use; "
        "deal it through a shoe with sim count, or with sim run --count hi-lo --set penetration=75%."
    )


def hidden_upcard(rules: Rules, strategy: Strategy) -> str:
    mend = (
        "choose rules that show it"
        if strategy.kind is Kind.CHART
        else "choose rules that show it, or give it a default"
    )
    return f"{strategy.name} needs the upcard, which {rules.label} hides; {mend}."
