"""Who wins one hand, and what that pays."""

from enum import Enum, auto
from statistics import fmean

from sim.game.deck import Deck
from sim.game.hands import Hand, hand_of, is_bust, is_natural, is_trick
from sim.game.moves import SURRENDER
from sim.game.rules import ACE, Rules

INSURANCE_STAKE, INSURANCE_PAYS = 0.5, 2


class Verdict(Enum):
    """Why a hand ended as it did."""

    SURRENDERED = auto()
    PLAYER_BUST = auto()
    CARD_TRICK = auto()
    PLAYER_ON_TARGET = auto()
    WINNING_NATURAL = auto()
    DOUBLE_BUST = auto()
    DEALER_BUST = auto()
    PUSHING_BUST = auto()
    DEALER_ON_TARGET = auto()
    PLAYER_NATURAL = auto()
    DEALER_NATURAL = auto()
    PLAYER_HIGHER = auto()
    DEALER_HIGHER = auto()
    LEVEL = auto()


# Who wins, and why in the words of the table.
_OUTCOMES = {
    Verdict.SURRENDERED: ("dealer", "You have surrendered."),
    Verdict.PLAYER_BUST: ("dealer", "You have bust."),
    Verdict.CARD_TRICK: ("player", "You made a {rules.card_trick}-card trick."),
    Verdict.PLAYER_ON_TARGET: ("player", "You reached {rules.target}."),
    Verdict.WINNING_NATURAL: ("player", "Your natural wins at once."),
    Verdict.DOUBLE_BUST: ("push", "You have both bust."),
    Verdict.DEALER_BUST: ("player", "The dealer has bust."),
    Verdict.PUSHING_BUST: ("push", "The dealer has bust with {dealer.total}, which pushes."),
    Verdict.DEALER_ON_TARGET: ("dealer", "The dealer reached {rules.target}."),
    Verdict.PLAYER_NATURAL: ("player", "Your natural beats the dealer's {rules.target}."),
    Verdict.DEALER_NATURAL: ("dealer", "The dealer's natural beats your {rules.target}."),
    Verdict.PLAYER_HIGHER: ("player", "You have {player.total} and the dealer has {dealer.total}."),
    Verdict.DEALER_HIGHER: ("dealer", "You have {player.total} and the dealer has {dealer.total}."),
    Verdict.LEVEL: ("by ties", "You have {player.total} and the dealer has {dealer.total}."),
}


def outright(rules: Rules, player: Hand) -> Verdict | None:
    """Why the hand is settled whatever the dealer would draw, if it is."""
    if player.move is SURRENDER:
        return Verdict.SURRENDERED
    if is_bust(rules, player):
        return Verdict.PLAYER_BUST if rules.double_bust == "dealer" else None
    if is_trick(rules, player):
        return Verdict.CARD_TRICK
    if rules.player_natural_wins and is_natural(rules, player):
        return Verdict.WINNING_NATURAL
    return Verdict.PLAYER_ON_TARGET if rules.player_wins_on_target and player.total == rules.target else None


def verdict(rules: Rules, player: Hand, dealer: Hand) -> Verdict:
    """The first reason that applies to a finished hand."""
    if reason := outright(rules, player):
        return reason
    if is_bust(rules, dealer):
        if is_bust(rules, player):
            return Verdict.DOUBLE_BUST
        pushes = dealer.total == rules.dealer_pushes_on and not is_natural(rules, player)
        return Verdict.PUSHING_BUST if pushes else Verdict.DEALER_BUST
    if rules.dealer_wins_on_target and dealer.total == rules.target:
        return Verdict.DEALER_ON_TARGET
    if is_bust(rules, player):
        return Verdict.PLAYER_BUST
    if player.total != dealer.total:
        return Verdict.PLAYER_HIGHER if player.total > dealer.total else Verdict.DEALER_HIGHER
    naturals = is_natural(rules, player), is_natural(rules, dealer)
    if naturals == (True, False) and rules.natural_priority in ("player", "both"):
        return Verdict.PLAYER_NATURAL
    if naturals == (False, True) and rules.natural_priority in ("dealer", "both"):
        return Verdict.DEALER_NATURAL
    return Verdict.LEVEL


def verdict_in_words(rules: Rules, player: Hand, dealer: Hand) -> str:
    return _OUTCOMES[verdict(rules, player, dealer)][1].format(rules=rules, player=player, dealer=dealer)


def gain(rules: Rules, player: Hand, dealer: Hand) -> float:
    """What the player gains on a finished hand, for an opening bet of one."""
    reason = verdict(rules, player, dealer)
    if reason is Verdict.SURRENDERED:
        return -1.0 if rules.surrender == "late" and is_natural(rules, dealer) else -0.5
    if reason is Verdict.CARD_TRICK:
        return player.stake * rules.card_trick_pays
    winner = rules.ties if reason is Verdict.LEVEL else _OUTCOMES[reason][0]
    if winner == "player":
        return player.stake * (rules.natural_pays if is_natural(rules, player) else rules.win_pays)
    return float(-player.stake) if winner == "dealer" else 0.0


def insurance_gain(rules: Rules, dealer: Hand) -> float:
    return INSURANCE_STAKE * (INSURANCE_PAYS if is_natural(rules, dealer) else -1)


def mean_insurance_gain(rules: Rules, unseen: Deck) -> float:
    """Against an ace, when the hole card is one of these."""
    return fmean(insurance_gain(rules, hand_of(rules, (ACE, card))) for card in unseen.cards)
