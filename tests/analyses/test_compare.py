import pytest
from conftest import write

import sim


def test_compare_ranks_by_the_exact_value_however_few_the_games():
    table = sim.compare(rules="exercise", games=10)
    field = table[table.strategy == "stand-at-17"]
    assert list(field.dealer) == [
        "match",
        "optimal",
        "stand-at-17",
        "chase",
        "one-flip",
        "never-bust",
        "random",
    ]
    assert list(field["rank"]) == [1, 1, 3, 4, 5, 6, 7]
    assert set(field.dealer[field.sees_player]) == {"match", "optimal", "chase"}
    assert list(field.dealer[field.official]) == ["stand-at-17"]
    assert set(table.strategy) == {"stand-at-17", "optimal"}


def test_hit_soft_17_differs_only_where_there_are_aces():
    assert "hit-soft-17" in set(sim.compare(rules="gymnasium", games=10).dealer)


def test_own_strategies_join_the_built_ins_unless_one_is_named():
    mine = write("mine.py", "def mine(total): return total < 15")
    assert sim.compare(rules="exercise", dealer=mine, games=10).dealer.nunique() == 8
    assert set(sim.compare(rules="exercise", dealer=[mine, "chase"], games=10).dealer) == {mine, "chase"}


@pytest.mark.usefixtures("nothing_solved")
def test_without_exact_values_noise_is_too_close_to_call(cli, monkeypatch):
    monkeypatch.setattr("sim.limits.PLAYOUT_POSITIONS", 1000)
    line = "compare --rules lab --dealer chase --dealer stand-at-17 --dealer random --games 1000 --seed 1"
    ranks = {
        row["dealer"]: (row["rank"], row["too_close_to_call"]) for row in cli(f"{line} --format json").rows
    }
    assert ranks == {"chase": (1, True), "stand-at-17": (1, True), "random": (3, False)}
    assert "too close to call" in cli(line).out


def test_a_namesake_is_not_the_official_dealer():
    def chase(total):
        return total < 12

    standings = sim.compare("stand-at-17", "lab", dealer=chase, games=100)
    assert list(standings.exact_edge[standings.official]) == pytest.approx([0.067194292003])


def test_dealers_who_look_at_the_player_sit_out_where_pairs_split(cli):
    rows = cli("compare --rules casino --set replace=true --set split_hands=2 --games 1k --format json").rows
    assert {row["strategy"] for row in rows} == {"basic", "stand-at-17", "optimal"}
    assert not any(row["sees_player"] for row in rows)
    assert "split_hands=1" in cli("run --rules casino --dealer chase").refusal()
