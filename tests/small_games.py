"""Small games over every rule key, with each strategy as sim is given it and as the oracle plays it."""

import inspect
from contextlib import suppress

from hypothesis import strategies as st

import sim

KNOWN_BY = st.one_of(
    st.fixed_dictionaries({"cards": st.lists(st.integers(1, 4), min_size=1, max_size=3)}),
    st.fixed_dictionaries(
        {"size": st.integers(2, 4)}, optional={"or_more": st.just(True), "total": st.integers(3, 7)}
    ),
    st.fixed_dictionaries({"total": st.integers(2, 7)}),
)
EFFECTS = st.fixed_dictionaries(
    {"seat": st.sampled_from(["player", "both", "dealer"]), "rank": st.integers(0, 2)},
    optional={
        "pays": st.sampled_from([0.5, 2, 3]),
        **dict.fromkeys(["stands", "wins_at_once"], st.just(True)),
        **dict.fromkeys(["after_split", "after_double"], st.just(False)),
    },
)

HIT_AND_STAND = {
    "cards": st.lists(st.integers(1, 5), min_size=1, max_size=5),
    "copies": st.sampled_from([1, 2, 3, 4, 70]),
    "replace": st.booleans(),
    "target": st.integers(2, 8),
    "opening_cards": st.sampled_from([2, 2, 1, 0]),
    "dealer_shows_card": st.booleans(),
    "ace_bonus": st.integers(0, 4),
    "ties": st.sampled_from(["push", "dealer", "player"]),
    "double_bust": st.sampled_from(["dealer", "push"]),
    "player_wins_on_target": st.booleans(),
    "dealer_wins_on_target": st.booleans(),
    "dealer_must_draw": st.booleans(),
    "natural_priority": st.sampled_from(["none", "player", "dealer", "both"]),
    "natural_pays": st.sampled_from([1, 1.5, 0.5]),
    "player_stands_on_target": st.booleans(),
    "dealer_peeks": st.booleans(),
    "insurance": st.booleans(),
    "card_trick": st.sampled_from([0, 0, 0, 2, 3, 4]),
    "card_trick_pays": st.sampled_from([1, 2]),
    "win_pays": st.sampled_from([1, 1, 1.25]),
    "player_must_reach": st.sampled_from([0, 0, 3, 4, 6]),
    "dealer_pushes_on": st.sampled_from([0, 0, 1, 2]),  # past the target
    "dealer_shows_both": st.sampled_from([False, False, True]),
    "player_natural_wins": st.sampled_from([False, False, True]),
    "special_hands": st.lists(st.builds(dict.__or__, KNOWN_BY, EFFECTS), max_size=5),
    "bust_below": st.sampled_from([0, 0, 0, 2, 3]),
    "opening_deck": st.sampled_from(
        [[], [], [1, 3, 4], [2, 3, 5]]
    ),  # those of the cards that have these values
}
WITH_OPTIONS = HIT_AND_STAND | {
    "cards": st.lists(st.integers(1, 4), min_size=1, max_size=4),
    "copies": st.sampled_from([3, 5, 8, 12]),
    "target": st.integers(3, 7),
    "opening_cards": st.just(2),
    "double": st.sampled_from(["none", "any", "3-4", "5"]),
    "double_after_split": st.booleans(),
    "double_up_to": st.sampled_from([2, 3, 1000]),
    "hit_after_double": st.booleans(),
    "double_rescue": st.booleans(),
    "split_hands": st.integers(1, 4),
    "resplit_aces": st.booleans(),
    "hit_split_aces": st.booleans(),
    "surrender": st.sampled_from(["none", "late", "early"]),
}


def with_target(keys, target):
    """The keys that go by the target are moved with it, and what the others don't allow is left out."""
    pushes_on = keys["dealer_pushes_on"] and keys["dealer_pushes_on"] - keys["target"] + target
    opening = [card for card in keys["cards"] if card in keys["opening_deck"]]
    game = keys | {
        "target": target,
        "dealer_pushes_on": pushes_on,
        "player_must_reach": min(keys["player_must_reach"], target),
        "bust_below": min(keys["bust_below"], target),
        "opening_deck": opening if keys["replace"] and keys.get("split_hands", 1) == 1 else [],
        "special_hands": [],
    }
    for entry in keys["special_hands"]:
        with suppress(sim.InputError):
            sim.Rules(**game | {"special_hands": [*game["special_hands"], entry]})
            game["special_hands"].append(entry)
    return game


def games_over(values):
    return st.fixed_dictionaries(values).map(lambda keys: with_target(keys | {"target": 0}, keys["target"]))


KEYS, CASINO_KEYS = map(games_over, (HIT_AND_STAND, WITH_OPTIONS))

# Each strategy as sim is given it, and as the oracle plays it.
EITHER_SEAT = [
    ("optimal", "optimal"),
    ("stand-at-3", lambda s: s["total"] < 3),
    ("stand-at-5", lambda s: s["total"] < 5),
    ("random", lambda s: 0.5),
    ("never-bust", lambda s: s["total"] + s["highest_card"] <= s["target"]),
    (lambda soft, hits: soft or hits < 1, lambda s: s["soft"] or s["hits"] < 1),
    (
        lambda cards: 0.3 if 2 in cards else len(cards) < 3,
        lambda s: 0.3 if 2 in s["cards"] else len(s["cards"]) < 3,
    ),
]
PLAYERS = [
    *EITHER_SEAT,
    (
        lambda total, upcard=None, dealer_total=None: total < (dealer_total or 2 + (upcard or 2)),
        lambda s: s["total"] < (s["dealer_total"] or 2 + (s["upcard"] or 2)),
    ),
]
DEALERS = [
    *EITHER_SEAT,
    ("chase", lambda s: s["total"] <= s["player_total"] and s["total"] != s["target"]),
    ("match", lambda s: s["total"] < s["player_total"]),
    ("one-flip", lambda s: 0.5 * (s["hits"] == 0)),
    (lambda cards, player_cards: cards < player_cards, lambda s: s["cards"] < s["player_cards"]),
]


BLIND_DEALERS = [*EITHER_SEAT[1:], DEALERS[-2]]


def first(moves, *wanted):
    return next(move for move in (*wanted, "stand", "hit") if move in moves)


def keen(total, moves):
    return {first(moves, "split", "double" if total < 5 else "stand", "hit"): 1}


def fussy(total, soft, pair, after_split, moves, upcard=None, dealer_total=None):
    if pair and not (after_split and (upcard == 2 or dealer_total == 4)):
        return {first(moves, "split", "hit"): 1}
    return {
        first(moves, "surrender" if total == 4 else "double" if soft else "hit" if total < 5 else "stand"): 1
    }


def careless(moves):
    return {move: 0.5 if len(moves) == 2 else 1 / len(moves) for move in moves}


def by_cards(cards, hits, moves):
    return {
        first(moves, "split", "hit" if 1 in cards and hits < 2 else "double" if 2 in cards else "stand"): 1
    }


def for_both(function):
    names = inspect.signature(function).parameters
    return function, lambda seen: function(**{name: seen[name] for name in names})


CASINO_PLAYERS = [*map(for_both, (keen, fussy, careless, by_cards))]
