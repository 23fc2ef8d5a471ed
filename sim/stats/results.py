"""Results are a weight for each ending, counted or exact. Every rate and interval derives from them."""

import math
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import NormalDist
from typing import Any, NamedTuple, Protocol, TypeVar

from sim.game.keys import spelled
from sim.game.machine import Ending
from sim.game.rules import Rules
from sim.policy.strategy import Matchup

Row = dict[str, Any]
Odds = Mapping[Ending, float]
Item = TypeVar("Item")

ROUNDING = 1e-12  # exact values this close differ only by rounding
Z95 = NormalDist().inv_cdf(0.975)


class Rates(NamedTuple):
    """The player's shares of the games, and the dealer's gain on each unit staked."""

    win: float
    tie: float
    loss: float
    dealer_edge: float

    @property
    def shares(self) -> tuple[float, float, float]:
        return self.win, self.tie, self.loss


class Interval(NamedTuple):
    low: float
    high: float

    @property
    def margin(self) -> float:
        return (self.high - self.low) / 2


@dataclass(frozen=True)
class Exact:
    """A solved game. Where pairs are split, only the edge is known."""

    dealer_edge: float
    odds: Odds | None

    @cached_property
    def rates(self) -> Rates | None:
        return rates_of(self.odds) if self.odds else None

    @property
    def deviation(self) -> float | None:
        return math.sqrt(payoff_variance(self.odds)) if self.odds else None

    @property
    def figures(self) -> tuple[float | None, ...]:
        """Win, tie, loss and edge, with None for those that aren't solved."""
        return self.rates or (None, None, None, self.dealer_edge)


@dataclass(frozen=True)
class Solved:
    matchup: Matchup
    exact: Exact

    def row(self) -> Row:
        return base_row(self.matchup, self.exact) | {"deviation": self.exact.deviation}


@dataclass(frozen=True)
class Run:
    """The games that were dealt for one matchup, counted by how they ended."""

    matchup: Matchup
    counts: Mapping[Ending, int]
    seed: int
    seconds: float
    exact: Exact | None  # None if the game is too large to solve
    payoffs: Interval  # the least and the most that one game can pay
    partial: bool = False

    @cached_property
    def games(self) -> int:
        return sum(self.counts.values())

    @cached_property
    def outcomes(self) -> tuple[int, ...]:
        """The wins, ties and losses."""
        return tuple(map(int, _wins_ties_and_losses(self.counts)))

    @cached_property
    def rates(self) -> Rates:
        return rates_of(self.counts)

    @cached_property
    def rate_intervals(self) -> list[Interval]:
        return [
            wilson_interval(count / self.dependence, self.games / self.dependence) for count in self.outcomes
        ]

    @property
    def dependence(self) -> float:
        """How many of these games it takes to tell as much as one independent game does."""
        return 1

    @cached_property
    def edge_interval(self) -> Interval:
        """A normal interval, after Agresti and Coull: two more wins and losses keep short runs honest."""
        padding = Z95**2 / 2
        padded: dict[Ending, float] = {Ending(-1, None, payoff): padding for payoff in (1, -1)} | dict(
            self.counts
        )
        edge = rates_of(padded).dealer_edge
        margin = Z95 * math.sqrt(self.dependence * payoff_variance(padded) / (self.games + 2 * padding))
        return Interval(
            max(edge - margin, -max(1, self.payoffs.high)), min(edge + margin, max(1, -self.payoffs.low))
        )

    def row(self) -> Row:
        row = base_row(self.matchup, self.rates) | {"games": self.games}
        row |= dict(zip(["wins", "ties", "losses"], self.outcomes, strict=True)) | {"seed": self.seed}
        for name, interval in zip(
            ["win", "tie", "loss", "edge"], [*self.rate_intervals, self.edge_interval], strict=True
        ):
            row |= {f"{name}_low": interval.low, f"{name}_high": interval.high}
        exact_names = ["exact_win", "exact_tie", "exact_loss", "exact_edge"]
        row |= dict(zip(exact_names, self.exact.figures if self.exact else [None] * 4, strict=True))
        deviation = math.sqrt(payoff_variance(self.counts))
        return row | {"seconds": self.seconds, "partial": self.partial, "deviation": deviation}


