import pickle
import re
import sys
from types import SimpleNamespace
from unittest import mock

import matplotlib
import pytest

import sim
from sim.api import frames


@pytest.mark.parametrize(
    ("strategy", "rules", "dealer"),
    [("random", "exercise", "random"), ("optimal", "lab", "optimal"), ("basic", "casino", None)],
)
def test_games_fit_the_exact_edge(strategy, rules, dealer):
    games = sim.games(strategy, rules, dealer=dealer, games="400k", seed=1)
    assert -games.payoff.mean() == pytest.approx(
        sim.solve(strategy, rules, dealer=dealer).dealer_edge[0], abs=0.006
    )


@pytest.mark.parametrize("rules", ["lab", "exercise", "casino"])
def test_a_game_replayed_ends_the_same_way(rules, cli):
    games = sim.games(rules=rules, games=3000, seed=1)
    for game in games.groupby(["moves", "payoff"]).head(1).itertuples():
        player, dealer = game.player_cards, game.dealer_cards
        cards = ",".join(map(str, player[:2] + dealer[:2] + player[2:] + dealer[2:]))
        typed = "\n".join(["no", *game.moves, ""])  # which is asked again wherever it isn't insurance
        played = cli(f"play --rules {rules} --hands 1 --cards {cards}", typed=typed).out
        assert float(re.search(r"net (\S+)\.\n$", played)[1]) == game.payoff
    if rules == "lab":
        assert (games.player_total == games.player_cards.map(sum)).all()


RESULTS = {
    "simulate": lambda: sim.simulate(games=100),
    "solve": lambda: sim.solve("stand-at-15..18", "lab").query("win > 0.44"),
    "compare": lambda: sim.compare(rules="exercise", games=100),
    "bias": lambda: sim.bias(rules="lab"),
    "chart": lambda: sim.chart(),
    "values": lambda: sim.values("stand-at-20", "gymnasium"),
    "grade": lambda: sim.grade("stand-at-15"),
    "count": lambda: sim.count(rules="lab", count="hi-lo", bet="0:1,2:4", games="100k"),
    "indices": lambda: sim.indices(rules="lab"),
    "evening": lambda: sim.evening(evenings=100),
    "endings": lambda: sim.endings(),
    "games": lambda: sim.games(),
    "hand": lambda: sim.hand("9,7", 8),
    "check": lambda: sim.check(400, 100, 500, rules="exercise"),
}


@pytest.mark.parametrize("name", RESULTS)
def test_any_result_can_be_drawn_and_leaves_matplotlib_alone(name):
    result = RESULTS[name]()
    figure = sim.plot(pickle.loads(pickle.dumps(result)))
    assert figure._repr_png_()[0].startswith(b"\x89PNG")
    assert any(axes.has_data() for axes in figure.axes)
    assert figure.canvas.manager is None
    assert matplotlib.rcParams["font.size"] == matplotlib.rcParamsDefault["font.size"]


def test_an_edited_result_is_not_drawn_as_it_was():
    chart = sim.chart()
    chart.iloc[0, 0] = "S"
    with pytest.raises(sim.InputError, match="as sim returned it"):
        sim.plot(chart)


def test_a_long_call_shows_progress_in_jupyter(monkeypatch):
    display = mock.Mock()
    kernel = SimpleNamespace(
        get_ipython=lambda: SimpleNamespace(kernel=1), display=SimpleNamespace(display=display)
    )
    monkeypatch.setitem(sys.modules, "IPython", kernel)
    monkeypatch.setattr(frames, "QUIET_SECONDS", 0)
    sim.solve()
    assert "<progress" in display.call_args.args[0]["text/html"]
    display.return_value.update.assert_called_with({"text/plain": ""}, raw=True)
