"""A matchup's table. One walk serves every deck, for as long as the strategies answer alike."""

from dataclasses import replace

from sim import cache
from sim.errors import InputError, UnplayableError
from sim.game.forgetting import Recall, forget
from sim.game.hole_card import start_with_hole_card_last
from sim.game.machine import Seat, share_of
from sim.game.sights import recall_for
from sim.model.labels import End, SettingAside
from sim.model.options import Options
from sim.model.table import Table
from sim.model.transitions import transitions_for
from sim.model.walk import Walk
from sim.policy.asking import Asker
from sim.policy.counting import with_index_plays
from sim.policy.strategy import Kind, Matchup, can_deal

_FOR_THE_SOLVER = Options()


def tabulate(matchup: Matchup, options: Options = _FOR_THE_SOLVER) -> Table:
    """The game's table. The choices of `optimal` are left open, unless the options give its play."""
    rules, askers = matchup.rules, _askers(matchup, options)
    if rules.penetration and not options.in_shoe:
        raise InputError(
            f"{rules.label} deals through a shoe, whose odds can't be solved; deal it with sim run or "
            "sim count, or set penetration=0 for the odds from a fresh shoe."
        )
    recall = _recall(matchup, options, is_asked="player" in askers)
    if options.perfect_play or matchup.card_count or options.readings:  # these would make no key
        return _walked(matchup, options, recall, askers)

    # Where cards are remembered, hands that the deck can't make are left out.
    deck = rules.deck if recall.player_cards or recall.dealer_cards else None
    seats = tuple(
        (seat, each.strategy.name, each.strategy.built_in, *each.names) for seat, each in askers.items()
    )
    start = options.start and forget(rules, recall, options.start)
    key = "table", rules.without_deck, deck, recall, seats, options._replace(open_player=False, start=start)
    table: Table | None = cache.find(key)
    # An agent may have learnt since it was last asked.
    if table is None or not all(asker.repeats(table.answers[seat]) for seat, asker in askers.items()):
        table = _walked(matchup, options, recall, _askers(matchup, options))
        cache.keep(key, table, table.size_in_bytes)
    return table


def check_dealer(matchup: Matchup) -> None:
    if not can_deal(matchup.rules, matchup.dealer):
        raise UnplayableError(
            f"The dealer {matchup.dealer.name} looks at the player's hand, which in {matchup.rules.label} "
            "may be split into several; set split_hands=1, or use a dealer such as stand-at-17."
        )


def _askers(matchup: Matchup, options: Options) -> dict[Seat, Asker]:
    """For the seats that have a strategy to ask."""
    check_dealer(matchup)
    rules, player, dealer = matchup.rules, matchup.player, matchup.dealer
    askers: dict[Seat, Asker] = {}
    if not (player.kind is Kind.OPTIMAL or options.open_player or options.perfect_play):
        askers["player"] = Asker(rules, "player", player, options.readings if matchup.card_count else ())
    if not (dealer.kind is Kind.OPTIMAL or options.open_dealer):
        askers["dealer"] = Asker(rules, "dealer", dealer)
    return askers


def _recall(matchup: Matchup, options: Options, is_asked: bool) -> Recall:
    for_indices = matchup.card_count.looks_at if matchup.card_count else ()
    recall = recall_for(matchup.player.looks_at + for_indices, matchup.dealer.looks_at)
    if options.perfect_play and not recall.player_cards:
        recall = recall._replace(player_cards=True, cards_matter=options.perfect_play.cards_matter)
    # Perfect play looks at whatever is shown, and a count takes it in.
    shown_cards = recall.shown_cards or options.in_shoe or not is_asked
    return recall._replace(shown_cards=shown_cards, face_down_cards=len(options.readings) > 0)


def _walked(matchup: Matchup, options: Options, recall: Recall, askers: dict[Seat, Asker]) -> Table:
    rules, count, readings = matchup.rules, matchup.card_count, options.readings
    insures = (
        [count.insures(reading) for reading in readings] if count and count.insure_from is not None else []
    )
    if options.start:
        start = forget(rules, recall, options.start)
    else:
        start = start_with_hole_card_last(rules, recall.shown_cards, may_insure=bool(insures))
    ask = (
        askers["player"].ask_player
        if "player" in askers
        else options.perfect_play and options.perfect_play.ask
    )
    if ask and options.in_shoe:
        ask = with_index_plays(ask, count, rules, readings)
    with transitions_for(rules, recall, options.in_shoe) as transitions:
        walk = Walk(rules, recall, options, transitions, ask, askers.get("dealer"), insures)
        table = walk.from_state(start, matchup.label)
    for asker in askers.values():
        asker.check_purity()

    hands = dict.fromkeys(each.hand for each in table.distinct_labels if isinstance(each, SettingAside))
    after_splits = table.by_state(End, bool, lambda end: end.after_split is not None).nonzero()[0].tolist()
    shares = {
        number: {hand: share_of(rules, state, hand) for hand in hands}
        for number in after_splits
        if (state := table.label(number, End).after_split)
    }
    return replace(table, answers={seat: asker.answers for seat, asker in askers.items()}, shares=shares)
