"""Each parser reads back what something else wrote, and gives any text a value or one refusal."""

import csv
import io
from fractions import Fraction
from pathlib import Path

import pytest
from conftest import write
from hypothesis import example, given, settings
from hypothesis import strategies as st

import sim
from sim.inputs.class_tables import read_class_rows
from sim.inputs.rule_files import preset
from sim.policy.ramps import read_ramp
from sim.strategies.charts.containers import lines_of_file
from sim.strategies.counts import fitted, load_count

CASINO = preset("casino")
HEADER, ROWS = "name,wins,ties,losses\n", "A,40354,9677,49969\nB,4,1,5\n"


def near_misses(*words):
    return st.lists(st.sampled_from(words) | st.text(max_size=2), max_size=10).map("".join)


def read_or_refused(read, *given, **named):
    """None if it is refused."""
    try:
        return read(*given, **named)
    except sim.InputError as refusal:
        assert "\n" not in str(refusal) and str(refusal).endswith((".", "?"))
        return None


def count_in(text):
    return fitted(load_count(write("mine.toml", text)), CASINO)


def submissions_in(text):
    return read_class_rows("class.csv", lines_of_file(Path(write("class.csv", text))))


CARDS = {1: "A", **{card: str(card) for card in range(2, 10)}, 10: "T"}
HANDS = {
    **{("hard", total): str(total) for total in range(5, 21)},
    **{("soft", 11 + card): f"A,{card}" for card in range(2, 10)},
    **{("pair", card): f"{name},{name}" for card, name in CARDS.items()},
}
TWENTIETHS = st.integers(-200, 200).map(lambda points: Fraction(points, 20))
LEVELS = st.integers(-30, 30)


@settings(max_examples=40)
@given(
    st.fixed_dictionaries(dict.fromkeys(CARDS, TWENTIETHS)),
    st.dictionaries(
        st.tuples(st.sampled_from(list(HANDS)), st.sampled_from(list(CARDS))),
        st.tuples(st.sampled_from(["hit", "stand", "double", "surrender"]), LEVELS, st.booleans()),
        max_size=5,
    ),
    LEVELS,
    TWENTIETHS,
)
def test_a_count_is_read_as_it_was_written(tags, plays, insure_from, start):
    lines = [f"insure_from = {insure_from}", f"start = {float(start)}", "[tags]"]
    lines += [*(f"{CARDS[card]} = {float(tag)}" for card, tag in tags.items()), "[plays]"]
    lines += [
        f'"{HANDS[hand]} v {CARDS[upcard]}" = "{move} {"below" if below else "from"} {level:+}"'
        for (hand, upcard), (move, level, below) in plays.items()
    ]
    count = count_in("\n".join(lines))
    assert (count.tags, count.insure_from, count.start) == (tags, insure_from, start)
    read = {}
    for (cell, *_), (index,) in count.plays.items():
        hand = ("pair", cell.pair) if cell.pair else ("soft" if cell.soft else "hard", cell.total)
        read[hand, cell.column.upcard] = str(index.move), index.level, index.below
    assert read == plays


@given(
    st.sampled_from(["", "tags", "start", "insure_from", "by", "plays", 'plays."16 v 10"', 'plays."A,A"']),
    st.sampled_from(["1", "-0.5", "nan", "9" * 30, "true", "[]", "{}", '"running"', '"split from 1"'])
    | near_misses('"', "stand from ", "hit below ", "-1", ", ", "{ A = ", " }", "\n"),
)
@example("insure_from", "9" * 30)
def test_any_value_in_a_count_is_read_or_refused(key, value):
    tags = "tags = { A = -1, 2-6 = 1, 7-9 = 0, 10 = -1 }\n" * (key != "tags")
    if count := read_or_refused(count_in, f"{tags}{key} = {value}"):
        assert all(abs(each) <= 1000 for each in (*count.tags.values(), count.start, count.insure_from or 0))


@given(st.dictionaries(LEVELS, st.integers(1, 10**9).map(lambda bet: bet / 10**6), min_size=1, max_size=6))
@example({0: 0.00001})
def test_a_ramp_is_the_same_typed_given_and_printed(bets):
    ramp = read_ramp(", ".join(f"{level:+}: {bet:f}" for level, bet in bets.items()))
    assert dict(ramp.steps) == bets
    assert read_ramp(bets) == read_ramp(str(ramp)) == ramp


