"""What a strategy may look at, and what the game must remember for it."""

from collections.abc import Callable

from sim.game.forgetting import Recall
from sim.game.hands import Hand, is_bust, pair_in
from sim.game.machine import Seat, State, moves
from sim.game.moves import names_of
from sim.game.rules import Rules
from sim.policy.observations import observe
from sim.policy.strategy import Matchup

Sight = Callable[[Rules, State], object]


def _of_own_hand(own: Callable[[State], Hand]) -> dict[str, Sight]:
    return {
        "total": lambda rules, state: own(state).total,
        "soft": lambda rules, state: own(state).soft,
        "cards": lambda rules, state: tuple(sorted(own(state).cards)),
        "hits": lambda rules, state: own(state).size - rules.opening_cards,
        "target": lambda rules, state: rules.target,
        "highest_card": lambda rules, state: rules.cards[-1],
    }


# No state holds the count. Whoever asks gives a reading, and these are a fresh shoe's.
COUNT_SIGHTS: dict[str, Sight] = dict.fromkeys(["true_count", "running_count"], lambda rules, state: 0)
SIGHTS: dict[Seat, dict[str, Sight]] = {
    "player": {
        **_of_own_hand(lambda state: state.player),
        "upcard": lambda rules, state: state.dealer.cards[0],
        "moves": lambda rules, state: names_of(moves(rules, state, "player")),
        "pair": lambda rules, state: pair_in(state.player),
        "after_split": lambda rules, state: bool(state.player.origin),
        "double_after_split": lambda rules, state: rules.double_after_split and rules.double != "none",
        "observation": observe,
        **COUNT_SIGHTS,
    },
    "dealer": {
        **_of_own_hand(lambda state: state.dealer),
        "player_total": lambda rules, state: 0 if is_bust(rules, state.player) else state.player.total,
        "player_cards": lambda rules, state: tuple(sorted(state.player.cards)),
    },
}


def recall_for(matchup: Matchup) -> Recall:
    player, dealer = matchup.player.looks_at, matchup.dealer.looks_at
    return Recall(
        upcard=not {"upcard", "observation"}.isdisjoint(player),
        player_cards="cards" in player or "player_cards" in dealer,
        player_size="hits" in player,
        pair="pair" in player,
        origin="after_split" in player,
        final_player_cards="player_cards" in dealer,
        dealer_cards="cards" in dealer,
        dealer_size="hits" in dealer,
    )
