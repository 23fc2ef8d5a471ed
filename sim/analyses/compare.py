"""Ranking dealers against each player, or a folder's entries against each opponent, by the dealer's edge."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass

from sim.analyses.odds import simulate
from sim.errors import UnplayableError
from sim.game.machine import Seat
from sim.game.rules import Rules
from sim.inputs.sampling import Sampling
from sim.model.tabulate import tabulate
from sim.policy.strategy import Matchup, Strategy, stand_at
from sim.stats.results import ROUNDING, Failure, Row, Run, grouped, known_edge


@dataclass(frozen=True)
class Placing:
    """A dealer's place among those that met one player. In a folder of players, it is a player's place."""

    run: Run
    rank: int | None  # one more than the number that are surely better. None for a built-in among entries
    too_close_to_call: bool

    @property
    def official(self) -> bool:
        return self.run.matchup.has_own_dealer

    def row(self) -> Row:
        return self.run.row() | {
            "rank": self.rank,
            "too_close_to_call": self.too_close_to_call,
            "sees_player": self.run.matchup.dealer.sees_player,
            "official": self.official,
        }


def compare(
    matchups: Sequence[Matchup],
    sampling: Sampling,
    entered: Seat | None = None,
    failures: list[Failure] | None = None,
) -> list[Placing]:
    """For each game and opponent in turn, from best to worst: the dealers, or the seat that has entries."""
    runs = simulate(matchups, sampling, failures)
    rankings = grouped(
        runs, lambda run: (run.matchup.rules.label, opponent(run.matchup, entered or "dealer"))
    )
    return [placing for ranking in rankings for placing in ranked(ranking, entered)]


def entered_seat(matchups: Iterable[Matchup]) -> Seat | None:
    """The seat that holds a folder's entries, if either does. If both do, the dealers are ranked."""
    seats = [(each.dealer.is_entry, each.player.is_entry) for each in matchups]
    return "dealer" if any(dealer for dealer, _ in seats) else "player" if any(map(any, seats)) else None


def opponent(matchup: Matchup, seat: Seat) -> str:
    """The name of the strategy that plays against `seat`."""
    return matchup.player_name if seat == "dealer" else matchup.dealer_name


def by_game(placings: Iterable[Placing]) -> list[list[Placing]]:
    return grouped(placings, lambda placing: placing.run.matchup.rules.label)


def by_opponent(placings: Iterable[Placing], seat: Seat = "dealer") -> list[list[Placing]]:
    """The strategies in `seat`, grouped by whom they met."""
    return grouped(placings, lambda placing: opponent(placing.run.matchup, seat))


def ranked(runs: Sequence[Run], entered: Seat | None = None) -> list[Placing]:
    """The runs against one opponent, best first. Among entries, a built-in gets no rank."""
    rivals = [run for run in runs if not (entered and getattr(run.matchup, entered).built_in)]
    beats = (lambda run, other: surely_higher(other, run)) if entered == "player" else surely_higher

    def placing(run: Run) -> Placing:
        if not any(run is each for each in rivals):
            return Placing(run, None, too_close_to_call=False)
        is_close = any(too_close(run, other) for other in rivals if other is not run)
        return Placing(run, 1 + sum(beats(other, run) for other in rivals), is_close)

    def place(run: Run) -> tuple[int, float]:
        """Those that are too close to call go by their edges. Equal ones keep their order."""
        edge = round(known_edge(run), 9)
        return sum(beats(other, run) for other in runs), edge if entered == "player" else -edge

    return [placing(run) for run in sorted(runs, key=place)]


def surely_higher(run: Run, other: Run) -> bool:
    """Whether the dealer's edge is the higher in `run`, by more than noise."""
    (low, _), (_, high) = _edge_range(run), _edge_range(other)
    return low > high + ROUNDING


def too_close(run: Run, other: Run) -> bool:
    return not ((run.exact and other.exact) or surely_higher(run, other) or surely_higher(other, run))


def _edge_range(run: Run) -> tuple[float, float]:
    return (run.exact.dealer_edge, run.exact.dealer_edge) if run.exact else run.edge_interval


def distinct_dealers(rules: Rules, dealers: Iterable[Strategy]) -> list[Strategy]:
    """The first of each set of dealers that play alike under these rules, against low and high hands."""
    players = stand_at(0), stand_at(max(0, rules.target - rules.cards[-1] // 2))

    def behaviour(dealer: Strategy) -> Hashable:
        try:
            tables = [tabulate(Matchup(rules, player, dealer)) for player in players]
        except UnplayableError:
            return dealer.name
        return tuple((tuple(table.labels), table.next.tobytes(), table.totals.tobytes()) for table in tables)

    return [alike[0] for alike in grouped(dealers, behaviour)]
