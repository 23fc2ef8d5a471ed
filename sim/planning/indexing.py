"""What `sim indices` and `sim.indices` share: from the arguments to the plays, and on to a count file."""

from collections.abc import Sequence

from sim.analyses.indices.choosing import IndexPlays, index_plays
from sim.errors import InputError
from sim.inputs.numbers import Amount, read_count
from sim.inputs.stakes import SomeRamps, read_staking
from sim.planning.request import Request
from sim.reports.sheets.indices import file_comments
from sim.strategies.counts.writing import count_file


def indices_asked_for(
    request: Request, bet: SomeRamps, spread: Amount | Sequence[Amount] | None, top: Amount | None
) -> IndexPlays:
    staking = read_staking(bet, spread)
    if len(staking.ramps) + len(staking.spreads) > 1:
        raise InputError("Plays are ranked for one way of betting; give just one bet, or one spread.")
    kept = None if top is None else read_count(top, "number of plays to keep")
    return index_plays(request.single(), (staking.ramps or staking.spreads)[0], kept)


def as_count_file(found: IndexPlays) -> str:
    return count_file(found.count, found.matchup.rules, file_comments(found))
