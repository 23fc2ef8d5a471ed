"""From a transcript's lines to statements about one game, each understood in its context."""

from collections import Counter
from collections.abc import Iterable, Sequence

from sim.auditing.assignments import Assignment
from sim.auditing.phrases import Says, Statement, statements_in
from sim.auditing.transcripts import Line
from sim.game.machine import Seat
from sim.game.moves import STAND

RESULTS = Says.WINS, Says.LOSES, Says.TIE
_LEAST_IN_A_DECK = 15  # no hand has so many cards


def read(assignment: Assignment, lines: Iterable[Line]) -> list[Statement]:
    """The statements of the first game in these lines. Some programs go on to deal a second."""
    statements: list[Statement] = []
    for line in lines:
        if not line.is_typed:
            for statement in statements_in(line.text):
                _add(assignment, statements, statement)
        elif line.move is not None:
            statements.append(Statement(Says.ANSWER, move=line.move, text=line.text))
    return _first_game(_without_instructions(statements))


def having(statements: Iterable[Statement], *says: Says, seat: Seat | None = None) -> list[Statement]:
    return [each for each in statements if each.says in says and seat in (None, each.seat)]


def hands(statements: Iterable[Statement], seat: Seat) -> list[Statement]:
    """Each time that the seat's cards are shown."""
    return [each for each in having(statements, Says.HAND, seat=seat) if each.cards]


def last_cards(statements: Iterable[Statement], seat: Seat) -> tuple[int, ...]:
    return max((each.cards for each in reversed(hands(statements, seat))), key=len, default=())


def hits_in(statements: Iterable[Statement]) -> int:
    return sum(each.move is not STAND for each in having(statements, Says.ANSWER))


def holds(hand: Iterable[int], cards: Iterable[int]) -> bool:
    return Counter(cards) <= Counter(hand)


def _add(assignment: Assignment, earlier: list[Statement], statement: Statement) -> None:
    last = earlier[-1] if earlier else Statement(Says.NARRATION)
    follows_label = last.says is Says.HAND and not last.numbers and not statement.seat
    if (
        statement.says is Says.NUMBERS
        and follows_label
        and len("".join(statement.numbers)) < _LEAST_IN_A_DECK
    ):
        statement = statement._replace(says=Says.HAND, seat=last.seat, total=last.total)
    if statement.says is Says.HAND and statement.numbers:
        statement = _as_hand(assignment, statement)
    elif statement.says is Says.NUMBERS:
        statement = _explained(assignment, earlier, statement)
    elif statement.says is Says.CARD:
        statement = _with_card(assignment, earlier, statement)
    elif statement.says is Says.TOTAL and not statement.seat and last.text == statement.text:
        statement = statement._replace(seat=last.seat)
    earlier.append(statement)


def _as_hand(assignment: Assignment, statement: Statement) -> Statement:
    numbers, total = statement.numbers, statement.total
    cards = tuple(map(int, numbers))
    if assignment.cards_are_digits:
        digits = tuple(map(int, numbers[0]))
        if len(numbers) == 1:
            cards = digits
        elif len(digits) > 1 and cards[1:] == (sum(digits),):  # "459 18"
            cards, total = digits, cards[1]
    # A lone number may be a total, and a large one may be two cards with nothing between them.
    is_lone = len(cards) == 1 and not (statement.face_down or assignment.cards_are_digits)
    if is_lone or max(cards) > assignment.rules.target:
        return statement._replace(says=Says.UNKNOWN)
    return statement._replace(says=Says.HAND, cards=cards, total=total)


def _explained(assignment: Assignment, earlier: Sequence[Statement], statement: Statement) -> Statement:
    """Numbers with no label are a deck, a total that is right, or a hand that goes on from one before."""
    digits = "".join(statement.numbers)
    if not digits:
        return statement._replace(says=Says.NARRATION)
    if assignment.cards_are_digits and len(digits) >= _LEAST_IN_A_DECK:
        longest = max(statement.numbers, key=len)  # the deck's size may stand beside it
        deck = longest if len(longest) >= _LEAST_IN_A_DECK else digits
        return statement._replace(says=Says.DECK, cards=tuple(map(int, deck)))
    has_stood = any(each.move is STAND for each in earlier)
    seats: tuple[Seat, ...] = ("dealer", "player") if has_stood else ("player", "dealer")
    held = {seat: last_cards(earlier, seat) for seat in ([statement.seat] if statement.seat else seats)}
    hand = _as_hand(assignment, statement)
    if statement.face_down:
        return hand._replace(seat=statement.seat or "dealer")
    is_one_number = len(statement.numbers) == 1
    for seat, cards in held.items():
        if is_one_number and cards and int(digits) == sum(cards):
            return statement._replace(says=Says.TOTAL, seat=seat, total=int(digits))
    for seat, cards in held.items():
        if statement.seat and not (is_one_number and cards):
            return hand._replace(seat=seat)
        if cards and hand.cards[: len(cards)] == cards:
            # After an upcard of 1, "15" may be the dealer's two cards, or their total.
            is_unclear = len(cards) == 1 and is_one_number and int(digits) <= assignment.rules.target
            return statement._replace(says=Says.NARRATION) if is_unclear else hand._replace(seat=seat)
    is_the_deal = not any(held.values()) and len(hand.cards) == assignment.rules.opening_cards
    return hand._replace(seat="player") if is_the_deal else statement._replace(says=Says.UNKNOWN)


def _with_card(assignment: Assignment, earlier: Sequence[Statement], statement: Statement) -> Statement:
    """ "You drew a 5" shows the player's hand, unless that has been shown with the 5 already."""
    card, cards = int(statement.numbers[0]), last_cards(earlier, "player")
    is_due = len(cards) < assignment.rules.opening_cards + hits_in(earlier)
    if statement.seat != "dealer" and is_due and card <= assignment.rules.target:
        return statement._replace(says=Says.HAND, seat="player", cards=(*cards, card))
    return statement._replace(cards=(card,))


def _without_instructions(statements: list[Statement]) -> list[Statement]:
    """What comes before the deal is no part of the game, unless the game is over by then."""
    if not (shown := hands(statements, "player")):
        return statements
    deal = min(map(statements.index, [shown[0], *having(statements, Says.ANSWER)[:1]]))
    if not having(statements[deal:], Says.ANSWER, Says.QUESTION, *RESULTS):
        return statements
    kept = Says.GREETING, Says.DECK, Says.UNKNOWN
    before = [
        each if each.says in kept or each.cards else each._replace(says=Says.NARRATION)
        for each in statements[:deal]
    ]
    return before + statements[deal:]


def _first_game(statements: list[Statement]) -> list[Statement]:
    is_over = False
    for at, each in enumerate(statements):
        if is_over and each.says in (Says.GREETING, Says.PLAY_AGAIN):
            return statements[:at]
        if is_over and each.says is Says.HAND and each.seat == "player" and len(each.cards) == 2:
            before, after = statements[:at], statements[at:]
            is_other_hand = not holds(cards := last_cards(before, "player"), each.cards) and cards
            if is_other_hand or (having(before, Says.ANSWER) and having(after, Says.QUESTION)):
                return before
        is_over = is_over or each.says in RESULTS
    return statements
