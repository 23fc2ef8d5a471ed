"""Explaining why a move is forbidden, by finding which rule would have to change to allow it."""

from contextlib import suppress

from sim.errors import InputError
from sim.game.hands import pair_in
from sim.game.machine import State, moves
from sim.game.moves import DOUBLE, HIT, SPLIT, STAND, SURRENDER, Move
from sim.game.rules import KEYS, Rules
from sim.game.variants import changed, in_words, nearby_values
from sim.play.words import DOING


def why_not(rules: Rules, state: State, move: Move) -> str:
    if move not in rules.moves:
        return f"There is no {DOING[move]} in this game."
    # Later keys are the more particular ones.
    key = next((key for key in reversed(KEYS) if _stands_in_the_way(key, rules, state, move)), None)
    return f"You can't {move} now: {in_words(rules, key) if key else _wrong_hand(rules, state, move)}."


def _stands_in_the_way(key: str, rules: Rules, state: State, move: Move) -> bool:
    for value in *nearby_values(rules, key), KEYS[key].fair:
        with suppress(InputError):  # no such value, or none that fits the other keys
            if move in moves(changed(rules, **{key: value}), state, "player"):
                return True
    return False


def _wrong_hand(rules: Rules, state: State, move: Move) -> str:
    """The reason, where no change to one rule would allow the move."""
    if move is SPLIT:
        return in_words(rules, "split_hands") if pair_in(state.player) else "that takes just two equal cards"
    if move is STAND:
        return in_words(rules, "player_must_reach")
    if state.player.stake > 1:
        reasons = {HIT: in_words(rules, "hit_after_double"), SURRENDER: in_words(rules, "double_rescue")}
        return reasons.get(move, "a hand doubles just once")
    if move is DOUBLE and state.player.size > rules.double_up_to:
        return in_words(rules, "double_up_to")
    return "that must be your first move" if move is SURRENDER else "the rules forbid it on this hand"
