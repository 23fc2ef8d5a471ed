import pytest

import sim


def test_the_labs_deck_shifted_by_one(cli):
    rows = cli("balance --rules lab --out fair.toml --format json --plot fair.png").rows
    assert (rows[0]["changes"], rows[0]["dealer_edge"]) == (
        {"cards": "2..10"},
        pytest.approx(0.00169804, abs=5e-9),
    )
    assert sim.solve("optimal", "fair.toml").dealer_edge[0] == rows[0]["dealer_edge"]
    order = [(len(row["changes"]), abs(row["dealer_edge"])) for row in rows]
    assert order == sorted(order)


def test_each_change_is_as_set_takes_it():
    found = sim.balance("stand-at-16", "exercise", edge="2%")
    for row in found.itertuples():
        settings = [f"{key}={value}" for key, value in row.changes.items()]
        assert sim.solve("stand-at-16", "exercise", set=settings).dealer_edge[0] == pytest.approx(
            row.dealer_edge
        )
        assert row.dealer_edge == pytest.approx(0.02, abs=0.005)


def test_a_change_that_is_exactly_fair_is_never_paired_with_another():
    """Both edges would be 0 but for rounding, which differs from one system to the next."""
    changes = list(sim.balance("optimal", "exercise").changes)
    assert [each for each in changes if "double_bust" in each] == [{"double_bust": "push"}]


def test_a_fair_game_needs_no_change(cli):
    assert "needs no change" in " ".join(
        cli("balance --rules exercise --set double_bust=push --strategy stand-at-17").out.split()
    )


def test_an_edge_in_points_is_refused(cli):
    assert "1%" in cli("balance --edge 2").refusal()
