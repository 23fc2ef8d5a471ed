"""Loading entries: the strategy files in a folder, such as a class hands in.

Each is tried before the real work starts, so one that fails is reported with its cause and the rest play.
"""

import os
from collections.abc import Callable, Sequence
from contextlib import nullcontext, suppress
from dataclasses import replace
from functools import partial

from sim.errors import InputError, TooLargeError
from sim.exact.basic import exact_of, with_basic_solved
from sim.feedback import log
from sim.game.machine import Seat
from sim.game.rules import Rules
from sim.inputs.guard import files_read_by, note_inputs
from sim.model.tabulate import tabulate
from sim.parallel import map_in_parallel
from sim.planning.entry_process import EntryFunction, RunningEntries
from sim.planning.entry_server import Answers, EntryInfo
from sim.planning.folders import place_and_option
from sim.policy.backwards import refuse_if_backwards
from sim.policy.purity import FlipsCoinsError
from sim.policy.strategy import OPTIMAL, Matchup, Strategy, stand_at, usual_threshold, why_unplayable
from sim.prose import listed, printable
from sim.stats.results import Failure
from sim.strategies.python_files import file_and_function


def load_entries(
    sources: Sequence[str],
    seat: Seat,
    games: Sequence[Rules],
    players: Sequence[Strategy],
    tries_charts: bool,
    may_flip_coins: bool,
    load_chart: Callable[[str], Strategy],
) -> list[Strategy | Failure]:
    """A strategy or a failure for each source. Dealers are tried against `players`.

    A file that is no strategy, and that another entry imports or reads, is left out.
    """
    programs = [source for source in sources if file_and_function(source)]
    try_program = partial(_try_program, seat=seat, games=games, players=players, may_flip=may_flip_coins)
    trials = map_in_parallel("Trying entries", partial(files_read_by, try_program), programs)
    tried, running, shared = {}, RunningEntries(), set[str]()
    for source, (trial, read) in zip(programs, trials, strict=True):
        tried[source] = trial
        note_inputs(read)
        shared |= {*map(os.path.realpath, read)} - {_real_file(source)}

    def load(source: str) -> Strategy | Failure:
        try:
            if isinstance(trial := tried.get(source), InputError):
                raise trial
            if trial:
                info, answers, has_flipped = trial
                strategy = EntryFunction(source, seat, running, answers, has_flipped).as_strategy(info)
            else:
                strategy = load_chart(source)
                for rules in _playable(strategy, games):
                    if tries_charts and not strategy.observes_count:
                        list(strategy.notes_on(rules) if strategy.notes_on else ())
                        _try(strategy, seat, rules, players, may_flip_coins)
        except InputError as error:
            return Failure({"strategy" if seat == "player" else "dealer": source}, str(error))
        return replace(strategy, is_entry=True)

    loaded = {source: load(source) for source in sources}
    helpers = [each for each in sources if isinstance(loaded[each], Failure) and _real_file(each) in shared]
    if len(helpers) == len(sources):  # they import each other
        return list(loaded.values())
    if helpers:
        log.warning(printable(f"Passed over {listed(helpers):.300}, which other entries import or read."))
    return [entry for source, entry in loaded.items() if source not in helpers]


def _real_file(source: str) -> str:
    return os.path.realpath(place_and_option(source)[0])


def _try_program(
    source: str, seat: Seat, games: Sequence[Rules], players: Sequence[Strategy], may_flip: bool
) -> tuple[EntryInfo, Answers, bool] | InputError:
    """What a Python entry looks at, every answer that it gave and whether it flips coins; or why it fails."""
    entry = EntryFunction(source, seat, RunningEntries())
    try:
        process = entry.process()
        strategy = entry.as_strategy(process.info)
        for rules in _playable(strategy, games):
            process.call("notes_on", rules)
            _try(strategy, seat, rules, players, may_flip)
            refuse_if_backwards(strategy, seat, rules)
        return process.info, entry.answers, entry.has_flipped
    except InputError as error:
        return InputError(str(error))
    finally:
        for each in entry.running.values():
            each.close()


def _playable(strategy: Strategy, games: Sequence[Rules]) -> list[Rules]:
    playable = [rules for rules in games if not why_unplayable(rules, strategy)]
    if not playable:
        raise InputError(why_unplayable(games[0], strategy))
    return playable


def _try(strategy: Strategy, seat: Seat, rules: Rules, players: Sequence[Strategy], may_flip: bool) -> None:
    """Ask it about every hand that it can meet."""
    rules = replace(rules, penetration=0)
    if seat == "player":
        _raise_any_fault(Matchup(rules, strategy, stand_at(usual_threshold(rules))), may_flip)
        return
    # The table of `optimal` has every hand that any player can, but is often too large if their cards matter.
    players_first = "player_cards" in strategy.looks_at
    for player in players if players_first else ():
        _raise_any_fault(Matchup(rules, player, strategy), may_flip)
    try:
        _raise_any_fault(Matchup(rules, OPTIMAL, strategy), may_flip)
    except TooLargeError:
        for player in () if players_first else players:
            _raise_any_fault(Matchup(rules, player, strategy), may_flip)


def _raise_any_fault(matchup: Matchup, may_flip: bool) -> None:
    """Raise the error for any hand that the strategy fails on, if solving shows that it can be dealt."""
    with suppress(FlipsCoinsError) if may_flip else nullcontext():
        if tabulate(matchup := with_basic_solved(matchup)).faults:
            exact_of(matchup)
