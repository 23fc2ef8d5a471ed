"""Checking the wins, ties and losses of one program, or of each row in a class's table.

A row that can't be checked gets its cause instead of a verdict.
"""

import os
import re
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from sim import strategies
from sim.analyses.check import Check, check, read_outcomes
from sim.analyses.nearby import OddsCache
from sim.cache import cached
from sim.errors import InputError
from sim.feedback import tracked
from sim.game.rules import Rules
from sim.inputs.class_tables import ClassRow, read_class_rows
from sim.inputs.numbers import Amount, read_count
from sim.inputs.rule_files import PRESETS, preset_named
from sim.planning.arguments import as_list
from sim.planning.request import Request
from sim.planning.rivals import alternatives_to
from sim.policy.strategy import Matchup, Strategy
from sim.prose import listed
from sim.stats.fit import Outcomes
from sim.stats.results import Failure
from sim.strategies.charts.containers import lines_of_file

if TYPE_CHECKING:
    from pandas import DataFrame

CountsTable: TypeAlias = "str | os.PathLike[str] | DataFrame"

_CACHE_BYTES = 2**23  # a generous guess at the odds of a few hundred games


def checks(
    wins: Amount | None,
    ties: Amount | None,
    losses: Amount | None,
    counts: "CountsTable | None",
    request: Request,
) -> list[Check | Failure]:
    """A check of one program's counts, or of each row in the table `counts`."""
    request = replace(request, solves=True)
    if counts is not None:
        if any(each is not None for each in (wins, ties, losses)):
            raise InputError("Counts are given both in a table and on their own; give just one.")
        return _check_table(counts, request)
    if wins is None or losses is None:
        raise InputError("There are no counts to check; give --wins and --losses, or a table with --counts.")
    outcomes, matchup = read_outcomes(wins, 0 if ties is None else ties, losses), request.single()
    return [check(matchup, outcomes, alternatives_to(matchup), _cache_for(matchup))]


def _cache_for(matchup: Matchup) -> OddsCache:
    """A cache that outlasts the call, unless a seat is the user's own strategy, which may yet change."""
    if not (matchup.player.built_in and matchup.dealer.built_in):
        return OddsCache()
    # Rules are equal whatever their names, so the label is part of the key.
    return cached(("nearby games", matchup, matchup.label), OddsCache, lambda _: _CACHE_BYTES)


def _check_table(counts: CountsTable, request: Request) -> list[Check | Failure]:
    """A check of each row. Rules and strategies that a row doesn't name come from the request."""
    if isinstance(counts, str | os.PathLike):
        class_rows = read_class_rows(os.fspath(counts), lines_of_file(Path(counts)))
    elif hasattr(counts, "to_csv"):
        frame = counts.reset_index(
            drop=counts.index.name is None and counts.index.dtype.kind == "i"
        ).convert_dtypes()
        cells = frame.astype(object).where(frame.notna(), "").to_numpy().tolist()
        class_rows = read_class_rows(
            "The table", [(f"row {at}", row) for at, row in enumerate([frame.columns, *cells])]
        )
    else:
        raise InputError("The argument counts must be a path or a DataFrame.")
    odds_cache, alternatives_for = OddsCache(), cache(alternatives_to)

    matchup_for = cache(partial(_matchup_of_row, request))

    def marked(row: ClassRow) -> Check | Failure:
        try:
            outcomes, matchup = _outcomes(row), matchup_for(row.strategy, row.dealer, row.rules, row.set)
            checked = check(matchup, outcomes, alternatives_for(matchup), odds_cache)
            if checked.expected.rates.tie and not (row.ties or row.games):
                raise InputError(f"It gives no ties, which {matchup.game} has; add them, even if they are 0.")
            return replace(checked, name=row.name)
        except InputError as error:
            return Failure({"name": row.name}, str(error))

    matchup_for("", "", "", "")  # a fault in the request is no student's
    return [marked(row) for row in tracked("Checking", class_rows)]


def _matchup_of_row(request: Request, strategy: str, dealer: str, rules: str, settings: str) -> Matchup:
    """The matchup that a row names. Students fill it in, so a cell is never read as a file or a glob."""
    if settings and request.settings:
        raise InputError("Rules are set both in this row and for the whole table; give them in one place.")
    named: dict[str, Any] = {"settings": settings.split()} if settings else {}
    for option, cell in ("strategy", strategy), ("dealer", dealer), ("rules", rules):
        if cell and cell not in [each for each in as_list(getattr(request, option)) if isinstance(each, str)]:
            named[option] = _named(option, cell)
    return replace(request, **named).single()


def _named(option: str, cell: str) -> Rules | Strategy:
    if option == "rules":
        if rules := preset_named(cell):
            return rules
        raise InputError(
            f"A table can name only {listed(PRESETS, 'or')}, not {cell!r}; give a file with --rules."
        )
    if re.search(r"[./\\*]", cell) and not strategies.has_name(cell):
        raise InputError(f"A table can name only a built-in or installed strategy, not {cell!r}.")
    return strategies.named(cell, "player" if option == "strategy" else "dealer")


def _outcomes(row: ClassRow) -> Outcomes:
    if row.fault:
        raise InputError(row.fault)
    wins, ties, losses, games = (
        re.sub(r"\.0$", "", each) for each in (row.wins, row.ties, row.losses, row.games)
    )
    outcomes = read_outcomes(wins, ties or 0, losses)
    if not games:
        return outcomes
    rest = read_count(games, "number of games") - sum(outcomes)
    if rest < 0 or (rest and ties):
        raise InputError(f"Its wins, ties and losses add up to {sum(outcomes):,}, not {games}; correct one.")
    return outcomes._replace(ties=outcomes.ties + rest)
