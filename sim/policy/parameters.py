"""Working out from its name what to pass for each parameter of a user's strategy function.

Each thing that a strategy can look at, such as `total` or `upcard`, is called a sight. A parameter is a
sight, a synonym of one, or a setting that keeps its default. An unclear name is refused.
"""

import re
from collections.abc import Sequence
from inspect import Parameter
from numbers import Real

from sim.errors import InputError, nearest
from sim.game.machine import Seat
from sim.game.sights import SIGHTS
from sim.policy.vocabulary import sight_named
from sim.prose import listed

# A function that names none of these can't tell when its own hand should stop.
OWN_HAND = frozenset({"total", "cards", "hits", "observation"})

_SEATS = {"user": "player", "users": "player", "players": "player", "dealers": "dealer"}
# Clear as the heading of a chart, but not as a parameter. Each has the sights that it could mean.
_AMBIGUOUS = {
    r"(player|my|your)?hand": ("total", "cards"),
    r"card": ("upcard", "cards"),
    r"hasace": ("soft", "cards"),
}
# Synonyms that are also everyday names for a setting, so that a default leaves their meaning open.
_EVERYDAY = frozenset({"value", "score", "ace", "player", "dealer"})

# An unknown name with one of these words is about the game. The first sight that the seat has is suggested.
_GAME_WORDS = {
    "moves": r"double|doubledown|split|surrender|moves|actions|allowed|legal",
    "upcard": r"(dealer|house|bank|opp|opponent)\w*|d(card|up)|up|face|showing|shown|visible|exposed",
    "player_total": r"(player|user|human|opp|opponent)\w*|other|their|rival|beat",
    "soft": r"soft|hard|aces?|use?able",
    "true_count": r"count|tc",
    "running_count": r"rc",
    "double_after_split": r"das",
    "pair": r"pairs?",
    "hits": r"hits|draws|drawn|taken",
    "cards": r"\w*cards?\d?|hands?|size|length|len|deck|shoe|seen",
    "observation": r"state",
    "total": r"\w*total|\w*score|sum|tot|value|val|points|pts|bust(ed)?|natural|blackjack|dealer|state",
}
_NEVER_GIVEN = r"bet|stake|wager|bankroll|money|chips|streak|history|insur\w+|rules"
# With one of these words it is a setting after all, as in max_hits=None or hit_soft_17=True.
_SETTING_WORDS = r"limit|threshold|cutoff|margin|bonus|offset|weight|max|min|use|stands?|on|at|\w*\d\d"
_HIGHEST_CARD = 11  # a larger default, as in soft_total=18, is a threshold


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


