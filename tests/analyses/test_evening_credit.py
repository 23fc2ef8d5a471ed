"""Nobody can stake what they lack."""

from collections import Counter
from fractions import Fraction

import pytest
from oracle.evening import final_bankrolls
from scipy.stats import binomtest
from small_games import careless, first, for_both, fussy, keen

import sim
from sim.analyses.evening import evenings
from sim.inputs.sampling import read_sampling
from sim.inputs.stakes import read_evening
from sim.planning.betting import with_bets
from sim.planning.request import Request
from sim.policy.counts import CardCount

KEYS = {
    "cards": [1, 2, 4],
    "copies": 5,
    "replace": False,
    "target": 7,
    "ace_bonus": 2,
    "dealer_shows_card": True,
    "dealer_peeks": True,
    "natural_priority": "both",
    "natural_pays": 1.5,
    "double": "any",
    "insurance": True,
}
TAGS = {1: -1, 2: 1, 4: 0}


def counter(total, true_count, moves):
    return {
        first(moves, "split", "double" if true_count >= 0 else "stand", "hit" if total < 5 else "stand"): 1
    }


def played(matchup, bet, bankroll, hands):
    asked = with_bets([matchup], bet)
    return evenings(asked, read_evening(hands, bankroll), read_sampling("200k", seed=1, threads=1))[0]


def by_final(result, finals):
    return Counter(dict(zip((finals.bankrolls / result.terms.unit).round(9), finals.weights, strict=True)))


def check_against(truth, result):
    truth = {round(float(final), 9): chance for final, chance in truth.items()}
    dealt = by_final(result, result.dealt)
    assert min(truth) == 0
    assert set(dealt) <= set(truth)
    assert result.dealt.unpaid_moves
    for final, chance in truth.items():
        assert binomtest(int(dealt[final]), dealt.total().astype(int), chance).pvalue > 1e-5, final
    if result.exact:
        assert by_final(result, result.exact) == pytest.approx(truth)


@pytest.mark.parametrize(
    ("player", "keys"),
    [
        (keen, {}),
        (careless, {"surrender": "late", "dealer_peeks": False}),
        (keen, {"split_hands": 3, "replace": True}),
        (careless, {"split_hands": 2, "copies": 7}),
        (fussy, {"split_hands": 2, "replace": True, "surrender": "early", "dealer_shows_card": False}),
    ],
)
def test_fresh_decks_against_the_oracle(player, keys):
    keys = KEYS | keys
    result = played(Request(player, sim.Rules(**keys), "stand-at-5").single(), 2, bankroll=5, hands=4)
    policies = for_both(player)[1], lambda seen: seen["total"] < 5
    assert bool(result.exact) == ("split_hands" not in keys)
    check_against(final_bankrolls(keys, policies, lambda _: 2, bankroll=5, hands=4), result)


@pytest.mark.parametrize(
    ("player", "keys", "penetration"),
    [
        (counter, {"split_hands": 2}, 0.6),
        (counter, {"copies": 4, "dealer_peeks": False}, 0.95),  # most shoes run dry
        (counter, {"copies": 4, "dealer_shows_card": False, "dealer_peeks": False}, 0.95),
        (careless, {"copies": 4}, 0.8),
    ],
)
def test_counted_shoes_against_the_oracle(player, keys, penetration):
    """The bankroll covers the first game, so most lanes take up a shoe in the middle."""

    def ramp(true_count):
        return 1 if true_count == 0 else 4 if true_count > 0 else 2

    keys = KEYS | keys
    count = CardCount("test", {card: Fraction(tag) for card, tag in TAGS.items()}, insure_from=0)
    matchup = Request(player, sim.Rules(**keys, penetration=penetration), "stand-at-5").single()
    result = played(matchup._replace(card_count=count), ramp, bankroll=5, hands=4)
    policies = for_both(player)[1], lambda seen: seen["total"] < 5
    check_against(final_bankrolls(keys, policies, ramp, 5, 4, penetration, TAGS, insure_from=0), result)


@pytest.mark.parametrize("game", [{}, {"count": "hi-lo-18"}])
def test_no_casino_evening_ends_in_debt(game):
    result = played(Request(None, "casino", **game).single(), 25, bankroll=100, hands=20)
    assert result.dealt.bankrolls[0] == 0


@pytest.mark.parametrize("strategy", ["basic", "optimal"])
def test_a_player_with_just_the_bet_plays_the_game_without_doubling(strategy):
    keys = ["split_hands=1", "replace=true"]
    short, enough = (
        sim.evening(strategy, "casino", set=keys, bet=10, bankroll=money, hands=1, evenings=1).iloc[0]
        for money in (19, 20)
    )
    edges = sim.solve(strategy, "casino", set=[*keys, "double=none,any"]).dealer_edge
    assert (19 - short.exact_mean_final, 20 - enough.exact_mean_final) == pytest.approx(list(10 * edges))


def test_the_edge_times_the_stakes_is_claimed_only_of_those_who_can_pay(cli):
    line = "evening --rules casino --set split_hands=1 --set replace=true --hands 10 --evenings 1k --seed 1"
    said = " ".join(cli(f"{line} --bet flat --bet 50").out.split())
    assert "while you can pay for every move" in said
    assert "staked with flat bets of 1" in said
    assert "staked with flat bets of 50" not in said
    assert "With flat bets of 50, you sometimes can't pay" in said
