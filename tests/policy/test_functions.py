import inspect
from functools import lru_cache, partial, partialmethod, update_wrapper, wraps

import pytest
from conftest import write

import sim
from sim.game.sights import SIGHTS
from sim.policy.functions import from_function


def edge(strategy, rules="exercise", **more):
    return sim.solve(strategy, rules, **more).dealer_edge[0]


def given(parameters, seat):
    """What each parameter of a function holds, when each sight's value is its own name."""
    strategy = from_function(eval(f"lambda {parameters}: list(locals().values())"), seat, "f")
    return strategy.decide(**{sight: sight for sight in strategy.looks_at})


def below(total, target=17):
    return total < target


def below_first(target, total):
    return total < target


def passing_on(function):
    return wraps(function)(lambda *args, **kwargs: function(*args, **kwargs))


class Agent:
    def act(self, player_sum, target=21):
        return player_sum < target

    @passing_on
    def decorated(self, total):
        return total < 17

    __call__ = partialmethod(act, target=17)


@pytest.mark.parametrize(
    "function",
    [
        partial(below, target=17),
        partial(below_first, 17),
        partial(partial(below, target=12), target=17),
        partial(passing_on(partial(below, target=17))),
        update_wrapper(partial(below, target=17), below),
        update_wrapper(partial(below_first, 17), below_first),
        lru_cache(partial(below, target=17)),
        wraps(below)(lambda total: below(total)),
        wraps(lambda hand_total: 0)(lambda *args: below(*args)),
        passing_on(lambda player_sum: player_sum < 17),
        partial(Agent().act, target=17),
        Agent().decorated,
        Agent(),
        lambda total, limit=17, soft=False, /: total < limit and soft in (True, False),
        lambda total, target=21: total < target - 4,
        lambda total, highest_card=10: total < highest_card + 7,
        lambda player_total, dealer_card: player_total < 17,
    ],
)
def test_every_kind_of_callable_keeps_what_it_has_bound(function):
    assert edge(function, "gymnasium") == pytest.approx(0.07585, abs=5e-6)


def test_synonyms_with_defaults_are_filled():
    def ours(total, upcard, soft):
        return total < (18 if soft else 17 if upcard > 6 else 13)

    def theirs(total, dealer_card=None, usable_ace=False):
        return ours(total, dealer_card, usable_ace)

    assert edge(theirs, "gymnasium") == edge(ours, "gymnasium")


def test_a_synonym_for_a_hidden_upcard_keeps_its_default():
    assert edge(lambda total, dealer_card=17, /: total < dealer_card) == edge("stand-at-17")
    with pytest.raises(sim.InputError, match="needs the upcard"):
        edge(lambda total, dealer_card: True)


@pytest.mark.parametrize(
    ("seat", "parameters", "values"),
    [
        ("player", "player_sum, dealer_card, usable_ace", ["total", "upcard", "soft"]),
        ("player", "player, dealer, ace", ["total", "upcard", "soft"]),
        ("player", "total, dealer_upcard=None, is_soft=False", ["total", "upcard", "soft"]),
        ("player", "myCards, is_pair=False, afterSplit=False", ["cards", "pair", "after_split"]),
        ("player", "player_total, player_cards", ["total", "cards"]),
        ("player", "total=12, upcard=10, soft=True", ["total", "upcard", "soft"]),
        ("player", "total, hits=0, cards=(), moves={'hit'}", ["total", "hits", "cards", "moves"]),
        ("player", "total, player_total=None, upcard=None", ["total", None, "upcard"]),
        ("dealer", "total, player_total=None, upcard=None", ["total", "player_total", None]),
        ("player", "cards, player_total=17", ["cards", 17]),
        ("dealer", "cards, player_total=17", ["cards", "player_total"]),
        ("dealer", "dealer_total, player_sum", ["total", "player_total"]),
        ("dealer", "dealer_cards, player_cards", ["cards", "player_cards"]),
        ("dealer", "total, dealer_card=None, usable_ace=False", ["total", None, "soft"]),
        ("dealer", "player_total", ["player_total"]),
        ("player", "total, **_", ["total", {}]),
    ],
)
def test_what_a_parameter_is_given(seat, parameters, values):
    assert given(parameters, seat) == values


