"""Making a strategy from a user's function, whose parameters name what it looks at."""

import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from inspect import Parameter

from sim.errors import InputError
from sim.game.machine import Seat
from sim.game.rules import Rules
from sim.game.sights import OF_DEALERS_HAND, OF_PLAYERS_HAND
from sim.policy.agents import as_action
from sim.policy.answers import as_chance
from sim.policy.parameters import OWN_HAND, is_placeholder, is_required, sights_for, words_in
from sim.policy.signatures import VARIADIC, open_parameters
from sim.policy.strategy import Decide, Kind, Strategy

# The sights that the rules fix: the value in the usual game, and the value in the game that is played.
_FIXED: dict[str, tuple[int, Callable[[Rules], int]]] = {
    "target": (21, lambda rules: rules.target),
    "highest_card": (10, lambda rules: rules.cards[-1]),
}
# Some rules hide the other seat's cards, so a parameter for those may have any default.
_OTHER_HAND = frozenset({*OF_DEALERS_HAND, *OF_PLAYERS_HAND})
# Such as should_stand, dealer_must_stay and p_stand. But stand_on_17 names a strategy, and asks nothing.
_STAND = r"(stand|stay|stick|stop|hold)(s|ing)?"
_ASKS = r"should|shall|must|will|can|do|does|is|wants?|whether|time|p|prob|probability|chance"
_ASKS_WHETHER_TO_STAND = (
    rf"(\w+ )?({_ASKS})( i| we| player| dealer| to| of)* {_STAND}( \w+)*|{_STAND} (prob|probability|chance)"
)


def from_function(decide: Decide, seat: Seat, name: str) -> Strategy:
    """The strategy that a function plays in a seat."""
    parameters = _named_parameters(decide, name)
    given = sights_for(parameters, seat, name)
    defaults = {sight: each for sight, each in given.items() if not is_required(each)}
    for sight, parameter in defaults.items():
        if _looks_like_a_setting(sight, parameter.default, given):
            raise _overwritten(name, parameter, f"the {seat}'s {sight}")
    fixed = {sight: each for sight, each in defaults.items() if sight in _FIXED and each.default is not None}
    by_position = [each for each in parameters if each.kind is each.POSITIONAL_ONLY]
    names, true_stands = {sight: each.name for sight, each in given.items()}, _asks_whether_to_stand(decide)
    if by_position or true_stands or "observation" in given or list(names) != list(names.values()):
        decide = _Adapter(decide, names, by_position, true_stands)
    return Strategy(
        name,
        Kind.FUNCTION,
        decide,
        tuple(given),
        needs_dealers_cards="upcard" not in defaults and not given.keys().isdisjoint(OF_DEALERS_HAND),
        notes_on=_DefaultsCheck(name, fixed) if fixed else None,
    )


@dataclass(frozen=True)
class _Adapter:
    """Takes the sights by our names, and calls a function with its own names and order."""

    function: Decide
    names: dict[str, str] = field(compare=False)
    by_position: list[Parameter] = field(compare=False)
    true_stands: bool

    def __post_init__(self) -> None:
        object.__setattr__(self, "__doc__", self.function.__doc__)  # which `sim list` shows

    def __call__(self, **seen: object) -> object:
        keywords = {self.names[sight]: value for sight, value in seen.items()}
        arguments = [keywords.pop(each.name, each.default) for each in self.by_position]
        answer = self.function(*arguments, **keywords)
        if self.true_stands and (chance := as_chance(answer)) is not None:
            return 1 - chance
        return as_action(answer) if "observation" in seen else answer


@dataclass(frozen=True)
class _DefaultsCheck:
    """Refuses a default such as target=17, which is a threshold unless the rules have that target."""

    name: str
    parameters: dict[str, Parameter] = field(compare=False)

    def __call__(self, rules: Rules) -> Iterable[str]:
        for sight, parameter in self.parameters.items():
            usual, played = _FIXED[sight]
            if not any(parameter.default == value for value in (usual, played(rules))):
                raise _overwritten(self.name, parameter, f"{played(rules)}, the {sight} of {rules.label}")
        return ()


def _asks_whether_to_stand(function: Decide) -> bool:
    words = words_in(getattr(getattr(function, "func", function), "__name__", ""))
    return {"hit", "or", "not"}.isdisjoint(words) and bool(
        re.fullmatch(_ASKS_WHETHER_TO_STAND, " ".join(words))
    )


def _named_parameters(function: Decide, name: str) -> list[Parameter]:
    try:
        parameters = open_parameters(function)
    except (TypeError, ValueError):
        raise InputError(f"The strategy {name} is not a Python function; wrap it in a def.") from None
    for each in parameters:
        if each.kind in VARIADIC and each.name.strip("_"):  # **_ says that it is never read
            stars = "*" if each.kind is each.VAR_POSITIONAL else "**"
            raise InputError(
                f"{name} takes {stars}{each.name}, which would stay empty; name each thing that it looks at, "
                "as in (total, upcard), and have any decorator use functools.wraps."
            )
    return [each for each in parameters if each.kind not in VARIADIC]


def _looks_like_a_setting(sight: str, default: object, given: Collection[str]) -> bool:
    """Whether a default is one that the function means to keep, as in (total, hard=17, soft=18)."""
    if is_placeholder(default) or sight in _OTHER_HAND:
        return False
    if sight in _FIXED:  # the rules settle whether a number is one
        return not hasattr(default, "__float__") or hasattr(default, "__len__")
    if sight == "total":  # it can be a threshold only if there is something else to compare with it
        return len(OWN_HAND.intersection(given)) > 1
    return not (sight == "moves" and isinstance(default, set | frozenset))


def _overwritten(name: str, parameter: Parameter, value: str) -> InputError:
    default = " ".join(repr(parameter.default).split())
    return InputError(
        f"{name} has {parameter.name}={default:.40}, which would be replaced by {value}; "
        "rename the parameter if it is a setting of your own, or else remove its default."
    )
