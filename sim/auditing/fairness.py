"""Faults in the deal that no one game shows, such as a card that never comes.

A suspicion is one wrong way to deal, such as "never an 11". Its evidence is a likelihood ratio: how much
likelier the cards that came are if it is true than from a fair deck. For a fair deck the chance that such a
ratio *ever* reaches 1/x is at most x (Ville's inequality). So a fixed chance of accusing a correct program
is divided among the suspicions, and playing more games doesn't add to it.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from sim.auditing.breaches import Breach
from sim.auditing.dealt import Dealt
from sim.game.rules import Rules
from sim.prose import listed

FALSE_CHARGE = 0.9e-4  # the chance of accusing a correct program: under 1 in 100 for a class of 100
_PRIOR_CARDS = 20  # how slowly the suspicion of uneven cards learns which are favoured
_LEAST_ALIKE = 7  # games that open alike. A fair deck does that less than once in 10^10
# The parts of a game. A program may draw the cards of each with different code.
_PLAYER_OPENS, _PLAYER_DRAWS = "the player's opening cards", "the player's draws"
_DEALER_OPENS, _DEALER_DRAWS = "the dealer's opening cards", "the dealer's draws"
_PARTS = _PLAYER_OPENS, _PLAYER_DRAWS, _DEALER_OPENS, _DEALER_DRAWS


class Draw(NamedTuple):
    card: int
    left: Counter[int]  # the deck that it should have come from
    part: str  # one of _PARTS
    previous: int | None  # the card before it in that part of the game

    def chance_of(self, card: int) -> float:
        return self.left[card] / self.left.total()


class Suspicion(NamedTuple):
    evidence: float  # the logarithm of the likelihood ratio
    share: float  # of FALSE_CHARGE. All the shares add up to no more than 1
    breach: Breach
    grows_slowly: bool = False  # its evidence needs hundreds of games

    @property
    def margin(self) -> float:
        """How far the evidence is past what would prove it. Below 0, it isn't proved."""
        return self.evidence + math.log(self.share * FALSE_CHARGE)


class Fairness(NamedTuple):
    breach: Breach | None = None
    doubt: float = -math.inf  # the most evidence for a fault that takes many games to prove

    @property
    def is_worth_more_games(self) -> bool:
        """True until a fair deck explains the cards at least ten times better than each slow suspicion."""
        return self.doubt > math.log(0.1)

    @property
    def is_doubtful(self) -> bool:
        """Whether the evidence is worth mentioning, though it proves no fault."""
        return self.doubt > math.log(200)


def fairness_of(rules: Rules, games: Sequence[Dealt]) -> Fairness:
    if opens_alike(rules, games):
        cards = listed(games[0].player[: rules.opening_cards])
        sentence = (
            f"All {len(games):,} games began with the cards {cards}, but cards must be drawn at random."
        )
        return Fairness(Breach("same_cards", sentence))
    suspicions = list(_suspicions(rules, [] if repeats_games(games) else games))
    if proved := [each for each in suspicions if each.margin >= 0]:
        return Fairness(max(proved, key=lambda each: each.margin).breach)
    return Fairness(doubt=max(each.evidence for each in suspicions if each.grows_slowly))


def opens_alike(rules: Rules, games: Sequence[Dealt]) -> bool:
    openings = [each.player[: rules.opening_cards] for each in games]
    return len(games) >= _LEAST_ALIKE and len(set(openings)) == 1 and bool(openings[0])


def is_sorted(hands: Sequence[tuple[int, ...]]) -> bool:
    """Whether a program sorts the hands that it shows, and so loses the order of their cards."""
    telling = [hand for hand in hands if len(set(hand)) > 1]
    return len(telling) >= 20 and any(
        all(list(hand) == sorted(hand, reverse=downwards) for hand in telling) for downwards in (False, True)
    )


def repeats_games(games: Sequence[Dealt]) -> bool:
    """A program that is seeded by the second works at a terminal, but here deals one game many times."""
    repeats = sum(first.player[:2] == then.player[:2] for first, then in pairwise(games))
    return repeats > max(5, len(games) / 4)


def _suspicions(rules: Rules, games: Sequence[Dealt]) -> Iterator[Suspicion]:
    draws = [draw for game in games for draw in _draws(rules, game)]
    # A program that hides the card that busts would seem to deal too few high ones.
    hidden = {_PLAYER_DRAWS} if any(each.hides_player_cards for each in games) else set()
    hidden |= {_PLAYER_OPENS} if any(len(each.player) < rules.opening_cards for each in games) else set()
    hidden |= {_DEALER_OPENS, _DEALER_DRAWS} if any(each.hides_dealer_cards for each in games) else set()
    unbiased = [each for each in draws if each.part not in hidden]
    yield from _missing_cards(rules, draws, "")
    yield _uneven(rules, unbiased, "")._replace(grows_slowly=True)
    if not rules.replace:
        yield _out_of_reach(unbiased, "last", max, 0.35)
        yield _out_of_reach(unbiased, "first", min, 0.05)
        yield _going_back(rules, unbiased)
    if is_sorted([each.player for each in games]) or is_sorted([each.dealer for each in games]):
        return
    for part in _PARTS:
        if part not in hidden:
            of_part = [each for each in draws if each.part == part]
            yield from _missing_cards(rules, of_part, f" among {part}")
            yield _uneven(rules, of_part, f" among {part}")
            yield _repeating(of_part, part)


