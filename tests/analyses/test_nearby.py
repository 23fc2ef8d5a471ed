import gc

import pytest

from sim.analyses import nearby
from sim.analyses.odds import exact_or_why_not
from sim.exact.unfolding import PositionBuffer
from sim.planning.request import Request
from sim.planning.rivals import alternatives_to
from sim.stats.fit import Outcomes
from sim.stats.results import Exact


@pytest.mark.parametrize("settings", ["cards=1..4 target=9 copies=5", "cards=1..6 target=11 copies=20"])
def test_sifting_keeps_the_very_game_that_was_played_and_drops_most_others(settings):
    matchup = Request("stand-at-7", "lab", settings=settings.split()).single()
    known, others = nearby.OddsCache(), alternatives_to(matchup)
    games = [each.matchup for each in nearby._nearby_games(matchup, others, most_changes=1)]
    kept = []
    for game in games:
        if isinstance(exact := exact_or_why_not(game), Exact):
            counts = Outcomes(*(round(share * 10**9) for share in exact.rates.shares))
            kept.append([each.matchup for each in known.worth_solving(matchup, others, 1, counts)])
            assert game in kept[-1]
    assert len(kept) > 20
    assert min(map(len, kept)) < len(games) / 2


def test_the_reason_that_a_game_cant_be_played_keeps_no_buffer_alive():
    matchup = Request("stand-at-7", "lab", settings=["cards=1..3", "copies=2"]).single()
    gc.freeze()  # so that only new objects are searched
    try:
        reason = exact_or_why_not(matchup)
        gc.collect()
        assert not [each for each in gc.get_objects() if type(each) is PositionBuffer]
    finally:
        gc.unfreeze()
    assert "could run out" in str(reason)
