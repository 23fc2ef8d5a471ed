"""A count's card. A player who knows only the card must play just the games that the count does."""

import csv
import io
import re
from functools import cache

import pytest
from conftest import write

import sim

MOVES = {"H": "hit", "S": "stand", "D": "double", "P": "split", "R": "surrender"}
HI_LO = "tags = { A = -1, 2-6 = 1, 7-9 = 0, 10 = -1 }\n"
SMALL = sim.Rules(
    cards=range(1, 6),
    copies=10,
    replace=False,
    target=10,
    ace_bonus=3,
    dealer="stand-at-8",
    dealer_shows_card=True,
    double="any",
    split_hands=3,
    surrender="late",
)
SMALL_TAGS = "tags = { 1 = -1, 2 = 1, 3 = 1, 4 = 0, 5 = -1 }\n"
SMALL_PLAYS = """[plays]
"8 v 5" = "surrender from 1, stand from -1"
"5,3 v 4" = "hit below 1"
"9 with 3+ cards v 3" = "stand from 0"
"9 with 4 cards v 3" = "stand from 2"
"5-6 v 2" = "double from 0"
"soft 7 v 4" = "double below 0, stand from 1"
"4,4 v 2-5" = "split from 1"
"2,2" = "split below -1"
"9 v A" = "surrender from 1"
"""


def reader_of(card):
    """Follows the card's legend, from the text of its cells and of its rows' names."""
    rows = card.to_dict("index")

    @cache
    def cell_for(total, soft, pair, size, cards, doubled, upcard):
        hand = f"pair {'A' if pair == 1 else pair}" if pair else f"{'soft' if soft else 'hard'} {total}"
        names = [hand, *(f"{hand} with {least}+ cards" for least in range(size + 1))]
        names += [",".join(map(str, cards[::-1]))] * (not pair)
        fitting = {name + " after doubling" * doubled for name in names}
        column = "move" if upcard is None else "A" if upcard == 1 and "A" in card else str(upcard)
        return [row[column] for name, row in rows.items() if name in fitting and row[column]][-1]

    @cache
    def steps_in(cell):
        return re.findall(r"([HSDPR])(?:(-?\d+)\+|<(-?\d+))?", cell.upper())

    def move(count, moves, total, soft, pair, upcard, size=2, cards=(), doubled=False):
        cell = cell_for(total, soft, pair * ("split" in moves), size, cards, doubled, upcard)
        for letter, least, below in steps_in(cell):
            if MOVES[letter] in moves and int(least or count) <= count < int(below or count + 1):
                return MOVES[letter]
        raise AssertionError(cell)

    return move


def same_games(rules, count, reader, tags):
    """With one seed, the two get the same cards for as long as they make the same moves."""

    def games(strategy, count):
        row = sim.simulate(strategy, rules, count=count, games="300k", seed=1, threads=1).iloc[0]
        return row.wins, row.ties, row.losses, row.raw_edge

    assert games(reader, write("tags.toml", tags)) == games(None, count) != games(None, "tags.toml")


def test_a_reader_of_the_casinos_card_plays_as_the_count_does():
    rules = write("table.toml", 'base = "casino"\ncopies = 2\nsurrender = "late"\nsplit_hands = 2')
    card = sim.chart(rules=rules, count="hi-lo-18")
    move = reader_of(card)

    def reader(true_count, moves, total, soft, pair, upcard):
        return move(true_count, moves, total, soft, pair, upcard)

    same_games(rules, "hi-lo-18", reader, f"{HI_LO}insure_from = {card.attrs['insure_from']}")


def test_plays_for_some_cards_or_sizes_get_rows_of_their_own():
    card = sim.chart(rules=SMALL, count=write("mine.toml", SMALL_TAGS + SMALL_PLAYS))
    move = reader_of(card)

    def reader(true_count, moves, total, soft, pair, upcard, cards):
        return move(true_count, moves, total, soft, pair, upcard, len(cards), cards)

    assert {"5,3", "hard 9 with 3+ cards", "hard 9 with 4+ cards"} <= {*card.index}
    same_games(SMALL, "mine.toml", reader, SMALL_TAGS)


