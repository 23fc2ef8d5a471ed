"""The tables and verdicts of `sim compare`: dealers ranked against each player."""

from collections.abc import Callable, Iterator, Sequence
from itertools import compress

from sim.analyses.compare import Placing, by_game, by_opponent, surely_higher, too_close
from sim.game.machine import Seat
from sim.prose import listed, set_off
from sim.reports.sentences import percent
from sim.reports.sheet import Block, Sheet
from sim.reports.sheets.odds import decimals, edges, exact_heading, method
from sim.stats.results import Run, known_edge

Ranking = Sequence[Placing]  # the dealers that met one player

PLAYERS_TO_A_SHEET = 2


def blocks(placings: Sequence[Placing]) -> Iterator[Block]:
    for game in by_game(placings):
        rankings = by_opponent(game)
        for first in range(0, len(rankings), PLAYERS_TO_A_SHEET):
            yield sheet(rankings[first : first + PLAYERS_TO_A_SHEET])
        yield " ".join([toughest_dealer(rankings[0]), *_own_dealers(rankings[0]), *_best_player(game)])
    yield legend(placings)
    yield method([placing.run for placing in placings])


def sheet(rankings: Sequence[Ranking]) -> Sheet:
    """Dealers down and players across."""
    runs = [placing.run for ranking in rankings for placing in ranking]
    digits, columns = decimals(runs), ["dealer"]
    for ranking in rankings:
        columns += [
            "#",
            f"v {ranking[0].run.matchup.player_name}",
            exact_heading([each.run for each in ranking]),
        ]
    rows = side_by_side(rankings, "dealer", lambda run: edges(run, digits, digits + 1))
    return Sheet(
        f"{set_off(runs[0].matchup.rules.label)}: each dealer's edge versus (v) each player",
        columns,
        rows,
    )


def side_by_side(
    rankings: Sequence[Ranking], seat: Seat, figures: Callable[[Run], list[str]]
) -> list[list[str]]:
    """A row for each strategy in `seat`: its name, and then its rank and figures against each opponent."""
    rows = {name_of(each, seat): [name_of(each, seat)] for ranking in rankings for each in ranking}
    for ranking in rankings:
        cells = {name_of(each, seat): [rank_label(each), *figures(each.run)] for each in ranking}
        blank = [""] * len(cells[name_of(ranking[0], seat)])
        for name, row in rows.items():
            row += cells.get(name, blank)
    return list(rows.values())


def dealer_label(placing: Placing) -> str:
    matchup = placing.run.matchup
    marks = compress("*^", (placing.official, matchup.dealer.sees_player))
    return f"{matchup.dealer_name} {''.join(marks)}".strip()


def legend(placings: Sequence[Placing]) -> str:
    marks = "The rank is under #. A * marks the official dealer, and a ^ one who looks at the player's cards."
    return (
        f"{marks} A ? marks a rank that is too close to call."
        if any(each.too_close_to_call for each in placings)
        else marks
    )


def rank_label(placing: Placing) -> str:
    return f"{placing.rank or ''}{'?' if placing.too_close_to_call else ''}"


def _own_dealers(ranking: Ranking) -> Iterator[str]:
    for placing in ranking:
        if not (matchup := placing.run.matchup).dealer.built_in:
            yield f"The dealer {matchup.dealer_name} ranks {rank_label(placing)} of {len(ranking)}."


def _best_player(game: Sequence[Placing]) -> Iterator[str]:
    dealer = next((placing for placing in game if placing.official), game[0]).run.matchup.dealer
    runs = [placing.run for placing in game if placing.run.matchup.dealer == dealer]
    best = [run for run in runs if not any(surely_higher(run, other) for other in runs)]
    players = listed(run.matchup.player_name for run in best)
    if any(too_close(best[0], other) for other in best[1:]):
        yield f"Against the dealer {dealer.name}, the best player is too close to call between {players}."
    elif len(best) > 1:
        yield f"Against the dealer {dealer.name}, the best players are {players}."
    elif len(runs) > 1:
        yield f"Against the dealer {dealer.name}, the best player is {players}."


def toughest_dealer(ranking: Ranking) -> str:
    """A sentence that names the best of the dealers that met one player."""
    first = [placing for placing in ranking if placing.rank == 1]
    names = listed(set_off(placing.run.matchup.dealer_name) for placing in first)
    player = set_off(first[0].run.matchup.player_name)
    if len(first) > 1 and any(placing.too_close_to_call for placing in first):
        return f"Against the player {player}, the toughest dealer is too close to call between {names}."
    subject = f"dealer is {names}" if len(first) == 1 else f"dealers are {names}"
    edge = percent(known_edge(first[0].run))
    return f"Against the player {player}, the toughest {subject}, with an edge of {edge}."


def name_of(placing: Placing, seat: Seat) -> str:
    return dealer_label(placing) if seat == "dealer" else placing.run.matchup.player_name
