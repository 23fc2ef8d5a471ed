"""Playing one game against a program, as a person at a terminal would: wait to be asked, then answer."""

import random
import re
from collections.abc import Sequence
from functools import partial
from statistics import fmean
from typing import NamedTuple

from sim import limits
from sim.auditing.assignments import Assignment
from sim.auditing.phrases import QUESTIONS, Says, Statement, statements_in
from sim.auditing.processes import Running, StuckError
from sim.auditing.reading import RESULTS, hands, having, hits_in, last_cards, read
from sim.auditing.transcripts import Line, Transcript, printed_lines
from sim.game.moves import HIT, STAND, Move

_MOST_ANSWERS, _MOST_BLIND_ANSWERS = 40, 4  # in a game, and in a row to questions that aren't understood
_REACTION_SECONDS = 1
_YES_OR_NO = re.compile(r"\b(y|yes) ?(?:/|or) ?(n|no)\b")
# How far below the target the player stands, and how often. Some games stand at once, and some hit on 21.
_MARGINS = {21: 10, 9: 6, 7: 8, 6: 8, 5: 10, 4: 14, 3: 12, 2: 10, 1: 8, 0: 9, -1: 5}


class Style(NamedTuple):
    """How the player plays one game. It varies, so that a program's rare paths are reached."""

    stands_at: int
    hit: str  # what is typed to hit
    stand: str  # and to stand, which may be `stop` or `pass`
    usual_stand: str  # typed next, if the program doesn't know that word


def style_for(assignment: Assignment, generator: random.Random) -> Style:
    (margin,) = generator.choices(list(_MARGINS), list(_MARGINS.values()))
    hits, stands = (assignment.voice.assigned_answers[move] for move in (HIT, STAND))
    stand = generator.choice(stands) if generator.random() < 0.3 else stands[0]
    return Style(assignment.rules.target - margin, hits[0], stand, stands[0])


def play(assignment: Assignment, running: Running, style: Style, prompts: set[str]) -> Transcript:
    """`prompts` are lines that this program has been found to wait after. Any new one is added."""
    lines: list[Line] = []
    ends_in_question = partial(_ends_in_question, assignment, lines, prompts)

    def take_output() -> None:
        new = printed_lines(running.take_output())
        is_echo = new and lines and lines[-1].is_typed and new[0].text.strip() == lines[-1].text
        lines.extend(new[1:] if is_echo else new)

    silence = f"was silent for {limits.SILENT_SECONDS} seconds without ending"
    try:
        is_awake = running.wait(ends_in_question)
        for _ in range(_MOST_ANSWERS):
            if running.status is not None:
                running.wait(ends_in_question)  # for its last words
                take_output()
                return Transcript(tuple(lines), running.status)
            take_output()
            if not (answer := _answer(assignment, lines, style)):
                return Transcript(tuple(lines), None, "" if is_awake else silence)
            running.type(answer.text)
            if not is_awake:
                # Where the system can't tell, it may have asked in words of its own. Then it reacts at once.
                if not running.reacts(_REACTION_SECONDS):
                    raise StuckError(silence)
                prompts.update(line.text for line in lines[-1:])
            lines.append(answer)
            is_awake = running.wait(ends_in_question)
        raise StuckError(f"was still asking after {_MOST_ANSWERS} answers")
    except StuckError as stuck:
        take_output()
        return Transcript(tuple(lines), None, str(stuck))


def _ends_in_question(assignment: Assignment, lines: Sequence[Line], prompts: set[str], output: str) -> bool:
    """For where the system can't tell whether a program is waiting for input."""
    new = printed_lines(output)
    said = [each.says for line in new for each in statements_in(line.text)]
    if said[-1:] != [Says.QUESTION]:
        return bool(new) and (new[-1].text in prompts or any(says in QUESTIONS for says in said[-1:]))
    statements = read(assignment, [*lines, *new])
    # A slow program may print the rest of a menu after it has been answered.
    first_asked = having(statements, Says.QUESTION)[:1]
    is_rest_of_menu = set(said) == {Says.QUESTION} and all(Line(each.text) not in new for each in first_asked)
    return bool(hands(statements, "player")) and not is_rest_of_menu  # before the deal it is an instruction


