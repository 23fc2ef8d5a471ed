"""What a game is worth after each card that could come, by backward induction through its table.

Worths need only be roughly right, since luck averages zero whatever they are. So they are solved as if cards
went back, once for each band of the count's levels, with the mix of cards that is typical there.
"""

from typing import NamedTuple

import numpy as np

from sim.dealing.drawing import aligned
from sim.dealing.ordering import DETAIL, NEXT, Array, StepTable
from sim.dealing.shoes.layout import ShoeLayout
from sim.dealing.vectors import ROW
from sim.jit import compiled

MOST_BANDS = 21
MOST_ROWS = 2**18  # a large table gets fewer bands
LARGEST = 2**14  # worths are whole numbers up to this


class Worths(NamedTuple):
    """A row holds a worth for each card value. With more than `ROW` values, it comes in several parts."""

    rows: Array  # [part, row, card value]
    band_rows: Array  # [place]: add the state to this, for the row of the game without the hands set aside
    aside_rows: Array  # [state]: add a class to this, for the row of one hand that is set aside
    coins: Array  # [coin]: how much more heads is worth than tails
    unit: float  # the worth of winning the opening bet


def worths_of(layout: ShoeLayout) -> Worths:
    """It keeps to arithmetic that every processor rounds alike, so that all find the same worths."""
    table, draws = layout.table, layout.steps[layout.table.first_draw :]  # which end with `idle`
    bands = max(1, min(MOST_BANDS, MOST_ROWS // len(draws), len(layout.levels)))
    band_at = layout.shoe.level_codes.astype(np.int32) * bands // layout.codes
    card_chances, readings = _typical_shoes(layout, band_at, bands)
    games, hands = _at_the_end(layout, bands)
    _solve(table, layout.backwards, card_chances, _chances_of_heads(table, readings), games, hands)

    unit = LARGEST / float(max(1, abs(games).max(), abs(hands).max()))
    games, hands = (np.rint(each * unit).astype(np.int16) for each in (games, hands))
    # A hand that is set aside depends only on the dealer's, so most states can share their rows.
    distinct_hands, hands_at = _distinct(hands)
    distinct_draws, draw_at = _distinct(hands_at[draws])
    of_hands = distinct_hands[distinct_draws].transpose(0, 2, 1)
    tails, heads = games[table.rows[table.first_coin : table.first_payment, NEXT : NEXT + 2].T, bands // 2]
    return Worths(
        in_parts(np.concatenate([*games.T[:, draws], *of_hands])),
        band_at * len(draws) - table.first_draw,
        np.pad(bands * len(draws) + draw_at * hands.shape[1], (table.first_draw, 0)).astype(np.uint32),
        heads.astype(np.int64) - tails,
        unit,
    )


def in_parts(rows: Array) -> Array:
    """From `[row, card value]` to `[part, row, card value]`, with `ROW` values to a part."""
    padded = np.pad(rows.astype(np.int16), [(0, 0), (0, -rows.shape[1] % ROW)])
    return aligned(padded.reshape(len(rows), -1, ROW).transpose(1, 0, 2))


def _typical_shoes(layout: ShoeLayout, band_at: Array, bands: int) -> tuple[Array, Array]:
    """Roughly, the chance of `[card value, band]` and of `[reading, band]`."""
    shoe = layout.shoe
    size, tags = int(shoe.cumulative_counts[-1]), shoe.card_places - shoe.span
    counts = np.diff(shoe.cumulative_counts, prepend=0)
    mean = counts @ tags / size
    variance = float(counts @ tags**2 / size - mean * mean) or 1.0

    # At a few depths, how likely each running count is, by a bell curve around that of an average shoe.
    seen = np.arange(0, shoe.cut_card, 1 + shoe.cut_card // 32)[:, None]
    places = (seen * shoe.span + np.arange(shoe.span)).ravel()
    excess = np.arange(shoe.span) - shoe.first_place - mean * seen
    spread = variance * (1 + seen * (size - seen) / size)
    bell = (1 / np.square(np.square(np.square(1 + excess * excess / spread / 16))) / np.sqrt(spread)).ravel()
    band = band_at[places]
    chances = bell / np.bincount(band, bell)[band]

    # The more points have gone, the scarcer the cards with high tags are.
    excess_per_card = np.bincount(band, chances * (excess / (size - seen)).ravel(), bands)
    cards = counts[:, None] * np.maximum(1 - np.outer(tags - mean, excess_per_card) / variance, 0.01)
    readings = np.zeros((int(shoe.readings.max()) + 1, bands))
    np.add.at(readings, (shoe.readings[places], band), chances)
    return cards / cards.cumsum(axis=0)[-1], readings


def _chances_of_heads(table: StepTable, readings: Array) -> Array:
    """`[pause, band]`. It is 0 where there is only one way on."""
    heads = np.zeros((table.first_draw, readings.shape[1]), np.float32)
    in_millionths = table.heads_at.reshape(-1, len(readings)) @ (readings * 1e6).astype(np.int32)
    heads[: table.first_aside] = in_millionths[table.rows[: table.first_aside, DETAIL] // len(readings)] / 1e6
    heads[table.first_coin : table.first_payment] = table.heads_below[:, None] / 2.0**64
    return heads


def _at_the_end(layout: ShoeLayout, bands: int) -> tuple[Array, Array]:
    """Room for the worths of `[state, band]` and of `[state, class set aside]`, with the last ones known."""
    table = layout.table
    payoffs = np.concatenate([np.zeros(table.idle + 1), layout.payoffs]).astype(np.float32)
    nettings = slice(table.first_netting, table.first_coin)
    payoffs[nettings] = payoffs[table.netted[:, 0]]
    with_one_hand = np.take_along_axis(table.netted, table.plus[0, table.shares], axis=1)
    hands = np.zeros((len(payoffs), table.shares.shape[1]), np.float32)
    hands[nettings] = payoffs[with_one_hand] - payoffs[nettings, None]
    return np.repeat(payoffs[:, None], bands, axis=1), hands


@compiled
def _solve(
    table: StepTable, backwards: Array, cards: Array, heads: Array, games: Array, hands: Array
) -> None:
    """A state is worth the mean of those that it leads to. Setting a hand aside adds that hand's worth."""
    bands = games.shape[1]
    for state in backwards:
        if table.first_netting <= state < table.first_coin:
            continue
        is_draw = state >= table.first_draw
        for column in range(len(cards) if is_draw else 2):
            after = table.rows[state, NEXT + column]
            for band in range(bands):
                chance = cards[column, band] if is_draw else abs(1 - column - heads[state, band])
                games[state, band] += chance * games[after, band]
                for hand in range(hands.shape[1] if band == bands // 2 else 0):
                    hands[state, hand] += chance * hands[after, hand]
        for band in range(bands if table.first_aside <= state < table.first_netting else 0):
            games[state, band] += hands[state, table.rows[state, DETAIL]]


def _distinct(rows: Array) -> tuple[Array, Array]:
    """As `np.unique` by rows, with the inverse, but many times faster."""
    _, firsts, inverse = np.unique(rows.view(f"V{rows[0].nbytes}").ravel(), True, True)
    return rows[firsts], inverse
