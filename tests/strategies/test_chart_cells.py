"""Charts, Q-tables and index plays that go by the number of cards, or by both of the dealer's cards."""

import json

import numpy as np
import pytest
from conftest import write

import sim
from sim.game.observations import observation_sizes
from sim.game.rules import Rules

PLAIN = "hand,2-10,A\nhard 4-16,H,H\nhard 17+,S,S\nsoft 12-16,H,H\nsoft 17+,S,S\n"
TRICK = {"card_trick": 4, "replace": True}


def edge(strategy, rules="gymnasium", **more):
    return sim.solve(strategy, rules, **more).dealer_edge[0]


def same(one, other):
    return one == pytest.approx(other, abs=1e-12)


@pytest.fixture
def both_shown(monkeypatch):
    """Changes that make rules show both of the dealer's cards. The odd payout keeps their tables apart."""
    usual = Rules.cards_shown.func
    shown = property(lambda rules: 2 if rules.natural_pays == 1.0625 else usual(rules))
    monkeypatch.setattr(Rules, "cards_shown", shown)
    return {"natural_pays": 1.0625, "replace": True, "dealer_peeks": True}


@pytest.mark.parametrize(
    ("rows", "stands"),
    [
        ("hard 16 with 3 cards,S,S", lambda cards: len(cards) == 3),
        ("16 (3+ cards),S,S\n5+ card 16,H,H", lambda cards: len(cards) in (3, 4)),
        ("16 (3+ cards),S,S\n4-card 16,H,H", lambda cards: len(cards) not in (2, 4)),
        ('"10,6",S,S', lambda cards: cards == (6, 10)),
    ],
)
def test_a_row_for_some_hands_is_followed_under_any_rules(rows, stands):
    def by_function(total, soft, cards):
        return total < 17 and not (total == 16 and not soft and stands(cards))

    assert same(edge(write("mine.csv", PLAIN + rows)), edge(by_function))


def test_an_empty_cell_leaves_the_move_to_the_plain_row():
    def by_function(total, soft, hits, upcard):
        return total < 17 and not (total == 16 and not soft and hits == 1 and upcard != 1)

    chart = write("mine.csv", PLAIN + "3-card 16,S,")
    assert same(edge(chart), edge(by_function))
    with pytest.raises(sim.InputError, match="needs the upcard"):
        edge(chart, "exercise")


def test_a_row_for_a_natural():
    def by_function(total, soft, hits):
        return total < 17 or (total == 21 and hits == 0)

    assert same(edge(write("mine.csv", PLAIN + "natural soft 21,H,H")), edge(by_function))


def test_a_dealer_follows_a_row_that_counts_cards():
    chart = write("mine.csv", "total,move\n0-16,H\n17+,S\n12-16 with 4+ cards,S")
    by_function = edge(
        "stand-at-17", "exercise", dealer=lambda total, cards: total < (17, 12)[len(cards) > 3]
    )
    assert same(edge("stand-at-17", "exercise", dealer=chart), by_function)


def saved_loads_back(cli, rules, changes):
    game = f"--rules {rules} " + " ".join(f"--set {key}={value}" for key, value in changes.items())
    expected = edge("basic", rules, set=changes)
    assert same(edge(sim.chart("basic", rules, set=changes), rules, set=changes), expected)
    for name in "saved.csv", "saved.json":
        assert cli(f"chart {game} --strategy basic --out {name}").status == 0
        assert same(edge(name, rules, set=changes), expected), name


@pytest.mark.parametrize("rules", ["exercise", "gymnasium", "casino"])
def test_a_chart_for_a_card_trick_loads_back(rules, cli):
    saved_loads_back(cli, rules, TRICK)


@pytest.mark.parametrize(("rules", "more"), [("gymnasium", {}), ("gymnasium", TRICK), ("casino", {})])
def test_a_chart_by_the_dealers_total_loads_back(rules, more, both_shown, cli):
    saved_loads_back(cli, rules, both_shown | more)


def stands_by_totals(total, dealer_total, dealer_soft):
    if dealer_total >= 17:
        return total >= dealer_total
    return total >= (18 if dealer_soft else 12 if dealer_total >= 12 else 17)


HARD, SOFT = range(4, 21), range(12, 17)


@pytest.mark.parametrize(
    "headings",
    [
        [*(f"H{total}" for total in HARD), *(f"S{total}" for total in SOFT)],
        [*HARD, "AA", "A2", "A3", "A4", "A5"],
        [*HARD, *SOFT],
    ],
)
def test_a_published_chart_by_the_dealers_total(headings, both_shown):
    columns = [(total, False) for total in HARD] + [(total, True) for total in SOFT]
    rows = [[total, *("HS"[stands_by_totals(total, *each)] for each in columns)] for total in range(4, 22)]
    chart = write("mine.csv", "\n".join(",".join(map(str, row)) for row in [["Player", *headings], *rows]))

    def by_function(total, dealer_total, dealer_soft):
        return not stands_by_totals(total, dealer_total, dealer_soft)

    assert same(edge(chart, set=both_shown), edge(by_function, set=both_shown))
    with pytest.raises(sim.InputError, match=r"goes by the dealer's total, but .* the dealer's upcard"):
        edge(chart)