@dataclass(frozen=True, kw_only=True)
class LiveRun(Run):
    """A run with a function that flips its own coins, and so may keep state from one game to the next."""

    batches: Sequence[Mapping[Ending, int]]  # of consecutive games

    @cached_property
    def dependence(self) -> float:
        """How much more the batches' edges vary than those of independent games would."""
        edge, variance = self.rates.dealer_edge, payoff_variance(self.counts)
        spread = sum(sum(each.values()) * (rates_of(each).dealer_edge - edge) ** 2 for each in self.batches)
        return max(1, spread / (len(self.batches) - 1) / variance) if variance and self.batches[1:] else 1


class Failure(NamedTuple):
    """An input that got no result while others did, such as one file in a folder, and why."""

    names: Row
    error: str

    def row(self) -> Row:
        return self.names | {"error": self.error}


class HasRow(Protocol):
    def row(self) -> Row: ...


def rows_of(results: Iterable[HasRow]) -> list[Row]:
    """Each result's row. If any has an `error` column, all are given the same columns."""
    rows = [result.row() for result in results]
    if not any("error" in row for row in rows):
        return rows
    columns = dict.fromkeys(column for row in sorted(rows, key=len, reverse=True) for column in row)
    return [columns | {"error": None} | row for row in rows]


def known_edge(result: Run | Solved) -> float:
    """The exact edge if there is one, and else the dealt one."""
    return (
        result.exact.dealer_edge if isinstance(result, Solved) else (result.exact or result.rates).dealer_edge
    )


def known_rates(result: Run | Solved) -> Rates | None:
    """The exact rates if there are any, and else any that were dealt."""
    return (result.exact.rates if result.exact else None) or (
        result.rates if isinstance(result, Run) else None
    )


def names_row(matchup: Matchup) -> Row:
    """The columns that say which game a row is about."""
    rules = matchup.rules
    overridden = {
        f"rule_{key}": spelled(value) if isinstance(value := getattr(rules, key), tuple) else value
        for key in rules.overridden
    }
    seats = {"strategy": matchup.player.name, "dealer": matchup.dealer.name}
    count = {"count": matchup.card_count.name} if matchup.card_count else {}
    error = {"error": None} if matchup.player.is_entry or matchup.dealer.is_entry else {}
    return {"rules": rules.name, **overridden, **shoe_row(rules), **seats, **count, **error}


def shoe_row(rules: Rules) -> Row:
    """The columns that say where in the shoe the game is dealt, unless that goes without saying."""
    if rules.cards_gone:
        return {"seen": rules.cards_gone_as_typed, "cards_left": rules.deck.size}
    return {"fresh_shoe": True} if rules.unused_penetration else {}


def base_row(matchup: Matchup, result: Rates | Exact) -> Row:
    """The columns that most rows start with: the game's names, the rates and the edge."""
    figures = result.figures if isinstance(result, Exact) else result
    return names_row(matchup) | dict(zip(Rates._fields, figures, strict=True))


def exact_from(odds: Odds) -> Exact:
    return Exact(rates_of(odds).dealer_edge, odds)


def rates_of(weights: Odds) -> Rates:
    win, tie, loss = _wins_ties_and_losses(weights)
    total = win + tie + loss
    lost = sum(-ending.payoff * weight for ending, weight in weights.items())
    return Rates(win / total, tie / total, loss / total, lost / total)


def payoff_variance(weights: Odds) -> float:
    mean = -rates_of(weights).dealer_edge
    return sum((ending.payoff - mean) ** 2 * weight for ending, weight in weights.items()) / sum(
        weights.values()
    )


def wilson_interval(count: float, games: float) -> Interval:
    middle = (count + Z95**2 / 2) / (games + Z95**2)
    margin = Z95 * math.sqrt(count * (games - count) / games + Z95**2 / 4) / (games + Z95**2)
    return Interval(middle - margin if count else 0.0, middle + margin if count < games else 1.0)


def grouped(items: Iterable[Item], key: Callable[[Item], Hashable]) -> list[list[Item]]:
    """The items that share a key, in order of first appearance."""
    groups: dict[Hashable, list[Item]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return list(groups.values())


def _wins_ties_and_losses(weights: Odds) -> tuple[float, float, float]:
    return (
        sum(weight for ending, weight in weights.items() if ending.payoff > 0),
        sum(weight for ending, weight in weights.items() if ending.payoff == 0),
        sum(weight for ending, weight in weights.items() if ending.payoff < 0),
    )
