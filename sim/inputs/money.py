"""Reading amounts of money as people type them, such as `$20,000`, `20k` and `25 to 300`."""

import re
from collections.abc import Iterable

from sim import limits
from sim.errors import InputError
from sim.inputs.numbers import Amount, read_count, read_number
from sim.policy.ramps import Spread

_CURRENCY = re.compile(r"[$€£¥₹₩]|(?<![a-z])(?:usd|eur|gbp|cad|aud|chf)(?![a-z])", re.IGNORECASE)
_SIGNS = {"USD": "$", "EUR": "€", "GBP": "£"}
_BETWEEN_BETS = re.compile(r"(?<=[^\s-])\s*(?:[-:\u2013\u2014\u2212]|to)\s*", re.IGNORECASE)


def without_currency(text: str) -> str:
    return _CURRENCY.sub("", text).strip()


def currency_of(amounts: Iterable[object]) -> str:
    """The one currency that these amounts name, such as `$` or `CHF`. Empty if they name none."""
    named = [each.upper() for amount in amounts for each in _CURRENCY.findall(str(amount))]
    first, *others = list(dict.fromkeys(_SIGNS.get(each, each) for each in named)) or [""]
    if others:
        raise InputError(f"Amounts are given in both {first} and {others[0]}; give them all in one currency.")
    return first


def read_money(given: Amount, what: str) -> int:
    """A whole amount, with or without its currency."""
    if not isinstance(given, str):
        return read_count(given, what, most=limits.MONEY)
    text = re.sub(r"[\s'\u2019]", " ", without_currency(given))  # as in 20 000 and 20'000
    if re.match(r"0[,\d]|,|$", text):
        raise InputError(
            f"The {what} came as {given!r:.40}, as if a shell took a $ and a digit for a variable; "
            "leave the $ out, or put the amount in single quotes."
        )
    # A lone point could begin decimals. It marks thousands in euros, or beside another point or a comma.
    is_continental = currency_of([given]) == "€" or len(re.findall("[.,]", text)) > 1
    if is_continental and re.fullmatch(r"[1-9]\d{0,2}(\.\d{3})*(,00)?", text):
        text = text.replace(".", "").removesuffix(",00")
    return read_count(text.removesuffix(".00"), what, most=limits.MONEY)


def read_spread(given: Amount) -> Spread:
    """From `25-300`, `$25 to $300`, or `12` for 1 to 12."""
    ends = _BETWEEN_BETS.split(given.strip()) if isinstance(given, str) else [given]
    # `25,300` would be a number, and `$300` doesn't say what the smallest bet is.
    if len(ends) == 1 and not currency_of(ends) and not re.search(r"\d[, ]+[1-9]|\.\.|/", str(given)):
        return Spread(1, read_money(given, "spread"))
    if len(ends) != 2:
        raise InputError(f"The spread {given!r:.40} is not a smallest and a largest bet; write it as 25-300.")
    smallest = read_money(ends[0], "spread's smallest bet")
    largest = read_money(ends[1], "spread's largest bet")
    if smallest > largest:
        raise InputError(f"The spread {given!r:.40} runs backwards; write {largest}-{smallest}.")
    return Spread(smallest, largest)


def read_risk(given: float | str) -> float:
    risk = read_number(str(given).strip())
    if risk is None or not 0 < risk < 1:
        raise InputError(f"The risk must be between 0% and 100%, written as 5% or 0.05, not {given!r:.40}.")
    return risk
