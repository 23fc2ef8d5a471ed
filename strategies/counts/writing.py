"""A count as a file that `load_count` reads back."""

from collections.abc import Iterator
from fractions import Fraction

from sim.game.rules import Rules
from sim.policy.counts import CardCount, hand_and_upcard
from sim.prose import printable

_SETTINGS = "insure_from", "by", "start", "start_per_deck", "rounding", "decks"
_HIGHEST_IN_A_RANGE = 99  # that a file's reader takes


def count_file(count: CardCount, rules: Rules, comments: list[str]) -> str:
    """The count must have been fitted to the rules. Settings that are the default are left out."""
    lines = [f"# {printable(comment)}" for comment in comments]
    lines.append(f"tags = {{ {', '.join(_tags(count, rules))} }}")
    for key in _SETTINGS:
        if (value := getattr(count, key)) != getattr(CardCount, key):
            lines.append(f"{key} = {_value(value)}")
    lines += ["", "[plays]"]
    for written, indices in count.plays.items():
        label = " v ".join(filter(None, hand_and_upcard(rules, written)))
        lines.append(f'"{label}" = "{", ".join(index.as_written for index in indices)}"')
    return "\n".join(lines) + "\n"


def _tags(count: CardCount, rules: Rules) -> Iterator[str]:
    """Cards that follow one another and share a tag are written as a range, such as `2-6 = 1`."""
    runs: list[list[int]] = []
    for card, tag in count.tags.items():
        follows = count.tags.get(card - 1) == tag and rules.card_name(card - 1).isdigit()
        if follows and card <= _HIGHEST_IN_A_RANGE:
            runs[-1].append(card)
        else:
            runs.append([card])
    for first, *others in runs:
        cards = f"{first}-{others[-1]}" if others else rules.card_name(first)
        yield f"{cards} = {_value(count.tags[first])}"


def _value(value: str | int | Fraction) -> str:
    return f'"{value}"' if isinstance(value, str) else f"{float(value):g}"
