import pickle
import re
import sys
from types import SimpleNamespace
from unittest import mock

import matplotlib
import pandas as pd
import pytest
from matplotlib.figure import Figure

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


def test_games_in_a_shoe_use_up_its_cards_and_show_its_count():
    games = sim.games("stand-at-17", "casino", set="split_hands=1", count="hi-lo", games=3000, seed=1)
    shoes = list(games.groupby("shoe"))
    assert [number for number, _ in shoes] == list(range(1, len(shoes) + 1))
    for _, shoe in shoes[:-1]:
        gone = []
        for game in shoe.itertuples():
            running = sum(1 if 2 <= card <= 6 else -(card in (1, 10)) for card in gone)
            assert len(gone) < 234
            assert game.true_count == running * 52 // (312 - len(gone))
            gone += game.player_cards + game.dealer_cards
        assert len(gone) >= 234
        assert all(gone.count(card) <= (96 if card == 10 else 24) for card in set(gone))


def test_games_in_a_shoe_are_played_by_the_count():
    def by_count(total, true_count):
        return total < (12 if true_count > 0 else 30)

    games = sim.games(by_count, "casino", set="split_hands=1", count="hi-lo", games=2000, seed=1)
    stands = games.moves.map(lambda moves: "stand" in moves)
    assert stands[games.true_count >= 3].mean() > 0.7 > 0.05 > stands[games.true_count <= -2].mean()


def test_games_that_are_alike_share_their_tuples():
    games = sim.games(games="300k", seed=1)  # which is more than one batch
    assert games.moves.map(id).nunique() == games.moves.nunique()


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

    # And in the user's own axes, both as it is and from a file.
    result.to_csv("result.csv")
    ours, theirs, other = (own := Figure()).subplots(3)
    assert sim.plot(result, ax=ours) is sim.plot(pd.read_csv("result.csv"), ax=theirs) is own
    for axes in ours, theirs:
        assert axes.get_title("left")
        assert any(each.has_data() for each in (axes, *axes.child_axes))
    assert not (other.has_data() or own.legends or own.texts)
    assert matplotlib.rcParams["font.size"] == matplotlib.rcParamsDefault["font.size"]


def texts_in(axes):
    return [text.get_text() for text in axes.texts]


def test_an_edited_result_is_drawn_as_it_is_now():
    chart = sim.chart()
    chart.iloc[0, 0] = "S"
    assert texts_in(sim.plot(chart).axes[0]) == chart.to_numpy().ravel().tolist()


def test_sorted_and_joined_rows_are_drawn_with_their_own_figures():
    rows = pd.concat([sim.solve("stand-at-17", "exercise"), sim.solve("never-bust", "lab")])
    rows = rows.sort_values("dealer_edge", ascending=False).reset_index(drop=True)
    [axes] = sim.plot(rows).axes
    assert [bar.get_width() for bar in axes.patches] == rows.dealer_edge.tolist()
    names = [label.get_text().split(",")[0] for label in axes.get_yticklabels()]
    assert names == rows.rules.tolist()


def test_a_sweep_from_a_file_is_a_curve():
    sweep = sim.solve(rules="exercise", set="target=20..23")
    sweep[::-1].to_csv("sweep.csv")
    curve = sim.plot(pd.read_csv("sweep.csv")).axes[0].lines[0]
    assert curve.get_xydata() == pytest.approx(sweep[["rule_target", "dealer_edge"]].to_numpy())


def test_filtered_games_are_counted_afresh():
    games = sim.games(games=500, seed=1).query("player_total > 19")
    heights = [bar.get_height() for bar in sim.plot(games).axes[0].patches]
    assert heights == pytest.approx([(games.payoff < 0).mean(), (games.payoff > 0).mean()])


def test_checkpoints_are_named_by_a_dicts_keys():
    best = sim.q_table(rules="lab")
    grades = sim.grade({"q-learning": 0 * best, "sarsa": best, "rule": "stand-at-17"}, "lab")
    assert grades.strategy.tolist() == ["q-learning", "sarsa", "rule"]
    assert grades.regret.tolist() == [
        sim.grade(each, "lab").regret[0] for each in (0 * best, best, "stand-at-17")
    ]
    curve = sim.plot(sim.grade({500: 0 * best, 8000: best}, "lab")).axes[0].lines[0]
    assert list(curve.get_xdata()) == [500, 8000]


@pytest.mark.parametrize(
    ("frame", "axes", "cause"),
    [
        (pd.DataFrame({"x": [1]}), None, "no column"),
        (pd.DataFrame({"regret": []}), None, "no rows"),
        (pd.DataFrame({"regret": ["much"]}), None, "regret can't be drawn"),
        (pd.Series([1]), None, "not a Series"),
        (pd.DataFrame({"regret": [0.1]}), "left", "Axes"),
    ],
)
def test_what_cant_be_drawn(frame, axes, cause):
    with pytest.raises(sim.InputError, match=cause):
        sim.plot(frame, ax=axes)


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


def test_a_q_table_has_the_moves_that_only_a_split_hand_may_make():
    # An unsplit ace and ten wins at once, but a split one may double, and against this dealer it should.
    settings = {"cards": "1,2,6,10x4", "copies": 24, "split_hands": 2, "dealer_must_draw": True}
    settings |= {"player_stands_on_target": False, "player_natural_wins": True}
    table = sim.q_table("basic", "casino", set=settings)
    of_basic, of_table = sim.solve(["basic", table], "casino", set=settings).dealer_edge
    assert of_table == pytest.approx(of_basic, abs=1e-12)
