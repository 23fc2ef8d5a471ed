"""What a strategy does, in a line."""

import inspect
from functools import partial

from sim.game.machine import Seat
from sim.policy.strategy import Kind, Strategy
from sim.prose import listed

_OPTIMAL: dict[Seat | None, str] = {
    None: "Makes the move that is exactly best.",
    "player": "Plays perfectly: the exactly best move for the cards that the player can see.",
    "dealer": "Sees both hands, and makes the move that is exactly best for the dealer.",
}


def described(strategy: Strategy, seat: Seat | None = None) -> str:
    """One line on how a strategy plays. For a function, that is the first line of its docstring."""
    if strategy.kind is Kind.OPTIMAL:
        return _OPTIMAL[seat]
    if strategy.built_in and strategy.kind is not Kind.FUNCTION:
        return "Basic strategy: the best move for each total or pair, and whatever the dealer shows."
    if strategy.threshold is not None:
        return f"Hits below {strategy.threshold}, and otherwise stands."
    if strategy.kind is Kind.CHART:
        return "Looks each hand up in a chart or a table of values."
    own_words = strategy.description or (
        None if isinstance(strategy.decide, partial) else inspect.getdoc(strategy.decide)
    )
    sights = listed(name.replace("_", " ") for name in strategy.looks_at) or "nothing"
    return (own_words or f"A Python function of {sights}.").partition("\n")[0]
