"""Reading `--set`, which overrides rules. Several values make a sweep, with a game for each combination."""

import itertools
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from sim import limits
from sim.errors import InputError
from sim.game.keys import spelled
from sim.game.rules import DECKS, KEY_FOR_TERM, Rules, checked
from sim.game.variants import changed, switched_off_by
from sim.inputs.cards import read_cards
from sim.inputs.casino_terms import refuse_casino_terms

Settings = Mapping[str, object] | Iterable[str] | str
Sweep = dict[str, list[Any]]


def read_sweep(settings: Settings, rules: Rules | None = None) -> Sweep:
    """The values of each key, from texts such as `target=17..25` or from a mapping, to change `rules`."""
    settings = [settings] if isinstance(settings, str) else settings
    pairs = list(settings.items() if isinstance(settings, Mapping) else map(_split, settings))
    if rules:
        refuse_casino_terms(pairs, rules)
    sweep: Sweep = {}
    for key, given in pairs:
        values = [checked(key, value) for value in _alternatives(key, given)]
        if not values:
            raise InputError(f"No value is given for {key}; write {key}=VALUE.")
        sweep[key] = list(dict.fromkeys(sweep.get(key, []) + values))
    check_rows(count_variants(sweep))
    return sweep


def count_variants(sweep: Sweep) -> int:
    return math.prod(map(len, sweep.values()))


def variants(rules: Rules, sweep: Sweep) -> list[Rules]:
    """The rules with each combination of the sweep's values."""
    if not sweep:
        return [rules]
    combinations = itertools.product(*sweep.values())
    return [changed(rules, **dict(zip(sweep, values, strict=True))) for values in combinations]


def check_effect(sources: Sequence[Rules], sweep: Sweep) -> None:
    """Refuse a change to a key that another key switches off in every row."""
    rows = [(source, rules) for source in sources for rules in variants(source, sweep)]
    for key in sweep:
        changes = [rules for source, rules in rows if getattr(rules, key) != getattr(source, key)]
        if changes and all(switched_off_by(rules, key) for _, rules in rows):
            raise InputError(has_no_effect(changes[0], key))


def has_no_effect(rules: Rules, key: str) -> str:
    other = str(switched_off_by(rules, key))
    value = spelled(getattr(rules, other))
    return (
        f"Setting {key} has no effect in {rules.name}, which has {other}={value:.40}; "
        f"change {other} too, or leave {key} out."
    )


def check_rows(rows: int) -> None:
    if rows > limits.ROWS:
        raise InputError(
            f"That makes {rows:,} rows of results, past the limit of {limits.ROWS:,}; ask for fewer values."
        )


def expand_range(text: str) -> list[str]:
    """Each text that a range stands for: `stand-at-16..17` is `stand-at-16` and `stand-at-17`."""
    match = re.fullmatch(r"([a-z][a-z-]*-)?(-?\d{1,18}) *\.\. *(-?\d{1,18})", text.strip().lower())
    if not match:
        return [text]
    prefix, low, high = match[1] or "", int(match[2]), int(match[3])
    if low > high:
        raise InputError(f"The range {text!r} runs backwards; write {prefix}{high}..{low}.")
    if high - low >= limits.ROWS:
        raise InputError(f"The range {text!r} is past the limit of {limits.ROWS:,} values; narrow it.")
    return [f"{prefix}{number}" for number in range(low, high + 1)]


def _split(setting: str) -> tuple[str, str]:
    key, equals, value = setting.partition("=")
    key = key.strip().lower().replace("-", "_")
    if not equals and key not in KEY_FOR_TERM:  # a bare h17 is refused with what to write instead
        raise InputError(f"The setting {setting!r} has no value; write KEY=VALUE, such as target=25.")
    return key, value


def _alternatives(key: str, given: Any) -> list[Any]:
    """The values to sweep over. One deck is itself a list, so several decks are a list of lists."""
    if isinstance(given, str):
        if key in DECKS:
            return [read_deck(deck) for deck in re.split(r"\]\s*,\s*\[", given.strip(" []"))]
        if key == "double":  # whose value is itself a range
            return _items(given.replace("..", "-"))
        if key == "penetration":
            return [share for item in given.split(",") for share in _shares(item)]
        return [given] if key == "special_hands" else _items(given)
    if not hasattr(given, "__len__"):
        return [given]
    first = next(iter(given), None)
    holds_lists = isinstance(first, Iterable) and not isinstance(first, Mapping)
    if key in (*DECKS, "special_hands") and (isinstance(given, Mapping) or not holds_lists):
        return [given]
    check_rows(len(given))
    return list(given)


def _shares(text: str) -> list[str]:
    """The shares in `0.5..0.9` or `65%..85%`, in steps of 10, 5 or 1 points: the largest that fits."""
    if ".." not in text:
        return _items(text)
    low, high = (round(100 * checked("penetration", end.strip()), 6) for end in text.split("..", 1))
    step = next((step for step in (10, 5, 1) if low % step == high % step == 0), None)
    if step is None or low > high:
        raise InputError(f"The range {text!r:.40} must rise between whole percentages, as 50%..90% does.")
    return [f"{share}%" for share in range(int(low), int(high) + 1, step)]


def read_deck(text: str) -> list[int]:
    """The cards that a text lists: `1..9x4` is four each of 1 to 9."""
    cards: list[str] = []
    for item in _items("" if text.strip().lower() == "none" else text):
        repeated = re.fullmatch(r"(.+?) *[x×*] *(\d{1,5})", item)
        values, times = (expand_range(repeated[1]), int(repeated[2])) if repeated else ([item], 1)
        if len(cards) + len(values) * times > limits.DECK:
            raise InputError(
                f"The cards {text!r:.40} are past the limit of {limits.DECK:,} in a deck; use fewer."
            )
        cards += values * times
    return read_cards(cards)


def _items(text: str) -> list[str]:
    """The values between the commas, with each range written out."""
    items: list[str] = []
    # The comma in 1,000 can't be between two values, since no value starts with a zero.
    for item in re.sub(r"(?<=\d),(?=0\d\d\b)", "", text.lower()).split(","):
        items += filter(None, expand_range(item.strip(" \"'")))
        check_rows(len(items))
    return items
