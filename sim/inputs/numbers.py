"""Reading whole numbers, fractions and percentages as people type them, such as `1M` and `0.5%`."""

import numbers
import re
from decimal import Decimal

from sim import limits
from sim.errors import InputError

Amount = int | float | str

_COUNT = re.compile(
    r"(-?\d{1,3}(?:[, ]\d{3})+|-?\d[\d_]*|-?\d*\.\d+(?= *[a-z]))(?:e\+?(\d{1,3})| *([kmbt]))?"
)
_POWERS = {None: 0, "k": 3, "m": 6, "b": 9, "t": 12}


def read_count(given: Amount, what: str, least: int = 1, most: int = limits.GAMES) -> int:
    """A whole number, from `1000000`, `1,000,000`, `1_000_000`, `1e6` or `1M`."""
    count = _number(given)
    # The point may group thousands or begin decimals, and a wrong guess would change the answer.
    if isinstance(given, str) and re.fullmatch(r"[1-9]\d{0,2}(\.\d{3})+", given.strip()):
        raise InputError(
            f"The {what}, {given:.40}, has a point in it; "
            f"if that marks thousands, write {given.replace('.', ''):.40}."
        )
    if count is None or count < least or count != count.to_integral_value():
        raise InputError(f"The {what} must be a whole number of {least} or more, not {given!r:.40}.")
    if count > most:
        raise InputError(f"The {what} is past the limit of {most:,}; ask for less.")
    return int(count)


def _number(given: Amount) -> Decimal | None:
    if isinstance(given, numbers.Real) and not isinstance(given, bool):
        number = Decimal(int(given)) if isinstance(given, numbers.Integral) else Decimal(float(given))
        return None if number.is_nan() else number
    match = _COUNT.fullmatch(str(given).strip().lower())
    if not match:
        return None
    return Decimal(f"{re.sub('[, _]', '', match[1])}e{match[2] or _POWERS[match[3]]}")


def read_edge(given: float | str) -> float:
    edge = read_number(str(given).strip())
    if edge is None or not -1 < edge < 1:
        raise InputError(f"The edge must be between -1 and 1, such as 0.01 or 1%, not {given!r:.40}.")
    return edge


def read_number(text: str) -> float | None:
    """A number, perhaps as a percentage or with a decimal comma."""
    try:
        number = float(text.removesuffix("%").replace(",", ".").replace("\u2212", "-"))
    except ValueError:
        return None
    return number / 100 if text.endswith("%") else number
