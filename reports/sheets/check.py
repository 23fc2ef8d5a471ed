"""What `sim check` says of a program's wins, ties and losses, or of those of a class of students."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from sim.analyses.check import Check, Variant
from sim.game.variants import in_words
from sim.prose import counted, listed
from sim.reports.labels import matchup_title
from sim.reports.sentences import percent
from sim.reports.sheet import Block, Sheet
from sim.stats.fit import SIGNIFICANCE
from sim.stats.results import Failure

MOST_LISTED = 15
AUDITED = "lab", "exercise"
_CANCELLING = "So could a larger bug, if it helps the player about as often as the dealer."
_ABOUT_P = (
    "p is the chance that a correct program would be at least this far off. "
    f"Counts fit if p is {SIGNIFICANCE} or more."
)
_BY_CHANCE = "That is only a guess: many different games give much the same wins, ties and losses."


def blocks(check: Check) -> Iterator[Block]:
    games, (rates, dealt) = sum(check.outcomes), check.expected
    rows = [
        [name, f"{count:,}", f"{rate * games:,.1f}", percent(count / games, 3), percent(rate, 3)]
        for (name, count), rate in zip(check.outcomes._asdict().items(), rates.shares, strict=True)
    ]
    yield Sheet(
        matchup_title(check.matchup),
        ["", "yours", "expected", "your rate", "dealt rate" if dealt else "exact rate"],
        rows,
    )
    if dealt:
        yield f"A game with splits has no exact rates, so these come from {dealt:,} games that sim dealt."
    yield _verdict(check)
    if check.consistent is not None:
        yield _ABOUT_P
    if check.consistent is not None and check.fitting:
        yield _variants_sheet(check)
    if check.consistent is False:
        yield _possible_cause(check)
    if check.consistent is not None and check.games_needed:
        needed = _about(check.games_needed)
        yield f"Your games are too few to tell these variants apart; {needed} games would do."
    yield from _audit_advice([check])


def class_blocks(results: Sequence[Check | Failure]) -> Iterator[Block]:
    verdicts = {True: "fits", False: "doesn't fit", None: "can't tell"}
    rows = [
        [
            each.name or "",
            verdicts[each.consistent],
            _remark(each),
            f"{sum(each.outcomes):,}",
            f"{each.p_value:.2g}",
        ]
        if isinstance(each, Check)
        else [each.names["name"], "not checked", each.error, "", ""]
        for each in results
    ]
    games = {matchup_title(each.matchup) for each in results if isinstance(each, Check)}
    title = games.pop() if len(games) == 1 else "Each program against the rules that its row names"
    yield Sheet(title, ["name", "verdict", "remark", "games", "p"], rows, text_columns=3)
    tally = (f"{verdict}: {number:,}" for verdict, number in Counter(row[1] for row in rows).items())
    yield f"{counted(len(rows), 'program')}. {'; '.join(tally).capitalize()}."
    checks = [each for each in results if isinstance(each, Check)]
    if checks:
        yield _ABOUT_P
    if any(each.consistent for each in checks):
        yield f"Counts that fit can still hide a bug as small as the remark says. {_CANCELLING}"
    if any(_remark(each).startswith("perhaps") for each in checks):
        yield f'"Perhaps" names a change that would give those counts. {_BY_CHANCE}'
    yield from _audit_advice(checks)


def _audit_advice(checks: Sequence[Check]) -> Iterator[str]:
    if any(each.matchup.rules.name in AUDITED for each in checks):
        yield "If a person can play the program at a terminal, sim audit checks it game by game."


def _hidden_bug(check: Check) -> str:
    return f"1 game in {int(1 / check.hidden_bug):,}"


def _remark(check: Check) -> str:
    if check.consistent is None:
        return f"needs {_about(check.games_to_catch_a_bug)} games"
    if check.consistent:
        return f"a bug in {_hidden_bug(check)} could hide"
    return f"perhaps {guess}" if (guess := _first_guess(check)) else "no small change explains it"


def _first_guess(check: Check) -> str:
    """The simplest explanation of counts that don't fit, or nothing if none was found."""
    if check.fitting_presets:
        return f"the game is {check.fitting_presets[0]}"
    if check.fits_swapped:
        return "wins and losses are swapped"
    return listed(_differences(check, check.fitting[0])) if check.fitting else ""


def _verdict(check: Check) -> str:
    yours = f"Your counts, from {counted(sum(check.outcomes), 'game')},"
    p_value = f"p = {check.p_value:.2g}" if check.p_value >= 1e-9 else "p < 1e-09"
    if check.consistent is None:
        needed = _about(check.games_to_catch_a_bug)
        return f"Can't tell. {yours} are too few to show an ordinary bug; play {needed} games or more."
    if check.consistent:
        hidden = f"A bug that changes the winner of {_hidden_bug(check)} could still hide. {_CANCELLING}"
        return f"{yours} fit these rules: the difference could be luck ({p_value}). {hidden}"
    return f"{yours} do not fit these rules: the difference is too large to be luck ({p_value})."


def _about(games: int) -> str:
    """Rounded up to two significant digits."""
    unit = 10 ** max(0, len(str(games)) - 2)
    return f"about {-(-games // unit) * unit:,}"


def _variants_sheet(check: Check) -> Sheet:
    shown, rest = check.fitting[:MOST_LISTED], check.fitting[MOST_LISTED:]
    rows = [
        [
            each.player.name,
            each.dealer.name,
            each.setting or "none",
            percent(each.rates.win, 3),
            percent(each.rates.tie, 3),
            f"{each.p_value:.2g}",
        ]
        for each in shown
    ]
    if rest:
        rows.append([f"{len(rest)} more", "", "", "", "", ""])
    title = (
        "Variants of the game that your counts fit too"
        if check.consistent
        else "Variants of the game that could give your counts"
    )
    return Sheet(title, ["player", "dealer", "rule changed", "win", "tie", "p"], rows, text_columns=3)


def _possible_cause(check: Check) -> str:
    if guess := _first_guess(check):
        mend = f"; if so, add --rules {check.fitting_presets[0]}" if check.fitting_presets else ""
        return f"One possibility is that {guess}{mend}. {_BY_CHANCE}"
    return (
        "No small change to the player, the dealer or the rules explains your counts. If your program has a "
        "dealer or a player of its own, give it with --dealer or --strategy. If not, look at how it deals."
    )


def _differences(check: Check, variant: Variant) -> Iterator[str]:
    if variant.player != check.matchup.player:
        yield f"your player plays {variant.player.name}"
    if variant.dealer != check.matchup.dealer:
        aside = " (it stops once level with the player)" if variant.dealer.known_as == "match" else ""
        yield f"your dealer plays {variant.dealer.name}{aside}"
    if variant.change:
        (key,) = variant.change
        yield f"{in_words(replace(check.matchup.rules, **variant.change), key)} ({variant.setting})"