@pytest.mark.parametrize("seat", SIGHTS)
@pytest.mark.parametrize(
    "setting",
    [
        "limit=17",
        "size=5",
        "n=0",
        "n=3",
        "value=17",
        "ace=11",
        "soft_limit=18",
        "soft_total=18",
        "target_total=17",
        "max_hits=2",
        "max_cards=5",
        "hit_soft_17=True",
        "dealer_stands_on=17",
        "epsilon=0.0",
        "rng=None",
        "totals={16:True}",
        "dealer='chase'",
        "_=0",
    ],
)
def test_a_setting_of_the_functions_own_keeps_its_default(setting, seat):
    assert given(f"total, {setting}", seat) == ["total", eval(setting.partition("=")[2])]


@pytest.mark.parametrize(
    ("seat", "parameters", "cause"),
    [
        ("player", "total, **seen", "**seen, which would stay empty"),
        ("player", "*state", "*state, which would stay empty"),
        ("player", "total, player_sum", "both mean total"),
        ("player", "total, soft, usable_ace=False", "both mean soft"),
        ("player", "hand", "call it total or cards"),
        ("player", "player_hand", "call it total or cards"),
        ("dealer", "dealer_hand", "call it total or cards"),
        ("dealer", "total, player_hand", "call it player_total or player_cards"),
        ("player", "total, has_ace", "call it soft or cards"),
        ("player", "total, card=10", "call it upcard or cards"),
        ("player", "total, dealer=False", "call it upcard"),
        ("player", "total, player_total", "only a dealer sees"),
        ("player", "cards, player_cards", "only a dealer sees"),
        ("dealer", "total, dealer_card", "only a player sees"),
        ("player", "player_total=0, dealer_card=0", "its seat isn't clear"),
        ("dealer", "player_sum, usable_ace", "never at the dealer's hand"),
        ("dealer", "player_total, upcard=None", "never at the dealer's hand"),
        ("player", "total, dealer_value=10", "mean 'upcard'"),
        ("player", "total, dealer_hand=None", "mean 'upcard'"),
        ("player", "total, dealer_crad=None", "mean 'upcard'"),
        ("player", "total, usuable_ace=False", "mean 'soft'"),
        ("player", "total, soft_hand=False", "mean 'soft'"),
        ("player", "total, num_cards=2", "mean 'cards'"),
        ("player", "total, can_double=False", "mean 'moves'"),
        ("player", "total, state=None", "mean 'observation'"),
        ("dealer", "total, opponent_total=None", "mean 'player_total'"),
        ("dealer", "total, player_totl=17", "mean 'player_total'"),
        ("player", "cards, total=17", "total=17, which would be replaced"),
        ("player", "total, hits=2", "hits=2, which would be replaced"),
        ("player", "total, cards=(1, 2, 3)", "cards=(1, 2, 3), which would be replaced"),
        ("player", "total, hard=17, soft=18", "soft=18, which would be replaced"),
        ("player", "total, moves={16: 'hit'}", "which would be replaced"),
        ("player", "total, target={2: 13}", "which would be replaced"),
    ],
)
def test_an_unclear_parameter_is_refused(seat, parameters, cause):
    with pytest.raises(sim.InputError) as refusal:
        given(parameters, seat)
    assert cause in str(refusal.value)


@pytest.mark.parametrize("function", [below, lambda total, highest_card=6: total + highest_card < 23])
def test_a_default_that_the_rules_would_replace_is_refused_in_either_seat(function):
    for seats in {"strategy": function}, {"strategy": "stand-at-17", "dealer": function}:
        with pytest.raises(sim.InputError, match=r"would be replaced by (21|10), .* of gymnasium; rename"):
            edge(rules="gymnasium", **seats)


@pytest.mark.parametrize("default", [None, 21, 25])
def test_a_default_that_means_the_target_is_given_it(default):
    longer = {"set": {"target": 25}}
    assert edge(lambda total, target=default: total < target - 3, **longer) == edge("stand-at-22", **longer)


def test_a_new_sight_has_its_synonyms_and_near_misses(monkeypatch):
    monkeypatch.setitem(SIGHTS["player"], "true_count", None)
    assert given("total, trueCount=0", "player") == ["total", "true_count"]
    assert given("total, true_count=0", "dealer") == ["total", 0]
    with pytest.raises(sim.InputError, match="mean 'true_count'"):
        given("total, count=0", "player")


