"""Which hands a label means, such as `16`, `soft 17+`, `A,7` or `8,8`. Charts and counts share this.

Labels are given in lower case. Reading one needs no rules, so it may name hands that a game lacks.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from sim import limits
from sim.policy.vocabulary import card_value

ANY_SIZE = range(limits.TARGET + 1)
ACE_AS_ELEVEN = 11
NO_DECISION = ("bj", "blackjack", "bust")

_MOST_SIZES = 21  # in a label such as 3-5 cards, each of which becomes a cell
_AND = r" ?[,/|+:&-] ?"  # between two cards
_BESIDE_AN_ACE = rf"(?:ace|a)(?:{_AND}| )?(\d{{1,2}}|[tjqk])"
_SOFTNESS = r"\(?(hard|soft|\b[hs](?= ?\d)|(?<=\d)[hs]\b)\)?"
_HOW_MANY = r"(?:at least )?\d+(?:\+|-\d+| to \d+| or \w+)?"
_SIZE = rf"[(,]? ?\b(?:with |of |in )?({_HOW_MANY})[ -]?cards?( or \w+|\+)?\)?:?"


class HandLabel(NamedTuple):
    """The hands that a label means. `soft 17-18 with 3 cards` is ("soft", range(17, 19), range(3, 4))."""

    kind: str  # hard, soft or pair; or empty, for a bare number
    numbers: range  # the totals, or the cards of the pairs
    sizes: range = ANY_SIZE  # how many cards the hand may hold
    cards: tuple[int, ...] = ()  # just these, lowest first, for a label such as 10,6
    natural: bool = False
    doubled: bool = False
    after_split: bool = False
    holding: tuple[int, ...] = ()  # on the way to a special hand


@lru_cache(maxsize=4096)
def read_hands(label: str) -> HandLabel | None:
    """The player's hands in a label, or None if it isn't one. A bust or a blackjack has no numbers."""
    label = label[:99].replace("_", " ").strip(" *")
    label = re.sub(r"(?<=\w) ?\(\d+\)$", "", label)  # the total after the cards, as in A,7 (18)
    if label in NO_DECISION:
        return HandLabel("", range(0))
    if label.startswith("natural "):
        hands = read_hands(label.removeprefix("natural "))
        return hands and hands._replace(sizes=ANY_SIZE, natural=True)
    if after := re.fullmatch(r"(.+) after (?:a )?(doubl(?:e|ing)|split(?:ting)?)", label):
        hands = read_hands(after[1])
        return hands and (
            hands._replace(doubled=True) if "d" in after[2] else hands._replace(after_split=True)
        )
    if held := re.fullmatch(r"(.+) holding ([-\w+, ]+)", label):
        cards = [
            int(name) if re.fullmatch(r"-\d+", name) else card_value(name)
            for name in re.split("[+,]", held[2])
        ]
        hands = read_hands(held[1]) if all(cards) else None
        return hands and hands._replace(holding=tuple(sorted(filter(None, cards))))
    if "card" in label:
        return _with_size(label)
    return _pairs(label) or _two_cards(label) or _totals(label) or _neighbours(label)


@lru_cache(maxsize=4096)
def read_upcards(label: str) -> range:
    """The cards, if any, in a label such as `7`, `T`, `Ace`, `A/11`, `2-6` or `7-A`."""
    label = _without_dealer(label)
    if ends := re.fullmatch(r"(\d{1,2}) ?(?:-|to) ?(\d{1,2}|t|a|ace)", label):
        last = ACE_AS_ELEVEN if ends[2].startswith("a") else card_value(ends[2])
        return _span(f"{ends[1]}-{last}")
    values = {card_value(name) or 0 for name in label.split("/")}
    is_one_card = all(values) and (len(values) == 1 or values == {1, ACE_AS_ELEVEN})
    return _just(min(values)) if is_one_card else range(0)


@lru_cache(maxsize=4096)
def read_dealer(label: str) -> HandLabel | None:
    """What the dealer shows: upcards, or the total of two cards, as in `hard 12`, `S13` or `A2`."""
    if upcards := read_upcards(label):
        return HandLabel("", upcards)
    hands = read_hands(_without_dealer(label))
    if hands == HandLabel("pair", _just(1)) and not label.endswith("s"):  # "aces" may head the ace's column
        return HandLabel("soft", _just(12))
    is_total = hands and hands.kind in ("hard", "soft") and hands == HandLabel(hands.kind, hands.numbers)
    return hands if hands and is_total and limits.TARGET not in hands.numbers else None


def repeated_card(label: str) -> int | None:
    """The card in a label such as `88`, which is a pair unless the game has such a total."""
    match = re.fullmatch(r"([2-9]|10|11)\1", label)
    return int(match[1]) if match else None


def _without_dealer(label: str) -> str:
    return re.sub(r"^(vs?\.?|dealer|upcard|up)[ _]?", "", label.strip("*"))


def _with_size(label: str) -> HandLabel | None:
    """`hard 16 with 4 cards`, `four-card 16`, `16 (4+ cards)` or `multi-card 16`."""
    label = re.sub(r"multi(?=[ -]?card)", "3+", label)
    label = re.sub(r"two|three|four|five|six|seven", lambda word: str(card_value(word[0])), label)
    size = re.search(_SIZE, label)
    if not size or "card" in (rest := label.replace(size[0], " ").strip()):
        return None
    hands, sizes = read_hands(rest), _span(size[1] + (size[2] or ""))
    is_plausible = len(sizes) <= _MOST_SIZES or sizes.stop == ANY_SIZE.stop
    return hands._replace(sizes=sizes) if hands and sizes and is_plausible and not hands.cards else None


def _pairs(label: str) -> HandLabel | None:
    """One pair, or a range of them such as `6,6-7,7`."""
    if card := _card_of_pair(label):
        return HandLabel("pair", _just(card))
    ends = [_card_of_pair(end) for end in re.split(r" ?- ?| to ", label)]
    return HandLabel("pair", range(min(ends), max(ends) + 1)) if min(ends) > 1 else None


def _card_of_pair(label: str) -> int:
    """The card in `pair 8`, `split8`, `P8`, `8s`, `8,8` or `TT`, or else 0."""
    one_card = r"(?:pairs?(?: of)?|split|p) ?(\w+?)(?:'?s)?|([2-9]|10|[a-z]+)'?s"
    two_cards = rf"(?:p|pair |split )?(?:(\w+?)(?:{_AND}| )(\w+)|([atjqk])([atjqk]))"
    for pattern in one_card, two_cards:
        match = re.fullmatch(pattern, label.replace("sixes", "6s"))
        values = {card_value(name) for name in match.groups() if name} if match else set()
        if len(values) == 1 and (card := values.pop()):
            return card
    return 0


def _two_cards(label: str) -> HandLabel | None:
    """A hard hand by its cards, as in `10,6` or `T6`. `9-7` is a range, and `9/10` may be two totals."""
    match = re.fullmatch(rf"([tjqk])(?:{_AND})?([2-9])|([2-9]|10) ?[,/|+:&] ?([2-9]|10|[tjqk])", label)
    first, second = [card_value(name) or 0 for name in match.groups() if name] if match else (0, 0)
    if second - first in (0, 1):
        return None
    return HandLabel("hard", _just(first + second), cards=(min(first, second), max(first, second)))


def _totals(label: str) -> HandLabel | None:
    """`16`, `4-11`, `s17` or `hard 17+`. An ace and a card, as in `A,7` or `A,8-10`, are a soft total."""
    label = re.sub(r"^(\w+)[, ]+(a|ace)$", r"a\1", label)
    if re.match(_BESIDE_AN_ACE, label):
        label = re.sub(r"(?<=\d)( ?- ?| to )(\d|10|t)$", r"-a\2", label)
        label = "soft " + re.sub(_BESIDE_AN_ACE, lambda card: str(11 + (card_value(card[1]) or 0)), label)
    kinds = {"soft" if word.startswith("s") else "hard" for word in re.findall(_SOFTNESS, label)}
    totals = _span(re.sub(_SOFTNESS, "", label))
    return HandLabel("".join(kinds), totals) if totals and len(kinds) < 2 else None


def _neighbours(label: str) -> HandLabel | None:
    """Two soft hands or two pairs that share a row, as in `A,8 A,9` or `2,2/3,3`."""
    hands = [_pairs(part) or _totals(part) for part in re.split(r" ?[/&] ?|,? (?:and |or )?", label)]
    if len(hands) != 2 or not (hands[0] and hands[1]) or hands[0].kind != hands[1].kind:
        return None
    low, high = sorted((hands[0].numbers, hands[1].numbers), key=min)
    are_neighbours = hands[0].kind and low.stop == high.start
    return HandLabel(hands[0].kind, range(low.start, high.stop)) if are_neighbours else None


def _span(text: str) -> range:
    """The numbers, if any, in `7`, `4-11`, `17+`, `<9` or `8 or less`."""
    number = r"(?<![\d.])\d{1,4}(?!\d)"
    ends, shape = [*map(int, re.findall(number, text))], re.sub(number, "N", text).replace(" ", "")
    if shape in ("N", "N-N", "N..N", "NtoN"):
        return range(min(ends), max(ends) + 1)
    if re.fullmatch(r"N\+|(>=?|≥|atleast|over)N|N(or|and|&)(more|higher|better|up|above|over)", shape):
        return range(ends[0] + (shape in (">N", "overN")), limits.TARGET + 1)
    if re.fullmatch(r"N-|(<=?|≤|upto|under)N|N(or|and|&)(less|lower|fewer|below|under)", shape):
        return range(ends[0] + (shape not in ("<N", "underN")))
    return range(0)


def _just(number: int) -> range:
    return range(number, number + 1)
