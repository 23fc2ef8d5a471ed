"""What `sim indices` and `sim.indices` share: from the arguments to the plays, and on to a count file."""

from collections.abc import Sequence
from dataclasses import replace

from sim.analyses.indices.choosing import IndexPlays, index_plays
from sim.errors import InputError
from sim.inputs.numbers import Amount, read_count
from sim.inputs.stakes import SomeRamps, read_staking
from sim.planning.request import Request
from sim.policy.ramps import BEST, Sizing
from sim.reports.sheets.indices import file_comments
from sim.strategies.counts.writing import count_file


def indices_asked_for(
    request: Request, bet: SomeRamps, spread: Amount | Sequence[Amount] | None, top: Amount | None
) -> IndexPlays:
    staking = read_staking(bet, spread)
    bets, *others = staking.bets
    if others:
        raise InputError("Plays are ranked for one way of betting; give just one bet, or one spread.")
    if isinstance(bets, Sizing) and bets.name != BEST:
        raise InputError(
            f"Plays can't be ranked for {bets.name}, which needs a bankroll; give a spread or a ramp."
        )
    kept = None if top is None else read_count(top, "number of plays to keep")
    found = index_plays(request.single(), bets.spread if isinstance(bets, Sizing) else bets, kept)
    return replace(found, currency=staking.currency)


def as_count_file(found: IndexPlays) -> str:
    return count_file(found.count, found.matchup.rules, file_comments(found))
