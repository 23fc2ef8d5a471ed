"""What is known about a rule key besides its type. `rule_keys` gives each key one `Key`."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

from sim.game.special_hands import SpecialHand
from sim.game.values import read_payout

Condition = Callable[[Any], bool]  # on the rules
LONGEST_DECK_IN_FULL = 20


@dataclass(frozen=True, eq=False)
class Key:
    expects: str  # completes "<key> must be ..."
    # The rule in plain words, with `in_words`' values in braces. A mapping words some values, and None the
    # rest. It must read truly in a list of rules and after "if", so a limit says "only" or "at most".
    says: str | Mapping[Any, str]
    fair: Any = None  # the value that favours neither seat, if any value could favour one
    topic: str = ""  # completes "the dealer gains from ..."
    nearby: Callable[[Any], Iterable[Any]] | None = None  # other values to try; by default, all of its type
    needs: Mapping[str, Condition] = field(default_factory=dict)  # of other keys, or it has no effect
    is_option: bool = False  # it matters only to a player who does more than hit and stand
    is_extra: bool = False  # a rare rule, which no student's program would have by mistake
    is_payout: bool = False  # it changes no rate, except through the player's choices
    also_called: tuple[str, ...] = ()
    read: Callable[[Any], Any] | None = None  # turns other ways of typing a value into the plain one


def switch(on: str, off: str, **more: Any) -> Key:
    return Key("true or false", {True: on, False: off}, **more)


def payout(says: str, topic: str, usual: tuple[float, ...], **more: Any) -> Key:
    expects = "a number above 0, up to 1,000, or odds such as 3:2"
    return Key(expects, says, 1.0, topic, lambda _: usual, is_payout=True, read=read_payout, **more)


def spelled(value: object) -> str:
    """A rule's value as it is typed after `--set KEY=`."""
    if value == ():
        return "none"
    if isinstance(value, tuple):
        if isinstance(value[0], SpecialHand):
            return f"[{', '.join(map(str, value))}]"
        if len(value) > LONGEST_DECK_IN_FULL and len(set(value)) < len(value):
            alike = groupby(Counter(value).items(), lambda counted: counted[1])
            parts = [(times, spelled(tuple(card for card, _ in cards))) for times, cards in alike]
            return ",".join(
                f"{run}x{times}" if times > 1 else run for times, runs in parts for run in runs.split(",")
            )
        runs = [[card for _, card in run] for _, run in groupby(enumerate(value), lambda at: at[1] - at[0])]
        return ",".join(f"{run[0]}..{run[-1]}" if len(run) > 2 else ",".join(map(str, run)) for run in runs)
    return f"{value:.12g}" if isinstance(value, float) else str(value).lower()
