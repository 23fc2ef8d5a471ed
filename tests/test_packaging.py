"""The editable install. .ci/check-wheel tries the same from a wheel."""

import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from conftest import ROOT, process, write

IMPORTS = "from strategies.mine import x; from reports.mine import title"
SOLVES = "print(title, round(sim.solve(x, 'lab').win[0], 6))"


def own_folders(parent=".", threshold=17):
    """With no __init__.py, so that an installed package of the same name would hide them."""
    for folder in "strategies", "reports":
        Path(parent, folder).mkdir(parents=True)
    write(f"{parent}/strategies/mine.py", f"def x(total): return total < {threshold}")
    write(f"{parent}/reports/mine.py", "title = 'mine'")


def printed_by(script):
    done = subprocess.run([sys.executable, write("script.py", script)], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def test_the_package_list_names_every_folder_of_code():
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["setuptools"]
    found = {
        ".".join([package, *file.parent.relative_to(ROOT / folder).parts])
        for package, folder in [("sim", "sim"), ("sim.strategies", "strategies"), ("sim.reports", "reports")]
        for file in (ROOT / folder).rglob("*.py")
    }
    assert sorted(settings["packages"]) == sorted(found)


@pytest.mark.parametrize(
    ("script", "printed"),
    [
        (f"{IMPORTS}; import sys; print(title, x(16), 'sim' in sys.modules)", "mine True False"),
        (f"{IMPORTS}; import sim; {SOLVES}", "mine 0.466403"),
        (f"import sim.strategies, sim.reports; {IMPORTS}; {SOLVES}", "mine 0.466403"),
    ],
)
def test_a_script_imports_its_own_strategies_and_reports_folders(script, printed):
    own_folders()
    assert printed_by(script) == printed


def test_each_strategy_file_imports_the_folders_beside_it(cli):
    for threshold in 16, 17:
        own_folders(f"at{threshold}", threshold)
        write(f"at{threshold}/uses.py", "from strategies import mine\nimport reports.mine\nx = mine.x")
    rows = cli("solve --rules lab --format json --strategy at16/uses.py:x --strategy at17/uses.py:x").rows
    assert [row["win"] for row in rows] == pytest.approx([0.443554432916, 0.466402853998])


def test_a_users_own_module_and_package_of_those_names_are_left_alone():
    write("strategies.py", "def mine(total): return total < 17")
    Path("reports").mkdir()
    write("reports/__init__.py", "raise SystemExit('not ours')")
    assert "6.7194%" in process("solve --strategy strategies.py").out
    script = "import sim; sim.solve(); import strategies; print(sim.solve(strategies.mine).strategy[0])"
    assert printed_by(script) == "mine"
