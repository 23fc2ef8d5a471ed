"""What is drawn, against the reference figures, the textbook and figures worked out here."""

import csv
import os
import re
import subprocess
import sys
import threading
import warnings
from collections import Counter
from functools import cache
from pathlib import Path

import matplotlib
import pytest
from conftest import DATA, process
from matplotlib.colors import to_hex
from pytest import approx

import sim
from sim.reports.plots import Plot, canvas, render

JUPYTERS_BACKEND = "module://matplotlib_inline.backend_inline"


def reference(column, rules, strategy, dealer, settings=""):
    with (DATA / "reference.csv").open() as file:
        rows = {tuple(row.values())[:4]: row for row in csv.DictReader(file)}
    return float(rows[rules, settings, strategy, dealer][column])


@cache
def final_totals(total=0):
    """The chance of each for a hand of `exercise` that stands at 17, with 22 for any bust."""
    if total >= 17:
        return {min(total, 22): 1}
    chances = Counter()
    for card in range(2, 12):
        chances.update({final: chance / 10 for final, chance in final_totals(total + card).items()})
    return chances


@pytest.fixture
def drawn(cli, monkeypatch):
    """Runs a command, and gives its outcome and each figure that it saved."""
    figures, picture_of = [], canvas.picture_of

    def keep(figure, file_format):
        figures.append(figure)
        return picture_of(figure, file_format)

    def draw(line):
        outcome = cli(line)
        assert outcome.status == 0
        return outcome, *figures

    monkeypatch.setattr(canvas, "picture_of", keep)
    return draw


def texts(artists):
    return [" ".join(each.get_text().split()) for each in artists]


def title(axes):
    return " ".join(axes.figure.get_suptitle().split())


def lengths(bars, colour=None):
    return [bar.get_width() for bar in bars if not colour or to_hex(bar.get_facecolor()) == colour.lower()]


def test_curves_along_the_threshold(drawn):
    _, figure = drawn("solve --rules lab --strategy stand-at-15..18 --plot x.png")
    thresholds = [15, 16, 17, 18]
    for axes, column in zip(figure.axes, ["dealer_edge", "win"], strict=True):
        expected = [reference(column, "lab", f"stand-at-{each}", "chase") for each in thresholds]
        assert list(axes.lines[0].get_xdata()) == thresholds
        assert list(axes.lines[0].get_ydata()) == approx(expected)
    assert [axes.get_ylabel() for axes in figure.axes] == ["the dealer's edge", "the player's win rate"]
    assert title(figure.axes[1]) == "The player's highest win rate is 46.6%, with \u201cstand-at-17\u201d"
    assert Path("x.png").read_bytes().startswith(b"\x89PNG")


def test_a_run_adds_its_estimates_and_their_intervals_to_the_curve(drawn):
    outcome, figure = drawn("run --rules exercise --set target=20..22 --games 1k --format json --plot x.svg")
    axes = figure.axes[0]
    assert axes.lines[0].get_ydata()[1] == approx(final_totals()[22] ** 2)
    points, _, (intervals,) = axes.containers[0]
    assert list(points.get_xdata()) == [20, 21, 22]
    assert list(points.get_ydata()) == approx([(row["losses"] - row["wins"]) / 1000 for row in outcome.rows])
    for row, ((_, low), (_, high)) in zip(outcome.rows, intervals.get_segments(), strict=True):
        deviation = ((row["wins"] + row["losses"]) / 1000 - row["dealer_edge"] ** 2) ** 0.5
        assert (high - low) / 2 == approx(1.96 * deviation / 1000**0.5, rel=0.02)
        assert (high + low) / 2 == approx(row["dealer_edge"], abs=0.002)
    assert b"<svg" in Path("x.svg").read_bytes()


def test_bars_of_wins_ties_and_losses_with_the_best_first(drawn):
    _, figure = drawn("solve --rules exercise --set ties=dealer,push --plot x.PDF")
    (axes,) = figure.axes
    assert [label.split("=")[-1].split()[-1] for label in texts(axes.get_yticklabels())] == ["push", "dealer"]
    labels = []
    for column, colour in ("win", canvas.PLAYER), ("tie", canvas.NEUTRAL), ("loss", canvas.DEALER):
        rates = [
            reference(column, "exercise", "stand-at-17", "stand-at-17", to) for to in ("", "ties=dealer")
        ]
        assert lengths(axes.patches, colour) == approx(rates)
        labels += [f"{rate:.1%}" for rate in rates]
    assert [round(bar.get_center()[1]) for bar in axes.patches] == [0, 1] * 3
    assert texts(axes.texts) == labels
    assert Path("x.PDF").read_bytes().startswith(b"%PDF")


def test_the_heat_map_of_dealers(drawn):
    dealers, players = ["random", "chase", "one-flip"], ["stand-at-17", "optimal"]
    _, figure = drawn(
        f"compare --games 1k --rules exercise --dealer {' --dealer '.join(dealers)} --plot x.png"
    )
    axes = figure.axes[0]
    rows = [label.split()[0] for label in texts(axes.get_yticklabels())]
    assert (sorted(rows), [each.replace(" ", "") for each in texts(axes.get_xticklabels())]) == (
        sorted(dealers),
        players,
    )
    edges = [reference("dealer_edge", "exercise", player, dealer) for dealer in rows for player in players]
    assert axes.images[0].get_array().ravel().tolist() == approx(edges)
    assert texts(axes.texts) == [f"{edge:.1%}" for edge in edges]


