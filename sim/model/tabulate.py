"""A matchup's table. One walk serves every deck, for as long as the strategies answer alike."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace

from sim.errors import InputError, UnplayableError
from sim.game.forgetting import forget, start_in_shoe, start_unseen
from sim.game.machine import Seat, State, share_of
from sim.game.rules import Rules
from sim.model.shoe_walk import ShoeWalk
from sim.model.story_walk import StoryWalk
from sim.model.table import END, Table
from sim.model.walk import Ask, Walk, Walked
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
    seats = tuple((seat, asker.strategy.name, *asker.names) for seat, asker in askers.items())
    key = rules.of_play, deck, recall, seats, every_hand, start

    table = _recent.get(key)
    # An agent may have learnt since it was last asked.
    if table is None or not all(asker.repeats(table.answers[seat]) for seat, asker in askers.items()):
        askers = _askers(matchup, open_player)
        walk = Walk(rules, recall, {seat: asker.ask for seat, asker in askers.items()}, every_hand)
        table = _table(rules, walk.from_state(start, matchup.label), askers)
    _keep(key, table)
    return table


def tabulate_moves(matchup: Matchup, ask: Ask, cards_matter: Callable[[State], bool]) -> Table:
    """Every hand of a game whose player sees the whole state, with its cards just while they matter."""
    askers = _askers(matchup, open_player=True)
    recall = recall_for(matchup)._replace(upcard=True, player_cards=True, cards_matter=cards_matter)
    walk = Walk(matchup.rules, recall, {"player": ask, "dealer": askers["dealer"].ask}, every_hand=True)
    return _table(matchup.rules, walk.from_state(start_unseen(matchup.rules, recall), matchup.label), askers)


def tabulate_open_dealer(matchup: Matchup) -> Table:
    """With the dealer's choices left open, and all remembered that the matchup's dealer looks at."""
    rules, recall, asker = matchup.rules, recall_for(matchup), Asker(matchup.rules, "player", matchup.player)
    walk = Walk(rules, recall, {"player": asker.ask}, every_hand=False)
    walk.names_dealer_choices = True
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
        {"dealer": askers["dealer"].ask} if "dealer" in askers else {},
        counter(count, rules, readings, ask_all),
        [insure_from is not None and reading.level >= insure_from for reading in readings],
    )
    return _table(
        rules, walk.from_state(start_in_shoe(rules, insure_from is not None), matchup.label), askers
    )


def tabulate_open_story(matchup: Matchup) -> Table:
    """A game for someone else to step through as its player."""
    rules, askers = matchup.rules, _askers(matchup, open_player=True)
    walk = StoryWalk(rules, recall_for(matchup), {seat: each.ask for seat, each in askers.items()}, None, ())
    return _table(rules, walk.from_state(start_in_shoe(rules, may_insure=False), matchup.label), askers)


def forget_tables() -> None:
    _recent.clear()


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


def _table(rules: Rules, walked: Walked, askers: dict[Seat, Asker]) -> Table:
    for asker in askers.values():
        asker.check_purity()
    table = Table(*walked, {seat: asker.answers for seat, asker in askers.items()})
    hands = dict.fromkeys(label.hand for label in table.labels if label.hand)
    shares = {
        number: {hand: share_of(rules, label.state, hand) for hand in hands}
        for number, label in enumerate(table.labels)
        if label.kind == END and label.state
    }
    return replace(table, shares=shares)


def _keep(key: Hashable, table: Table) -> None:
    """Keep the newest table, and as many of those before it as are small enough together."""
    _recent.pop(key, None)
    _recent[key] = table
    states = 0
    for age, (each, kept) in enumerate(reversed(list(_recent.items()))):
        states += len(kept.labels)
        if age >= TABLES_KEPT or (age and states > STATES_KEPT):
            _recent.pop(each, None)
