"""One matchup's run as it grows, from a fresh deck for each game or through shoes."""

from collections.abc import Collection, Iterator
from functools import partial

import numpy as np

from sim.analyses.live_runs import PreparedLive, growing_live_run
from sim.dealing.chunks import Job, chunk_games
from sim.dealing.first_run import start_compiling
from sim.dealing.launch import deal_function
from sim.dealing.prepare import Prepared, prepare
from sim.dealing.shoes.launch import tally_from, tally_function
from sim.dealing.shoes.prepare import PreparedShoe, prepare_shoe
from sim.dealing.shoes.worths import worths_of
from sim.dealing.workers import growing_counts
from sim.game.machine import Ending
from sim.inputs.sampling import Sampling
from sim.policy.strategy import Matchup
from sim.stats.results import Interval, Run
from sim.stats.shoes import ShoeRun

Ready = Prepared | PreparedShoe  # for a kernel
AnyGame = Ready | PreparedLive


def made_ready(matchup: Matchup, levels: Collection[int] = ()) -> Ready:
    """Through a shoe, these levels of the count are told apart besides the usual ones."""
    in_shoe = bool(matchup.rules.penetration or matchup.card_count)
    start_compiling(in_shoe)
    return prepare_shoe(matchup, levels) if in_shoe else prepare(matchup)


def growing_run(matchup: Matchup, game: AnyGame, games: int, sampling: Sampling) -> Iterator[Run]:
    """The run so far, each time that more games are finished."""
    if isinstance(game, PreparedShoe):
        yield from growing_shoe_run(matchup, game, games, sampling)
        return
    if isinstance(game, PreparedLive):
        yield from growing_live_run(matchup, game, games, sampling.seed)
        return
    job, payoffs = Job(games, sampling.seed, chunk_games(matchup.rules)), payoff_range(game)
    endings = game.layout.endings
    if not sampling.by_totals:
        endings = [Ending(None, None, payoff) for payoff in dict.fromkeys(each.payoff for each in endings)]
    set_up = partial(deal_function, game.layout, sampling.by_totals)
    for counts, seconds in growing_counts(set_up, job, sampling):
        by_ending = {endings[number]: int(counts[number]) for number in np.flatnonzero(counts).tolist()}
        yield Run(matchup, by_ending, sampling.seed, seconds, game.exact, payoffs)


def growing_shoe_run(
    matchup: Matchup, game: PreparedShoe, games: int, sampling: Sampling
) -> Iterator[ShoeRun]:
    layout, job = game.layout, Job(games, sampling.seed, chunk_games(matchup.rules))
    payoffs, worths = Interval(layout.payoffs[0], layout.payoffs[-1]), worths_of(layout)
    for counts, seconds in growing_counts(partial(tally_function, layout, worths), job, sampling):
        tally = tally_from(counts, layout, worths)
        by_payoff = zip(layout.payoffs, tally.games.sum(axis=(0, 1)).tolist(), strict=True)
        endings = {Ending(None, None, payoff): games for payoff, games in by_payoff if games}
        yield ShoeRun(
            matchup, endings, sampling.seed, seconds, None, payoffs, tally=tally, fresh_edge=game.fresh_edge
        )


def payoff_range(game: Prepared) -> Interval:
    payoffs = [ending.payoff for ending in game.layout.endings]
    return Interval(min(payoffs), max(payoffs))
