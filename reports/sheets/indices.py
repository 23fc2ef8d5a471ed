"""The table and sentences of `sim indices`."""

from collections.abc import Iterator, Sequence

from sim.analyses.indices.choosing import IndexPlay, IndexPlays
from sim.prose import counted, set_off
from sim.reports.labels import shared_title
from sim.reports.money import money, ramp_in_words
from sim.reports.sheet import Block, Sheet

METHOD = (
    "Indices and gains are estimates, from solving the fresh shoe and the typical mix of cards at a range of "
    "counts. To check them by dealing, save them with --out mine.toml and run sim count --count mine.toml."
)


def blocks(found: IndexPlays) -> Iterator[Block]:
    if found.plays:
        yield from (_sheet(found), _key(found))
    more = _gain(found, found.left_out)
    others = f" Keeping the {counted(len(found.left_out), 'other')} too would add {more} more."
    yield from (METHOD, verdict(found) + others * bool(found.left_out))


def verdict(found: IndexPlays) -> str:
    game, strategy = set_off(found.matchup.game), set_off(found.matchup.player.name)
    if not found.plays:
        return f"In {game}, no index play adds anything worth having to {strategy}."
    plays = f"these {len(found.plays):,} plays add" if found.plays[1:] else "this play adds"
    units = " units" if _is_in_units(found) else ""
    return f"In {game}, {plays} about {_gain(found, found.plays)}{units} in 100 games to {strategy}."


def bets_in_words(found: IndexPlays) -> str:
    return f"bets of {ramp_in_words(found.ramp, found.currency, f'{found.count.by} count')}"


def file_comments(found: IndexPlays) -> list[str]:
    return [
        f"Index plays from sim indices, for {found.matchup.label}.",
        f"Those that earn most come first, with {bets_in_words(found)}.",
    ]


def _sheet(found: IndexPlays) -> Sheet:
    columns, rows, so_far = ["hand", "upcard", "play", "gain per 100", "so far"], [], 0.0
    for play in found.plays:
        so_far += play.gain
        rows.append(
            [*found.hand_and_upcard(play), play.play, f"{100 * play.gain:.4f}", f"{100 * so_far:.4f}"]
        )
    if found.matchup.rules.cards_shown == 2:
        columns[1] = "dealer"
    elif not found.matchup.rules.cards_shown:
        for row in columns, *rows:
            del row[1]
    return Sheet(f"Index plays: {shared_title([found], [])}", columns, rows, text_columns=len(columns) - 2)


def _key(found: IndexPlays) -> str:
    first, count = found.plays[0], found.count
    move = first.play.split()[0]
    measure = "units" if _is_in_units(found) else "money"
    when = f"below {first.level}" if first.below else f"of {first.level} or more"
    return (
        f'"{first.play}" means to {move} only at a {count.by} count {when}. '
        f"A gain is what that one play adds to {set_off(found.matchup.player.name)}, in {measure} won in "
        f"100 games, with {bets_in_words(found)}."
    )


def _is_in_units(found: IndexPlays) -> bool:
    return not found.currency and found.ramp.smallest_placed <= 1


def _gain(found: IndexPlays, plays: Sequence[IndexPlay]) -> str:
    gain = 100 * sum(each.gain for each in plays)
    return money(gain, found.currency, 2 if gain >= 0.01 else 4)