def test_the_chart_of_perfect_play_is_sutton_and_bartos(drawn):
    """Their figure 5.2."""
    _, figure = drawn("chart --strategy optimal --rules gymnasium --plot x.png")
    (axes,) = figure.axes
    hands, upcards = texts(axes.get_yticklabels()), texts(axes.get_xticklabels())
    assert sorted(upcards) == sorted(["A", *map(str, range(2, 11))])
    colours = axes.collections[0].get_facecolors()
    assert len(axes.texts) == len(colours) == 10 * len(hands) >= 60
    for text in axes.texts:
        column, row = text.get_position()
        hand, upcard = hands[row], 11 if upcards[column] == "A" else int(upcards[column])
        if "soft" in hand:
            stands_from = 18 if upcard <= 8 else 19
        else:
            stands_from = 13 if upcard <= 3 else 12 if upcard <= 6 else 17
        (hits,) = {int(total) < stands_from for total in re.findall(r"\d+", hand)}
        shown = text.get_text(), to_hex(colours[10 * row + column]).upper()
        assert shown == (("H", canvas.MOVE_COLOURS["H"]) if hits else ("S", canvas.MOVE_COLOURS["S"]))


def test_the_waterfall_climbs_from_the_fair_game_to_the_real_one(drawn):
    _, figure = drawn("bias --rules exercise --set ties=dealer --plot x.png")
    (axes,) = figure.axes
    both_bust, tie = final_totals()[22] ** 2, sum(final_totals()[total] ** 2 for total in range(17, 22))
    assert lengths(axes.patches) == approx([0, tie, both_bust, tie + both_bust])
    assert [bar.get_x() for bar in axes.patches] == approx([0, 0, tie, 0])
    labels = texts(axes.get_yticklabels())
    assert ("tie" in labels[1], "bust" in labels[2], labels[3]) == (True, True, "the real game")
    assert texts(axes.texts)[-1] == f"{tie + both_bust:.2%}"


def test_the_plots_that_only_a_report_has(drawn):
    _, *figures = drawn("report --rules exercise --games 1M --seed 1")
    names = [line for line in Path("sim-report/.sim-report").read_text().split() if line.endswith(".png")]
    axes = {Path(name).stem.split("-")[1]: each.axes[0] for name, each in zip(names, figures, strict=True)}
    edge = final_totals()[22] ** 2

    with_ties = reference("dealer_edge", "exercise", "stand-at-17", "stand-at-17", "ties=dealer")
    assert lengths(axes["ties"].patches) == approx([edge, with_ties])
    assert texts(axes["ties"].get_yticklabels()) == ["equal totals tie", "ties go to the dealer"]

    edges = dict(axes["thresholds"].lines[0].get_xydata())
    assert edges[17] == approx(edge)
    assert title(axes["thresholds"]).endswith(f"standing at {min(edges, key=edges.get):.0f}")

    estimate, exact = axes["convergence"].lines
    assert list(exact.get_ydata()) == approx([edge, edge])
    assert list(estimate.get_xydata()[-1]) == [10**6, approx(edge, abs=0.004)]

    players_bars, _ = axes["endings"].containers
    expected = [*(final_totals()[total] for total in range(17, 23)), 0]
    assert [bar.get_height() for bar in players_bars] == approx(expected, abs=0.002)


def test_two_threads_leave_the_users_settings_as_they_were():
    """The second tries to start while the first is drawing, and to end after it."""
    first_in, second_in, first_out = (threading.Event() for _ in range(3))
    sizes = []

    def plot(entered, awaited):
        def draw(_):
            entered.set()
            awaited.wait(0.5)
            sizes.append(matplotlib.rcParams["font.size"])

        return [Plot("title", draw)]

    def first():
        canvas.figure_of(plot(first_in, second_in))
        first_out.set()

    with matplotlib.rc_context({"font.size": 33}):
        before = dict(matplotlib.rcParams.copy()), list(warnings.filters)
        thread = threading.Thread(target=first)
        thread.start()
        first_in.wait()
        render(plot(second_in, first_out), "png")
        thread.join()
        assert (dict(matplotlib.rcParams.copy()), warnings.filters) == before
    assert sizes == [11, 11]


@pytest.mark.parametrize("backend", [JUPYTERS_BACKEND, "module://missing", "nonsense"])
def test_a_backend_that_is_not_installed_makes_no_difference(backend, cli):
    line = "chart --rules exercise --plot"
    assert process(line, "there.png", env=os.environ | {"MPLBACKEND": backend}).status == 0
    cli(line, "here.png")
    assert Path("there.png").read_bytes() == Path("here.png").read_bytes()


def test_the_users_own_backend_is_still_chosen():
    script = (
        "import sim.reports.plots, matplotlib, os; print(matplotlib.get_backend(), os.getenv('MPLBACKEND'))"
    )
    printed = subprocess.check_output([sys.executable, "-c", script], env=os.environ | {"MPLBACKEND": "pdf"})
    assert printed.split() == [b"pdf", b"pdf"]


def test_a_chart_of_forced_draws_claims_no_more_than_it_shows(drawn):
    _, figure = drawn("chart --rules exercise --set player_must_reach=15 --strategy stand-at-0 --plot x.png")
    assert title(figure.axes[0]).endswith("stands from 15 up")


def test_graded_strategies_are_ranked_by_name(drawn):
    _, figure = drawn("grade stand-at-12 stand-at-17 stand-at-15 --plot x.png")
    assert texts(figure.axes[0].get_yticklabels()) == ["stand-at-17", "stand-at-15", "stand-at-12"]


def test_counts_with_the_right_wins_but_no_ties_are_drawn_far_out_on_a_plain_axis():
    figure = sim.plot(sim.check(4035, 0, 5965, rules="exercise"))
    figure.savefig("x.png")
    assert figure.axes[0].collections[0].get_offsets()[0, 0] > 30
    assert "$" not in "".join(texts(figure.axes[0].get_xticklabels()))
