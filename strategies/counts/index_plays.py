"""The index plays of a count file, such as `"16 v 10" = "stand from 0"`."""

import re
from dataclasses import replace
from itertools import combinations_with_replacement

from sim.errors import InputError
from sim.game.hands import Hand, hand_of, is_bust, take
from sim.game.moves import DOUBLE, SPLIT, STAND_OR_HIT
from sim.game.rules import Rules
from sim.game.view import Column, column_of
from sim.inputs.cards import card_in
from sim.inputs.rule_files import preset
from sim.policy.counts import CardCount, Index, Indices
from sim.policy.hand_labels import HandLabel, read_dealer, read_hands, repeated_card
from sim.policy.vocabulary import move_named
from sim.policy.written_cells import WrittenCell, cells_in, columns_in
from sim.prose import listed

_AGAINST = r"\s*(?<![a-z])(?:vs?\.?|versus|against)(?![a-z])\s*"


def read_indices(text: str, label: str, name: str) -> Indices:
    """From `surrender from 0, stand from 4`. `label` and `name` say where that is, for a refusal."""
    indices = []
    for clause in map(str.strip, text.split(",")):
        words = re.fullmatch(r"([a-z ]+?) +(from|below) +([+-]?\d{1,4})", clause)
        if not words or (move := move_named(words[1])) is None:
            raise InputError(
                f"{name} has the play {clause!r:.40} for {label!r:.40}, which can't be read; "
                'write it as "stand from 0" or "hit below -1".'
            )
        indices.append(Index(move, int(words[3]), below=words[2] == "below"))
    if len({index.move for index in indices}) < len(indices) or _leaves_a_gap(indices):
        raise InputError(f"{name} has indices for {label!r:.40} that disagree; give each move just one.")
    return tuple(indices)


def _leaves_a_gap(indices: list[Index]) -> bool:
    """Whether hitting and standing both have an index, and at some level both or neither hold."""
    both = [index for index in indices if index.move in STAND_OR_HIT]
    return len(both) == 2 and (both[0].level != both[1].level or both[0].below == both[1].below)


def with_plays_by_cell(count: CardCount, rules: Rules) -> CardCount:
    """The count with its plays for these rules. One for a hand or an upcard that can't arise is refused.

    If it could arise in `casino` it only gets a note, so that a count for that game can be tried on others.
    """
    plays: dict[WrittenCell, Indices] = {}
    idle = []
    for label, indices in count.labelled_plays.items():
        try:
            cells = _cells(label, indices, rules)
            if not (cells or (rules.cards_shown < 2 and _cells(label, indices, preset("casino")))):
                raise InputError(f"that can't arise in {rules.name}; correct it, or leave it out.")
        except InputError as cause:
            raise InputError(f"{count.name} has a play for {label!r:.40}, but {cause}") from None
        idle += [] if cells else [repr(label)]
        for cell in cells:
            if cell in plays:
                raise InputError(f"{count.name} gives {cell} a play twice; keep just one.")
            plays[cell] = indices
    note = f"{count.name} has plays that can't arise in {rules.name}: {listed(idle)}." if idle else ""
    return replace(count, plays=plays, note=note)


def _cells(label: str, indices: Indices, rules: Rules) -> list[WrittenCell]:
    """The cells that a play is for, or none if no such hand meets such an upcard."""
    hand, *dealer = re.split(_AGAINST, label.strip(), maxsplit=1)
    hands = _hands(hand, indices, rules)
    columns = _columns(dealer[0], rules) if dealer else [Column()]
    cells = cells_in(hands, columns) if _can_arise(hands, rules) else []
    return [each._replace(cell=each.cell._replace(pair=card_in(rules, each.cell.pair))) for each in cells]


def _hands(label: str, indices: Indices, rules: Rules) -> HandLabel:
    splits = any(index.move is SPLIT for index in indices)
    if (card := repeated_card(label)) and (splits or int(label) > rules.target):
        label = f"pair {card}"
    hands = read_hands(_with_dash_settled(label, indices, rules))
    if not hands:
        raise InputError(f'{label!r:.40} is no hand; write it as in "16 v 10", "A,7 v 2" or "8,8 v A".')
    if splits and hands.kind != "pair":
        raise InputError('that is no pair, so it can\'t split; write the hand as "10,10".')
    return hands


def _with_dash_settled(label: str, indices: Indices, rules: Rules) -> str:
    """`10-6` is two cards, and `6-10` a range of totals. If the move suggests the other, it is refused."""
    ends = re.fullmatch(r"([2-9]|10) ?- ?([2-9]|10)", label)
    if not ends or ends[1] == ends[2]:
        return label
    first, second = int(ends[1]), int(ends[2])
    low, high = sorted((first, second))
    safe = rules.target - rules.cards[-1]  # the highest total that one more card can't bust
    if all(index.move is DOUBLE for index in indices):  # nobody doubles a hard 13 and up
        is_in_doubt = first > second and first + second > safe + 1
    else:  # and nobody stands or surrenders on a safe total
        is_in_doubt = first < second <= safe
    if is_in_doubt:
        raise InputError(
            f'that may be two cards or a range of totals; write "{high},{low}" or "{low} to {high}".'
        )
    return f"{high},{low}" if first > second else label


def _can_arise(hands: HandLabel, rules: Rules) -> bool:
    """Whether any of the label's hands can. A range such as 17+ may cover others that can't."""
    if hands.kind == "pair":
        return 2 in hands.sizes and any(card_in(rules, card) in rules.cards for card in hands.numbers)
    if not {*hands.cards} <= {*rules.cards}:
        return False
    held = {Hand()}  # each total, hard and soft, that so many cards can make
    for size in range(hands.sizes.stop):
        wanted = (hand.total in hands.numbers and hand.soft == (hands.kind == "soft") for hand in held)
        if size >= max(hands.sizes.start, rules.opening_cards) and any(wanted):
            return True
        drawn = (take(rules, hand, card) for hand in held for card in rules.deck.values)
        held = {Hand(hand.total, hand.soft) for hand in drawn if not is_bust(rules, hand)}
    return False


def _columns(label: str, rules: Rules) -> list[Column]:
    """Those of the label's columns that the dealer can show."""
    if not (dealer := read_dealer(label)):
        raise InputError(f'{label!r:.40} is no upcard; write it as in "16 v 10" or "16 v A".')
    if not rules.cards_shown:
        raise InputError(f"such plays need the upcard, which {rules.name} hides; use a count without them.")
    columns = columns_in(dealer)
    if not dealer.kind:  # a bare number is an upcard, or a hard total where two cards are shown
        by_total = rules.cards_shown > 1
        columns = [Column(0, each) if by_total else Column(card_in(rules, each)) for each in dealer.numbers]
    shown = combinations_with_replacement(rules.deck.values, rules.cards_shown)
    possible = {column_of(hand_of(rules, cards)) for cards in shown}
    return [column for column in dict.fromkeys(columns) if column in possible]