def words_in(name: str) -> list[str]:
    """The words of a name in snake case or camel case, with `user` as `player`."""
    words = [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[^\W_A-Z]+", name)]
    return [_SEATS.get(word, word) for word in words]


def _meaning(word: str, seat: Seat) -> str | None:
    """The sight, of either seat, that a word stands for."""
    words = words_in(word)
    owner, *rest = words or [""]
    if (exact := _sight_spelled(words)) and not (owner == seat == "dealer"):
        return exact
    sight = sight_named("".join(words))
    if seat == "dealer" and owner == "player":  # not the hand of the seat that is asked
        return "player_total" if sight == "total" else None
    if not sight and owner in (seat, "my", "own", "is"):
        sight = _sight_spelled(rest) or sight_named("".join(rest))
        return None if owner != "is" and sight == "upcard" else sight
    return sight


def _sight_for(parameter: Parameter, meanings: dict[str, str | None], seat: Seat, name: str) -> str | None:
    """The sight to pass for a parameter, or None if it keeps its default. An unclear one is refused."""
    word, sight = parameter.name, meanings[parameter.name]
    others = {meaning for other, meaning in meanings.items() if other != word}
    if word != sight and _is_plainly_a_setting(parameter, sight, others):
        return None
    if possible := _possible_sights(parameter, sight, seat):
        raise InputError(
            f"{name} has the parameter {word!r}, whose meaning isn't clear; "
            f"call it {listed(possible, 'or')}, or give it another name if it is a setting of your own."
        )
    if sight is None:
        _refuse_unless_a_setting(parameter, seat, name)
        return None
    if sight.startswith("player_") and not others & OWN_HAND:
        return _sight_of_only_hand(parameter, sight, others, seat, name)
    if sight in SIGHTS[seat]:
        return sight
    if is_required(parameter):
        other = "dealer" if seat == "player" else "player"
        mend = f"use it as the {other}, or choose from {listed(SIGHTS[seat], 'or')}"
        raise InputError(f"{name} looks at {word}, which only a {other} sees; {mend}.")
    return None


def _is_plainly_a_setting(parameter: Parameter, sight: str | None, others: set[str | None]) -> bool:
    """Whether a default shows that a name is the function's own, as in (total, value=17)."""
    default = parameter.default
    if is_required(parameter) or is_placeholder(default):
        return False
    if not isinstance(default, Real):  # such as a look-up table
        return sight is None or parameter.name in _EVERYDAY
    return parameter.name in _EVERYDAY and (sight in others or sight == "soft")


def _possible_sights(parameter: Parameter, sight: str | None, seat: Seat) -> list[str]:
    """The sights that a parameter could mean, if its name doesn't settle which."""
    letters = "".join(words_in(parameter.name))
    if seat == "dealer" and letters == "playerhand":
        return ["player_total", "player_cards"]
    for pattern, possible in _AMBIGUOUS.items():
        if re.fullmatch(pattern, letters.removeprefix(seat).removeprefix("own") or letters):
            # The dealer's card is the upcard, whichever seat asks.
            return [] if letters == "dealercard" else [each for each in possible if each in SIGHTS[seat]]
    is_open = letters in _EVERYDAY and not is_required(parameter)
    return [sight] if sight and sight in SIGHTS[seat] and is_open else []


def _sight_of_only_hand(
    parameter: Parameter, sight: str, others: set[str | None], seat: Seat, name: str
) -> str:
    """The sight for `player_total` or `player_cards`, in a function that looks at no other hand."""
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


def _refuse_unless_a_setting(parameter: Parameter, seat: Seat, name: str) -> None:
    """An unknown name is a setting if it has a default, and isn't a misspelling or a thing in the game."""
    word, known = parameter.name, SIGHTS[seat]
    meant = nearest(word, known, likeness=0.85)
    if not (is_required(parameter) or meant or _reads_like_the_game(parameter)):
        return
    hinted = (sight for sight, words in _GAME_WORDS.items() if sight in known and _has_word(words, word))
    meant = meant or next(hinted, None) or nearest(word, known)
    mend = f"did you mean {meant!r}?" if meant else f"choose from {listed(known, 'or')}."
    if not is_required(parameter):
        mend = f"rename it if it is a setting of your own, or {mend}"
    raise InputError(f"{name} has the parameter {word!r}, which no {seat} is given; {mend}")


def _reads_like_the_game(parameter: Parameter) -> bool:
    word, default = parameter.name, parameter.default
    is_number = isinstance(default, Real) and not is_placeholder(default)
    if is_number and (len(words_in(word)) == 1 or default > _HIGHEST_CARD):  # a threshold, as in size=5
        return False
    if _has_word(_SETTING_WORDS, word) and words_in(word)[-1] != "card":
        return False
    return any(_has_word(words, word) for words in [*_GAME_WORDS.values(), _NEVER_GIVEN])


def _has_word(pattern: str, name: str) -> bool:
    return any(re.fullmatch(pattern, word) for word in words_in(name))


def _sight_spelled(words: list[str]) -> str | None:
    letters = "".join(words)
    return next((each for seen in SIGHTS.values() for each in seen if each.replace("_", "") == letters), None)
