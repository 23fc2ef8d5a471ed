"""A breach is one thing that is wrong in one game. All a program's breaches of one kind make one fault."""

from typing import NamedTuple

from sim.game.hands import Hand, is_bust
from sim.game.rules import Rules


class Breach(NamedTuple):
    kind: str
    sentence: str
    # A more exact diagnosis, which is given only if it fits all of a program's breaches of this kind.
    # A dealer who stops early, but only ever when level with the player, gets `dealer_stops_level`.
    special_case: "Breach | None" = None


class BreachError(Exception):
    """A breach after which the game can't be followed."""

    def __init__(self, kind: str, sentence: str, special_case: Breach | None = None) -> None:
        self.breach = Breach(kind, sentence, special_case)

    def on_opening(self, rules: Rules, *hands: Hand) -> "BreachError":
        """This error, with the special case `opening_bust` if the first of these to bust did so at once."""
        kind, sentence, _ = self.breach
        bust = next((hand for hand in hands if is_bust(rules, hand)), None)
        if bust is None or bust.size > rules.opening_cards:
            return self
        closer = f"An opening {bust.total} is bust at once: {sentence[0].lower()}{sentence[1:]}"
        return BreachError(kind, sentence, Breach("opening_bust", closer))
