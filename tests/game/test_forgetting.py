from unittest import mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from small_games import BLIND_DEALERS, CASINO_KEYS, CASINO_PLAYERS, DEALERS, KEYS, PLAYERS, with_target

import sim
from sim.analyses.odds import solve_one
from sim.model import dealers_turn, transitions, walk
from sim.planning.request import Request

HIT_AND_STAND = st.tuples(KEYS, st.sampled_from(PLAYERS), st.sampled_from(DEALERS))
CASINO = st.tuples(
    CASINO_KEYS, st.sampled_from([*CASINO_PLAYERS, PLAYERS[0]]), st.sampled_from(BLIND_DEALERS)
)


@settings(max_examples=150)
@given(HIT_AND_STAND | CASINO)
def test_forgetting_never_changes_the_odds(game):
    keys, player, dealer = game
    # A game that forgets nothing grows fast, above all with the hands of a split.
    hands = min(keys.get("split_hands", 1), 2)
    keys = with_target(keys, min(keys["target"], 5 if hands > 1 else 6)) | {
        "copies": 70,
        "split_hands": hands,
    }
    matchup = Request(player[0], sim.Rules(**keys), dealer[0]).single()
    forgetful = solve_one(matchup).exact
    with (
        mock.patch.object(walk, "forget", lambda rules, recall, state: state),
        mock.patch.object(transitions, "forget", lambda rules, recall, state: state),
        mock.patch.object(transitions, "forget_hand", lambda rules, recall, hand, seat, context: hand),
        mock.patch.object(dealers_turn, "settlement_class", lambda rules, hand: hand),
        mock.patch.object(dealers_turn, "after_players_turn", lambda rules, recall, state: state),
        mock.patch.object(sim.cache, "_entries", {}),
    ):
        mindful = solve_one(matchup).exact
    assert forgetful.dealer_edge == pytest.approx(mindful.dealer_edge, abs=1e-11)
    assert forgetful.odds == (mindful.odds and pytest.approx(mindful.odds, abs=1e-12))