@given(near_misses("0:1", "-2=.5", ",", "; ", ":", "0", "1", "-", ".", "e9", "nan", "9" * 30))
def test_any_text_is_a_ramp_or_refused(text):
    if ramp := read_or_refused(read_ramp, text):
        levels, bets = zip(*ramp.steps, strict=True)
        assert list(levels) == sorted(set(levels))
        assert min(bets) >= 0 and 0 < max(bets) <= 10**9


@settings(max_examples=50)
@given(st.integers(1, 1000), st.integers(1, 1000), st.sampled_from([":", "/", " to ", " : "]))
def test_odds_pay_their_fraction(won, staked, sign):
    assert sim.Rules(cards=[2, 3], win_pays=f"{won}{sign}{staked}").win_pays == float(Fraction(won, staked))


@settings(max_examples=50)
@given(st.integers(1, 900))
def test_a_share_is_the_same_however_it_is_written(thousandths):
    share = thousandths / 1000
    for text in f"{share:.1%}", f"{share * 100:.1f} %", f"{thousandths}/1000", str(share):
        rules = sim.Rules(cards=range(1, 11), copies=100, replace=False, penetration=text)
        assert rules.penetration == pytest.approx(share)


@given(near_misses("3", "75", "0", ".", ":", "/", " to ", "%", "-", "e9", "nan", "inf", "9" * 30))
@example("1:0")
@example("1:." + "0" * 320 + "1")
def test_any_text_is_a_payout_or_a_share_or_refused(text):
    deck = {"cards": range(1, 11), "copies": 100, "replace": False}
    if rules := read_or_refused(sim.Rules, **deck, win_pays=text):
        assert 0 < rules.win_pays <= 1000
    if rules := read_or_refused(sim.Rules, **deck, penetration=text):
        assert 0 <= rules.penetration <= 1


NAMES = st.text("Zoë李 ,\"'=<`#-", max_size=3).map(lambda name: " ".join(f"Z{name}".split()))


@settings(max_examples=50)
@given(
    st.lists(st.tuples(NAMES, *[st.integers(0, 10**9).map(str)] * 3), min_size=1, max_size=5),
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_a_class_is_read_as_a_spreadsheet_saved_it(rows, separator, quoting):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, quoting=quoting).writerows([HEADER.strip().split(","), *rows])
    assert [each[:4] for each in submissions_in(text.getvalue())] == rows


@given(
    st.sampled_from(["", HEADER]),
    near_misses("wins,losses", "name", "games", "total", ",", ";", "\n", '"', "1", ".000", "```", ROWS),
)
def test_any_text_is_a_class_or_refused(header, text):
    submissions = read_or_refused(submissions_in, header + text)
    assert submissions is None or (submissions and all(each.name for each in submissions))


@pytest.mark.parametrize(
    "text",
    [
        HEADER + ",-,-,-\n" + ROWS,
        HEADER + "(text),(games),[count],#\n" + ROWS,
        f"```csv\n{HEADER}{ROWS}```\n",
        "".join(f"| {line.replace(',', ' | ')} |\n" for line in f"{HEADER}---,--:,--:,:-:\n{ROWS}".split()),
    ],
)
def test_units_and_markdown_are_no_students(text):
    assert submissions_in(text) == submissions_in(HEADER + ROWS)


@pytest.mark.parametrize("row", ["Ann,-,-,-", "Ann,,,", "Ann,absent,,", "-,1,2,3"])
def test_a_student_is_not_taken_for_units(row):
    assert len(submissions_in(f"{HEADER}{row}\n{ROWS}")) == 3


def test_a_point_between_thousands_is_named_as_the_cause(cli):
    write("class.csv", HEADER + "A,139.602,0,160.398\nB,139.0,0,1.5k")
    grouped, whole = cli("check --rules exercise --counts class.csv --format json").rows
    assert "write 139602" in grouped["error"] and whole["games"] == 1639
    assert "write 139602" in cli("check --wins 139.602 --losses 3").refusal()


def test_too_large_a_class_is_refused_by_its_name():
    with pytest.raises(sim.InputError, match=r"class\.csv is past the limit of 10,000 rows"):
        submissions_in(HEADER + "A,1,2,3\n" * 10_001)


def test_a_count_may_be_pasted_with_its_code_fence():
    text = "tags = { A = -1, 2-6 = 1, 7-9 = 0, 10 = -1 }\ninsure_from = 3\n"
    clean = vars(load_count(write("count.toml", text)))
    assert vars(load_count(write("count.toml", f"```toml\n{text}```\n"))) == clean
