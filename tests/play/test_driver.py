"""Games played step by step, against the table that the solver and the kernel read."""

import random
from collections import deque

import msgspec
import oracle
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from small_games import DEALERS as BOTH_WAYS
from small_games import WITH_OPTIONS, games_over

import sim
from sim.analyses.hand import worth_of
from sim.game.machine import moves
from sim.game.moves import Move
from sim.game.rules import KEYS
from sim.model.labels import DEALER_CHOICE, DRAW, END, PLAYER_CHOICE, SETTING_ASIDE
from sim.model.options import Options
from sim.model.table import NOWHERE
from sim.model.tabulate import tabulate
from sim.planning.request import Request
from sim.play.dealers import check_playable, dealer_for
from sim.play.driver import play_game
from sim.play.shoe import Shoe
from sim.policy.asking import Asker
from sim.policy.strategy import Kind

SMALL = WITH_OPTIONS | {
    "copies": st.sampled_from([6, 70]),
    "opening_cards": st.sampled_from([2, 2, 2, 2, 1, 0]),
    "dealer_shows_card": st.sampled_from([True, True, False]),
    "split_hands": st.sampled_from([2, 3, 4, 1, 1]),
}
NO_OPTIONS = {"double": "none", "split_hands": 1, "surrender": "none"}

# The table leaves the choices of `optimal` open, so there any allowed move can be followed.
PLAYERS = [
    "optimal",
    lambda total: ("split", "double", "hit", "stand") if total < 5 else ("split", "stand", "hit"),
    lambda cards, after_split: (
        ("hit", "stand") if after_split and 1 in cards else ("split", "surrender", "stand", "hit")
    ),
]
DEALERS = ["stand-at-3", "stand-at-5", "never-bust", lambda cards, soft: soft or cards[-1:] < (3,)]
WATCHING_DEALERS = ["optimal", "chase"]
ORACLES_DEALERS = {name: policy for name, policy in BOTH_WAYS if isinstance(name, str)}


@st.composite
def matchups(draw, players):
    keys = draw(games_over(SMALL))
    rules = sim.Rules(**keys | (NO_OPTIONS if keys["opening_cards"] < 2 else {}))
    dealer = draw(st.sampled_from(DEALERS + WATCHING_DEALERS * (rules.split_hands == 1)))
    matchup = Request(draw(st.sampled_from(players)), rules, dealer).single()
    try:
        check_playable(matchup)
    except sim.InputError as error:
        assume("could run out" not in str(error))
        raise
    return matchup


class Game:
    """One game through `play`'s own loop, with a record of its cards and moves."""

    def __init__(self, matchup, generator):
        self.matchup, self.rules, self.generator = matchup, matchup.rules, generator
        self.cards, self.moves, self.asked = [], {PLAYER_CHOICE: deque(), DEALER_CHOICE: deque()}, []
        self.shoe = Shoe(self.rules, [], generator)
        self.scenes = list(play_game(self.rules, self, self, self.dealer_move))

    @property
    def left(self):
        return self.shoe.left

    def draw(self, is_opening=False):
        self.cards.append(self.shoe.draw(is_opening))
        return self.cards[-1]

    def insures(self, scene):
        return self.generator.random() < 0.5

    def move(self, scene, allowed):
        self.asked.append((scene, allowed))
        if self.matchup.player.kind is not Kind.OPTIMAL:
            return Move(Asker(self.rules, "player", self.matchup.player).ask(scene.state).index(1))
        self.moves[PLAYER_CHOICE].append(self.generator.choice(allowed))
        return self.moves[PLAYER_CHOICE][-1]

    def dealer_move(self, state):
        if self.matchup.dealer.kind is not Kind.OPTIMAL:
            return dealer_for(self.matchup, self.generator)(state)
        self.moves[DEALER_CHOICE].append(self.generator.choice(moves(self.rules, state, "dealer")))
        return self.moves[DEALER_CHOICE][-1]

    def saw(self, *moments):
        return [scene for scene in self.scenes if scene.moment in moments]

    def shown_ending(self):
        def total(hand):
            is_bust = hand.total > self.rules.target or (hand.cards and hand.total < self.rules.bust_below)
            return self.rules.target + 1 if is_bust else hand.total

        last = self.scenes[-1]
        has_one_total = len(last.hands) == 1 and not self.saw("dealer_peeked")
        return (
            total(last.player) if has_one_total else None,
            total(last.dealer) if self.saw("dealer_began", "dealer_peeked") else None,
            last.payoff - (last.insurance or 0),  # nobody insures in a table
        )


