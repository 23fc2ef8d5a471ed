"""The rules of a game, as data that has been checked."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations_with_replacement
from typing import Annotated, Any, get_origin, get_type_hints

import msgspec

from sim import limits
from sim.errors import InputError, nearest
from sim.game.deck import Deck, deck_of
from sim.game.keys import Key, spelled
from sim.game.moves import DOUBLE, HIT, SPLIT, STAND, SURRENDER, Moves
from sim.game.rule_keys import ACE as ACE
from sim.game.rule_keys import RuleKeys, Unstated
from sim.game.values import hyphenated, refuse_fractions


@dataclass(frozen=True)
class Rules(RuleKeys):
    """One variant of the game."""

    def __post_init__(self) -> None:
        for key in KEYS:
            object.__setattr__(self, key, checked(key, getattr(self, key)))
        object.__setattr__(self, "cards", tuple(sorted(self.cards)))
        object.__setattr__(self, "dealer", hyphenated(self.dealer))
        most = limits.REPLACED_CARD_VALUES if self.replace else limits.CARD_VALUES
        if (values := len(self.deck.values)) > most:
            raise InputError(f"The deck has {values:,} card values, past the limit of {most}; use fewer.")
        if (size := self.deck.size) > limits.DECK:
            raise InputError(f"The deck has {size:,} cards, past the limit of {limits.DECK:,}; use fewer.")
        if self.player_must_reach > self.target:
            raise InputError(
                f"No hand can stand past the target; set player_must_reach to {self.target} or less."
            )
        if 0 < self.dealer_pushes_on <= self.target:
            raise InputError(
                f"Only a bust can push; set dealer_pushes_on to {self.target + 1} or more, or to 0."
            )
        if self.penetration and self.replace:
            raise InputError("With replace=true no card stays out, so a penetration needs replace=false.")
        if self.options and self.opening_cards != 2:
            key = self.options[0]
            raise InputError(
                f"The rule {key} needs two opening cards; set opening_cards=2, or {key}={KEYS[key].fair}."
            )

    @cached_property
    def deck(self) -> Deck:
        return deck_of(self.cards, self.copies, self.replace)

    @property
    def states_penetration(self) -> bool:
        return not isinstance(self.penetration, Unstated)

    @property
    def cut_card(self) -> int:
        """No game starts once so many cards are gone."""
        return max(1, round(self.penetration * self.deck.size))

    @cached_property
    def without_deck(self) -> Hashable:
        """All that the state machine reads, which is the same for every deck of these card values."""
        return self.deck.values, *(getattr(self, key) for key in KEYS if key not in _NOT_READ_IN_PLAY)

    @cached_property
    def options(self) -> list[str]:
        """The keys that allow more than hitting and standing."""
        return [key for key, about in KEYS.items() if about.is_option and getattr(self, key) != about.fair]

    @property
    def moves(self) -> Moves:
        """All that the player can ever make."""
        return STAND, HIT, *(move for move, key in _BROUGHT_BY.items() if key in self.options)

    @cached_property
    def doubling_totals(self) -> range:
        ends = {"none": "1-0", "any": f"0-{self.target}"}.get(self.double, self.double).split("-")
        return range(int(ends[0]), int(ends[-1]) + 1)

    @cached_property
    def cards_shown(self) -> int:
        """How many of the dealer's opening cards lie face up."""
        if self.dealer_shows_both and self.opening_cards == 2:
            return 2
        return min(int(self.dealer_shows_card), self.opening_cards)

    @cached_property
    def cards_counted(self) -> int:
        """The most cards in the player's hand that any rule tells apart. 0 if no rule counts them."""
        return self.card_trick

    @cached_property
    def has_aces(self) -> bool:
        return self.ace_bonus > 0 and ACE in self.cards

    @cached_property
    def has_naturals(self) -> bool:
        """Whether any two cards make the target."""
        return any(
            self.target in (low + high, low + high + self.ace_bonus * (low == ACE))
            for low, high in combinations_with_replacement(self.deck.values, 2)
        )

    @property
    def peeks_at_hole_card(self) -> bool:
        """Whether the player may learn from the peek that the dealer has no natural."""
        return self.dealer_peeks and self.has_naturals and self.cards_shown < self.opening_cards

    @property
    def naturals_matter(self) -> bool:
        """Whether a natural is anything more than a hand on the target."""
        wins_more = self.natural_priority != "none" or self.natural_pays != 1 or self.player_natural_wins
        return wins_more or self.dealer_peeks or self.insurance

    def card_name(self, card: int) -> str:
        return "A" if card == ACE and self.has_aces else str(card)

    @property
    def label(self) -> str:
        """The name, and any keys that were overridden: `lab (ties=dealer)`."""
        return self.label_with()

    def label_with(self, **more: str) -> str:
        values = {key: spelled(getattr(self, key)) for key in self.overridden} | more
        changes = ", ".join(f"{key}={value}" for key, value in values.items())
        return f"{self.name} ({changes})" if changes else self.name


_BROUGHT_BY = {DOUBLE: "double", SPLIT: "split_hands", SURRENDER: "surrender"}
_NOT_READ_IN_PLAY = "cards", "copies", "replace", "penetration", "dealer"
TYPES = {
    key: hint
    for key, hint in get_type_hints(Rules, include_extras=True).items()
    if get_origin(hint) is Annotated
}
KEYS: dict[str, Key] = {key: hint.__metadata__[-1] for key, hint in TYPES.items()}


def checked(key: str, value: Any) -> Any:
    """The value as the key's own type; text such as `17`, `true` or `3:2` is read."""
    if isinstance(value, Unstated):
        return value
    about = key_named(key)
    plain = list(value[: limits.DECK + 1]) if isinstance(value, range) else value
    plain = plain.tolist() if hasattr(plain, "tolist") else plain  # NumPy's numbers and arrays
    try:
        return msgspec.convert(about.read(plain) if about.read else plain, TYPES[key], strict=False)
    except msgspec.ValidationError:
        if key == "cards" and isinstance(plain, list | tuple):
            refuse_fractions(plain)
        raise InputError(f"The rule {key} must be {about.expects}, not {value!r:.60}.") from None


def key_named(name: str) -> Key:
    if name in KEYS:
        return KEYS[name]
    ours = {alias: key for key, about in KEYS.items() for alias in about.also_called}
    if name in ours:
        raise InputError(
            f"There is no rule {name!r}; use {ours[name]!r}, which takes {KEYS[ours[name]].expects}."
        )
    near = nearest(name, [*KEYS, *ours], likeness=0.75)
    mend = f"did you mean {ours.get(near, near)!r}?" if near else "sim list shows them all."
    raise InputError(f"There is no rule {name!r}; {mend}")