def test_a_wrapped_function_keeps_its_description_and_is_equal_to_itself():
    def steady(player_sum, target=21):
        """Plays it safe."""

    first, second = (from_function(steady, "player", "steady") for _ in range(2))
    assert inspect.getdoc(first.decide) == "Plays it safe."
    assert len({first, second}) == 1


def test_a_dealer_may_look_at_every_card():
    assert edge(
        "stand-at-17", dealer=lambda cards, player_cards: sum(cards) < sum(player_cards)
    ) == pytest.approx(0.151557530942)


def test_a_hidden_upcard_skips_default_rules_and_refuses_named_ones(cli):
    write("peek.py", "def peek(total, upcard): return total < 12 + upcard")
    by_default = cli("solve --strategy peek.py --format json")
    assert [row["rules"] for row in by_default.rows] == ["lab"]
    assert "Skipped exercise" in by_default.err
    assert "needs the upcard" in cli("solve --strategy peek.py --rules lab --rules exercise").refusal()


@pytest.mark.parametrize("name", ["user_total", "userTotal", "user_score", "users_sum", "player_value"])
def test_the_user_is_the_player(name):
    dealer = eval(f"lambda total, {name}=0: total < {name}")
    assert edge("stand-at-17", dealer=dealer) == edge("stand-at-17", dealer="match")


@pytest.mark.parametrize("seat", SIGHTS)
@pytest.mark.parametrize("default", [0, None, ()])
@pytest.mark.parametrize(
    "name",
    [
        "human_score",
        "ptotal",
        "p_sum",
        "total_to_beat",
        "opp",
        "user_bust",
        "cards_seen",
        "deck",
        "n_aces",
        "card1",
        "max_card",
        "bet",
        "rc",
    ],
)
def test_a_thing_in_the_game_never_keeps_a_placeholder(name, default, seat):
    with pytest.raises(sim.InputError, match=f"{name}.*which no {seat} is given"):
        given(f"total, {name}={default}", seat)


def named(name, function):
    function.__name__ = name
    return function


@pytest.mark.parametrize("seat", ["strategy", "dealer"])
@pytest.mark.parametrize(
    "name", ["should_stand", "shouldStay", "dealer_must_stand", "wants_to_stick", "p_stand"]
)
def test_true_stands_where_the_name_says_so(name, seat):
    def odds(strategy):
        return sim.solve(rules="exercise", **{seat: strategy}).dealer_edge[0]

    assert odds(named(name, lambda total: total >= 17)) == pytest.approx(0.096140971486)
    assert odds(named(name, lambda total: "stand" if total >= 17 else "hit")) == pytest.approx(0.096140971486)
    assert odds(named(name, lambda total: 0.25)) == odds(lambda total: 0.75)
    with pytest.raises(sim.InputError, match="plays backwards"):
        odds(named(name, lambda total: total < 17))


@pytest.mark.parametrize(
    "name", ["stand_on_17", "stand", "hit_or_stand", "should_hit", "should_stand_or_hit"]
)
def test_true_hits_under_any_other_name(name):
    assert edge(named(name, lambda total: total < 17)) == pytest.approx(0.096140971486)


@pytest.mark.parametrize("rules", ["lab", "exercise", "gymnasium", "casino"])
@pytest.mark.parametrize(
    "seats",
    [
        {"strategy": lambda total: total >= 17},
        {"strategy": lambda cards: int(sum(cards) > 19)},
        {"dealer": lambda total, soft: total >= 17},
        {"dealer": lambda total, player_total: total > player_total},
    ],
)
def test_a_function_that_plays_backwards_is_refused(seats, rules):
    with pytest.raises(sim.InputError, match=r"plays backwards.*return \"hit\" and \"stand\""):
        sim.solve(rules=rules, **seats)


def test_named_moves_may_play_backwards():
    assert edge(lambda total: "hit" if total >= 17 else "stand") > 0.5
    assert edge(lambda obs: int(obs[0] >= 17)) == edge(lambda total: "hit" if total >= 17 else "stand")
    assert edge(lambda: True) == 1


def test_the_dealers_total_keeps_no_placeholder_where_one_card_is_shown():
    with pytest.raises(sim.InputError, match="look at upcard"):
        edge(lambda total, dealer_total=0: total < dealer_total, "gymnasium")
    with pytest.raises(sim.InputError, match="which exercise hides"):
        edge(lambda total, dealer_total=0: total < dealer_total, "exercise")
