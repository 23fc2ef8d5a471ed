import pytest

import sim


def test_grade_finds_a_planted_mistake():
    chart = sim.chart("optimal", "gymnasium")
    chart.loc["hard 20", "6"] = "H"
    (mistake,) = (grade := sim.grade(chart, "gymnasium").iloc[0]).mistakes
    assert (mistake["total"], mistake["upcard"], mistake["better"]) == (20, 6, "stand")
    assert mistake["cost"] == pytest.approx(sim.solve(chart, "gymnasium").dealer_edge[0] - 0.043113105413)
    assert grade.regret == pytest.approx(mistake["cost"])


def test_the_wrong_cells_of_a_casino_chart(cli):
    chart = sim.chart(rules="casino")
    chart.loc["pair 8", "6"], chart.loc["hard 11", "5"] = "S", "H"
    chart.to_csv("mine.csv")
    (row,) = cli("grade mine.csv --rules casino --format json").rows
    wrong = {
        (each["total"], each["pair"], each["upcard"], each["better"])
        for each in row["mistakes"]
        if not each["in_basic"]
    }
    assert wrong == {(16, 8, 6, "split"), (11, 0, 5, "double")}
    cost = sum(each["cost"] for each in row["mistakes"] if not each["in_basic"])
    assert cost == pytest.approx(row["dealer_edge"] - 0.004059224177, rel=0.01)
    assert "2 wrong cells" in " ".join(cli("grade mine.csv --rules casino").out.split())
    assert "No cell is wrong" in cli("grade basic --rules casino").out
