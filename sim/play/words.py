"""Hands, moves and results in words, for the terminal, the window and the coach alike."""

from itertools import compress

from sim.game.hands import Hand, is_bust, is_natural
from sim.game.keys import spelled
from sim.game.moves import DOUBLE, HIT, SPLIT, STAND, SURRENDER, Move, Moves
from sim.game.rules import Rules
from sim.game.settling import paid_as, verdict_in_words
from sim.play.scenes import Scene
from sim.prose import listed

DOING = {HIT: "hitting", STAND: "standing", DOUBLE: "doubling", SPLIT: "splitting", SURRENDER: "surrendering"}


def in_spoken_order(moves: Moves) -> list[Move]:
    """The moves in the order in which people say them: "hit or stand", then the rest."""
    return [move for move in DOING if move in moves]


def total_name(rules: Rules, hand: Hand) -> str:
    if is_natural(rules, hand) and rules.naturals_matter:
        name = next((each.name for each in rules.special_naturals if each.name), "natural")
        return f"{hand.total}, a {name}"
    remarks = compress(("bust", "doubled"), (is_bust(rules, hand), hand.stake > 1))
    return ", ".join([with_softness(hand), *remarks])


def with_softness(hand: Hand) -> str:
    return f"soft {hand.total}" if hand.soft else str(hand.total)


def described(rules: Rules, hand: Hand) -> str:
    return f"{listed(map(rules.card_name, hand.cards)) or 'none'} ({total_name(rules, hand)})"


def winner(gain: float, player_wins: str = "You win!") -> str:
    return player_wins if gain > 0 else "Dealer wins!" if gain < 0 else "Tie!"


def hand_results(rules: Rules, scene: Scene) -> list[str]:
    """For each hand of a finished game: why it ended as it did, who won, and any unusual amount."""
    return [
        f"{verdict_in_words(rules, hand, scene.dealer)} {winner(gain)}{_amount(rules, hand, gain)}"
        for hand, gain in zip(scene.hands, scene.gains, strict=True)
    ]


def net_result(scene: Scene) -> list[str]:
    """What a finished game comes to, if it held more than one bet."""
    net = f"Net result: {signed(scene.payoff)}."
    if scene.insurance is None:
        return [net] if len(scene.hands) > 1 else []
    return [f"Insurance {'pays' if scene.insurance > 0 else 'costs'} {spelled(abs(scene.insurance))}.", net]


def signed(amount: float) -> str:
    return f"{amount:+g}" if amount else "0"


def _amount(rules: Rules, hand: Hand, gain: float) -> str:
    if gain in (-1, 0, 1):
        return ""
    if gain < 0:
        return f" That costs {spelled(-gain)}."
    special = paid_as(rules, hand)
    what = "That" if not special else "A natural" if special.name == "natural" else f"Your {special.called}"
    return f" {what} pays {spelled(gain)}."
