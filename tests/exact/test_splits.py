"""Casino edges against those of Eric Farmer's analyser, possibly-wrong/blackjack, and the Wizard of Odds."""

import csv

import pytest
from conftest import DATA

import sim
from sim.inputs.rule_files import preset

USUAL_CHART = DATA / "casino" / "usual-chart.csv"
with (DATA / "casino" / "edges.csv").open() as file:
    VARIANTS = list(csv.DictReader(file))


def edge(strategy, **keys):
    return sim.solve(strategy, "casino", set=keys).dealer_edge[0]


def test_the_usual_chart_and_basic_have_the_published_edge():
    rows = sim.solve([USUAL_CHART, "basic"], "casino")
    assert list(rows.dealer_edge) == pytest.approx([0.004059224177] * 2, abs=1e-12)
    assert rows[["win", "tie", "loss", "deviation"]].isna().all(axis=None)


@pytest.mark.parametrize("variant", VARIANTS, ids=lambda row: "-".join([*row.values()][:8]))
def test_each_variant(variant):
    keys = dict(variant)
    chart, unsplit_play, replanned = (
        float(keys.pop(name)) for name in ("usual_chart", "optimal_cdz", "optimal_cdp")
    )
    assert replanned - 1e-8 <= edge("optimal", **keys) <= unsplit_play + 1e-8
    assert edge("basic", **keys) <= chart + 1e-10
    if (keys["dealer"], keys["double_after_split"], keys["surrender"]) == ("stand-at-17", "true", "none"):
        assert edge(USUAL_CHART, **keys) == pytest.approx(chart, abs=1e-10)


def test_an_endless_deck():
    assert edge("optimal", replace=True) == pytest.approx(0.005117336368, abs=1e-12)


def test_the_effects_of_removal():
    effects = [-0.0945, 0.0636, 0.0734, 0.0991, 0.1263, 0.0728, 0.0446, -0.0057, -0.0338, -0.0831]
    full = edge("optimal")
    for card, points in enumerate(effects, 1):
        shoe = preset("casino").deck.without([card]).cards
        assert 100 * (full - edge("optimal", cards=shoe, copies=1)) == pytest.approx(points, abs=1e-4)


@pytest.mark.parametrize(
    ("change", "points"),
    [
        ({"hit_split_aces": True}, 0.19),
        ({"surrender": "early"}, 0.39 + 0.24),
        ({"dealer_peeks": False}, -0.11),
    ],
)
def test_what_a_rule_is_worth_on_eight_decks(change, points):
    assert 100 * (edge("basic", copies=8) - edge("basic", copies=8, **change)) == pytest.approx(
        points, abs=0.011
    )


def test_a_player_who_never_splits_has_every_figure():
    row = sim.solve("stand-at-17", "casino").iloc[0]
    assert row.win + row.tie + row.loss == pytest.approx(1)
    assert 0.9 < row.deviation < 1
