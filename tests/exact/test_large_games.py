"""Games too large for the oracle, against short recursions of their own."""

import numpy as np
import pytest

import sim
from sim import cache
from sim.exact import layers
from sim.exact.unfolding import TooManyError


def best_value_against_a_chaser(target):
    """Of `exercise`, for a player who stands whenever that is better."""
    totals = np.arange(target + 1)
    stands = np.zeros(target + 1)
    for player in totals:
        values = np.ones(target + 13)  # by the dealer's total
        values[player + 1 : target + 1], values[target] = -1, -1 if player < target else 0
        for dealer in range(min(player, target - 1), -1, -1):
            values[dealer] = values[dealer + 2 : dealer + 12].mean()
        stands[player] = np.mean([values[low + 2 : low + 12] for low in range(2, 12)])
    values = np.full(target + 13, -1.0)
    for total in totals[::-1]:
        values[total] = max(stands[total], values[total + 2 : total + 12].mean())
    return np.mean([values[low + 2 : low + 12] for low in range(2, 12)])


def test_perfect_play_with_hundreds_of_totals():
    edge = sim.solve("optimal", "exercise", dealer="chase", set={"target": 250}).dealer_edge[0]
    assert edge == pytest.approx(-best_value_against_a_chaser(250), abs=1e-10)


def test_perfect_play_works_up_to_the_highest_target():
    """Far from the start, the odds no longer depend on how far."""
    far, furthest = sim.solve("optimal", "exercise", dealer="match", set={"target": [300, 1000]}).dealer_edge
    assert furthest == pytest.approx(far, abs=1e-9)


def test_a_hint_on_the_largest_hand_of_lab_to_45(cli):
    assert "by hitting" in cli("play --hint --rules lab --set target=45 --cards 1,1,1,1").out


@pytest.mark.parametrize(("strategy", "dealer"), [("optimal", "hit-soft-17"), ("random", "chase")])
@pytest.mark.usefixtures("nothing_solved")
def test_layers_by_sum_give_what_a_layer_for_each_state_does(strategy, dealer, monkeypatch):
    def odds():
        cache.clear()
        return sim.endings(strategy, "gymnasium", dealer=dealer, set={"replace": False, "copies": 4})

    def too_many(*_):
        raise TooManyError

    by_sum = odds()
    monkeypatch.setattr(layers, "_by_sum", too_many)
    assert odds().to_numpy() == pytest.approx(by_sum.to_numpy(), abs=1e-14, nan_ok=True)


def test_a_dealer_who_busts_with_one_card_pushes_only_on_the_true_total():
    """It pushes with 5 + 1, but not with 5 + 2. The player stays in with 2, or with a natural 3."""
    cards = 1, 2, 2, 5
    rules = sim.Rules(cards=cards, target=3, dealer_pushes_on=6, dealer="stand-at-0")
    totals = [first + second for first in cards for second in cards]
    ties = [player == dealer <= 3 or (player, dealer) == (2, 6) for player in totals for dealer in totals]
    assert sim.solve("stand-at-0", rules).tie[0] == pytest.approx(np.mean(ties))


def test_a_dealer_who_looks_at_its_cards_is_offered_no_second_insurance():
    def by_cards(cards):
        return sum(cards) < 12

    game = {"count": "hi-lo-18", "set": {"split_hands": 1}, "games": 20_000, "seed": 1}
    dealers = by_cards, lambda total, soft: total - 10 * soft < 12
    first, second = (sim.simulate("stand-at-17", dealer=each, **game).dealer_edge[0] for each in dealers)
    assert first == second
