"""What each parameter of a function asks to see. One that could mean two things is refused."""

import re
from collections.abc import Collection, Sequence
from inspect import Parameter
from numbers import Real

from sim.errors import InputError, nearest
from sim.game.machine import Seat
from sim.game.sights import SIGHTS
from sim.policy.vocabulary import sight_named
from sim.prose import listed

# A function that names none of these can't tell when its own hand should stop.
OWN_HAND = frozenset({"total", "cards", "hits", "observation"})

# Clear as the heading of a chart, but not as a parameter. Each has the sights that it could mean.
_AMBIGUOUS = {
    r"(player|my|your)?hand": ("total", "cards"),
    r"card": ("upcard", "cards"),
    r"hasace": ("soft", "cards"),
}
# Synonyms that are also everyday names for a setting, so that a default leaves their meaning open.
_EVERYDAY = frozenset({"value", "score", "ace", "player", "dealer"})

# A near miss is a sight's name or one of these hints, amid words that add nothing to it.
_FILLER = (
    r"is|has|was|my|own|our|your|player|the|current|cur|curr|n|num|number|of|in|hand|value|val|flag|so|far"
)
_HINTS = {
    "upcard": r"(dealers?|house|bank|opponent).*(cards?|total|sum|score|points|rank|ace|up|shows?|showing)"
    r"|dealers?|up|d(card|up)|(face|open|exposed)(up)?(card)?|upcardrank",
    "soft": r"(is)?hard|softtotal|(use?able|soft)aces?|aces",
    "total": r"points|pts|tot",
    "observation": r"state",
    "cards": r"cards?count|size|length|len",
    "hits": r"hits?(count|taken)|draws|cards(drawn|taken)",
    "moves": r"(can|may)(double|doubledown|split|surrender)|(double|split|surrender)allowed"
    r"|(allowed|legal|valid|available)(moves|actions)?|actions",
    "after_split": r"(from)?split",
    "true_count": r"count|tc|truecnt",
    "running_count": r"rc",
    "double_after_split": r"das",
    "highest_card": r"(max|high|top|largest)card",
}
_OFTEN_TYPED = "player_sum", "dealer_card", "dealer_upcard", "dealer_showing", "usable_ace"
_WHOLE_STATE = frozenset({"state"})
_HIGHEST_UPCARD = 11


def sights_for(parameters: Sequence[Parameter], seat: Seat, name: str) -> dict[str, Parameter]:
    """The parameter that is given each sight. The other parameters keep their defaults."""
    meanings = {each.name: _meaning(each.name, seat) for each in parameters}
    given: dict[str, Parameter] = {}
    for parameter in parameters:
        sight = _sight_for(parameter, meanings, seat, name)
        if sight in given:
            raise InputError(
                f"{name} has the parameters {given[sight].name!r} and {parameter.name!r}, "
                f"which both mean {sight}; remove or rename one."
            )
        if sight:
            given[sight] = parameter
    return given


def is_required(parameter: Parameter) -> bool:
    return parameter.default is parameter.empty


def is_placeholder(default: object) -> bool:
    """Whether a default only holds the place of a value to come, as None, False, 0 and () do."""
    if isinstance(default, tuple | list | set | frozenset | str):
        return not default
    if isinstance(default, Real):
        return isinstance(default, bool) or default in (0, -1)
    return default is None or default is ... or type(default) is object


def _meaning(word: str, seat: Seat) -> str | None:
    """The sight, of either seat, that a word stands for."""
    words = _words(word)
    owner, *rest = words or [""]
    if (exact := _sight_spelled(words)) and not (owner == seat == "dealer"):
        return exact
    sight = sight_named(word)
    if seat == "dealer" and owner == "player":  # not the hand of the seat that is asked
        return "player_total" if sight == "total" else None
    if not sight and owner in (seat, "my", "own", "is"):
        sight = _sight_spelled(rest) or sight_named("".join(rest))
        return None if owner != "is" and sight == "upcard" else sight
    return sight


def _sight_for(parameter: Parameter, meanings: dict[str, str | None], seat: Seat, name: str) -> str | None:
    word, sight = parameter.name, meanings[parameter.name]
    others = {meaning for other, meaning in meanings.items() if other != word}
    if word != sight and _is_plainly_a_setting(parameter, sight, others):
        return None
    if readings := _readings(parameter, sight, seat):
        raise InputError(
            f"{name} has the parameter {word!r}, whose meaning isn't clear; "
            f"call it {listed(readings, 'or')}, or give it another name if it is a setting of your own."
        )
    if sight is None:
        _refuse_a_miss(parameter, seat, name)
        return None
    if sight.startswith("player_") and not others & OWN_HAND:
        return _only_hand(parameter, sight, others, seat, name)
    if sight in SIGHTS[seat]:
        return sight
    if is_required(parameter):
        other = "dealer" if seat == "player" else "player"
        mend = f"use it as the {other}, or choose from {listed(SIGHTS[seat], 'or')}"
        raise InputError(f"{name} looks at {word}, which only a {other} sees; {mend}.")
    return None