def test_upcards_are_not_taken_for_totals(both_shown):
    for strategy in write("mine.csv", PLAIN.replace("4-16,H", "4-16,S")), sim.q_table("basic", "gymnasium"):
        with pytest.raises(sim.InputError, match=r"goes by one upcard, but .* the dealer's total"):
            edge(strategy, set=both_shown)
    assert same(edge(write("even.csv", PLAIN), set=both_shown), edge("stand-at-17", set=both_shown))


def test_an_index_play_against_a_total(both_shown):
    shoe = both_shown | {"replace": False, "copies": 8}
    tags = "tags = { A = -1, 2-6 = 1, 7-9 = 0, 10 = -1 }\n[plays]\n"

    def by_function(total, soft, dealer_total, dealer_soft, true_count):
        is_index = (total, soft, dealer_total, dealer_soft) in [(13, False, 15, False), (16, False, 13, True)]
        return total < 17 and not (is_index and true_count >= 1)

    def dealt(strategy, plays):
        count = write("mine.toml", tags + plays)
        return sim.simulate(strategy, "gymnasium", set=shoe, count=count, games=50_000, seed=1).dealer_edge[0]

    assert dealt("stand-at-17", '"13 v 15" = "stand from 1"\n"16 v A2" = "stand from 1"') == dealt(
        by_function, ""
    )
    with pytest.raises(sim.InputError, match="'16 v a', but that can't arise"):
        dealt("stand-at-17", '"16 v A" = "stand from 1"')


@pytest.mark.parametrize(("shows_both", "more"), [(False, TRICK), (True, {}), (True, TRICK)])
def test_a_q_table_is_itself_a_strategy(shows_both, more, both_shown):
    changes = (both_shown if shows_both else {}) | more
    table = sim.q_table("optimal", "gymnasium", set=changes)
    assert same(edge(table, set=changes), edge("optimal", set=changes))


@pytest.mark.parametrize("more", [{}, TRICK])
def test_a_q_table_by_whole_observations(more):
    changes = {
        "cards": [1, 2, 3, 4],
        "target": 9,
        "ace_bonus": 4,
        "dealer": "stand-at-7",
        "replace": True,
    } | more
    sizes = observation_sizes(sim.env("casino", set=changes).unwrapped.rules)
    q = np.random.default_rng(1).normal(size=(*sizes, 5))
    visited = set()

    def greedy(observation, moves):
        visited.add(observation)
        names = "stand", "hit", "double", "split", "surrender"
        return max(moves, key=lambda move: q[observation][names.index(move)])

    expected = edge(greedy, "casino", set=changes)
    np.save("q.npy", q)
    by_state = {state: q[state] for state in visited}
    by_action = {(state, action): q[state][action] for state in visited for action in range(5)}
    write("q.json", json.dumps({str(state): list(q[state]) for state in visited}))
    for table in "q.npy", "q.json", by_state, by_action:
        assert same(edge(table, "casino", set=changes), expected)


def test_a_policy_keyed_by_the_number_of_cards():
    states = np.ndindex(22, 11, 2, 4)
    policy = {state: int(state[0] < 15 + state[3]) for state in states if state[3] > 1}
    assert same(edge(policy, set=TRICK), edge(lambda total, hits: total < 17 + hits, set=TRICK))


def test_a_table_of_three_parts_plays_a_card_trick():
    table = sim.q_table("optimal", "gymnasium")
    by_function = edge(lambda total, upcard, soft: int(table[total, upcard, int(soft)].argmax()), set=TRICK)
    assert same(edge(table, set=TRICK), by_function)


def test_a_table_for_other_observations_is_refused(both_shown):
    for_trick = sim.q_table("optimal", "gymnasium", set=TRICK)
    with pytest.raises(sim.InputError, match="has states of 4 parts, but in gymnasium an observation has 3"):
        edge(for_trick)
    with pytest.raises(sim.InputError, match="goes by one upcard"):
        edge(for_trick, set=both_shown)
    with pytest.raises(sim.InputError, match="goes by the dealer's total"):
        edge(sim.q_table("optimal", "gymnasium", set=both_shown), set=TRICK)


def test_grade_counts_the_gaps_in_a_table_with_more_parts():
    table = sim.q_table("optimal", "gymnasium", set=TRICK)
    before = sim.grade(table, "gymnasium", set=TRICK).undecided[0]
    table[16, :, 0, 3] = 0
    assert sim.grade(table, "gymnasium", set=TRICK).undecided[0] == before + 10
