"""Describing a report's games and strategies in plain words, and its glossary."""

from collections import Counter
from itertools import groupby
from operator import itemgetter

from sim.analyses.study import Study
from sim.game.keys import spelled
from sim.game.machine import Seat
from sim.game.rules import KEYS, Rules
from sim.game.variants import in_words, switched_off_by
from sim.policy.descriptions import described
from sim.policy.strategy import Matchup
from sim.prose import counted, set_off
from sim.reports.sentences import dealer_in_words
from sim.reports.sheet import Sheet

GLOSSARY = {
    "hit, stand, bust": "To hit is to take a card, and to stand is to stop. A hand past the target is bust.",
    "the dealer's edge": "What the player loses on average in a game, as a share of the stake. Below zero, "
    "the player gains. A point is one percentage point of it.",
    "exact": "Solved, by weighing every way that a game can go. It has no sampling error.",
    "dealt": "Counted in games that were dealt card by card. It differs a little from the exact figure, and "
    "± gives the interval that holds the truth 95 times in 100.",
    "upcard": "The dealer's card that the player can see, in games that show one.",
    "hard, soft, natural": "A soft hand has an ace that counts high, and a hard hand has none. A natural is "
    "the target in the first two cards.",
    "double, split, surrender": "Where the rules allow: doubling the stake, usually for just one more card, "
    "playing a "
    "pair as two hands, and giving up for half the stake.",
}


def game_in_a_line(matchup: Matchup) -> str:
    rules = matchup.rules
    values = _values(rules.deck.values)
    deck = "an endless deck" if rules.replace else f"a deck of {counted(rules.deck.size, 'card')}"
    moves = "" if rules.options else " The player may only hit or stand."
    game = f"{set_off(matchup.game)} is blackjack to {rules.target}"
    return f"{game}, with cards worth {values} from {deck}.{moves}"


def rules_sheet(matchup: Matchup) -> Sheet:
    """The keys that have an effect, and the dealer who played."""
    rules = matchup.rules
    rows = [
        [
            _sentence(_cards(rules) if key == "cards" else in_words(rules, key)),
            key,
            spelled(getattr(rules, key)),
        ]
        for key in KEYS
        if _is_worth_listing(rules, key)
    ]
    rows += [[_sentence(each.in_words), "special_hands", each.called] for each in rules.special_hands]
    rows.append([_sentence(dealer_in_words(matchup.dealer)), "dealer", matchup.dealer_name])
    return Sheet(f"The rules of {set_off(matchup.game)}", ["in words", "rule", "value"], rows, text_columns=3)


def strategies_sheet(study: Study, seat: Seat) -> Sheet:
    """A table of the strategies that take this seat, and how each plays."""
    matchups = [study.matchup, *(each.run.matchup for each in study.placings)]
    cast = {
        each.player.name if seat == "player" else each.dealer_name: described(getattr(each, seat), seat)
        for each in matchups
    }
    title = f"The {seat}s in {set_off(study.matchup.rules.label)}"
    return Sheet(
        title, [seat, "how it plays"], [[set_off(name), line] for name, line in cast.items()], text_columns=2
    )


def _cards(rules: Rules) -> str:
    alike = [
        (times, tuple(card for card, _ in run))
        for times, run in groupby(Counter(rules.cards).items(), itemgetter(1))
    ]
    if [times for times, _ in alike] == [1]:
        return f"the cards are {_values(rules.cards)}"
    return "the cards are " + "; ".join(
        f"{times} {'each of' if cards[1:] else 'worth'} {_values(cards)}" for times, cards in alike
    )


def _values(cards: tuple[int, ...]) -> str:
    return spelled(cards).replace("..", " to ").replace(",", ", ")


def _is_worth_listing(rules: Rules, key: str) -> bool:
    """Whether a key belongs in the table of rules. A rare rule that the game lacks doesn't."""
    rule = KEYS[key]
    is_unused = (rule.is_extra or key == "win_pays") and getattr(rules, key) == getattr(Rules, key)
    return not (key in ("dealer", "special_hands") or is_unused or switched_off_by(rules, key))


def _sentence(clause: str) -> str:
    return f"{clause[0].upper()}{clause[1:]}."
