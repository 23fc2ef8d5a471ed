"""What one printed line says, however it is worded.

A line is searched for known phrases. If a word that could change their meaning is left over, its sentence
is unknown, so "If you go over 21, you lose" announces nothing.
"""

import re
import unicodedata
from difflib import get_close_matches
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from sim.game.machine import Seat
from sim.game.moves import Move


class Says(Enum):
    GREETING = auto()  # a game begins
    DECK = auto()
    HAND = auto()  # with no cards, a label for those on the next line
    CARD = auto()  # one that was just dealt
    TOTAL = auto()
    NUMBERS = auto()  # that only their context explains
    QUESTION = auto()  # hit or stand?
    PLAY_AGAIN = auto()
    OTHER_QUESTION = auto()  # such as the player's name, or "Press Enter"
    HITS = auto()
    STANDS = auto()
    BUST = auto()
    AHEAD = auto()
    WINS = auto()
    LOSES = auto()
    TIE = auto()
    NARRATION = auto()  # which changes nothing: "Dealer is drawing cards..."
    UNKNOWN = auto()
    ANSWER = auto()  # the move that the audit typed


QUESTIONS = Says.QUESTION, Says.OTHER_QUESTION, Says.PLAY_AGAIN


class Statement(NamedTuple):
    """One thing that a line says. "You have bust! Dealer wins!" makes two: a BUST and a WINS."""

    says: Says
    seat: Seat | None = None
    numbers: tuple[str, ...] = ()  # as printed
    face_down: bool = False  # whether a hand has a card such as `?`
    total: int | None = None
    # Filled in from the context:
    cards: tuple[int, ...] = ()
    move: Move | None = None
    text: str = ""  # of its line


_PLAYER = r"(?:the )?(?:you(?:rs?|ve|re)?|players?|users?|humans?)"
_DEALER = r"(?:the )?(?:robot(?:ic)? )?(?:dealers?|computers?|houses?|robots?)"
_WHO = rf"\b(?:(?P<player>{_PLAYER})|(?P<dealer>{_DEALER}))\b:?"
_ANYONE = rf"(?:{_PLAYER}|{_DEALER})"
_IS = r"(?: (?:has|have|had|is|are|was|were|been|now|just|also|currently|gone|went|goes|got)\b)*"
_CHOSE = r"(?: (?:has|have))?(?: (?:chosen?|chooses?|decide[ds]) to)?"
_WHICH = r"(?: (?:new|current|final|starting|initial|opening|first two|two|full|updated|card|hand)\b)*"
_COLON = r"[ :=>\-]*+"
_CARD = r"(?:\d++|[?*#_]++|\b(?:x|hidden|unknown)\b(?: card)?|(?<=\d)x\b)"
_CARDS = rf"\[? ?(?P<numbers>{_CARD}(?:[ ,&|+/\-\[\]]*+(?:and\b[ \[]*+)?(?:an? )?{_CARD})*+)\]?"
_ONE_CARD = rf"(?: an?| card)*{_COLON}(?P<numbers>\d++)(?![ ,]*(?:and )?(?:an? )?\d)"
_TOTAL = r"(?:totals?|totall?ing|scores?|sums?|value|points|adds?)"
_IS_TOTAL = rf"(?: up)?{_IS}(?: to| of)?{_COLON}(?P<total>\d+)"
_STAND = r"(?:stand|stay|stop|pass|stick|hold)"
_ASKING = r"(?:\b(?:enter|press|type|please|would|do you|choose|select)\b[^.!?]*?|\b\d\W{1,4}(?:for |to )?)?"
_SCORES = r"(?: (?:with|by|at|on)(?: a (?:total|score) of)? \d+)?(?:[ (]+(?:\d+ ?)?(?:to|vs|against|-) ?\d+)?"

