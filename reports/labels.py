"""Naming results in tables and plots: what they share goes in the title, and what differs in each label."""

from collections.abc import Sequence
from typing import Protocol

from sim.game.keys import spelled
from sim.policy.strategy import Matchup
from sim.prose import set_off
from sim.stats.results import Run, Solved

Results = Sequence[Run | Solved]


class HasMatchup(Protocol):
    @property
    def matchup(self) -> Matchup: ...


def names(matchup: Matchup) -> dict[str, str]:
    """A matchup's rules, overridden keys, strategies and count, by column heading."""
    rules = matchup.rules
    settings = {key: spelled(getattr(rules, key)) for key in rules.overridden if key != "dealer"}
    seats = {"strategy": matchup.player.name, "dealer": matchup.dealer_name}
    count = {"count": matchup.card_count.name} if matchup.card_count else {}
    shoe = {"shoe": rules.shoe_label} if rules.shoe_label else {}
    return {"rules": rules.name, **settings, **shoe, **seats, **count}


def matchup_title(matchup: Matchup) -> str:
    """As in `lab, player stand-at-17, dealer chase`, with its names marked."""
    rules, player, dealer = map(set_off, (matchup.rules.label, matchup.player.name, matchup.dealer.name))
    return f"{rules}, player {player}, dealer {dealer}"


def varying(results: Sequence[HasMatchup]) -> list[str]:
    """The headings under which the results differ."""
    rows = [names(result.matchup) for result in results]
    columns = dict.fromkeys(column for row in rows for column in row)
    return [column for column in columns if len({row.get(column) for row in rows}) > 1]


def naming_columns(results: Sequence[HasMatchup]) -> list[str]:
    """The varying headings, or just the rules and the count where those tell all the results apart."""
    columns = varying(results)
    brief = [column for column in columns if column in ("rules", "count")]
    rows = [{label(result.matchup, shown) for result in results} for shown in (brief, columns)]
    return brief if "rules" in brief and len(rows[0]) == len(rows[1]) else columns


def label(matchup: Matchup, columns: Sequence[str], player_prefix: str = "") -> str:
    """The matchup's names under these headings, as in `lab, target=25, dealer match`."""
    prefixes = {"rules": "", "strategy": player_prefix, "dealer": "dealer ", "count": "count "}
    return ", ".join(
        prefixes[key] + set_off(name) if key in prefixes else name if key == "shoe" else f"{key}={name}"
        for key, name in names(matchup).items()
        if key in columns
    )


def shared_title(results: Sequence[HasMatchup], shown: Sequence[str]) -> str:
    """What the results have in common, apart from the columns that are shown."""
    matchup = results[0].matchup
    shared = [column for column in names(matchup) if column not in shown]
    return label(matchup, shared, player_prefix="player ")
