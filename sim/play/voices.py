"""What is said at the table: each assignment's own lines, and ours for any other rules."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import NamedTuple

from sim.game.keys import spelled
from sim.game.machine import Hand, Verdict, is_bust, is_natural
from sim.game.rules import Rules
from sim.inputs.rule_files import preset
from sim.play.scenes import Scene
from sim.prose import listed


class Voice(NamedTuple):
    lines: Callable[[Rules, Scene], list[str]]
    result: Callable[[Rules, Scene], str]
    question: str
    answers: dict[str, bool]  # whether each means a hit


_ANSWERS = {"hit": True, "h": True, "stand": False, "s": False}
_STOP_WORDS = {"stop": False, "pass": False}


def voice_for(rules: Rules) -> Voice:
    """An assignment's lines fit its game with any dealer, and either reading of ties."""
    for name, voice in ("lab", LAB), ("exercise", EXERCISE):
        if replace(preset(name), dealer=rules.dealer, ties=rules.ties) == rules:
            return voice
    return PLAIN


def _lab_lines(rules: Rules, scene: Scene) -> list[str]:
    player = ["Player's hand:", _digits(scene.player.cards)]
    dealer = ["Dealer's hand:", _digits(scene.dealer.cards) + "?" * scene.face_down]
    match scene.moment:
        case "dealt":
            deck = ["Starting the game with the following deck:", _digits(rules.deck.elements())]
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
    lines: dict[Verdict | None, str] = {
        Verdict.PLAYER_BUST: f"Player scored over {rules.target}. Player lost!",
        Verdict.PLAYER_ON_TARGET: f"Player scored {rules.target}. Player wins!",
        Verdict.DEALER_BUST: f"Dealer scored over {rules.target}. Dealer lost!",
        Verdict.DEALER_ON_TARGET: f"Dealer scored {rules.target}. Dealer wins!",
        Verdict.DEALER_HIGHER: "Dealer scored more than player. Dealer wins!",
    }
    # The lab's own dealer never stands without winning, but others do.
    return lines.get(
        scene.verdict, f"Dealer stands on {scene.dealer.total}. {_winner(scene, 'Player wins!')}"
    )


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
    busts: dict[Verdict | None, str] = {
        Verdict.PLAYER_BUST: "You have bust!\n",
        Verdict.DEALER_BUST: "The dealer has bust!\n",
    }
    return busts.get(scene.verdict, "") + _winner(scene, "You win!")


def _plain_lines(rules: Rules, scene: Scene) -> list[str]:
    player, dealer = f"Your cards: {_described(rules, scene.player)}", _described(rules, scene.dealer)
    match scene.moment:
        case "dealt":
            upcard = [f"The dealer shows: {card_name(rules, card)}" for card in scene.dealer.cards]
            return [f"Get as close to {rules.target} as you can without going over.", player, *upcard]
        case "player_drew":
            return [player]
        case "dealer_began":
            return [f"The dealer's cards: {dealer}"]
        case "dealer_drew":
            return [f"The dealer hits: {dealer}"]
        case "dealer_ended":
            return ["The dealer stands."] if scene.dealer.hitting is False else []
        case "over":
            return [_plain_result(rules, scene)]
    return []


def _plain_result(rules: Rules, scene: Scene) -> str:
    totals = f"You have {scene.player.total} and the dealer has {scene.dealer.total}."
    reasons: dict[Verdict | None, str] = {
        Verdict.PLAYER_BUST: "You have bust.",
        Verdict.PLAYER_ON_TARGET: f"You reached {rules.target}.",
        Verdict.DOUBLE_BUST: "You have both bust.",
        Verdict.DEALER_BUST: "The dealer has bust.",
        Verdict.DEALER_ON_TARGET: f"The dealer reached {rules.target}.",
        Verdict.PLAYER_NATURAL: f"Your natural beats the dealer's {rules.target}.",
        Verdict.DEALER_NATURAL: f"The dealer's natural beats your {rules.target}.",
    }
    pays = f" A natural pays {spelled(scene.payoff)}." if scene.payoff > 0 and scene.payoff != 1 else ""
    return f"{reasons.get(scene.verdict, totals)} {_winner(scene, 'You win!')}{pays}"


def card_name(rules: Rules, card: int) -> str:
    return "A" if card == 1 and rules.has_aces else str(card)


def total_name(rules: Rules, hand: Hand) -> str:
    if is_natural(rules, hand) and (rules.natural_priority != "none" or rules.natural_pays != 1):
        return f"{hand.total}, a natural"
    return f"{'soft ' * hand.soft}{hand.total}{', bust' * is_bust(rules, hand)}"


def _described(rules: Rules, hand: Hand) -> str:
    return f"{listed(card_name(rules, card) for card in hand.cards) or 'none'} ({total_name(rules, hand)})"


def _digits(cards: Iterable[int]) -> str:
    return "".join(map(str, cards))


def _winner(scene: Scene, player_wins: str) -> str:
    return player_wins if scene.payoff > 0 else "Dealer wins!" if scene.payoff < 0 else "Tie!"


LAB = Voice(
    _lab_lines, _lab_result, "Please enter your choice:\n1) Hit\n2) Stand", _ANSWERS | {"1": True, "2": False}
)
EXERCISE = Voice(_exercise_lines, _exercise_result, "Would you like to hit or stand?", _ANSWERS | _STOP_WORDS)
PLAIN = Voice(_plain_lines, _plain_result, EXERCISE.question, EXERCISE.answers)