def _is_plainly_a_setting(parameter: Parameter, sight: str | None, others: Collection[str | None]) -> bool:
    """Whether a default shows that a name which isn't ours is the function's own, however like ours."""
    default = parameter.default
    if is_required(parameter) or is_placeholder(default):
        return False
    if not isinstance(default, Real):  # such as a look-up table
        return sight is None or parameter.name in _EVERYDAY
    return parameter.name in _EVERYDAY and (sight in others or sight == "soft")


def _readings(parameter: Parameter, sight: str | None, seat: Seat) -> list[str]:
    """The sights that a parameter could mean, if its name doesn't settle it."""
    letters = "".join(_words(parameter.name))
    if seat == "dealer" and letters == "playerhand":
        return ["player_total", "player_cards"]
    for pattern, readings in _AMBIGUOUS.items():
        if re.fullmatch(pattern, letters.removeprefix(seat).removeprefix("own") or letters):
            # The dealer's card is the upcard, whichever seat asks.
            return [] if letters == "dealercard" else [each for each in readings if each in SIGHTS[seat]]
    is_open = letters in _EVERYDAY and not is_required(parameter)
    return [sight] if sight and sight in SIGHTS[seat] and is_open else []


def _only_hand(parameter: Parameter, sight: str, others: set[str | None], seat: Seat, name: str) -> str:
    """The sight for `player_total` or `player_cards` in a function that looks at no other hand."""
    own = sight.removeprefix("player_")
    if seat == "player":
        if is_required(parameter):
            return own
        raise InputError(
            f"{name} gives {parameter.name} a default and looks at no other hand, so its seat isn't clear; "
            f"call it {own} for the player's own hand, or use it as the dealer."
        )
    if parameter.name != sight or others & (SIGHTS["player"].keys() - SIGHTS["dealer"].keys()):
        raise InputError(
            f"{name} looks at {parameter.name} and never at the dealer's hand; "
            f"use it as the player, or call the dealer's own hand {own}."
        )
    return sight


def _refuse_a_miss(parameter: Parameter, seat: Seat, name: str) -> None:
    """Refuse an unknown name, unless it has a default and is nothing like a sight."""
    word, known = parameter.name, SIGHTS[seat]
    meant = _near_miss(word, seat)
    if is_required(parameter):
        meant = meant or nearest(word, known)
    elif _is_a_threshold(parameter) and not _slip(word, seat):
        return  # as in soft_total=18 or size=5
    elif not meant and word not in _WHOLE_STATE:
        return
    mend = f"did you mean {meant!r}?" if meant else f"choose from {listed(known, 'or')}."
    if not is_required(parameter):
        mend = f"rename it if it is a setting of your own, or {mend}"
    raise InputError(f"{name} has the parameter {word!r}, which no {seat} is given; {mend}")


def _near_miss(word: str, seat: Seat) -> str | None:
    words, known = _words(word), SIGHTS[seat]
    core = [each for each in words if not re.fullmatch(_FILLER, each)]
    letters = "".join(core)
    if seat == "dealer" and re.match("players?_|opponent|other_(total|hand|cards)", "_".join(words)):
        about_hand = re.fullmatch(
            r"(players|opponents?|other)?(total|sum|score|cards|soft|bust(ed)?)?", letters
        )
        return "player_total" if about_hand else _slip(word, seat)
    hinted = [sight for sight, hint in _HINTS.items() if re.fullmatch(hint, letters)]
    guesses = [_sight_spelled(core), sight_named(letters), *hinted, _slip(word, seat)]
    return next((guess for guess in guesses if guess and guess in known), None)


def _slip(word: str, seat: Seat) -> str | None:
    """The sight whose name, or usual synonym, the word is a slip of the keys away from."""
    spellings = {sight: sight for sight in SIGHTS[seat]}
    spellings |= {
        each: sight for each in _OFTEN_TYPED if (sight := _meaning(each, seat)) and sight in SIGHTS[seat]
    }
    return spellings.get(nearest(word, spellings, likeness=0.85) or "")


def _is_a_threshold(parameter: Parameter) -> bool:
    """Whether a default is a number too large for a card, or any real value under a one-word name."""
    default = parameter.default
    if is_placeholder(default) or not isinstance(default, Real):
        return False
    return len(_words(parameter.name)) == 1 or not default <= _HIGHEST_UPCARD


def _sight_spelled(words: list[str]) -> str | None:
    letters = "".join(words)
    return next((each for seen in SIGHTS.values() for each in seen if each.replace("_", "") == letters), None)


def _words(name: str) -> list[str]:
    """The words of a name in snake case or camel case."""
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[^\W_A-Z]+", name)]
