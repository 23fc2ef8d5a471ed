"""The cards of one game, and whether the deck could have given them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sim.auditing.breaches import Breach
from sim.auditing.phrases import Says, Statement
from sim.auditing.reading import RESULTS, having
from sim.game.hands import hand_of, is_bust
from sim.game.rules import Rules
from sim.prose import listed


class Dealt(NamedTuple):
    """The cards that were shown, in the order in which they came."""

    player: tuple[int, ...] = ()
    dealer: tuple[int, ...] = ()
    # Whether a card was played but not shown. That biases the rest, as when the card that busts is hidden.
    hides_player_cards: bool = True
    hides_dealer_cards: bool = False


def opens_bust(rules: Rules, cards: Sequence[int]) -> bool:
    """Whether a seat's opening cards are bust already, as 11 and 11 are in the exercise."""
    return is_bust(rules, hand_of(rules, tuple(cards[: rules.opening_cards])))


def cards_not_in_deck(rules: Rules, statements: Sequence[Statement]) -> Iterator[Breach]:
    values = rules.deck.values
    shown = (card for each in having(statements, Says.HAND) for card in each.cards)
    if foreign := [card for card in shown if card not in values]:
        yield Breach(
            "wrong_card",
            f"A card of {foreign[0]} was dealt, but the cards must run from {values[0]} to {values[-1]}.",
        )


def breaches_of_deck(rules: Rules, statements: Sequence[Statement], dealt: Dealt) -> Iterator[Breach]:
    """For a deck whose cards stay out, and which a program may print before and after the game."""
    if rules.replace:
        return
    full, seen = Counter(rules.deck.cards), Counter(dealt.player + dealt.dealer)
    if not seen.keys() <= full.keys():  # which is a breach already, and no deck can account for
        return
    play = [at for at, each in enumerate(statements) if each.says in (Says.ANSWER, Says.HAND)]
    opening = having(statements[: min(play, default=0)], Says.DECK)[:1]
    if opening and (printed := Counter(opening[0].cards)) != full:
        card = min((printed - full) + (full - printed))
        yield Breach(
            "wrong_deck",
            f"The deck printed before the game has {printed[card]} of the card {card}, "
            f"but should have {full[card]}.",
        )
        return
    for card in seen - full:
        yield Breach(
            "cards_go_back",
            f"The card {card} was dealt {seen[card]} times in one game, but the deck has only {full[card]}, "
            "and a card that is drawn must not go back.",
        )
        return
    result = next((at for at, each in enumerate(statements) if each.says in RESULTS), None)
    if result is not None and (closing := having(statements[max(*play, result) :], Says.DECK)):
        face_down = max(0, rules.opening_cards - len(dealt.dealer))
        yield from _closing(Counter(closing[-1].cards), full - seen, face_down)


def _closing(printed: Counter[int], left: Counter[int], face_down: int) -> Iterator[Breach]:
    kept, lost = sorted((printed - left).elements()), sorted((left - printed).elements())
    if kept and len(lost) < len(kept) + face_down:
        yield Breach(
            "cards_go_back",
            f"The deck printed after the game still holds the {listed(kept)} "
            f"that {'were' if kept[1:] else 'was'} dealt, "
            "but a card that is drawn must not go back into the deck.",
        )
    elif kept or len(lost) > face_down:
        holds = f"still holds the {listed(kept)}, which it dealt, and " if kept else ""
        unless = " (the dealer's hidden card explains only one)" if face_down and lost[1:] else ""
        yield Breach(
            "wrong_deck",
            f"The deck printed after the game {holds}lacks the {listed(lost)}, "
            f"which nobody was dealt{unless}, so the wrong cards are taken out of it.",
        )
