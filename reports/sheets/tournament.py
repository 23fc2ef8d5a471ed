"""The tables of `sim compare` for a folder: its entries ranked, with the built-ins beside them."""

from collections.abc import Iterator, Sequence

from sim.analyses.compare import Placing, by_game, by_opponent, opponent, surely_higher
from sim.game.machine import Seat
from sim.prose import listed
from sim.reports.sentences import percent
from sim.reports.sheet import Block, Sheet
from sim.reports.sheets.compare import PLAYERS_TO_A_SHEET, Ranking, side_by_side
from sim.reports.sheets.odds import decimals, edges, games_dealt, method
from sim.stats.results import Run, known_edge

MOST_NAMED = 3


def blocks(placings: Sequence[Placing], seat: Seat) -> Iterator[Block]:
    for game in by_game(placings):
        rankings = by_opponent(game, seat)
        for first in range(0, len(rankings), PLAYERS_TO_A_SHEET):
            yield _sheet(rankings[first : first + PLAYERS_TO_A_SHEET], seat)
        yield summary(rankings[0], seat)
    marks = "  * the official dealer.  ^ looks at the player's cards." if seat == "dealer" else ""
    marks += "  ? too close to call." if any(each.too_close_to_call for each in placings) else ""
    yield f"# rank among the entries; built-ins have none.{marks}"
    runs = [placing.run for placing in placings]
    yield (
        f"JSON and CSV add dealt figures: {games_dealt(runs)}"
        if all(run.exact for run in runs)
        else method(runs)
    )


def summary(ranking: Ranking, seat: Seat) -> str:
    entries = [each for each in ranking if each.rank]
    first = [getattr(each.run.matchup, seat).name for each in entries if each.rank == 1]
    names = listed(first) if len(first) <= MOST_NAMED else f"{first[0]} and {len(first) - 1} others"
    edges = [known_edge(each.run) for each in entries]
    verb = (
        "comes" if not first[1:] else "are too close to call for" if entries[0].too_close_to_call else "come"
    )
    about = "" if entries[0].run.exact else "about "
    said = (
        f"Of {len(entries):,} ranked against {opponent(ranking[0].run.matchup, seat)}, {names} "
        f"{verb} first, with a dealer's edge of {about}{percent(edges[0])}."
    )
    if len(edges) > 2:
        said += f" The middle one has {percent(edges[len(edges) // 2])}, and the last {percent(edges[-1])}."
    built_ins = [each for each in ranking if not each.rank]
    if not built_ins:
        return said
    reference = next((each for each in built_ins if each.official and seat == "dealer"), built_ins[-1])
    better = sum(
        surely_higher(each.run, reference.run) if seat == "dealer" else surely_higher(reference.run, each.run)
        for each in entries
    )
    beat = "beats" if better == 1 else "beat"
    return f"{said} {better:,} of them {beat} {getattr(reference.run.matchup, seat).name}."


def _sheet(rankings: Sequence[Ranking], seat: Seat) -> Sheet:
    runs = [placing.run for ranking in rankings for placing in ranking]
    digits, columns = decimals(runs), [str(seat)]
    for ranking in rankings:
        columns += ["#", f"v {opponent(ranking[0].run.matchup, seat)}"]

    def edge(run: Run) -> list[str]:
        dealt, exact = edges(run, digits, digits + 2)
        return [exact if run.exact else dealt]

    how = "exactly" if all(run.exact for run in runs) else "exact, or else dealt with its margin"
    title = f"{runs[0].matchup.rules.label}: the dealer's edge, {how}"
    return Sheet(title, columns, side_by_side(rankings, seat, edge))