def _draws(rules: Rules, game: Dealt) -> list[Draw]:
    """The hole card is counted once the player has played, since no choice could depend on it."""
    opening, left, draws = rules.opening_cards, Counter(rules.deck.cards), []
    in_order = [
        (_PLAYER_OPENS, game.player[:opening]),
        (_DEALER_OPENS, game.dealer[: rules.cards_shown]),
        (_PLAYER_DRAWS, game.player[opening:]),
        (_DEALER_OPENS, game.dealer[rules.cards_shown : opening]),
        (_DEALER_DRAWS, game.dealer[opening:]),
    ]
    previous: dict[str, int] = {}
    for part, cards in in_order:
        for card in cards:
            if left[card]:  # or else it is proof of a fault by itself
                draws.append(Draw(card, left, part, previous.get(part)))
                previous[part], left = card, left if rules.replace else left - Counter([card])
    return draws


def _evidence(draws: Sequence[Draw], chance: Callable[[Draw], float]) -> float:
    """The log likelihood ratio for a suspicion, under which each card that came had this `chance`."""
    ratios = [chance(each) / each.chance_of(each.card) for each in draws]
    return sum(map(math.log, ratios)) if all(ratios) else -math.inf


def _missing_cards(rules: Rules, draws: Sequence[Draw], where: str) -> Iterator[Suspicion]:
    if absent := sorted(set(rules.deck.values) - {each.card for each in draws}):
        values = rules.deck.values
        expected = sum(each.chance_of(card) for each in draws for card in absent)
        sentence = (
            f"No {listed(absent, 'or')} ever came{where} in {len(draws):,} cards, where a fair deck would "
            f"give about {expected:,.0f}. The cards must run from {values[0]} to {values[-1]}."
        )
        evidence = -sum(math.log1p(-sum(map(each.chance_of, absent))) for each in draws)
        # Each set of absent cards is a suspicion of its own. Larger sets get smaller shares.
        share = 0.04 / 2 ** len(absent) / math.comb(len(values), len(absent))
        yield Suspicion(evidence, share, Breach("missing_card", sentence))


def _uneven(rules: Rules, draws: Sequence[Draw], where: str) -> Suspicion:
    """Each card is predicted from how often each value has come before it."""
    came, expected = Counter[int](), dict.fromkeys(rules.deck.values, 0.0)

    def learnt_chance(draw: Draw) -> float:
        chances = {card: draw.chance_of(card) for card in expected}
        weights = {
            card: chances[card] * (came[card] + _PRIOR_CARDS) / (expected[card] + _PRIOR_CARDS)
            for card in expected
        }
        came[draw.card] += 1
        for card, chance in chances.items():
            expected[card] += chance
        return weights[draw.card] / sum(weights.values())

    evidence = _evidence(draws, learnt_chance)
    worst = max(expected, key=lambda card: abs(came[card] - expected[card]))
    sentence = f"The cards are not equally likely: {_tally(draws, worst, where)}."
    return Suspicion(evidence, 0.04, Breach("uneven_cards", sentence))


def _out_of_reach(
    draws: Sequence[Draw], which: str, end: Callable[[Counter[int]], int], share: float
) -> Suspicion:
    """One end of the sorted deck is never picked, as by `nextInt(deck.length() - 1)`."""
    evidence = _evidence(
        draws, lambda draw: (draw.left[draw.card] - (draw.card == end(draw.left))) / (draw.left.total() - 1)
    )
    tally = _tally(draws, end(draws[0].left), "") if draws else ""
    sentence = f"The deck's {which} card seems never to be drawn: {tally}."
    return Suspicion(evidence, share, Breach(f"{which}_card_never_drawn", sentence), grows_slowly=True)


def _going_back(rules: Rules, draws: Sequence[Draw]) -> Suspicion:
    full = Counter(rules.deck.cards)
    evidence = _evidence(draws, lambda draw: full[draw.card] / full.total())
    again = sum(each.left[each.card] < full[each.card] for each in draws)
    expected = sum(each.chance_of(card) for each in draws for card in full if each.left[card] < full[card])
    sentence = (
        "Cards are drawn as if they went back into the deck: a value that was already on the table "
        f"came again {again:,} times, where a fair deck would give about {expected:,.0f}."
    )
    return Suspicion(evidence, 0.1, Breach("cards_go_back", sentence), grows_slowly=True)


def _repeating(draws: Sequence[Draw], part: str) -> Suspicion:
    """As when a card is drawn once, before the loop that hands it out."""
    later = [each for each in draws if each.previous is not None]
    evidence = _evidence(
        later, lambda draw: 0.1 * draw.chance_of(draw.card) + 0.9 * (draw.card == draw.previous)
    )
    same = sum(each.card == each.previous for each in later)
    sentence = (
        f"Among {part}, a card was the same as the one before it {same:,} times in {len(later):,}, "
        "far too often for chance."
    )
    return Suspicion(evidence, 0.02, Breach("repeated_card", sentence))


def _tally(draws: Sequence[Draw], card: int, where: str) -> str:
    came, expected = sum(each.card == card for each in draws), sum(each.chance_of(card) for each in draws)
    return (
        f"the card {card} came {came:,} times{where} in {len(draws):,} cards, "
        f"where a fair deck would give about {expected:,.0f}"
    )
