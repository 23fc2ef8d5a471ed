"""From the games that one program played to its faults, its wording and its dealer's decisions."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sim.analyses.gradebook import Fault, Mark
from sim.auditing import wording
from sim.auditing.assignments import Assignment
from sim.auditing.breaches import Breach
from sim.auditing.dealt import Dealt, opens_bust
from sim.auditing.fairness import Fairness, fairness_of, is_sorted, repeats_games
from sim.auditing.phrases import Says, Statement
from sim.auditing.reading import hands, having, last_cards, read
from sim.auditing.replay import Replay, replay
from sim.auditing.transcripts import Transcript
from sim.game.machine import State
from sim.game.moves import Move
from sim.prose import counted, printable
from sim.stats.results import grouped

# A line that the audit didn't understand may make a correct game look wrong. It can't cause these faults:
_CERTAIN_FAULTS = "wrong_card", "two_results", "crash", "never_ends"
# Any such line could cause these, since it may have been the result, a hand or a question:
_FAULTS_OF_OMISSION = {
    "no_result",
    "hand_not_shown",
    "wrong_hand",
    "asks_after_bust",
    "asks_after_stand",
    "ignores_answer",
}
# And one with numbers in it may have shown cards, which could cause any fault but these:
_FAULTS_DESPITE_MORE_CARDS = {
    "asks_after_21",
    "wins_at_21",
    "shows_hidden_card",
    "wrong_deck",
    "cards_go_back",
    "wrong_total",
}
_GAMES_TO_MEET_A_BUST = 700  # an opening 22 comes once in 100, so all but 1 in 1,000 meet it by then
_TIES = {"push": "a tie", "dealer": "a win for the dealer"}


class Game(NamedTuple):
    transcript: Transcript
    statements: list[Statement]
    replay: Replay

    @property
    def has_begun(self) -> bool:
        return bool(hands(self.statements, "player"))

    @property
    def is_finished(self) -> bool:
        return not (self.transcript.stuck or self.transcript.crash)

    @property
    def unknown_lines(self) -> list[str]:
        return [each.text for each in having(self.statements, Says.UNKNOWN)]


BreachInGame = tuple[Breach, Game]


def game_from(assignment: Assignment, transcript: Transcript) -> Game:
    statements = read(assignment, transcript.before_crash)
    if transcript.stuck:
        breach = Breach("never_ends", f"The program {transcript.stuck}.")
    elif transcript.crash:
        breach = Breach("crash", f"The program crashed with {transcript.crash}.")
    else:
        return Game(transcript, statements, replay(assignment, statements, transcript.status is None))
    opening = last_cards(statements, "player")[: assignment.rules.opening_cards]
    return Game(transcript, statements, Replay(Dealt(opening, hides_dealer_cards=True), [breach]))


def mark(assignment: Assignment, blank: Mark, games: Sequence[Game]) -> Mark:
    """`blank`, which has only the student's name, filled in from the games. The caller adds the dealer."""
    if error := _why_no_game(assignment, games):
        return blank._replace(error=error, evidence=str(games[0].transcript))
    understood, unread = _understood_and_unread(games)
    breaches = [(breach, game) for game in understood for breach in game.replay.breaches]
    breaches += [
        (each, game) for game in unread for each in game.replay.breaches if each.kind in _CERTAIN_FAULTS
    ]
    ties = Counter(game.replay.ties for game in understood if game.replay.ties)
    breaches += _mixed_ties(understood, ties)
    faults = _faults(breaches)

    deal = fairness(assignment, games)
    if (unfair := deal.breach) and not {unfair.kind, "wrong_deck"} & {each.kind for each in faults}:
        faults.append(
            Fault(unfair.kind, unfair.sentence, len(understood), str(_shortest(understood).transcript), True)
        )

    error, evidence = _why_not_every_game(games, unread)
    unknown = {
        wording.shape(line): printable(line.strip()[:200]) for game in games for line in game.unknown_lines
    }
    finished = [game for game in understood if game.is_finished]
    return blank._replace(
        games=len(finished),
        faults=sorted(faults, key=lambda fault: -fault.games),
        wording=wording.differences(assignment, (each for game in games for each in game.statements)),
        left_out=list(dict.fromkeys(note for game in finished for note in game.replay.left_out)),
        unread=list(unknown.values())[: wording.MOST_LISTED],
        ties=next((reading for reading, _ in ties.most_common(1)), None),
        is_doubtful=deal.is_doubtful,
        error=error,
        evidence=evidence,
    )


def fairness(assignment: Assignment, games: Sequence[Game]) -> Fairness:
    understood, unread = _understood_and_unread(games)
    # Which games can't be read depends on their cards, so the rest are no fair sample.
    return Fairness() if unread else fairness_of(assignment.rules, [game.replay.dealt for game in understood])


def needs_more_games(assignment: Assignment, games: Sequence[Game]) -> bool:
    """Whether its cards look doubtful, or a seat has yet to open with a bust that the deck can deal."""
    rules, deal = assignment.rules, fairness(assignment, games)
    dealt = [game.replay.dealt for game in games]
    player_has = any(opens_bust(rules, each.player) for each in dealt)
    dealer_has = any(opens_bust(rules, each.dealer) for each in dealt)
    may_come = (
        opens_bust(rules, rules.cards[-1:] * rules.opening_cards) and len(games) < _GAMES_TO_MEET_A_BUST
    )
    return not deal.breach and (deal.is_worth_more_games or (may_come and not (player_has and dealer_has)))


