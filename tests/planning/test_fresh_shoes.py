"""One table file, with its penetration, serves the commands that solve too."""

import pytest
from conftest import write

import sim
from sim.inputs.rule_files import load_rules

GAME = 'base = "lab"\ntarget = 12\n'
SOLVING = [
    "solve",
    "chart",
    "chart --values",
    "chart --hand 4,5 --upcard 3",
    "bias",
    "balance",
    "grade stand-at-9",
    "check --wins 40 --losses 60",
]


@pytest.mark.parametrize("command", SOLVING)
def test_the_answer_is_the_fresh_shoes_and_says_so(command, cli):
    line = f"{command} --rules {write('table.toml', GAME)}"
    fresh = cli(f"{line} --format json")
    write("table.toml", f'{GAME}penetration = "60%"')
    answer = cli(f"{line} --format json")
    assert answer.status == fresh.status != 2
    assert answer.rows == [row | {"fresh_shoe": True} for row in fresh.rows]
    assert answer.err.count("for a fresh shoe") == 1
    assert "fresh shoe" in " ".join(cli(line).out.split())


@pytest.mark.parametrize("command", SOLVING)
def test_a_sweep_that_would_change_nothing_is_refused(command, cli):
    assert "sweep penetration with sim run" in cli(f"{command} --rules lab --set penetration=.5,.7").refusal()


@pytest.mark.parametrize("function", [sim.solve, sim.bias, sim.values, sim.endings, sim.grade])
def test_the_library(function):
    assert function("stand-at-9", write("table.toml", GAME), set="penetration=0.6").fresh_shoe.all()


def test_a_balanced_rule_file_keeps_the_penetration(cli):
    cli("balance --out fair.toml --rules", write("table.toml", f"{GAME}penetration = 0.6"))
    assert load_rules("fair.toml").penetration == 0.6


def test_the_commands_that_deal_still_deal_the_shoe(cli):
    write("table.toml", f"{GAME}penetration = 0.6")
    for command in "run", "compare --dealer chase":
        row = cli(f"{command} --rules table.toml --strategy stand-at-9 --games 1k --format json").rows[0]
        assert row["shoes"] < row["games"]
        assert "fresh_shoe" not in row