# The phrase that starts first in a line is taken, and of those the first that is listed.
_PHRASES = {
    Says.PLAY_AGAIN: [r"\b(?:play again|another (?:game|round|hand)|(?:keep|continue) playing)\b.*[?:)].*"],
    Says.OTHER_QUESTION: [
        r"\b(?:press|hit) \W?(?:enter|return|any)\b.*",
        r"\b(?:your name|(?:your|to) bet|are you ready)\b.*",
    ],
    Says.QUESTION: [
        rf"{_ASKING}\b(?:hit\b[^!]*\b{_STAND}|{_STAND}\b[^!]*\bhit)\b[^?]*\??(?: ?[(\[].*)?",
        rf"^\W*(?:press |enter |type )?\W*\w(?:\W+|\W* (?:for|to) )(?:hit|{_STAND})\W*$",  # 1) Hit
        rf"^\W*(?:hit|{_STAND})\W+\w\W*$",  # Hit (1)
        r"\b(?:(?:another|one more|more|a) cards?|(?:like|want) to hit(?: again)?) ?[?(].*",
        r"\b(?:(?:your|a|enter) (?:choice|move|decision|option)|choice:|(?:like|want) to do)[^!]*",
    ],
    Says.GREETING: [
        r"\bwelcome\b(?:[a-z ]{0,30}?(?:blackjack ?(?:21)?|21))?",
        r"\b(?:starting (?:the |a )?|new )game\b",
    ],
    Says.BUST: [
        rf"{_WHO}(?: hand)?{_IS} bust(?:ed|s)?\b{_SCORES}",
        rf"{_WHO}(?: hand| total| score)?{_IS}(?: score[ds]?)? (?:over|above|more than|exceed(?:ed|s)) 21\b",
    ],
    Says.AHEAD: [
        rf"{_WHO}{_IS}(?: score[ds]?)?(?: a| the)? (?:more|higher|bigger|closer to 21)(?: {_TOTAL}| hand)?"
        rf"(?: than {_ANYONE})?"
    ],
    Says.WINS: [
        rf"{_WHO}{_IS} (?:wins?|won|(?:the )?winner|beats? {_ANYONE})\b(?: ties| the tie)?{_SCORES}",
        rf"\b(?:winner(?: is)?|ties? go(?:es)? to){_COLON}{_WHO}",
    ],
    Says.LOSES: [rf"(?:{_WHO}{_IS}|\band) (?:lost|loo?ses?)\b(?: to {_ANYONE})?{_SCORES}"],
    Says.TIE: [
        rf"(?:{_ANYONE} and {_ANYONE}{_IS} )?\b(?:tied?|push|(?:a|is) draw)\b{_SCORES}",
        r"^\W*draw\W*$|\b(?:nobody|no one) wins\b",
    ],
    Says.TOTAL: [
        rf"\b{_TOTAL} of {_WHO}{_WHICH}(?: cards)?{_IS_TOTAL}",
        rf"(?:{_WHO}{_WHICH}(?: cards)?{_IS}(?: a)? )?\b{_TOTAL}(?: {_TOTAL})?{_IS_TOTAL}",
        rf"{_WHO}{_IS} (?:scored|reached|hit) (?:exactly )?(?P<total>\d\d+)",
    ],
    Says.CARD: [
        rf"{_WHO}{_IS} (?:drew|draw[sn]?|dealt|receive[ds]|picked|(?:gets?|got)(?= an? )){_ONE_CARD}",
        rf"{_WHO} hits? and (?:gets?|draws?|receives?){_ONE_CARD}",
        rf"(?:{_WHO} )?\b(?:new|next|first|second|drawn|hidden|visible|up) ?card{_IS}{_ONE_CARD}",
    ],
    Says.HAND: [
        rf"{_WHO}{_WHICH} (?:hands?|cards?)\b{_IS} ?(?:\((?:[^)\d]*(?P<total>\d+))?[^)]*\))?{_IS}{_COLON}"
        rf"(?:{_CARDS})?"
    ],
    Says.HITS: [rf"{_WHO}{_CHOSE} hits?\b"],
    Says.STANDS: [rf"{_WHO}{_CHOSE} (?:{_STAND}(?:s|es|ed)?|stood)\b{_SCORES}"],
    Says.NUMBERS: [
        rf"{_WHO}{_IS}(?: dealt| drew| shows| showing| holds?| at| reveals)?(?: an?)?{_COLON}{_CARDS}",
        rf"(?<!\w)(?=\[? ?\d){_CARDS}",
    ],
    Says.NARRATION: [
        rf"(?:{_DEALER}{_IS} )?\b(?:giv|deal)(?:es|s|ing) (?:{_PLAYER} )?(?:a|another|one)(?: new)? card",
        rf"(?:{_DEALER}{_IS} )?\b(?:dealing|deals|shuffling)\b",
        rf"{_WHO}{_IS}{_CHOSE} (?:turn|draw(?:s|ing)?|drew|takes|play(?:s|ing)|thinking|hitting|reveals)\b",
        rf"{_WHO}{_IS} (?:a )?blackjack\b",
        rf"^\W*(?:hit|{_STAND})\b|\b(?:deck|bust(?:ed)?|blackjack|invalid|results?|game over)\b",
        r"\b(?:thanks?(?: you)? for playing|(?:good)?bye)\b",
        r"\b(?:congrat\w+|(?:good|better) (?:luck|game)|well done)\b",
    ],
}
_PATTERNS = [(says, re.compile(each)) for says, patterns in _PHRASES.items() for each in patterns]
# What may not be left over in a sentence, since it could change the meaning of the phrases found there.
_MATTERS = re.compile(
    r"\d|\b(?:if|when|unless|until|not|dont|didnt|doesnt|cant|never|nothing|almost|would have|will|must|both"
    r"|wins?|won|winner|los[et]s?|beats?|ties?|dealers?|ace|king|queen|jack|[jqk]|hearts|spades|clubs|diamonds)\b"
    r"|\|[ ,]*(?:and )?a[^\w|]*$"  # an ace at the end of a hand
)
_SPELLINGS = (
    "dealer dealers player players cards hand stand stands welcome scored choice drawing dealing wins"
)
_REAL_WORDS = frozenset(re.findall(r"[a-z]+", str(_PHRASES))) | {"played", "playing", "hands", "deals"}
_LONGEST_LINE = 500


