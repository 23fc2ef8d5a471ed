"""Whether the results and totals that a program announces are true."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import accumulate

from sim.auditing.assignments import Assignment
from sim.auditing.breaches import Breach, BreachError
from sim.auditing.phrases import Says, Statement
from sim.auditing.reading import RESULTS, hands, having, hits_in
from sim.game import machine
from sim.game.hands import Hand, is_bust
from sim.game.machine import Seat, State
from sim.game.rules import Rules
from sim.prose import listed

_OTHER: dict[Seat | None, Seat] = {"player": "dealer", "dealer": "player"}
_IN_WORDS = {"player": "the player wins", "dealer": "the dealer wins", "tie": "it is a tie"}


def winners(statements: Sequence[Statement]) -> list[str]:
    """The winner in each result that is announced: "player", "dealer" or "tie"."""
    return [_winner(each) for each in _results(statements)]


def check_result(
    assignment: Assignment, statements: Sequence[Statement], end: State, left_out: list[str]
) -> str | None:
    """Raises BreachError unless the program announced the right result, and no other.

    If the totals were equal, it returns how the program settled that: "push" or "dealer".
    """
    rules, results, busts = assignment.rules, _results(statements), having(statements, Says.BUST)
    # "Player lost! Dealer wins!" is one result, put in two ways.
    if len(set(winners(statements))) > 1 or len({(each.says, each.seat) for each in results}) < len(results):
        said = listed(f'"{text.strip()}"' for text in _lines_of(results)[:3])
        raise BreachError("two_results", f"The program announced more than one result for one game: {said}")

    by_reading = {ties: _true_winner(_with_ties(rules, ties), end) for ties in assignment.tie_readings}
    right, announced = by_reading[assignment.tie_readings[0]], winners(statements)[:1]
    facts = _facts(rules, end)
    if announced and announced[0] not in by_reading.values():
        raise BreachError(
            "wrong_result",
            f"{facts}, so {_IN_WORDS[right]}, but the program said that {_IN_WORDS[announced[0]]}.",
        )
    _check_reasons(rules, statements, end)
    if not announced and not busts:
        raise BreachError(
            "no_result", f"{facts}, so {_IN_WORDS[right]}, but the program announced no result."
        )

    if not announced:
        left_out.append("After a bust, the winner is not named.")
    if not busts and (is_bust(rules, end.player) or is_bust(rules, end.dealer)):
        left_out.append("A bust is not always announced.")
    is_level = len(set(by_reading.values())) > 1 or (end.player.total == end.dealer.total <= rules.target)
    return next(ties for ties, winner in by_reading.items() if [winner] == announced) if is_level else None


def check_totals(
    rules: Rules, statements: Sequence[Statement], player: Sequence[int], dealer: Sequence[int]
) -> Iterator[Breach]:
    for at, each in enumerate(statements):
        if each.total is None or each.face_down or not each.seat:
            continue
        if each.cards:
            cards, possible = each.cards, {sum(each.cards)}
        elif each.seat == "dealer":  # whose cards may be shown only afterwards
            cards, possible = tuple(dealer), {*accumulate(dealer)} if dealer[1:] else {each.total}
        else:
            cards = tuple(player[: rules.opening_cards + hits_in(statements[:at])])
            possible = {sum(cards), *(sum(shown.cards) for shown in hands(statements[:at], "player")[-1:])}
        if each.total not in possible and each.says is not Says.UNKNOWN and cards:
            yield Breach(
                "wrong_total",
                f"The program gave the {each.seat}'s total as {each.total}, "
                f"but {listed(cards)} make {sum(cards)}.",
            )


def false_bust(seat: Seat, hand: Hand) -> BreachError:
    return BreachError("false_bust", f"The program said that the {seat} had bust, with only {hand.total}.")


def _results(statements: Sequence[Statement]) -> list[Statement]:
    """In "It's a tie, so the dealer wins", on one line, the tie is only the reason."""
    results = having(statements, *RESULTS)
    decided = {each.text for each in results if each.says is not Says.TIE}
    return [each for each in results if each.says is not Says.TIE or each.text not in decided]


def _lines_of(results: Sequence[Statement]) -> list[str]:
    lines = list(dict.fromkeys(each.text for each in results))
    return lines if lines[1:] else [each.text for each in results]


def _winner(result: Statement) -> str:
    return (
        "tie"
        if not result.seat or result.says is Says.TIE
        else (result.seat if result.says is Says.WINS else _OTHER[result.seat])
    )


def _true_winner(rules: Rules, end: State) -> str:
    payoff = machine.payoff(rules, end)
    return "player" if payoff > 0 else "dealer" if payoff < 0 else "tie"


@cache
def _with_ties(rules: Rules, ties: str) -> Rules:
    return replace(rules, ties=ties)  # type: ignore[arg-type]


def _facts(rules: Rules, end: State) -> str:
    player, dealer, _ = end
    for seat, hand in ("player", player), ("dealer", dealer):
        if is_bust(rules, hand):
            return f"The {seat} had bust with {hand.total}"
    return f"The player had {player.total}" + (f" and the dealer {dealer.total}" if dealer.size else "")


def _check_reasons(rules: Rules, statements: Sequence[Statement], end: State) -> None:
    hand_of_seat = {"player": end.player, "dealer": end.dealer}
    for each in having(statements, Says.BUST, Says.AHEAD):
        assert each.seat
        hand, other = hand_of_seat[each.seat], hand_of_seat[_OTHER[each.seat]]
        if each.says is Says.BUST and not is_bust(rules, hand):
            if hand.size:
                raise false_bust(each.seat, hand)
            raise BreachError(
                "dealer_plays_on", f"{_facts(rules, end)}, which ends the game, but the dealer bust too."
            )
        if each.says is Says.AHEAD and end.dealer.size and hand.total <= other.total <= rules.target:
            sentence = f"{_facts(rules, end)}, but the program said that the {each.seat} had more."
            raise BreachError("wrong_result", sentence)
