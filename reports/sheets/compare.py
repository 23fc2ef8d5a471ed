"""Players against dealers."""

from collections.abc import Callable, Iterator, Sequence
from itertools import compress

from sim.analyses.compare import Standing, by_game, by_opponent, surely_higher, too_close
from sim.game.machine import Seat
from sim.prose import listed, set_off
from sim.reports.sentences import percent
from sim.reports.sheet import Block, Sheet
from sim.reports.sheets.odds import decimals, edges, exact_heading, method
from sim.stats.results import Run, known_edge

Field = Sequence[Standing]  # the dealers that met one player

PLAYERS_TO_A_SHEET = 2


def blocks(standings: Sequence[Standing]) -> Iterator[Block]:
    for game in by_game(standings):
        fields = by_opponent(game)
        for first in range(0, len(fields), PLAYERS_TO_A_SHEET):
            yield sheet(fields[first : first + PLAYERS_TO_A_SHEET])
        yield " ".join([toughest_dealer(fields[0]), *_own_dealers(fields[0]), *_best_player(game)])
    yield legend(standings)
    yield method([standing.run for standing in standings])


def sheet(fields: Sequence[Field]) -> Sheet:
    """Dealers down and players across."""
    runs = [standing.run for field in fields for standing in field]
    digits, columns = decimals(runs), ["dealer"]
    for field in fields:
        columns += ["#", f"v {field[0].run.matchup.player_name}", exact_heading([each.run for each in field])]
    rows = side_by_side(fields, "dealer", lambda run: edges(run, digits, digits + 1))
    return Sheet(f"{set_off(runs[0].matchup.rules.label)}: the dealer's edge", columns, rows)


def side_by_side(fields: Sequence[Field], seat: Seat, figures: Callable[[Run], list[str]]) -> list[list[str]]:
    """A row for each strategy in `seat`: its name, and then its rank and figures against each opponent."""
    rows = {name_of(each, seat): [name_of(each, seat)] for field in fields for each in field}
    for field in fields:
        cells = {name_of(each, seat): [rank_label(each), *figures(each.run)] for each in field}
        blank = [""] * len(cells[name_of(field[0], seat)])
        for name, row in rows.items():
            row += cells.get(name, blank)
    return list(rows.values())


def dealer_label(standing: Standing) -> str:
    matchup = standing.run.matchup
    marks = compress("*^", (standing.official, matchup.dealer.sees_player))
    return f"{matchup.dealer_name} {''.join(marks)}".strip()


def legend(standings: Sequence[Standing]) -> str:
    marks = "* the official dealer of these rules.  ^ looks at the player's cards.  # rank."
    return f"{marks}  ? too close to call." if any(each.too_close_to_call for each in standings) else marks


def rank_label(standing: Standing) -> str:
    return f"{standing.rank or ''}{'?' if standing.too_close_to_call else ''}"


def _own_dealers(field: Field) -> Iterator[str]:
    for standing in field:
        if not (matchup := standing.run.matchup).dealer.built_in:
            yield f"{matchup.dealer_name} ranks {rank_label(standing)} of {len(field)}."


def _best_player(game: Sequence[Standing]) -> Iterator[str]:
    dealer = next((standing for standing in game if standing.official), game[0]).run.matchup.dealer
    runs = [standing.run for standing in game if standing.run.matchup.dealer == dealer]
    best = [run for run in runs if not any(surely_higher(run, other) for other in runs)]
    players = listed(run.matchup.player_name for run in best)
    if any(too_close(best[0], other) for other in best[1:]):
        yield f"The best player against {dealer.name} is too close to call between {players}."
    elif len(best) > 1:
        yield f"The best players against {dealer.name} are {players}."
    elif len(runs) > 1:
        yield f"The best player against {dealer.name} is {players}."


def toughest_dealer(field: Field) -> str:
    """About dealers that met one player."""
    first = [standing for standing in field if standing.rank == 1]
    names = listed(set_off(standing.run.matchup.dealer_name) for standing in first)
    player = set_off(first[0].run.matchup.player_name)
    if len(first) > 1 and any(standing.too_close_to_call for standing in first):
        return f"Against {player}, the toughest dealer is too close to call between {names}."
    subject = f"dealer is {names}" if len(first) == 1 else f"dealers are {names}"
    edge = percent(known_edge(first[0].run))
    return f"Against {player}, the toughest {subject}, with an edge of {edge}."


def name_of(standing: Standing, seat: Seat) -> str:
    return dealer_label(standing) if seat == "dealer" else standing.run.matchup.player_name