@lru_cache(maxsize=2**14)
def statements_in(line: str) -> tuple[Statement, ...]:
    unknown = (Statement(Says.UNKNOWN, text=line),)
    if len(line) > _LONGEST_LINE:
        return unknown
    if (whole := _understood(line, line)) is not None:
        return whole
    sentences = [_understood(each, line) for each in re.split(r"(?<=[.!]) +", line)]
    return tuple(each for said in sentences for each in (unknown if said is None else said))


def _understood(words: str, line: str) -> tuple[Statement, ...] | None:
    """`words` are the line, or one of its sentences."""
    text, at, left_over = _plain(words), 0, ""
    statements: list[Statement] = []
    while found := [(says, match) for says, pattern in _PATTERNS if (match := pattern.search(text, at))]:
        says, match = min(found, key=lambda each: each[1].start())
        left_over += f"{text[at : match.start()]} | "
        statements.append(_statement(says, match, line, statements[-1].seat if statements else None))
        at = match.end()
    left_over += text[at:]
    is_question = any(each.says in QUESTIONS for each in statements)
    if _MATTERS.search(left_over):
        return (Statement(Says.QUESTION, text=line),) if is_question and text.endswith("?") else None
    return tuple(statements) if statements or not re.search(r"[^\W_]", text) else None


def _statement(says: Says, match: re.Match[str], line: str, last_seat: Seat | None) -> Statement:
    parts = match.groupdict()
    seat: Seat | None = "player" if parts.get("player") else "dealer" if parts.get("dealer") else None
    if says is Says.LOSES and not (seat := seat or last_seat):  # "You bust and lose"
        says = Says.UNKNOWN
    cards = parts.get("numbers") or ""
    return Statement(
        says,
        seat,
        numbers=tuple(re.findall(r"\d+", cards)),
        face_down=bool(re.search(r"[?*#_x]|hidden|unknown", cards)),
        total=int(parts["total"]) if parts.get("total") else None,
        text=line,
    )


def _plain(line: str) -> str:
    """In lower case, with single spaces and no apostrophes, and with slips of spelling mended."""
    text = re.sub(r"(?<=\w)['`\u00b4\u2018\u2019\ufffd?]+(?=(?:s|t|ve|re)\b)", "", line)
    text = re.sub(r"(?<=[a-z\d])(?=[A-Z][a-z])|(?<=\d)(?=and)|(?<=[a-z]{2})(?=\d)", " ", text)  # run together
    text = " ".join(unicodedata.normalize("NFKC", text).lower().split()).replace("black jack", "blackjack")
    text = re.sub(r"[(\[]([hs])[)\]](?=it|ta)", r"\1", text)  # "(h)it or (s)tand"
    return re.sub(r"[a-z]{4,}", lambda word: _respelled(word[0]), text)


@lru_cache(maxsize=2**12)
def _respelled(word: str) -> str:
    if word in _REAL_WORDS:
        return word
    return next(iter(get_close_matches(word, [*_SPELLINGS.split(), "blackjack"], 1, 0.8)), word)
