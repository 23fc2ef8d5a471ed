"""A program's counts against the exact odds."""

from collections.abc import Iterator

from sim.analyses.check import Check, Variant
from sim.prose import counted
from sim.reports.sentences import percent
from sim.reports.sheet import Block, Sheet

MOST_LISTED = 15


def blocks(check: Check) -> Iterator[Block]:
    games = sum(check.outcomes)
    rows = [
        [name, f"{count:,}", f"{rate * games:,.1f}", percent(count / games, 3), percent(rate, 3)]
        for (name, count), rate in zip(check.outcomes._asdict().items(), check.rates[:3], strict=True)
    ]
    yield Sheet(check.matchup.label, ["", "yours", "expected", "your rate", "exact rate"], rows)

    yours = f"Your counts, from {counted(games, 'game')},"
    p_value = f"p = {check.p_value:.2g}" if check.p_value >= 1e-9 else "p < 1e-09"
    if check.consistent:
        yield f"{yours} fit these rules: the gap is noise ({p_value})."
    else:
        yield f"{yours} do not fit these rules: the gap is not noise ({p_value})."
    if check.fitting:
        yield _variants_sheet(check)
    if not check.consistent:
        yield _likeliest_cause(check)
    if check.games_needed:
        needed = round(check.games_needed, 2 - len(str(check.games_needed)))
        yield f"The sample is too small to tell these variants apart; about {needed:,} games would do."


def _variants_sheet(check: Check) -> Sheet:
    shown, rest = check.fitting[:MOST_LISTED], check.fitting[MOST_LISTED:]
    rows = [
        [
            each.dealer,
            each.setting or "none",
            *(percent(rate, 3) for rate in each.rates[:2]),
            f"{each.p_value:.2g}",
        ]
        for each in shown
    ]
    if rest:
        rows.append([f"{len(rest)} more", "", "", "", ""])
    title = "Variants that fit too" if check.consistent else "Variants that do fit"
    return Sheet(title, ["dealer", "rule changed", "win", "tie", "p"], rows, text_columns=2)


def _likeliest_cause(check: Check) -> str:
    if check.fitting_presets:
        name = check.fitting_presets[0]
        return (
            f"Before you look for a bug: they fit {name} as it is. If that is your game, add --rules {name}."
        )
    if check.fits_swapped:
        return "Before you look for a bug: they fit with wins and losses swapped. Count the player's wins."
    if check.fitting:
        return f"They fit best if {_in_words(check.fitting[0])}."
    return "No built-in dealer fits, even with one rule changed; look at your player and your dealing."


def _in_words(variant: Variant) -> str:
    dealer = f"your dealer plays {variant.dealer}"
    if variant.dealer == "match":
        dealer += " (it stops once level with the player)"
    if variant.change.get("ties") == "dealer":
        return f"{dealer} and takes the ties (ties=dealer)"
    return f"{dealer} and your rules have {variant.setting}" if variant.change else dealer
