"""Every rule key. All that is known about one is beside it: type, limits, wording, fair and nearby values."""

import dataclasses
from dataclasses import dataclass, field
from typing import Annotated, Literal

from msgspec import Meta

from sim import limits
from sim.game.keys import Key, payout, switch
from sim.game.special_hands import SpecialHand, read_special_hands, with_nearby_payouts
from sim.game.values import nearby_cards, read_any, read_share, read_totals

ACE = 1


class Unstated(float):
    """A default, told apart from the same number when someone has asked for it."""


# A count brings its own penetration to rules that state none. A stated 0 is a continuous shuffler.
UNSTATED_PENETRATION = Unstated(0)

_UP_TO_TARGET = f"to the limit of {limits.TARGET:,}"
_Payout = Annotated[float, Meta(gt=0, le=1000)]
_Cards = tuple[Annotated[int, Meta(ge=-(10**6), le=10**6)], ...]
_ACES = {"ace_bonus": lambda rules: rules.ace_bonus > 0, "cards": lambda rules: ACE in rules.cards}
_NATURALS = {
    "opening_cards": lambda rules: rules.opening_cards == 2,
    "cards": lambda rules: rules.has_naturals,
}
_HAS_A_HOLE_CARD = {"dealer_shows_both": lambda rules: rules.cards_shown < 2}
_DOUBLES = {"double": lambda rules: rules.double != "none"}
_SPLITS = {"split_hands": lambda rules: rules.split_hands > 1}


