"""The rules of a game, as data that has been checked."""

from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations_with_replacement
from statistics import fmean
from typing import Annotated, Any, get_origin, get_type_hints

import msgspec
from msgspec.structs import replace

from sim import limits
from sim.errors import InputError, nearest
from sim.game.deck import Deck, deck_of
from sim.game.keys import Key, spelled
from sim.game.moves import DOUBLE, HIT, SPLIT, STAND, SURRENDER, Moves
from sim.game.rule_keys import ACE as ACE
from sim.game.rule_keys import RuleKeys, Unstated
from sim.game.special_checks import special_faults
from sim.game.special_hands import Cards, SpecialHand, parts_of
from sim.game.special_hands import Seat as Seat
from sim.game.values import hyphenated, refuse_fractions
from sim.prose import counted

SEATS: tuple[Seat, Seat] = "player", "dealer"


@dataclass(frozen=True)
class Rules(RuleKeys):
    """One variant of the game."""

    def __post_init__(self) -> None:
        for key in KEYS:
            object.__setattr__(self, key, checked(key, getattr(self, key)))
        for key in DECKS:
            object.__setattr__(self, key, tuple(sorted(getattr(self, key))))
        object.__setattr__(self, "dealer", hyphenated(self.dealer))
        most = limits.REPLACED_CARD_VALUES if self.replace else limits.CARD_VALUES
        if (values := len(self.deck.values)) > most:
            raise InputError(f"The deck has {values:,} card values, past the limit of {most}; use fewer.")
        if (size := self.deck.size) > limits.DECK:
            raise InputError(f"The deck has {size:,} cards, past the limit of {limits.DECK:,}; use fewer.")
        if self.player_must_reach > self.target:
            raise InputError(
                f"The player would have to hit until bust; set player_must_reach to {self.target} or less."
            )
        if self.bust_below > self.target:
            raise InputError(f"Every total would be bust; set bust_below to {self.target} or less.")
        if 0 < self.dealer_pushes_on <= self.target:
            raise InputError(
                "The rule dealer_pushes_on is for a total on which the dealer is bust; "
                f"set it to {self.target + 1} or more, or to 0."
            )
        if self.penetration and self.replace:
            raise InputError(
                "Drawn cards go back, so the deck never runs down to a shuffle; "
                "a penetration needs replace=false."
            )
        if self.options and self.opening_cards != 2:
            key = self.options[0]
            raise InputError(
                f"The rule {key} needs two opening cards; set opening_cards=2, or {key}={KEYS[key].fair}."
            )
        for fault in self._faults_of_cycles():
            raise InputError(fault)
        for fault in (
            special_faults(self, self.full_deck, self.special_hands_of) if self.special_hands else ()
        ):
            raise InputError(fault)

    def _faults_of_cycles(self) -> Iterator[str]:
        """A sentence for each fault in rules under which a game can come back to an earlier state.

        It can where cards subtract, and with an opening deck, since a card outside that is drawn again.
        """
        deck, opening, subtracts = self.deck, Counter(self.opening_deck), self.cards[0] < 0
        if 0 in deck.values:
            yield "A card worth 0 leaves a hand as it is, so a game might never end; leave it out of cards."
        if strays := sorted(opening.keys() - deck.values):
            yield f"The opening_deck has {strays[0]}, which cards lacks; choose its values from those."
        if len({times / deck.holds(card) for card, times in opening.items()}) > 1:
            alike = spelled(tuple(card for card in self.cards if card in opening))
            yield f"An opening_deck must hold its values in the same proportions as cards; write {alike:.60}."
        if subtracts and not self.bust_below:
            yield "Cards subtract and no total is too low, so a game might never end; set bust_below=1."
        if subtracts and self.has_aces:
            yield "Aces can't be solved together with cards that subtract; set ace_bonus=0."
        if self.cards_shown and self.opening_values[0] < 0:
            yield "A card that the dealer shows can't subtract; give an opening_deck of cards that add."
        cause = "cards that subtract" if subtracts else "an opening_deck"
        if (subtracts or opening) and not self.replace:
            yield f"A game with {cause} can be solved only if drawn cards go back; set replace=true."
        if (subtracts or opening) and self.split_hands > 1:
            yield f"Splitting can't be solved in a game with {cause}; set split_hands=1."

    @cached_property
    def full_deck(self) -> Deck:
        return deck_of(self.cards, self.copies, self.replace)

    @cached_property
    def deck(self) -> Deck:
        """What a game is dealt from."""
        return self.full_deck.without(self.cards_gone) if self.cards_gone else self.full_deck

    @property
    def states_penetration(self) -> bool:
        return not isinstance(self.penetration, Unstated)

    @property
    def cut_card(self) -> int:
        """How many cards are dealt before a shuffle. No game starts once so many are gone."""
        return max(1, round(self.penetration * self.full_deck.size))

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
        """Every move that the player may make at some point of a game."""
        options = [*self.options, *["surrender"] * (self.plays_on_after_double and self.double_rescue)]
        return STAND, HIT, *(move for move, key in _KEY_THAT_ALLOWS.items() if key in options)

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
    def most_cards_that_matter(self) -> int:
        """The most cards in the player's hand that any rule tells apart, or 0 if no rule counts them.

        With a five-card trick it is 5: hands of two, three, four and five cards all differ.
        """
        most_held = limits.TARGET if self.cards[0] < 0 else self.target // self.cards[0]
        ends_doubling = self.double != "none" and 2 < self.double_up_to < most_held
        return max(self.card_trick, ends_doubling * (self.double_up_to + 1), self._cards_counted("player"))

    @cached_property
    def counts_doubled_cards(self) -> bool:
        """Whether any rule goes by the cards of a doubled hand, or by their number."""
        entries = (each for each in self.special_hands if each.seat != "dealer" and each.after_double)
        return bool(self.card_trick or any(each.most_cards_that_matter for each in entries))

    @cached_property
    def dealer_cards_counted(self) -> int:
        """The most cards in the dealer's hand that any rule tells apart. It is past the opening cards."""
        return max(self.opening_cards + 1, self._cards_counted("dealer"))

    def _cards_counted(self, seat: Seat) -> int:
        return max(
            (each.most_cards_that_matter for each in self.special_hands if each.seat in (seat, "both")),
            default=0,
        )

    @cached_property
    def special_hands_of(self) -> dict[Seat, list[SpecialHand]]:
        """Each seat's special hands: those in `special_hands`, the card trick and the natural."""
        entries = list(self.special_hands)
        if size := self.card_trick:
            name, pays = f"{size}-card trick", self.card_trick_pays
            entries.append(SpecialHand(name, size=size, or_more=True, pays=pays, wins_at_once=True))
        for seat in SEATS if self.opening_cards == 2 else ():
            natural = SpecialHand("natural", size=2, total=self.target, seat=seat, after_split=False)
            natural = replace(natural, rank=int(self.natural_priority in (seat, "both")))
            if seat == "dealer":
                entries.append(natural)
            elif not 0 < self.card_trick <= 2:  # or else it is paid as a trick
                entries.append(
                    replace(natural, pays=self.natural_pays, wins_at_once=self.player_natural_wins)
                )
        return {seat: [each for each in entries if each.seat in (seat, "both")] for seat in SEATS}

    @cached_property
    def special_hands_end_turns(self) -> bool:
        return any(each.ends_turn for entries in self.special_hands_of.values() for each in entries)

    @cached_property
    def special_naturals(self) -> list[SpecialHand]:
        """The entries of `special_hands` that every natural fits, such as Pontoon's pontoon."""
        return [
            each
            for each in self.special_hands
            if all(each.fits(self.target, 2, cards, False, False) for cards in self._naturals)
        ]

    @cached_property
    def special_cards(self) -> dict[Seat, set[Cards]]:
        """For each seat, the cards that may grow into a special hand: 6, 6-7, 7-8 and so on, for 6-7-8."""
        return {seat: parts_of(entries) for seat, entries in self.special_hands_of.items()}

    @cached_property
    def plays_on_after_double(self) -> bool:
        return self.double != "none" and (self.hit_after_double or self.double_rescue)

    @cached_property
    def split_hands_differ(self) -> bool:
        """Whether a hand has other prospects for having been split, even once it has drawn."""
        doubles_later = self.double != "none" and self.double_up_to > 2
        lacks_special_hands = not all(each.after_split for each in self.special_hands)
        return lacks_special_hands or (doubles_later and not self.double_after_split)

    @cached_property
    def opening_values(self) -> tuple[int, ...]:
        """The card values that an opening hand may hold, lowest first."""
        return tuple(dict.fromkeys(self.opening_deck)) or self.deck.values

    @property
    def cards_in_a_hand(self) -> float:
        """Roughly how many cards it takes to go bust.

        Where some subtract, the mean card may be near 0, and a total gets there by a random walk instead.
        """
        drift = abs(fmean(self.cards))
        wander = fmean(card * card for card in self.cards) / self.target if self.cards[0] < 0 else 0
        return self.target / max(drift, wander)

    @cached_property
    def has_aces(self) -> bool:
        return self.ace_bonus > 0 and ACE in self.cards

    @cached_property
    def has_naturals(self) -> bool:
        """Whether any two cards make the target."""
        return bool(self._naturals)

    @cached_property
    def _naturals(self) -> list[Cards]:
        return [
            (low, high)
            for low, high in combinations_with_replacement(self.opening_values, 2)
            if self.target in (low + high, low + high + self.ace_bonus * (low == ACE))
        ]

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
        changes = [f"{key}={value}" for key, value in values.items()]
        notes = ", ".join(filter(None, [*changes, self.shoe_label]))
        return f"{self.name} ({notes})" if notes else self.name

    @property
    def shoe_label(self) -> str:
        """Where in the shoe the game is dealt, unless that goes without saying."""
        if self.cards_gone:
            return f"{counted(len(self.cards_gone), 'card')} seen"
        return "fresh shoe" if self.unused_penetration else ""

    @property
    def cards_gone_as_typed(self) -> str:
        """As `--seen` takes them: `A,5x2,10x12`."""
        gone = Counter(map(self.card_name, self.cards_gone))
        return ",".join(f"{card}x{times}" if times > 1 else card for card, times in gone.items())


DECKS = "cards", "opening_deck"  # the keys that list cards
_KEY_THAT_ALLOWS = {DOUBLE: "double", SPLIT: "split_hands", SURRENDER: "surrender"}
_NOT_READ_IN_PLAY = "cards", "copies", "replace", "penetration", "dealer"
TYPES = {
    key: hint
    for key, hint in get_type_hints(Rules, include_extras=True).items()
    if get_origin(hint) is Annotated
}
KEYS: dict[str, Key] = {key: hint.__metadata__[-1] for key, hint in TYPES.items()}
KEY_FOR_TERM = {term: key for key, about in KEYS.items() for term in about.also_called}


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
        if key in DECKS and isinstance(plain, list | tuple):
            refuse_fractions(plain)
        raise InputError(f"The rule {key} must be {about.expects}, not {value!r:.60}.") from None


def key_named(name: str) -> Key:
    if name in KEYS:
        return KEYS[name]
    near = nearest(name, [*KEYS, *KEY_FOR_TERM], likeness=0.75)
    mend = f"did you mean {KEY_FOR_TERM.get(near, near)!r}?" if near else "sim list shows them all."
    raise InputError(f"There is no rule {name!r}; {mend}")
