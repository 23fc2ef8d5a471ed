import csv
import io
import re
import shlex
from html.parser import HTMLParser
from pathlib import Path

import pytest
from conftest import process, write
from matplotlib.image import imread

import sim

AWKWARD = ["<script>", "=1+1", "[red]", "$x$", "$\\frac$"]


def contents(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in Path(folder).rglob("*")
        if path.is_file()
    }


def named(name):
    def strategy(total):
        return total < 16

    strategy.__name__ = name
    return strategy


def test_the_default_report(cli):
    assert cli("report").status == 0
    files = contents("sim-report")
    topics = ["rates", "thresholds", "bias", "dealers", "optimal", "endings", "convergence", "ahead", "fair"]
    stems = [f"{game}-{topic}" for game in ("lab", "exercise") for topic in topics] + ["exercise-ties"]
    pages = {"index.html", "report.md", ".sim-report"}
    tables = [*stems, *(f"{game}-{topic}" for game in ("lab", "exercise") for topic in ("rules", "edges"))]
    assert set(files) == pages | {f"charts/{stem}.png" for stem in stems} | {
        f"tables/{stem}.csv" for stem in tables
    }

    page = files["index.html"].decode()
    first_screen = page[: page.index("<nav")]
    assert "blackjack" in first_screen
    assert "<code>lab</code> favours the dealer by 6.72%" in first_screen
    assert (
        "the player wins 40.4% of games, ties 9.7% and loses 50.0%. These figures are exact." in first_screen
    )
    assert "from 9.61% to 19.29%" in page
    assert "<code>match</code></td><td>the dealer</td><td>Hits until level with the player or ahead." in page
    assert "The dealer wins at once on 21." in page
    assert set(re.findall(r"\]\((.*?)\)", files["report.md"].decode())) == set(files) - pages

    # The chart keeps what its stars stood for, and still loads as a strategy.
    chart = {
        row["hand"]: row for row in csv.DictReader(io.StringIO(files["tables/lab-optimal.csv"].decode()))
    }
    assert "On 17 against 4, hit with 8,9." in chart["hard 17"]["exceptions"]
    for game, edge in ("lab", 0.067194), ("exercise", 0.093313):
        by_chart = sim.solve(f"sim-report/tables/{game}-optimal.csv", game)
        assert by_chart.dealer_edge[0] == pytest.approx(edge, abs=1e-6)

    endings = list(csv.DictReader(io.StringIO(files["tables/lab-endings.csv"].decode())))
    assert [sum(int(row[f"{seat}_games"]) for row in endings) for seat in ("player", "dealer")] == [10**7] * 2


def test_the_closing_command_writes_the_same_report(cli):
    game = "--rules exercise --set cards=1..6 --set target=12 --strategy random --dealer match"
    cli(f"report --games 1000 {game} --out first")
    command = shlex.split(Path("first/report.md").read_text("utf-8").splitlines()[-1])
    process("", *command[1:], "--out", "second")  # which shares its solving and drawing between cores
    assert contents("second") == contents("first")


def test_names_stay_text_in_the_page_and_the_tables():
    page = sim.report([*map(named, AWKWARD)], "exercise", games=100)
    tags, texts = [], []
    parser = HTMLParser()
    parser.handle_starttag, parser.handle_data = lambda tag, _: tags.append(tag), texts.append
    parser.feed(page.read_text("utf-8"))
    assert tags.count("script") == 1  # the page's own
    assert set(AWKWARD) <= set(texts)
    *markdown, _command = Path("sim-report/report.md").read_text("utf-8").splitlines()
    assert "<script>" not in "".join(markdown)
    with Path("sim-report/tables/exercise-rates.csv").open() as file:
        assert "'=1+1" in [row["strategy"] for row in csv.DictReader(file)]


@pytest.mark.parametrize("name", ["[red]", "$x$", ":smile:"])
def test_names_stay_text_in_the_terminal_and_in_charts(name, cli):
    try:
        file = write(f"{name}.py", "def f(total): return total < 16")
    except OSError:
        pytest.skip("no such file name here")
    assert file in cli("solve --rules exercise --plot bars.svg --strategy", file).out
    assert not re.search("Oblique", Path("bars.svg").read_text("utf-8"))  # as mathematics would be set


def test_a_report_on_a_game_with_no_decisions(cli):
    assert cli("report --games 1 --rules exercise --set cards=30").status == 0
    assert "by 100.00%" in Path("sim-report/report.md").read_text("utf-8")


@pytest.mark.usefixtures("nothing_solved", "no_pixels")
def test_a_report_leaves_out_perfect_play_that_is_too_large_to_solve(cli, monkeypatch):
    monkeypatch.setattr("sim.limits.STATES", 1000)
    outcome = cli("report --games 100 --rules gymnasium")
    assert outcome.status == 0
    assert "Perfect play is left out" in outcome.err
    assert "and the chart of perfect play." in Path("sim-report/report.md").read_text("utf-8")
    assert Path("sim-report/charts/gymnasium-bias.png").exists()


@pytest.mark.usefixtures("no_pixels")
def test_a_game_that_the_strategy_cant_play_gets_a_reason_and_no_chapter(cli):
    write(
        "mine.py",
        'def mine(total, upcard):\n    """Wary of a strong upcard."""\n    return total < 8 + upcard',
    )
    assert cli("report --games 100 --strategy mine.py --set target=12").status == 0
    text = Path("sim-report/report.md").read_text("utf-8")
    assert "Skipped `exercise (target=12)` for `mine.py`, which needs the upcard" in text
    assert "| `mine.py` | the player | Wary of a strong upcard. |" in text
    assert not list(Path("sim-report").rglob("exercise*"))


def test_a_bad_folder_is_refused_before_the_work(cli):
    write("file", "")
    assert "Can't write to" in cli("report --games 1e14 --out file/report").refusal()
    write("charts", "mine")
    assert "Can't write to" in cli("report --games 1e14 --out .").refusal()
    write("index.html", "mine")
    assert "not from an earlier report" in cli("report --games 1e14 --out .").refusal()


@pytest.mark.parametrize(("dealer", "named"), [("match", "match"), ("mine.py:chase", "mine.py:chase")])
@pytest.mark.usefixtures("no_pixels")
def test_a_report_names_the_dealer_who_played(dealer, named, cli):
    write("mine.py", "def chase(total): return total < 17")
    assert cli(f"report --rules lab --set target=12 --games 1k --dealer {dealer}").status == 0
    text = Path("sim-report/report.md").read_text("utf-8")
    assert f"`lab (target=12, dealer={named})` favours" in text
    assert f"| dealer | {named} |" in text
    assert "`lab (target=12)` favours" not in text


def test_a_report_on_the_casino(cli):
    assert cli("report --rules casino --set replace=true --games 10k").status == 0
    text = Path("sim-report/report.md").read_text("utf-8")
    assert "the player plays `basic`, the game `casino (replace=true)` favours the dealer by 0.51%" in text
    assert "Dh: double if allowed, or else hit." in text
    assert "Both figures are exact. In 10,000 simulated games" in text
    assert "| stand-at-16, the best total to stand on |" in text
    assert "threshold for the player is 16" in text
    assert "does best by standing at 16]" in text
    # At its own width of 4.2 inches, the plot of the bias fits the 7.5 of a slide with room for a heading.
    (bias,) = Path("sim-report").glob("charts/*-bias.png")
    height, width, _ = imread(bias).shape
    assert 4.2 * height / width < 6
