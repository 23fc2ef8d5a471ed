"""Library functions that solve games exactly."""

from typing import TYPE_CHECKING

from pandas import DataFrame

from sim.analyses import balance as balancing
from sim.analyses import odds
from sim.analyses.bias import bias_of
from sim.analyses.chart import chart_of
from sim.analyses.hand import advise
from sim.analyses.strategy_card import StrategyCard, strategy_card
from sim.api.frames import drawable, frame_of, with_progress_bar
from sim.game.machine import Seat
from sim.inputs.cards import TypedCards
from sim.inputs.numbers import Amount, read_edge
from sim.inputs.seen import SeenCards
from sim.inputs.sweeps import Settings
from sim.planning.arguments import check_cards
from sim.planning.counting import SomeCounts
from sim.planning.grading import grades
from sim.planning.request import Request, SomeRules, SomeStrategies, chart_request
from sim.planning.rivals import other_dealers
from sim.stats.results import shoe_row

if TYPE_CHECKING:
    from sim.planning.checking import CountsTable


@with_progress_bar
def solve(
    strategy: SomeStrategies = None,
    rules: SomeRules = None,
    *,
    dealer: SomeStrategies = None,
    set: Settings | None = None,
    seen: SeenCards | None = None,
) -> DataFrame:
    """The exact odds: from a fresh shoe, or from what is left once the `seen` cards are gone."""
    request = Request(strategy, rules, dealer, set, solves=True, seen=seen)
    return frame_of(odds.solve(request.matchups()), request.failures)


@with_progress_bar
def bias(
    strategy: SomeStrategies = None,
    rules: SomeRules = None,
    *,
    dealer: SomeStrategies = None,
    set: Settings | None = None,
) -> DataFrame:
    """The dealer's edge, and each cause's share of it."""
    request = Request(strategy, rules, dealer, set, solves=True)
    return frame_of([bias_of(each) for each in request.matchups()], request.failures)


@with_progress_bar
def balance(
    strategy: SomeStrategies = None,
    rules: SomeRules = None,
    *,
    dealer: SomeStrategies = None,
    set: Settings | None = None,
    edge: float | str = 0,
) -> DataFrame:
    """The smallest changes that bring the dealer's edge near `edge`, by default against perfect play."""
    aim = read_edge(edge)
    matchup = Request(strategy, rules, dealer, set, default_player="optimal", solves=True).single()
    return frame_of(balancing.balance(matchup, other_dealers(matchup), aim))


@with_progress_bar
def grade(
    strategy: SomeStrategies = None,
    rules: SomeRules = None,
    *,
    dealer: SomeStrategies = None,
    set: Settings | None = None,
    seat: Seat | None = None,
) -> DataFrame:
    """Each strategy's regret against perfect play, and its mistakes. With no strategy, each dealer's."""
    return frame_of(*grades(Request(strategy, rules, dealer, set), seat))


def chart(
    strategy: SomeStrategies = None,
    rules: SomeRules = None,
    *,
    dealer: SomeStrategies = None,
    set: Settings | None = None,
    count: SomeCounts = None,
    seen: SeenCards | None = None,
) -> DataFrame:
    """A strategy with hands down and upcards across. The result is itself a strategy.

    With a `count` it is a card for the table instead, with index plays in its cells and the tags in `attrs`.
    """
    matchup = chart_request(Request(strategy, rules, dealer, set, count=count, seen=seen)).single()
    grid = strategy_card(matchup) if matchup.card_count else chart_of(matchup)
    rows = grid.chart_rows()
    frame = DataFrame(rows, columns=None if rows else ["hand"]).set_index("hand")
    frame.attrs.update(grid.count_row() if isinstance(grid, StrategyCard) else shoe_row(matchup.rules))
    return drawable(frame, grid)


def hand(
    cards: TypedCards,
    upcard: TypedCards | int | None = None,
    rules: SomeRules = None,
    *,
    strategy: SomeStrategies = None,
    dealer: SomeStrategies = None,
    set: Settings | None = None,
    seen: SeenCards | None = None,
) -> DataFrame:
    """The exact worth of each move on one hand, playing on by the strategy.

    `seen` lists the other cards that have left the shoe, besides the hand's own and the upcard.
    """
    check_cards(cards, upcard)
    matchup = Request(strategy, rules, dealer, set, default_player="optimal", solves=True, seen=seen).single()
    return frame_of([advise(matchup, cards, upcard)])


@with_progress_bar
def check(
    wins: Amount | None = None,
    ties: Amount | None = None,
    losses: Amount | None = None,
    strategy: SomeStrategies = None,
    rules: SomeRules = None,
    *,
    dealer: SomeStrategies = None,
    set: Settings | None = None,
    counts: "CountsTable | None" = None,
) -> DataFrame:
    """Whether one program's counts fit the exact odds, or each of those in a table, and what they do fit."""
    from sim.planning.checking import checks  # SciPy is slow to load

    return frame_of(checks(wins, ties, losses, counts, Request(strategy, rules, dealer, set)))
