"""Describing a report's games and strategies in plain words, and its glossary."""

from collections import defaultdict

from sim.analyses.study import Study
from sim.game.keys import spelled
from sim.game.machine import Seat
from sim.game.rules import KEYS, Rules
from sim.game.variants import cards_in_words, in_words, switched_off_by
from sim.policy.descriptions import described
from sim.policy.strategy import Matchup
from sim.prose import counted, set_off
from sim.reports.sentences import dealer_in_words
from sim.reports.sheet import Sheet


class StrategiesSheet(Sheet):
    """The sheet to whose rows the page links each strategy's name."""


GLOSSARY = {
    "hit, stand": "To hit is to take another card. To stand is to stop, and keep the total.",
    "bust": "A hand is bust when its total goes past the target, which is 21 in most games.",
    "strategy": "A way of choosing moves. The player has one and so does the dealer, and each has a name: "
    "stand-at-17 hits 16 or less, and stands on 17 or more.",
    "the dealer's edge": "What the player loses on average, as a share of the opening bet. With an edge of "
    "2%, a player who bets 100 loses 2 a game in the long run. With an edge below zero, the player gains.",
    "percentage point": "A difference between percentages. From 5% to 7% is two percentage points.",
    "exact": "Worked out from every way that a game can go, so luck plays no part in the figure.",
    "dealt": "Counted in simulated games, which were dealt card by card. Luck makes a dealt figure differ a "
    "little from the exact one.",
    "±, 95% interval": "How far luck may have moved a dealt figure. 6.5% ±0.4 means from 6.1% to 6.9%, and "
    "such a range holds the true figure 95 times in 100.",
    "seed": "The number from which the shuffles are made. The same seed deals the same cards again.",
    "upcard": "The dealer's card that the player can see, in games that show one.",
    "soft, hard": "A soft hand has an ace that counts high, and can count low if need be: ace and 6 is soft "
    "17. Any other hand is hard.",
    "natural": "The target in the first two cards, such as an ace and a 10. Casinos call it a blackjack.",
    "pays 1.5 to 1": "A winning bet of 10 gains 15.",
    "peek": "The dealer checks for a natural before the player's turn, and ends the game if there is one.",
    "double": "To double the bet, usually in return for exactly one more card.",
    "split": "To play a pair as two hands, with a bet on each.",
    "surrender": "To give up the hand, and lose only half the bet.",
    "insurance": "A side bet, of half the opening bet, that the dealer has a natural. It pays 2 to 1.",
}


def game_in_brief(matchup: Matchup) -> str:
    """How a game goes, with the words that the rest of the page relies on."""
    rules = matchup.rules
    deck = "an endless deck" if rules.replace else f"a deck of {counted(rules.deck.size, 'card')}"
    sentences = [
        f"The game {set_off(matchup.game)} is blackjack to {rules.target}, with cards worth "
        f"{cards_in_words(rules.deck.values)} from {deck}.",
        "The player bets, and then takes cards (hits) until choosing to stop (standing) or going over "
        f"{rules.target} (busting). The dealer goes next. Apart from the exceptions among these rules, "
        "the higher total wins.",
    ]
    if rules.has_naturals:
        sentences.append(f"A natural is {rules.target} in the first two cards.")
    if rules.has_aces:
        sentences.append(
            f"A hand is soft while an ace in it counts as {1 + rules.ace_bonus}, and otherwise hard."
        )
    if any(each.rank for each in rules.special_hands):
        sentences.append(
            "A hand with a rank beats any hand with a lower rank or none, whatever their totals."
        )
    return " ".join(sentences)


def rules_sheet(matchup: Matchup) -> Sheet:
    """The keys that have an effect, and the dealer who played."""
    rules = matchup.rules
    rows = [
        [_sentence(in_words(rules, key)), key, spelled(getattr(rules, key))]
        for key in KEYS
        if _is_worth_listing(rules, key)
    ]
    rows += [[_sentence(each.in_words), "special_hands", each.called] for each in rules.special_hands]
    rows.append([_sentence(dealer_in_words(matchup.dealer)), "dealer", matchup.dealer_name])
    columns = ["rule", "its key in a rule file", "value"]
    return Sheet(f"The rules of {set_off(matchup.game)}", columns, rows, text_columns=3)


def strategies_sheet(study: Study) -> StrategiesSheet:
    """A row for each name that the player or the dealer goes by, so that every mention can link to one."""
    lines = defaultdict[str, dict[Seat, str]](dict)
    matchups = [study.matchup, *(each.run.matchup for each in study.placings)]
    for each in matchups:
        lines[each.player.name]["player"] = described(each.player, "player")
    for each in matchups:
        lines[each.dealer_name]["dealer"] = described(each.dealer, "dealer")
    rows = [
        [set_off(name), "either" if len(by_seat) > 1 else f"the {next(iter(by_seat))}", _in_one(by_seat)]
        for name, by_seat in lines.items()
    ]
    if card_count := study.matchup.card_count:
        line = 'A way of counting cards, which the section "How to count cards" gives in full.'
        rows.append([set_off(card_count.name), "a counter", line])
    title = f"The strategies tried in {set_off(study.matchup.rules.label)}"
    return StrategiesSheet(title, ["strategy", "used by", "how it plays"], rows, text_columns=3)


def _in_one(lines: dict[Seat, str]) -> str:
    """What a strategy does, for each seat if they differ."""
    if len(set(lines.values())) == 1:
        return next(iter(lines.values()))
    return " ".join(f"As the {seat}: {line}" for seat, line in lines.items())


def _is_worth_listing(rules: Rules, key: str) -> bool:
    """Whether a key belongs in the table of rules. A rare rule that the game lacks doesn't."""
    rule = KEYS[key]
    is_unused = (rule.is_extra or key == "win_pays") and getattr(rules, key) == getattr(Rules, key)
    return not (key in ("dealer", "special_hands") or is_unused or switched_off_by(rules, key))


def _sentence(clause: str) -> str:
    return f"{clause[0].upper()}{clause[1:]}."
