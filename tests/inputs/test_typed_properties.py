"""What is typed about shoes and money reads back as it was meant, and any other text is read or refused."""

from collections import Counter
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

import pytest
from conftest import write
from hypothesis import given, settings
from hypothesis import strategies as st

from sim.errors import InputError
from sim.game.rules import KEY_FOR_TERM
from sim.inputs.money import currency_of, read_money, read_risk, read_spread
from sim.inputs.rule_files import preset
from sim.inputs.seen import read_seen, without_seen
from sim.inputs.stakes import read_evening, read_staking
from sim.inputs.sweeps import read_sweep
from sim.strategies.counts import fitted, load_count
from sim.strategies.counts.writing import count_file

CASINO = preset("casino")
AMOUNTS = st.integers(1, 10**9)
PIECES = [
    *"0123456789 ,.-:=%$€'xk*/eA\n\0²٣",
    *("..", "to", "000", "nan", "inf", "1e999", "9" * 5000, "usd", "true", "10"),
]
NONSENSE = st.lists(st.sampled_from(PIECES), max_size=7).map("".join)


@st.composite
def typed_amounts(draw, amount):
    return draw(st.sampled_from(["{}", "{:,}", "${:,}", "$ {:,}.00", "{:,} usd"])).format(amount)


@given(
    AMOUNTS,
    st.sampled_from([("$", ","), ("£", ""), ("€", "."), ("€", "\u00a0"), ("CHF", "'")]),
    st.booleans(),
)
def test_an_amount_in_any_countrys_style(amount, style, currency_is_first):
    currency, between_thousands = style
    digits = f"{amount:,}".replace(",", between_thousands)
    typed = f"{currency}{digits}" if currency_is_first else f"{digits} {currency}"
    assert (read_money(typed, "bankroll"), currency_of([typed])) == (amount, currency)


@given(AMOUNTS, AMOUNTS, st.sampled_from(["-", " - ", " to ", ":", "\u2013"]), st.data())
def test_a_spread_is_its_two_ends_unless_it_runs_backwards(first, second, between, data):
    typed = between.join(data.draw(typed_amounts(end)) for end in (first, second))
    if first <= second:
        assert read_spread(typed) == (first, second)
    else:
        with pytest.raises(InputError, match="backwards"):
            read_spread(typed)


@given(st.integers(1, 9999), st.sampled_from(".,"))
def test_a_risk_as_a_share_or_a_percentage(in_10000, point):
    for typed in f"{in_10000 / 10000:.4f}", f"{in_10000 / 100:.2f}%":
        assert read_risk(typed.replace(".", point)) == pytest.approx(in_10000 / 10000)


@given(st.integers(0, 99), st.integers(0, 99), st.sampled_from(["{}%", "0.{:02}"]))
def test_a_range_of_penetrations_goes_from_end_to_end_in_equal_steps(one, other, form):
    low, high = sorted([one, other])
    shares = read_sweep(f"penetration={form.format(low)}..{form.format(high)}")["penetration"]
    assert [round(100 * share) for share in shares] in [
        [*range(low, high, step), high] for step in (1, 5, 10) if (high - low) % step == 0
    ]


@given(st.lists(st.tuples(st.integers(1, 10), st.integers(1, 30))), st.randoms(use_true_random=False))
def test_seen_cards_however_they_are_listed(runs, chooser):
    names = {1: ["A", "a", "1"], 10: ["10", "T", "J", "q", "K"]}
    items, expected = [], Counter()
    for card, times in runs:
        name = chooser.choice(names.get(card, [str(card)]))
        items += chooser.choice([[name] * times, [f"{name}x{times}"], [f"{name} * {times}"]])
        expected[card] += times
    assert read_seen(chooser.choice([",", " ", "; "]).join(items)) == expected


@settings(max_examples=300)
@given(NONSENSE)
def test_any_other_text_is_read_or_refused(text):
    for read in (
        lambda: without_seen(CASINO, read_seen(text)),
        lambda: read_staking(bet=text),
        lambda: read_staking(spread=text),
        lambda: read_staking(per_hour=text),
        lambda: read_evening(bankroll=text),
        lambda: read_sweep(f"penetration={text}"),
    ):
        with suppress(InputError):
            read()
    with suppress(InputError):
        assert 0 < read_risk(text) < 1


@settings(max_examples=300)
@given(st.sampled_from(sorted(KEY_FOR_TERM)), NONSENSE | st.sampled_from(["", "yes", "no", "2", "6", "75"]))
def test_a_casinos_term_is_always_refused_with_its_key(term, value):
    with pytest.raises(InputError, match=KEY_FOR_TERM[term]):
        read_sweep(f"{term}={value}", CASINO)


POINTS = st.integers(-2, 2).map(Fraction) | st.integers(-20000, 20000).map(lambda each: Fraction(each, 20))
PLAYS = st.dictionaries(
    st.tuples(
        st.sampled_from(["9", "12", "16", "A,7", "8,8", "10,10"]), st.sampled_from(["2", "6", "10", "A"])
    ),
    st.tuples(st.sampled_from(["stand", "double"]), st.sampled_from(["from", "below"]), st.integers(-99, 99)),
    max_size=4,
)


@settings(max_examples=25)
@given(st.lists(POINTS, min_size=10, max_size=10), POINTS, st.none() | st.integers(-99, 99), PLAYS, st.text())
def test_a_count_file_loads_as_the_count_that_was_written(tags, start, insure_from, plays, comment):
    lines = ['"{} v {}" = "{} {} {}"'.format(*cell, *index) for cell, index in plays.items()]
    plain = load_count(write("plays.toml", "\n".join(["tags = { 1-10 = 0 }", "[plays]", *lines])))
    count = replace(plain, tags=dict(enumerate(tags, 1)), start=start, insure_from=insure_from)
    count = fitted(count, CASINO)
    text = count_file(count, CASINO, [f"{comment}\nstart = 7"])
    loaded = fitted(load_count(write("written.toml", text)), CASINO)
    for key in "tags", "plays", "insure_from", "start":
        assert getattr(loaded, key) == getattr(count, key)