def test_pontoon_by_an_unbalanced_count():
    tags = "tags = { A = -1, 2-6 = 1, 7-8 = 0, 9 = 1, 10 = -1 }\nby = 'running'\nstart_per_deck = -4\n"
    plays = '[plays]\n"15" = "stand from -2"\n"16 with 4 cards" = "double below 0"\n"9" = "double from 1"\n'
    plays += '"16 after doubling" = "stand from -3"\n"9,9" = "split from 0"'
    rules = write("table.toml", 'base = "pontoon"\ncopies = 1\nsplit_hands = 2')
    card = sim.chart(rules=rules, count=write("mine.toml", tags + plays))
    move = reader_of(card)

    def reader(running_count, moves, total, soft, pair, hits, observation):
        return move(running_count, moves, total, soft, pair, None, hits + 2, doubled=bool(observation[4]))

    assert (card.attrs["start"], card.attrs["by"], card.attrs["insure_from"]) == (-4, "running", None)
    same_games(rules, "mine.toml", reader, tags)


def test_the_illustrious_18_as_published(cli):
    said = cli("chart --count hi-lo-18").out
    for fact in (
        "6 decks, 75% dealt",
        "+1 for 2 3 4 5 6; 0 for 7 8 9; -1 for 10 A",
        "true count of +3 or more",
    ):
        assert fact in " ".join(said.split())
    assert re.search(r"hard 12 +S3\+/H +S2\+/H +S0\+/H +S-2\+/H +S-1\+/H +H ", said)
    assert max(map(len, said.splitlines())) <= 80
    # The four surrenders aren't allowed here, and so aren't shown.
    assert not re.search(r"R-?\d", said)


def test_with_no_index_plays_the_card_is_the_chart():
    assert sim.chart(rules="casino", count="ko").equals(sim.chart(rules="casino"))


def test_each_format_holds_the_whole_card(cli):
    line = "chart --count ko --set copies=2 --set split_hands=1"
    assert "start at -4 after a shuffle" in cli(line).out
    cell = cli(f"{line} --format json").rows[0]
    assert (cell["start"], cell["by"], cell["tags"]["7"], cell["insure_from"]) == (-4, "running", 1, None)
    firsts = [row[0] for row in csv.reader(io.StringIO(cli(f"{line} --format csv").out))]
    assert {"hard 16", "Insurance: never take it.", "Tags: +1 for 2 3 4 5 6 7; 0 for 8 9; -1 for 10 A."} <= {
        *firsts
    }


@pytest.mark.parametrize("ending", ["csv", "json"])
def test_a_card_never_loads_as_a_chart_without_its_indices(ending, cli):
    cli(f"chart --count hi-lo-18 --out card.{ending}")
    assert "+/H" in cli(f"solve --rules casino --strategy card.{ending}").refusal().upper()


def test_a_hundred_plays_fit_on_one_sheet():
    plays = [f'"{total} v 2-A" = "surrender from 12, stand from -10"' for total in range(12, 18)]
    plays += ['"8-11 v 2-A" = "double from -11"', '"soft 13-20 v 2-6" = "double from 3"']
    card = sim.chart(
        rules="casino", set="surrender=late", count=write("many.toml", "\n".join([HI_LO, "[plays]", *plays]))
    )
    figure = sim.plot(card)
    assert figure.get_figwidth() <= 7.5
    assert figure.get_figheight() <= 10
    assert min(text.get_size() for text in figure.subfigs[0].axes[0].texts) >= 6


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--strategy optimal", "goes by every card"),
        ("--strategy random", "leaves moves to chance"),
        ("--strategy odd.py", "no move or index that fits"),
        ("--strategy running.py", "looks at running_count"),
        ("--hand 4,5 --upcard 3", "--seen in its place"),
        ("--count hi-lo", "one game at a time"),
        ("--set penetration=.5,.6", "one game at a time"),
        ("--set replace=true", "nothing to count"),
    ],
)
def test_what_no_card_can_show_is_refused(options, cause, cli):
    write("odd.py", "def f(total, true_count): return total < 16 + true_count % 2")
    write("running.py", "def f(total, running_count): return total < 16 + (running_count > 0)")
    count = write("mine.toml", "tags = { 1-3 = 1, 4-6 = 0, 7-9 = -1 }")
    assert cause in cli(f"chart --rules lab --count {count} {options}").refusal()


def test_the_legend_explains_each_form_of_cell(cli):
    plays = '"12 v 2" = "stand from 3"\n"15 v 10" = "surrender from 0, stand from 4"\n'
    plays += '"17 v A" = "surrender below 2"'
    count = write("mine.toml", f"{HI_LO}[plays]\n{plays}")
    said = " ".join(cli(f"chart --set surrender=late --set split_hands=1 --count {count}").out.split())
    assert "S3+/H is stand at +3 or more, or else hit; R0+/S4+/H is surrender at 0 or more" in said
    assert "R<2/S is surrender below +2, or else stand" in said
