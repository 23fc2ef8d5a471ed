from enum import Enum, IntEnum, StrEnum
from fractions import Fraction

import numpy as np
import pytest

import sim
from sim.game.moves import STAND_OR_HIT, Move
from sim.policy.answers import AnswerError, read_decision

THRESHOLD_EDGE = 0.096140971486  # exercise with stand-at-17
EVERY_MOVE = tuple(Move)
Backwards = IntEnum("Backwards", {"HIT": 0, "STICK": 1})
Plain = Enum("Plain", ["hit", "stand", "DOUBLE_DOWN"])
Letters = StrEnum("Letters", {"HIT": "x", "STAND": "y"})
Nameless = IntEnum("Nameless", {"FIRST": 0, "SECOND": 1})


def edge(strategy):
    return sim.solve(strategy, "exercise").dealer_edge[0]


def chances(answer, allowed):
    return {
        str(move): chance for move, chance in zip(Move, read_decision(answer, allowed), strict=True) if chance
    }


@pytest.mark.parametrize("move", [bool, int, float, np.bool_, np.float32, np.array])
def test_any_kind_of_yes_and_no_is_a_move(move):
    assert edge(lambda total: move(total < 17)) == pytest.approx(THRESHOLD_EDGE)


@pytest.mark.parametrize(
    "move", [None, "maybe", 2, -0.1, float("nan"), [True], pytest.param(10**400, id="huge")]
)
def test_anything_else_is_refused_with_the_hand(move):
    with pytest.raises(sim.InputError, match=r"returned .* on the hand total=\d+; return True"):
        edge(lambda total: move)


@pytest.mark.parametrize(
    ("hit", "stand"),
    [(Backwards.HIT, Backwards.STICK), (Plain.hit, Plain.stand), (Letters.HIT, Letters.STAND), ("H", "S")],
)
def test_moves_go_by_their_names(hit, stand):
    assert edge(lambda total: hit if total < 17 else stand) == pytest.approx(THRESHOLD_EDGE)


@pytest.mark.parametrize(
    ("answer", "allowed", "meant"),
    [
        (0.25, EVERY_MOVE, {"hit": 0.25, "stand": 0.75}),
        (Fraction(1, 4), STAND_OR_HIT, {"hit": 0.25, "stand": 0.75}),
        (True, (Move.HIT,), {"hit": 1}),
        (False, (Move.STAND, Move.SPLIT), {"stand": 1}),
        (" Stick ", EVERY_MOVE, {"stand": 1}),
        (np.str_("split"), EVERY_MOVE, {"split": 1}),
        (Move.SURRENDER, EVERY_MOVE, {"surrender": 1}),
        (Plain.DOUBLE_DOWN, EVERY_MOVE, {"double": 1}),
        (("double", "stand"), EVERY_MOVE, {"double": 1}),
        (("double", "stand"), STAND_OR_HIT, {"stand": 1}),
        (["surrender", "split", Backwards.HIT], STAND_OR_HIT, {"hit": 1}),
        ({Backwards.HIT: 0.1, Backwards.STICK: 0.9}, STAND_OR_HIT, {"hit": 0.1, "stand": 0.9}),
        ({("double", "hit"): 0.5, "hit": 0.25, "stand": 0.25}, STAND_OR_HIT, {"hit": 0.75, "stand": 0.25}),
        ({"double": 0, "hit": 1}, STAND_OR_HIT, {"hit": 1}),
        ({"hit": np.float32(0.1), "stand": np.float32(0.9)}, STAND_OR_HIT, {"hit": 0.1, "stand": 0.9}),
    ],
)
def test_an_answer_is_read_as_a_chance_for_each_move(answer, allowed, meant):
    assert chances(answer, allowed) == pytest.approx(meant)
    assert sum(read_decision(answer, allowed)) == pytest.approx(1, abs=1e-15)


@pytest.mark.parametrize(
    ("answer", "mend"),
    [
        (Nameless.SECOND, "name its members STAND, HIT"),
        ("double", r'only stand or hit there, so add a fallback, as in \("double", "hit"\)'),
        ({"split": 0.5, "hit": 0.5}, "add a fallback"),
        (("hit", "stnad"), "a move such as"),
        ((0.3, 0.7), "a move such as"),
        ((), "a move such as"),
        (np.array([0.3, 0.7]), "a move such as"),
        ({"hit", "stand"}, "in a tuple"),
        ({0: 0.5, 1: 0.5}, "by the names of moves"),
        ({"hit": 0.5}, "not 0.5"),
        ({"hit": 0.5, "stand": 0.500002}, "not 1.000002"),
        ({}, "not 0"),
        ({"hit": 1.5, "stand": -0.5}, "from 0 to 1"),
        ({"hit": float("nan"), "stand": 1}, "from 0 to 1"),
    ],
)
def test_an_unclear_answer_is_refused_with_its_mend(answer, mend):
    with pytest.raises(AnswerError, match=mend):
        read_decision(answer, STAND_OR_HIT)


def test_a_chance_of_standing_hits_where_the_player_must_draw():
    assert read_decision(0.5, (Move.HIT,)) == read_decision(True, STAND_OR_HIT)
