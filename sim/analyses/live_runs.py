"""Preparing and running a live game, in which a function that flips its own coins is called as it plays."""

import math
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from sim import limits
from sim.dealing.live import LiveGame, deal_live
from sim.dealing.prepare import might_run_out
from sim.errors import InputError, UnplayableError
from sim.exact.solving import runs_out, solve_matchup
from sim.feedback import log
from sim.game.machine import Ending, Seat, deck_surely_lasts
from sim.game.view import view_of
from sim.model.labels import COIN, PLAYER_CHOICE, Coin, DealerChoice, Fault, Label, PlayerChoice, SettingAside
from sim.model.options import Options
from sim.model.table import Table
from sim.model.tabulate import tabulate
from sim.policy.asking import Asker
from sim.policy.generators import saved_generators, seed_generators
from sim.policy.purity import FlipsCoinsError
from sim.policy.strategy import Kind, Matchup, Strategy
from sim.policy.timeouts import TimeLimitError, time_limit
from sim.prose import printable
from sim.stats.results import Interval, LiveRun

BATCHES = 100  # of consecutive games, which show whether those depend on each other
GAMES_AT_A_TIME = 1_000  # under one seed and one time limit
LONG_SECONDS = 20  # a run that will take longer says so


class PreparedLive(NamedTuple):
    game: LiveGame
    payoffs: Interval  # no game pays less or more


def prepare_live(matchup: Matchup, found: FlipsCoinsError) -> PreparedLive:
    """`found` is the error that the usual preparation met."""
    rules, seat = matchup.rules, found.seat
    if not getattr(matchup, seat).may_flip_coins:
        raise found
    if rules.penetration or matchup.card_count:
        raise UnplayableError(str(found))
    seats: tuple[Seat, ...] = (seat,)
    try:
        table = _with_open_choices(matchup, seats)
    except FlipsCoinsError:
        seats = "player", "dealer"
        table = _with_open_choices(matchup, seats)
    if not deck_surely_lasts(rules) and might_run_out(table, rules.deck):
        raise runs_out(matchup)
    askers = _askers(matchup, seats)

    def detail(label: Label) -> object:
        match label:
            case PlayerChoice(state) | DealerChoice(state) if state:
                seat: Seat = "player" if isinstance(label, PlayerChoice) else "dealer"
                return seat, askers[seat].situation(view_of(rules, state, seat))
            case Coin(value) | SettingAside(value) | Fault(value):
                return value
        return None

    details = [
        ending or detail(label)
        for ending, label in zip(table.endings(range(len(table))), table.labels, strict=True)
    ]
    states = list(zip(table.kinds.tolist(), table.next.tolist(), details, strict=True))
    states = [states[state] for state in table.past_returns()]
    shares = [abs(share) for each in table.shares.values() for share in each.values()]
    most = float(np.abs(table.payoffs).max()) + rules.split_hands * max(shares, default=0)
    return PreparedLive(LiveGame(rules, seats, states, table.shares), Interval(-most, most))


def growing_live_run(matchup: Matchup, prepared: PreparedLive, games: int, seed: int) -> Iterator[LiveRun]:
    """The run so far, each time that more games are finished."""
    game, payoffs = prepared
    names = " and ".join(getattr(matchup, seat).name for seat in game.seats)
    mend = "ask for fewer, or return a chance such as 0.5, which is dealt at full speed"
    if games > limits.LIVE_GAMES:
        raise InputError(f"Coins flipped by {names} allow at most {limits.LIVE_GAMES:,} games; {mend}.")
    size, batches = min(GAMES_AT_A_TIME, math.ceil(games / BATCHES)), dict[int, Counter[Ending]]()
    began, has_warned, counts = time.perf_counter(), False, Counter[Ending]()
    for done in range(0, games, size):
        endings = _dealt(matchup, game, f"{seed} {done}", min(size, games - done), is_first=not done)
        number, seconds = done * BATCHES // games, time.perf_counter() - began
        batches[number], counts = batches.get(number, Counter()) + endings, counts + endings
        if not has_warned and seconds > 1 and (expected := seconds * games / counts.total()) > LONG_SECONDS:
            has_warned, length = True, f"{expected / 60:,.0f} minutes" if expected > 90 else "a minute or so"
            log.warning(printable(f"With coins flipped by {names}, {games:,} games take {length}; {mend}."))
        yield LiveRun(matchup, counts, seed, seconds, None, payoffs, batches=list(batches.values()))


def _dealt(matchup: Matchup, game: LiveGame, seed: str, games: int, is_first: bool) -> Counter[Ending]:
    strategies: dict[Seat, Strategy] = {seat: getattr(matchup, seat) for seat in game.seats}
    first, *others = strategies.values()
    if first.entry and not others:  # its process deals too, which is far quicker than asking it each time
        if is_first:
            first.entry.call("take_game", game)
        endings: Counter[Ending] = first.entry.call("deal", seed, games)
        return endings
    for seat, strategy in strategies.items():
        if strategy.entry:
            strategy.entry.call("seed", f"{seat} {seed}")
    seconds = max(each.seconds or 0 for each in strategies.values())
    restore = saved_generators()
    try:
        seed_generators(seed)
        with time_limit(seconds):
            return deal_live(game, _askers(matchup, game.seats), seed, games)
    except TimeLimitError:
        raise InputError(
            f"{matchup.label} took over {seconds} seconds for {games:,} games; look for an endless loop."
        ) from None
    finally:
        restore()


def _askers(matchup: Matchup, seats: tuple[Seat, ...]) -> dict[Seat, Asker]:
    return {seat: Asker(matchup.rules, seat, getattr(matchup, seat)) for seat in seats}


def _with_open_choices(matchup: Matchup, seats: tuple[Seat, ...]) -> Table:
    """The game's table, in which only these seats have choices left to make."""
    if matchup.player.kind in (Kind.OPTIMAL, Kind.BASIC):
        raise UnplayableError(
            f"{matchup.player.name} is worked out from the dealer's exact chances, which a dealer that flips "
            "its own coins doesn't give; name another player, or return a chance such as 0.5."
        )
    if matchup.dealer.kind is not Kind.OPTIMAL:
        return tabulate(matchup, Options("player" in seats, "dealer" in seats, every_hand=True))
    # The dealer's best move doesn't depend on how the player came by its hand, so any player will do.
    best = solve_matchup(matchup, open_player=True)
    of_player = best.kinds[best.choices] == PLAYER_CHOICE
    allowed = best.positions.next[best.choices, : best.policy.shape[1]] > 0
    reach = replace(best, policy=np.where(of_player[:, None], allowed, best.policy)).reach()
    kinds = np.where(best.kinds == PLAYER_CHOICE, np.int8(COIN), best.kinds)  # so that these keep their rows
    return replace(best, kinds=kinds, policy=best.policy[~of_player]).with_choices_made(reach)
