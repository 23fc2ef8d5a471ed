"""Who wins one hand, and what that pays."""

from enum import Enum, auto

from sim.game.deck import Deck
from sim.game.hands import Hand, hand_of, is_bust, is_natural, is_surrendered, special_hands_in
from sim.game.moves import SURRENDER
from sim.game.rules import ACE, Rules, Seat
from sim.game.special_hands import SpecialHand

INSURANCE_STAKE, INSURANCE_PAYS = 0.5, 2


class Verdict(Enum):
    """Why a hand ended as it did."""

    SURRENDERED = auto()
    PLAYER_BUST = auto()
    PLAYER_SPECIAL = auto()
    PLAYER_ON_TARGET = auto()
    DOUBLE_BUST = auto()
    DEALER_BUST = auto()
    PUSHING_BUST = auto()
    DEALER_ON_TARGET = auto()
    DEALER_SPECIAL = auto()
    PLAYER_OUTRANKS = auto()
    DEALER_OUTRANKS = auto()
    EQUAL_RANKS = auto()
    PLAYER_HIGHER = auto()
    DEALER_HIGHER = auto()
    LEVEL = auto()


# Who wins, and the reason that `sim play` gives.
_OUTCOMES = {
    Verdict.SURRENDERED: ("dealer", "You have surrendered."),
    Verdict.PLAYER_BUST: ("dealer", "You have bust."),
    Verdict.PLAYER_SPECIAL: ("player", "Your {yours} wins at once."),
    Verdict.PLAYER_ON_TARGET: ("player", "You reached {rules.target}."),
    Verdict.DOUBLE_BUST: ("push", "You have both bust."),
    Verdict.DEALER_BUST: ("player", "The dealer has bust."),
    Verdict.PUSHING_BUST: ("push", "The dealer has bust with {dealer.total}, which pushes."),
    Verdict.DEALER_ON_TARGET: ("dealer", "The dealer reached {rules.target}."),
    Verdict.DEALER_SPECIAL: ("dealer", "The dealer's {theirs} wins at once."),
    Verdict.PLAYER_OUTRANKS: ("player", "Your {yours} beats the dealer's {theirs}."),
    Verdict.DEALER_OUTRANKS: ("dealer", "The dealer's {theirs} beats your {yours}."),
    Verdict.EQUAL_RANKS: ("by ties", "Your {yours} is level with the dealer's {theirs}."),
    Verdict.PLAYER_HIGHER: ("player", "You have {player.total} and the dealer has {dealer.total}."),
    Verdict.DEALER_HIGHER: ("dealer", "You have {player.total} and the dealer has {dealer.total}."),
    Verdict.LEVEL: ("by ties", "You have {player.total} and the dealer has {dealer.total}."),
}
_BY_TOTAL = {1: Verdict.PLAYER_HIGHER, 0: Verdict.LEVEL, -1: Verdict.DEALER_HIGHER}
_BY_RANK = {1: Verdict.PLAYER_OUTRANKS, 0: Verdict.EQUAL_RANKS, -1: Verdict.DEALER_OUTRANKS}


def outright(rules: Rules, player: Hand) -> Verdict | None:
    """Why the hand is settled whatever the dealer would draw, if it is."""
    if player.move is SURRENDER:
        return Verdict.SURRENDERED
    if is_bust(rules, player):
        return Verdict.PLAYER_BUST if rules.double_bust == "dealer" else None
    if _wins_at_once(rules, player, "player"):
        return Verdict.PLAYER_SPECIAL
    return Verdict.PLAYER_ON_TARGET if rules.player_wins_on_target and player.total == rules.target else None


