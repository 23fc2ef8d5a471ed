"""Amounts of money and ramps of bets in words, for the sheets and plots of `count` and `evening`."""

from collections.abc import Sequence

from sim.policy.ramps import Ramp
from sim.prose import listed

COUNTS_IN_WORDS = {
    "true": "The true count is the sum of the tags of the cards seen, divided by the decks still unseen.",
    "running": "The running count is the count's starting number, plus the tags of the cards seen.",
}


def money(amount: float, currency: str, decimals: int | None = None, signed: bool = False) -> str:
    """Such as `$20,000`, `-CHF 1.50` or `2.5`. By default it has only the decimals that it needs."""
    if decimals is None and currency and amount % 1:
        decimals = 2
    digits = f"{abs(amount):,.12g}" if decimals is None else f"{abs(amount):,.{decimals}f}"
    sign = "-" if amount < 0 and digits.strip("0.") else "+" if signed else ""
    return f"{sign}{currency}{' ' if currency.isalpha() else ''}{digits}"


def bet_range(ramp: Ramp, currency: str) -> str:
    """`$25 to $300`, or just `$25` for a flat bet."""
    return " to ".join(dict.fromkeys(money(bet, currency) for bet in (ramp.smallest, ramp.largest)))


def level_in_figures(level: int) -> str:
    return f"{level:+d}" if level else "0"


def ramp_in_words(ramp: Ramp, currency: str, count: str) -> str:
    """Such as `$25 at a true count of 0 or less, $50 at +1, and $100 from +2 up`."""
    bets = [money(bet, currency) if bet else "nothing" for _, bet in ramp.steps]
    if len(bets) == 1:
        return f"{bets[0]} at every count"
    starts = [level for level, _ in ramp.steps]
    steps = [f"{bets[0]} at a {count} of {level_in_figures(starts[1] - 1)} or less"]
    for bet, start, following in zip(bets[1:], starts[1:], starts[2:], strict=False):
        levels = dict.fromkeys(map(level_in_figures, (start, following - 1)))
        steps.append(f"{bet} at {' to '.join(levels)}")
    return listed([*steps, f"{bets[-1]} from {level_in_figures(starts[-1])} up"])


def told_apart(names: Sequence[str]) -> list[str]:
    """The names, with `#1`, `#2` and so on after those that are alike."""
    return [
        f"{name} #{names[: at + 1].count(name)}" if names.count(name) > 1 else name
        for at, name in enumerate(names)
    ]