def ending_by_the_table(game, table):
    """The same cards and moves, in the table's order: the dealer's unseen cards come after the player's."""
    rules = game.rules
    opening, drawn = rules.opening_cards, len(game.saw("player_drew"))
    shown = int(rules.cards_shown * (game.matchup.player.kind is Kind.OPTIMAL))
    players = game.cards[:opening] + game.cards[2 * opening :][:drawn]
    dealers = game.cards[opening : 2 * opening] + game.cards[2 * opening + drawn :]
    first, last = deque(dealers[:shown] + players), deque(dealers[shown:])
    # The table plays the turn that a peek prevents, and then undoes it. Any cards and moves will do for that.
    peeked, spare = game.saw("dealer_peeked"), list(game.left)

    here, set_aside = len(table) - 1, []
    returns = dict(table.returns.T.tolist())
    while (label := table.labels[here]).kind != END or here in returns:
        if here in returns:
            here = returns[here]
            continue
        if label.kind == SETTING_ASIDE:
            set_aside.append(label.hand)
            column = 0
        elif label.kind != DRAW:
            made = game.moves[label.kind]
            column = (table.next[here] != NOWHERE).argmax() if peeked and not made else made.popleft()
        elif peeked and label.owed and not first:
            column = rules.deck.values.index(spare[-1] if rules.replace else spare.pop())
        else:
            column = rules.deck.values.index((first or last).popleft())
        here = table.next[here, column]
        assert here != NOWHERE
    assert not (first or any(game.moves.values()))
    assert not (last and game.saw("dealer_began"))
    shares = sum(table.shares[here][hand] for hand in set_aside)
    return table.endings([here])[0]._replace(payoff=label.payoff + shares)


def test_the_drawn_rules_cover_every_key():
    assert {*SMALL, "dealer", "penetration"} == set(KEYS)


@settings(max_examples=400)
@given(matchups(PLAYERS), st.integers(0, 1000))
def test_games_played_step_by_step_end_as_the_table_says(matchup, seed):
    generator, table = random.Random(seed), tabulate(matchup, Options(every_hand=True))
    for _ in range(25):
        game = Game(matchup, generator)
        assert game.shown_ending() == pytest.approx(tuple(ending_by_the_table(game, table)))
        last = game.scenes[-1]
        assert last.payoff == pytest.approx(sum(last.gains) + (last.insurance or 0))
        for scene, _ in game.asked:
            assert scene.dealer.size == matchup.rules.cards_shown
            assert scene.face_down == matchup.rules.opening_cards - scene.dealer.size


@settings(max_examples=120)
@given(matchups(["optimal"]), st.integers(0, 1000))
def test_the_coach_values_each_allowed_move_as_the_oracle_does(matchup, seed):
    rules, generator = matchup.rules, random.Random(seed)
    assume(rules.split_hands <= 2 and rules.deck.size > 15 and matchup.dealer.known_as in ORACLES_DEALERS)
    keys = {key: getattr(rules, key) for key in [*oracle.DEFAULTS, "cards"]}
    keys["special_hands"] = msgspec.to_builtins(rules.special_hands)
    move_values = oracle.move_values(keys, ORACLES_DEALERS[matchup.dealer.known_as])
    for _ in range(6):
        for scene, allowed in Game(matchup, generator).asked:
            if len(scene.hands) > 1 and not rules.replace:  # the oracle doesn't see the other hand's cards
                continue
            truth = move_values(
                scene.player.cards, scene.dealer.cards, scene.state.context.split_card, scene.player.stake > 1
            )
            if truth is None:
                with pytest.raises(sim.InputError, match="sure to have a natural"):
                    worth_of(matchup, scene.state, scene.seen)
                continue
            worth = worth_of(matchup, scene.state, scene.seen)
            assert {str(move): value for move, value in worth.values.items()} == pytest.approx(
                truth, abs=1e-10
            )
            assert set(worth.values) == set(allowed)