@dataclass(frozen=True)
class RuleKeys:
    """docs/rules.md says what each means."""

    cards: Annotated[
        _Cards,
        Meta(min_length=1),
        Key(
            "a list of whole numbers from 1 to 1,000,000, or their negatives",
            "the cards are {cards}",
            nearby=lambda rules: nearby_cards(rules.cards),
        ),
    ]
    copies: Annotated[
        int,
        Meta(ge=1, le=limits.DECK),
        Key(
            f"a whole number from 1 to the limit of {limits.DECK:,}",
            {1: "the deck holds one set of the cards", None: "the deck holds {copies} sets of the cards"},
            needs={"replace": lambda rules: not rules.replace},
            also_called=("decks", "num_decks", "number_of_decks"),
        ),
    ] = 1
    replace: Annotated[
        bool, switch("a drawn card goes back into the deck", "a drawn card stays out of the deck")
    ] = True
    target: Annotated[
        int,
        Meta(ge=1, le=limits.TARGET),
        Key(
            f"a whole number from 1 {_UP_TO_TARGET}",
            "a total over {target} is bust",
            nearby=lambda rules: (rules.target - 1, rules.target + 1),
        ),
    ] = 21
    opening_cards: Annotated[
        int,
        Meta(ge=0, le=2),
        Key(
            "0, 1 or 2",
            {
                0: "the player and the dealer start with no cards",
                1: "the player and the dealer start with one card each",
                2: "the player and the dealer start with two cards each",
            },
            nearby=lambda _: (0, 1, 2),
        ),
    ] = 2
    dealer_shows_card: Annotated[
        bool,
        switch(
            "the player sees the dealer's first card",
            "the player sees none of the dealer's cards",
            needs={"opening_cards": lambda rules: rules.opening_cards > 0} | _HAS_A_HOLE_CARD,
        ),
    ] = False
    ace_bonus: Annotated[
        int,
        Meta(ge=0, le=limits.TARGET),
        Key(
            f"a whole number from 0 {_UP_TO_TARGET}",
            {0: "a 1 always counts as 1", None: "a 1 is an ace, which counts as 1 or {high_ace}"},
            nearby=lambda _: (0, 10),
            needs={"cards": _ACES["cards"]},
        ),
    ] = 0
    ties: Annotated[
        Literal["push", "dealer", "player"],
        Key(
            "push, dealer or player",
            {"push": "equal totals are a tie", None: "ties go to the {ties}"},
            fair="push",
            topic="the rule on ties",
        ),
    ] = "push"
    double_bust: Annotated[
        Literal["dealer", "push"],
        Key(
            "dealer or push",
            {
                "dealer": "a bust player loses even if the dealer would bust",
                "push": "the game is a tie when both hands bust",
            },
            fair="push",
            topic="the player busting first",
        ),
    ] = "dealer"
    player_wins_on_target: Annotated[
        bool,
        switch(
            "the player wins at once on {target}",
            "the player doesn't win at once on {target}",
            fair=False,
            topic="the player's instant win",
        ),
    ] = False
    dealer_wins_on_target: Annotated[
        bool,
        switch(
            "the dealer wins at once on {target}",
            "the dealer doesn't win at once on {target}",
            fair=False,
            topic="the dealer's instant win",
        ),
    ] = False
    dealer_must_draw: Annotated[
        bool,
        switch(
            "the dealer must hit at least once",
            "the dealer may stand without hitting",
            fair=False,
            topic="the dealer's forced card",
        ),
    ] = False
    natural_priority: Annotated[
        Literal["none", "player", "dealer", "both"],
        Key(
            "none, player, dealer or both",
            {
                "none": "a natural ranks no higher than any other {target}",
                "both": "a natural beats any other {target}",
                None: "only the {natural_priority}'s natural beats any other {target}",
            },
            fair="none",
            topic="naturals that win ties",
            needs=_NATURALS
            | {
                "player_wins_on_target": lambda rules: not rules.player_wins_on_target,
                "dealer_wins_on_target": lambda rules: not rules.dealer_wins_on_target,
                "special_hands": lambda rules: (
                    not any(each.rank and each.seat == "both" for each in rules.special_naturals)
                ),
            },
        ),
    ] = "none"
    natural_pays: Annotated[
        _Payout,
        payout(
            "a natural pays {natural_pays} to 1",
            "the payout on naturals",
            (1.0, 1.2, 1.5, 2.0),
            needs=_NATURALS
            | {
                "special_hands": lambda rules: all(
                    each.pays < rules.natural_pays for each in rules.special_naturals
                )
            },
            also_called=("blackjack_pays", "blackjack_payout", "bj_pays", "bj_payout"),
        ),
    ] = 1.0
    dealer: Annotated[
        str,
        Meta(min_length=1),
        Key(
            "the name of a dealer policy, such as hit-soft-17",
            "the dealer plays {dealer}",
            also_called=("h17", "s17", "hit_soft_17", "hits_soft_17", "dealer_hits_soft_17"),
        ),
    ] = "stand-at-17"

    # Where the rules came from, which makes no difference to the game.
    name: str = field(default="custom", compare=False)
    overridden: tuple[str, ...] = field(default=(), compare=False)

    _: dataclasses.KW_ONLY
    base: str = field(default="", compare=False, repr=False)  # the preset, if any, that they started from
    # The cards that have already left the deck, lowest first. Every game is dealt from the rest.
    cards_gone: tuple[int, ...] = field(default=(), repr=False)
    # The penetration that was asked for, where the answer is for one game instead of a whole shoe.
    unused_penetration: float = field(default=0, compare=False, repr=False)
    player_stands_on_target: Annotated[
        bool,
        switch(
            "the player must stand on {target}",
            "the player needn't stand on {target}",
            fair=False,
            topic="the forced stand",
            needs={"player_wins_on_target": lambda rules: not rules.player_wins_on_target},
        ),
    ] = False
    dealer_peeks: Annotated[
        bool,
        switch(
            "the dealer peeks, so a natural ends the game before the player's turn",
            "the dealer doesn't peek, so a natural shows only after the player's turn",
            fair=False,
            topic="the dealer's peek",
            needs=_NATURALS,
            also_called=("peek", "peeks", "enhc", "no_hole_card"),
        ),
    ] = False
    double: Annotated[
        str,
        Meta(pattern=r"^(none|any|\d+(-\d+)?)$"),
        Key(
            "none, any, or totals such as 9-11",
            {
                "none": "the player may not double",
                "any": "the player may double on any {doubled_hands}",
                None: "the player may double only on a total of {double}",
            },
            fair="none",
            topic="doubling",
            nearby=lambda _: ("none", "any", "9-11", "10-11"),
            is_option=True,
            also_called=("double_on", "double_down", "doubling"),
            read=read_totals,
        ),
    ] = "none"
    double_after_split: Annotated[
        bool,
        switch(
            "a split hand may double",
            "a split hand may not double",
            needs=_SPLITS | _DOUBLES,
            also_called=("das", "ndas"),
        ),
    ] = True
    split_hands: Annotated[
        int,
        Meta(ge=1, le=4),
        Key(
            "1, 2, 3 or 4",
            {
                1: "the player may not split",
                2: "the player may split a pair, but only once",
                None: "the player may split a pair into at most {split_hands} hands",
            },
            fair=1,
            topic="splitting",
            nearby=lambda _: (1, 2, 4),
            is_option=True,
            also_called=("split", "splits", "resplit", "max_splits", "max_hands"),
        ),
    ] = 1
    resplit_aces: Annotated[
        bool,
        switch(
            "split aces may split again",
            "split aces may not split again",
            needs={"split_hands": lambda rules: rules.split_hands > 2} | _ACES,
            also_called=("rsa",),
        ),
    ] = False
    hit_split_aces: Annotated[
        bool,
        switch(
            "split aces may take more cards",
            "split aces get only one card each",
            needs=_SPLITS | _ACES,
            also_called=("hsa",),
        ),
    ] = False
    surrender: Annotated[
        Literal["none", "late", "early"],
        Key(
            "none, late or early",
            {
                "none": "the player may not surrender",
                "late": "the player may surrender half the bet, unless the dealer has a natural",
                "early": "the player may surrender half the bet, even against a natural",
            },
            fair="none",
            topic="surrendering",
            is_option=True,
            also_called=("ls", "es", "late_surrender", "early_surrender"),
        ),
    ] = "none"
    insurance: Annotated[
        bool,
        switch(
            "insurance is offered when the dealer shows an ace",
            "there is no insurance",
            nearby=lambda _: (),  # no strategy takes it
            needs=_ACES
            | _NATURALS
            | _HAS_A_HOLE_CARD
            | {"dealer_shows_card": lambda rules: rules.dealer_shows_card},
        ),
    ] = False
    card_trick: Annotated[
        int,
        Meta(ge=0, le=limits.TARGET),
        Key(
            f"a whole number from 0 {_UP_TO_TARGET}",
            {
                0: "holding many cards wins nothing by itself",
                None: "the player wins at once by holding {card_trick} cards without busting",
            },
            fair=0,
            topic="the card trick",
            nearby=lambda _: (0, 5, 6, 7),
            is_extra=True,
            also_called=("charlie", "five_card_charlie", "five_card_trick", "trick"),
        ),
    ] = 0
    card_trick_pays: Annotated[
        _Payout,
        payout(
            "a win with {card_trick} cards pays {card_trick_pays} to 1",
            "the payout on card tricks",
            (1.0, 1.5, 2.0),
            needs={"card_trick": lambda rules: rules.card_trick > 0},
        ),
    ] = 1.0
    win_pays: Annotated[
        _Payout,
        payout("an ordinary win pays {win_pays} to 1", "the payout on wins", (0.9, 0.95, 1.0, 1.1, 1.2)),
    ] = 1.0
    player_must_reach: Annotated[
        int,
        Meta(ge=0, le=limits.TARGET),
        Key(
            f"a whole number from 0 {_UP_TO_TARGET}",
            {
                0: "the player may stand on any total",
                None: "the player must hit any total below {player_must_reach}",
            },
            fair=0,
            topic="the player's forced cards",
            nearby=lambda rules: (0, max(0, rules.target - 6), max(0, rules.target - 4)),
            is_extra=True,
        ),
    ] = 0
    dealer_pushes_on: Annotated[
        int,
        Meta(ge=0, le=2 * 10**6),
        Key(
            "0, or a total past the target",
            {
                0: "the total on which the dealer busts makes no difference",
                None: "the game is a tie when the dealer busts with exactly {dealer_pushes_on}",
            },
            fair=0,
            topic="dealer's busts that tie",
            nearby=lambda rules: (0, rules.target + 1),
            is_extra=True,
            also_called=("push_22", "push22"),
        ),
    ] = 0
    dealer_shows_both: Annotated[
        bool,
        switch(
            "the player sees both of the dealer's opening cards",
            "the dealer has a card face down",
            fair=False,
            topic="the dealer's open cards",
            nearby=lambda _: (False,),  # turning it on makes another game, and is no small change
            needs={"opening_cards": lambda rules: rules.opening_cards == 2},
            is_extra=True,
            also_called=("double_exposure", "exposed"),
        ),
    ] = False
    player_natural_wins: Annotated[
        bool,
        switch(
            "the player's natural wins at once, even against a natural",
            "the player's natural doesn't win at once",
            fair=False,
            topic="naturals that always win",
            nearby=lambda _: (False,),
            needs=_NATURALS | {"player_wins_on_target": lambda rules: not rules.player_wins_on_target},
            is_extra=True,
            also_called=("blackjack_always_wins", "natural_always_wins"),
        ),
    ] = False
    special_hands: Annotated[
        tuple[SpecialHand, ...],
        Meta(max_length=limits.SPECIAL_HANDS),
        Key(
            f"none, or a list of up to {limits.SPECIAL_HANDS} hands such as [{{size=5, pays=2}}]",
            {(): "there are no special hands", None: "{special_hands}"},
            fair=(),
            topic="special hands",
            nearby=lambda rules: with_nearby_payouts(rules.special_hands),
            is_extra=True,
            is_payout=True,
            also_called=("bonuses", "bonus_hands"),
            read=read_special_hands,
        ),
    ] = ()
    double_up_to: Annotated[
        int,
        Meta(ge=2, le=limits.TARGET),
        Key(
            f"any, or a number of cards from 2 {_UP_TO_TARGET}",
            {
                2: "only a hand of two cards may double",
                limits.TARGET: "a hand of any number of cards may double",
                None: "only a hand of up to {double_up_to} cards may double",
            },
            nearby=lambda _: (2,),
            needs=_DOUBLES,
            is_extra=True,
            read=read_any,
        ),
    ] = 2
    hit_after_double: Annotated[
        bool,
        switch(
            "a doubled hand may take more cards",
            "a doubled hand gets only one more card",
            nearby=lambda _: (False,),
            needs=_DOUBLES,
            is_extra=True,
        ),
    ] = False
    double_rescue: Annotated[
        bool,
        switch(
            "a doubled hand may surrender, for half of its doubled stake",
            "a doubled hand may not surrender",
            nearby=lambda _: (False,),
            needs=_DOUBLES,
            is_extra=True,
            also_called=("rescue", "double_down_rescue"),
        ),
    ] = False
    bust_below: Annotated[
        int,
        Meta(ge=0, le=limits.TARGET),
        Key(
            f"a whole number from 0 {_UP_TO_TARGET}",
            {0: "no total is too low", None: "a total below {bust_below} is bust"},
            needs={
                "cards": lambda rules: (
                    not 0 < rules.bust_below <= max(1, rules.opening_cards) * rules.cards[0]
                )
            },
            is_extra=True,
        ),
    ] = 0
    opening_deck: Annotated[
        _Cards,
        Key(
            "none, or a list of cards",
            {
                (): "opening hands come from the whole deck",
                None: "opening hands come only from the cards {opening_deck}",
            },
            needs={"opening_cards": lambda rules: rules.opening_cards > 0},
            is_extra=True,
            read=lambda given: () if str(given).strip().lower() == "none" else given,
        ),
    ] = ()
    penetration: Annotated[
        float,
        Meta(ge=0, lt=1),
        Key(
            "a share from 0 to below 1, such as 0.75 or 75%",
            {
                0: "every game starts from a full deck",
                None: "{penetration} of the deck is dealt before a shuffle",
            },
            also_called=("pen", "cut_card"),
            read=read_share,
        ),
    ] = UNSTATED_PENETRATION
