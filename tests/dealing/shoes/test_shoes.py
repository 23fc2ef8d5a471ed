"""The shoe's kernel, against the state machine played step by step on the very same cards."""

import os

import numpy as np
import pytest
from conftest import process, write
from scipy.stats import chisquare

import sim
from sim.dealing.shoes.launch import shoes_from
from sim.dealing.shoes.prepare import prepare_shoe
from sim.game import machine
from sim.game.moves import DOUBLE, HIT, SPLIT, STAND, SURRENDER
from sim.planning.request import Request

HI_LO = dict(zip(range(1, 11), [-1, 1, 1, 1, 1, 1, 0, 0, 0, -1], strict=True))
STANDS = {(16, 10): 0, (15, 10): 4, (16, 9): 5, (12, 2): 3, (12, 3): 2, (12, 4): 0, (12, 5): -2, (12, 6): -1}
STANDS |= {(13, 2): -1, (13, 3): -2}
DOUBLES = {(10, 10): 4, (10, 1): 4, (11, 1): 1, (9, 2): 1, (9, 7): 3}
SURRENDERS = {(14, 10): 3, (15, 10): 0, (15, 9): 2, (15, 1): 1}


def plain(total, pair, upcard, moves):
    """A strategy that makes every move somewhere."""
    if "surrender" in moves and total in (15, 16) and upcard == 10 and not pair:
        return "surrender"
    if "split" in moves and pair in (1, 7, 8):
        return "split"
    return (
        "double"
        if total == 11 and "double" in moves
        else "hit"
        if total < (13 if upcard < 7 else 17)
        else "stand"
    )


def with_indices(hand, upcard, allowed, true_count):
    pair = hand.pair if SPLIT in allowed else 0
    cell = None if hand.soft else (hand.total, upcard)
    if pair == 10 and upcard in (5, 6) and true_count >= 10 - upcard:
        return SPLIT
    barred = {
        str(move)
        for move, indices in ((SURRENDER, SURRENDERS), (DOUBLE, DOUBLES))
        if true_count < indices.get(cell, -99)
    }
    is_pair = hand.pair if hand.size == 2 else 0
    move = type(HIT)[plain(hand.total, is_pair, upcard, set(map(str, allowed)) - barred).upper()]
    if move in (SPLIT, SURRENDER):
        return move
    for index_move, indices in (SURRENDER, SURRENDERS), (DOUBLE, DOUBLES):
        if index_move in allowed and true_count >= indices.get(cell, 99):
            return index_move
    return move if cell not in STANDS else STAND if true_count >= STANDS[cell] else HIT


def played_by_hand(rules, cards):
    """Each game's true count and result. The hole card lies where the dealer first looks at it."""
    cards, seen = iter(cards), []

    def true_count(more=()):
        return sum(HI_LO[card] for card in [*seen, *more]) * 52 // (312 - len(seen) - len(more))

    while len(seen) < 234:
        state, table = machine.start(rules), [next(cards)]
        state = machine.after_card(rules, state, "dealer", upcard := table[0])
        if upcard not in (1, 10):
            state = state._replace(context=state.context._replace(dealer_first=1))
        while (turn := machine.turn(rules, state)) is not machine.OVER:
            if turn is machine.PLAYER_CARD:
                table.append(next(cards))
                state = machine.after_card(rules, state, "player", table[-1])
            elif turn is machine.DEALER_CARD:
                state = machine.after_card(rules, state, "dealer", next(cards))
            elif turn is machine.INSURANCE:
                state = machine.after_insurance(state, true_count(table) >= 3)
            elif turn is machine.PLAYER_MOVE:
                move = with_indices(
                    state.player, upcard, machine.moves(rules, state, "player"), true_count(table)
                )
                state = machine.after_move(rules, state, "player", move)
            elif turn is machine.DEALER_MOVE:
                state = machine.after_move(rules, state, "dealer", HIT if state.dealer.total < 17 else STAND)
            else:
                state = machine.after_setting_aside(rules, state)
        yield max(-10, min(10, true_count())), machine.payoff(rules, state)
        seen += table + list(state.dealer.cards[1:] or [next(cards)])


