"""Players against dealers."""

from collections.abc import Iterator, Sequence
from itertools import compress

from sim.analyses.compare import Standing, by_game, by_player, surely_higher, too_close
from sim.prose import listed, set_off
from sim.reports.sentences import toughest_dealer
from sim.reports.sheet import Block, Sheet
from sim.reports.sheets.odds import decimals, edges, exact_heading, method

Field = Sequence[Standing]  # the dealers that met one player

PLAYERS_TO_A_SHEET = 2


def blocks(standings: Sequence[Standing]) -> Iterator[Block]:
    for game in by_game(standings):
        fields = by_player(game)
        for first in range(0, len(fields), PLAYERS_TO_A_SHEET):
            yield sheet(fields[first : first + PLAYERS_TO_A_SHEET])
        yield " ".join([toughest_dealer(fields[0]), *_own_dealers(fields[0]), *_best_player(game)])
    yield legend(standings)
    yield method([standing.run for standing in standings])


def sheet(fields: Sequence[Field]) -> Sheet:
    """Dealers down and players across."""
    digits = decimals([standing.run for field in fields for standing in field])
    columns = ["dealer"]
    rows = {dealer_label(standing): [dealer_label(standing)] for field in fields for standing in field}
    for field in fields:
        columns += ["#", f"v {field[0].run.matchup.player_name}", exact_heading([each.run for each in field])]
        cells = {
            dealer_label(each): [rank_label(each), *edges(each.run, digits, digits + 1)] for each in field
        }
        for dealer, row in rows.items():
            row += cells.get(dealer, ["", "", ""])
    return Sheet(
        f"{set_off(fields[0][0].run.matchup.rules.label)}: the dealer's edge", columns, list(rows.values())
    )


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
