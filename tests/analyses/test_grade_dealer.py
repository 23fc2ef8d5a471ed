import oracle
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from small_games import DEALERS, KEYS, PLAYERS

import sim


@settings(max_examples=80)
@given(KEYS, st.sampled_from(PLAYERS[1:]), st.sampled_from(DEALERS))
def test_a_dealers_mistakes_add_up_to_the_oracles_regret(keys, player, dealer):
    keys |= {"copies": 70}
    best, played = (
        oracle.value(oracle.endings(keys, player[1], policy)) for policy in ("optimal", dealer[1])
    )
    grade = sim.grade(player[0], sim.Rules(**keys), dealer=dealer[0], seat="dealer").iloc[0]
    assert grade.regret == pytest.approx(float(played - best), abs=1e-11)
    assert sum(mistake["cost"] for mistake in grade.mistakes) == pytest.approx(grade.regret, abs=1e-11)


def test_a_dealer_alone_is_graded_and_with_a_player_is_not(cli):
    (row,) = cli("grade --rules exercise --dealer stand-at-17 --format json").rows
    assert (row["seat"], row["regret"]) == ("dealer", pytest.approx(0.15156 - 0.09614, abs=1e-5))
    assert cli("grade stand-at-17 --rules exercise --dealer match --format json").rows[0]["seat"] == "player"
    assert "nobody to grade" in cli("grade").refusal()
