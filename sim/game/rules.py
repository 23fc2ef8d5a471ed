"""The rules of a game, as data."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from typing import Annotated, Any, Literal, get_args, get_type_hints

import msgspec
from msgspec import Meta

from sim import limits
from sim.errors import InputError, unknown

# Each description completes the sentence "<key> must be ...".
Switch = Annotated[bool, Meta(description="true or false")]
Cards = Annotated[
    tuple[Annotated[int, Meta(ge=1, le=10**6)], ...],
    Meta(min_length=1, description="a list of whole numbers from 1 to 1,000,000"),
]


def _whole(low: int, high: int) -> Meta:
    return Meta(ge=low, le=high, description=f"a whole number from {low} to the limit of {high:,}")


@dataclass(frozen=True)
class Rules:
    """One variant of the game. docs/rules.md says what each key means."""

    cards: Cards
    copies: Annotated[int, _whole(1, limits.DECK)] = 1
    replace: Switch = True
    target: Annotated[int, _whole(1, limits.TARGET)] = 21
    opening_cards: Annotated[int, Meta(ge=0, le=2, description="0, 1 or 2")] = 2
    dealer_shows_card: Switch = False
    ace_bonus: Annotated[int, _whole(0, limits.TARGET)] = 0
    ties: Annotated[Literal["push", "dealer", "player"], Meta(description="push, dealer or player")] = "push"
    double_bust: Annotated[Literal["dealer", "push"], Meta(description="dealer or push")] = "dealer"
    player_wins_on_target: Switch = False
    dealer_wins_on_target: Switch = False
    dealer_must_draw: Switch = False
    natural_priority: Annotated[
        Literal["none", "player", "dealer", "both"], Meta(description="none, player, dealer or both")
    ] = "none"
    natural_pays: Annotated[float, Meta(gt=0, le=1000, description="a number above 0, up to 1,000")] = 1.0
    dealer: Annotated[str, Meta(min_length=1, description="the name of a dealer policy")] = "stand-at-17"

    # Where the rules came from, which makes no difference to the game.
    name: str = field(default="custom", compare=False)
    overridden: tuple[str, ...] = field(default=(), compare=False)

    def __post_init__(self) -> None:
        for key in KEYS:
            object.__setattr__(self, key, checked(key, getattr(self, key)))
        object.__setattr__(self, "cards", tuple(sorted(self.cards)))
        object.__setattr__(self, "dealer", hyphenated(self.dealer))
        if (values := len(self.deck)) > limits.CARD_VALUES:
            raise InputError(
                f"The deck has {values:,} card values, past the limit of {limits.CARD_VALUES}; use fewer."
            )
        if (size := self.deck.total()) > limits.DECK:
            raise InputError(f"The deck has {size:,} cards, past the limit of {limits.DECK:,}; use fewer.")

    @cached_property
    def deck(self) -> Counter[int]:
        """How many cards of each value a fresh deck holds, lowest value first."""
        return Counter({card: count * self.copies for card, count in Counter(self.cards).items()})

    @property
    def has_upcard(self) -> bool:
        return self.dealer_shows_card and self.opening_cards > 0

    @property
    def has_aces(self) -> bool:
        return self.ace_bonus > 0 and 1 in self.deck

    @property
    def label(self) -> str:
        """The name, and any keys that were overridden: `lab (ties=dealer)`."""
        changes = ", ".join(f"{key}={spelled(getattr(self, key))}" for key in self.overridden)
        return f"{self.name} ({changes})" if changes else self.name


KEYS = {
    key: hint
    for key, hint in get_type_hints(Rules, include_extras=True).items()
    if hasattr(hint, "__metadata__")
}


def checked(key: str, value: object) -> Any:
    """The value as the key's own type; text such as `17` or `true` is read."""
    if key not in KEYS:
        raise unknown("rule", key, KEYS)
    try:
        return msgspec.convert(_plain(value), KEYS[key], strict=False)
    except msgspec.ValidationError:
        expected = get_args(KEYS[key])[1].description
        raise InputError(f"The rule {key} must be {expected}, not {value!r:.60}.") from None


def _plain(value: Any) -> object:
    """NumPy's numbers and arrays, and ranges, as Python's numbers and lists."""
    if isinstance(value, range):
        return list(value[: limits.DECK + 1])
    return value.tolist() if hasattr(value, "tolist") else value


def hyphenated(name: str) -> str:
    """A strategy's name in its usual form: `Hit_soft 17` is `hit-soft-17`."""
    return "-".join(name.lower().replace("_", " ").split())


def spelled(value: object) -> str:
    """A rule's value as it is typed after `--set KEY=`."""
    if isinstance(value, tuple):
        runs = [[card for _, card in run] for _, run in groupby(enumerate(value), lambda at: at[1] - at[0])]
        return ",".join(f"{run[0]}..{run[-1]}" if len(run) > 2 else ",".join(map(str, run)) for run in runs)
    return f"{value:.12g}" if isinstance(value, float) else str(value).lower()
