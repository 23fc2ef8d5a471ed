"""Who plays whom in each game: those who were named, and the built-in ones who join them by default."""

from collections.abc import Sequence
from itertools import chain, product

from sim import strategies
from sim.errors import UnplayableError
from sim.game.rules import Rules
from sim.inputs.rule_files import preset
from sim.inputs.sweeps import check_rows
from sim.planning.loading import DEFAULT_PLAYER, Lineup, with_unique_names
from sim.planning.remarks import remarks_on, skipped, warn
from sim.planning.rivals import own_dealer, rival_dealers
from sim.policy.strategy import Matchup, Strategy, why_unplayable

DEFAULT_PLAYERS = (DEFAULT_PLAYER.name,)
COMPARED_PLAYERS = (*DEFAULT_PLAYERS, "optimal")


def matchups(lineup: Lineup) -> list[Matchup]:
    seated = _players_by_game(lineup, () if lineup.players else DEFAULT_PLAYERS, len(lineup.dealers) or 1)
    return [
        Matchup(rules, player, dealer)
        for rules, players in seated
        for player, dealer in product(players, _dealers_of(lineup, rules))
    ]


def contest(lineup: Lineup) -> list[Matchup]:
    """Players against dealers. A seat with no built-in named keeps its defaults, to compare with."""
    built_ins = () if any(player.built_in for player in lineup.players) else COMPARED_PLAYERS
    # Players who are entries meet only the dealers who are named, or else the rules' own.
    has_entries = any(player.is_entry for player in lineup.players)
    with_rivals = not (has_entries or any(dealer.built_in for dealer in lineup.dealers))
    return list(chain(*all_pairings(lineup, built_ins, with_rivals=with_rivals)))


def all_pairings(lineup: Lineup, built_ins: Sequence[str], *, with_rivals: bool) -> list[list[Matchup]]:
    """For each game, every player against every dealer. `built_ins` names more players."""
    rivals = len(strategies.dealer_policies(preset("lab"))) if with_rivals else 0
    by_game = []
    for rules, players in _players_by_game(lineup, built_ins, dealers=len(lineup.dealers) + rivals or 1):
        dealers = (
            with_unique_names(lineup.dealers + rival_dealers(rules))
            if with_rivals
            else _dealers_of(lineup, rules)
        )
        wanted = list(product(lineup.players or players[:1], lineup.dealers or dealers[:1]))
        by_game.append(
            [Matchup(rules, *seats, optional=seats not in wanted) for seats in product(players, dealers)]
        )
    return by_game


def unplayable(lineup: Lineup) -> list[tuple[Rules, Strategy]]:
    """Each game and named player such that the player looks at cards which the game hides."""
    return [pair for pair in product(lineup.games, lineup.players) if why_unplayable(*pair)]


def _players_by_game(
    lineup: Lineup, built_ins: Sequence[str], dealers: int
) -> list[tuple[Rules, list[Strategy]]]:
    """Each game, with those of the players and of these built-in ones that can play it."""
    check_rows(len(lineup.games) * (len(lineup.players) + len(built_ins)) * dealers * (lineup.counts or 1))
    # Where there is more to do than hit and stand, `basic` comes first. A sweep's rows share their player.
    with_options = {rules.name for rules in lineup.games if rules.options}
    seated = []
    for rules in lineup.games:
        names = _with_basic_first(built_ins) if rules.name in with_options else built_ins
        players = with_unique_names(lineup.players + [strategies.named(name, "player") for name in names])
        if able := [player for player in players if not why_unplayable(rules, player)]:
            seated.append((rules, able))
    barred = unplayable(lineup)
    if barred and (lineup.rules_were_named or not seated):
        raise UnplayableError(why_unplayable(*barred[0]))
    remarks = (
        remarks_on(rules, able, _dealers_of(lineup, rules), lineup.rules_were_named) for rules, able in seated
    )
    warn(chain(skipped(barred), *remarks))
    return seated


def _dealers_of(lineup: Lineup, rules: Rules) -> list[Strategy]:
    return lineup.dealers or [own_dealer(rules)]


def _with_basic_first(built_ins: Sequence[str]) -> Sequence[str]:
    if built_ins == DEFAULT_PLAYERS:
        return ["basic"]
    return ["basic", *built_ins] if built_ins else []
