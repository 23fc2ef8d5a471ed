"""The library function that works out a count's index plays."""

import os
from pathlib import Path

from pandas import DataFrame

from sim.analyses.indices.choosing import COLUMNS
from sim.api.frames import drawable, with_progress_bar
from sim.errors import InputError
from sim.inputs.guard import guarding_inputs
from sim.inputs.numbers import Amount
from sim.inputs.stakes import SomeRamps
from sim.inputs.sweeps import Settings
from sim.planning.arguments import check_path
from sim.planning.counting import SomeCounts
from sim.planning.indexing import as_count_file, indices_asked_for
from sim.planning.request import Request, SomeRules, SomeStrategies
from sim.reports import saving


@with_progress_bar
@guarding_inputs()
def indices(
    strategy: SomeStrategies = None,
    rules: SomeRules = None,
    *,
    dealer: SomeStrategies = None,
    set: Settings | None = None,
    count: SomeCounts = None,
    bet: SomeRamps = None,
    spread: Amount | None = None,
    top: Amount | None = None,
    out: str | os.PathLike[str] | None = None,
) -> DataFrame:
    """The index plays for a count's tags, ranked by what each earns. `out` names a count file to write."""
    if out is not None:
        check_path("out", out)
        if Path(out).suffix.lower() != ".toml":
            raise InputError(
                f"The argument out is for a count file, so it can't make {out}; end it in .toml."
            )
        saving.check_file(Path(out))
    request = Request(strategy, rules, dealer, set, count=count, always_counts=True, tags_only=True)
    found = indices_asked_for(request, bet, spread, top)
    if out is not None:
        saving.save_file(Path(out), as_count_file(found).encode())
    return drawable(DataFrame(found.rows(), columns=None if found.plays else COLUMNS), found)
