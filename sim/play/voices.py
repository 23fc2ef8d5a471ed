"""What is said at the table: each assignment's own lines, and ours for any other rules."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

from sim.game.moves import DOUBLE, HIT, SPLIT, STAND, SURRENDER, Move, Moves
from sim.game.rules import Rules
from sim.game.settling import INSURANCE_PAYS, INSURANCE_STAKE, Verdict, verdict
from sim.inputs.rule_files import preset
from sim.play.scenes import Scene
from sim.play.words import described, hand_results, in_spoken_order, net_result, winner
from sim.prose import listed


class Voice(NamedTuple):
    """The words of one game: what it prints and asks, and the answers that it takes."""

    lines: Callable[[Rules, Scene], list[str]]
    headline: Callable[[Rules, Scene], str]  # the result, for the window
    question: Callable[[Moves], str]
    answers: dict[str, Move]
    # The answers that an assignment itself names for each move, the usual one first.
    assigned_answers: Mapping[Move, tuple[str, ...]] = {}


INSURANCE_QUESTION = (
    f"Would you like insurance, yes or no? It costs {INSURANCE_STAKE} and pays {INSURANCE_PAYS} to 1."
)
YES_OR_NO = {"yes": True, "y": True, "no": False, "n": False}

_ANSWERS = {"hit": HIT, "h": HIT, "stand": STAND, "s": STAND}
_LAB_ANSWERS = {HIT: ("1",), STAND: ("2",)}
_EXERCISE_ANSWERS = {HIT: ("hit",), STAND: ("stand", "stop", "pass")}
_OPTIONS = {"double": DOUBLE, "d": DOUBLE, "split": SPLIT, "p": SPLIT, "surrender": SURRENDER, "r": SURRENDER}


def voice_for(rules: Rules) -> Voice:
    """An assignment's lines fit its game with any dealer, and either reading of ties."""
    for name, voice in ("lab", LAB), ("exercise", EXERCISE):
        if replace(preset(name), dealer=rules.dealer, ties=rules.ties) == rules:
            return voice
    return CASINO if rules.options else PLAIN


def _lab_lines(rules: Rules, scene: Scene) -> list[str]:
    player = ["Player's hand:", _digits(scene.player.cards)]
    dealer = ["Dealer's hand:", _digits(scene.dealer.cards) + "?" * scene.face_down]
    match scene.moment:
        case "dealt":
            deck = ["Starting the game with the following deck:", _digits(rules.deck.cards)]
            return [*deck, "Dealer is now dealing cards...", *player, *dealer]
        case "player_drew":
            return ["Hit! Dealer is giving the player a card...", *player]
        case "player_stood":
            return [f"Stand! Player's turn is now over. Player's hand sums to {scene.player.total}."]
        case "dealer_began":
            return ["Dealer is drawing cards..."]
        case "dealer_drew":
            return dealer
        case "over":
            return [
                _lab_result(rules, scene),
                "Ending the game with the following deck:",
                _digits(scene.deck),
            ]
    return []


def _lab_result(rules: Rules, scene: Scene) -> str:
    lines = {
        Verdict.PLAYER_BUST: f"Player scored over {rules.target}. Player lost!",
        Verdict.PLAYER_ON_TARGET: f"Player scored {rules.target}. Player wins!",
        Verdict.DEALER_BUST: f"Dealer scored over {rules.target}. Dealer lost!",
        Verdict.DEALER_ON_TARGET: f"Dealer scored {rules.target}. Dealer wins!",
        Verdict.DEALER_HIGHER: "Dealer scored more than player. Dealer wins!",
    }
    # The lab's own dealer never stands without winning, but others do.
    stands = f"Dealer stands on {scene.dealer.total}. {winner(scene.payoff, 'Player wins!')}"
    return lines.get(verdict(rules, scene.player, scene.dealer), stands)


def _lab_menu(allowed: Moves) -> str:
    return "Please enter your choice:\n1) Hit\n2) Stand"


def _exercise_lines(rules: Rules, scene: Scene) -> list[str]:
    player = f"Your cards are: {listed(scene.player.cards)}"
    match scene.moment:
        case "dealt":
            return ["Welcome to Blackjack!", player]
        case "player_drew":
            return [player]
        case "dealer_drew":
            return ["The dealer hits."]
        case "dealer_ended":
            stands = [] if scene.dealer.total == rules.target else ["The dealer stands."]
            return [*stands, player, f"The dealer's cards are: {listed(scene.dealer.cards)}"]
        case "over":
            return _exercise_result(rules, scene).splitlines()
    return []


def _exercise_result(rules: Rules, scene: Scene) -> str:
    busts = {Verdict.PLAYER_BUST: "You have bust!\n", Verdict.DEALER_BUST: "The dealer has bust!\n"}
    return busts.get(verdict(rules, scene.player, scene.dealer), "") + winner(scene.payoff)


def _plain_lines(rules: Rules, scene: Scene) -> list[str]:
    hands, dealer = len(scene.hands), described(rules, scene.dealer)
    whose = f"Hand {(scene.in_play or 0) + 1} of {hands}" if hands > 1 else "Your cards"
    player = f"{whose}: {described(rules, scene.player)}"
    match scene.moment:
        case "dealt":
            shown = dealer if scene.dealer.size > 1 else "".join(map(rules.card_name, scene.dealer.cards))
            floor = f", or below {rules.bust_below}" if rules.bust_below else ""
            opening = [f"Get as close to {rules.target} as you can without going over{floor}.", player]
            return [*opening, f"The dealer shows: {shown}"] if shown else opening
        case "player_drew":
            return [player]
        case "player_split":
            return [f"You split, and have {hands} hands."]
        case "dealer_peeked":
            return [f"The dealer peeks: {dealer}"]
        case "dealer_began" | "dealer_showed":
            return [f"The dealer's cards: {dealer}"]
        case "dealer_drew":
            return [f"The dealer hits: {dealer}"]
        case "dealer_ended":
            return ["The dealer stands."] if scene.dealer.move is STAND else []
        case "over":
            results = hand_results(rules, scene)
            numbered = [f"Hand {number}: {result}" for number, result in enumerate(results, 1)]
            return [*(numbered if hands > 1 else results), *net_result(scene)]
    return []


def _plain_headline(rules: Rules, scene: Scene) -> str:
    """Split hands have their results written beside them."""
    results = hand_results(rules, scene) if len(scene.hands) == 1 else []
    return "\n".join([*results, " ".join(net_result(scene))]).strip()


def _question(allowed: Moves) -> str:
    return f"Would you like to {listed(in_spoken_order(allowed), 'or')}?"


def _digits(cards: Iterable[int]) -> str:
    return "".join(map(str, cards))


def _accepting(assigned_answers: Mapping[Move, tuple[str, ...]]) -> dict[str, Move]:
    return _ANSWERS | {answer: move for move, answers in assigned_answers.items() for answer in answers}


LAB = Voice(_lab_lines, _lab_result, _lab_menu, _accepting(_LAB_ANSWERS), _LAB_ANSWERS)
EXERCISE = Voice(
    _exercise_lines, _exercise_result, _question, _accepting(_EXERCISE_ANSWERS), _EXERCISE_ANSWERS
)
PLAIN = Voice(_plain_lines, _plain_headline, _question, EXERCISE.answers | {"twist": HIT, "stick": STAND})
CASINO = PLAIN._replace(answers=PLAIN.answers | _OPTIONS)
