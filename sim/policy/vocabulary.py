"""People's words for cards, for moves and for what a seat sees. Functions, charts and counts share them."""

import re
from functools import lru_cache

from sim.game.moves import Move

_NUMBER_WORDS = ["ace", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
_RANKS = {
    **{word: value for value, word in enumerate(_NUMBER_WORDS, 1)},
    **dict.fromkeys(["t", "j", "q", "k", "jack", "queen", "king"], 10),
    "a": 1,
}
_MOVES = {
    Move.STAND: r"s|st|stands?|stick|stay",
    Move.HIT: r"h|hits?|draw|twist",
    Move.DOUBLE: r"d|dd|dbl|double([ _-]?down)?",
    Move.SPLIT: r"p|sp|spl|split",
    Move.SURRENDER: r"r|sr|su|surr?|surrender",
}
_SIGHTS = {
    "total": r"(player|hand|my|your)?(sum|total|hand|score|value)|player",
    "upcard": r"(dealers?)?((face)?up|show(n|ing)?|visible)?card|dealer((face)?up|showing|shows)?|showing",
    "soft": r"(is|has)?(soft|(use?able)?ace)|usable",
    "observation": r"obs|observation",
}


def card_value(name: str) -> int | None:
    """The value of a card written as a number or a rank, with the ace as 1."""
    name = name.strip().lower()
    return int(name) if re.fullmatch(r"\d{1,7}", name) else _RANKS.get(name)


@lru_cache(maxsize=1024)
def move_named(word: str) -> Move | None:
    """Punctuation counts here: `S/R` is two moves, and not `SR`."""
    return next((move for move, names in _MOVES.items() if re.fullmatch(names, word.strip().lower())), None)


@lru_cache(maxsize=1024)
def sight_named(word: str) -> str | None:
    """Our name for what a parameter or a heading stands for: `dealer_card` is `upcard`."""
    return next((sight for sight, names in _SIGHTS.items() if re.fullmatch(names, _letters(word))), None)


def _letters(word: str) -> str:
    return re.sub(r"[^a-z0-9]", "", word.lower())