def verdict(rules: Rules, player: Hand, dealer: Hand) -> Verdict:
    """The first reason that applies to a finished hand."""
    if reason := outright(rules, player):
        return reason
    if is_bust(rules, dealer):
        if is_bust(rules, player):
            return Verdict.DOUBLE_BUST
        pushes = 0 < dealer.total == rules.dealer_pushes_on and not is_natural(rules, player)
        return Verdict.PUSHING_BUST if pushes else Verdict.DEALER_BUST
    if rules.dealer_wins_on_target and dealer.total == rules.target:
        return Verdict.DEALER_ON_TARGET
    if is_bust(rules, player):
        return Verdict.PLAYER_BUST
    if _wins_at_once(rules, dealer, "dealer"):
        return Verdict.DEALER_SPECIAL
    by_total = _sign(player.total - dealer.total)
    if rules.special_hands or not by_total:  # a natural's rank matters only on equal totals
        # Whatever `natural_priority` says, one natural doesn't outrank another.
        both_naturals = is_natural(rules, player) and is_natural(rules, dealer)
        ours = _rank(rules, player, "player", listed_only=both_naturals)
        theirs = _rank(rules, dealer, "dealer", listed_only=both_naturals)
        if (ours or theirs) and (by_rank := _sign(ours - theirs)) != by_total:
            return _BY_RANK[by_rank]
    return _BY_TOTAL[by_total]


def only_a_natural_rivals(rules: Rules, player: Hand) -> bool:
    """Whether the hand beats every hand that the dealer can make, apart from a natural."""
    rank = _rank(rules, player, "player")
    rivals = [each for each in rules.special_hands_of["dealer"] if each.rank >= rank or each.wins_at_once]
    are_naturals = all((each.size, each.total, each.or_more) == (2, rules.target, False) for each in rivals)
    return rank > 0 and are_naturals and not rules.dealer_wins_on_target


def _wins_at_once(rules: Rules, hand: Hand, seat: Seat) -> bool:
    return rules.special_hands_end_turns and any(
        each.wins_at_once for each in special_hands_in(rules, hand, seat)
    )


def _rank(rules: Rules, hand: Hand, seat: Seat, listed_only: bool = False) -> int:
    """0 for an ordinary hand. `listed_only` leaves out the rank that `natural_priority` gives."""
    held = special_hands_in(rules, hand, seat)
    return max([0, *(each.rank for each in held if not listed_only or each in rules.special_hands)])


def _sign(difference: int) -> int:
    return (difference > 0) - (difference < 0)


def special_name(rules: Rules, hand: Hand, seat: Seat) -> str:
    """The name of the best special hand that this fits. Empty if none wins at once or has a rank."""
    held = [each for each in special_hands_in(rules, hand, seat) if each.wins_at_once or each.rank]
    return max(held, key=lambda each: (each.wins_at_once, each.rank, each.pays)).called if held else ""


def verdict_in_words(rules: Rules, player: Hand, dealer: Hand) -> str:
    return _OUTCOMES[verdict(rules, player, dealer)][1].format(
        rules=rules,
        player=player,
        dealer=dealer,
        yours=special_name(rules, player, "player") or player.total,
        theirs=special_name(rules, dealer, "dealer") or dealer.total,
    )


def paid_as(rules: Rules, player: Hand) -> SpecialHand | None:
    """The special hand, if any, whose payout a win gets."""
    paying = [each for each in special_hands_in(rules, player, "player") if each.pays]
    return max(paying, key=lambda each: each.pays) if paying else None


def gain(rules: Rules, player: Hand, dealer: Hand) -> float:
    """What the player gains on a finished hand, for an opening bet of one."""
    reason = verdict(rules, player, dealer)
    if reason is Verdict.SURRENDERED:
        is_too_late = rules.surrender == "late" and is_surrendered(player) and is_natural(rules, dealer)
        return -1.0 if is_too_late else -player.stake / 2
    winner = _OUTCOMES[reason][0].replace("by ties", rules.ties)
    if winner == "player":
        special = paid_as(rules, player)
        return player.stake * (special.pays if special else rules.win_pays)
    return float(-player.stake) if winner == "dealer" else 0.0


def insurance_gain(rules: Rules, dealer: Hand) -> float:
    return INSURANCE_STAKE * (INSURANCE_PAYS if is_natural(rules, dealer) else -1)


def insurance_gains(rules: Rules, unseen: Deck) -> list[float]:
    """What insuring against an ace gains, for each card that the hole card may be."""
    hole_cards = rules.opening_deck or unseen.cards
    return [insurance_gain(rules, hand_of(rules, (ACE, card))) for card in hole_cards]
