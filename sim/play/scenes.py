"""One hand from start to finish, as the scenes that the player may see."""

import random
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import partial, reduce
from typing import Literal, NamedTuple

from sim.errors import InputError
from sim.game.machine import Hand, Verdict, dealer_plays, decide, next_step, payoff, take, verdict
from sim.game.rules import Rules

Moment = Literal[
    "dealt", "player_drew", "player_stood", "dealer_began", "dealer_drew", "dealer_ended", "over"
]


class Scene(NamedTuple):
    """The table at one moment. It holds nothing that is still hidden, so nothing can show that early."""

    moment: Moment
    player: Hand
    dealer: Hand  # the cards that lie face up
    face_down: int
    # Once the hand is over:
    verdict: Verdict | None = None
    payoff: float = 0
    deck: tuple[int, ...] = ()


class Shoe:
    """Deals the stacked cards first, and then at random."""

    def __init__(self, rules: Rules, stack: Iterable[int], generator: random.Random) -> None:
        self.rules, self.stack, self.generator = rules, deque(stack), generator
        self.deck: list[int] = []

    def refill(self) -> None:
        self.deck = list(self.rules.deck.elements())

    def draw(self) -> int:
        card = self.stack.popleft() if self.stack else self.generator.choice(self.deck)
        if card not in self.deck:
            raise InputError(f"The deck has no {card} left in this hand; stack fewer of them.")
        if not self.rules.replace:
            self.deck.remove(card)
        return card


def play_hand(
    shoe: Shoe, player_hits: Callable[[Scene], bool], dealer_hits: Callable[[Hand, Hand], bool]
) -> Iterator[Scene]:
    """Each scene in turn. `dealer_hits` gets the player's hand and then the dealer's."""
    rules = shoe.rules
    shoe.refill()
    player, dealer = (_hand(rules, [shoe.draw() for _ in range(rules.opening_cards)]) for _ in range(2))
    shown = _hand(rules, dealer.cards[: rules.has_upcard])

    yield (scene := Scene("dealt", player, shown, dealer.size - shown.size))
    while (step := next_step(rules, "player", player)) != "done":
        player = decide(player, player_hits(scene)) if step == "decide" else take(rules, player, shoe.draw())
        if not player.hitting:
            yield (
                scene := scene._replace(
                    moment="player_drew" if step == "draw" else "player_stood", player=player
                )
            )

    if dealer_plays(rules, player):
        yield Scene("dealer_began", player, dealer, 0)
        while (step := next_step(rules, "dealer", dealer)) != "done":
            dealer = (
                decide(dealer, dealer_hits(player, dealer))
                if step == "decide"
                else take(rules, dealer, shoe.draw())
            )
            if step == "draw":
                yield Scene("dealer_drew", player, dealer, 0)
        yield (scene := Scene("dealer_ended", player, dealer, 0))

    reason, gain = verdict(rules, player, dealer), payoff(rules, player, dealer)
    yield scene._replace(moment="over", verdict=reason, payoff=gain, deck=tuple(shoe.deck))


def _hand(rules: Rules, cards: Iterable[int]) -> Hand:
    return reduce(partial(take, rules), cards, Hand())