@pytest.mark.parametrize("settings", [[], ["surrender=late", "resplit_aces=true"], ["surrender=early"]])
def test_every_game_goes_as_the_state_machine_plays_it(settings):
    matchup = Request(plain, "casino", None, settings, count="hi-lo-18").single()
    layout = prepare_shoe(matchup).layout
    log = next(shoes_from(layout, np.random.SeedSequence(1), games=1))
    for lane, codes in enumerate(log.codes[: log.ends[0]].T):
        levels, payoffs = divmod(codes[codes < layout.codes], len(layout.payoffs))
        logged = [
            (layout.levels[level], layout.payoffs[payoff])
            for level, payoff in zip(levels, payoffs, strict=True)
        ]
        assert logged == list(played_by_hand(matchup.rules, (log.cards[0, :, lane] + 1).tolist()))


def test_a_shoe_is_its_own_cards_in_a_uniform_order():
    rules = sim.Rules(cards=[1, 2, 2, 3, 4], replace=False, target=4, opening_cards=1, penetration=0.9)
    layout = prepare_shoe(Request("stand-at-0", rules, "stand-at-0").single()).layout
    shoes = shoes_from(layout, np.random.SeedSequence(1), games=1)
    orders = np.hstack([next(shoes).cards[0, :3].copy() for _ in range(200)]).T
    kinds, seen = np.unique(orders, axis=0, return_counts=True)
    ways = np.array([2 if 1 in kind else 1 for kind in kinds])
    assert ways.sum() == 5 * 4 * 3
    assert chisquare(seen, ways / 60 * len(orders)).pvalue > 0.001


def test_other_counts_and_penetrations_get_the_same_shoes():
    def third_shoes(matchup):
        shoes = shoes_from(prepare_shoe(matchup).layout, np.random.SeedSequence(1), games=1)
        return [next(shoes).cards[0, :150].copy() for _ in range(3)][-1]

    first, *others = map(
        third_shoes, Request("random", settings="penetration=.5,.8", count=["ko", "zen"]).matchups()
    )
    assert all((first == each).all() for each in others)


@pytest.mark.parametrize("games", [1, 1000, 2**22 + 1])
def test_only_whole_shoes_are_dealt_and_no_more_than_are_needed(games):
    run = sim.simulate("stand-at-17", "casino", set="penetration=75%", games=games).iloc[0]
    assert games <= run.games < games + 120
    assert run.games / run.shoes == pytest.approx(42, abs=8)
    assert run.exact_edge is None


def test_one_seed_gives_the_same_counts_on_any_threads_and_processor(cli):
    line = "run --rules lab --count hi-lo-18 --strategy random --seed 3 --games 9M --format json --threads"
    generic = process(line, 3, env=os.environ | {"NUMBA_CPU_NAME": "generic"})
    assert generic.rows[0] | {"seconds": 0} == cli(line, 1).rows[0] | {"seconds": 0}


def test_the_result_says_how_often_a_shoe_ran_dry(cli):
    assert "of the shoes ran out of cards" in cli("run --rules lab --set penetration=0.9 --games 10k").out
    assert "ran out" not in cli("run --rules lab --set penetration=0.1 --games 10k").out


@pytest.mark.parametrize(
    "command",
    ["solve", "bias", "chart", "grade optimal", "check --wins 5 --losses 5", "chart --hand 4,5 --upcard 2"],
)
def test_what_needs_exact_odds_says_that_they_are_a_fresh_shoes(command, cli):
    outcome = cli(f"{command} --rules lab --set target=12 --set penetration=0.5")
    assert outcome.status == 0
    assert "for a fresh shoe" in outcome.err and "sim run and sim count" in outcome.err


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("--rules gymnasium --set penetration=0.5", "replace=false"),
        ("--rules lab --set penetration=1", "below 1"),
        ("--rules lab --set penetration=75", "75%"),
        ("--rules lab --set penetration=nan", "below 1"),
        (
            "--rules drawless.toml --strategy random --dealer random",
            "no card",
        ),
    ],
)
def test_a_shoe_that_cant_be_dealt_is_refused(line, cause, cli):
    write("drawless.toml", "cards = [9]\ncopies = 9\nreplace = false\nopening_cards = 0\npenetration = 0.5")
    assert cause in cli(f"run {line}").refusal()


def test_compare_ranks_dealers_through_a_shoe(cli):
    rows = cli(
        "compare --rules lab --set penetration=0.5 --strategy stand-at-17 --games 1M --format json"
    ).rows
    assert {"optimal", "chase", "random"} <= {row["dealer"] for row in rows}
    assert all(
        row["exact_edge"] is None and abs(row["dealer_edge"] - row["fresh_edge"]) < 0.02 for row in rows
    )
