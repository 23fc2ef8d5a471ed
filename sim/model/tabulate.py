"""A matchup's table. One walk serves every deck, for as long as the strategies answer alike."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace

from sim.errors import InputError, UnplayableError
from sim.game.forgetting import forget, start_in_shoe, start_unseen
from sim.game.machine import Seat, State, share_of
from sim.game.rules import Rules
from sim.model.dealers_turn import Dealer
from sim.model.shoe_walk import ShoeWalk
from sim.model.story_walk import StoryWalk
from sim.model.table import END, Table
from sim.model.transitions import forget_transitions
from sim.model.walk import Ask, Walk
from sim.policy.asking import Asker
from sim.policy.counting import AskAll, counter
from sim.policy.counts import Reading
from sim.policy.sights import recall_for
from sim.policy.strategy import Kind, Matchup, Strategy, can_deal

TABLES_KEPT, STATES_KEPT = 32, 100_000
_recent: dict[Hashable, Table] = {}


def tabulate(
    matchup: Matchup, *, open_player: bool = False, every_hand: bool = False, start: State | None = None
) -> Table:
    """The game's table. The choices of `optimal`, and with `open_player` the player's, are left open.

    It follows one hand of a split, or else `every_hand`. With `start`, the game is taken up from there.
    """
    rules, askers = matchup.rules, _askers(matchup, open_player)
    if rules.penetration:
        raise InputError(
            f"{rules.label} deals through a shoe, whose odds can't be solved; deal it with sim run or "
            "sim count, or set penetration=0 for the odds from a fresh shoe."
        )
    recall = recall_for(matchup)
    recall = recall._replace(upcard=recall.upcard or "player" not in askers)
    start = forget(rules, recall, start) if start else start_unseen(rules, recall)
    # Where cards are remembered, hands that the deck can't make are left out.
    deck = rules.deck if recall.player_cards or recall.dealer_cards else None
    seats = tuple(
        (seat, each.strategy.name, each.strategy.built_in, *each.names) for seat, each in askers.items()
    )
    key = rules.of_play, deck, recall, seats, every_hand, start

    table = _recent.get(key)
    # An agent may have learnt since it was last asked.
    if table is None or not all(asker.repeats(table.answers[seat]) for seat, asker in askers.items()):
        askers = _askers(matchup, open_player)
        player = askers["player"].ask if "player" in askers else None
        walk = Walk(rules, recall, player, Dealer(askers.get("dealer")), every_hand)
        _make_room(0)
        table = _table(rules, walk.from_state(start, matchup.label), askers)
    _recent.pop(key, None)
    _recent[key] = table
    _make_room(1)
    return table


def tabulate_moves(matchup: Matchup, ask: Ask, cards_matter: Callable[[State], bool]) -> Table:
    """Every hand of a game whose player sees the whole state, with its cards just while they matter."""
    askers = _askers(matchup, open_player=True)
    recall = recall_for(matchup)._replace(upcard=True, player_cards=True, cards_matter=cards_matter)
    walk = Walk(matchup.rules, recall, ask, Dealer(askers["dealer"]), every_hand=True)
    return _table(matchup.rules, walk.from_state(start_unseen(matchup.rules, recall), matchup.label), askers)


def tabulate_open_dealer(matchup: Matchup) -> Table:
    """With the dealer's choices left open, and all remembered that the matchup's dealer looks at."""
    rules, recall, asker = matchup.rules, recall_for(matchup), Asker(matchup.rules, "player", matchup.player)
    walk = Walk(rules, recall, asker.ask, Dealer(None, names_choices=True), every_hand=False)
    return _table(rules, walk.from_state(start_unseen(rules, recall), matchup.label), {"player": asker})


def tabulate_shoe(
    matchup: Matchup,
    readings: Sequence[Reading],
    ask_all: AskAll | None = None,
    cards_matter: Callable[[State], bool] | None = None,
    walker: type[ShoeWalk] = ShoeWalk,
) -> Table:
    """A game as it is dealt from a shoe. `ask_all` and `cards_matter` are perfect play's, if it plays."""
    rules, count, askers = matchup.rules, matchup.card_count, _askers(matchup, open_player=True)
    recall = recall_for(matchup)
    if ask_all is None:
        askers["player"] = Asker(rules, "player", matchup.player, readings if count else ())
        ask_all = askers["player"].ask_all
    else:
        recall = recall._replace(
            player_cards=True, cards_matter=None if recall.player_cards else cards_matter
        )
    insure_from = count.insure_from if count else None
    walk = walker(
        rules,
        recall,
        Dealer(askers.get("dealer")),
        counter(count, rules, readings, ask_all),
        [insure_from is not None and reading.level >= insure_from for reading in readings],
    )
    return _table(
        rules, walk.from_state(start_in_shoe(rules, insure_from is not None), matchup.label), askers
    )


def tabulate_open_story(matchup: Matchup) -> Table:
    """A game for someone else to step through as its player."""
    rules, askers = matchup.rules, _askers(matchup, open_player=True)
    walk = StoryWalk(rules, recall_for(matchup), Dealer(askers.get("dealer")), None, ())
    return _table(rules, walk.from_state(start_in_shoe(rules, may_insure=False), matchup.label), askers)


def forget_tables() -> None:
    _recent.clear()
    forget_transitions()


def check_dealer(matchup: Matchup) -> None:
    if not can_deal(matchup.rules, matchup.dealer):
        raise UnplayableError(
            f"The dealer {matchup.dealer.name} looks at the player's hand, which in {matchup.rules.label} "
            "may be split into several; set split_hands=1, or use a dealer such as stand-at-17."
        )


def _askers(matchup: Matchup, open_player: bool) -> dict[Seat, Asker]:
    check_dealer(matchup)
    seated: dict[Seat, Strategy] = {"player": matchup.player, "dealer": matchup.dealer}
    return {
        seat: Asker(matchup.rules, seat, strategy)
        for seat, strategy in seated.items()
        if strategy.kind is not Kind.OPTIMAL and not (open_player and seat == "player")
    }


def _table(rules: Rules, walked: Table, askers: dict[Seat, Asker]) -> Table:
    for asker in askers.values():
        asker.check_purity()
    hands = dict.fromkeys(label.hand for label in walked.distinct_labels if label.hand)
    after_splits = walked.by_state(lambda label: label.kind == END and label.state is not None, bool)
    shares = {
        number: {hand: share_of(rules, state, hand) for hand in hands}
        for number in after_splits.nonzero()[0].tolist()
        if (state := walked.label(number).state)
    }
    return replace(walked, answers={seat: asker.answers for seat, asker in askers.items()}, shares=shares)


def _make_room(spared: int) -> None:
    """Besides the newest that are spared, keep as many tables as are small enough together."""
    states = 0
    for age, (key, table) in enumerate(reversed(list(_recent.items()))):
        states += len(table)
        if age >= spared and (age >= TABLES_KEPT or states > STATES_KEPT):
            _recent.pop(key, None)
