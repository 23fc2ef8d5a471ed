"""What a strategy may ask to see, by name. Each such *sight*, as `total` or `upcard`, is part of its view."""

from collections.abc import Callable, Collection
from typing import Any

from sim.game.forgetting import Recall
from sim.game.hands import pair_in
from sim.game.machine import Seat
from sim.game.moves import MOVES, names_of
from sim.game.observations import action_count, observation_sizes, observe
from sim.game.rules import Rules
from sim.game.view import cell_of

Sight = Callable[[Rules, Any], object]  # from the view of the seat that has it

_OF_EITHER_SEAT: dict[str, Sight] = {
    "total": lambda rules, view: view.hand.total,
    "soft": lambda rules, view: view.hand.soft,
    "cards": lambda rules, view: tuple(sorted(view.hand.cards)),
    "hits": lambda rules, view: view.hand.size - rules.opening_cards,
    "target": lambda rules, view: rules.target,
    "highest_card": lambda rules, view: rules.cards[-1],
}
# No view holds the count. Whoever keeps it fills these in.
COUNT_SIGHTS: dict[str, Sight] = dict.fromkeys(["true_count", "running_count"], lambda rules, view: 0)
# These are the parameters that a user's function may name.
SIGHTS: dict[Seat, dict[str, Sight]] = {
    "player": {
        **_OF_EITHER_SEAT,
        "upcard": lambda rules, view: view.dealer.cards[0],
        "dealer_total": lambda rules, view: view.dealer.total,
        "dealer_soft": lambda rules, view: view.dealer.soft,
        "moves": lambda rules, view: names_of(view.moves),
        "pair": lambda rules, view: pair_in(view.hand),
        "after_split": lambda rules, view: bool(view.hand.origin),
        "double_after_split": lambda rules, view: rules.double_after_split and rules.double != "none",
        "observation": observe,
        **COUNT_SIGHTS,
    },
    "dealer": {
        **_OF_EITHER_SEAT,
        "player_total": lambda rules, view: view.player_total,
        "player_cards": lambda rules, view: tuple(sorted(view.player_cards)),
    },
}
# And these are for sim's own strategies, such as charts and agents.
OWN_SIGHTS: dict[str, Sight] = {
    "cell": cell_of,
    "opening_cards": lambda rules, view: rules.opening_cards,
    "observation_ranges": lambda rules, view: tuple(map(range, observation_sizes(rules))),
    "action_mask": lambda rules, view: tuple(move in view.moves for move in MOVES[: action_count(rules)]),
}

# Each sight of the dealer's hand is there only when so many of the dealer's cards are shown.
OF_DEALERS_HAND = {"upcard": 1, "dealer_total": 2, "dealer_soft": 2}
OF_PLAYERS_HAND = "player_total", "player_cards"


def is_offered(rules: Rules, sight: str) -> bool:
    return OF_DEALERS_HAND.get(sight, rules.cards_shown) == rules.cards_shown


def recall_for(player: Collection[str], dealer: Collection[str]) -> Recall:
    """What a game must remember for strategies with these sights."""
    return Recall(
        shown_cards=not {*OF_DEALERS_HAND, "observation", "cell"}.isdisjoint(player),
        player_cards="cards" in player or "player_cards" in dealer,
        player_size="hits" in player,
        pair="pair" in player,
        origin="after_split" in player,
        final_player_cards="player_cards" in dealer,
        dealer_cards="cards" in dealer,
        dealer_size="hits" in dealer,
    )
