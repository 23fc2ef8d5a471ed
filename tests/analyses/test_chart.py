import csv
import inspect
import re

import pytest
from conftest import DATA, write

import sim


def test_the_cards_in_hand_change_the_best_move_in_the_lab(cli):
    assert {sim.hand(hand, 5).best[0] for hand in ("9,8", "1,2,3,4,7")} == {"hit", "stand"}
    cells = {(row["total"], row["upcard"]): row for row in cli("chart --strategy optimal --format json").rows}
    assert cells[17, 5]["depends_on_cards"]
    assert not cells[12, 5]["depends_on_cards"]


def test_no_single_cell_improves_the_best_chart_by_total():
    chart = sim.chart("optimal", "lab")
    edge = sim.solve(chart, "lab").dealer_edge[0]
    for hand in "hard 16", "hard 17":
        for upcard in chart:
            changed = chart.copy()
            changed.loc[hand, upcard] = "H" if chart.loc[hand, upcard] == "S" else "S"
            assert sim.solve(changed, "lab").dealer_edge[0] > edge


def test_basic_is_the_usual_chart():
    with (DATA / "casino" / "usual-chart.csv").open() as file:
        usual = {row.pop("hand"): row for row in csv.DictReader(file)}
    basic = sim.chart(rules="casino").to_dict("index")
    assert basic == {hand: usual[hand] for hand in basic}
    assert set(usual) - set(basic) == {"hard 21", "soft 12", "soft 21"}  # which are never asked


def mixed(total, moves):
    return {"stand": 0.25, "hit": 0.25, ("double", "hit"): 0.5} if total < 12 else "stand"


@pytest.mark.parametrize("form", ["csv", "json"])
@pytest.mark.parametrize("strategy", ["basic", "mine.py:mixed"])
def test_a_chart_with_every_move_loads_back(strategy, form, cli):
    write("mine.py", inspect.getsource(mixed))
    game = "--rules casino --set replace=true --set surrender=early --set dealer=hit-soft-17"
    assert cli(f"chart {game} --strategy {strategy} --out saved.{form}").status == 0
    first, saved = cli(f"solve {game} --strategy {strategy} --strategy saved.{form} --format json").rows
    assert saved["dealer_edge"] == pytest.approx(first["dealer_edge"], abs=1e-12)


def test_a_pair_that_is_split_only_once_is_marked(cli):
    write("once.py", "def f(pair, after_split): return 'split' if pair == 8 and not after_split else 'stand'")
    rows = cli("chart --rules casino --set replace=true --strategy once.py --format json").rows
    assert {(row["pair"], row["move"]) for row in rows if row["depends_on_cards"]} == {(8, "P")}


@pytest.mark.parametrize("game", ["--rules lab", "--rules casino --set copies=1 --set split_hands=2"])
def test_the_edge_that_is_printed_is_the_charts_own(game, cli):
    said = " ".join(cli(f"chart {game} --strategy optimal").out.split())
    cli(f"chart {game} --strategy optimal --out saved.csv")
    saved, perfect = cli(f"solve {game} --strategy saved.csv --strategy optimal --format json").rows
    assert f"against this chart is {saved['dealer_edge']:.4%}" in said
    assert (
        f"perfect play, which also follows the exceptions marked *, it is {perfect['dealer_edge']:.4%}"
        in said
    )
    cell = cli(f"chart {game} --strategy optimal --format json").rows[0]
    assert cell["dealer_edge"] == pytest.approx(saved["dealer_edge"], abs=1e-12)
    assert cell["strategy_edge"] == pytest.approx(perfect["dealer_edge"], abs=1e-12)


def test_a_star_says_which_hands_it_means(cli):
    assert re.search(r"17 against 4 +hit +8,9\n", cli("chart --strategy optimal").out)
    cells = {(row["total"], row["upcard"]): row for row in cli("chart --strategy optimal --format json").rows}
    for exception in cells[17, 2]["exceptions"]:
        assert sim.hand(exception["hand"], 2).best[0] == exception["move"] == "hit"
    assert len(cells[17, 2]["exceptions"]) == 6


def test_a_function_of_the_number_of_cards_has_its_exceptions_by_number(cli):
    write("mine.py", "def f(total, hits): return total < (12 if hits == 2 else 17)")
    rows = cli("chart --rules exercise --strategy mine.py --format json").rows
    assert {row["total"]: row["exceptions"] for row in rows}[15] == [{"hand": "4 cards", "move": "stand"}]
