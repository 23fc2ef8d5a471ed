"""Strategies, and the matchups that they are played in."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache
from typing import Any, NamedTuple, Protocol

from sim.game.rules import Rules
from sim.game.sights import OF_DEALERS_HAND, OF_PLAYERS_HAND, is_offered
from sim.game.view import Cell, shown_in_words
from sim.policy.counts import CardCount
from sim.policy.ramps import Ramp
from sim.prose import listed

Decide = Callable[..., object]  # takes what it looks at by name, and returns what `answers` reads


class Kind(Enum):
    """Where a strategy's decisions come from."""

    FUNCTION = auto()
    CHART = auto()  # or a Q-table
    BASIC = auto()  # a chart that the solver has yet to work out
    OPTIMAL = auto()  # the solver makes each one


class Entry(Protocol):
    """A strategy from a folder of them is called an entry. A Python one runs in a process of its own."""

    has_flipped: bool  # whether it has drawn a random number, in any game so far

    def answers_to(self, names: tuple[str, ...], questions: Sequence[tuple[object, ...]]) -> list[object]:
        """What it returns or raises for each tuple of values of these sights."""

    def flips_coins(self) -> bool:
        """Whether it drew random numbers for its latest answers."""

    def call(self, method: str, *arguments: object) -> Any:
        """Make any other request of its process."""


@dataclass(frozen=True)
class Strategy:
    name: str
    kind: Kind
    decide: Decide | None = None  # gives the move. Only a function or a chart has it
    looks_at: tuple[str, ...] = ()  # what `decide` is given, by the names in `game/sights.py`
    needs_dealers_cards: bool = False  # so it can't play rules that hide them
    built_in: bool = False
    known_as: str = ""  # its name among the built-in and installed ones; a user's own has none
    is_entry: bool = False  # one of the files in a folder, which are ranked among themselves
    is_known_pure: bool = False  # its answers need no checking here, as a chart's don't
    entry: Entry | None = None  # the process that runs a Python entry. `decide` then only asks that
    may_flip_coins: bool = False  # the command only deals games, and so can play a function that does
    drew_as_it_loaded: bool = False  # its file drew a global random number as it was run
    seconds: float | None = None  # the most that it may take over one answer
    threshold: int | None = None  # the N of stand-at-N
    description: str = ""  # where `decide` is only a stand-in, with no docstring of its own
    undecided: Callable[[Rules, Cell], bool] | None = None  # of a Q-table: whether it has no preference
    observes_count: bool = False  # it is a table whose observations end with a count
    ramp: Ramp | None = None  # the bets that a trained agent chooses
    # Notes on how it plays these rules. It raises InputError if it can't be meant for them.
    notes_on: Callable[[Rules], Iterable[str]] | None = None
    # A sign that it was made for other rules, such as "has soft hands, which lab lacks".
    misfit: Callable[[Rules], str | None] | None = None

    @property
    def runs_users_code(self) -> bool:
        """Whether asking it may run a user's code in this process."""
        return not (self.built_in or self.is_known_pure)

    @property
    def sees_player(self) -> bool:
        """Whether, as a dealer, it looks at the player's cards."""
        return self.kind is Kind.OPTIMAL or not set(OF_PLAYERS_HAND).isdisjoint(self.looks_at)


class Matchup(NamedTuple):
    """Everything that settles the odds of a game."""

    rules: Rules
    player: Strategy
    dealer: Strategy
    optional: bool = False  # nobody asked for it by name, so it is left out if it can't be played
    card_count: CardCount | None = None  # the player's

    @property
    def label(self) -> str:
        """For a sentence. A table's title is `matchup_title`."""
        return f"{self.rules.label} with player {self.player.name} against dealer {self.dealer.name}"

    @property
    def has_own_dealer(self) -> bool:
        """Whether the dealer is the one that the rules name, and not a user's function of the same name."""
        return self.dealer.known_as == self.rules.dealer

    @property
    def player_name(self) -> str:
        return f"{self.player.name} + {self.card_count.name}" if self.card_count else self.player.name

    @property
    def dealer_name(self) -> str:
        is_namesake = self.dealer.name == self.rules.dealer and not self.has_own_dealer
        return f"your {self.dealer.name}" if is_namesake else self.dealer.name

    @property
    def game(self) -> str:
        """The rules' label, with the dealer if it isn't theirs: `lab (dealer=match)`."""
        return self.rules.label if self.has_own_dealer else self.rules.label_with(dealer=self.dealer_name)


def why_unplayable(rules: Rules, player: Strategy) -> str | None:
    """A sentence, if the player goes by some part of the dealer's hand that these rules don't show."""
    wanted = [sight for sight in player.looks_at if sight in OF_DEALERS_HAND]
    if not rules.cards_shown:
        if not player.needs_dealers_cards:
            return None
        what = "the upcard" if wanted in ([], ["upcard"]) else "the dealer's cards"
        default = (
            ", or give that parameter a default"
            if wanted == ["upcard"] and player.kind is not Kind.CHART
            else ""
        )
        return f"{player.name} needs {what}, which {rules.label} hides; choose rules that show it{default}."
    if not wanted or any(is_offered(rules, sight) for sight in wanted):
        return None
    offered = listed(sight for sight in OF_DEALERS_HAND if is_offered(rules, sight))
    return (
        f"{player.name} looks at {wanted[0]}, but in {rules.label} the player sees "
        f"{shown_in_words(rules)}; look at {offered} instead."
    )


def can_deal(rules: Rules, dealer: Strategy) -> bool:
    """A dealer who looks at the player's hand needs there to be just one."""
    return rules.split_hands == 1 or not dealer.sees_player


@cache
def stand_at(threshold: int) -> Strategy:
    return Strategy(
        f"stand-at-{threshold}",
        Kind.FUNCTION,
        lambda total: total < threshold,
        ("total",),
        built_in=True,
        known_as=f"stand-at-{threshold}",
        threshold=threshold,
    )


def usual_threshold(rules: Rules) -> int:
    """The total to stand on in a game with this target: 17 for 21, 21 for 25."""
    return max(0, rules.target - 4)


BASIC = Strategy("basic", Kind.BASIC, built_in=True, known_as="basic")
OPTIMAL = Strategy("optimal", Kind.OPTIMAL, built_in=True, known_as="optimal")