def _answer(assignment: Assignment, lines: Sequence[Line], style: Style) -> Line | None:
    """What to type next, or None if there is no more to learn from this game."""
    statements = read(assignment, lines)
    since = max((at + 1 for at, line in enumerate(lines) if line.is_typed), default=0)
    latest = [each for line in lines[since:] for each in statements_in(line.text)]
    asked = next((each.says for each in reversed(having(latest, *QUESTIONS))), None)
    is_dealt = bool(hands(statements, "player"))
    stands = [each.text for each in having(statements, Says.ANSWER) if each.move is STAND]

    def typed(move: Move, usual: str) -> Line:
        return Line(_key_for(move, having(statements, Says.QUESTION), usual), is_typed=True, move=move)

    if asked is Says.PLAY_AGAIN or (is_dealt and having(statements, *RESULTS)):
        return None
    if asked is Says.QUESTION or (is_dealt and not asked):
        if not stands:
            move = _move(assignment, statements, style)
            return typed(move, style.hit if move is HIT else style.stand)
        dealer_began = having(latest, Says.HAND, Says.HITS, Says.STANDS, seat="dealer")
        if stands == [style.stand] and style.stand != style.usual_stand and not dealer_began:
            return typed(STAND, style.usual_stand)  # it doesn't know "stop" or "pass"
        if asked:
            return None
    moves = [line.move for line in lines if line.is_typed]
    if not asked and moves[-_MOST_BLIND_ANSWERS:] == [None] * _MOST_BLIND_ANSWERS:
        raise StuckError("kept waiting for input without asking whether to hit or stand")
    return Line(_other_answer(lines[-1].text.lower() if lines else ""), is_typed=True)


def _move(assignment: Assignment, statements: Sequence[Statement], style: Style) -> Move:
    """Hit or stand, by the player's total. A card that hasn't been shown counts as an average one."""
    rules, cards = assignment.rules, last_cards(statements, "player")
    unseen = max(0, rules.opening_cards + hits_in(statements) - len(cards))
    return HIT if sum(cards) + unseen * fmean(rules.cards) < style.stands_at else STAND


def _key_for(move: Move, questions: Sequence[Statement], usual: str) -> str:
    """What the question says to type, if it names keys: `1) Hit`, `press 2 to stand`, `(h/s)` or `(y/n)`."""
    question = "\n".join(dict.fromkeys(each.text.lower() for each in questions))
    word = "hit" if move is HIT else "sta(?:nd|y)"
    key = r"\b([\dhs])\b"
    before = rf"{key}['\"]?(?: ?[).:=\]-]+ ?| (?:for|to) | )['\"]?{word}"
    after = rf"{word} ?[(\[=:] ?{key}"
    for pattern in (after, before) if re.search(r"^[^\d]*hit ?[(\[=:] ?[\dh]\b", question) else (before,):
        if found := re.search(pattern, question):
            return found[1]
    if re.search(r"\bh ?/ ?s\b|[(\[]h[)\]]it", question):
        return "h" if move is HIT else "s"
    if found := _YES_OR_NO.search(question):
        return found[1 if move is HIT else 2]
    has_no_menu = usual.isdigit() and re.search(word, question) and not re.search(r"\d", question)
    return str(move) if has_no_menu else usual


def _other_answer(question: str) -> str:
    """The answer to any other question: yes, a name, a bet of 1, or just Enter."""
    if found := _YES_OR_NO.search(question):
        return found[1]
    return "Player" if "name" in question else "1" if re.search(r"\bbet\b|how m", question) else ""