def dealers_decisions(games: Sequence[Game]) -> list[tuple[State, Move]]:
    replays = [game.replay for game in _understood_and_unread(games)[0]]
    if is_sorted([each.dealt.dealer for each in replays]):
        return []
    if repeats_games([each.dealt for each in replays]):
        replays = list({each.dealt: each for each in replays}.values())
    return [decision for each in replays for decision in each.decisions]


def _understood_and_unread(games: Sequence[Game]) -> tuple[list[Game], list[Game]]:
    """The games that were understood; and those that seem wrong, but have an unknown line that may be why."""
    harmless = _harmless_lines(games)
    unread = [game for game in games if _lines_in_doubt(game, harmless)]
    return [game for game in games if not _lines_in_doubt(game, harmless)], unread


def _harmless_lines(games: Sequence[Game]) -> set[str]:
    """The shapes of unknown lines that can be ignored: they come before the deal, or in a faultless game."""
    whole = [game for game in games if not (game.replay.breaches or game.replay.left_out)]
    # Where the dealer's cards were not shown, a line with numbers in it may have shown them.
    lines = [
        line
        for game in whole
        for line in game.unknown_lines
        if game.replay.dealt.dealer[1:] or not re.search(r"\d", line)
    ]
    for game in games:
        if shown := hands(game.statements, "player"):
            before = game.statements[: game.statements.index(shown[0])]
            lines += [each.text for each in having(before, Says.UNKNOWN)]
    return set(map(wording.shape, lines))


def _lines_in_doubt(game: Game, harmless: set[str]) -> list[str]:
    """The unknown lines that might show the game to be right after all, if they could be understood."""
    kinds = {each.kind for each in game.replay.breaches}.difference(_CERTAIN_FAULTS)
    if not kinds:
        return []
    lines = [line for line in game.unknown_lines if wording.shape(line) not in harmless]
    with_numbers = (
        [line for line in lines if re.search(r"\d", line)] if kinds - _FAULTS_DESPITE_MORE_CARDS else []
    )
    return (lines if kinds & _FAULTS_OF_OMISSION else []) or with_numbers


def _why_no_game(assignment: Assignment, games: Sequence[Game]) -> str | None:
    first = games[0].transcript
    if other := wording.other_assignment(
        assignment, (line.text for game in games for line in game.transcript.lines)
    ):
        return (
            f"It prints the lines of the {other}, not the {assignment.name}; audit it with --rules {other}."
        )
    if any(game.has_begun for game in games):
        return None
    printed = [line.text for line in first.lines if not line.is_typed]
    if first.stuck:
        return f"It {first.stuck}" + (f"; it last said {_quoted(printed[-1])}." if printed else ".")
    if first.crash:
        return f"It crashed before dealing, with {first.crash}."
    if not printed:
        return "It ended without printing anything."
    if first.status:
        return (
            f"It ended with exit status {first.status} before dealing, and last said {_quoted(printed[-1])}."
        )
    line = (games[0].unknown_lines or printed)[0]
    return f"It never showed the player's cards in a way that the audit understands; it said {_quoted(line)}."


def _why_not_every_game(games: Sequence[Game], unread: Sequence[Game]) -> tuple[str | None, str]:
    """The error if some games couldn't be judged, and a transcript of one unless a fault already shows it."""
    if stuck := [game for game in games if game.transcript.stuck]:
        return f"In one game it {stuck[0].transcript.stuck}, so the audit stopped there.", ""
    if unread:
        game = _shortest(unread)
        line = _lines_in_doubt(game, _harmless_lines(games))[-1]
        return (
            f"{len(unread):,} of {counted(len(games), 'game')} could not be judged, "
            f"because of lines that the audit doesn't understand, such as {_quoted(line)}.",
            str(game.transcript),
        )
    return (None if any(game.is_finished for game in games) else "It crashed in every game."), ""


def _mixed_ties(games: Sequence[Game], ties: Counter[str]) -> Iterator[BreachInGame]:
    """A program may call equal totals a tie or give them to the dealer, but must always do the same."""
    for game in games if len(ties) > 1 else ():
        usual = ties.most_common(1)[0][0]
        if game.replay.ties not in (None, usual):
            sentence = (
                f"Equal totals of {sum(game.replay.dealt.player)} were {_TIES[game.replay.ties]} here, "
                f"but in other games the program calls equal totals {_TIES[usual]}."
            )
            yield Breach("mixed_ties", sentence), game


def _faults(breaches: Sequence[BreachInGame]) -> list[Fault]:
    """One fault for each kind of breach, with the shortest game that shows it."""
    diagnosed: list[BreachInGame] = []
    for of_kind in grouped(breaches, lambda each: each[0].kind):
        is_special = all(breach.special_case for breach, _ in of_kind)
        diagnosed += [((is_special and breach.special_case) or breach, game) for breach, game in of_kind]
    faults = []
    for of_kind in grouped(diagnosed, lambda each: each[0].kind):
        # A special case would make the fault look narrower than it is.
        breach, game = min(of_kind, key=lambda each: (bool(each[0].special_case), _length(each[1])))
        games = len({id(each) for _, each in of_kind})
        faults.append(Fault(breach.kind, printable(breach.sentence), games, str(game.transcript)))
    return faults


def _shortest(games: Sequence[Game]) -> Game:
    return min(games, key=_length)


def _length(game: Game) -> tuple[int, int]:
    return len(game.transcript.lines), sum(len(line.text) for line in game.transcript.lines)


def _quoted(line: str) -> str:
    return f'"{printable(line.strip()):.120}"'
